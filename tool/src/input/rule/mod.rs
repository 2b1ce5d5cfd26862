//! What an input has to obey, and the plan by which a generator can obey it.
//!
//! A [`Rule`] speaks of a shape's fields. Each kind of rule has a file, such as `order` or `graph`,
//! that says how the kind is checked, planned for and repaired. `check` tests a whole input. The
//! `planner` turns rules into a `domain` for each field: the values that the field may take once
//! the earlier fields are known.

mod any;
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

pub use any::{Rule, places};
pub use brackets::Brackets;
pub use check::obeys;
pub use choice::{OneOf, Prime, Words, is_prime};
pub use count::{Balanced, Count};
pub use domain::{Direction, Domain, Domains, Limit, Sources};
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
