//! The limits that the system itself holds a program to.

use super::system;
use crate::engine::process::usage::Limits;

/// What a program is put under before it starts.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Restraints {
    stack: u64,
    cpu_seconds: u64,
    own_group: bool,
}

impl Restraints {
    pub fn new(limits: Limits, own_group: bool) -> Self {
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
    pub fn apply(self) {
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
