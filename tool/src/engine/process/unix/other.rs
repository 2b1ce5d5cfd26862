//! macOS and the other Unix systems. CPU time is known only at the end, so a loop runs
//! until the cut-off for waiting. A descendant that leaves its group is not followed.

use crate::engine::process::usage::Sample;
use libc::pid_t;
use std::os::fd::OwnedFd;

pub struct StrayGuard;

impl StrayGuard {
    pub fn enter() -> Self {
        Self
    }
}

pub fn die_with_parent() {}

pub fn end_of(_: pid_t) -> Option<OwnedFd> {
    None
}

#[cfg(target_os = "macos")]
pub fn sample(pid: pid_t) -> Sample {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the structure is plain integers, and the call is given its true size.
    let mut info: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size) };
    Sample {
        resident: crate::engine::process::Bytes::measured(info.pti_resident_size),
        ..Sample::default()
    }
}

#[cfg(not(target_os = "macos"))]
pub fn sample(_: pid_t) -> Sample {
    Sample::default()
}
