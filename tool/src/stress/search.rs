//! Plays rounds until one fails.
//!
//! Rounds run on every core but count in a fixed order, so a seed always gives the same
//! counterexample.
//!
//! Derived inputs come in *lanes*. The first obeys every guess, and has the first sweep to itself.
//! The next sweep is shared by the others, each of which breaks a weak guess on purpose.

use super::event::{Coverage, Event, Report};
use super::referee::{Counterexample, NoAnswer, Referee, Trial};
use super::schedule::{Ceiling, DEFAULT_MAX_SIZE, Schedule};
use crate::common::parallel;
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::locked;
use crate::engine::text::{digest, stored};
use crate::engine::verdict::Failure;
use crate::generation::{Inputs, Round};
use crate::input::{Basis, Model, Scale, Spans};
use anyhow::{Result, bail};
use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A reference that needs so much longer for a derived input than for the first gets smaller ones.
const PATIENCE: Duration = Duration::from_millis(100);
/// Long rounds stop growing at so many bytes, which a grid soon has.
const LONG_BYTES: usize = 20_000;

/// A failure, and where its input came from.
#[derive(Debug)]
pub struct Hit<'a> {
    pub found: Counterexample,
    pub round: Round,
    pub model: Option<&'a Model>,
}

#[derive(Debug)]
struct Lane<'a> {
    /// There is none for a generator.
    model: Option<&'a Model>,
    ceiling: Ceiling,
    is_open: bool,
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    index: u32,
    lane: usize,
    round: Round,
    bits: u32,
}

#[derive(Debug)]
struct Played {
    turn: Turn,
    spans: Spans,
    digest: u64,
    ending: Ending,
}

#[derive(Debug)]
enum Ending {
    Passed,
    /// It passed, on an input that is long enough.
    PassedAtLength,
    Failed,
    Unanswered(NoAnswer),
    /// A lane that breaks a guess has found no input that obeys the other rules.
    Unmade,
}

#[derive(Debug)]
pub struct Search<'a> {
    referee: Referee,
    inputs: &'a Inputs,
    schedule: Schedule,
    lanes: Vec<Lane<'a>>,
    full_time: Duration,
    /// The reference has been seen not to end on a tiny input.
    may_hang: bool,
    /// The digests of the inputs that passed, which need no second run.
    passed: Mutex<HashSet<u64>>,
    /// By round. They wait here, so that an interruption of an earlier round loses none.
    failures: Mutex<BTreeMap<u32, Hit<'a>>>,
    first_skipped: Option<Failure>,
    pub coverage: Coverage,
    /// The failures beyond a guess that the search went on after.
    pub asides: Vec<Hit<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(
        referee: &Referee,
        inputs: &'a Inputs,
        loosened: &'a [Model],
        schedule: Schedule,
    ) -> Self {
        let ceiling = schedule.ceiling(inputs.model().is_some());
        let models = [inputs.model()]
            .into_iter()
            .chain(loosened.iter().map(Some));
        Self {
            referee: referee.clone(),
            inputs,
            schedule,
            lanes: models
                .map(|model| Lane {
                    model,
                    ceiling,
                    is_open: true,
                })
                .collect(),
            full_time: referee.reference_limits.time,
            may_hang: false,
            passed: Mutex::default(),
            failures: Mutex::default(),
            first_skipped: None,
            coverage: Coverage::default(),
            asides: vec![],
        }
    }

    /// Plays the schedule up to the first failure that counts.
    pub fn run(&mut self, report: Report) -> Result<Option<Hit<'a>>> {
        match self.play_all(report) {
            Err(error) if error.is::<Interrupted>() => {
                let earliest = locked(&self.failures).pop_first();
                let hit = earliest.and_then(|(_, hit)| self.unless_aside(hit));
                hit.map(Some).ok_or(error)
            }
            result => result,
        }
    }

    fn play_all(&mut self, report: Report) -> Result<Option<Hit<'a>>> {
        let mut next = 0;
        while next < self.schedule.runs {
            // The first round is alone, to show how long the reference takes on anything.
            let end = if next == 0 { 1 } else { self.schedule.runs };
            let started = Instant::now();
            let batch = self.play_batch(next..end, report)?;
            if next == 0 {
                self.allow(started.elapsed());
            }
            next = batch.turn.index + 1;
            let lane = batch.turn.lane;
            match batch.ending {
                Ending::Failed => {
                    let hit =
                        std::mem::take(&mut *locked(&self.failures)).remove(&batch.turn.index);
                    if let Some(hit) = hit.and_then(|hit| self.unless_aside(hit)) {
                        return Ok(Some(hit));
                    }
                    self.lanes[lane].is_open = false;
                }
                Ending::Unmade => self.lanes[lane].is_open = false,
                Ending::PassedAtLength => {
                    self.lanes[lane].ceiling.long_size = batch.turn.round.size * 3 / 4
                }
                Ending::Unanswered(none) if self.inputs.model().is_none() => {
                    bail!(with_advice(none))
                }
                Ending::Unanswered(none) if none.is_slow => {
                    let is_played_again = self.hold_back(batch.turn, batch.spans.bits(), none)?;
                    next -= u32::from(is_played_again);
                }
                Ending::Passed | Ending::Unanswered(_) => {}
            }
        }
        match self.first_skipped.take() {
            Some(failure) if self.coverage.passed == 0 => bail!(failure),
            Some(failure) if self.coverage.is_often_skipped() => {
                report(Event::OftenSkipped(&failure))
            }
            _ => {}
        }
        Ok(None)
    }

    /// With the samples alone to go by, a failure beyond a guess does not end the search.
    fn unless_aside(&mut self, hit: Hit<'a>) -> Option<Hit<'a>> {
        let model = self
            .inputs
            .model()
            .filter(|model| model.rules.basis == Basis::Samples);
        if model.is_some_and(|model| {
            hit.found
                .broken_rules(model)
                .is_ok_and(|broken| !broken.is_empty())
        }) {
            self.asides.push(hit);
            return None;
        }
        Some(hit)
    }

    /// Plays rounds until one calls for a decision, and returns the last.
    fn play_batch(&mut self, indices: std::ops::Range<u32>, report: Report) -> Result<Played> {
        let is_derived = self.inputs.model().is_some();
        let is_last = |played: &Played| match &played.ending {
            _ if played.turn.index + 1 == indices.end => true,
            Ending::Passed => false,
            Ending::Unanswered(none) => none.is_slow || !is_derived,
            _ => true,
        };
        let mut coverage = std::mem::take(&mut self.coverage);
        let mut first_skipped = self.first_skipped.take();
        let mut last = None;
        let deliver = |played: Played| {
            report(Event::Played(played.turn.round.size));
            match &played.ending {
                Ending::Passed | Ending::PassedAtLength => {
                    coverage.passed += 1;
                    coverage.different += usize::from(locked(&self.passed).insert(played.digest));
                    coverage.spans.extend(&played.spans);
                }
                // A crash of the reference is taken to mean an invalid input.
                Ending::Unanswered(none) if !none.is_slow => {
                    coverage.skipped += 1;
                    if played.turn.lane == 0 && first_skipped.is_none() {
                        first_skipped = Some(none.failure.clone());
                    }
                }
                _ => {}
            }
            last = Some(played);
        };
        let play = |offset: usize| self.play(self.turn(indices.start + offset as u32));
        let outcome = parallel::in_order(indices.len(), play, is_last, deliver);
        self.coverage = coverage;
        self.first_skipped = first_skipped;
        outcome.map(|()| last.expect("a batch has a round"))
    }

    fn turn(&self, index: u32) -> Turn {
        let sweep = self
            .schedule
            .sweep(if self.lanes.len() > 1 { 2 } else { 1 });
        let breaks_guesses = index / sweep % 2 == 1;
        let open = Vec::from_iter(
            (1..self.lanes.len()).filter(|&lane| breaks_guesses && self.lanes[lane].is_open),
        );
        let lane = fastrand::Rng::with_seed(index.into())
            .choice(open)
            .unwrap_or(0);
        let ceiling = self.lanes[lane].ceiling.min(self.lanes[0].ceiling);
        let bits = if index == 0 && sweep > 1 {
            Scale::FEW_BITS
        } else {
            ceiling.bits
        };
        Turn {
            index,
            lane,
            round: self.schedule.round(index, sweep, ceiling),
            bits,
        }
    }

    fn play(&self, turn: Turn) -> Result<Played> {
        let Turn { round, bits, .. } = turn;
        let model = self.lanes[turn.lane].model;
        let mut played = Played {
            turn,
            spans: Spans::default(),
            digest: 0,
            ending: Ending::Unmade,
        };
        let scale = Scale {
            size: round.size,
            bits,
        };
        let input = match model.map(|model| model.small(round.seed, scale)) {
            None => self.inputs.make(round)?,
            Some(Err(error)) if turn.lane > 0 && !error.is::<Interrupted>() => return Ok(played),
            Some(drawn) => {
                let drawn = drawn?;
                played.spans = drawn.spans;
                stored(&drawn.text)?
            }
        };
        let bytes = std::fs::read(&input)?;
        let is_at_length =
            round.size > self.lanes[turn.lane].ceiling.size && bytes.len() > LONG_BYTES;
        played.digest = digest(bytes);
        played.ending = Ending::Passed;
        if locked(&self.passed).contains(&played.digest) {
            return Ok(played);
        }
        // `gen` makes the same input only from a round that nothing was changed about.
        let is_plain = turn.lane == 0 && (bits == Scale::ALL_BITS || model.is_none());
        let label = |name: &str| {
            if is_plain {
                round.label(name)
            } else {
                format!("{name} (run {})", turn.index + 1)
            }
        };
        played.ending = match self.referee.judge(input, &label)? {
            Trial::Passed(_) if is_at_length => Ending::PassedAtLength,
            Trial::Passed(_) => Ending::Passed,
            Trial::Unanswered(none) => Ending::Unanswered(none),
            Trial::Failed(found) => {
                let hit = Hit {
                    found,
                    round,
                    model,
                };
                locked(&self.failures).insert(turn.index, hit);
                Ending::Failed
            }
        };
        Ok(played)
    }

    /// Sets the reference's time, given what a trivial round takes.
    fn allow(&mut self, trivial: Duration) {
        if self.inputs.model().is_some() && self.schedule.ceiling(true).size <= DEFAULT_MAX_SIZE {
            self.referee.reference_limits.time = self.full_time.min(PATIENCE + 2 * trivial);
        }
    }

    /// Makes a round easier that the reference was too slow for, on values of so many bits.
    /// Returns whether it is worth playing again.
    fn hold_back(&mut self, turn: Turn, bits: u32, none: NoAnswer) -> Result<bool> {
        let ceiling = self.lanes[turn.lane].ceiling.min(self.lanes[0].ceiling);
        let is_slow = |played: Played| {
            matches!(
                played.ending,
                Ending::Unanswered(NoAnswer { is_slow: true, .. })
            )
        };
        let has_large_values =
            bits.min(turn.bits) > Scale::FEW_BITS && bits > turn.round.size.ilog2() + 1;
        let lower = if has_large_values
            && !is_slow(self.play(Turn {
                bits: Scale::FEW_BITS,
                ..turn
            })?) {
            Some(ceiling.below_bits(bits))
        } else {
            ceiling.below_size(turn.round.size)
        };
        if let Some(lower) = lower {
            self.lanes[turn.lane].ceiling = lower;
            self.coverage.is_held_back = true;
            return Ok(true);
        }
        if turn.lane > 0 {
            self.lanes[turn.lane].is_open = false;
            return Ok(true);
        }

        // It is slow on a tiny input, as with a table that it fills first, or it never ends.
        let hurried = std::mem::replace(&mut self.referee.reference_limits.time, self.full_time);
        let started = Instant::now();
        if !self.may_hang && hurried < self.full_time && !is_slow(self.play(turn)?) {
            self.allow(started.elapsed());
            self.lanes[0].ceiling = self.schedule.ceiling(true);
            self.coverage.is_held_back = false;
            return Ok(true);
        }
        if self.coverage.passed == 0
            || self
                .inputs
                .model()
                .is_some_and(|model| model.rules.basis == Basis::Constraints)
        {
            bail!(with_advice(none));
        }
        self.referee.reference_limits.time = hurried;
        self.may_hang = true;
        self.coverage.skipped += 1;
        self.first_skipped.get_or_insert(none.failure);
        Ok(false)
    }
}

fn with_advice(
    NoAnswer {
        mut failure,
        is_slow,
    }: NoAnswer,
) -> Failure {
    if is_slow {
        failure.judgement.hint =
            Some("if it is only slow on an input this large, lower --max-size");
    }
    failure
}
