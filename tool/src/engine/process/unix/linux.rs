//! What Linux adds: `/proc`, a descriptor for a process's end, and the adoption of orphans.

use super::restraints::Restraints;
use super::{Stream, launcher};
use crate::engine::process::locked;
use crate::engine::process::usage::{Bytes, Snapshot, State};
use libc::pid_t;
use std::fs;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// The numbers of fields in `/proc/<pid>/stat`: user and system time of a process and of the
/// children that it has waited for, and its resident pages.
const CPU_FIELDS: std::ops::RangeInclusive<usize> = 14..=17;
const RESIDENT_FIELD: usize = 24;

/// How many [`StrayGuard`]s are alive.
static GUARDS: Mutex<usize> = Mutex::new(0);

/// Catches descendants that leave their process group. While any guard lives, this
/// process adopts their orphans, and the last guard to go kills them. Between times it
/// adopts nothing, so a compiler cache that Cargo starts is left alone.
#[derive(Debug)]
pub struct StrayGuard(());

impl StrayGuard {
    pub fn enter() -> Self {
        let mut guards = locked(&GUARDS);
        *guards += 1;
        adopt_orphans(true);
        Self(())
    }
}

impl Drop for StrayGuard {
    fn drop(&mut self) {
        let mut guards = locked(&GUARDS);
        *guards -= 1;
        if *guards > 0 {
            return;
        }
        // Orphans go to the main thread, and each one that dies hands over its own children.
        let own = std::process::id();
        let main_thread = format!("/proc/{own}/task/{own}");
        // SAFETY: these calls take no pointers, but for a null one that `waitpid` allows.
        let is_stray = |&pid: &pid_t| unsafe { libc::getpgid(pid) != libc::getpgrp() };
        while let Some(pid) = children(&main_thread).into_iter().find(is_stray) {
            if unsafe {
                libc::kill(pid, libc::SIGKILL) != 0
                    || libc::waitpid(pid, std::ptr::null_mut(), 0) < 0
            } {
                break;
            }
        }
        adopt_orphans(false);
    }
}

fn adopt_orphans(adopt: bool) {
    // SAFETY: this request takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(adopt)) };
}

pub(super) fn launch(
    command: &Command,
    restraints: Option<Restraints>,
    streams: &[Option<Stream>; 3],
) -> Option<std::io::Result<pid_t>> {
    let fds = [0, 1, 2].map(|own| {
        streams[own as usize]
            .as_ref()
            .map_or(own, AsRawFd::as_raw_fd)
    });
    launcher::launch(command, restraints?, fds)
}

/// Covers the one signal that this process cannot catch.
pub fn die_with_parent() {
    // SAFETY: this request takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
}

pub fn end_of(pid: pid_t) -> Option<OwnedFd> {
    // SAFETY: the call takes no pointers, and a descriptor that it returns is new.
    match unsafe { libc::syscall(libc::SYS_pidfd_open, pid, 0) } {
        ..0 => None,
        fd => Some(unsafe { OwnedFd::from_raw_fd(fd as i32) }),
    }
}

/// The CPU time of a process and its descendants, and the largest memory among them. A sum
/// would count twice what a fork shares.
pub fn sample(pid: pid_t) -> Snapshot {
    let fields = stat(&format!("/proc/{pid}"));
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    // SAFETY: `sysconf` takes no pointers.
    let [page, hertz] =
        [libc::_SC_PAGESIZE, libc::_SC_CLK_TCK].map(|name| unsafe { libc::sysconf(name) } as u64);
    let ticks: u64 = CPU_FIELDS.filter_map(field).sum();
    let mut own = Snapshot {
        cpu: Duration::from_millis(ticks * 1000 / hertz),
        resident: field(RESIDENT_FIELD).map(|pages| Bytes(pages * page)),
        state: State::Waiting,
    };
    for thread in fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let thread = thread.path().display().to_string();
        own.state = own.state.max(state(&thread));
        for child in children(&thread).into_iter().map(sample) {
            own = Snapshot {
                cpu: own.cpu + child.cpu,
                resident: own.resident.max(child.resident),
                state: own.state.max(child.state),
            };
        }
    }
    own
}

/// The fields from the third on. They follow the bracket that closes the name of the process.
fn stat(dir: &str) -> Vec<String> {
    let stat = fs::read_to_string(format!("{dir}/stat")).unwrap_or_default();
    stat.rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

fn state(thread: &str) -> State {
    // Waiting for the disk is the machine's slowness, too.
    if stat(thread)
        .first()
        .is_some_and(|state| state == "R" || state == "D")
    {
        return State::Running;
    }
    let call = fs::read_to_string(format!("{thread}/syscall")).unwrap_or_default();
    match call.split(' ').next().map(str::parse) {
        Some(Ok(libc::SYS_read | libc::SYS_readv)) => State::Reading,
        Some(Ok(libc::SYS_write | libc::SYS_writev)) => State::Writing,
        Some(Ok(_)) => State::Waiting,
        _ if call.starts_with("running") => State::Running,
        _ => State::Idle,
    }
}

fn children(thread: &str) -> Vec<pid_t> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}
