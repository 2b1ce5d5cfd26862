//! Judges solutions on their cases.

use super::test_case;
use crate::common::parallel;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Solution, Survey, Workspace};
use crate::engine::suite::{self, Action, Task};
use crate::engine::text::{self, shown};
use crate::engine::unit_tests::Evidence;
use crate::engine::verdict::{Detail, Failure, Judgement, Verdict};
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
    Unused(&'a str),
    /// These solutions have `#[test]`s, which are left to `cargo test`.
    OwnTests(&'a [String]),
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
    name_own_tests(workspace, request, &mut report);
    report(Event::Building);
    // Another tool's package may list every crate of its judge, which take minutes to build.
    let always_built = if workspace.owner().is_none() {
        request.solutions
    } else {
        &[]
    };
    let built = Built::for_tasks(&tasks, always_built, request.profile)?;
    report(Event::Built(&built));

    let mut worst = None;
    for task in &tasks {
        let Action::Skip(reason) = &task.action else {
            continue;
        };
        let solution = &task.solution;
        let named = always_built.iter().find(|named| named.name() == solution);
        if let Some(Err(failure)) = named.map(|named| built.solution(&named.source)) {
            report(Event::Uncompiled(&failure));
            worst = worst.max(Some(Verdict::CompileError));
        } else {
            report(Event::Skipped { solution, reason });
            worst = worst.max((!request.solutions.is_empty()).then_some(Verdict::InternalError));
        }
    }
    tasks.retain(|task| !matches!(task.action, Action::Skip(_)));

    report(Event::Judging(&tasks));
    let mut failed = HashSet::new();
    let judge = |index: usize| Ok((&tasks[index], tasks[index].judge(&built, request.detail)?));
    let deliver = |(task, mut judgement): (&Task, Judgement)| {
        worst = worst.max(Some(judgement.verdict));
        report(Event::Judged(task, &judgement));
        if judgement.verdict != Verdict::Accepted && failed.insert(task.solution.clone()) {
            test_case::add_excerpt(task, &built, request.detail, &mut judgement);
            report(Event::Failed(task, &judgement));
        }
    };
    parallel::in_order(tasks.len(), judge, |_| false, deliver)?;
    Ok(worst.unwrap_or(Verdict::InternalError))
}

fn select(
    workspace: &Workspace,
    request: &Request,
    report: &mut impl FnMut(Event),
) -> Result<Vec<Task>> {
    let named = request.solutions.iter();
    let mut tasks = match request.cases {
        Some(dir) => {
            ensure!(dir.is_dir(), "there is no folder {}", shown(dir));
            let survey = Survey::of(dir)?;
            named
                .flat_map(|solution| suite::tasks_on(workspace, solution, dir, &survey))
                .collect()
        }
        None if request.solutions.is_empty() => suite::all_tasks(workspace)?,
        None => named
            .flat_map(|solution| suite::tasks_of(workspace, solution))
            .collect(),
    };
    // Two solutions may share a folder.
    let mut said = HashSet::new();
    for task in &tasks {
        if let Action::Notice(message) = &task.action
            && said.insert(message)
        {
            report(Event::Unused(message));
        }
    }
    tasks.retain(|task| !matches!(task.action, Action::Notice(_)));
    if tasks.is_empty() {
        workspace.ensure_solutions()?;
    }
    if let Some(given) = request.case {
        let names = Vec::from_iter(tasks.iter().filter_map(|task| task.part.as_deref()));
        let case = Workspace::find_case(given, &names);
        // A solution whose cases cannot be read may have this one too.
        let is_unreadable =
            |task: &Task| task.part.is_none() && matches!(task.action, Action::Broken(_));
        let case = if tasks.iter().any(is_unreadable) {
            case.unwrap_or(given)
        } else {
            case?
        };
        tasks.retain(|task| task.part.as_deref() == Some(case) || is_unreadable(task));
    }
    Ok(tasks)
}

fn name_own_tests(workspace: &Workspace, request: &Request, report: &mut impl FnMut(Event)) {
    let solutions = match request.solutions {
        [] => workspace.solutions().collect(),
        named => named.to_vec(),
    };
    let has_tests = |solution: &Solution| {
        text::read(&solution.source.path).is_ok_and(|source| Evidence::has_attribute(&source))
    };
    let names = Vec::from_iter(
        solutions
            .into_iter()
            .filter(has_tests)
            .map(|solution| solution.source.name),
    );
    if !names.is_empty() {
        report(Event::OwnTests(&names));
    }
}
