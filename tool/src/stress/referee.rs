//! Judges the solution on one input, against the reference.

use super::event::{Event, Report};
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Case, Files, Method, Role, Solution, Source, Workspace};
use crate::engine::process::{Ending, Limits, Run};
use crate::engine::program::Program;
use crate::engine::report;
use crate::engine::text;
use crate::engine::verdict::{self, Detail, Excerpt, Failure, Grader, Judgement, Subject, Verdict};
use crate::import;
use crate::input::{Entry, Model};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::time::Duration;
use tempfile::TempPath;

/// The reference is tried on this many samples, for this long each.
const REFERENCE_SAMPLES: usize = 20;
const REFERENCE_PATIENCE: Duration = Duration::from_millis(200);

/// The solution and what it is held against.
#[derive(Clone, Debug)]
pub struct Referee {
    pub grader: Grader,
    /// Without one, no answer is found wrong, but by a checker or an interactor.
    pub reference: Option<Program>,
    pub reference_limits: Limits,
}

#[derive(Debug)]
pub enum Trial {
    Passed(Judgement),
    Failed(Counterexample),
    Unanswered(NoAnswer),
}

/// How the reference failed on an input.
#[derive(Debug)]
pub struct NoAnswer {
    pub failure: Failure,
    /// It was stopped, and did not crash.
    pub is_slow: bool,
}

#[derive(Debug)]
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
    against: Option<&str>,
    report: Report,
) -> Result<Option<Source>> {
    let problem = workspace.problem(&solution.folder)?;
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
                report(Event::Chose(&choice));
                choice.solution.source
            };
            (reference != solution.source).then_some(reference)
        }
        (_, brute) => brute.cloned(),
    })
}

impl Referee {
    /// Builds these programs, and the problem's generator.
    pub fn build(
        workspace: &Workspace,
        solution: &Solution,
        reference: Option<&Source>,
        profile: Profile,
        report: Report,
    ) -> Result<(Self, Built)> {
        let problem = workspace.problem(&solution.folder)?;
        let build = || {
            let helpers = reference
                .into_iter()
                .chain(problem.helpers.get(&Role::Generator))
                .chain(problem.judging_helpers());
            let built = Built::new([problem.order(&solution.source)], helpers, profile)?;
            let referee = Self {
                grader: built.grader(&problem, &solution.source)?,
                reference: reference
                    .map(|reference| built.helper(reference))
                    .transpose()?,
                reference_limits: problem.helper_limits(),
            };
            anyhow::Ok((referee, built))
        };
        let built = build();
        // A helper may fail to compile for lack of a crate that the solutions have gained since.
        if let Err(error) = &built
            && let Some(Failure { judgement, .. }) = error.downcast_ref()
            && judgement.verdict == Verdict::InternalError
            && let Some(manifest) = import::share_crates(workspace)?
        {
            report(Event::SharedCrates(&manifest));
            return build();
        }
        built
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

    /// What the reference prints, if there is one.
    pub fn answer(&self, input: &Path) -> Result<Result<Option<TempPath>, NoAnswer>> {
        let Some(reference) = &self.reference else {
            return Ok(Ok(None));
        };
        let limits = self.reference_limits;
        let Run { outcome, stdout } = self.grader_for(reference, limits).run(input)?;
        if outcome.succeeded() {
            return Ok(Ok(Some(stdout)));
        }
        let mut judgement = verdict::helper_fault(Role::Brute, reference, &outcome, limits);
        judgement
            .excerpts
            .insert(0, Excerpt::start(Subject::Input, input, Detail::Generous)?);
        Ok(Err(NoAnswer {
            failure: judgement.of(&reference.name),
            is_slow: matches!(outcome.ending, Ending::Stopped(_)),
        }))
    }

    /// `label` adds to a program's name where the input came from.
    pub fn judge(&self, input: TempPath, label: &dyn Fn(&str) -> String) -> Result<Trial> {
        let answer = match self.answer(&input)? {
            Ok(answer) => answer,
            Err(mut none) => {
                none.failure.name = label(&none.failure.name);
                return Ok(Trial::Unanswered(none));
            }
        };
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

    /// How the reference fares on a case, in the little time that it is given for that.
    fn try_reference(&self, case: &Case) -> Result<Option<Failure>> {
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let limits = Limits {
            time: REFERENCE_PATIENCE,
            ..self.reference_limits
        };
        let mut case = case.clone();
        case.terms.free_spacing();
        case.terms.time_limit = None;
        let judgement = self.grader_for(reference, limits).case(&case)?;
        Ok(Some(
            judgement.of(format!("{}::{}", reference.name, case.name)),
        ))
    }

    /// Names each saved answer that the reference does not give.
    pub fn name_stale_answers(&self, cases: &[Case], report: Report) -> Result<()> {
        for case in cases.iter().filter(|case| !case.is_sample()) {
            let trial = self.try_reference(case)?;
            if trial.is_some_and(|trial| trial.judgement.verdict == Verdict::WrongAnswer) {
                report(Event::Stale(case));
            }
        }
        Ok(())
    }

    /// Fails on a sample that the reference answers wrongly. Returns whether its answers can be
    /// believed: it may be too slow for some samples or refuse the large, but not crash and pass none.
    pub fn check_reference(&self, cases: &[Case]) -> Result<bool> {
        let mut samples = Vec::from_iter(cases.iter().filter(|case| case.is_sample()));
        samples.sort_by_cached_key(|case| case.input.size());
        let mut verdicts = vec![];
        for case in samples.into_iter().take(REFERENCE_SAMPLES) {
            let Some(mut trial) = self.try_reference(case)? else {
                break;
            };
            if trial.judgement.verdict == Verdict::WrongAnswer {
                trial.judgement.hint =
                    Some("the reference itself fails this sample, so its answers are not believed");
                bail!(WrongReference(trial));
            }
            verdicts.push(trial.judgement.verdict);
        }
        Ok(verdicts.contains(&Verdict::Accepted) || !verdicts.contains(&Verdict::RuntimeError))
    }
}

/// A sample that the reference fails. Whatever its verdict, that is not the solution's fault.
#[derive(Debug)]
pub struct WrongReference(pub Failure);

impl std::fmt::Display for WrongReference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Counterexample {
    pub fn duplicate(&self) -> Result<Self> {
        let copy = |path: &TempPath| -> Result<TempPath> {
            let copy = text::scratch()?.into_temp_path();
            std::fs::copy(path, &copy).context(text::UNWRITABLE)?;
            Ok(copy)
        };
        Ok(Self {
            label: self.label.clone(),
            input: copy(&self.input)?,
            answer: self.answer.as_ref().map(copy).transpose()?,
            judgement: self.judgement.clone(),
        })
    }

    pub fn broken_rules<'a>(&self, model: &'a Model) -> Result<Vec<&'a Entry>> {
        model.broken_rules(&text::read(&self.input)?)
    }

    /// Whether another failure is of the same kind. A crash has to have the same message but for its
    /// numbers, or shrinking an overflow could end at a `pop` from an empty stack, which is no valid input.
    pub fn is_like(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|found| &found.judgement);
        let words = |reason: &str| reason.replace(char::is_numeric, "");
        own.verdict == theirs.verdict
            && (own.verdict != Verdict::RuntimeError || words(&own.reason) == words(&theirs.reason))
    }

    /// Whether it is too slow or too large, as the inputs just below it will nearly be.
    pub fn is_costly(&self) -> bool {
        matches!(
            self.judgement.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        )
    }
}
