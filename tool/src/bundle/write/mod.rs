//! Writes the one file: the solution as it is, and each library as a module.
//!
//! `assemble` lays out the file, `library` writes a crate, `imports` a module's `use` lines, and
//! `paths` rewrites the paths in any code. Each calls only those after it, and the shared `writer`.

mod assemble;
mod imports;
mod library;
mod minify;
mod notice;
mod paths;
mod writer;

pub use assemble::BANNER;
pub use writer::{Bundle, Writer};
