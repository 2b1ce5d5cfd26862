//! What a build is asked for, and what it has made.

use super::{Profile, cargo, file};
use crate::engine::judges::USUAL_STACK;
use crate::engine::layout::{Language, Package, Source};
use crate::engine::process::{self, Bytes, interrupt};
use crate::engine::program::{Dialect, Program};
use crate::engine::text::{explain, shown};
use anyhow::{Context, Result};
use cargo_metadata::Message;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// A program to build. macOS and Windows fix the stack in the executable.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub source: &'a Source,
    pub stack: Bytes,
}

/// The compiler's own messages, one for each error, with their colours.
#[derive(Clone, Debug)]
pub struct CompileError(pub Vec<String>);

#[derive(Debug, Default)]
pub struct Built {
    pub programs: BTreeMap<Source, Result<Program, CompileError>>,
    /// What Cargo said of the libraries and their build scripts.
    pub messages: Vec<Message>,
    /// The user's files that the build read and, where it failed, their folders.
    pub inputs: BTreeSet<PathBuf>,
    /// For each folder of executables, where our own copies of them are.
    held: HashMap<PathBuf, Arc<TempDir>>,
}

impl<'a> From<&'a Source> for Order<'a> {
    fn from(source: &'a Source) -> Self {
        Self {
            source,
            stack: USUAL_STACK,
        }
    }
}

impl Built {
    /// Builds what is not built yet. A source that does not compile stops no other.
    pub fn add<'a>(
        &mut self,
        orders: impl IntoIterator<Item = Order<'a>>,
        profile: Profile,
    ) -> Result<()> {
        let due: BTreeMap<&Source, Order> = orders
            .into_iter()
            .filter(|order| !self.programs.contains_key(order.source))
            .map(|order| (order.source, order))
            .collect();
        let mut binaries = BTreeMap::<&Package, Vec<Order>>::new();
        let mut files = vec![];
        for (source, order) in due {
            self.inputs
                .extend([source.path.clone(), source.package.manifest()]);
            match source.language {
                Language::Cargo => binaries.entry(&source.package).or_default().push(order),
                _ => files.push(source),
            }
        }
        for (package, orders) in binaries {
            cargo::build(package, &orders, profile, self)?;
        }
        for source in files {
            // A helper that cannot be built fails its own problem, and no other.
            let program = file::build(source, self)
                .unwrap_or_else(|error| Err(CompileError(vec![explain(&error)])));
            interrupt::check()?;
            self.programs.insert(source.clone(), program);
        }
        Ok(())
    }

    /// Removes the copies of the executables, for a process that exits without unwinding.
    pub fn tidy(&self) {
        for dir in self.held.values() {
            let _ = std::fs::remove_dir_all(dir.path());
        }
    }

    /// A program on its own copy of an executable, so that no later build changes what it runs.
    pub(super) fn hold(
        &mut self,
        order: Order,
        executable: &Path,
        dialect: Dialect,
    ) -> Result<Program> {
        let folder = executable.with_file_name("");
        let name = executable.file_name().unwrap_or_default();
        let mut hold = || -> std::io::Result<_> {
            let dir = match self.held.get(&folder) {
                Some(dir) if !dir.path().join(name).exists() => Arc::clone(dir),
                _ => Arc::new(TempDir::with_prefix_in(".run-", &folder)?),
            };
            self.held.insert(folder.clone(), Arc::clone(&dir));
            process::hold(executable, &dir.path().join(name), order.stack)?;
            Ok(dir)
        };
        let dir = hold().with_context(|| format!("cannot copy {}", shown(executable)))?;
        let argv = vec![dir.path().join(name).into()];
        Ok(Program {
            held: Some(dir),
            ..Program::new(order.source, argv, dialect)
        })
    }
}
