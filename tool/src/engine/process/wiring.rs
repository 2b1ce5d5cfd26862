//! Where a program's streams lead.

use super::platform;
use super::sync::locked;
use super::usage::{Sink, Tail};
use std::fmt;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// Where a program's stdin and stdout lead. Its stderr is kept, unless it is attached.
pub(super) enum Wiring<'a> {
    /// From a file, or from nothing, into a sink.
    Batch(Option<&'a Path>, Sink),
    /// The program's own ends of its stdin and stdout.
    Dialogue(PipeReader, PipeWriter),
    /// To this process's own streams, but for this file as stdin.
    #[cfg(feature = "cli")]
    Attached(Option<&'a Path>),
    /// The sink takes stderr in place of stdout.
    Compiler(Sink),
}

pub fn sink(take: impl FnMut(&[u8]) + Send + 'static) -> Sink {
    Arc::new(Mutex::new(take))
}

impl Wiring<'_> {
    /// The program's stdin, stdout and stderr. `drain` gives a pipe that leads into a sink.
    pub(super) fn connect(
        self,
        stderr: Arc<Mutex<Tail>>,
        mut drain: impl FnMut(Sink) -> io::Result<platform::Stream>,
    ) -> io::Result<[Option<platform::Stream>; 3]> {
        let tail = sink(move |bytes| locked(&stderr).push(bytes));
        let open = |path: &Path| File::open(path).map(platform::Stream::from);
        let nothing = Path::new(platform::NOTHING);
        let streams = match self {
            Self::Batch(input, stdout) => [
                open(input.unwrap_or(nothing))?,
                drain(stdout)?,
                drain(tail)?,
            ],
            Self::Compiler(stderr) => [open(nothing)?, drain(tail)?, drain(stderr)?],
            Self::Dialogue(stdin, stdout) => [stdin.into(), stdout.into(), drain(tail)?],
            #[cfg(feature = "cli")]
            Self::Attached(input) => return Ok([input.map(open).transpose()?, None, None]),
        };
        Ok(streams.map(Some))
    }
}

impl fmt::Debug for Wiring<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Wiring").finish_non_exhaustive()
    }
}
