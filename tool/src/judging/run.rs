//! Runs a solution on this process's own streams.

use crate::engine::layout::{Files, Problem};
use crate::engine::process::{self, Limits, Process, Usage};
use crate::engine::program::Program;
use crate::engine::text;
use crate::engine::verdict::{self, Judgement, NamedFiles};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::time::Duration;

/// Returns what it used, and what was wrong with the run, if anything. For a problem on named
/// files, stdin becomes the input file, and the output file is copied to stdout.
pub fn run(solution: &Program, problem: &Problem) -> Result<(Usage, Option<Judgement>)> {
    let files = problem.files();
    // A redirected file is fed as a sample is. A terminal or a pipe may be in dialogue.
    let stdin = process::stdin_file()?;
    let is_file = !stdin.is_terminal() && stdin.metadata().is_ok_and(|metadata| metadata.is_file());
    let input = if is_file || files.input.is_some() {
        Some(spool_stdin()?)
    } else {
        None
    };

    let mut command = solution.command();
    let named = (files != Files::default())
        .then(|| NamedFiles::prepare(&files, input.as_deref(), &mut command))
        .transpose()?;
    let stdin = if files.input.is_some() {
        Some(text::stored("")?)
    } else {
        input
    };
    // The user decides how long is too long. Runaway memory is still stopped.
    let limits = Limits {
        time: Duration::MAX,
        ..problem.limits()
    };
    let outcome = Process::spawn_attached(command, limits, stdin.as_deref())?.wait(|_| None)?;

    let output_file = named.as_ref().and_then(|named| named.output.as_ref());
    if let Some(output) = output_file.filter(|output| output.is_file()) {
        io::copy(&mut File::open(output)?, &mut io::stdout()).context("cannot write to stdout")?;
    }
    Ok((outcome.usage, verdict::fault(solution, &outcome, limits)))
}

/// It reads on a thread of its own, so that Ctrl-C is heard while the user types.
pub fn spool_stdin() -> Result<tempfile::TempPath> {
    let stdin = process::stdin_file()?;
    let copy = text::scratch()?;
    let sink = copy.reopen()?;
    let reading = std::thread::spawn(move || text::normalize(stdin, sink));
    while !reading.is_finished() {
        process::interrupt::check()?;
        std::thread::sleep(Duration::from_millis(1));
    }
    reading
        .join()
        .expect("reading does not panic")
        .context("cannot read stdin")?;
    Ok(copy.into_temp_path())
}
