//! `kyopro run`.

use super::console::{self, Status};
use crate::build::Profile;
use crate::problem::Problem;
use crate::process::{self, Limits, Process};
use crate::report::{self, DIM, paint};
use crate::suite::Programs;
use crate::text;
use crate::verdict;
use anstream::eprintln;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::IsTerminal;
use std::process::Command;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    solution: String,
    /// Build without overflow checks, as the judge does
    #[arg(long)]
    release: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let name = console::solution(&workspace, &arguments.solution)?;
    let problem = Problem::of(&workspace, &name)?;
    let profile = Profile::from_release_flag(arguments.release);
    let programs = console::during("building", || {
        Programs::build(&workspace, [name.as_str()], [], profile)
    })?;
    let mut command = match programs.solution(&name) {
        Ok(executable) => Command::new(executable),
        Err(uncompiled) => return Ok(console::fail_with(&name, &uncompiled)),
    };

    // A redirected file is fed as a sample is. A terminal or a pipe may be in dialogue.
    let stdin = process::stdin_file()?;
    let reads_terminal = stdin.is_terminal();
    let is_file = !reads_terminal && stdin.metadata().is_ok_and(|metadata| metadata.is_file());
    let input = is_file
        .then(|| text::spool(stdin))
        .transpose()
        .context("cannot read stdin")?;
    if let Some(input) = &input {
        command.stdin(File::open(input)?);
    }
    // The user decides how long is too long. Runaway memory is still stopped.
    let limits = Limits {
        time: Duration::MAX,
        ..problem.limits
    };
    let outcome = Process::spawn_attached(command, limits, reads_terminal)?.wait(|_| None)?;
    let usage = report::usage(outcome.usage);
    eprintln!(
        "{}",
        paint(DIM, usage.split_whitespace().collect::<Vec<_>>().join(" "))
    );
    Ok(verdict::fault(&outcome, limits)
        .map_or(Status::Passed, |fault| console::fail_with(&name, &fault)))
}
