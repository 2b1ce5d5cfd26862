//! Runs a program or a tool to its end, and keeps what it prints.

use super::running::{Outcome, Process};
use super::sync::locked;
use super::usage::{Bytes, Cutoff, Ending, Limits, Sink};
use super::wiring::{Wiring, sink};
use crate::engine::text;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use tempfile::TempPath;

pub const OUTPUT_LIMIT: Bytes = Bytes::mib(256);

/// A finished program whose stdout went to a file.
#[derive(Debug)]
pub struct Run {
    pub outcome: Outcome,
    pub stdout: TempPath,
}

/// A file that a program's output is written to.
#[derive(Debug)]
struct Spool {
    file: File,
    written: u64,
    error: Option<io::Error>,
}

/// Runs a program on `input`, under `limits`. `also` is a file that it writes by itself.
pub fn run(
    command: Command,
    input: Option<&Path>,
    limits: Limits,
    also: Option<&Path>,
) -> Result<Run> {
    let (file, stdout) = text::scratch()?.into_parts();
    let spool = Arc::new(Mutex::new(Spool {
        file,
        written: 0,
        error: None,
    }));
    let writer = Arc::clone(&spool);
    let write = move |bytes: &[u8]| {
        let spool = &mut *locked(&writer);
        if spool.error.is_none() && spool.written <= OUTPUT_LIMIT.0 {
            spool.error = spool.file.write_all(bytes).err();
        }
        spool.written += bytes.len() as u64;
    };
    let is_too_long = || {
        let own_file = also.and_then(|file| file.metadata().ok());
        locked(&spool).written + own_file.map_or(0, |file| file.len()) > OUTPUT_LIMIT.0
    };
    let process = Process::start(command, Some(limits), Wiring::Batch(input, sink(write)))?;
    let mut outcome = process
        .wait(|_| (is_too_long() || locked(&spool).error.is_some()).then_some(Cutoff::Output))?;
    if let Some(error) = locked(&spool).error.take() {
        return Err(error).context(text::UNWRITABLE);
    }
    if is_too_long() {
        outcome.ending = Ending::Stopped(Cutoff::Output);
    }
    Ok(Run { outcome, stdout })
}

/// Runs a tool such as Cargo with no limits, and returns its stdout, of which `observe` sees
/// each piece as it comes. A signal still stops the tool and all it started.
pub fn run_tool(
    command: Command,
    observe: impl FnMut(&[u8]) + Send + 'static,
) -> Result<(Outcome, String)> {
    gather(command, observe, |sink| Wiring::Batch(None, sink))
}

/// What a tool prints. It is an error, under its `name`, if the tool fails.
pub fn output_of(name: &str, command: Command) -> Result<String> {
    let (outcome, stdout) = run_tool(command, |_| {})?;
    anyhow::ensure!(
        outcome.succeeded(),
        "`{name}` failed\n{}",
        outcome.stderr_text()
    );
    Ok(stdout)
}

/// Runs a compiler in the same way, and returns the whole of its stderr.
pub fn run_compiler(command: Command) -> Result<(Outcome, String)> {
    gather(command, |_| {}, Wiring::Compiler)
}

fn gather(
    command: Command,
    mut observe: impl FnMut(&[u8]) + Send + 'static,
    wiring: fn(Sink) -> Wiring<'static>,
) -> Result<(Outcome, String)> {
    let text = Arc::new(Mutex::new(vec![]));
    let writer = Arc::clone(&text);
    let take = move |bytes: &[u8]| {
        observe(bytes);
        locked(&writer).extend(bytes);
    };
    let outcome = Process::start(command, None, wiring(sink(take)))?.wait(|_| None)?;
    Ok((
        outcome,
        String::from_utf8_lossy(&locked(&text)).into_owned(),
    ))
}
