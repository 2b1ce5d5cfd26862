//! A Cargo package's binaries.
//!
//! This reads the disk and not `cargo metadata`, which would cost as much again as a
//! build with nothing to do.

use super::{list, read_toml};
use crate::engine::text::shown;
use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const BINARIES: &str = "src/bin";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub dir: PathBuf,
    pub name: String,
    /// The root of its Cargo workspace, which may be the package itself.
    pub workspace: PathBuf,
    /// For each profile of that workspace, the packages that it has settings of their own for.
    pub overrides: BTreeMap<String, Vec<String>>,
}

/// What a program is built from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    /// For a file that is no Cargo binary, the package of the solutions.
    pub package: Arc<Package>,
    pub language: Language,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// A binary of its package.
    Cargo,
    /// Any other Rust file. It gets the crates that this solution has.
    Rust {
        host: Box<Source>,
    },
    Cpp,
    Python,
    Executable,
}

#[derive(Debug)]
pub struct Binaries {
    pub package: Arc<Package>,
    pub paths: BTreeMap<String, PathBuf>,
    /// `[package.metadata]`, where other tools keep their settings.
    #[cfg(feature = "cli")]
    pub metadata: Option<toml::Value>,
}

/// The parts of a `Cargo.toml` that matter here.
#[derive(Debug, Deserialize)]
pub struct Manifest {
    package: Option<Target>,
    #[serde(default)]
    pub bin: Vec<Target>,
    workspace: Option<WorkspaceTable>,
    #[serde(default)]
    profile: BTreeMap<String, ProfileTable>,
}

#[derive(Debug, Deserialize)]
struct WorkspaceTable {
    #[serde(default)]
    exclude: Vec<PathBuf>,
}

#[derive(Debug, Deserialize)]
struct ProfileTable {
    #[serde(default)]
    package: BTreeMap<String, IgnoredAny>,
}

#[derive(Debug, Deserialize)]
pub struct Target {
    pub name: String,
    pub path: Option<PathBuf>,
    workspace: Option<PathBuf>,
    #[cfg(feature = "cli")]
    metadata: Option<toml::Value>,
}

pub fn manifest(dir: &Path) -> PathBuf {
    dir.join("Cargo.toml")
}

impl Package {
    pub fn manifest(&self) -> PathBuf {
        manifest(&self.dir)
    }

    /// The folder for what the tool remembers. It may be deleted at any time.
    pub fn state(&self) -> PathBuf {
        self.dir.join("target/kyopro-state")
    }
}

impl Binaries {
    pub fn of(dir: &Path) -> Result<Self> {
        let path = manifest(dir);
        let own: Manifest = read_toml(&path)?;
        let Some(package) = &own.package else {
            bail!(
                "{} has no [package]; change to the package that holds src/bin",
                shown(&path)
            );
        };
        let outer = if own.workspace.is_some() {
            None
        } else {
            outer_workspace(dir, package)
        };
        let (workspace, root) = outer
            .as_ref()
            .map_or((dir, &own), |(dir, root)| (dir, root));
        let overrides = root
            .profile
            .iter()
            .map(|(name, profile)| (name.clone(), profile.package.keys().cloned().collect()));
        Ok(Self {
            package: Arc::new(Package {
                dir: dir.to_owned(),
                name: package.name.clone(),
                workspace: workspace.to_owned(),
                overrides: overrides.collect(),
            }),
            paths: binary_paths(dir, &own.bin)?,
            #[cfg(feature = "cli")]
            metadata: package.metadata.clone(),
        })
    }

    pub fn get(&self, name: &str) -> Option<Source> {
        Some(Source {
            name: name.to_owned(),
            path: self.paths.get(name)?.clone(),
            package: self.package.clone(),
            language: Language::Cargo,
        })
    }
}

/// The workspace around a package, found as Cargo finds it.
fn outer_workspace(dir: &Path, package: &Target) -> Option<(PathBuf, Manifest)> {
    let named = package.workspace.iter().map(|path| dir.join(path));
    let above = dir.ancestors().skip(1).map(Path::to_owned);
    named.chain(above).find_map(|root| {
        let outer: Manifest = read_toml(&manifest(&root)).ok()?;
        let excluded = &outer.workspace.as_ref()?.exclude;
        let is_excluded = excluded.iter().any(|path| dir.starts_with(root.join(path)));
        (!is_excluded).then_some((root, outer))
    })
}

/// As in Cargo, an entry names the file that it points to, and other files name themselves.
fn binary_paths(dir: &Path, entries: &[Target]) -> Result<BTreeMap<String, PathBuf>> {
    let mut paths: BTreeMap<_, _> = entries
        .iter()
        .filter_map(|bin| Some((bin.name.clone(), dir.join(bin.path.as_ref()?))))
        .filter(|(_, source)| source.is_file())
        .collect();
    let named: HashSet<PathBuf> = paths.values().cloned().collect();
    for (name, path) in list(&dir.join(BINARIES))? {
        let (name, source) = match name.strip_suffix(".rs") {
            Some(stem) => (stem.to_owned(), path),
            None => (name, path.join("main.rs")),
        };
        if !named.contains(&source) && source.is_file() {
            paths.entry(name).or_insert(source);
        }
    }
    Ok(paths)
}
