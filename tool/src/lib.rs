//! The judging engine behind `cargo test` and the `kyopro` command.
//!
//! [`Harness`] is the whole interface of the library. `docs/architecture.md` maps the rest.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod engine;

#[cfg(feature = "cli")]
mod bundle;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod common;
#[cfg(feature = "cli")]
mod generation;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod input;
#[cfg(feature = "cli")]
mod judging;
#[cfg(feature = "cli")]
mod stress;

pub use engine::harness::{Error, Harness, Test};

/// Only for this package's own binary.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command;
