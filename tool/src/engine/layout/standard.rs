//! Our own layout: `samples/<problem>/` holds `problem.toml` and the cases.

use super::{Folder, Layout, Risk, Settings, Survey, Unused, list, read_toml};
use crate::engine::text::shown;
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

pub const SETTINGS: &str = "problem.toml";

pub const CONSTRAINTS: &str = "constraints.txt";

#[derive(Debug)]
pub struct Standard {
    pub samples: PathBuf,
}

impl Standard {
    pub fn at(root: &Path) -> Self {
        Self {
            samples: root.join("samples"),
        }
    }

    pub fn exists(&self) -> bool {
        self.samples.is_dir()
    }

    pub fn folder_named(&self, problem: &str) -> Folder {
        Folder {
            problem: problem.to_owned(),
            path: self.samples.join(problem),
        }
    }
}

impl Layout for Standard {
    /// The solution's own name, or that less its last `-suffix`.
    fn folder(&self, solution: &str) -> Folder {
        let exists = |name: &str| !name.is_empty() && self.samples.join(name).is_dir();
        match solution.rsplit_once('-') {
            Some((stem, _)) if !exists(solution) && exists(stem) => self.folder_named(stem),
            _ => self.folder_named(solution),
        }
    }

    fn folders(&self) -> Result<Vec<Folder>> {
        let dirs = list(&self.samples)?
            .into_iter()
            .filter(|(_, path)| path.is_dir());
        Ok(dirs
            .map(|(problem, path)| Folder { problem, path })
            .collect())
    }

    fn settings(&self, folder: &Folder) -> Result<Settings> {
        settings_in(folder)
    }

    fn survey(&self, folder: &Folder) -> Result<Survey> {
        Survey::of(&folder.path)
    }

    fn unused(&self) -> Result<Vec<Unused>> {
        let files = list(&self.samples)?
            .into_iter()
            .filter(|(_, path)| !path.is_dir());
        let outside = |(name, path): (String, PathBuf)| {
            let risk = if super::naming::is_half_of_case(&name) {
                Risk::MayHideFailure
            } else {
                Unused::other_file(&self.samples, &path).risk
            };
            Unused::file(
                &self.samples,
                &path,
                "is in no problem's folder; move it into one",
                risk,
            )
        };
        Ok(files.map(outside).collect())
    }
}

/// The files of this name, in any letter case, in a problem's folder.
fn files_in(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let files = list(&folder.path).unwrap_or_default().into_iter();
    files
        .filter(|(own, _)| own.eq_ignore_ascii_case(name))
        .map(|(_, path)| path)
        .collect()
}

/// The one that there is, or else where it would go.
pub fn file_in(folder: &Folder, name: &str) -> PathBuf {
    files_in(folder, name)
        .pop()
        .unwrap_or(folder.path.join(name))
}

pub fn settings_in(folder: &Folder) -> Result<Settings> {
    match &files_in(folder, SETTINGS)[..] {
        [] => Ok(Settings::default()),
        [path] => read_toml(path),
        [first, second, ..] => bail!(
            "{} and {} are both settings; keep one",
            shown(first),
            shown(second)
        ),
    }
}
