//! Rules as the user sees them, with their text and origin, and the examples that test them.

use super::any::Rule;
use crate::input::shape::Input;

/// One clause of `constraints.txt` or one guess, with the rules that it stands for.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub origin: Origin,
    pub rules: Vec<Rule>,
    /// For a weak guess, the rules that replace it in the runs that break it on purpose. That the
    /// samples have only small values may be chance, for example, so some runs try larger ones.
    pub looser: Option<Vec<Rule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The entry was read from this line of `constraints.txt`.
    Stated(usize),
    /// `--where` gave it, for one run.
    Flag,
    Guessed,
}

/// An input that is known to be valid, or that a generator made.
#[derive(Debug)]
pub struct Example<T = Input> {
    pub name: String,
    pub input: T,
    /// Whether the input comes from the judge or the user. Such an input is surely valid, so a
    /// stated rule that it breaks must have been misread.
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

    /// Makes the entry a weak guess, which some runs break on purpose and replace by `looser`.
    pub fn weak(self, looser: impl IntoIterator<Item = Rule>) -> Self {
        Self {
            looser: Some(looser.into_iter().collect()),
            ..self
        }
    }
}
