//! Looks for a smaller counterexample than the first.
//!
//! Only the generator knows what a valid input is, so nothing is cut out of one. This
//! generates a fixed set of inputs at the sizes below, and judges them shortest first.

use super::search::{Counterexample, Round, Stress, hash};
use crate::common::parallel;
use crate::engine::verdict::Verdict;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::iter::successors;
use std::time::{Duration, Instant};

/// The number of candidates bounds the search. This is for when each of them is slow.
const TIME_BUDGET: Duration = Duration::from_secs(20);

pub fn smaller(stress: &Stress, first: &Counterexample) -> Result<Option<Counterexample>> {
    let started = Instant::now();
    let in_time = || {
        ensure!(
            started.elapsed() < TIME_BUDGET,
            "it had taken {} s",
            TIME_BUDGET.as_secs()
        );
        Ok(())
    };
    let rounds = candidates(first);
    let measure = |index: usize| {
        in_time()?;
        let round = rounds[index];
        let input = stress.generate(round)?;
        Ok((input.metadata()?.len(), hash(&input)?, round))
    };
    let mut measured = vec![];
    parallel::in_order(
        rounds.len(),
        measure,
        |_| false,
        |input| measured.push(input),
    )?;

    let (bound, mut seen) = (first.input.metadata()?.len(), HashSet::new());
    measured.retain(|&(length, hash, _)| length < bound && seen.insert(hash));
    measured.sort_by_key(|&(length, ..)| length);
    let mut found = None;
    let play = |index: usize| in_time().and_then(|()| stress.play(measured[index].2));
    parallel::in_order(measured.len(), play, Option::is_some, |finding| {
        found = finding
    })?;
    Ok(found)
}

/// Every small size many times, and large sizes sparsely: under 800 rounds in all.
fn candidates(first: &Counterexample) -> Vec<Round> {
    // The inputs just below one that is too slow are nearly too slow.
    let costly = matches!(
        first.judgement.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit
    );
    let sizes = successors(Some(1u32), |size| size.checked_add(1 + size / 5));
    let sizes = sizes
        .take_while(|&size| size < first.round.size)
        .chain([first.round.size]);
    let tries = |size: u32| {
        if costly {
            1
        } else {
            (400 / size).clamp(1, 64) as usize
        }
    };
    let sizes = sizes.flat_map(|size| std::iter::repeat_n(size, tries(size)));
    sizes
        .zip(1..)
        .map(|(size, offset)| Round {
            seed: first.round.seed.wrapping_add(offset),
            size,
        })
        .collect()
}
