//! Runs programs under limits. All platform code and all `unsafe` live below this module.

pub mod interrupt;
mod meter;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod usage;

#[cfg(feature = "cli")]
pub use platform::stdin_file;
pub use platform::{changed_at, hold, link_stack, signal_name};
pub use usage::{Bytes, Cutoff, Ending, Limits, State, Tick, Usage};

use crate::engine::text;
use anyhow::{Context, Result};
use meter::{Company, Meter};
use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::TempPath;
use usage::{Drain, Launch, Sink, Tail};

pub const OUTPUT_LIMIT: Bytes = Bytes::mib(256);

/// A program may use this multiple of its time limit, so that a near miss is measured.
const TIME_FACTOR: f64 = 1.5;

/// A program whose pipes give this much in a tick may have filled them, and be waiting for us.
const PIPE_BYTES: usize = 4096;

/// How far past its memory limit a program may go. It lets endless recursion reach the
/// end of a stack as large as that limit, and so be named for what it is.
const MEMORY_SLACK: Bytes = Bytes::mib(64);

/// How often a running program is measured. Its end is noticed at once.
const TICK: Duration = Duration::from_millis(10);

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
    company: Company,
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

/// Where a program's stdin and stdout lead. Its stderr is kept, unless it is attached.
enum Wiring<'a> {
    /// From a file, or from nothing, into a sink.
    Batch(Option<&'a Path>, Sink),
    /// The program's own ends of its stdin and stdout.
    Dialogue(PipeReader, PipeWriter),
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

impl Wiring<'_> {
    /// The program's stdin, stdout and stderr. `drain` gives a pipe that leads into a sink.
    fn connect(
        self,
        stderr: Arc<Mutex<Tail>>,
        mut drain: impl FnMut(Sink) -> io::Result<platform::Stream>,
    ) -> io::Result<[Option<platform::Stream>; 3]> {
        let tail = sink(move |bytes| locked(&stderr).push(bytes));
        let open = |path: &Path| File::open(path).map(platform::Stream::from);
        let nothing = Path::new(platform::NOTHING);
        let streams = match self {
            Self::Batch(input, stdout) => [
                open(input.unwrap_or(nothing))?,
                drain(stdout)?,
                drain(tail)?,
            ],
            Self::Compiler(stderr) => [open(nothing)?, drain(tail)?, drain(stderr)?],
            Self::Dialogue(stdin, stdout) => [stdin.into(), stdout.into(), drain(tail)?],
            #[cfg(feature = "cli")]
            Self::Attached(input) => return Ok([input.map(open).transpose()?, None, None]),
        };
        Ok(streams.map(Some))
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

    fn start(mut command: Command, limits: Option<Limits>, wiring: Wiring) -> Result<Self> {
        interrupt::check()?;
        let company = match wiring {
            Wiring::Batch(..) | Wiring::Compiler(_) => Company::Alone,
            _ => Company::InDialogue,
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
            company,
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
            let tick = meter.record(self.child.sample(), is_held_up, self.company);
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
