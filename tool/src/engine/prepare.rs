//! Builds what a problem is judged with, and puts it together as a grader.

use crate::engine::build::{Built, Order, Profile};
use crate::engine::layout::{Language, Method, Problem, Source};
use crate::engine::program::Program;
use crate::engine::verdict::{Detail, Failure, Grader, Judgement, Verdict};
use anyhow::Result;

impl Problem {
    /// The order to build one of its solutions.
    pub fn order<'a>(&self, source: &'a Source) -> Order<'a> {
        Order {
            source,
            stack: self.limits().stack,
        }
    }
}

impl Built {
    /// Builds solutions with `profile`, and helpers always with overflow checks.
    pub fn new<'a>(
        solutions: impl IntoIterator<Item = Order<'a>>,
        helpers: impl IntoIterator<Item = &'a Source>,
        profile: Profile,
    ) -> Result<Self> {
        let mut built = Self::default();
        built.add(solutions, profile)?;
        built.add(helpers.into_iter().map(Order::from), Profile::Checked)?;
        Ok(built)
    }

    /// A solution that was among those built, or else its `CE`.
    pub fn solution(&self, source: &Source) -> Result<Program, Failure> {
        self.program(source, Verdict::CompileError)
    }

    /// A helper, or a solution that serves as one, or else its `IE`.
    pub fn helper(&self, source: &Source) -> Result<Program, Failure> {
        self.program(source, Verdict::InternalError)
    }

    fn program(&self, source: &Source, verdict: Verdict) -> Result<Program, Failure> {
        let program = self.programs[source].clone();
        program.map_err(|error| {
            let mut judgement = Judgement::uncompiled(verdict, &source.name, &error);
            if matches!(source.language, Language::Python | Language::Executable) {
                judgement.reason = format!("{} cannot be run", source.name);
            }
            judgement.of(&source.name)
        })
    }

    /// A grader for `solution`, or else the failure of whatever did not compile.
    pub fn grader(&self, problem: &Problem, solution: &Source) -> Result<Grader, Failure> {
        Ok(Grader {
            solution: self.solution(solution)?,
            method: match problem.method() {
                Some(Method::Checker(checker)) => Method::Checker(self.helper(checker)?),
                Some(Method::Interactor(interactor)) => {
                    Method::Interactor(self.helper(interactor)?)
                }
                Some(Method::Tokens) | None => Method::Tokens,
            },
            limits: problem.limits(),
            is_time_limit_assumed: problem.settings.time_limit_ms.is_none(),
            is_memory_limit_assumed: problem.settings.memory_limit_mib.is_none(),
            helper_limits: problem.helper_limits(),
            matching: problem.matching(),
            files: problem.files(),
            detail: Detail::Brief,
            final_checker: problem
                .final_checker()
                .map(|checker| self.helper(checker))
                .transpose()?,
        })
    }
}
