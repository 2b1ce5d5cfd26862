//! Whether something that was built is still what its sources would give.
//!
//! Cargo goes by modification times, which a move, a link or another checkout gets past. So
//! beside each product is a digest of the content that it was made from.

use crate::engine::process;
use crate::engine::text::digest;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files that a compiler's make rule lists. Relative ones are below `base`.
pub fn listed(rule: &Path, base: impl Fn(&[PathBuf]) -> Option<PathBuf>) -> Option<Vec<PathBuf>> {
    let rule = fs::read_to_string(rule)
        .ok()?
        .replace("\\\r\n", " ")
        .replace("\\\n", " ")
        .replace("\\ ", "\0");
    let paths = rule
        .lines()
        .next()?
        .split_once(": ")?
        .1
        .split_ascii_whitespace();
    let paths: Vec<_> = paths
        .map(|path| PathBuf::from(path.replace('\0', " ")))
        .collect();
    let base = base(&paths)?;
    Some(paths.iter().map(|path| base.join(path)).collect())
}

/// The folder that a rule's paths are below, given that it lists `main`.
pub fn base_of(main: &Path, paths: &[PathBuf]) -> Option<PathBuf> {
    let is_main = |path: &Path| {
        path == main
            || path
                .canonicalize()
                .is_ok_and(|path| main.canonicalize().is_ok_and(|main| main == path))
    };
    let mut folders = main.ancestors().skip(1);
    folders
        .find(|folder| {
            paths
                .iter()
                .any(|path| path.file_name() == main.file_name() && is_main(&folder.join(path)))
        })
        .map(Path::to_owned)
}

/// Something that was built, and what from.
#[derive(Debug)]
pub struct Product<'a> {
    pub file: &'a Path,
    /// Where its digest is kept.
    pub record: PathBuf,
    pub inputs: &'a [PathBuf],
}

impl Product<'_> {
    fn state(&self) -> String {
        let contents: Vec<_> = self
            .inputs
            .iter()
            .map(|input| fs::read(input).ok().map(digest))
            .collect();
        let own = self
            .file
            .metadata()
            .ok()
            .map(|file| (file.len(), file.modified().ok()));
        format!("{:x}", digest((contents, own)))
    }

    pub fn is_current(&self) -> bool {
        fs::read_to_string(&self.record).is_ok_and(|recorded| recorded == self.state())
    }

    /// Notes that a build which began at `started` has made it. If an input has changed since,
    /// the compiler may have read either version, and nothing is noted.
    pub fn record(&self, started: SystemTime) -> std::io::Result<()> {
        let state = self.state();
        let is_settled = !self
            .inputs
            .iter()
            .any(|input| changed_since(input, started));
        fs::write(&self.record, if is_settled { &state } else { "" })
    }
}

/// A time that has not come yet is another machine's, and says nothing.
pub fn changed_since(path: &Path, moment: SystemTime) -> bool {
    let changed = path
        .metadata()
        .ok()
        .and_then(|file| process::changed_at(&file));
    changed.is_some_and(|changed| (moment..=SystemTime::now()).contains(&changed))
}
