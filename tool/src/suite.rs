//! Turns solutions into the tasks that judge them, builds what those need, and runs one.

use crate::build::{self, Built, Profile};
use crate::problem::{Case, Method, Problem};
use crate::process::interrupt::Interrupted;
use crate::text::{shown, visible};
use crate::verdict::{Judge, Judgement, Referee, Verdict};
use crate::workspace::{self, Workspace};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

/// One case of one solution or, where there is no case, the solution as a whole.
pub struct Task {
    pub solution: String,
    pub case: Option<Case>,
    pub plan: Plan,
}

#[derive(Clone)]
pub enum Plan {
    Judge(Arc<Problem>),
    /// There is nothing to judge yet, for this reason.
    Skip(String),
    /// It can never pass, for this reason.
    Broken(String),
}

/// The built solutions and helpers.
pub struct Programs {
    pub solutions: Built,
    helpers: Built,
}

/// The tasks of one solution.
pub fn tasks_of(workspace: &Workspace, solution: &str) -> Vec<Task> {
    let dir = workspace.samples().join(workspace.problem_of(solution));
    let (plan, cases) = match (Problem::of(workspace, solution), Case::all_in(&dir)) {
        (_, Err(error)) => (Plan::Broken(format!("{error:#}")), vec![]),
        (Err(error), Ok(cases)) => (Plan::Broken(format!("{error:#}")), cases),
        (
            Ok(Problem {
                method: Method::Unavailable,
                name,
                ..
            }),
            _,
        ) => (
            Plan::Skip(format!(
                "interactive, and `kyopro new {name} --with interactor` adds its interactor"
            )),
            vec![],
        ),
        (Ok(_), Ok(cases)) if cases.is_empty() => {
            (Plan::Skip(format!("no cases in {}", shown(&dir))), cases)
        }
        (Ok(problem), Ok(cases)) => (Plan::Judge(Arc::new(problem)), cases),
    };
    if cases.is_empty() {
        return vec![Task {
            solution: solution.to_owned(),
            case: None,
            plan,
        }];
    }
    spread(solution, cases, &plan)
}

/// The tasks of every solution, and failing ones for the samples that no solution uses.
pub fn all_tasks(workspace: &Workspace) -> Result<Vec<Task>> {
    let solutions = || workspace.solutions.sources.keys();
    let mut tasks: Vec<_> = solutions()
        .flat_map(|solution| tasks_of(workspace, solution))
        .collect();
    let solved: BTreeSet<_> = solutions()
        .map(|solution| workspace.problem_of(solution))
        .collect();
    let mut folders = workspace::list(&workspace.samples())?;
    folders.sort();
    for (name, dir) in folders
        .iter()
        .filter(|(name, dir)| !solved.contains(name.as_str()) && dir.is_dir())
    {
        let plan = Plan::Broken(format!(
            "{} has no solution; add src/bin/{name}.rs or remove the folder",
            shown(dir)
        ));
        tasks.extend(spread(name, Case::all_in(dir)?, &plan));
    }
    Ok(tasks)
}

fn spread(solution: &str, cases: Vec<Case>, plan: &Plan) -> Vec<Task> {
    let task = |case| Task {
        solution: solution.to_owned(),
        case: Some(case),
        plan: plan.clone(),
    };
    cases.into_iter().map(task).collect()
}

impl Task {
    pub fn case_name(&self) -> Option<&str> {
        self.case.as_ref().map(|case| case.name.as_str())
    }

    /// Such as `maze::3`, safe for a terminal.
    pub fn name(&self) -> String {
        let case = self
            .case_name()
            .map(|case| format!("::{case}"))
            .unwrap_or_default();
        visible(format!("{}{case}", self.solution))
    }

    pub fn judge(&self, programs: &Programs) -> Result<Judgement, Interrupted> {
        let (problem, case) = match (&self.plan, &self.case) {
            (Plan::Judge(problem), Some(case)) => (problem, case),
            (Plan::Skip(reason) | Plan::Broken(reason), _) => {
                return Ok(Judgement::new(Verdict::InternalError, reason));
            }
            (Plan::Judge(_), None) => unreachable!("only a case is planned for judging"),
        };
        match programs.judge(problem, &self.solution) {
            Ok(judge) => judge.case(case),
            Err(uncompiled) => Ok(*uncompiled),
        }
    }
}

impl Programs {
    /// Builds with one Cargo call for the solutions and one for the helpers.
    pub fn build<'a>(
        workspace: &Workspace,
        solutions: impl IntoIterator<Item = &'a str>,
        helpers: impl IntoIterator<Item = &'a str>,
        profile: Profile,
    ) -> Result<Self> {
        let distinct = |names: BTreeSet<&'a str>| Vec::from_iter(names);
        let solutions = build::build(
            &workspace.solutions,
            &distinct(BTreeSet::from_iter(solutions)),
            profile,
        )?;
        let helpers = match &workspace.support {
            Some(support) => build::build(
                support,
                &distinct(BTreeSet::from_iter(helpers)),
                Profile::Checked,
            )?,
            None => Built::default(),
        };
        Ok(Self { solutions, helpers })
    }

    /// Builds what `tasks` need, and the solutions named in `also`.
    pub fn for_tasks(
        workspace: &Workspace,
        tasks: &[Task],
        also: &[String],
        profile: Profile,
    ) -> Result<Self> {
        let judged = || {
            tasks.iter().filter_map(|task| match &task.plan {
                Plan::Judge(problem) => Some((task.solution.as_str(), problem.helper())),
                Plan::Skip(_) | Plan::Broken(_) => None,
            })
        };
        let solutions = judged()
            .map(|(solution, _)| solution)
            .chain(also.iter().map(String::as_str));
        Self::build(
            workspace,
            solutions,
            judged().filter_map(|(_, helper)| helper),
            profile,
        )
    }

    /// The executable of a solution that was among those built, or else its `CE`.
    pub fn solution(&self, name: &str) -> Result<PathBuf, Box<Judgement>> {
        executable(&self.solutions, name, Verdict::CompileError)
    }

    /// The executable of a helper, or of a solution that serves as one, or else its `IE`.
    pub fn helper(&self, name: &str) -> Result<PathBuf, Box<Judgement>> {
        let is_helper = self.helpers.binaries.contains_key(name);
        executable(
            if is_helper {
                &self.helpers
            } else {
                &self.solutions
            },
            name,
            Verdict::InternalError,
        )
    }

    /// A judge for `solution`, or else the judgement on whatever did not compile.
    pub fn judge(&self, problem: &Problem, solution: &str) -> Result<Judge, Box<Judgement>> {
        let solution = self.solution(solution)?;
        let referee = match &problem.method {
            Method::Checker(name) => Referee::Checker(self.helper(name)?),
            Method::Interactor(name) => Referee::Interactor(self.helper(name)?),
            Method::Tokens | Method::Unavailable => Referee::Tokens,
        };
        Ok(Judge::new(problem, solution, referee))
    }
}

fn executable(built: &Built, name: &str, verdict: Verdict) -> Result<PathBuf, Box<Judgement>> {
    built.binaries[name]
        .clone()
        .map_err(|error| Box::new(Judgement::uncompiled(verdict, name, &error)))
}
