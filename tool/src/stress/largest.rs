//! Runs a solution on the largest inputs that the rules allow.

use super::event::{Event, Largest, Report};
use super::referee::{Counterexample, Referee, Trial};
use crate::common::parallel;
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::locked;
use crate::engine::text::{digest, stored};
use crate::engine::verdict::Verdict;
use crate::input::{Extreme, Model};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// After this many inputs that are too slow, the rest would only take time.
const ENOUGH_TIMEOUTS: usize = 3;

#[derive(Debug)]
enum Ending {
    /// With the input's digest.
    Judged(u64, Trial),
    /// Another extreme came out the same.
    Repeated,
    NotMade,
    NotRun,
}

/// One of each kind. Their seeds follow one another, and `seed` is among them.
pub fn around(kinds: Vec<Extreme>, seed: u64) -> Vec<Largest> {
    let first = seed - seed % kinds.len() as u64;
    let largest = |(extreme, place)| Largest {
        extreme,
        seed: first.saturating_add(place),
    };
    kinds.into_iter().zip(0..).map(largest).collect()
}

/// Reports each run, and returns the first that fails with its seed.
pub fn run(
    referee: &Referee,
    model: &Model,
    seed: u64,
    report: Report,
) -> Result<Option<(u64, Counterexample)>> {
    let extremes = model.extremes();
    let mut not_made = Vec::from_iter(extremes.left_out.iter().map(ToString::to_string));
    let all = around(extremes.kinds, seed);
    report(Event::Largest(&all, referee.grader.limits));

    let timeouts = AtomicUsize::new(0);
    let shown = Mutex::new(HashSet::new());
    let play = |index: usize| {
        let largest = &all[index];
        if timeouts.load(SeqCst) >= ENOUGH_TIMEOUTS {
            return Ok((largest, Ending::NotRun));
        }
        let ending = judge(referee, model, largest, &shown)?;
        if let Ending::Judged(_, Trial::Failed(found)) = &ending
            && found.judgement.verdict == Verdict::TimeLimit
        {
            timeouts.fetch_add(1, SeqCst);
        }
        Ok((largest, ending))
    };
    let mut first = None;
    let deliver = |(largest, ending): (&Largest, Ending)| match ending {
        Ending::Judged(digest, _) if !locked(&shown).insert(digest) => {}
        Ending::Judged(_, Trial::Passed(judgement)) => report(Event::Ran(largest, &judgement)),
        Ending::Judged(_, Trial::Failed(found)) => {
            report(Event::Ran(largest, &found.judgement));
            first.get_or_insert((largest.seed, found));
        }
        Ending::NotMade => not_made.push(largest.extreme.to_string()),
        Ending::NotRun => report(Event::NotRun),
        Ending::Repeated | Ending::Judged(_, Trial::Unanswered(_)) => {}
    };
    match parallel::in_order(all.len(), play, |_| false, deliver) {
        Err(error) if error.is::<Interrupted>() && first.is_some() => return Ok(first),
        outcome => outcome?,
    }
    ensure!(
        !locked(&shown).is_empty(),
        "found no largest input that obeys all the rules; `gen --rules` shows them"
    );
    report(Event::NotMade(&not_made));
    Ok(first)
}

fn judge(
    referee: &Referee,
    model: &Model,
    largest: &Largest,
    shown: &Mutex<HashSet<u64>>,
) -> Result<Ending> {
    let Some(text) = model.largest(&largest.extreme, largest.seed)? else {
        return Ok(Ending::NotMade);
    };
    let digest = digest(&text);
    if locked(shown).contains(&digest) {
        return Ok(Ending::Repeated);
    }
    match referee.judge(stored(&text)?, &|name| {
        format!("{name} ({})", largest.extreme)
    })? {
        Trial::Unanswered(none) => bail!(none.failure),
        trial => Ok(Ending::Judged(digest, trial)),
    }
}
