//! Judges one run of one solution. `cargo test`, `test`, `stress` and `bundle` all end here.

mod compare;
mod ending;
mod exhibit;
mod interactor;
mod judgement;

pub use ending::{fault, helper_fault};
pub use exhibit::{Exhibit, Line, Subject};
pub use judgement::{Judgement, Verdict};

use crate::problem::{Case, Problem, Tolerance};
use crate::process::interrupt::Interrupted;
use crate::process::{self, Ending, Limits, Run};
use crate::text;
use crate::workspace::Role;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::RwLock;

/// Shared by the runs that go on side by side, and held whole by one that must run alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// A built solution, with what it takes to judge it.
#[derive(Clone)]
pub struct Judge {
    solution: PathBuf,
    pub limits: Limits,
    helper_limits: Limits,
    tolerance: Option<Tolerance>,
    referee: Referee,
}

/// What decides whether an answer is right.
#[derive(Clone)]
pub enum Referee {
    Tokens,
    Checker(PathBuf),
    Interactor(PathBuf),
}

impl Judge {
    pub fn new(problem: &Problem, solution: PathBuf, referee: Referee) -> Self {
        let (limits, helper_limits) = (problem.limits, problem.helper_limits());
        Self {
            solution,
            limits,
            helper_limits,
            tolerance: problem.tolerance,
            referee,
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.referee, Referee::Interactor(_))
    }

    /// The same judge, for another build of the solution.
    pub fn with_solution(self, solution: PathBuf) -> Self {
        Self { solution, ..self }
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
        let clean = |path| text::with_file(path, text::spool);
        let expected = if self.is_interactive() {
            None
        } else {
            Some(clean(case.output()?)?)
        };
        self.judge(&clean(case.input()?)?, expected.as_deref())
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
                .exhibits
                .insert(0, Exhibit::start(Subject::Input, input)?);
        }
        Ok(judgement)
    }

    fn attempt(&self, input: &Path, expected: Option<&Path>) -> Result<Judgement> {
        if let Referee::Interactor(interactor) = &self.referee {
            let solution = (self.solution.as_path(), self.limits);
            return interactor::judge(solution, (interactor, self.helper_limits), input);
        }
        let Run { outcome, stdout } =
            process::run(Command::new(&self.solution), Some(input), self.limits)?;
        let judgement = match (fault(&outcome, self.limits), expected, &self.referee) {
            (Some(fault), ..) => fault,
            (None, _, Referee::Checker(checker)) => {
                self.check(checker, input, &stdout, expected.unwrap_or(&stdout))?
            }
            (None, None, _) => Judgement::accepted(),
            (None, Some(expected), _) => compare::compare(expected, &stdout, self.tolerance)?,
        };
        Ok(judgement.of_run(&outcome))
    }

    fn check(
        &self,
        checker: &Path,
        input: &Path,
        actual: &Path,
        expected: &Path,
    ) -> Result<Judgement> {
        let mut command = Command::new(checker);
        command.args([input, actual, expected]);
        let Run { outcome, stdout } = process::run(command, None, self.helper_limits)?;
        let judgement = match outcome.ending {
            Ending::Exited(0) => return Ok(Judgement::accepted()),
            Ending::Exited(1) => ending::rejection(Role::Checker, &outcome.stderr, Some(&stdout))?,
            _ => helper_fault(Role::Checker, &outcome, self.helper_limits),
        };
        let expected = Exhibit::start(Subject::Expected, expected)?;
        Ok(judgement
            .showing(expected)
            .showing(Exhibit::start(Subject::Actual, actual)?))
    }
}
