//! Runs a solution on this process's own streams.

use crate::engine::process::{self, Limits, Process, Usage};
use crate::engine::program::Program;
use crate::engine::text;
use crate::engine::verdict::{self, Judgement};
use anyhow::{Context, Result};
use std::io::IsTerminal;
use std::time::Duration;

/// Returns what it used, and what was wrong with the run, if anything.
pub fn run(solution: &Program, limits: Limits) -> Result<(Usage, Option<Judgement>)> {
    // A redirected file is fed as a sample is. A terminal or a pipe may be in dialogue.
    let stdin = process::stdin_file()?;
    let is_file = !stdin.is_terminal() && stdin.metadata().is_ok_and(|metadata| metadata.is_file());
    let input = is_file
        .then(|| text::spool(stdin))
        .transpose()
        .context("cannot read stdin")?;
    // The user decides how long is too long. Runaway memory is still stopped.
    let limits = Limits {
        time: Duration::MAX,
        ..limits
    };
    let outcome =
        Process::spawn_attached(solution.command(), limits, input.as_deref())?.wait(|_| None)?;
    Ok((outcome.usage, verdict::fault(solution, &outcome, limits)))
}
