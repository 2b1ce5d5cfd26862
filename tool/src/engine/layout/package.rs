//! A Cargo package's binaries.
//!
//! This reads the disk and not `cargo metadata`, which would cost as much again as a
//! build with nothing to do.

use super::{list, read_toml};
use crate::engine::text::shown;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub const BINARIES: &str = "src/bin";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub dir: PathBuf,
    pub name: String,
}

/// What a program is built from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    /// For a file that is no Cargo binary, the package of the solutions.
    pub package: Package,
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
    pub package: Package,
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
}

#[derive(Debug, Deserialize)]
pub struct Target {
    pub name: String,
    pub path: Option<PathBuf>,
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
        let manifest: Manifest = read_toml(&path)?;
        let package = manifest.package.with_context(|| {
            format!(
                "{} has no [package]; change to the package that holds src/bin",
                shown(&path)
            )
        })?;
        // As in Cargo, an entry names the file it points to, and other files name themselves.
        let entries = manifest.bin.into_iter();
        let mut paths: BTreeMap<_, _> = entries
            .filter_map(|bin| Some((bin.name, dir.join(bin.path?))))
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
        let (dir, name) = (dir.to_owned(), package.name);
        Ok(Self {
            package: Package { dir, name },
            #[cfg(feature = "cli")]
            metadata: package.metadata,
            paths,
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
