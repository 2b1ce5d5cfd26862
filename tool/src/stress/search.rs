//! Plays rounds until one fails.
//!
//! Rounds run on every core but count in a fixed order, so a seed always gives the same
//! counterexample.

use crate::common::parallel;
use crate::engine::layout::{Case, Method, Role};
use crate::engine::process::{self, Run};
use crate::engine::program::Program;
use crate::engine::verdict::{self, Excerpt, Grader, Judgement, Subject, Verdict};
use anyhow::Result;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;
use tempfile::TempPath;

/// A longer search starts again from size 1, and does not dwell on each size for longer.
const SWEEP: u64 = 1000;

/// The programs of a stress test.
pub struct Stress {
    pub grader: Grader,
    pub generator: Program,
    /// Without one, no answer is found wrong, but by a checker or an interactor.
    pub reference: Option<Program>,
}

/// The arguments of the generator.
#[derive(Clone, Copy)]
pub struct Round {
    pub seed: u64,
    pub size: u32,
}

/// The rounds of a search, whose sizes grow evenly from 1 to `max_size`.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub seed: u64,
    pub runs: u32,
    pub max_size: u32,
}

pub struct Counterexample {
    pub round: Round,
    pub input: TempPath,
    pub answer: Option<TempPath>,
    pub judgement: Judgement,
}

/// A way in which a generator does not follow its seed.
pub enum SeedFault {
    Constant { size: u32 },
    Unrepeatable,
}

impl Round {
    /// A program's name, with the round in which it failed.
    pub fn label(self, name: &str) -> String {
        format!("{name} (seed {}, size {})", self.seed, self.size)
    }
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

impl Stress {
    /// Plays the schedule up to its first counterexample, and calls `passed` for each round before.
    pub fn search(
        &self,
        schedule: Schedule,
        mut passed: impl FnMut(Round) + Send,
    ) -> Result<Option<Counterexample>> {
        let mut first = None;
        let play = |index| Ok((schedule.round(index), self.play(schedule.round(index))?));
        let deliver = |(round, finding)| match finding {
            None => passed(round),
            Some(finding) => first = Some(finding),
        };
        parallel::in_order(
            schedule.runs as usize,
            play,
            |(_, finding)| finding.is_some(),
            deliver,
        )?;
        Ok(first)
    }

    /// Tries a few seeds at a small size.
    pub fn probe_generator(&self, schedule: Schedule) -> Result<Option<SeedFault>> {
        let size = schedule.max_size.min(10);
        let input = |offset| {
            hash(&self.generate(Round {
                seed: schedule.seed.wrapping_add(offset),
                size,
            })?)
        };
        let first = input(0)?;
        if input(0)? != first {
            return Ok(Some(SeedFault::Unrepeatable));
        }
        for offset in 1..16 {
            if input(offset)? != first {
                return Ok(None);
            }
        }
        Ok(Some(SeedFault::Constant { size }))
    }

    /// The first sample that the reference answers wrongly. It may be too slow for some.
    pub fn check_reference(&self, cases: &[Case]) -> Result<Option<verdict::Failure>> {
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let mut grader = self.grader.clone();
        (grader.solution, grader.limits.time) = (reference.clone(), Duration::from_millis(200));
        for case in cases {
            let judgement = grader.case(case)?;
            if judgement.verdict == Verdict::WrongAnswer {
                let hint =
                    "the reference disagrees with the solution, but itself fails this sample";
                return Ok(Some(
                    judgement
                        .hinting(hint)
                        .of(format!("{}::{}", reference.name, case.name)),
                ));
            }
        }
        Ok(None)
    }

    pub(super) fn play(&self, round: Round) -> Result<Option<Counterexample>> {
        let input = self.generate(round)?;
        let answer = match &self.reference {
            Some(reference) => Some(self.consult(reference, round, Some(&input))?),
            None => None,
        };
        let judgement = self.grader.judge(&input, answer.as_deref())?;
        match (judgement.verdict, &self.grader.method) {
            (Verdict::Accepted, _) => Ok(None),
            (Verdict::InternalError, Method::Checker(helper) | Method::Interactor(helper)) => {
                Err(judgement.of(round.label(&helper.name)).into())
            }
            _ => Ok(Some(Counterexample {
                round,
                input,
                answer,
                judgement,
            })),
        }
    }

    pub(super) fn generate(&self, round: Round) -> Result<TempPath> {
        self.consult(&self.generator, round, None)
    }

    /// What a helper prints for `input` or, if there is none, for the round's arguments.
    fn consult(&self, helper: &Program, round: Round, input: Option<&Path>) -> Result<TempPath> {
        let (mut command, mut role) = (helper.command(), Role::Brute);
        if input.is_none() {
            command.args([round.seed.to_string(), round.size.to_string()]);
            role = Role::Generator;
        }
        let Run { outcome, stdout } = process::run(command, input, self.grader.helper_limits)?;
        if outcome.succeeded() {
            return Ok(stdout);
        }
        let mut judgement = verdict::helper_fault(role, &outcome, self.grader.helper_limits);
        if let Some(input) = input {
            judgement
                .excerpts
                .insert(0, Excerpt::start(Subject::Input, input)?);
        }
        if matches!(outcome.ending, process::Ending::Stopped(_)) {
            judgement =
                judgement.hinting("if it is only slow on an input this large, lower --max-size");
        }
        Err(judgement.of(round.label(&helper.name)).into())
    }
}

/// A hash of a file's content.
pub(super) fn hash(path: &Path) -> Result<u64> {
    let (mut reader, mut hasher) = (BufReader::new(File::open(path)?), DefaultHasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.write(bytes);
        let read = bytes.len();
        reader.consume(read);
    }
    Ok(hasher.finish())
}
