//! Finds a problem's helpers, and names the files that were meant to be one.

use super::package::BINARIES;
use super::standard::SETTINGS;
use super::{
    Folder, Language, PassedOver, Role, SUPPORT, Settings, Source, Survey, Workspace, list,
};
use crate::engine::text::shown;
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

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// There is none for Rust, and for what is no source at all.
fn language(path: &Path) -> Option<Language> {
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
    fn named_like(&self, folder: &Folder, role: Role) -> impl Iterator<Item = &PathBuf> {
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

    /// The files that look like a problem's cases, settings or helpers, and are not used.
    pub fn passed_over(&self, folder: &Folder) -> Vec<PassedOver> {
        let Survey {
            others,
            mut passed_over,
            ..
        } = Survey::of(&folder.path).unwrap_or_default();
        passed_over.extend(self.layout.passed_over(folder));
        let helpers = self
            .problem(folder)
            .map(|problem| problem.helpers)
            .unwrap_or_default();
        let is_used = |path: &Path| {
            helpers
                .values()
                .any(|helper| is_same_file(&helper.path, path))
        };
        for role in Role::ALL {
            let has_its_name = |path: &&PathBuf| {
                let stem = path
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .to_lowercase();
                let is_program = language(path).is_some() || extension(path) == "rs";
                is_program
                    && stem
                        .rsplit(['-', '_'])
                        .next()
                        .is_some_and(|word| word.len() > 2 && role.key().starts_with(word))
            };
            for path in self
                .named_like(folder, role)
                .chain(others.iter().filter(has_its_name))
                .filter(|path| !is_used(path))
            {
                let why = format!(
                    "is not the {role}; name it as `{}` in {} to make it that",
                    role.key(),
                    shown(&folder.path.join(SETTINGS))
                );
                passed_over.push(PassedOver::new(path.parent().unwrap_or(path), path, &why));
            }
        }
        for path in others
            .iter()
            .filter(|path| path.parent() == Some(&folder.path))
        {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_like_settings = name.contains(".toml")
                || [
                    "problem.tml",
                    "problem.txt",
                    "problem.json",
                    "problem.yml",
                    "problem.yaml",
                    "problem",
                ]
                .contains(&name.as_str());
            let is_like_constraints = name.starts_with("constrain")
                && *path != super::standard::file_in(folder, super::standard::CONSTRAINTS);
            if !name.ends_with('~')
                && (is_like_constraints || (is_like_settings && name != SETTINGS))
            {
                let right = if is_like_constraints {
                    super::standard::CONSTRAINTS
                } else {
                    SETTINGS
                };
                passed_over.push(PassedOver::new(
                    &folder.path,
                    path,
                    &format!("is not named {right}"),
                ));
            }
        }
        passed_over
    }
}
