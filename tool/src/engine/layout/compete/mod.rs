//! cargo-compete's layout: a package for each contest, and a YAML suite for each problem.
//!
//! A problem's folder is its suite's path without the extension, `testcases/<alias>/`, which
//! is where cargo-compete looks for more cases.

mod cases;
mod manifest;
mod package;
mod suite;

pub use package::Compete;
