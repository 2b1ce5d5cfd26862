//! `kyopro test`.

use super::console::{self, Status};
use crate::build::Profile;
use crate::parallel;
use crate::report::{self, BAD, DIM, GOOD, NOTICE, paint};
use crate::suite::{self, Plan, Programs, Task};
use crate::text::{clip, count, shown, visible};
use crate::verdict::{Judgement, Verdict};
use crate::workspace::Workspace;
use anstream::{eprintln, println};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// The solutions to judge [default: all]
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<String>,
    /// Judge only this case
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Build without overflow checks, as the judge does
    #[arg(long)]
    release: bool,
    /// Print one JSON object for each case, and nothing else on stdout
    #[arg(long)]
    pub json: bool,
}

/// A line of `--json`.
#[derive(Serialize)]
struct Record<'a> {
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'static str,
    time_ms: Option<u128>,
    memory_kib: Option<u64>,
}

pub fn test(workspace: &Workspace, arguments: &Arguments) -> Result<Status> {
    let mut named = arguments
        .solutions
        .iter()
        .map(|name| console::solution(workspace, name))
        .collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    named.retain(|name| seen.insert(name.clone()));
    let tasks = select(workspace, &named, arguments.case.as_deref())?;
    let profile = Profile::from_release_flag(arguments.release);
    let programs = console::during("building", || {
        Programs::for_tasks(workspace, &tasks, &named, profile)
    })?;

    // With --json, what is meant for people goes to stderr.
    let say = |text: &str| {
        if arguments.json {
            eprintln!("{text}")
        } else {
            println!("{text}")
        }
    };
    let mut status = Status::Passed;
    let mut judged = vec![];
    for task in &tasks {
        let Plan::Skip(reason) = &task.plan else {
            judged.push(task);
            continue;
        };
        let asked_for = named.contains(&task.solution);
        // A solution with no cases yet can still be told that it does not compile.
        if asked_for && let Err(uncompiled) = programs.solution(&task.solution) {
            say(&report::failure(&task.solution, &uncompiled, None));
            status = status.max(Status::Failed);
        } else {
            say(&format!(
                "{} {}: {}",
                paint(NOTICE, "skipped"),
                visible(&task.solution),
                visible(reason)
            ));
            status = status.max(if asked_for {
                Status::Unanswered
            } else {
                Status::Passed
            });
        }
    }
    if judged.is_empty() {
        return Ok(if status == Status::Passed {
            Status::Unanswered
        } else {
            status
        });
    }

    let results = judge_all(&judged, &programs, arguments.json)?;
    // One report for each solution, so that it is not pushed off the screen by its like.
    let mut reported = HashSet::new();
    for (task, judgement) in &results {
        status = status.max(judgement.verdict.into());
        if judgement.verdict != Verdict::Accepted && reported.insert(&task.solution) {
            let rerun = judgement
                .usage
                .map(|_| report::rerun(&task.solution, task.case_name(), arguments.release));
            say(&format!(
                "\n{}",
                report::failure(&task.name(), judgement, rerun.as_deref())
            ));
        }
    }
    say(&format!("\n{}", summary(&results)));
    Ok(status)
}

fn select(workspace: &Workspace, named: &[String], case: Option<&str>) -> Result<Vec<Task>> {
    let mut tasks = match named {
        [] => suite::all_tasks(workspace)?,
        _ => named
            .iter()
            .flat_map(|solution| suite::tasks_of(workspace, solution))
            .collect(),
    };
    let place = shown(&workspace.root().join("src/bin"));
    ensure!(
        !tasks.is_empty(),
        "there are no solutions in {place}; `kyopro new NAME` adds one"
    );
    if let Some(case) = case {
        let names = || tasks.iter().filter_map(Task::case_name);
        let mut spellings = [case].into_iter().chain(case.strip_suffix(".in"));
        let case = spellings
            .find(|case| names().any(|name| name == *case))
            .ok_or_else(|| console::unknown("case", case, names()))?;
        tasks.retain(|task| task.case_name() == Some(case));
    }
    Ok(tasks)
}

/// Judges on every core, and prints a line for each case in order.
fn judge_all<'a>(
    tasks: &[&'a Task],
    programs: &Programs,
    json: bool,
) -> Result<Vec<(&'a Task, Judgement)>> {
    let width = tasks
        .iter()
        .map(|task| task.name().chars().count())
        .max()
        .unwrap_or(0)
        .min(40);
    let bar = console::progress(tasks.len());
    let mut results: Vec<(&Task, Judgement)> = vec![];
    let judge = |index: usize| Ok((tasks[index], tasks[index].judge(programs)?));
    let show = |(task, judgement): (&'a Task, Judgement)| {
        // What does not compile gets one report, and not a line for each case.
        if json {
            bar.suspend(|| println!("{}", record(task, &judgement)));
        } else if judgement.compiler.is_none() {
            bar.suspend(|| println!("{}", line(task, &judgement, width)));
        }
        bar.inc(1);
        results.push((task, judgement));
    };
    parallel::in_order(tasks.len(), judge, |_| false, show)?;
    Ok(results)
}

fn record(task: &Task, judgement: &Judgement) -> String {
    let record = Record {
        solution: &task.solution,
        case: task.case_name(),
        verdict: judgement.verdict.code(),
        time_ms: judgement.usage.map(|usage| usage.cpu.as_millis()),
        memory_kib: judgement
            .usage
            .and_then(|usage| usage.memory)
            .map(|memory| memory.0 / 1024),
    };
    serde_json::to_string(&record).expect("a record is plain data")
}

fn line(task: &Task, judgement: &Judgement, width: usize) -> String {
    let usage = judgement.usage.map(report::usage).unwrap_or_default();
    let line = format!(
        "{} {:width$} {usage}",
        report::badge(judgement.verdict),
        task.name()
    );
    match judgement.reason.as_str() {
        "" => line,
        reason => format!("{line}  {}", paint(DIM, clip(&visible(reason), 120))),
    }
}

fn summary(results: &[(&Task, Judgement)]) -> String {
    let mut tally = BTreeMap::<Verdict, usize>::new();
    for (_, judgement) in results {
        *tally.entry(judgement.verdict).or_default() += 1;
    }
    let passed = tally.remove(&Verdict::Accepted).unwrap_or(0);
    let style = if tally.is_empty() { GOOD } else { BAD };
    let mut text = paint(
        style,
        format_args!("{passed} of {} passed", count(results.len(), "case")),
    );
    text.extend(
        tally
            .iter()
            .map(|(verdict, number)| format!(", {number} {}", verdict.code())),
    );
    let times = results
        .iter()
        .filter_map(|(task, judgement)| Some((judgement.usage?.cpu, task)));
    let slowest = times.max_by_key(|&(cpu, _)| cpu);
    text.extend(
        slowest.map(|(cpu, task)| format!("; slowest: {}, {} ms", task.name(), cpu.as_millis())),
    );
    text
}
