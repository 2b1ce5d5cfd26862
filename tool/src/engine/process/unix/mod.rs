//! Processes on Unix: a process group for each program, measured by `wait4`.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use super::usage::{Bytes, Exit, Launch, Sample, Tail, Usage};
use std::fs::Metadata;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::{fs::MetadataExt, process::CommandExt};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

/// What rustc needs to give a program a judge's stack. Here it is set when the program starts.
#[cfg(feature = "cli")]
pub fn link_stack(_: super::Bytes) -> Option<String> {
    None
}

pub struct Child {
    pub inner: std::process::Child,
    /// What to signal: the group if it has its own, or else the process.
    target: libc::pid_t,
    /// Becomes readable when the program ends, where the system has such a thing.
    end: Option<OwnedFd>,
    reaped: bool,
    _strays: Option<system::StrayGuard>,
}

impl Child {
    pub(super) fn spawn(command: &mut Command, launch: Launch) -> io::Result<Self> {
        if launch.own_group {
            command.process_group(0);
        }
        if let Some(stack) = launch.stack {
            // `pre_exec` also makes this a real fork. After a vfork, the child's peak
            // memory would start at the highest that this process ever reached.
            // SAFETY: the closure only makes system calls, which is allowed after a fork.
            unsafe {
                command.pre_exec(move || {
                    set_limits(stack);
                    system::die_with_parent();
                    Ok(())
                });
            }
        }
        let strays = launch.stack.map(|_| system::StrayGuard::enter());
        let inner = command.spawn()?;
        let pid = inner.id() as libc::pid_t;
        let target = if launch.own_group { -pid } else { pid };
        Ok(Self {
            inner,
            target,
            end: system::end_of(pid),
            reaped: false,
            _strays: strays,
        })
    }

    /// Waits for the end, at most for `timeout`, and meanwhile drains stderr.
    pub(super) fn wait_for(
        &mut self,
        timeout: Duration,
        tail: &mut Tail,
    ) -> io::Result<Option<(Exit, Usage)>> {
        let deadline = Instant::now() + timeout;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            // With nothing that reports the end, look for it often.
            let blind = self.end.is_none() && self.inner.stderr.is_none();
            self.poll(
                if blind {
                    1
                } else {
                    left.as_millis() as i32 + 1
                },
                tail,
            );
            if let Some(ended) = self.reap(libc::WNOHANG)? {
                // Bounded, because a descendant outside the group may still be writing.
                for _ in 0..64 {
                    if !self.poll(0, tail) {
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

    /// Sleeps until stderr has something or the program ends. Returns whether it read any.
    fn poll(&mut self, timeout_ms: i32, tail: &mut Tail) -> bool {
        let stderr = self.inner.stderr.as_ref().map(AsRawFd::as_raw_fd);
        let mut fds = [stderr, self.end.as_ref().map(AsRawFd::as_raw_fd)].map(|fd| libc::pollfd {
            fd: fd.unwrap_or(-1),
            events: libc::POLLIN,
            revents: 0,
        });
        // SAFETY: the array has the stated length. A failure leaves `revents` at zero.
        unsafe { libc::poll(fds.as_mut_ptr(), 2, timeout_ms) };
        let (Some(stderr), true) = (&mut self.inner.stderr, fds[0].revents != 0) else {
            return false;
        };
        let mut buffer = [0; 4096];
        let read = stderr.read(&mut buffer).unwrap_or(0);
        tail.push(&buffer[..read]);
        if read == 0 {
            self.inner.stderr = None;
        }
        read != 0
    }

    fn reap(&mut self, flags: i32) -> io::Result<Option<(Exit, Usage)>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        match unsafe {
            libc::wait4(
                self.inner.id() as libc::pid_t,
                &mut status,
                flags,
                &mut usage,
            )
        } {
            0 => return Ok(None),
            -1 => return Err(io::Error::last_os_error()),
            _ => self.reaped = true,
        }
        if self.target < 0 {
            self.kill(); // Its descendants would live on, and hold its pipes open.
        }
        let exit = match libc::WIFSIGNALED(status) {
            true => Exit::Signal(libc::WTERMSIG(status)),
            false => Exit::Code(libc::WEXITSTATUS(status)),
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
                cpu: time(usage.ru_utime) + time(usage.ru_stime),
                memory,
            },
        )))
    }

    pub(super) fn sample(&self) -> Sample {
        system::sample(self.inner.id() as libc::pid_t)
    }

    pub(super) fn kill(&mut self) {
        // SAFETY: `kill` takes no pointers.
        unsafe { libc::kill(self.target, libc::SIGKILL) };
        if !self.reaped {
            let _ = self.inner.kill(); // In case it has left its group.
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

/// Raises the stack as far as the hard limit allows, and turns core dumps off.
/// Memory gets no `RLIMIT_AS`: that refuses untouched allocations, which judges accept.
fn set_limits(stack: Bytes) {
    for (resource, wanted) in [(libc::RLIMIT_STACK, stack.0), (libc::RLIMIT_CORE, 0)] {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointers are to a live local.
        unsafe {
            if libc::getrlimit(resource, &mut limit) == 0 {
                limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                libc::setrlimit(resource, &limit);
            }
        }
    }
}

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// When a file was last written or moved, whatever its modification time says.
pub fn placed(metadata: &Metadata) -> io::Result<SystemTime> {
    Ok(SystemTime::UNIX_EPOCH
        + Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32))
}

#[cfg(feature = "cli")]
pub fn stdin_file() -> io::Result<std::fs::File> {
    use std::os::fd::AsFd;
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
