//! `kyopro run`.

use super::console::{self, Activity, Build, Status};
use crate::engine::build::Built;
use crate::engine::report::{DIM, paint};
use crate::judging;
use anstream::eprintln;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    solution: String,
    #[command(flatten)]
    build: Build,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = workspace.find(&arguments.solution)?;
    let limits = workspace.problem(&solution.folder)?.limits();
    let building = Activity::spinner("building");
    let built = Built::new([&solution.source], [], arguments.build.profile())?;
    drop(building);
    let (usage, fault) = judging::run::run(&built.solution(&solution.source)?, limits)?;
    let usage = console::usage(usage);
    eprintln!(
        "{}",
        paint(DIM, Vec::from_iter(usage.split_whitespace()).join(" "))
    );
    fault.map_or(Ok(Status::Passed), |fault| {
        Err(fault.of(solution.name()).into())
    })
}
