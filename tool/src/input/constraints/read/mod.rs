//! Reads sentences as claims, in the statement's own names.
//!
//! `parse` matches a sentence against the templates of `grammar`, and `meaning` turns the match
//! into a `proposition` about `term`s. `claim` splits that into single claims, and finds the indices
//! that each holds for. `reader` does so for a whole file, with its headings, and hands the prose of
//! a Codeforces statement to `layout`.

mod claim;
mod clause;
mod commas;
mod dots;
mod formula;
mod grammar;
mod layout;
mod meaning;
mod parse;
mod phrases;
mod proposition;
mod reader;
mod term;

pub use claim::Claim;
pub use clause::{Author, Clause};
pub use formula::Cursor;
pub use grammar::GRAMMAR;
#[cfg(test)]
pub use grammar::{Grammar, TEMPLATES};
pub use proposition::{Counted, Property, Proposition, Quality};
pub use reader::read;
pub use term::{Function, Grouping, Index, Relation, Term, Unnamed};
