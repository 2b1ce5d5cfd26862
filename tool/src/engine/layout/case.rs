//! Cases, and how a folder's files pair up into them.

use super::list;
use crate::engine::text::{self, shown};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// An input and its expected output.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub output: Data,
}

/// One half of a case.
#[derive(Clone)]
pub enum Data {
    File(PathBuf),
    /// This file should hold it.
    Missing(PathBuf),
    /// The names of these files differ in nothing but the extension's letter case.
    Ambiguous(Vec<PathBuf>),
}

impl Case {
    /// The cases in `dir`, in natural order.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let mut by_name = BTreeMap::<String, [Vec<PathBuf>; 2]>::new();
        for (file, path) in list(dir)? {
            let (name, extension) = file.rsplit_once('.').unwrap_or_default();
            let [inputs, outputs] = by_name.entry(name.to_owned()).or_default();
            match extension.to_ascii_lowercase().as_str() {
                "in" => inputs.push(path),
                "out" => outputs.push(path),
                _ => {}
            }
        }
        by_name.retain(|_, [inputs, _]| !inputs.is_empty());
        let case = |(name, [inputs, outputs]): (String, [_; 2])| {
            let [input, output] = Self::files(dir, &name);
            Self {
                name,
                input: Data::among(inputs, input),
                output: Data::among(outputs, output),
            }
        };
        let mut cases: Vec<_> = by_name.into_iter().map(case).collect();
        cases.sort_by_cached_key(|case| natural_key(&case.name));
        Ok(cases)
    }

    /// Where a new case's input and output go.
    pub fn files(dir: &Path, name: &str) -> [PathBuf; 2] {
        ["in", "out"].map(|extension| dir.join(format!("{name}.{extension}")))
    }
}

impl Data {
    fn among(mut found: Vec<PathBuf>, usual: PathBuf) -> Self {
        match found.len() {
            0 => Self::Missing(usual),
            1 => Self::File(found.remove(0)),
            _ => Self::Ambiguous(found),
        }
    }

    pub fn path(&self) -> Result<&Path> {
        match self {
            Self::File(path) => Ok(path),
            Self::Missing(path) => bail!(
                "{} is missing; write the expected output there",
                shown(path)
            ),
            Self::Ambiguous(paths) => {
                let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
                bail!("{} name the same case; keep one", names.join(" and "))
            }
        }
    }

    /// A temporary file that holds it as a judge would feed it.
    pub fn spool(&self) -> Result<TempPath> {
        text::with_file(self.path()?, text::spool)
    }
}

/// Orders 2 before 10, by padding every run of digits to one width.
fn natural_key(name: &str) -> Vec<u8> {
    let mut key = vec![];
    for run in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 40usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}
