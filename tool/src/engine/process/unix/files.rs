//! Streams, executables and the times of files.

use crate::engine::process::usage::Bytes;
use std::fs::{self, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

pub type Stream = OwnedFd;

pub const NOTHING: &str = "/dev/null";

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
