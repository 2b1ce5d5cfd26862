//! Ctrl-Z. The terminal stops only its foreground process group, and each program has its own.

use libc::pid_t;
use std::io;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// The groups that are running, where a signal handler can read them.
static GROUPS: [AtomicI32; 512] = [const { AtomicI32::new(0) }; 512];

/// A group is paused with this process for as long as this lives.
pub struct Enrolled(Option<&'static AtomicI32>);

impl Enrolled {
    pub fn new(group: pid_t) -> Self {
        Self(
            GROUPS
                .iter()
                .find(|slot| slot.compare_exchange(0, group, SeqCst, SeqCst).is_ok()),
        )
    }
}

impl Drop for Enrolled {
    fn drop(&mut self) {
        self.0.iter().for_each(|slot| slot.store(0, SeqCst));
    }
}

pub fn follow_ctrl_z() -> io::Result<()> {
    let tell = |signal| {
        for group in GROUPS
            .iter()
            .map(|slot| slot.load(SeqCst))
            .filter(|&group| group != 0)
        {
            // SAFETY: `killpg` takes no pointers.
            unsafe { libc::killpg(group, signal) };
        }
    };
    // SAFETY: the handler only reads atomics and sends signals.
    let registered = unsafe {
        signal_hook::low_level::register(libc::SIGTSTP, move || {
            tell(libc::SIGSTOP);
            libc::raise(libc::SIGSTOP);
            tell(libc::SIGCONT);
        })
    };
    registered.map(drop)
}
