//! Rules as the user sees them, and the inputs that they are held against.

use super::any::Rule;
use super::plan::Plan;
use super::planner::Contradiction;
use crate::input::shape::{Input, Shape};

/// Some rules, and the line of `constraints.txt` that says them.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub origin: Origin,
    pub rules: Vec<Rule>,
    /// For a guess that may well be chance: what still holds while it is broken on purpose.
    pub looser: Option<Vec<Rule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// On this line of the file.
    Stated(usize),
    Guessed,
}

/// An input that is known to be valid, or that a generator made.
#[derive(Debug)]
pub struct Example<T = Input> {
    pub name: String,
    pub input: T,
    /// It is the user's or the judge's, and so a stated rule that it breaks was misread.
    pub is_sample: bool,
}

impl Entry {
    pub fn new(text: String, origin: Origin, rules: Vec<Rule>) -> Self {
        Self {
            text,
            origin,
            rules,
            looser: None,
        }
    }

    /// The same, as a guess that is also broken on purpose.
    pub fn weak(self, looser: impl IntoIterator<Item = Rule>) -> Self {
        Self {
            looser: Some(looser.into_iter().collect()),
            ..self
        }
    }
}

impl Plan {
    pub fn of<'a>(
        shape: &Shape,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Self, Contradiction> {
        Self::new(shape, entries.into_iter().map(|entry| &entry.rules[..]))
    }
}
