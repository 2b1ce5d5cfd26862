//! Runs a solution on the largest inputs: those that the rules allow, or those of its generator.
//!
//! Where a rule is missing, such as "the stack is not empty", a right solution may crash on a derived
//! input. If the brute force has an `assert!` for that rule, it tells such a crash from a real one.

use super::event::{Event, Largest, Report};
use super::referee::{Counterexample, Referee, Trial};
use super::shrink::{self, Deadline};
use crate::common::parallel;
use crate::engine::process::interrupt::{self, Interrupted};
use crate::engine::process::locked;
use crate::engine::text::{self, digest, stored};
use crate::engine::verdict::{Failure, Judgement, Verdict};
use crate::generation::{Inputs, Round};
use crate::input::{Basis, Extreme};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// After this many inputs that are too slow, the rest would only take time.
const ENOUGH_TIMEOUTS: usize = 3;
/// A generator is run on this many seeds.
const GENERATOR_SEEDS: usize = 4;
/// A brute force may crash on a longer input than this only because of its length.
const BRUTE_BYTES: u64 = 2000;
/// The seconds that a failure is shrunk for, before the brute force sees it.
const SHRINK_BUDGET: u64 = 20;

#[derive(Debug)]
enum Ending {
    Passed(Judgement),
    Failed(Counterexample),
    /// The reference or the brute force rejects it, in this way.
    Dropped(Failure),
    /// Another extreme came out the same.
    Repeated,
    NotMade,
    NotRun,
}

#[derive(Debug)]
pub struct Trials<'a> {
    pub referee: &'a Referee,
    pub inputs: &'a Inputs,
    /// The size that a generator is given.
    pub size: u32,
    /// A referee with the brute force, which is asked about each failure.
    pub brute: Option<Referee>,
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

impl Trials<'_> {
    /// Reports each run, and returns the first that fails with its seed.
    pub fn run(&self, seed: u64, report: Report) -> Result<Option<(u64, Counterexample)>> {
        let mut not_made = vec![];
        let (kinds, generator) = match self.inputs {
            Inputs::Generator(generator, _) => (
                vec![Extreme::default(); GENERATOR_SEEDS],
                Some((generator, self.size)),
            ),
            Inputs::Derived(derived) => {
                let extremes = derived.model.extremes();
                not_made.extend(extremes.left_out.iter().map(ToString::to_string));
                (extremes.kinds, None)
            }
        };
        let all = around(kinds, seed);
        report(Event::Largest(&all, generator, self.referee.grader.limits));

        let timeouts = AtomicUsize::new(0);
        let seen = Mutex::default();
        let play = |index: usize| Ok((&all[index], self.judge(&all[index], &timeouts, &seen)?));
        let mut first = None;
        let mut has_passed = false;
        let deliver = |(largest, ending): (&Largest, Ending)| match ending {
            Ending::Passed(judgement) => {
                report(Event::Ran(largest, &judgement));
                has_passed = true;
            }
            Ending::Failed(found) => {
                report(Event::Ran(largest, &found.judgement));
                first.get_or_insert((largest.seed, found));
            }
            Ending::Dropped(rejection) => report(Event::Dropped(&rejection)),
            Ending::NotMade => not_made.push(largest.extreme.to_string()),
            Ending::NotRun => report(Event::NotRun),
            Ending::Repeated => {}
        };
        match parallel::in_order(all.len(), play, |_| false, deliver) {
            Err(error) if error.is::<Interrupted>() && first.is_some() => return Ok(first),
            outcome => outcome?,
        }
        ensure!(
            has_passed || first.is_some(),
            "found no valid largest input; `gen --rules` shows the rules, and `new --with gen` adds a generator"
        );
        report(Event::NotMade(&not_made));
        Ok(first)
    }

    /// `seen` has the digest of each input so far.
    fn judge(
        &self,
        largest: &Largest,
        timeouts: &AtomicUsize,
        seen: &Mutex<HashSet<u64>>,
    ) -> Result<Ending> {
        if timeouts.load(SeqCst) >= ENOUGH_TIMEOUTS {
            return Ok(Ending::NotRun);
        }
        let model = self.inputs.model();
        let round = Round {
            seed: largest.seed,
            size: self.size,
        };
        let text = match model {
            Some(model) => model.largest(&largest.extreme, largest.seed)?,
            None => Some(text::read(&self.inputs.make(round)?)?),
        };
        let Some(text) = text else {
            return Ok(Ending::NotMade);
        };
        if !locked(seen).insert(digest(&text)) {
            return Ok(Ending::Repeated);
        }
        let label = |name: &str| match model {
            Some(_) => format!("{name} ({})", largest.extreme),
            None => round.label(name),
        };
        let may_be_invalid = model.is_some_and(|model| model.rules.basis != Basis::Constraints);
        Ok(match self.referee.judge(stored(&text)?, &label)? {
            Trial::Passed(judgement) => Ending::Passed(judgement),
            Trial::Unanswered(none) if may_be_invalid && !none.is_slow => {
                Ending::Dropped(none.failure)
            }
            Trial::Unanswered(none) => bail!(none.failure),
            Trial::Failed(found) => {
                timeouts.fetch_add(
                    (found.judgement.verdict == Verdict::TimeLimit).into(),
                    SeqCst,
                );
                self.rejection(&found)?
                    .map_or(Ending::Failed(found), Ending::Dropped)
            }
        })
    }

    /// How the brute force crashes on a failure's input, once that is shrunk. A failure that stays
    /// large, as any TLE does, is never rejected.
    fn rejection(&self, found: &Counterexample) -> Result<Option<Failure>> {
        let (Some(brute), Some(model), false) =
            (&self.brute, self.inputs.model(), found.is_costly())
        else {
            return Ok(None);
        };
        let mut small = found.duplicate()?;
        if shrink::by_editing(
            self.referee,
            model,
            &mut small,
            Deadline::after(SHRINK_BUDGET),
        )
        .is_err()
        {
            interrupt::check()?;
        }
        if small.input.metadata()?.len() > BRUTE_BYTES {
            return Ok(None);
        }
        Ok(match brute.answer(&small.input)? {
            Err(none) if !none.is_slow => Some(none.failure),
            _ => None,
        })
    }
}
