//! Writes the one file: the solution as it is, and each library as a module.

mod imports;
mod library;
mod minify;
mod notice;
mod paths;
mod writer;

pub use writer::{BANNER, Bundle, Writer};
