//! What a stress test says while it runs.

use super::probe::SeedFault;
use crate::engine::layout::{Case, Choice};
use crate::engine::process::Limits;
use crate::engine::program::Program;
use crate::engine::verdict::{Failure, Grader, Judgement};
use crate::generation::{Derived, Inputs};
use crate::input::{Extreme, Spans};
use std::path::Path;

pub type Report<'a> = &'a mut (dyn FnMut(Event) + Send);

#[derive(Debug)]
pub enum Event<'a> {
    Building,
    /// `--against` did not say exactly which solution.
    Chose(&'a Choice),
    /// This manifest has gained the solution's crates.
    SharedCrates(&'a Path),
    /// The reference no longer gives the answer that was saved with this case.
    Stale(&'a Case),
    /// Inputs are made by these rules.
    Derived(&'a Derived),
    SeedIgnored(&'a str, SeedFault),
    /// The search begins, against this reference if there is one.
    Searching(&'a Grader, Option<&'a Program>, &'a Inputs),
    /// A round of this size is over.
    Played(u32),
    OftenSkipped(&'a Failure),
    /// The search is over, perhaps because it was interrupted.
    Searched {
        coverage: &'a Coverage,
        inputs: &'a Inputs,
        has_passed: bool,
    },
    /// These inputs are run next, from this generator at this size if there is one.
    Largest(&'a [Largest], Option<(&'a Program, u32)>, Limits),
    Ran(&'a Largest, &'a Judgement),
    /// The solution fails on a largest input, but the brute force rejects that input, for this reason.
    Dropped(&'a Failure),
    /// So many were too slow that one more is not run.
    NotRun,
    /// No largest input of these kinds was found.
    NotMade(&'a [String]),
    Shrinking,
    /// The input cannot be edited, for this reason.
    NotEditable(anyhow::Error),
    CutShort(anyhow::Error),
}

/// What the rounds that passed were like.
#[derive(Debug, Default)]
pub struct Coverage {
    pub passed: usize,
    pub different: usize,
    /// The reference gave no answer in so many rounds.
    pub skipped: usize,
    pub spans: Spans,
    /// Inputs were kept smaller for the reference's sake.
    pub is_held_back: bool,
}

/// One of the largest inputs, before it is made.
#[derive(Debug)]
pub struct Largest {
    /// A generator's input has the default, which makes no choice.
    pub extreme: Extreme,
    /// What `gen --max` or the generator makes it from. Its remainder chooses the extreme.
    pub seed: u64,
}
