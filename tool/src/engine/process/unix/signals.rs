//! The signals that this process handles.

use super::pause;
use libc::c_int;
use std::io;
use std::sync::Arc;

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

pub fn prepare() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    super::launcher::start();
    // A file that passes `ulimit -f` is then an error like a full disk.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::new(false.into()))?;
    pause::follow_ctrl_z()
}

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// Kills a program that leads a process group of its own, and whatever it has started.
#[cfg(feature = "cli")]
pub fn kill_group(leader: &mut std::process::Child) -> io::Result<()> {
    // SAFETY: `killpg` takes no pointers. The leader is not yet reaped, so the group is still its own.
    unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
    leader.kill()
}
