//! Judges solutions on their cases.

use super::test_case;
use crate::common::parallel;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Solution, Survey, Workspace};
use crate::engine::suite::{self, Plan, Task};
use crate::engine::text::shown;
use crate::engine::verdict::{Detail, Failure, Grader, Judgement, Verdict};
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::Path;

#[derive(Debug)]
pub struct Request<'a> {
    /// With none, every solution is judged.
    pub solutions: &'a [Solution],
    pub case: Option<&'a str>,
    /// A folder of cases to judge in place of the samples.
    pub cases: Option<&'a Path>,
    pub profile: Profile,
    pub detail: Detail,
}

#[derive(Debug)]
pub enum Event<'a> {
    PassedOver(&'a str),
    Building,
    Built(&'a Built),
    Skipped {
        solution: &'a str,
        reason: &'a str,
    },
    /// A solution with no cases yet can still be told that it does not compile.
    Uncompiled(&'a Failure),
    Judging(&'a [Task]),
    /// These come in the order of the tasks.
    Judged(&'a Task, &'a Judgement),
    /// This follows the first failure of each solution.
    Failed(&'a Task, &'a Judgement),
}

/// Returns the worst verdict. It is `IE` if something that was asked for cannot be judged.
pub fn test(
    workspace: &Workspace,
    request: &Request,
    mut report: impl FnMut(Event) + Send,
) -> Result<Verdict> {
    let mut tasks = select(workspace, request, &mut report)?;
    report(Event::Building);
    // Another tool's package may list every crate of its judge, which take minutes to build.
    let caseless = if workspace.owner().is_none() {
        request.solutions
    } else {
        &[]
    };
    let built = Built::for_tasks(&tasks, caseless, request.profile)?;
    report(Event::Built(&built));

    let mut worst = None;
    for task in tasks.extract_if(.., |task| matches!(task.plan, Plan::Skip(_))) {
        let (Plan::Skip(reason), solution) = (&task.plan, &task.solution) else {
            continue;
        };
        if let Some(Err(failure)) = caseless
            .iter()
            .find(|named| named.name() == solution)
            .map(|named| built.solution(&named.source))
        {
            report(Event::Uncompiled(&failure));
            worst = worst.max(Some(Verdict::CompileError));
        } else {
            report(Event::Skipped { solution, reason });
            worst = worst.max((!request.solutions.is_empty()).then_some(Verdict::InternalError));
        }
    }

    report(Event::Judging(&tasks));
    let mut failed = HashSet::new();
    let judge = |index: usize| Ok((&tasks[index], tasks[index].judge(&built, request.detail)?));
    parallel::in_order(
        tasks.len(),
        judge,
        |_| false,
        |(task, mut judgement)| {
            worst = worst.max(Some(judgement.verdict));
            report(Event::Judged(task, &judgement));
            if judgement.verdict != Verdict::Accepted && failed.insert(&task.solution) {
                if let (Plan::Judge(plan), Some(case)) = (&task.plan, &task.case)
                    && let Ok(grader) = built.grader(&plan.1, &plan.0)
                    && let Some(excerpt) = test_case::find(
                        &Grader {
                            detail: request.detail,
                            ..grader
                        },
                        case,
                        &judgement,
                    )
                {
                    judgement.excerpts.insert(1, excerpt);
                }
                report(Event::Failed(task, &judgement));
            }
        },
    )?;
    Ok(worst.unwrap_or(Verdict::InternalError))
}

fn select(
    workspace: &Workspace,
    request: &Request,
    report: &mut impl FnMut(Event),
) -> Result<Vec<Task>> {
    let mut tasks = match (request.solutions, request.cases) {
        (named, Some(dir)) => {
            ensure!(dir.is_dir(), "there is no folder {}", shown(dir));
            let Survey {
                cases, passed_over, ..
            } = Survey::of(dir)?;
            passed_over
                .iter()
                .for_each(|file| report(Event::PassedOver(&file.why)));
            ensure!(!cases.is_empty(), "there are no cases in {}", shown(dir));
            named
                .iter()
                .flat_map(|solution| suite::tasks_on(workspace, solution, Ok(cases.clone())))
                .collect()
        }
        ([], None) => suite::all_tasks(workspace)?,
        (named, None) => named
            .iter()
            .flat_map(|solution| suite::tasks_of(workspace, solution))
            .collect::<Vec<_>>(),
    };
    // Two solutions may share a folder.
    let mut said = HashSet::new();
    for task in tasks.extract_if(.., |task| matches!(task.plan, Plan::Notice(_))) {
        if let Plan::Notice(why) = task.plan
            && said.insert(why.clone())
        {
            report(Event::PassedOver(&why));
        }
    }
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
