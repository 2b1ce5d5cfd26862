//! Processes on Unix: a process group for each program, measured by `wait4`.

#[cfg(target_os = "linux")]
mod launcher;
mod pause;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use super::usage::{Bytes, Drain, Ending, Launch, Limits, Sample, Usage};
use libc::{c_int, pid_t};
use std::fs::{self, Metadata};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::{fs::MetadataExt, process::CommandExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

pub type Stream = OwnedFd;
pub const NOTHING: &str = "/dev/null";
pub const FATAL_SIGNALS: &[c_int] = &[
    libc::SIGINT,
    libc::SIGTERM,
    libc::SIGHUP,
    libc::SIGQUIT,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGALRM,
    libc::SIGVTALRM,
    libc::SIGXCPU,
];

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

/// What a program is put under before it starts.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Restraints {
    stack: u64,
    cpu_seconds: u64,
    own_group: bool,
}

pub fn prepare() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    launcher::start();
    // A file that passes `ulimit -f` is then an error like a full disk.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::new(false.into()))?;
    pause::follow_ctrl_z()
}

/// What rustc needs to give a program a judge's stack. macOS lets a running process have only
/// 64 MiB, and the linker give 512. Elsewhere it is set when the program starts.
pub fn link_stack(Bytes(size): Bytes) -> Option<String> {
    cfg!(target_os = "macos")
        .then(|| format!("-Clink-arg=-Wl,-stack_size,{:#x}", size.min(512 << 20)))
}

/// Gives an executable a second name, which a later build leaves as it is.
pub fn hold(executable: &Path, held: &Path, _stack: Bytes) -> io::Result<()> {
    fs::hard_link(executable, held).or_else(|_| fs::copy(executable, held).map(drop))
}

impl Child {
    pub(super) fn spawn(
        command: &mut Command,
        launch: Launch,
        drains: Vec<Drain>,
    ) -> io::Result<Self> {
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
    pub(super) fn wait_for(&mut self, timeout: Duration) -> io::Result<Option<(Ending, Usage)>> {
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
                for _ in 0..64 {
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

    pub(super) fn sample(&self) -> Sample {
        system::sample(self.pid)
    }

    pub(super) fn kill(&mut self) {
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

impl Restraints {
    fn new(limits: Limits, own_group: bool) -> Self {
        // It ends a loop even while this process is stopped, and cannot.
        let cpu_seconds = limits.time.as_secs().saturating_add(1).saturating_mul(2);
        Self {
            stack: limits.stack.0,
            cpu_seconds,
            own_group,
        }
    }

    /// Raises the stack as far as the hard limit allows, and turns core dumps off.
    /// Memory gets no `RLIMIT_AS`: that refuses untouched allocations, which judges accept.
    fn apply(self) {
        for (resource, wanted) in [
            (libc::RLIMIT_STACK, self.stack),
            (libc::RLIMIT_CORE, 0),
            (libc::RLIMIT_CPU, self.cpu_seconds),
        ] {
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
        if self.own_group {
            // SAFETY: `setpgid` takes no pointers.
            unsafe { libc::setpgid(0, 0) };
        }
        system::die_with_parent();
    }
}

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// When a file was last written or moved, whatever its modification time says.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    Some(
        SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32),
    )
}

#[cfg(feature = "cli")]
pub fn stdin_file() -> io::Result<fs::File> {
    use std::os::fd::AsFd;
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}
