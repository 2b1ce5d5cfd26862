//! Looks for a smaller counterexample than the first, within a time bound.

use super::referee::{Counterexample, Referee, Trial};
use crate::common::parallel;
use crate::engine::process::interrupt;
use crate::engine::text;
use crate::generation::{Inputs, Round};
use crate::input::Model;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::iter::successors;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    started: Instant,
    budget: Duration,
}

impl Deadline {
    pub fn after(seconds: u64) -> Self {
        Self {
            started: Instant::now(),
            budget: Duration::from_secs(seconds),
        }
    }

    fn check(self) -> Result<()> {
        interrupt::check()?;
        ensure!(
            self.started.elapsed() < self.budget,
            "it had taken {} s",
            self.budget.as_secs()
        );
        Ok(())
    }
}

/// Edits the input. Only the same kind of failure counts: another may come from an invalid input.
/// After an error, `found` is the smallest so far.
pub fn by_editing(
    referee: &Referee,
    model: &Model,
    found: &mut Counterexample,
    deadline: Deadline,
) -> Result<()> {
    let input = text::read(&found.input)?;
    let label = format!("{}, shrunk", found.label);
    let mut fails = |text: &str| match referee.judge(text::stored(text)?, &|_| label.clone())? {
        Trial::Failed(smaller) if smaller.is_like(found) => {
            *found = smaller;
            Ok(true)
        }
        _ => Ok(false),
    };
    model.shrink(&input, &mut fails, &|| deadline.check())
}

/// For an input that cannot be edited: generates a fixed set of inputs at the sizes below,
/// and judges them shortest first.
pub fn by_generating(
    referee: &Referee,
    generator: &Inputs,
    first: Round,
    found: &mut Counterexample,
    deadline: Deadline,
) -> Result<()> {
    let rounds = candidates(first, found.is_costly());
    let measure = |index: usize| {
        deadline.check()?;
        let input = std::fs::read(generator.make(rounds[index])?)?;
        Ok((input.len() as u64, text::digest(&input), rounds[index]))
    };
    let mut measured = vec![];
    parallel::in_order(
        rounds.len(),
        measure,
        |_| false,
        |input| measured.push(input),
    )?;

    let bound = found.input.metadata()?.len();
    let mut seen = HashSet::new();
    measured.retain(|&(length, hash, _)| length < bound && seen.insert(hash));
    measured.sort_by_key(|&(length, ..)| length);
    let play = |index: usize| {
        deadline.check()?;
        let (.., round) = measured[index];
        referee.judge(generator.make(round)?, &|name| round.label(name))
    };
    parallel::in_order(
        measured.len(),
        play,
        |trial| matches!(trial, Trial::Failed(_)),
        |trial| {
            if let Trial::Failed(smaller) = trial {
                *found = smaller;
            }
        },
    )
}

/// Every small size many times, and large sizes sparsely: under 800 rounds in all.
fn candidates(first: Round, is_costly: bool) -> Vec<Round> {
    let sizes = successors(Some(1u32), |size| size.checked_add(1 + size / 5));
    let sizes = sizes
        .take_while(|&size| size < first.size)
        .chain([first.size]);
    let tries = |size: u32| {
        if is_costly {
            1
        } else {
            (400 / size).clamp(1, 64) as usize
        }
    };
    let sizes = sizes.flat_map(|size| std::iter::repeat_n(size, tries(size)));
    sizes
        .zip(1..)
        .map(|(size, offset)| Round {
            seed: first.seed.wrapping_add(offset),
            size,
        })
        .collect()
}
