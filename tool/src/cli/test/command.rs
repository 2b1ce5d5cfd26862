//! Judges the solutions that the arguments name, once or on every save.

use super::arguments::Arguments;
use super::printer::Printer;
use crate::cli::console::{self, Status};
use crate::engine::layout::{Solution, Workspace};
use crate::engine::process::interrupt::{self, Interrupted};
use crate::engine::process::locked;
use crate::engine::verdict::Detail;
use crate::judging::test::{self, Request};
use crate::judging::watch::{self, Inputs};
use crate::stress;
use anyhow::{Context, Result};
use std::io::{IsTerminal, Write, stdout};
use std::path::Path;

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

pub fn test(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let mut named = vec![];
    // A folder of cases is for one problem.
    let last = (arguments.solutions.is_empty() && arguments.cases.is_some()).then_some(None);
    for given in arguments
        .solutions
        .iter()
        .map(|given| Some(given.as_str()))
        .chain(last)
    {
        let solution = console::choose(&workspace, given)?;
        if !named.contains(&solution) {
            named.push(solution);
        }
    }
    if !arguments.watch {
        return judge(&workspace, &named, arguments, None);
    }
    let root = workspace.root();
    match watch::watch(root, &named, |solutions, inputs| {
        judge_saved(root, solutions, arguments, inputs)
    })? {}
}

/// One turn of `--watch`.
fn judge_saved(root: &Path, solutions: &[Solution], arguments: &Arguments, inputs: &Inputs) {
    if stdout().is_terminal() && !arguments.json {
        let mut screen = anstream::AutoStream::always(stdout());
        let _ = screen.write_all(CLEAR_SCREEN).and_then(|()| screen.flush());
    }
    locked(inputs).extend(arguments.cases.clone());
    let names = Vec::from_iter(solutions.iter().map(Solution::name));
    let judge_again = |workspace: Workspace| {
        let find = |name: &&str| {
            workspace
                .solution(name)
                .with_context(|| format!("{name} is gone"))
        };
        let solutions: Vec<_> = names.iter().map(find).collect::<Result<_>>()?;
        if !solutions.is_empty() {
            judge(&workspace, &solutions, arguments, Some(inputs))?;
        }
        Ok(())
    };
    if let Err(error) = Workspace::open(root).and_then(judge_again) {
        if error.is::<Interrupted>() {
            return;
        }
        console::fail(&error);
    }
    let watched = if names.is_empty() {
        "for a solution to be saved".into()
    } else {
        names.join(", ")
    };
    console::note(format!("watching {watched}; Ctrl-C stops"));
}

fn judge(
    workspace: &Workspace,
    solutions: &[Solution],
    arguments: &Arguments,
    inputs: Option<&Inputs>,
) -> Result<Status> {
    let request = Request {
        solutions,
        case: arguments.case.as_deref(),
        cases: arguments.cases.as_deref(),
        profile: arguments.build.profile(),
        detail: if arguments.full {
            Detail::Full
        } else {
            Detail::Brief
        },
    };
    let mut printer = Printer::new(arguments, inputs);
    let mut status = Status::from(test::test(workspace, &request, |event| {
        printer.show(event)
    })?);
    printer.finish();
    if arguments.max {
        for solution in workspace
            .solutions()
            .filter(|solution| printer.has_passed(solution.name()))
        {
            interrupt::check()?;
            status = status.max(run_largest(workspace, &solution, arguments));
        }
    }
    Ok(status)
}

/// A solution whose inputs cannot be made stops no other.
fn run_largest(workspace: &Workspace, solution: &Solution, arguments: &Arguments) -> Status {
    println!();
    let build = &arguments.build;
    let goal = stress::Goal::Largest {
        seed: console::random_seed(),
        size: None,
    };
    let request = stress::Request {
        solution,
        against: None,
        rules: &[],
        profile: build.profile(),
        goal,
    };
    crate::cli::stress::run(workspace, &request, build.flags(), arguments.full)
        .unwrap_or_else(|error| console::fail(&error))
}
