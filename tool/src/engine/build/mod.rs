//! Turns sources into programs: binaries through Cargo, and other files through their compilers.

mod built;
pub mod cargo;
pub mod config;
mod file;
pub mod freshness;
mod profile;
pub mod rustc;

pub use built::{Built, CompileError, Order};
pub use profile::Profile;
