//! An input and its expected output.

use super::Matching;
use crate::engine::text::{self, shown};
use anyhow::{Result, bail};
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempPath;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub output: Data,
    pub terms: Terms,
}

/// What holds for one case in place of its problem's settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub time_limit: Option<Duration>,
    pub matching: Option<Matching>,
}

/// One half of a case.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    /// It stands in another file.
    #[cfg(feature = "cli")]
    Text(std::sync::Arc<str>),
    /// With a message that says where to write it.
    Missing(String),
    /// Each of these files has a name that says it is the one.
    Ambiguous(Vec<PathBuf>),
}

impl Data {
    /// A temporary file that holds it as a judge would feed it.
    pub fn spool(&self) -> Result<TempPath> {
        match self {
            Self::File(path) => text::with_file(path, text::spool),
            #[cfg(feature = "cli")]
            Self::Text(content) => text::spool(content.as_bytes()),
            Self::Missing(advice) => bail!("{advice}"),
            Self::Ambiguous(paths) => {
                let names = Vec::from_iter(paths.iter().map(|path| shown(path)));
                bail!("{} name the same case; keep one", names.join(" and "))
            }
        }
    }
}
