//! `kyopro stress`.

mod command;
mod finding;
mod largest;
mod progress;
mod rules;

pub use command::{Arguments, run, stress};
pub use finding::add_command;
pub use progress::Progress;
pub use rules::{first_few, origin, remarks};
