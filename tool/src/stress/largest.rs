//! Runs a solution on the largest inputs that the rules allow.

use super::Event;
use super::trial::{Counterexample, Rivals, Trial};
use crate::common::parallel;
use crate::engine::text::stored;
use crate::engine::verdict::{Verdict, identical};
use crate::input::Model;
use anyhow::{Context, Result, bail, ensure};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use tempfile::TempPath;

/// After this many inputs that are too slow, the rest would only take time.
const ENOUGH_TIMEOUTS: usize = 3;

pub struct Largest {
    pub name: String,
    /// What `gen --max` makes it from.
    pub seed: u64,
}

/// The largest input of this seed, whose remainder chooses the extreme.
pub fn one(model: &Model, seed: u64) -> Result<(Largest, Option<String>)> {
    let extremes = model.extremes();
    let extreme = &extremes[(seed % extremes.len() as u64) as usize];
    Ok((
        Largest {
            name: extreme.to_string(),
            seed,
        },
        model.largest(extreme, seed)?,
    ))
}

/// The seed, at or below `seed`, of the first extreme.
pub fn first_seed(model: &Model, seed: u64) -> u64 {
    seed - seed % model.extremes().len() as u64
}

/// One input of each extreme, less those that come out the same.
fn all(model: &Model, seed: u64) -> Result<Vec<(Largest, TempPath)>> {
    let make = |index: usize| {
        let (largest, text) = one(model, first_seed(model, seed).saturating_add(index as u64))?;
        Ok((largest, text.as_deref().map(stored).transpose()?))
    };
    let mut inputs: Vec<(Largest, TempPath)> = vec![];
    parallel::in_order(
        model.extremes().len(),
        make,
        |_| false,
        |(largest, input)| {
            let is_new = |input: &TempPath| {
                !inputs
                    .iter()
                    .any(|(_, other)| identical(input, other).unwrap_or(false))
            };
            inputs.extend(input.filter(is_new).map(|input| (largest, input)));
        },
    )?;
    ensure!(
        !inputs.is_empty(),
        "found no largest input that obeys all the rules; `gen --rules` shows them"
    );
    Ok(inputs)
}

/// Reports each run, and returns the first that fails.
pub fn run(
    rivals: &Rivals,
    model: &Model,
    seed: u64,
    report: &mut (dyn FnMut(Event) + Send),
) -> Result<Option<(u64, Counterexample)>> {
    let (kinds, inputs): (Vec<_>, Vec<_>) = all(model, seed)?
        .into_iter()
        .map(|(largest, input)| (largest, Mutex::new(Some(input))))
        .unzip();
    report(Event::Largest(&kinds, rivals.grader.limits));
    let (timeouts, mut first) = (AtomicUsize::new(0), None);
    let judge = |index: usize| {
        let input = inputs[index]
            .lock()
            .ok()
            .and_then(|mut input| input.take())
            .context("an input is run once")?;
        if timeouts.load(SeqCst) >= ENOUGH_TIMEOUTS {
            return Ok((index, None));
        }
        match rivals.judge(input, &|name| format!("{name} ({})", kinds[index].name))? {
            Trial::Unanswered { failure, .. } => bail!(failure),
            trial => {
                if let Trial::Failed(found) = &trial
                    && found.judgement.verdict == Verdict::TimeLimit
                {
                    timeouts.fetch_add(1, SeqCst);
                }
                Ok((index, Some(trial)))
            }
        }
    };
    parallel::in_order(
        kinds.len(),
        judge,
        |_| false,
        |(index, trial)| match trial {
            Some(Trial::Passed(judgement)) => report(Event::Ran(&kinds[index], Some(&judgement))),
            Some(Trial::Failed(found)) => {
                report(Event::Ran(&kinds[index], Some(&found.judgement)));
                first.get_or_insert((kinds[index].seed, found));
            }
            _ => report(Event::Ran(&kinds[index], None)),
        },
    )?;
    Ok(first)
}
