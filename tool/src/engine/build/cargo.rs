//! Builds binaries with Cargo.
//!
//! Only an executable that Cargo reports is ever run, and only once its content is known to
//! be that of its sources.

use super::freshness::{self, Product};
use super::{Built, CompileError, OBSERVER, Profile, STACK};
use crate::engine::layout::{Package, Source, list};
use crate::engine::process::{self, interrupt};
use crate::engine::program::{Dialect, Program};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

/// Binaries in one Cargo call: as many as fit on a Windows command line.
const BATCH: usize = 400;
/// How often Cargo is run before a build that never comes out current is given up.
const ATTEMPTS: usize = 12;

#[derive(Debug, Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(super) enum Message {
    CompilerArtifact(Artifact),
    CompilerMessage { target: Target, message: Diagnostic },
}

#[derive(Debug, Deserialize)]
pub(super) struct Artifact {
    pub package_id: String,
    pub target: Target,
    pub filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    fresh: bool,
}

#[derive(Debug, Deserialize)]
pub(super) struct Target {
    pub name: String,
    pub kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Debug, Deserialize)]
pub(super) struct Diagnostic {
    level: String,
    rendered: Option<String>,
    code: Option<serde::de::IgnoredAny>,
    spans: Vec<Span>,
}

#[derive(Debug, Deserialize)]
struct Span {
    file_name: PathBuf,
}

/// The building of some binaries of one package.
#[derive(Debug)]
struct Job<'a> {
    package: &'a Package,
    profile: Profile,
    pending: Vec<&'a Source>,
    started: SystemTime,
    /// The executables that Cargo has compiled, and that are not recorded yet.
    compiled: HashSet<PathBuf>,
    /// The products that have been found stale, and deleted.
    evicted: HashSet<PathBuf>,
}

/// A Cargo command, run in the package so that the package's own configuration applies.
pub fn command(package: &Package, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .current_dir(&package.dir)
        .args([subcommand, "--quiet", "--color=never"]);
    command
}

pub(super) fn build(
    package: &Package,
    sources: &[&Source],
    profile: Profile,
    built: &mut Built,
) -> Result<()> {
    // Cargo passes a flag for the linker to one binary at a time.
    for batch in sources.chunks(if process::link_stack(STACK).is_some() {
        1
    } else {
        BATCH
    }) {
        let mut job = Job {
            package,
            profile,
            pending: batch.to_vec(),
            started: SystemTime::now(),
            compiled: HashSet::new(),
            evicted: HashSet::new(),
        };
        for attempt in 1.. {
            job.attempt(built)?;
            let Some(first) = job.pending.first() else {
                break;
            };
            ensure!(
                attempt < ATTEMPTS,
                "{} changes while it is built; is another build using the same target folder?",
                first.name
            );
        }
    }
    Ok(())
}

/// Tells the observer of each crate that is compiled.
fn observer() -> impl FnMut(&[u8]) + Send {
    let mut line = vec![];
    move |bytes| {
        let Some(observe) = OBSERVER.get() else {
            return;
        };
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n")
                && let Ok(Message::CompilerArtifact(artifact @ Artifact { fresh: false, .. })) =
                    serde_json::from_slice(&std::mem::take(&mut line))
                && artifact.target.kind != ["custom-build"]
            {
                observe(&artifact.target.name);
            }
        }
    }
}

impl Job<'_> {
    fn command(&self) -> Command {
        let link = process::link_stack(STACK);
        let mut command = command(self.package, if link.is_some() { "rustc" } else { "build" });
        command.args([
            "--keep-going",
            "--message-format=json-diagnostic-rendered-ansi",
        ]);
        command
            .arg(format!("--package={}", self.package.name))
            .args(self.profile.arguments());
        command.args(
            self.pending
                .iter()
                .map(|source| format!("--bin={}", source.name)),
        );
        command.args(link.into_iter().flat_map(|flag| ["--".into(), flag]));
        command
    }

    /// Runs Cargo once, and settles the binaries that it can.
    fn attempt(&mut self, built: &mut Built) -> Result<()> {
        let (outcome, messages) = process::run_tool(self.command(), observer())?;
        let (mut artifacts, mut errors, mut library_errors) =
            (vec![], BTreeMap::<_, Vec<_>>::new(), vec![]);
        // Other kinds of message, and whatever a procedural macro prints, are passed over.
        for message in messages.lines().flat_map(serde_json::from_str) {
            match message {
                Message::CompilerArtifact(artifact) if artifact.package_id.starts_with("path+") => {
                    artifacts.push(artifact)
                }
                Message::CompilerMessage { target, message }
                    if message.level.starts_with("error") =>
                {
                    // What mends it is likely to be beside one of these files.
                    let files = message.spans.iter().filter_map(|span| {
                        self.package
                            .dir
                            .ancestors()
                            .map(|dir| dir.join(&span.file_name))
                            .find(|file| file.exists())
                    });
                    built.inputs.extend(
                        files
                            .chain([target.src_path])
                            .filter_map(|file| Some(file.parent()?.to_owned())),
                    );
                    if target.kind == ["bin"] {
                        errors.entry(target.name).or_default()
                    } else {
                        &mut library_errors
                    }
                    .push(message);
                }
                _ => {}
            }
        }
        let (binaries, libraries): (Vec<_>, Vec<_>) = artifacts
            .iter()
            .partition(|artifact| artifact.target.kind == ["bin"]);
        self.compiled.extend(
            binaries
                .iter()
                .filter(|binary| !binary.fresh)
                .filter_map(|binary| binary.executable.clone()),
        );
        let mut stale = vec![];
        for library in libraries {
            stale.extend(
                Some(self.check_library(library, built)?).filter(|files| !files.is_empty()),
            );
        }
        if !stale.is_empty() {
            return self.evict(stale);
        }
        built.messages += &messages;
        // No other Cargo may put its own binary of the same name in the place of ours.
        let folder = binaries
            .first()
            .and_then(|binary| binary.executable.as_ref()?.parent());
        let lock = folder
            .filter(|_| outcome.succeeded())
            .map(lock)
            .transpose()?;
        for source in std::mem::take(&mut self.pending) {
            let executable = binaries
                .iter()
                .find(|binary| binary.target.name == source.name)
                .and_then(|binary| binary.executable.as_ref());
            let said = errors.get(&source.name).unwrap_or(&library_errors);
            let rendered = || {
                said.iter()
                    .filter_map(|error| error.rendered.clone())
                    .collect::<Vec<_>>()
            };
            let result = match executable {
                // Cargo lists a binary's sources only after a build in which nothing failed.
                Some(executable) => match outcome
                    .succeeded()
                    .then(|| self.take(source, executable, built, &mut stale))
                    .transpose()?
                    .flatten()
                {
                    Some(program) => Ok(program),
                    None => {
                        self.pending.push(source);
                        continue;
                    }
                },
                None if said
                    .iter()
                    .any(|error| error.code.is_some() || !error.spans.is_empty()) =>
                {
                    Err(CompileError(rendered()))
                }
                // An error that is nowhere in the code, such as the linker's, is the machine's.
                None => bail!(
                    "Cargo could not build {}\n{}{}",
                    source.name,
                    anstream::adapter::strip_str(&rendered().concat()),
                    outcome.stderr_text().trim_end()
                ),
            };
            built.programs.insert(source.clone(), result);
        }
        drop(lock);
        self.evict(stale)
    }

    /// Returns the files of a library of the user's, if they are stale.
    fn check_library(&self, library: &Artifact, built: &mut Built) -> Result<Vec<PathBuf>> {
        let (Some(file), main) = (library.filenames.first(), &library.target.src_path) else {
            return Ok(vec![]);
        };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let rules = [stem.strip_prefix("lib").unwrap_or(&stem), &stem]
            .map(|stem| file.with_file_name(format!("{stem}.d")));
        // A build script has a folder to itself, and another name than its rule.
        let folder = if library.target.kind == ["custom-build"] {
            list(&file.with_file_name(""))?
        } else {
            vec![]
        };
        let rules = Vec::from_iter(
            rules.into_iter().chain(
                folder
                    .into_iter()
                    .filter(|(name, _)| name.ends_with(".d"))
                    .map(|(_, rule)| rule),
            ),
        );
        let Some(inputs) = rules
            .iter()
            .find_map(|rule| freshness::listed(rule, |paths| freshness::base_of(main, paths)))
        else {
            return Ok(vec![]);
        };
        built.inputs.extend(inputs.iter().cloned());
        let product = Product {
            file,
            record: file.with_extension("sources"),
            inputs: &inputs,
        };
        if !library.fresh {
            product.record(self.started)?;
        } else if !product.is_current() {
            return Ok(library.filenames.clone());
        }
        Ok(vec![])
    }

    /// A binary's own copy, unless the executable is stale or another package's.
    fn take(
        &mut self,
        source: &Source,
        executable: &Path,
        built: &mut Built,
        stale: &mut Vec<Vec<PathBuf>>,
    ) -> Result<Option<Program>> {
        let Some(inputs) = freshness::listed(&executable.with_extension("d"), |paths| {
            freshness::base_of(&source.path, paths)
        }) else {
            self.compiled.remove(executable); // What it compiled may have been overwritten.
            return Ok(None);
        };
        built.inputs.extend(inputs.iter().cloned());
        let record =
            executable.with_file_name(format!(".{}.{}.sources", self.package.name, source.name));
        let product = Product {
            file: executable,
            record,
            inputs: &inputs,
        };
        if self.compiled.remove(executable) {
            product.record(self.started)?;
        } else if !product.is_current() {
            // Cargo copies the executable from here, where its name ends in a hash.
            let is_original =
                |name: &str| name.split(['-', '.']).next() == Some(&source.name.replace('-', "_"));
            let originals = list(&executable.with_file_name("deps"))?
                .into_iter()
                .filter(|(name, _)| is_original(name) && !name.ends_with(".d"));
            stale.push(
                [executable.to_owned()]
                    .into_iter()
                    .chain(originals.map(|(_, path)| path))
                    .collect(),
            );
            return Ok(None);
        }
        let dialect = if self.profile == Profile::Debug {
            Dialect::Debug
        } else {
            Dialect::Plain
        };
        built.hold(source, executable, dialect).map(Some)
    }

    /// Makes Cargo compile these products again. The user's files are not touched.
    fn evict(&mut self, stale: Vec<Vec<PathBuf>>) -> Result<()> {
        let mut persists = false;
        for files in stale {
            persists |= !self.evicted.insert(files[0].clone());
            files.iter().for_each(|file| drop(fs::remove_file(file)));
        }
        if persists {
            let mut clean = command(self.package, "clean");
            clean
                .arg(format!("--package={}", self.package.name))
                .args(self.profile.arguments());
            process::run_tool(clean, |_| {})?;
        }
        Ok(())
    }
}

/// Cargo's own lock on a profile's folder.
fn lock(folder: &Path) -> Result<File> {
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join(".cargo-lock"))
        .context("cannot lock the target folder")?;
    // Cargo, too, does without where the file system has no locks.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        interrupt::check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}
