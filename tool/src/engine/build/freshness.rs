//! Whether something that was built is still what its sources would give.
//!
//! Cargo goes by modification times, which a move, a link or another checkout gets past. So
//! beside each product is a digest of the content that it was made from.

use crate::engine::process;
use crate::engine::text::digest;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Something that was built, and what from.
#[derive(Debug)]
pub struct Product {
    pub file: PathBuf,
    /// Where its digest is kept.
    pub record: PathBuf,
    pub inputs: Vec<PathBuf>,
}

impl Product {
    /// There is none if a file cannot be read, since it may then hold anything.
    fn state(&self) -> Option<String> {
        // A build script may name a folder, which is left to Cargo.
        let files = self.inputs.iter().filter(|input| !input.is_dir());
        let contents: Option<Vec<u64>> =
            files.map(|file| fs::read(file).ok().map(digest)).collect();
        let own = self.file.metadata().ok()?;
        Some(format!(
            "{:x}",
            digest((contents?, own.len(), own.modified().ok()))
        ))
    }

    pub fn is_current(&self) -> bool {
        fs::read_to_string(&self.record).is_ok_and(|recorded| Some(recorded) == self.state())
    }

    /// Notes that a build which began at `started` has made it. If an input has changed since,
    /// the compiler may have read either version, and nothing is noted.
    pub fn record(&self, started: SystemTime) -> std::io::Result<()> {
        let state = self.state();
        let is_settled = !self
            .inputs
            .iter()
            .any(|input| changed_since(input, started));
        fs::write(
            &self.record,
            state.filter(|_| is_settled).unwrap_or_default(),
        )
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

/// The files that a compiler's make rule lists. Relative ones are below `base`.
pub fn listed(rule: &Path, base: &Path) -> Option<Vec<PathBuf>> {
    let paths = prerequisites(&fs::read_to_string(rule).ok()?)?;
    // GCC escapes `#` and `$` for make. rustc and Cargo leave them as they are.
    let find = |path: String| match base.join(&path) {
        file if file.exists() => file,
        _ => base.join(path.replace("\\#", "#").replace("$$", "$")),
    };
    Some(paths.into_iter().map(find).collect())
}

fn prerequisites(rule: &str) -> Option<Vec<String>> {
    let joined = rule.replace("\\\r\n", " ").replace("\\\n", " ");
    let (_, list) = joined.lines().next()?.rsplit_once(": ")?;
    let mut paths: Vec<String> = vec![];
    for word in list.split(' ') {
        match paths.last_mut() {
            Some(path) if path.ends_with('\\') => {
                path.pop();
                *path += &format!(" {word}");
            }
            _ if word.is_empty() => {}
            _ => paths.push(word.to_owned()),
        }
    }
    Some(paths)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_lists_its_prerequisites() {
        let table: [(_, &[_]); 4] = [
            ("a: b.rs c.rs\n\nb.rs:\n", &["b.rs", "c.rs"]),
            ("a\\ b: my\\ \\ x.cpp \\\n  y.h\n", &["my  x.cpp", "y.h"]),
            (
                "C:\\t\\a.exe: C:\\s\\a.rs \\\r\n b.rs\r\n",
                &["C:\\s\\a.rs", "b.rs"],
            ),
            ("day:\\ 1/a: day:\\ 1/a.rs\n", &["day: 1/a.rs"]),
        ];
        for (rule, paths) in table {
            assert_eq!(super::prerequisites(rule).unwrap(), paths);
        }
    }
}
