//! Runs programs under limits. All platform code and all `unsafe` live below this module.

pub mod interrupt;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod usage;

#[cfg(feature = "cli")]
pub use platform::{link_stack, stdin_file};
pub use platform::{placed, signal_name};
pub use usage::{Bytes, Limits, Usage};

use crate::engine::text;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempPath;
use usage::{Exit, Launch, Tail};

pub const OUTPUT_LIMIT: Bytes = Bytes::mib(256);

/// A program that sleeps or is blocked is cut off at this multiple of its time limit.
pub const WAIT_FACTOR: u32 = 3;

/// A program may use this multiple of its time limit, so that a near miss is measured.
const CPU_FACTOR: f64 = 1.5;

/// How far past its memory limit a program may go. It lets endless recursion reach the
/// end of a stack as large as that limit, and so be named for what it is.
const MEMORY_SLACK: Bytes = Bytes::mib(64);

/// How often a running program is measured. Its end is noticed at once.
const TICK: Duration = Duration::from_millis(10);

/// How a program ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Cutoff),
}

/// Why a program was stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum Cutoff {
    Cpu,
    Waiting,
    Memory,
    Output,
    /// The interactor has rejected it.
    Rejected,
}

pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// The end of what it wrote to stderr.
    pub stderr: Vec<u8>,
}

/// A finished program whose stdout went to a file.
pub struct Run {
    pub outcome: Outcome,
    pub stdout: TempPath,
}

/// A running program. Dropping it kills the program and its descendants.
pub struct Process {
    child: platform::Child,
    limits: Option<Limits>,
    started: Instant,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }
}

impl Process {
    /// Starts a program that is being judged, or that helps to judge one.
    pub fn spawn(mut command: Command, limits: Limits) -> Result<Self> {
        // A judge sets no such variable, and a backtrace would bury the panic's message.
        command.stderr(Stdio::piped()).env_remove("RUST_BACKTRACE");
        Self::start(command, Some(limits), true)
    }

    /// Starts a program on this process's own stdout and stderr. One that reads the
    /// terminal has to stay in the foreground process group.
    #[cfg(feature = "cli")]
    pub fn spawn_attached(command: Command, limits: Limits, reads_terminal: bool) -> Result<Self> {
        Self::start(command, Some(limits), !reads_terminal)
    }

    /// Takes the command by value: while it lives, it holds its ends of the child's pipes.
    fn start(mut command: Command, limits: Option<Limits>, own_group: bool) -> Result<Self> {
        interrupt::check()?;
        let launch = Launch {
            stack: limits.map(|limits| limits.stack),
            own_group,
        };
        let child = platform::Child::spawn(&mut command, launch).with_context(|| {
            format!(
                "cannot start {}",
                text::shown(command.get_program().as_ref())
            )
        })?;
        Ok(Self {
            child,
            limits,
            started: Instant::now(),
        })
    }

    /// The ends of its stdin and stdout, which must both be piped.
    pub fn pipes(&mut self) -> (ChildStdin, ChildStdout) {
        let child = &mut self.child.inner;
        child
            .stdin
            .take()
            .zip(child.stdout.take())
            .expect("stdin and stdout are piped")
    }

    /// Waits for the program, and stops it if it runs away with CPU time or memory.
    ///
    /// `watch` may stop it for another reason. It is given the time since the start, less
    /// the time spent queueing for a core, so that a busy machine changes no verdict.
    pub fn wait(mut self, mut watch: impl FnMut(Duration) -> Option<Cutoff>) -> Result<Outcome> {
        let mut stderr = Tail::default();
        let mut cutoff = None;
        let mut peak = None;
        loop {
            if let Some((exit, mut usage)) = self.child.wait_for(TICK, &mut stderr)? {
                // A signal from the terminal may have reached the child first.
                interrupt::check()?;
                usage.memory = usage.memory.max(peak);
                let ending = match (cutoff, exit) {
                    (Some(cutoff), _) => Ending::Stopped(cutoff),
                    (None, Exit::Code(code)) => Ending::Exited(code),
                    (None, Exit::Signal(signal)) => Ending::Signalled(signal),
                };
                return Ok(Outcome {
                    ending,
                    usage,
                    stderr: stderr.into_bytes(),
                });
            }
            interrupt::check()?;
            let (Some(limits), None) = (self.limits, cutoff) else {
                continue;
            };
            interrupt::check_cancelled()?;
            let sample = self.child.sample();
            peak = peak.max(sample.resident);
            cutoff = if sample.resident > Some(limits.memory + MEMORY_SLACK) {
                Some(Cutoff::Memory)
            } else if sample.cpu.as_secs_f64() > limits.time.as_secs_f64() * CPU_FACTOR {
                Some(Cutoff::Cpu)
            } else {
                watch(self.started.elapsed().saturating_sub(sample.queued))
            };
            if cutoff.is_some() {
                self.child.kill();
            }
        }
    }
}

/// Runs a program on `input`, under `limits`.
pub fn run(mut command: Command, input: Option<&Path>, limits: Limits) -> Result<Run> {
    let (file, stdout) = text::scratch()?.into_parts();
    command.stdin(
        input
            .map(File::open)
            .transpose()?
            .map_or_else(Stdio::null, Stdio::from),
    );
    command.stdout(file.try_clone()?);
    let flooded = || {
        file.metadata()
            .is_ok_and(|metadata| metadata.len() > OUTPUT_LIMIT.0)
    };
    let mut outcome = Process::spawn(command, limits)?.wait(|waited| {
        if flooded() {
            Some(Cutoff::Output)
        } else if waited > limits.time * WAIT_FACTOR {
            Some(Cutoff::Waiting)
        } else {
            None
        }
    })?;
    if flooded() {
        outcome.ending = Ending::Stopped(Cutoff::Output);
    }
    Ok(Run { outcome, stdout })
}

/// Runs a tool such as Cargo with no limits. A signal still stops it and all it started.
pub fn run_tool(mut command: Command) -> Result<Run> {
    let (file, stdout) = text::scratch()?.into_parts();
    command
        .stdin(Stdio::null())
        .stdout(file)
        .stderr(Stdio::piped());
    let outcome = Process::start(command, None, true)?.wait(|_| None)?;
    Ok(Run { outcome, stdout })
}

/// Runs a compiler in the same way, and returns the whole of its stderr.
#[cfg(feature = "cli")]
pub fn run_compiler(mut command: Command) -> Result<(Outcome, String)> {
    let (file, stderr) = text::scratch()?.into_parts();
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(file);
    let outcome = Process::start(command, None, true)?.wait(|_| None)?;
    Ok((
        outcome,
        String::from_utf8_lossy(&std::fs::read(stderr)?).into(),
    ))
}
