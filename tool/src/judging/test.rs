//! Judges solutions on their cases.

use crate::common::parallel;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Solution, Workspace};
use crate::engine::suite::{self, Plan, Task};
use crate::engine::verdict::{Failure, Judgement, Verdict};
use anyhow::Result;

pub struct Request<'a> {
    /// With none, every solution is judged.
    pub solutions: &'a [Solution],
    pub case: Option<&'a str>,
    pub profile: Profile,
}

pub enum Event<'a> {
    Building,
    Skipped {
        solution: &'a str,
        reason: &'a str,
    },
    /// A solution with no cases yet can still be told that it does not compile.
    Uncompiled(&'a Failure),
    Judging(&'a [Task]),
    /// These come in the order of the tasks.
    Judged(&'a Task, &'a Judgement),
}

/// Returns the worst verdict. It is `IE` if something that was asked for cannot be judged.
pub fn test(
    workspace: &Workspace,
    request: &Request,
    mut report: impl FnMut(Event) + Send,
) -> Result<Verdict> {
    let mut tasks = select(workspace, request)?;
    report(Event::Building);
    let built = Built::for_tasks(&tasks, request.solutions, request.profile)?;

    let mut worst = None;
    for task in &tasks {
        let Plan::Skip(reason) = &task.plan else {
            continue;
        };
        let solution = &task.solution;
        let named = request
            .solutions
            .iter()
            .find(|named| named.name() == solution);
        match named.map(|named| built.solution(&named.source)) {
            Some(Err(failure)) => {
                report(Event::Uncompiled(&failure));
                worst = worst.max(Some(Verdict::CompileError));
            }
            Some(Ok(_)) => {
                report(Event::Skipped { solution, reason });
                worst = Some(Verdict::InternalError);
            }
            None => report(Event::Skipped { solution, reason }),
        }
    }
    tasks.retain(|task| !matches!(task.plan, Plan::Skip(_)));

    report(Event::Judging(&tasks));
    let judge = |index: usize| Ok((&tasks[index], tasks[index].judge(&built)?));
    parallel::in_order(
        tasks.len(),
        judge,
        |_| false,
        |(task, judgement)| {
            worst = worst.max(Some(judgement.verdict));
            report(Event::Judged(task, &judgement));
        },
    )?;
    Ok(worst.unwrap_or(Verdict::InternalError))
}

fn select(workspace: &Workspace, request: &Request) -> Result<Vec<Task>> {
    let mut tasks = match request.solutions {
        [] => suite::all_tasks(workspace)?,
        named => named
            .iter()
            .flat_map(|solution| suite::tasks_of(workspace, solution))
            .collect(),
    };
    if tasks.is_empty() {
        workspace.ensure_solutions()?;
    }
    if let Some(given) = request.case {
        let names: Vec<_> = tasks.iter().filter_map(Task::case_name).collect();
        let case = Workspace::find_case(given, &names)?;
        tasks.retain(|task| task.case_name() == Some(case));
    }
    Ok(tasks)
}
