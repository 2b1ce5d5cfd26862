//! Makes one file of a solution and the parts of its libraries that a judge lacks, checks it
//! and hands it over: `read` → `prune` → `write` → `check`, led by `make` and `workflow`.
//!
//! The libraries are the real ones, from Cargo's copy, so what is submitted is what was tested.

mod check;
mod crates;
mod edits;
mod job;
mod judges;
mod make;
mod output;
mod prune;
mod read;
mod rustc;
mod tokens;
mod workflow;
mod write;

pub use check::{Assurance, Evidence, OtherInputs};
pub use judges::{JUDGES, Judge};
pub use workflow::{Checked, Event, Outcome, Request, bundle};
pub use write::Bundle;
