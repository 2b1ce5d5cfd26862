//! Stops work in an orderly way. A signal only raises a flag; every wait polls it and
//! returns an error, and the unwinding kills the children and removes the temporary files.

use crate::engine::text::shown;
use anyhow::Context;
use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{fmt, io};

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCELLED: AtomicBool = AtomicBool::new(false);

/// The error that ends work which was told to stop.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on a signal that would end this process makes [`check`] fail, and Ctrl-Z pauses
/// the programs too. Call it early, while this process is small.
pub fn catch_signals() -> io::Result<()> {
    for &number in super::platform::FATAL_SIGNALS {
        signal_hook::flag::register_usize(number, Arc::clone(&SIGNAL), number as usize)?;
    }
    super::platform::prepare()
}

pub fn check() -> Result<(), Interrupted> {
    exit_status().map_or(Ok(()), |_| Err(Interrupted))
}

/// Waits for the lock on a file, which is created if need be, and holds it until the result is
/// dropped. Unlike [`File::lock`], it gives up on a signal.
pub fn lock(path: &Path) -> anyhow::Result<File> {
    let open = || {
        fs::create_dir_all(path.with_file_name(""))?;
        File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(path)
    };
    let file = open().with_context(|| format!("cannot lock {}", shown(path)))?;
    // Any other error means that the file system has no locks. Cargo, too, then does without.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        check()?;
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(file)
}

/// The status that shells expect after the signal that arrived, if one did.
pub fn exit_status() -> Option<u8> {
    match SIGNAL.load(SeqCst) {
        0 => None,
        signal => Some(128 + signal as u8),
    }
}

/// While set, programs under limits are stopped. A build goes on, since its work is kept.
#[cfg(feature = "cli")]
pub fn set_cancelled(cancelled: bool) {
    CANCELLED.store(cancelled, SeqCst);
}

pub(super) fn check_cancelled() -> Result<(), Interrupted> {
    if CANCELLED.load(SeqCst) {
        Err(Interrupted)
    } else {
        Ok(())
    }
}
