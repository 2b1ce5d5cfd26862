//! All that `cargo test` needs.

pub mod build;
pub mod harness;
pub mod judges;
pub mod layout;
mod prepare;
pub mod process;
pub mod program;
pub mod report;
pub mod suite;
pub mod text;
pub mod unit_tests;
pub mod url;
pub mod verdict;
