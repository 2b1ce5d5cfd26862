//! Our own layout: `samples/<problem>/` holds `problem.toml` and the cases.

use super::{Case, Folder, Layout, Settings, list, read_toml};
use anyhow::Result;
use std::path::{Path, PathBuf};

pub const SETTINGS: &str = "problem.toml";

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
        let path = folder.path.join(SETTINGS);
        if path.exists() {
            read_toml(&path)
        } else {
            Ok(Settings::default())
        }
    }

    fn cases(&self, folder: &Folder) -> Result<Vec<Case>> {
        Case::all_in(&folder.path)
    }
}
