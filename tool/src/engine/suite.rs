//! Turns solutions into the tasks that judge them, builds what those need, and runs one.

use crate::engine::build::{Built, Order, Profile};
use crate::engine::layout::{Case, Problem, Risk, Solution, Source, Survey, Unused, Workspace};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::text::{shown, visible};
use crate::engine::verdict::{Detail, Grader, Judgement, Verdict};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

/// One line of a test run.
#[derive(Debug)]
pub struct Task {
    pub solution: String,
    /// The name of a case, or of a file that is not used. With none, it is about the solution.
    pub part: Option<String>,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Judge(Arc<Submission>, Case),
    /// There is nothing to judge yet, for this reason.
    Skip(String),
    /// Something harmless is not used.
    Notice(String),
    /// It can never pass, for this reason.
    Broken(String),
}

/// A solution, with the problem that it is judged on.
#[derive(Debug)]
pub struct Submission {
    pub source: Source,
    pub problem: Problem,
}

/// The tasks of one solution, on its problem's cases.
pub fn tasks_of(workspace: &Workspace, solution: &Solution) -> Vec<Task> {
    match workspace.survey(&solution.folder) {
        Ok(survey) => tasks_on(workspace, solution, &solution.folder.path, &survey),
        Err(error) => vec![Task::new(
            solution.name(),
            None,
            Action::Broken(format!("{error:#}")),
        )],
    }
}

/// The tasks that judge a solution on what `survey` found in `dir`.
pub fn tasks_on(
    workspace: &Workspace,
    solution: &Solution,
    dir: &Path,
    survey: &Survey,
) -> Vec<Task> {
    let name = solution.name();
    let folder = &solution.folder;
    let problem = match workspace.problem(folder) {
        Ok(problem) => problem,
        Err(error) if survey.cases.is_empty() => {
            return vec![Task::new(name, None, Action::Broken(format!("{error:#}")))];
        }
        Err(error) => return each_case(name, survey, |_| Action::Broken(format!("{error:#}"))),
    };
    let unused = workspace.unused(folder, &problem, dir, survey);
    let mut tasks = if problem.method().is_none() {
        let reason = format!(
            "interactive, and `kyopro new {} --with interactor` adds its interactor",
            folder.problem
        );
        vec![Task::new(name, None, Action::Skip(reason))]
    } else if survey.cases.is_empty() {
        vec![Task::new(
            name,
            None,
            Action::Skip(format!("no cases in {}", shown(dir))),
        )]
    } else {
        let submission = Arc::new(Submission {
            source: solution.source.clone(),
            problem,
        });
        each_case(name, survey, |case| {
            Action::Judge(Arc::clone(&submission), case.clone())
        })
    };
    tasks.extend(
        unused
            .into_iter()
            .map(|unused| Task::of_unused(name, unused)),
    );
    tasks
}

fn each_case(solution: &str, survey: &Survey, action: impl Fn(&Case) -> Action) -> Vec<Task> {
    let task = |case: &Case| Task::new(solution, Some(case.name.clone()), action(case));
    survey.cases.iter().map(task).collect()
}

/// The tasks of every solution, and those that name what belongs to no solution.
pub fn all_tasks(workspace: &Workspace) -> Result<Vec<Task>> {
    let mut tasks = Vec::from_iter(
        workspace
            .solutions()
            .flat_map(|solution| tasks_of(workspace, &solution)),
    );
    for (folder, advice) in workspace.unsolved()? {
        let survey = workspace.survey(&folder)?;
        tasks.extend(each_case(&folder.problem, &survey, |_| {
            Action::Broken(advice.clone())
        }));
        let unused = workspace.unused(&folder, &Problem::default(), &folder.path, &survey);
        tasks.extend(
            unused
                .into_iter()
                .map(|unused| Task::of_unused(&folder.problem, unused)),
        );
    }
    let outside = workspace.unused_outside_problems()?.into_iter();
    tasks.extend(outside.map(|unused| Task::of_unused(workspace.package_name(), unused)));
    Ok(tasks)
}

impl Task {
    fn new(solution: &str, part: Option<String>, action: Action) -> Self {
        Self {
            solution: solution.to_owned(),
            part,
            action,
        }
    }

    fn of_unused(solution: &str, unused: Unused) -> Self {
        let action = match unused.risk {
            Risk::Harmless => Action::Notice(unused.message),
            Risk::MayHideFailure => Action::Broken(unused.message),
        };
        Self::new(solution, Some(unused.name), action)
    }

    /// Such as `maze::3`, safe for a terminal.
    pub fn name(&self) -> String {
        match &self.part {
            Some(part) => visible(format!("{}::{part}", self.solution)),
            None => visible(&self.solution),
        }
    }

    pub fn judge(&self, built: &Built, detail: Detail) -> Result<Judgement, Interrupted> {
        match &self.action {
            Action::Judge(submission, case) => {
                match built.grader(&submission.problem, &submission.source) {
                    Ok(grader) => Grader { detail, ..grader }.case(case),
                    Err(failure) => Ok(*failure.judgement),
                }
            }
            Action::Notice(message) => Ok(Judgement::new(Verdict::Accepted, message)),
            Action::Skip(reason) | Action::Broken(reason) => {
                Ok(Judgement::new(Verdict::InternalError, reason))
            }
        }
    }
}

impl Built {
    /// Builds what `tasks` need, and the solutions in `also`.
    pub fn for_tasks(tasks: &[Task], also: &[Solution], profile: Profile) -> Result<Self> {
        let submissions = tasks.iter().filter_map(|task| match &task.action {
            Action::Judge(submission, _) => Some(submission),
            _ => None,
        });
        let solutions = submissions
            .clone()
            .map(|own| own.problem.order(&own.source));
        let solutions = solutions.chain(also.iter().map(|solution| Order::from(&solution.source)));
        Self::new(
            solutions,
            submissions.flat_map(|own| own.problem.judging_helpers()),
            profile,
        )
    }
}
