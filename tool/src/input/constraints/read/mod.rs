//! Reads sentences as claims, by the templates in `templates.txt`.

mod chain;
mod claim;
mod clause;
mod doubts;
mod formula;
mod grammar;
mod indices;
mod layout;
mod listing;
mod logic;
mod parse;
mod phrases;
mod reader;
mod runs;
mod scope;
mod term;

pub use claim::{Claim, Statement};
pub use clause::{Clause, Unread};
pub use grammar::{Grammar, TEMPLATES};
pub use logic::Logic;
pub use reader::clauses;
pub use term::{Head, Index, Name, Relation, Term};
