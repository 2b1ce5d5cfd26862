//! Runs a solution on this process's own streams.

use crate::engine::process::{self, Limits, Process, Usage};
use crate::engine::program::Program;
use crate::engine::text;
use crate::engine::verdict::{self, Judgement};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::IsTerminal;
use std::time::Duration;

/// Returns what it used, and what was wrong with the run, if anything.
pub fn run(solution: &Program, limits: Limits) -> Result<(Usage, Option<Judgement>)> {
    let mut command = solution.command();
    // A redirected file is fed as a sample is. A terminal or a pipe may be in dialogue.
    let stdin = process::stdin_file()?;
    let reads_terminal = stdin.is_terminal();
    let input;
    if !reads_terminal && stdin.metadata().is_ok_and(|metadata| metadata.is_file()) {
        input = text::spool(stdin).context("cannot read stdin")?;
        command.stdin(File::open(&input)?);
    }
    // The user decides how long is too long. Runaway memory is still stopped.
    let limits = Limits {
        time: Duration::MAX,
        ..limits
    };
    let outcome = Process::spawn_attached(command, limits, reads_terminal)?.wait(|_| None)?;
    Ok((outcome.usage, verdict::fault(&outcome, limits)))
}
