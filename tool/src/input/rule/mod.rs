//! What an input has to obey, in terms of its shape's fields, and the plan that follows from it.
//!
//! Each kind of rule has a file that says how it is checked, planned for and repaired.

mod any;
mod arithmetic;
mod brackets;
mod check;
mod choice;
mod count;
mod distinct;
mod domain;
mod eliminate;
mod entry;
mod formula;
mod graph;
mod grid;
mod kind;
mod order;
mod plan;
mod planner;
mod pool;
mod ranges;

pub use any::Rule;
pub use arithmetic::places;
pub use brackets::Brackets;
pub use check::obeys;
pub use choice::{OneOf, Prime, Words, is_prime};
pub use count::{Balanced, Count};
pub use domain::{Direction, Domains, Limit, Sources};
pub use entry::{Entry, Example, Origin};
pub use formula::Formula;
pub use graph::{Forest, Graph};
pub use grid::{Reachable, Symmetric, WALL};
pub use kind::Finished;
pub use order::{Permutation, Sorted};
pub use plan::Plan;
pub use planner::Contradiction;
pub use pool::{Distinct, Pool};
pub use ranges::last_where;
