//! Runs programs under limits. All platform code and all `unsafe` live below this module.

mod batch;
pub mod interrupt;
mod meter;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod running;
mod sync;
mod usage;
mod wiring;

pub use platform::{changed_at, hold, link_stack, signal_name};
#[cfg(feature = "cli")]
pub use platform::{kill_group, stdin_file};
pub use usage::{Bytes, Cutoff, Ending, Limits, State, Tick, Usage};

pub use batch::{OUTPUT_LIMIT, Run, output_of, run, run_compiler, run_tool};
pub use running::{Outcome, Process};
pub use sync::locked;
