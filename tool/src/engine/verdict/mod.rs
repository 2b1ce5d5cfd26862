//! Judges one run of one solution. `cargo test`, `test`, `stress` and `bundle` all end here.

mod compare;
mod ending;
mod excerpt;
mod interactor;
mod judgement;

pub use ending::helper_fault;
pub use excerpt::{Excerpt, Line, Subject};
pub use judgement::{Failure, Judgement, Verdict};
#[cfg(feature = "cli")]
pub use {compare::identical, ending::fault};

use crate::engine::layout::{Case, Method, Role, Tolerance};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::process::{self, Ending, Limits, Run};
use crate::engine::program::Program;
use anyhow::Result;
use std::path::Path;
use std::sync::RwLock;

/// Shared by the runs that go on side by side, and held whole by one that must run alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// A built solution, with what it takes to judge it.
#[derive(Clone)]
pub struct Grader {
    pub solution: Program,
    pub method: Method<Program>,
    pub limits: Limits,
    pub helper_limits: Limits,
    pub tolerance: Option<Tolerance>,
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
        let expected = if self.is_interactive() {
            None
        } else {
            Some(case.output.spool()?)
        };
        self.judge(&case.input.spool()?, expected.as_deref())
    }

    /// Judges a run on clean files. With nothing `expected`, the output is taken for it, so
    /// only a checker can still reject it.
    pub fn judge(&self, input: &Path, expected: Option<&Path>) -> Result<Judgement> {
        let shared = MACHINE.read();
        let mut judgement = self.attempt(input, expected)?;
        drop(shared);
        // Programs that share a core's caches and units slow one another down.
        if judgement.near_miss {
            let _alone = MACHINE.write();
            judgement = self.attempt(input, expected)?;
        }
        if judgement.verdict != Verdict::Accepted {
            judgement
                .excerpts
                .insert(0, Excerpt::start(Subject::Input, input)?);
        }
        Ok(judgement)
    }

    /// Runs the solution, and does not judge it.
    pub fn run(&self, input: &Path) -> Result<Run> {
        process::run(self.solution.command(), Some(input), self.limits)
    }

    /// One that runs `program` in the same way, and wants the very tokens that are expected.
    #[cfg(feature = "cli")]
    pub fn exact(&self, program: &Program) -> Self {
        Self {
            solution: program.clone(),
            method: Method::Tokens,
            tolerance: None,
            ..self.clone()
        }
    }

    fn attempt(&self, input: &Path, expected: Option<&Path>) -> Result<Judgement> {
        if let Method::Interactor(interactor) = &self.method {
            let solution = (&self.solution, self.limits);
            return interactor::judge(solution, (interactor, self.helper_limits), input);
        }
        let Run { outcome, stdout } = self.run(input)?;
        let judgement = match (ending::fault(&outcome, self.limits), expected, &self.method) {
            (Some(fault), ..) => fault,
            (None, _, Method::Checker(checker)) => {
                self.check(checker, input, &stdout, expected.unwrap_or(&stdout))?
            }
            (None, None, _) => Judgement::accepted(),
            (None, Some(expected), _) => compare::compare(expected, &stdout, self.tolerance)?,
        };
        Ok(judgement.of_run(&outcome))
    }

    fn check(
        &self,
        checker: &Program,
        input: &Path,
        actual: &Path,
        expected: &Path,
    ) -> Result<Judgement> {
        let mut command = checker.command();
        command.args([input, actual, expected]);
        let Run { outcome, stdout } = process::run(command, None, self.helper_limits)?;
        let judgement = match outcome.ending {
            Ending::Exited(0) => return Ok(Judgement::accepted()),
            Ending::Exited(1) => ending::rejection(Role::Checker, &outcome.stderr, Some(&stdout))?,
            _ => helper_fault(Role::Checker, &outcome, self.helper_limits),
        };
        let expected = Excerpt::start(Subject::Expected, expected)?;
        Ok(judgement
            .showing(expected)
            .showing(Excerpt::start(Subject::Actual, actual)?))
    }
}
