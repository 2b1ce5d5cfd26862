//! Looks for a small input on which a solution fails: search, then shrink, then save.

mod save;
mod search;
mod shrink;

pub use save::{PREFIX, Saved, save};
pub use search::{Counterexample, Finding, Helper, Round, Schedule, SeedFault, Stress};
pub use shrink::{Shrunk, shrink};
