//! Plays rounds until one fails.
//!
//! Rounds run on every core but count in a fixed order, so a seed always gives the same
//! counterexample.

use super::Event;
use super::inputs::{Inputs, Round};
use super::trial::{Counterexample, Rivals, Trial};
use crate::common::parallel;
use crate::engine::verdict::{Failure, identical};
use crate::input::Model;
use anyhow::{Result, bail};
use std::time::Duration;

/// A longer search starts again from size 1, and does not dwell on each size for longer.
const SWEEP: u64 = 1000;

pub const DEFAULT_MAX_SIZE: u32 = 20;

/// A brute force that needs longer for a small derived input is given smaller ones.
const PATIENCE: Duration = Duration::from_millis(200);

/// The rounds of a search, whose sizes grow evenly from 1 to `max_size`.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub seed: u64,
    pub runs: u32,
    pub max_size: u32,
}

/// A way in which a generator does not follow its seed.
pub enum SeedFault {
    Constant { size: u32 },
    Unrepeatable,
}

/// How derived inputs are made easier for a slow reference.
pub enum Relief {
    SmallValues,
    SizeUpTo(u32),
}

impl Schedule {
    fn round(self, index: usize) -> Round {
        let (index, runs, max_size) =
            (index as u64, u64::from(self.runs), u64::from(self.max_size));
        let sweep = runs.min(SWEEP);
        // A sweep ends at the largest size, even when it has only one round.
        let size = if (index + 1) % sweep == 0 {
            max_size
        } else {
            1 + index % sweep * max_size / sweep
        };
        Round {
            seed: self.seed.wrapping_add(index),
            size: size as u32,
        }
    }
}

/// Tries a few seeds at a small size.
pub fn probe(generator: &Inputs, schedule: Schedule) -> Result<Option<SeedFault>> {
    let size = schedule.max_size.min(10);
    let input = |offset| {
        generator.make(Round {
            seed: schedule.seed.wrapping_add(offset),
            size,
        })
    };
    let first = input(0)?;
    if !identical(&input(0)?, &first)? {
        return Ok(Some(SeedFault::Unrepeatable));
    }
    for offset in 1..16 {
        if !identical(&input(offset)?, &first)? {
            return Ok(None);
        }
    }
    Ok(Some(SeedFault::Constant { size }))
}

/// Plays the schedule up to its first counterexample. `rivals` is left with the limits
/// that the reference needs.
pub fn search(
    rivals: &mut Rivals,
    inputs: &Inputs,
    planned: Schedule,
    report: &mut (dyn FnMut(Event) + Send),
) -> Result<Option<(Round, Counterexample)>> {
    let (is_derived, full_time) = (
        matches!(inputs, Inputs::Derived(_)),
        rivals.reference_limits.time,
    );
    if is_derived && planned.max_size <= DEFAULT_MAX_SIZE {
        rivals.reference_limits.time = PATIENCE;
    }
    let (mut schedule, mut small_values) = (planned, false);
    let (mut played, mut skipped, mut first_skipped) = (0, 0, None::<Failure>);
    while played < planned.runs as usize {
        let (start, mut last) = (played, None);
        let play = |index: usize| {
            let mut round = schedule.round(start + index);
            if small_values && Model::is_wide(round.seed) {
                round.seed = round.seed.wrapping_mul(4);
            }
            Ok((
                round,
                rivals.judge(inputs.make(round)?, &|name| round.label(name))?,
            ))
        };
        let is_last = |(_, trial): &(Round, Trial)| match trial {
            Trial::Passed(_) => false,
            Trial::Unanswered { stopped, .. } => *stopped || !is_derived,
            Trial::Failed(_) => true,
        };
        parallel::in_order(planned.runs as usize - start, play, is_last, |result| {
            played += 1;
            match result {
                _ if is_last(&result) => last = Some(result),
                // The input is likelier to be wrong than the brute force.
                (_, Trial::Unanswered { failure, .. }) => {
                    skipped += 1;
                    first_skipped.get_or_insert(failure);
                    report(Event::Skipped);
                }
                (round, _) => report(Event::Passed(round)),
            }
        })?;
        match last {
            Some((round, Trial::Failed(found))) => return Ok(Some((round, found))),
            Some((round, Trial::Unanswered { failure, .. })) => {
                if is_derived && Model::is_wide(round.seed) {
                    small_values = true;
                    report(Event::Relieved(Relief::SmallValues));
                } else if is_derived && round.size > 2 {
                    schedule.max_size = round.size * 2 / 3;
                    report(Event::Relieved(Relief::SizeUpTo(schedule.max_size)));
                } else if rivals.reference_limits.time < full_time {
                    // It is slow on any input, as with a table that it fills first.
                    (rivals.reference_limits.time, schedule, small_values) =
                        (full_time, planned, false);
                } else {
                    bail!(failure);
                }
                played -= 1;
            }
            _ => {}
        }
    }
    match first_skipped {
        Some(failure) if skipped == played => bail!(failure),
        Some(failure) if skipped * 10 >= played => report(Event::OftenSkipped(&failure)),
        _ => {}
    }
    Ok(None)
}
