//! Finds a problem's helpers.

use super::package::BINARIES;
use super::{Folder, Language, Role, SUPPORT, Settings, Source, Workspace, list};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The files among the binaries that Cargo does not build.
pub fn foreign_files(root: &Path) -> Result<Vec<PathBuf>> {
    let files = [
        list(&root.join(SUPPORT).join(BINARIES))?,
        list(&root.join(BINARIES))?,
    ]
    .concat();
    let is_foreign = |(name, path): &(String, PathBuf)| {
        !name.ends_with(".rs") && !name.ends_with('~') && path.is_file()
    };
    Ok(files
        .into_iter()
        .filter(is_foreign)
        .map(|(_, path)| path)
        .collect())
}

pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// There is none for Rust, and for what is no source at all.
pub fn language(path: &Path) -> Option<Language> {
    match extension(path).as_str() {
        "py" => Some(Language::Python),
        "cpp" | "cc" | "cxx" => Some(Language::Cpp),
        _ => None,
    }
}

/// Whether two paths lead to one file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
        || first
            .canonicalize()
            .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

impl Workspace {
    /// The binary of either package that is built from this file.
    pub(super) fn binary_at(&self, path: &Path) -> Option<Source> {
        let binaries = || {
            [&self.solutions]
                .into_iter()
                .chain(&self.helpers)
                .flat_map(|package| package.paths.iter().map(move |entry| (package, entry)))
        };
        // Two binaries may be links to one file.
        let exact = std::path::absolute(path).ok();
        let found = binaries()
            .find(|(_, (_, own))| Some(*own) == exact.as_ref())
            .or_else(|| binaries().find(|(_, (_, own))| is_same_file(own, path)));
        found.and_then(|(package, (name, _))| package.get(name))
    }

    /// The program that a file is, as a helper of this problem.
    pub fn program_at(&self, path: &Path, folder: &Folder) -> Result<Source> {
        let language = if extension(path) != "rs" {
            language(path).unwrap_or(Language::Executable)
        } else if let Some(binary) = self.binary_at(path) {
            return Ok(binary);
        } else {
            let host = self
                .solutions()
                .find(|solution| solution.folder == *folder)
                .context("the problem has no solution")?;
            Language::Rust {
                host: host.source.into(),
            }
        };
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Source {
            name,
            path: std::path::absolute(path)?,
            package: self.solutions.package.clone(),
            language,
        })
    }

    /// The files beside the binaries that have a helper's name.
    pub(super) fn named_like(&self, folder: &Folder, role: Role) -> impl Iterator<Item = &PathBuf> {
        let names = [
            Some(role.binary(folder)),
            folder
                .path
                .file_name()
                .map(|name| format!("{}-{}", name.display(), role.suffix())),
        ];
        self.foreign.iter().filter(move |path| {
            names
                .iter()
                .flatten()
                .any(|name| path.file_stem().is_some_and(|stem| stem == name.as_str()))
        })
    }

    /// A key in the settings comes first, then a Rust binary, then another file of that name.
    pub(super) fn helper(
        &self,
        folder: &Folder,
        settings: &Settings,
        role: Role,
    ) -> Result<Option<Source>> {
        let binary = self
            .helpers
            .as_ref()
            .and_then(|helpers| helpers.get(&role.binary(folder)));
        let beside = || {
            self.named_like(folder, role)
                .find(|path| language(path).is_some())
                .cloned()
        };
        match settings.helper(role).map(|path| folder.path.join(path)) {
            None if binary.is_some() => Ok(binary),
            keyed => keyed
                .or_else(beside)
                .map(|path| self.program_at(&path, folder))
                .transpose(),
        }
    }
}
