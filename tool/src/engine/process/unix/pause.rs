//! Ctrl-Z. The terminal stops only its foreground process group, and each program has its own.

use crate::engine::process::locked;
use libc::pid_t;
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, RwLock};

static GROUPS: Mutex<Vec<pid_t>> = Mutex::new(Vec::new());
/// Shared by the starts in progress. A pause waits for them, so that it misses no group.
static STARTING: RwLock<()> = RwLock::new(());

/// A group is paused with this process for as long as this lives.
#[derive(Debug)]
pub struct Enrolled(pub pid_t);

impl Enrolled {
    pub fn start(spawn: impl FnOnce() -> io::Result<pid_t>) -> io::Result<Self> {
        let _starting = STARTING.read();
        let group = spawn()?;
        locked(&GROUPS).push(group);
        Ok(Self(group))
    }
}

impl Drop for Enrolled {
    fn drop(&mut self) {
        locked(&GROUPS).retain(|&group| group != self.0);
    }
}

pub fn follow_ctrl_z() -> io::Result<()> {
    static FOLLOWED: AtomicBool = AtomicBool::new(false);
    if FOLLOWED.swap(true, SeqCst) {
        return Ok(());
    }
    // A forked child may write to the pipe too, but it has a flag of its own.
    let wanted = Arc::new(AtomicBool::new(false));
    let (mut wakeups, waker) = io::pipe()?;
    signal_hook::flag::register(libc::SIGTSTP, Arc::clone(&wanted))?;
    signal_hook::low_level::pipe::register(libc::SIGTSTP, waker)?;
    let follow = move || {
        while wakeups.read_exact(&mut [0]).is_ok() {
            if wanted.swap(false, SeqCst) {
                pause();
            }
        }
    };
    std::thread::Builder::new().spawn(follow).map(drop)
}

/// Returns once this process has been continued.
fn pause() {
    let _no_starts = STARTING.write();
    let groups = locked(&GROUPS);
    let tell = |signal| {
        for &group in groups.iter() {
            // SAFETY: `killpg` takes no pointers.
            unsafe { libc::killpg(group, signal) };
        }
    };
    tell(libc::SIGSTOP);
    // SAFETY: nor does `raise`.
    unsafe { libc::raise(libc::SIGSTOP) };
    tell(libc::SIGCONT);
}
