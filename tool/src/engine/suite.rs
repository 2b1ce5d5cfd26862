//! Turns solutions into the tasks that judge them, builds what those need, and runs one.

use crate::engine::build::{Built, Order, Profile};
use crate::engine::layout::{
    Case, Language, Method, PassedOver, Problem, Solution, Source, Workspace,
};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::program::Program;
use crate::engine::text::{shown, visible};
use crate::engine::verdict::{Detail, Failure, Grader, Judgement, Verdict};
use anyhow::Result;
use std::sync::Arc;

/// One case of one solution or, where there is no case, the solution as a whole.
#[derive(Debug)]
pub struct Task {
    pub solution: String,
    pub case: Option<Case>,
    pub plan: Plan,
}

#[derive(Clone, Debug)]
pub enum Plan {
    Judge(Arc<(Source, Problem)>),
    /// There is nothing to judge yet, for this reason.
    Skip(String),
    /// A file is passed over that the user may count on.
    Notice(String),
    /// It can never pass, for this reason.
    Broken(String),
}

/// The tasks of one solution.
pub fn tasks_of(workspace: &Workspace, solution: &Solution) -> Vec<Task> {
    let notices = workspace.passed_over(&solution.folder).into_iter();
    let notices = notices.map(|PassedOver { file, why }| {
        Task::new(
            &format!("{}::{file}", solution.name()),
            None,
            &Plan::Notice(why),
        )
    });
    notices
        .chain(tasks_on(
            workspace,
            solution,
            workspace.cases(&solution.folder),
        ))
        .collect()
}

/// The tasks that judge a solution on these cases.
pub fn tasks_on(workspace: &Workspace, solution: &Solution, cases: Result<Vec<Case>>) -> Vec<Task> {
    let folder = &solution.folder;
    let (plan, cases) = match (workspace.problem(folder), cases) {
        (_, Err(error)) => (Plan::Broken(format!("{error:#}")), vec![]),
        (Err(error), Ok(cases)) => (Plan::Broken(format!("{error:#}")), cases),
        (Ok(problem), _) if problem.method().is_none() => {
            let add = format!("kyopro new {} --with interactor", folder.problem);
            (
                Plan::Skip(format!("interactive, and `{add}` adds its interactor")),
                vec![],
            )
        }
        (Ok(_), Ok(cases)) if cases.is_empty() => (
            Plan::Skip(format!("no cases in {}", shown(&folder.path))),
            cases,
        ),
        (Ok(problem), Ok(cases)) => (
            Plan::Judge(Arc::new((solution.source.clone(), problem))),
            cases,
        ),
    };
    if cases.is_empty() {
        return vec![Task::new(solution.name(), None, &plan)];
    }
    let task = |case| Task::new(solution.name(), Some(case), &plan);
    cases.into_iter().map(task).collect()
}

/// The tasks of every solution, and failing ones for the samples that no solution uses.
pub fn all_tasks(workspace: &Workspace) -> Result<Vec<Task>> {
    let solutions = workspace.solutions();
    let mut tasks: Vec<_> = solutions
        .flat_map(|solution| tasks_of(workspace, &solution))
        .collect();
    for (folder, advice) in workspace.unsolved()? {
        let plan = Plan::Broken(advice);
        for case in workspace.cases(&folder)? {
            tasks.push(Task::new(&folder.problem, Some(case), &plan));
        }
    }
    Ok(tasks)
}

impl Task {
    fn new(solution: &str, case: Option<Case>, plan: &Plan) -> Self {
        Self {
            solution: solution.to_owned(),
            case,
            plan: plan.clone(),
        }
    }

    pub fn case_name(&self) -> Option<&str> {
        self.case.as_ref().map(|case| case.name.as_str())
    }

    /// Such as `maze::3`, safe for a terminal.
    pub fn name(&self) -> String {
        match self.case_name() {
            Some(case) => visible(format!("{}::{case}", self.solution)),
            None => visible(&self.solution),
        }
    }

    pub fn judge(&self, built: &Built, detail: Detail) -> Result<Judgement, Interrupted> {
        match (&self.plan, &self.case) {
            (Plan::Judge(plan), Some(case)) => match built.grader(&plan.1, &plan.0) {
                Ok(grader) => Grader { detail, ..grader }.case(case),
                Err(failure) => Ok(*failure.judgement),
            },
            (Plan::Skip(reason) | Plan::Notice(reason) | Plan::Broken(reason), _) => {
                Ok(Judgement::new(Verdict::InternalError, reason))
            }
            (Plan::Judge(_), None) => unreachable!("only a case is planned for judging"),
        }
    }
}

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

    /// Builds what `tasks` need, and the solutions in `also`.
    pub fn for_tasks(tasks: &[Task], also: &[Solution], profile: Profile) -> Result<Self> {
        let plans = tasks.iter().filter_map(|task| match &task.plan {
            Plan::Judge(plan) => Some(&**plan),
            _ => None,
        });
        let solutions = plans.clone().map(|(source, problem)| problem.order(source));
        let solutions = solutions.chain(also.iter().map(|solution| Order::from(&solution.source)));
        Self::new(
            solutions,
            plans.flat_map(|(_, problem)| problem.judging_helpers()),
            profile,
        )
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
