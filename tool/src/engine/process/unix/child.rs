//! A program in a process group of its own, measured by `wait4`.

use super::restraints::Restraints;
use super::{pause, system};
use crate::engine::process::usage::{Bytes, Drain, Ending, Launch, Snapshot, Usage};
use libc::pid_t;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often the pipes are read after the end. That empties a full pipe many times over.
const LAST_READS: usize = 64;

#[derive(Debug)]
pub struct Child {
    pid: pid_t,
    own_group: Option<pause::Enrolled>,
    drains: Vec<Drain>,
    /// Becomes readable when the program ends, where the system has such a thing.
    end: Option<OwnedFd>,
    reaped: bool,
    _strays: Option<system::StrayGuard>,
}

impl Child {
    pub fn spawn(command: &mut Command, launch: Launch, drains: Vec<Drain>) -> io::Result<Self> {
        let strays = launch.limits.map(|_| system::StrayGuard::enter());
        let restraints = launch
            .limits
            .map(|limits| Restraints::new(limits, launch.own_group));
        let has_own_group = launch.own_group;
        let spawn = || {
            system::launch(command, restraints, &launch.streams)
                .unwrap_or_else(|| spawn_directly(command, restraints, launch))
        };
        let (pid, own_group) = if has_own_group {
            let group = pause::Enrolled::start(spawn)?;
            (group.0, Some(group))
        } else {
            (spawn()?, None)
        };
        Ok(Self {
            pid,
            own_group,
            drains,
            end: system::end_of(pid),
            reaped: false,
            _strays: strays,
        })
    }

    /// Waits for the end, at most for `timeout`, and meanwhile drains the pipes.
    pub fn wait_for(&mut self, timeout: Duration) -> io::Result<Option<(Ending, Usage)>> {
        let deadline = Instant::now() + timeout;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            // With nothing that reports the end, look for it often.
            let blind = self.end.is_none() && self.drains.is_empty();
            self.poll(if blind {
                1
            } else {
                left.as_millis() as i32 + 1
            });
            if let Some(ended) = self.reap(libc::WNOHANG)? {
                // Bounded, because a descendant outside the group may still be writing.
                for _ in 0..LAST_READS {
                    if !self.poll(0) {
                        break;
                    }
                }
                return Ok(Some(ended));
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
        }
    }

    /// Sleeps until a pipe has something or the program ends. Returns whether more may be there.
    fn poll(&mut self, timeout_ms: i32) -> bool {
        let fds = self
            .drains
            .iter()
            .map(|drain| drain.pipe.as_raw_fd())
            .chain(self.end.iter().map(AsRawFd::as_raw_fd));
        let mut fds: Vec<_> = fds
            .map(|fd| libc::pollfd {
                fd,
                events: libc::POLLIN,
                revents: 0,
            })
            .collect();
        // SAFETY: the array has the stated length. A failure leaves `revents` at zero.
        let mut more = unsafe { libc::poll(fds.as_mut_ptr(), fds.len() as _, timeout_ms) } < 0;
        let mut ready = fds.iter().map(|fd| fd.revents != 0);
        self.drains.retain_mut(|drain| {
            let is_ready = ready.next() == Some(true);
            more |= is_ready;
            !is_ready || drain.pump()
        });
        more
    }

    fn reap(&mut self, flags: i32) -> io::Result<Option<(Ending, Usage)>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        match unsafe { libc::wait4(self.pid, &mut status, flags, &mut usage) } {
            0 => return Ok(None),
            -1 => return Err(io::Error::last_os_error()),
            _ => self.reaped = true,
        }
        self.kill(); // Its descendants would live on, and hold its pipes open.
        let exit = if libc::WIFSIGNALED(status) {
            Ending::Signalled(libc::WTERMSIG(status))
        } else {
            Ending::Exited(libc::WEXITSTATUS(status))
        };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let unit = if cfg!(target_vendor = "apple") {
            1
        } else {
            1024
        };
        let memory = Bytes::measured(usage.ru_maxrss as u64 * unit);
        Ok(Some((
            exit,
            Usage {
                time: time(usage.ru_utime) + time(usage.ru_stime),
                memory,
                ..Usage::default()
            },
        )))
    }

    pub fn sample(&self) -> Snapshot {
        system::sample(self.pid)
    }

    pub fn kill(&mut self) {
        // SAFETY: these calls take no pointers.
        if self.own_group.is_some() {
            unsafe { libc::killpg(self.pid, libc::SIGKILL) };
        }
        if !self.reaped {
            unsafe { libc::kill(self.pid, libc::SIGKILL) }; // In case it has left its group.
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !self.reaped {
            self.kill();
            let _ = self.reap(0);
        }
    }
}

fn spawn_directly(
    command: &mut Command,
    restraints: Option<Restraints>,
    launch: Launch,
) -> io::Result<pid_t> {
    let [stdin, stdout, stderr] = launch
        .streams
        .map(|stream| stream.map_or_else(Stdio::inherit, Stdio::from));
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    match restraints {
        // SAFETY: the closure only makes system calls, which is allowed after a fork.
        Some(restraints) => unsafe {
            command.pre_exec(move || {
                restraints.apply();
                Ok(())
            })
        },
        None => command.process_group(0),
    };
    Ok(command.spawn()?.id() as pid_t)
}
