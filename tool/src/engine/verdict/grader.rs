//! Runs a solution on one input, and holds its output against what is expected.

use super::interactor::Speaker;
use super::named_files::NamedFiles;
use super::ruling::{self, Ruling};
use super::{Detail, Excerpt, Judgement, Subject, Verdict, compare, ending, interactor};
use crate::engine::layout::{Case, Data, Files, Matching, Method, Role};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::{self, Limits, Run};
use crate::engine::program::{Dialect, Program};
use crate::engine::text::{self, UNWRITABLE};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;
use std::sync::RwLock;

/// Shared by the runs that go on side by side, and held whole by one that must run alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// A built solution, with what it takes to judge it.
#[derive(Clone, Debug)]
pub struct Grader {
    pub solution: Program,
    pub method: Method<Program>,
    /// It judges the file that a testlib interactor writes.
    pub final_checker: Option<Program>,
    pub limits: Limits,
    pub is_time_limit_assumed: bool,
    pub is_memory_limit_assumed: bool,
    pub helper_limits: Limits,
    pub matching: Matching,
    pub files: Files,
    pub detail: Detail,
}

/// What a run is held against.
#[derive(Clone, Copy, Debug)]
enum Expected<'a> {
    File(&'a Path),
    /// The output is taken for it, so only a checker can still reject it.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only `stress` and `bundle` have such inputs")
    )]
    Anything,
    /// The case has no answer, for this reason.
    Missing(&'a str),
}

impl<'a> Expected<'a> {
    fn file(self) -> Option<&'a Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Anything | Self::Missing(_) => None,
        }
    }
}

impl Grader {
    #[cfg(feature = "cli")]
    pub fn is_interactive(&self) -> bool {
        matches!(self.method, Method::Interactor(_))
    }

    /// Judges a case. Any error but an interruption becomes the verdict `IE`.
    pub fn case(&self, case: &Case) -> Result<Judgement, Interrupted> {
        let mut grader = self.clone();
        grader.matching = case.terms.matching.unwrap_or(self.matching);
        if let Some(limit) = case.terms.time_limit {
            grader.limits.time = limit;
            grader.is_time_limit_assumed = false;
        }
        grader
            .saved_case(case)
            .or_else(|error| match error.downcast() {
                Ok(interrupted) => Err(interrupted),
                Err(error) => Ok(Judgement::new(Verdict::InternalError, format!("{error:#}"))),
            })
    }

    fn saved_case(&self, case: &Case) -> Result<Judgement> {
        let input = case.input.spool()?;
        match &case.output {
            Data::Missing(advice) => self.judge_against(&input, Expected::Missing(advice)),
            answer => self.judge_against(&input, Expected::File(&answer.spool()?)),
        }
    }

    /// Judges a run on clean files. With nothing `expected`, only a checker can reject the output.
    #[cfg(feature = "cli")]
    pub fn judge(&self, input: &Path, expected: Option<&Path>) -> Result<Judgement> {
        self.judge_against(input, expected.map_or(Expected::Anything, Expected::File))
    }

    fn judge_against(&self, input: &Path, expected: Expected) -> Result<Judgement> {
        let shared = MACHINE.read();
        let mut judgement = self.attempt(input, expected)?;
        drop(shared);
        // Programs that share a core's caches and units slow one another down.
        if judgement.near_miss {
            let _alone = MACHINE.write();
            judgement = self.attempt(input, expected)?;
        }
        if judgement.verdict != Verdict::Accepted {
            judgement.excerpts.insert(
                0,
                Excerpt::start(Subject::Input, input, self.detail.max(Detail::Generous))?,
            );
        }
        let assumption = match judgement.verdict {
            Verdict::TimeLimit if self.is_time_limit_assumed => Some(
                "the time limit is assumed, as none is stated; `time_limit_ms` in problem.toml sets it",
            ),
            Verdict::MemoryLimit if self.is_memory_limit_assumed => Some(
                "the memory limit is assumed, as none is stated; `memory_limit_mib` in problem.toml sets it",
            ),
            _ => None,
        };
        judgement.hint = judgement.hint.or(assumption);
        Ok(judgement)
    }

    /// Runs the solution, and does not judge it.
    pub fn run(&self, input: &Path) -> Result<Run> {
        let mut command = self.solution.command();
        let limits = self.solution.limits(self.limits);
        if self.files == Files::default() {
            return process::run(command, Some(input), limits, None);
        }
        let named = NamedFiles::prepare(&self.files, Some(input), &mut command)?;
        let stdin = Some(input).filter(|_| self.files.input.is_none() || self.files.or_streams);
        let run = process::run(command, stdin, limits, named.output.as_deref())?;
        match &named.output {
            Some(output) if output.is_file() => {
                // The program wrote this by itself, so a full disk may have cut it short.
                text::stored(&" ".repeat(1 << 16))?;
                fs::rename(output, &run.stdout).context(UNWRITABLE)?;
            }
            Some(_) if !self.files.or_streams => fs::write(&run.stdout, "").context(UNWRITABLE)?,
            _ => {}
        }
        Ok(run)
    }

    /// One that runs `program` in the same way, and wants the very tokens that are expected.
    #[cfg(feature = "cli")]
    pub fn exact(&self, program: &Program) -> Self {
        Self {
            solution: program.clone(),
            method: Method::Tokens,
            matching: Matching::default(),
            ..self.clone()
        }
    }

    fn attempt(&self, input: &Path, expected: Expected) -> Result<Judgement> {
        if let Method::Interactor(interactor) = &self.method {
            return self.converse(interactor, input, expected);
        }
        let Run { outcome, stdout } = self.run(input)?;
        let mut judgement = match (
            ending::fault(&self.solution, &outcome, self.limits),
            expected,
            &self.method,
        ) {
            (Some(fault), ..) => fault,
            (None, Expected::Missing(why), _) => self.without_answer(input, &stdout, why)?,
            (None, _, Method::Checker(checker)) => {
                self.check(checker, input, &stdout, expected.file().unwrap_or(&stdout))?
            }
            (None, Expected::Anything, _) => Judgement::accepted(),
            (None, Expected::File(expected), _) => {
                compare::compare(expected, &stdout, self.matching, self.detail)?
            }
        };
        if self.files.output.is_some()
            && judgement.verdict == Verdict::WrongAnswer
            && stdout.metadata()?.len() == 0
        {
            judgement = judgement.hinting(
                "the output is taken from the problem's `output_file`, and not from stdout",
            );
        }
        Ok(judgement.of_run(&self.solution, &outcome, self.detail))
    }

    /// A case with no answer passes only by a checker that needs none. Any checker may reject it.
    fn without_answer(&self, input: &Path, actual: &Path, why: &str) -> Result<Judgement> {
        if let Method::Checker(checker) = &self.method {
            let judgement = self.check(checker, input, actual, actual)?;
            if judgement.verdict == Verdict::WrongAnswer
                || self.accepts_without_answer(checker, input, actual)?
            {
                return Ok(judgement);
            }
        }
        let output = Excerpt::start(Subject::Actual, actual, self.detail.max(Detail::Generous))?;
        Ok(Judgement::new(Verdict::InternalError, why).showing(output))
    }

    fn converse(
        &self,
        interactor: &Program,
        input: &Path,
        expected: Expected,
    ) -> Result<Judgement> {
        let log = (interactor.dialect == Dialect::Testlib)
            .then(|| text::stored(""))
            .transpose()?;
        let mut arguments = vec![input];
        if let Some(log) = &log {
            arguments.push(log);
            arguments.extend(expected.file());
        }
        let judgement = interactor::judge(
            Speaker {
                program: &self.solution,
                limits: self.limits,
            },
            Speaker {
                program: interactor,
                limits: self.helper_limits,
            },
            &arguments,
            self.detail,
        )?;
        match &log {
            Some(log) if judgement.verdict == Verdict::Accepted => Ok(Judgement {
                usage: judgement.usage,
                ..self.check_log(input, log, expected)?
            }),
            _ => Ok(judgement),
        }
    }

    /// A testlib interactor may accept anything, and leave the judging to whoever reads its log.
    fn check_log(&self, input: &Path, log: &Path, expected: Expected) -> Result<Judgement> {
        let unjudged = |reason: &str| {
            let excerpt = Excerpt::start(Subject::Actual, log, self.detail)?;
            Ok(Judgement::new(Verdict::InternalError, reason).showing(excerpt))
        };
        let Some(checker) = &self.final_checker else {
            let compared = expected
                .file()
                .map(|answer| compare::compare(answer, log, self.matching, self.detail));
            return match compared.transpose()? {
                Some(judgement) if judgement.verdict == Verdict::Accepted => Ok(judgement),
                _ if log.metadata()?.len() == 0 => Ok(Judgement::accepted()),
                _ => unjudged(
                    "the interactor wrote a result for a checker; name the problem's as `checker` in problem.toml",
                ),
            };
        };
        let judgement = self.check(checker, input, log, expected.file().unwrap_or(log))?;
        if judgement.verdict != Verdict::Accepted
            || expected.file().is_some()
            || self.accepts_without_answer(checker, input, log)?
        {
            return Ok(judgement);
        }
        match expected {
            Expected::Missing(advice) => {
                unjudged(&format!("the checker needs an answer: {advice}"))
            }
            _ => unjudged("the checker needs an answer, and this input has none"),
        }
    }

    /// Whether a checker accepts an output whatever the answer file holds. An empty one is not enough
    /// to show that: a loop over its tokens would find nothing wrong.
    fn accepts_without_answer(
        &self,
        checker: &Program,
        input: &Path,
        actual: &Path,
    ) -> Result<bool> {
        for decoy in ["", "?\n"] {
            if self
                .check(checker, input, actual, &text::stored(decoy)?)?
                .verdict
                != Verdict::Accepted
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check(
        &self,
        checker: &Program,
        input: &Path,
        actual: &Path,
        expected: &Path,
    ) -> Result<Judgement> {
        let Run { outcome, stdout } =
            checker.run(&[input, actual, expected], self.helper_limits)?;
        let mut judgement = match Ruling::of(&outcome) {
            Ruling::Accepted => return Ok(Judgement::accepted()),
            Ruling::Rejected => ruling::rejection(Role::Checker, &outcome.stderr, Some(&stdout))?,
            Ruling::Broken => {
                ruling::helper_fault(Role::Checker, checker, &outcome, self.helper_limits)
            }
        };
        if expected != actual {
            judgement
                .excerpts
                .push(Excerpt::start(Subject::Expected, expected, self.detail)?);
        }
        Ok(judgement.showing(Excerpt::start(Subject::Actual, actual, self.detail)?))
    }
}
