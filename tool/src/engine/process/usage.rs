//! What a program may use and has used: the terms that every platform speaks.

use super::platform::Stream;
use std::collections::VecDeque;
use std::io::{PipeReader, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, ops};

/// An amount of memory or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For [`Usage::time`].
    pub time: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    pub stack: Bytes,
}

/// What a finished program used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// On a core, asleep or blocked. Queueing for a core and being paused are free.
    pub time: Duration,
    /// The part of that in which it was asleep or blocked.
    pub asleep: Duration,
    /// Peak resident memory, where the platform can tell.
    pub memory: Option<Bytes>,
}

/// A running program's state at one moment, as far as the platform can tell.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub cpu: Duration,
    pub resident: Option<Bytes>,
    pub state: State,
}

/// What a program and its descendants are doing. Of several states, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "only Linux can tell them all")
)]
pub enum State {
    /// Asleep, or blocked on something other than a read or a write.
    Waiting,
    /// Not on a core, where the platform cannot tell why.
    #[default]
    Idle,
    Writing,
    Reading,
    /// On a core, queueing for one, or held up by this process.
    Running,
}

/// A moment in a program's run.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub state: State,
    /// How long it has been doing nothing since the last tick. Time in which the machine was
    /// busy with other things, or in which this process was paused, is never counted.
    pub idle: Duration,
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    #[cfg_attr(windows, allow(dead_code, reason = "Windows has no signals"))]
    Signalled(i32),
    Stopped(Cutoff),
}

/// Why a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    Time,
    /// It and its interactor have waited for each other too long.
    Stalled,
    Memory,
    Output,
    /// The interactor has rejected it.
    Rejected,
}

/// How to start a program.
#[derive(Debug)]
pub struct Launch {
    /// Set for a program that runs as on a judge, and not for a tool such as Cargo.
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "Windows has the stack in the executable")
    )]
    pub limits: Option<Limits>,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has jobs"))]
    pub own_group: bool,
    /// Its stdin, stdout and stderr. It shares this process's where there is none.
    pub streams: [Option<Stream>; 3],
}

/// A pipe that a program writes to, and where that goes.
pub struct Drain {
    pub pipe: PipeReader,
    pub sink: Sink,
    /// Counts the bytes that pass.
    pub drained: Arc<AtomicUsize>,
}

/// Takes what a program writes. The writing is ours, so that a full disk is never the
/// program's failure.
pub type Sink = Arc<Mutex<dyn FnMut(&[u8]) + Send>>;

/// The last part of a stream of any length.
#[derive(Debug, Default)]
pub struct Tail(VecDeque<u8>);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// A figure from the system, where zero means that it has none.
    pub(super) fn measured(bytes: u64) -> Option<Self> {
        if bytes == 0 { None } else { Some(Self(bytes)) }
    }
}

impl ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decimals = usize::from(*self < Self::mib(64));
        f.pad(&format!(
            "{:.decimals$} MiB",
            self.0 as f64 / Self::mib(1).0 as f64
        ))
    }
}

impl Tail {
    const KEPT: usize = 256 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT));
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0).into()
    }
}

impl fmt::Debug for Drain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pipe.fmt(f)
    }
}

impl Drain {
    /// Passes on one read's worth, and returns whether the pipe is still open.
    pub fn pump(&mut self) -> bool {
        let mut buffer = [0; 1 << 16];
        match self.pipe.read(&mut buffer) {
            Ok(0) => return false,
            Ok(read) => {
                self.drained.fetch_add(read, Relaxed);
                super::locked(&self.sink)(&buffer[..read]);
            }
            Err(error) => return error.kind() == std::io::ErrorKind::Interrupted,
        }
        true
    }
}
