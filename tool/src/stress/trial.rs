//! Judges the solution on one input, against the reference.

use crate::engine::build::{Built, Profile};
use crate::engine::layout::{
    Case, Choice, Files, Method, Problem, Role, Solution, Source, Workspace,
};
use crate::engine::process::{Ending, Limits, Run};
use crate::engine::program::Program;
use crate::engine::report;
use crate::engine::verdict::{self, Detail, Excerpt, Failure, Grader, Judgement, Subject, Verdict};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::time::Duration;
use tempfile::TempPath;

/// The reference is tried on this many samples, for this long each.
const REFERENCE_SAMPLES: usize = 20;
const REFERENCE_PATIENCE: Duration = Duration::from_millis(200);

/// The solution and what it is held against.
#[derive(Clone)]
pub struct Rivals {
    pub grader: Grader,
    /// Without one, no answer is found wrong, but by a checker or an interactor.
    pub reference: Option<Program>,
    pub reference_limits: Limits,
}

pub enum Trial {
    Passed(Judgement),
    Failed(Counterexample),
    /// The reference gave no answer: it crashed, or was stopped.
    Unanswered {
        failure: Failure,
        stopped: bool,
    },
}

pub struct Counterexample {
    /// The solution's name, and where the input came from.
    pub label: String,
    pub input: TempPath,
    pub answer: Option<TempPath>,
    pub judgement: Box<Judgement>,
}

/// The source of the reference that `against` names or, by default, of the brute force.
pub fn reference(
    workspace: &Workspace,
    solution: &Solution,
    problem: &Problem,
    against: Option<&str>,
    announce: &mut dyn FnMut(&Choice),
) -> Result<Option<Source>> {
    let method = problem.method().with_context(|| {
        let add = report::command(&["new", solution.name(), "--with", "interactor"]);
        format!(
            "the interactor {} is missing; `{add}` adds one",
            Role::Interactor.binary(&solution.folder)
        )
    })?;
    if matches!(method, Method::Interactor(_)) {
        ensure!(
            against.is_none(),
            "--against does not apply: the interactor judges an interactive problem"
        );
        return Ok(None);
    }
    Ok(match (against, problem.helpers.get(&Role::Brute)) {
        (Some(other), brute) if brute.is_none_or(|brute| brute.name != other) => {
            let reference = if workspace.solution(other).is_none() && Path::new(other).is_file() {
                workspace.program_at(other.as_ref(), &solution.folder)?
            } else {
                let choice = workspace.choose(Some(other))?;
                announce(&choice);
                choice.solution.source
            };
            Some(reference).filter(|reference| *reference != solution.source)
        }
        (_, brute) => brute.cloned(),
    })
}

impl Rivals {
    /// Builds these programs, and the problem's generator.
    pub fn build(
        solution: &Solution,
        problem: &Problem,
        reference: Option<&Source>,
        profile: Profile,
    ) -> Result<(Self, Built)> {
        let helpers = reference
            .into_iter()
            .chain(problem.helpers.get(&Role::Generator))
            .chain(problem.judging_helpers());
        let built = Built::new([problem.order(&solution.source)], helpers, profile)?;
        let rivals = Self {
            grader: built.grader(problem, &solution.source)?,
            reference: reference
                .map(|reference| built.helper(reference))
                .transpose()?,
            reference_limits: problem.helper_limits(),
        };
        Ok((rivals, built))
    }

    fn grader_for(&self, reference: &Program, limits: Limits) -> Grader {
        let files = Files {
            or_streams: true,
            ..self.grader.files.clone()
        };
        Grader {
            solution: reference.clone(),
            limits,
            files,
            ..self.grader.clone()
        }
    }

    /// `label` adds to a program's name where the input came from.
    pub fn judge(&self, input: TempPath, label: &dyn Fn(&str) -> String) -> Result<Trial> {
        let mut answer = None;
        if let Some(reference) = &self.reference {
            let Run { outcome, stdout } = self
                .grader_for(reference, self.reference_limits)
                .run(&input)?;
            if !outcome.succeeded() {
                let stopped = matches!(outcome.ending, Ending::Stopped(_));
                let mut judgement =
                    verdict::helper_fault(Role::Brute, reference, &outcome, self.reference_limits);
                judgement
                    .excerpts
                    .insert(0, Excerpt::start(Subject::Input, &input, Detail::Generous)?);
                if stopped {
                    judgement = judgement
                        .hinting("if it is only slow on an input this large, lower --max-size");
                }
                return Ok(Trial::Unanswered {
                    failure: judgement.of(label(&reference.name)),
                    stopped,
                });
            }
            answer = Some(stdout);
        }
        let judgement = self.grader.judge(&input, answer.as_deref())?;
        Ok(match (judgement.verdict, &self.grader.method) {
            (Verdict::Accepted, _) => Trial::Passed(judgement),
            (Verdict::InternalError, Method::Checker(helper) | Method::Interactor(helper)) => {
                bail!(judgement.of(label(&helper.name)))
            }
            (Verdict::InternalError, _) => bail!(judgement.of(label(&self.grader.solution.name))),
            _ => Trial::Failed(Counterexample {
                label: label(&self.grader.solution.name),
                input,
                answer,
                judgement: judgement.into(),
            }),
        })
    }

    /// A sample that shows the reference to be wrong: one that it answers wrongly or, if it
    /// answers none, one that it crashes on. It may be too slow for some, or refuse the large.
    pub fn check_reference(&self, cases: &[Case]) -> Result<Option<Failure>> {
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let grader = self.grader_for(
            reference,
            Limits {
                time: REFERENCE_PATIENCE,
                ..self.reference_limits
            },
        );
        let mut samples = Vec::from_iter(
            cases
                .iter()
                .filter(|case| !case.is_counterexample())
                .cloned(),
        );
        samples.sort_by_cached_key(|case| case.input.size());
        let mut crash = None;
        let mut has_answered = false;
        for mut case in samples.into_iter().take(REFERENCE_SAMPLES) {
            case.terms.free_spacing();
            case.terms.time_limit = None;
            let judgement = grader.case(&case)?;
            let verdict = judgement.verdict;
            let blame = |hint| {
                judgement
                    .hinting(hint)
                    .of(format!("{}::{}", reference.name, case.name))
            };
            match verdict {
                Verdict::WrongAnswer => {
                    return Ok(Some(blame(
                        "the reference disagrees with the solution, but itself fails this sample",
                    )));
                }
                Verdict::RuntimeError if crash.is_none() => {
                    crash = Some(blame(
                        "the reference disagrees with the solution, but itself passes no sample",
                    ))
                }
                Verdict::Accepted => has_answered = true,
                _ => {}
            }
        }
        Ok(crash.filter(|_| !has_answered))
    }
}

impl Counterexample {
    /// Whether it is too slow or too large, as the inputs just below it will nearly be.
    pub fn is_costly(&self) -> bool {
        matches!(
            self.judgement.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        )
    }
}
