//! Finds the workspace, its solutions and its helper programs.
//!
//! This reads the disk and not `cargo metadata`, which would cost as much again as a
//! build with nothing to do.

use crate::text::{self, shown};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

/// Where the package of helper programs is, below the root.
pub const SUPPORT: &str = "tests/support";

/// A Cargo package with its solutions in `src/bin` and their cases in `samples`.
pub struct Workspace {
    pub solutions: Package,
    pub support: Option<Package>,
}

/// A Cargo package and its binaries.
pub struct Package {
    pub dir: PathBuf,
    pub name: String,
    /// The source file of each binary.
    pub sources: BTreeMap<String, PathBuf>,
}

/// What a helper program does for its problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Generator,
    Brute,
    Checker,
    Interactor,
}

/// The parts of a `Cargo.toml` that matter here.
#[derive(Deserialize)]
pub struct Manifest {
    package: Option<Target>,
    #[serde(default)]
    pub bin: Vec<Target>,
    #[serde(default)]
    pub dependencies: toml::Table,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub path: Option<PathBuf>,
}

impl Role {
    pub const ALL: [Self; 4] = [
        Self::Generator,
        Self::Brute,
        Self::Checker,
        Self::Interactor,
    ];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Generator => "gen",
            Self::Brute => "brute",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    /// The name of the binary that plays this role for `problem`.
    pub fn binary(self, problem: &str) -> String {
        format!("{problem}-{}", self.suffix())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Brute => "brute force",
            Self::Checker | Self::Interactor => self.suffix(),
        })
    }
}

impl Workspace {
    /// The nearest package around the current folder that has samples, or else the nearest.
    pub fn discover() -> Result<Self> {
        let here = env::current_dir().context("cannot read the current folder")?;
        let packages = || {
            here.ancestors()
                .filter(|dir| dir.join("Cargo.toml").is_file())
        };
        let with_samples = packages().find(|dir| dir.join("samples").is_dir());
        let root = with_samples
            .or_else(|| packages().next())
            .with_context(|| {
                format!(
                    "{} is not inside a Cargo package\n\
                 kyopro works in a package that has src/bin/<problem>.rs and samples/<problem>/.\n\
                 Change to one, or start one with `cargo new` and then `kyopro new NAME`.",
                    shown(&here)
                )
            })?;
        Self::open(root)
    }

    pub fn open(root: &Path) -> Result<Self> {
        let support = root.join(SUPPORT);
        let has_support = support.join("Cargo.toml").is_file();
        Ok(Self {
            solutions: Package::open(root)?,
            support: has_support.then(|| Package::open(&support)).transpose()?,
        })
    }

    pub fn root(&self) -> &Path {
        &self.solutions.dir
    }

    pub fn samples(&self) -> PathBuf {
        self.root().join("samples")
    }

    /// The problem that `solution` solves: its own name, or that less its last `-suffix`.
    pub fn problem_of<'a>(&self, solution: &'a str) -> &'a str {
        let has_samples = |name| self.samples().join(name).is_dir();
        match solution.rsplit_once('-') {
            Some((stem, _)) if !has_samples(solution) && !stem.is_empty() && has_samples(stem) => {
                stem
            }
            _ => solution,
        }
    }

    /// The name of the helper that plays `role` for `problem`, if there is one.
    pub fn helper(&self, problem: &str, role: Role) -> Option<String> {
        let name = role.binary(problem);
        self.support
            .as_ref()?
            .sources
            .contains_key(&name)
            .then_some(name)
    }
}

impl Package {
    fn open(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        let manifest: Manifest = read_toml(&path)?;
        let package = manifest.package.with_context(|| {
            format!(
                "{} has no [package]; change to the package that holds src/bin",
                shown(&path)
            )
        })?;
        // As in Cargo, an entry names the file it points to, and other files name themselves.
        let entries = manifest.bin.into_iter();
        let mut sources: BTreeMap<_, _> = entries
            .filter_map(|bin| Some((bin.name, dir.join(bin.path?))))
            .filter(|(_, source)| source.is_file())
            .collect();
        let named: HashSet<PathBuf> = sources.values().cloned().collect();
        for (name, path) in list(&dir.join("src/bin"))? {
            let (name, source) = match name.strip_suffix(".rs") {
                Some(stem) => (stem.to_owned(), path),
                None => (name, path.join("main.rs")),
            };
            if !named.contains(&source) && source.is_file() {
                sources.entry(name).or_insert(source);
            }
        }
        Ok(Self {
            dir: dir.to_owned(),
            name: package.name,
            sources,
        })
    }
}

/// The names and paths in a folder, which may be absent, less the hidden files that
/// editors and file managers leave.
pub fn list(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = match fs::read_dir(dir).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => vec![],
        entries => entries.with_context(|| format!("cannot list {}", shown(dir)))?,
    };
    let named = entries.iter().map(|entry| {
        (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        )
    });
    Ok(named.filter(|(name, _)| !name.starts_with('.')).collect())
}

/// Reads a TOML file. An error is one line, which names the file and quotes the faulty line.
pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let source = text::read(path)?;
    toml::from_str(&source).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let index = source
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        let line = text::clip(source.lines().nth(index).unwrap_or_default().trim(), 60);
        anyhow::anyhow!(
            "{}:{}: `{line}`: {}",
            shown(path),
            index + 1,
            error.message()
        )
    })
}
