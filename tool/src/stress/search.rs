//! Plays rounds until one fails.
//!
//! Rounds run on every core but count in a fixed order, so a seed always gives the same
//! counterexample.
//!
//! Derived inputs come in *lanes*. The first obeys every guess, and has the first sweep to itself.
//! The next sweep is shared by the others, each of which breaks a weak guess on purpose.

use super::event::{Coverage, Event, Report};
use super::referee::{Counterexample, NoAnswer, Referee, Trial};
use super::schedule::{DEFAULT_MAX_SIZE, Schedule};
use crate::common::parallel;
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::locked;
use crate::engine::text::{digest, stored};
use crate::engine::verdict::Failure;
use crate::generation::{Inputs, Round};
use crate::input::{Basis, Caps, Model, Spans};
use anyhow::{Result, bail, ensure};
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
    long_size: u32,
    /// What keeps the reference quick enough.
    caps: Caps,
    is_open: bool,
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    index: u32,
    lane: usize,
    round: Round,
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
    /// What a round takes on a tiny input.
    trivial_time: Duration,
    /// The reference has been seen not to end on an input that no cap makes easier.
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
        let long_size = schedule.long_size(inputs.model().is_some());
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
                    long_size,
                    caps: Caps::default(),
                    is_open: true,
                })
                .collect(),
            full_time: referee.reference_limits.time,
            trivial_time: Duration::ZERO,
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
                    self.lanes[lane].long_size = batch.turn.round.size * 3 / 4
                }
                Ending::Unanswered(none) if self.inputs.model().is_none() => {
                    bail!(with_advice(none))
                }
                Ending::Unanswered(none) if none.is_slow => {
                    let is_played_again = self.hold_back(batch.turn, none)?;
                    next -= u32::from(is_played_again);
                }
                Ending::Passed | Ending::Unanswered(_) => {}
            }
        }
        let Coverage {
            passed, skipped, ..
        } = self.coverage;
        if let Some(failure) = &self.first_skipped
            && 9 * skipped >= passed
        {
            report(Event::OftenSkipped(failure));
        }
        ensure!(
            skipped < 9 * passed,
            "the reference failed on {skipped} of {} inputs, so next to nothing was tried; give its condition as a rule, as in --where 'n <= 5', or add a generator with `new --with gen`",
            passed + skipped
        );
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
        let long_size = self.lanes[lane].long_size.min(self.lanes[0].long_size);
        Turn {
            index,
            lane,
            round: self.schedule.round(index, sweep, long_size),
        }
    }

    /// The caps of a turn. Those of the first lane hold in the others too.
    fn caps(&self, turn: Turn) -> Caps {
        let lane = &self.lanes[turn.lane];
        match lane.model {
            Some(model) if turn.index == 0 && self.schedule.runs > 1 => model.tiny(),
            _ => lane.caps.clone().and(&self.lanes[0].caps),
        }
    }

    fn play(&self, turn: Turn) -> Result<Played> {
        let round = turn.round;
        let model = self.lanes[turn.lane].model;
        let mut played = Played {
            turn,
            spans: Spans::default(),
            digest: 0,
            ending: Ending::Unmade,
        };
        let caps = self.caps(turn);
        let input = match model.map(|model| model.small(round.seed, round.size, &caps)) {
            None => self.inputs.make(round)?,
            Some(Err(error)) if turn.lane > 0 && !error.is::<Interrupted>() => return Ok(played),
            Some(drawn) => {
                let drawn = drawn?;
                played.spans = drawn.spans;
                stored(&drawn.text)?
            }
        };
        let bytes = std::fs::read(&input)?;
        let is_at_length = round.size > self.schedule.size() && bytes.len() > LONG_BYTES;
        played.digest = digest(bytes);
        played.ending = Ending::Passed;
        if locked(&self.passed).contains(&played.digest) {
            return Ok(played);
        }
        // `gen` makes the same input only from a round that nothing was changed about.
        let is_plain = turn.lane == 0 && caps.is_empty();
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
        self.trivial_time = trivial;
        if self.inputs.model().is_some() && self.schedule.size() <= DEFAULT_MAX_SIZE {
            self.referee.reference_limits.time = self.full_time.min(PATIENCE + 2 * trivial);
        }
    }

    /// Lower caps than a turn had, under which the reference would have been quick.
    fn lower_caps(&self, turn: Turn) -> Result<Option<Caps>> {
        let Some(model) = self.lanes[turn.lane].model else {
            return Ok(None);
        };
        // An input that only just timed out may pass by luck, so a quick one has to take half.
        let mut referee = self.referee.clone();
        referee.reference_limits.time = referee.reference_limits.time / 2 + self.trivial_time;
        let is_slow = |text: &str| {
            Ok(referee
                .answer(&stored(text)?)?
                .is_err_and(|none| none.is_slow))
        };
        let caps = self.caps(turn);
        let text = model.small(turn.round.seed, turn.round.size, &caps)?.text;
        let lower = model.cap_for(&text, is_slow)?.map(|cap| cap.and(&caps));
        Ok(lower.filter(|lower| *lower != caps && turn.index > 0))
    }

    /// Makes a round easier that the reference was too slow for. Returns whether it is worth playing again.
    fn hold_back(&mut self, turn: Turn, none: NoAnswer) -> Result<bool> {
        if let Some(caps) = self.lower_caps(turn)? {
            self.lanes[turn.lane].caps = caps;
            self.coverage.is_held_back = true;
            return Ok(true);
        }
        if turn.lane > 0 {
            self.lanes[turn.lane].is_open = false;
            return Ok(true);
        }

        // No smaller value helps. Either it needs more time for any input like this, or it never ends.
        let hurried = std::mem::replace(&mut self.referee.reference_limits.time, self.full_time);
        let mut none = none;
        if !self.may_hang && hurried < self.full_time {
            let started = Instant::now();
            match self.play(turn)?.ending {
                Ending::Unanswered(again) if again.is_slow => none = again,
                _ => {
                    self.allow(started.elapsed());
                    return Ok(true);
                }
            }
        }
        let is_sure = self
            .inputs
            .model()
            .is_some_and(|model| model.rules.basis == Basis::Constraints);
        if self.coverage.passed == 0 || is_sure {
            none.failure.judgement.hint =
                Some("it is as slow with the smallest values, so it may never end");
            bail!(none.failure);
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
