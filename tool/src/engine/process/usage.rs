//! What a program may use and has used: the terms that every platform speaks.

use std::collections::VecDeque;
use std::time::Duration;
use std::{fmt, ops};

/// An amount of memory or output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

#[derive(Clone, Copy)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    pub stack: Bytes,
}

/// What a finished program used.
#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu: Duration,
    /// Peak resident memory, where the platform can tell.
    pub memory: Option<Bytes>,
}

/// A running program's state, as far as the platform can tell.
#[derive(Default)]
pub(super) struct Sample {
    pub cpu: Duration,
    pub resident: Option<Bytes>,
    /// Time spent ready to run while the cores were busy.
    pub queued: Duration,
}

/// How to start a program.
#[derive(Clone, Copy)]
#[cfg_attr(
    windows,
    expect(
        dead_code,
        reason = "Windows sets the stack at link time, and has jobs"
    )
)]
pub(super) struct Launch {
    /// Set for a program that runs as on a judge, and not for a tool such as Cargo.
    pub stack: Option<Bytes>,
    pub own_group: bool,
}

pub(super) enum Exit {
    Code(i32),
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no signals"))]
    Signal(i32),
}

/// The last part of a stream of any length.
#[derive(Default)]
pub(super) struct Tail(VecDeque<u8>);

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

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into()
    }
}
