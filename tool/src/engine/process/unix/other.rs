//! macOS and the other Unix systems. CPU time is known only at the end, so a loop runs
//! until the system stops it. A descendant that leaves its group is not followed.

use super::Stream;
use super::restraints::Restraints;
use crate::engine::process::usage::Snapshot;
use libc::pid_t;
use std::os::fd::OwnedFd;

#[derive(Debug)]
pub struct StrayGuard;

impl StrayGuard {
    pub fn enter() -> Self {
        Self
    }
}

pub(super) fn launch(
    _: &std::process::Command,
    _: Option<Restraints>,
    _: &[Option<Stream>; 3],
) -> Option<std::io::Result<pid_t>> {
    None
}

pub fn die_with_parent() {}

pub fn end_of(_: pid_t) -> Option<OwnedFd> {
    None
}

#[cfg(target_os = "macos")]
pub fn sample(pid: pid_t) -> Snapshot {
    use crate::engine::process::{Bytes, State};
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the structure is plain integers, and the call is given its true size.
    let mut info: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size) };
    Snapshot {
        resident: Bytes::measured(info.pti_resident_size),
        state: if info.pti_numrunning > 0 {
            State::Running
        } else {
            State::Idle
        },
        ..Snapshot::default()
    }
}

#[cfg(not(target_os = "macos"))]
pub fn sample(_: pid_t) -> Snapshot {
    Snapshot::default()
}
