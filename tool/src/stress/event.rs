//! What a stress test says while it runs.

use super::largest::Largest;
use super::probe::SeedFault;
use super::referee::Referee;
use super::search::Coverage;
use crate::engine::layout::{Case, Choice};
use crate::engine::process::Limits;
use crate::engine::verdict::{Failure, Judgement};
use crate::generation::{Derived, Inputs};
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
    Searching(&'a Referee, &'a Inputs),
    /// A round of this size is over.
    Played(u32),
    OftenSkipped(&'a Failure),
    /// The search is over, perhaps because it was interrupted.
    Searched {
        coverage: &'a Coverage,
        inputs: &'a Inputs,
        has_passed: bool,
    },
    Largest(&'a [Largest], Limits),
    Ran(&'a Largest, &'a Judgement),
    /// So many were too slow that one more is not run.
    NotRun,
    /// No largest input of these kinds was found.
    NotMade(&'a [String]),
    Shrinking,
    /// The input cannot be edited, for this reason.
    NotEditable(anyhow::Error),
    CutShort(anyhow::Error),
}
