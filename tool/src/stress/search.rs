//! Plays rounds until one fails.
//!
//! Rounds run on every core but count in a fixed order, so a seed always gives the same
//! counterexample.

use crate::parallel;
use crate::problem::Case;
use crate::process::{self, Limits, Run};
use crate::verdict::{self, Exhibit, Judge, Judgement, Subject, Verdict};
use crate::workspace::Role;
use anyhow::Result;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tempfile::TempPath;

/// A longer search starts again from size 1, and does not dwell on each size for longer.
const SWEEP: u64 = 1000;

/// The programs of a stress test.
pub struct Stress {
    pub judge: Judge,
    pub generator: Helper,
    /// Without one, no answer is found wrong, but by a checker or an interactor.
    pub reference: Option<Helper>,
    /// The name of the checker or interactor.
    pub referee: Option<String>,
    pub helper_limits: Limits,
}

pub struct Helper {
    pub name: String,
    pub executable: PathBuf,
    pub role: Role,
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

/// What ends a search.
pub enum Finding {
    Counterexample(Counterexample),
    /// A helper failed, so nothing is known about the solution.
    Culprit {
        name: String,
        round: Round,
        judgement: Judgement,
    },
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
    /// Plays the schedule up to its first finding, and calls `passed` for each round before.
    pub fn search(
        &self,
        schedule: Schedule,
        mut passed: impl FnMut(Round) + Send,
    ) -> Result<Option<Finding>> {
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

    /// Tries a few seeds at a small size. A generator that fails is the finding.
    pub fn probe_generator(
        &self,
        schedule: Schedule,
    ) -> Result<Result<Option<SeedFault>, Box<Finding>>> {
        let size = schedule.max_size.min(10);
        let mut hashes = vec![];
        for offset in [0, 0].into_iter().chain(1..16) {
            match self.generate(Round {
                seed: schedule.seed.wrapping_add(offset),
                size,
            })? {
                Ok(input) => hashes.push(hash(&input)?),
                Err(culprit) => return Ok(Err(culprit)),
            }
            if hashes.last() != hashes.first() {
                return Ok(Ok((offset == 0).then_some(SeedFault::Unrepeatable)));
            }
        }
        Ok(Ok(Some(SeedFault::Constant { size })))
    }

    /// The first sample that the reference answers wrongly. It may be too slow for some.
    pub fn doubt_reference(&self, cases: &[Case]) -> Result<Option<(String, Judgement)>> {
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let mut judge = self
            .judge
            .clone()
            .with_solution(reference.executable.clone());
        judge.limits.time = Duration::from_millis(200);
        for case in cases {
            let judgement = judge.case(case)?;
            if judgement.verdict == Verdict::WrongAnswer {
                return Ok(Some((
                    format!("{}::{}", reference.name, case.name),
                    judgement,
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn play(&self, round: Round) -> Result<Option<Finding>> {
        let input = match self.generate(round)? {
            Ok(input) => input,
            Err(culprit) => return Ok(Some(*culprit)),
        };
        let answer = self
            .reference
            .as_ref()
            .map(|reference| self.consult(reference, round, Some(&input)));
        let answer = match answer.transpose()?.transpose() {
            Ok(answer) => answer,
            Err(culprit) => return Ok(Some(*culprit)),
        };
        let judgement = self.judge.judge(&input, answer.as_deref())?;
        Ok(match judgement.verdict {
            Verdict::Accepted => None,
            Verdict::InternalError => {
                let name = self.referee.clone().unwrap_or_default();
                Some(Finding::Culprit {
                    name,
                    round,
                    judgement,
                })
            }
            _ => Some(Finding::Counterexample(Counterexample {
                round,
                input,
                answer,
                judgement,
            })),
        })
    }

    pub(super) fn generate(&self, round: Round) -> Result<Result<TempPath, Box<Finding>>> {
        self.consult(&self.generator, round, None)
    }

    /// What a helper prints for `input` or, if there is none, for the round's arguments.
    fn consult(
        &self,
        helper: &Helper,
        round: Round,
        input: Option<&Path>,
    ) -> Result<Result<TempPath, Box<Finding>>> {
        let mut command = Command::new(&helper.executable);
        if input.is_none() {
            command.args([round.seed.to_string(), round.size.to_string()]);
        }
        let Run { outcome, stdout } = process::run(command, input, self.helper_limits)?;
        if outcome.succeeded() {
            return Ok(Ok(stdout));
        }
        let mut judgement = verdict::helper_fault(helper.role, &outcome, self.helper_limits);
        if let Some(input) = input {
            judgement
                .exhibits
                .insert(0, Exhibit::start(Subject::Input, input)?);
        }
        if matches!(outcome.ending, process::Ending::Stopped(_)) {
            judgement =
                judgement.hinting("if it is only slow on an input this large, lower --max-size");
        }
        Ok(Err(Box::new(Finding::Culprit {
            name: helper.name.clone(),
            round,
            judgement,
        })))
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
