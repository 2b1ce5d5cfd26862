//! Turns sources into programs.

pub mod cargo;
mod file;
pub mod freshness;

use crate::engine::layout::{Language, Source};
use crate::engine::process::{self, Bytes};
use crate::engine::program::{Dialect, Program};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use tempfile::TempDir;

/// The main thread's stack on most judges.
pub const STACK: Bytes = Bytes::mib(1024);

/// Is told the name of each crate that Cargo has compiled.
pub static OBSERVER: OnceLock<fn(&str)> = OnceLock::new();

/// How Cargo is to compile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only flags ask for the others")
)]
pub enum Profile {
    /// Optimised, with overflow checks.
    Checked,
    /// As a judge builds it.
    Release,
    Debug,
}

/// The compiler's own messages, one for each error, with their colours.
#[derive(Clone, Debug)]
pub struct CompileError(pub Vec<String>);

/// What a build made.
#[derive(Debug, Default)]
pub struct Built {
    pub programs: BTreeMap<Source, Result<Program, CompileError>>,
    /// Cargo's JSON, one message a line.
    pub messages: String,
    /// The user's files that the build read and, where it failed, their folders.
    pub inputs: BTreeSet<PathBuf>,
    /// For each folder of executables, where our own copies of them are.
    pub held: HashMap<PathBuf, Arc<TempDir>>,
}

impl Profile {
    /// They are defined here, so that they exist in any package and mean the same in each.
    fn arguments(self) -> Vec<String> {
        let (name, settings): (_, &[_]) = match self {
            // `bundle` links these libraries with bare rustc, which takes no other `lto` or `panic`.
            Self::Checked => (
                "kyopro",
                &[
                    "inherits='release'",
                    "overflow-checks=true",
                    "debug-assertions=false",
                    "lto=false",
                    "panic='unwind'",
                ],
            ),
            Self::Release => (
                "release",
                &["overflow-checks=false", "debug-assertions=false"],
            ),
            Self::Debug => (
                "kyopro-debug",
                &[
                    "inherits='dev'",
                    "opt-level=0",
                    "debug=true",
                    "strip=false",
                    "overflow-checks=true",
                    "debug-assertions=true",
                ],
            ),
        };
        let settings = settings
            .iter()
            .map(|setting| format!("--config=profile.{name}.{setting}"));
        [format!("--profile={name}")]
            .into_iter()
            .chain(settings)
            .collect()
    }
}

impl Built {
    /// Builds with one Cargo call for each package. A source that does not compile stops no other.
    pub fn add<'a>(
        &mut self,
        sources: impl IntoIterator<Item = &'a Source>,
        profile: Profile,
    ) -> Result<()> {
        let due: BTreeSet<_> = sources
            .into_iter()
            .filter(|source| !self.programs.contains_key(source))
            .collect();
        let (binaries, files): (Vec<_>, Vec<_>) = due
            .into_iter()
            .partition(|source| source.language == Language::Cargo);
        for package in BTreeSet::from_iter(binaries.iter().map(|source| &source.package)) {
            let sources: Vec<_> = binaries
                .iter()
                .copied()
                .filter(|source| source.package == *package)
                .collect();
            self.inputs.extend(
                sources
                    .iter()
                    .map(|source| source.path.clone())
                    .chain([package.manifest()]),
            );
            cargo::build(package, &sources, profile, self)?;
        }
        for source in files {
            // A helper that cannot be built fails its own problem, and no other.
            if let Err(error) = file::build(source, self) {
                process::interrupt::check()?;
                self.programs.insert(
                    source.clone(),
                    Err(CompileError(vec![crate::engine::text::explain(&error)])),
                );
            }
        }
        Ok(())
    }

    /// A program on its own copy of an executable, so that no later build changes what it runs.
    fn hold(&mut self, source: &Source, executable: &Path, dialect: Dialect) -> Result<Program> {
        let (folder, name) = (
            executable.with_file_name(""),
            executable.file_name().unwrap_or_default(),
        );
        let mut hold = || -> std::io::Result<_> {
            let dir = match self
                .held
                .get(&folder)
                .filter(|dir| !dir.path().join(name).exists())
            {
                Some(dir) => Arc::clone(dir),
                None => Arc::new(TempDir::with_prefix_in(".run-", &folder)?),
            };
            self.held.insert(folder.clone(), Arc::clone(&dir));
            process::hold(executable, &dir.path().join(name), STACK)?;
            Ok(dir)
        };
        let dir = hold()
            .with_context(|| format!("cannot copy {}", crate::engine::text::shown(executable)))?;
        Ok(Program {
            name: source.name.clone(),
            argv: vec![dir.path().join(name).into()],
            dialect,
            source: source.path.clone(),
            held: Some(dir),
        })
    }
}
