//! The judging engine behind `cargo test` and the `kyopro` command.
//!
//! Data moves one way:
//!
//! ```text
//! workspace → problem → build → process → verdict → report
//! ```
//!
//! [`Harness`] is the whole interface of the library.

#![deny(unsafe_code)]
#![warn(missing_docs)]
// The engine has parts that only the command uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod build;
mod harness;
mod problem;
mod process;
mod report;
mod suite;
mod text;
mod verdict;
mod workspace;

#[cfg(feature = "cli")]
mod bundle;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod parallel;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod stress;
#[cfg(feature = "cli")]
mod url;

pub use harness::{Error, Harness, Test};

/// Only for this package's own binary.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command;
