//! Runs programs under limits. All platform code and all `unsafe` live below this module.

pub mod interrupt;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod usage;

#[cfg(feature = "cli")]
pub use platform::stdin_file;
pub use platform::{changed_at, hold, link_stack, signal_name};
pub use usage::{Bytes, Limits, State, Tick, Usage};

use crate::engine::text;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tempfile::TempPath;
use usage::{Drain, Exit, Launch, Sink, Tail};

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

/// Where a pipe is not created and marked private in one step, as on macOS, it would leak to a
/// program that another thread starts just then.
static STARTING: Mutex<()> = Mutex::new(());

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Cutoff),
}

/// Why a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    Cpu,
    Waiting,
    Memory,
    Output,
    /// The interactor has rejected it.
    Rejected,
}

#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// The end of what it wrote to stderr.
    pub stderr: Vec<u8>,
}

/// A finished program whose stdout went to a file.
#[derive(Debug)]
pub struct Run {
    pub outcome: Outcome,
    pub stdout: TempPath,
}

/// A running program. Dropping it kills the program and its descendants.
#[derive(Debug)]
pub struct Process {
    child: platform::Child,
    limits: Option<Limits>,
    stderr: Arc<Mutex<Tail>>,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }
}

/// Where a program's stdin and stdout lead. Its stderr is kept, unless it is attached.
enum Wiring<'a> {
    /// From a file, or from nothing, into a sink.
    Batch(Option<&'a Path>, Sink),
    Dialogue(&'a mut Option<(PipeWriter, PipeReader)>),
    /// To this process's own streams, but for this file as stdin.
    #[cfg(feature = "cli")]
    Attached(Option<&'a Path>),
    /// The sink takes stderr in place of stdout.
    Compiler(Sink),
}

/// A file that a program's output is written to.
#[derive(Debug)]
struct Spool {
    file: File,
    written: u64,
    error: Option<io::Error>,
}

pub fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn sink(take: impl FnMut(&[u8]) + Send + 'static) -> Sink {
    Arc::new(Mutex::new(take))
}

impl Process {
    /// Starts a program, and returns it with the ends of its stdin and stdout.
    pub fn spawn_dialogue(
        command: Command,
        limits: Limits,
    ) -> Result<(Self, PipeWriter, PipeReader)> {
        let mut ends = None;
        let process = Self::start(command, Some(limits), Wiring::Dialogue(&mut ends))?;
        let (stdin, stdout) = ends.expect("a dialogue has its pipes");
        Ok((process, stdin, stdout))
    }

    /// Starts a program on this process's own streams, or with `input` as its stdin.
    #[cfg(feature = "cli")]
    pub fn spawn_attached(command: Command, limits: Limits, input: Option<&Path>) -> Result<Self> {
        Self::start(command, Some(limits), Wiring::Attached(input))
    }

    fn start(mut command: Command, limits: Option<Limits>, wiring: Wiring) -> Result<Self> {
        interrupt::check()?;
        let (stderr, mut drains, mut own_group) =
            (Arc::new(Mutex::new(Tail::default())), vec![], true);
        let tail = Arc::clone(&stderr);
        let tail = sink(move |bytes| locked(&tail).push(bytes));
        let mut drain = |sink: Sink| -> io::Result<platform::Stream> {
            let (pipe, writer) = io::pipe()?;
            drains.push(Drain { pipe, sink });
            Ok(writer.into())
        };
        let open = |input: Option<&Path>| {
            File::open(input.unwrap_or(platform::NOTHING.as_ref())).map(platform::Stream::from)
        };
        let starting = locked(&STARTING);
        let streams = match wiring {
            Wiring::Batch(input, stdout) => [open(input)?, drain(stdout)?, drain(tail)?].map(Some),
            Wiring::Compiler(stderr) => [open(None)?, drain(tail)?, drain(stderr)?].map(Some),
            Wiring::Dialogue(ends) => {
                let ((stdin, writer), (reader, stdout)) = (io::pipe()?, io::pipe()?);
                *ends = Some((writer, reader));
                [stdin.into(), stdout.into(), drain(tail)?].map(Some)
            }
            #[cfg(feature = "cli")]
            Wiring::Attached(input) => {
                // One that reads the terminal has to stay in the foreground process group.
                own_group &= input.is_some() || !io::IsTerminal::is_terminal(&io::stdin());
                [
                    input.map(|input| open(Some(input))).transpose()?,
                    None,
                    None,
                ]
            }
        };
        own_group |= streams.iter().all(Option::is_some);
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
        drop((command, starting)); // The command holds its ends of the child's pipes.
        Ok(Self {
            child,
            limits,
            stderr,
        })
    }

    /// Waits for the program, and stops it if it runs away with CPU time or memory.
    /// `watch` may stop it for another reason.
    pub fn wait(mut self, mut watch: impl FnMut(Tick) -> Option<Cutoff>) -> Result<Outcome> {
        let (mut cutoff, mut peak, mut cpu, mut last_tick) =
            (None, None, Duration::ZERO, Instant::now());
        loop {
            if let Some((exit, mut usage)) = self.child.wait_for(TICK)? {
                // A signal from the terminal may have reached the child first.
                interrupt::check()?;
                (usage.memory, usage.cpu) = (usage.memory.max(peak), usage.cpu.max(cpu));
                let ending = match (cutoff, exit) {
                    (Some(cutoff), _) => Ending::Stopped(cutoff),
                    (None, Exit::Code(code)) => Ending::Exited(code),
                    (None, Exit::Signal(signal)) => Ending::Signalled(signal),
                };
                return Ok(Outcome {
                    ending,
                    usage,
                    stderr: locked(&self.stderr).take(),
                });
            }
            interrupt::check()?;
            let (Some(limits), None) = (self.limits, cutoff) else {
                continue;
            };
            interrupt::check_cancelled()?;
            let sample = self.child.sample();
            let state = if sample.cpu > cpu {
                State::Running
            } else {
                sample.state
            };
            (peak, cpu) = (peak.max(sample.resident), cpu.max(sample.cpu));
            let elapsed = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
            cutoff = if sample.resident > Some(limits.memory + MEMORY_SLACK) {
                Some(Cutoff::Memory)
            } else if cpu.as_secs_f64() > limits.time.as_secs_f64() * CPU_FACTOR {
                Some(Cutoff::Cpu)
            } else {
                let idle = if state == State::Running {
                    Duration::ZERO
                } else {
                    elapsed.min(2 * TICK)
                };
                watch(Tick { state, idle })
            };
            if cutoff.is_some() {
                self.child.kill();
            }
        }
    }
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
    let written = || {
        locked(&spool).written
            + also
                .and_then(|file| file.metadata().ok())
                .map_or(0, |file| file.len())
    };
    let (mut idle, mut seen) = (Duration::ZERO, 0);
    let mut outcome = Process::start(command, Some(limits), Wiring::Batch(input, sink(write)))?
        .wait(|tick| {
            // A program that has filled its pipe waits for us.
            if written() - seen < 4096 {
                idle += tick.idle;
            }
            seen = locked(&spool).written;
            if written() > OUTPUT_LIMIT.0 || locked(&spool).error.is_some() {
                Some(Cutoff::Output)
            } else if idle > limits.time * WAIT_FACTOR {
                Some(Cutoff::Waiting)
            } else {
                None
            }
        })?;
    if let Some(error) = locked(&spool).error.take() {
        return Err(error).context(text::UNWRITABLE);
    }
    if written() > OUTPUT_LIMIT.0 {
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
