//! Processes on Unix. `system` is what Linux adds, or the little that the others do.

mod child;
mod files;
#[cfg(target_os = "linux")]
mod launcher;
mod pause;
mod restraints;
mod signals;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

pub use child::Child;
pub use files::{NOTHING, Stream, changed_at, hold, link_stack};
pub use signals::{FATAL_SIGNALS, prepare, signal_name};
#[cfg(feature = "cli")]
pub use {files::stdin_file, signals::kill_group};
