//! `kyopro run`.

use super::activity::Activity;
use super::build::Build;
use super::console::{self, Status};
use crate::engine::build::Built;
use crate::engine::report::{DIM, paint};
use crate::engine::{program::Dialect, text::shown};
use crate::judging;
use anyhow::Result;
use std::io::IsTerminal;
use std::path::Path;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A name, an alias, a path or the end of a name [default: the one saved last]
    solution: Option<String>,
    #[command(flatten)]
    build: Build,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = console::choose(&workspace, arguments.solution.as_deref())?;
    let problem = workspace.problem(&solution.folder)?;
    let building = Activity::building();
    let built = Built::new(
        [problem.order(&solution.source)],
        [],
        arguments.build.profile(),
    )?;
    drop(building);
    let program = built.solution(&solution.source)?;
    if program.dialect == Dialect::Debug
        && let Some(held) = &program.held
    {
        let executable = held
            .path()
            .with_file_name(Path::new(&program.argv[0]).file_name().unwrap_or_default());
        console::note(format!("for a debugger: {}", shown(&executable)));
    }
    // Some versions of proconio print nothing before the input has ended.
    if std::io::stdin().is_terminal() {
        let file = problem
            .settings
            .input_file
            .as_ref()
            .map(|file| format!("; it becomes {}", file.0));
        console::note(format!(
            "type the input, and end it with {}{}",
            console::END_OF_INPUT,
            file.unwrap_or_default()
        ));
    }
    let (usage, fault) = judging::run::run(&program, &problem)?;
    let usage = console::usage(usage);
    eprintln!(
        "{}",
        paint(DIM, Vec::from_iter(usage.split_whitespace()).join(" "))
    );
    fault.map_or(Ok(Status::Passed), |fault| {
        Err(fault.of(solution.name()).into())
    })
}
