//! Builds binaries with Cargo.
//!
//! Only an executable that Cargo reports is ever run: after a failed build, the previous
//! one is still in `target/`.

use crate::process;
use crate::text::shown;
use crate::workspace::Package;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// Binaries in one Cargo call: as many as fit on a Windows command line.
const BATCH: usize = 400;

#[derive(Clone, Copy)]
pub enum Profile {
    /// Optimised, with overflow checks.
    Checked,
    /// As a judge builds it.
    Release,
}

/// What a build made.
#[derive(Default)]
pub struct Built {
    pub binaries: BTreeMap<String, Result<PathBuf, CompileError>>,
    /// The libraries that the binaries use, by Cargo's package id.
    pub libraries: BTreeMap<String, Library>,
}

/// The compiler's own messages, one for each error, with their colours.
#[derive(Clone)]
pub struct CompileError(pub Vec<String>);

/// How a library was compiled.
#[derive(Default)]
pub struct Library {
    pub files: Vec<PathBuf>,
    pub features: Vec<String>,
    /// What its build script set.
    pub cfgs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact {
        package_id: String,
        target: Target,
        executable: Option<PathBuf>,
        filenames: Vec<PathBuf>,
        features: Vec<String>,
        fresh: bool,
    },
    #[serde(rename = "compiler-message")]
    Diagnostic { target: Target, message: Diagnostic },
    BuildScriptExecuted {
        package_id: String,
        cfgs: Vec<String>,
    },
}

/// A target, as Cargo's JSON describes it.
#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

impl Profile {
    pub fn from_release_flag(release: bool) -> Self {
        if release {
            Self::Release
        } else {
            Self::Checked
        }
    }
}

impl Target {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }

    pub fn is_library(&self) -> bool {
        ["lib", "rlib", "proc-macro"]
            .iter()
            .any(|kind| self.is(kind))
    }
}

/// A Cargo command, run in the package so that the package's own configuration applies.
pub fn cargo(package: &Package, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .current_dir(&package.dir)
        .args([subcommand, "--quiet", "--color=never"]);
    command
}

/// Builds the named binaries. One that does not compile stops no other.
pub fn build(package: &Package, names: &[&str], profile: Profile) -> Result<Built> {
    let mut built = Built::default();
    for batch in names.chunks(BATCH) {
        let backdated = build_batch(package, batch, profile, &mut built)?;
        if !backdated.is_empty() {
            for source in backdated {
                let touched = File::options()
                    .write(true)
                    .open(&source)
                    .and_then(|file| file.set_modified(SystemTime::now()));
                touched.with_context(|| {
                    format!(
                        "cannot mark {} as changed, for Cargo to build it",
                        shown(&source)
                    )
                })?;
            }
            build_batch(package, batch, profile, &mut built)?;
        }
    }
    Ok(built)
}

/// Returns the sources that Cargo wrongly took for unchanged. It goes by modification
/// times, and `mv first_try.rs maze.rs` brings an old one along.
fn build_batch(
    package: &Package,
    names: &[&str],
    profile: Profile,
    built: &mut Built,
) -> Result<Vec<PathBuf>> {
    let mut command = cargo(package, "build");
    command.args([
        "--keep-going",
        "--message-format=json-diagnostic-rendered-ansi",
    ]);
    command.arg(format!("--package={}", package.name));
    command.args(names.iter().map(|name| format!("--bin={name}")));
    match profile {
        Profile::Release => command.arg("--release"),
        // Defined here, so that it exists in any package.
        Profile::Checked => command.args([
            "--profile=kyopro",
            "--config=profile.kyopro.inherits='release'",
            "--config=profile.kyopro.overflow-checks=true",
        ]),
    };
    let run = process::run_tool(command)?;

    let mut executables = BTreeMap::new();
    let mut errors = BTreeMap::<Option<String>, Vec<String>>::new(); // `None` is any library.
    let mut backdated = vec![];
    for line in BufReader::new(File::open(&run.stdout)?).split(b'\n') {
        // Other kinds of message, and whatever a procedural macro prints, are passed over.
        match serde_json::from_slice(&line?) {
            Ok(Message::CompilerArtifact {
                package_id,
                target,
                executable,
                filenames,
                features,
                fresh,
            }) => {
                if let Some(executable) = executable {
                    let sources = sources_of(&executable).into_iter().chain([target.src_path]);
                    backdated.extend(
                        sources.filter(|source| fresh && placed_after(source, &executable)),
                    );
                    executables.insert(target.name, executable);
                } else if target.is_library() {
                    let library = built.libraries.entry(package_id).or_default();
                    (library.files, library.features) = (filenames, features);
                }
            }
            Ok(Message::Diagnostic { target, message }) if message.level.starts_with("error") => {
                let messages = errors
                    .entry(target.is("bin").then_some(target.name))
                    .or_default();
                messages.extend(message.rendered);
            }
            Ok(Message::BuildScriptExecuted { package_id, cfgs }) => {
                built.libraries.entry(package_id).or_default().cfgs = cfgs;
            }
            Ok(Message::Diagnostic { .. }) | Err(_) => {}
        }
    }
    for &name in names {
        let error = errors.get(&Some(name.to_owned())).or(errors.get(&None));
        let result = match (executables.remove(name), error) {
            (Some(executable), _) => Ok(executable),
            (None, Some(error)) => Err(CompileError(error.clone())),
            (None, None) => bail!(
                "Cargo could not build {name}\n{}",
                run.outcome.stderr_text().trim_end()
            ),
        };
        built.binaries.insert(name.to_owned(), result);
    }
    Ok(backdated)
}

/// The user's files that went into an executable, from the make rule that Cargo writes beside it.
fn sources_of(executable: &Path) -> Vec<PathBuf> {
    let rule = std::fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
    let paths = rule
        .split_once(": ")
        .unwrap_or_default()
        .1
        .replace("\\ ", "\0");
    let paths = paths
        .split_ascii_whitespace()
        .map(|path| PathBuf::from(path.replace('\0', " ")));
    paths.filter(|path| path.is_file()).collect()
}

/// Whether `source` came to its place after `product` was made.
fn placed_after(source: &Path, product: &Path) -> bool {
    let made = product.metadata().and_then(|metadata| metadata.modified());
    let placed = source
        .metadata()
        .and_then(|metadata| process::placed(&metadata));
    matches!((placed, made), (Ok(placed), Ok(made)) if placed > made)
}
