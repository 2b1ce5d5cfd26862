//! `kyopro stress`.

mod command;
mod finding;
mod progress;

pub use command::{Arguments, run, stress};
pub use finding::add_command;
pub use progress::{Progress, describe};
