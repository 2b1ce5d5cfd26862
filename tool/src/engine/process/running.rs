//! A running program, and the wait that holds it to its limits.

use super::meter::{Meter, Mode, TICK};
use super::sync::locked;
use super::usage::{Bytes, Cutoff, Drain, Ending, Launch, Limits, Tail, Tick, Usage};
use super::wiring::Wiring;
use super::{interrupt, platform};
use crate::engine::text;
use anyhow::{Context, Result};
use std::io::{self, IsTerminal, PipeReader, PipeWriter};
#[cfg(feature = "cli")]
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A program may use this multiple of its time limit, so that a near miss is measured.
const TIME_FACTOR: f64 = 1.5;

/// A program whose pipes give this much in a tick may have filled them, and be waiting for us.
const PIPE_BYTES: usize = 4096;

/// How far past its memory limit a program may go. It lets endless recursion reach the
/// end of a stack as large as that limit, and so be named for what it is.
const MEMORY_SLACK: Bytes = Bytes::mib(64);

/// Where a pipe is not created and marked private in one step, as on macOS, it would leak to a
/// program that another thread starts just then.
static STARTING: Mutex<()> = Mutex::new(());

#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// The end of what it wrote to stderr.
    pub stderr: Vec<u8>,
}

/// A running program. Dropping it kills the program and its descendants.
#[derive(Debug)]
pub struct Process {
    child: platform::Child,
    limits: Option<Limits>,
    mode: Mode,
    stderr: Arc<Mutex<Tail>>,
    /// The bytes that have come out of its pipes since the last tick.
    drained: Arc<AtomicUsize>,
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
    /// Starts a program, and returns it with the ends of its stdin and stdout.
    pub fn spawn_dialogue(
        command: Command,
        limits: Limits,
    ) -> Result<(Self, PipeWriter, PipeReader)> {
        let starting = locked(&STARTING);
        let (own_stdin, stdin) = io::pipe()?;
        let (stdout, own_stdout) = io::pipe()?;
        drop(starting);
        let process = Self::start(
            command,
            Some(limits),
            Wiring::Dialogue(own_stdin, own_stdout),
        )?;
        Ok((process, stdin, stdout))
    }

    /// Starts a program on this process's own streams, or with `input` as its stdin.
    #[cfg(feature = "cli")]
    pub fn spawn_attached(command: Command, limits: Limits, input: Option<&Path>) -> Result<Self> {
        Self::start(command, Some(limits), Wiring::Attached(input))
    }

    pub(super) fn start(
        mut command: Command,
        limits: Option<Limits>,
        wiring: Wiring,
    ) -> Result<Self> {
        interrupt::check()?;
        let mode = match wiring {
            Wiring::Batch(..) | Wiring::Compiler(_) => Mode::Batch,
            _ => Mode::Interactive,
        };
        let stderr = Arc::new(Mutex::new(Tail::default()));
        let drained = Arc::new(AtomicUsize::new(0));
        let mut drains = vec![];
        let starting = locked(&STARTING);
        let streams = wiring.connect(Arc::clone(&stderr), |sink| {
            let (pipe, writer) = io::pipe()?;
            let drained = Arc::clone(&drained);
            drains.push(Drain {
                pipe,
                sink,
                drained,
            });
            Ok(writer.into())
        })?;
        // A program that reads the terminal has to stay in the foreground process group.
        let own_group = streams[0].is_some() || !io::stdin().is_terminal();
        let child = platform::Child::spawn(
            &mut command,
            Launch {
                limits,
                own_group,
                streams,
            },
            drains,
        );
        let child = child.with_context(|| {
            format!(
                "cannot start {}",
                text::shown(command.get_program().as_ref())
            )
        })?;
        drop(command); // It holds the child's ends of the pipes.
        drop(starting);
        Ok(Self {
            child,
            limits,
            mode,
            stderr,
            drained,
        })
    }

    /// Waits for the program, and stops it if it runs away with time or memory. `watch` may stop
    /// it for another reason.
    pub fn wait(mut self, mut watch: impl FnMut(Tick) -> Option<Cutoff>) -> Result<Outcome> {
        let mut cutoff = None;
        let mut meter = Meter::default();
        loop {
            let end = self.child.wait_for(TICK)?;
            // A signal from the terminal may have ended the child first.
            interrupt::check()?;
            if let Some((ending, usage)) = end {
                return Ok(Outcome {
                    ending: cutoff.map_or(ending, Ending::Stopped),
                    usage: meter.total(usage),
                    stderr: locked(&self.stderr).take(),
                });
            }
            let (Some(limits), None) = (self.limits, cutoff) else {
                continue;
            };
            interrupt::check_cancelled()?;
            let is_held_up = self.drained.swap(0, Relaxed) >= PIPE_BYTES;
            let tick = meter.record(self.child.sample(), is_held_up, self.mode);
            let usage = meter.total(Usage::default());
            cutoff = if usage.memory > Some(limits.memory + MEMORY_SLACK) {
                Some(Cutoff::Memory)
            } else if usage.time.as_secs_f64() > limits.time.as_secs_f64() * TIME_FACTOR {
                Some(Cutoff::Time)
            } else {
                watch(tick)
            };
            if cutoff.is_some() {
                self.child.kill();
            }
        }
    }
}
