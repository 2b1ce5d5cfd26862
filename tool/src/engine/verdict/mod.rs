//! Judges one run of one solution. `cargo test`, `test`, `stress` and `bundle` all end here.

mod compare;
mod ending;
mod excerpt;
mod interactor;
mod judgement;

pub use ending::helper_fault;
pub use excerpt::{Detail, Excerpt, Line, Subject};
pub use judgement::{Failure, Judgement, Verdict};
#[cfg(feature = "cli")]
pub use {compare::identical, ending::fault};

use crate::engine::layout::{Case, Data, Files, Matching, Method, Role};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::{self, Limits, Run};
use crate::engine::program::{Dialect, Program, Ruling};
use crate::engine::text::{self, UNWRITABLE};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;
use std::sync::RwLock;
use tempfile::TempDir;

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
    Anything,
    /// The case has no answer, for this reason.
    Missing(&'a str),
}

impl Grader {
    pub fn is_interactive(&self) -> bool {
        matches!(self.method, Method::Interactor(_))
    }

    /// Judges a case. Any error but an interruption becomes the verdict `IE`.
    pub fn case(&self, case: &Case) -> Result<Judgement, Interrupted> {
        self.saved_case(case)
            .or_else(|error| match error.downcast() {
                Ok(interrupted) => Err(interrupted),
                Err(error) => Ok(Judgement::new(Verdict::InternalError, format!("{error:#}"))),
            })
    }

    fn saved_case(&self, case: &Case) -> Result<Judgement> {
        let input = case.input.spool()?;
        match (&case.output, case.output.spool()) {
            (_, Ok(expected)) => self.judge_against(&input, Expected::File(&expected)),
            _ if self.is_interactive() => self.judge_against(&input, Expected::Anything),
            (Data::Missing(_), Err(why)) => {
                self.judge_against(&input, Expected::Missing(&why.to_string()))
            }
            (_, Err(error)) => Err(error),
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
        Ok(judgement)
    }

    /// Runs the solution, and does not judge it.
    pub fn run(&self, input: &Path) -> Result<Run> {
        let (mut command, limits) = (self.solution.command(), self.solution.limits(self.limits));
        if self.files == Files::default() {
            return process::run(command, Some(input), limits, None);
        }
        let dir = TempDir::with_prefix("kyopro-").context(UNWRITABLE)?;
        let [named_input, named_output] = [&self.files.input, &self.files.output]
            .map(|name| Some(dir.path().join(name.as_ref()?)));
        if let Some(named) = &named_input {
            fs::copy(input, named).context(UNWRITABLE)?;
        }
        command.current_dir(dir.path());
        let stdin = Some(input).filter(|_| named_input.is_none() || self.files.or_streams);
        let run = process::run(command, stdin, limits, named_output.as_deref())?;
        match named_output {
            Some(named) if named.is_file() => {
                // The program wrote this by itself, so a full disk may have cut it short.
                text::stored(&" ".repeat(1 << 16))?;
                fs::rename(named, &run.stdout).context(UNWRITABLE)?;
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
            (None, Expected::Missing(why), _) => Judgement::new(Verdict::InternalError, why)
                .showing(Excerpt::start(
                    Subject::Actual,
                    &stdout,
                    self.detail.max(Detail::Generous),
                )?),
            (None, _, Method::Checker(checker)) => self.check(checker, input, &stdout, expected)?,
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
        arguments.extend(log.as_deref());
        if let (Some(_), Expected::File(answer)) = (&log, expected) {
            arguments.push(answer);
        }
        let judgement = interactor::judge(
            (&self.solution, self.limits),
            (interactor, self.helper_limits),
            &arguments,
            self.detail,
        )?;
        match (&self.final_checker, &log) {
            (Some(checker), Some(log)) if judgement.verdict == Verdict::Accepted => Ok(Judgement {
                usage: judgement.usage,
                ..self.check(checker, input, log, expected)?
            }),
            _ => Ok(judgement),
        }
    }

    fn check(
        &self,
        checker: &Program,
        input: &Path,
        actual: &Path,
        expected: Expected,
    ) -> Result<Judgement> {
        let expected = if let Expected::File(expected) = expected {
            expected
        } else {
            actual
        };
        let Run { outcome, stdout } =
            checker.run(&[input, actual, expected], self.helper_limits)?;
        let judgement = match checker.ruling(&outcome) {
            Ruling::Accepted => return Ok(Judgement::accepted()),
            Ruling::Rejected => ending::rejection(Role::Checker, &outcome.stderr, Some(&stdout))?,
            Ruling::Broken => helper_fault(Role::Checker, checker, &outcome, self.helper_limits),
        };
        let expected = Excerpt::start(Subject::Expected, expected, self.detail)?;
        Ok(judgement.showing(expected).showing(Excerpt::start(
            Subject::Actual,
            actual,
            self.detail,
        )?))
    }
}
