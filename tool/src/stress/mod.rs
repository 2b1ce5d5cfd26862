//! Looks for an input on which a solution fails, shrinks it and keeps it.
//!
//! A `referee` judges one input. `search` plays a `schedule` of small ones, and `largest` the
//! extremes. `workflow` leads from the request to a `finding`, which `save` stores: as a case only
//! if the input is surely valid. `add` makes a case of one that the user vouches for.

pub mod add;
mod event;
mod finding;
pub mod largest;
mod probe;
mod referee;
mod save;
mod schedule;
mod search;
mod shrink;
mod workflow;

pub use event::{Coverage, Event, Largest};
pub use finding::{Finding, Standing};
pub use probe::SeedFault;
pub use referee::WrongReference;
pub use save::Saved;
pub use schedule::{DEFAULT_MAX_SIZE, Schedule};
pub use workflow::{Goal, Request, stress};
