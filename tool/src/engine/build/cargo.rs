//! Builds binaries with Cargo.
//!
//! Only an executable that Cargo reports is ever run: after a failed build, the previous
//! one is still in `target/`.

use super::{Built, CompileError, Profile};
use crate::engine::layout::{Package, Source};
use crate::engine::process;
use crate::engine::program::Program;
use crate::engine::text::shown;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// Binaries in one Cargo call: as many as fit on a Windows command line.
const BATCH: usize = 400;

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact {
        target: Target,
        executable: PathBuf,
        fresh: bool,
    },
    CompilerMessage {
        target: Target,
        message: Diagnostic,
    },
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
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
    for batch in sources.chunks(BATCH) {
        let backdated = build_batch(package, batch, profile, built)?;
        for source in &backdated {
            let file = File::options().write(true).open(source);
            file.and_then(|file| file.set_modified(SystemTime::now()))
                .with_context(|| {
                    format!(
                        "cannot mark {} as changed, for Cargo to build it",
                        shown(source)
                    )
                })?;
        }
        if !backdated.is_empty() {
            build_batch(package, batch, profile, built)?;
        }
    }
    Ok(())
}

/// Returns the sources that Cargo wrongly took for unchanged. It goes by modification
/// times, and `mv first_try.rs maze.rs` brings an old one along.
fn build_batch(
    package: &Package,
    sources: &[&Source],
    profile: Profile,
    built: &mut Built,
) -> Result<Vec<PathBuf>> {
    let mut command = command(package, "build");
    command.args([
        "--keep-going",
        "--message-format=json-diagnostic-rendered-ansi",
    ]);
    command.arg(format!("--package={}", package.name));
    command.args(
        sources
            .iter()
            .map(|source| format!("--bin={}", source.name)),
    );
    command.args(profile.0);
    let run = process::run_tool(command)?;
    let messages = String::from_utf8_lossy(&std::fs::read(&run.stdout)?).into_owned();

    let mut executables = BTreeMap::new();
    let mut errors = BTreeMap::<String, Vec<String>>::new();
    let (mut library_errors, mut backdated) = (vec![], vec![]);
    // Other kinds of message, and whatever a procedural macro prints, are passed over.
    for message in messages.lines().flat_map(serde_json::from_str) {
        match message {
            Message::CompilerArtifact {
                target,
                executable,
                fresh,
            } => {
                let sources = sources_of(&executable).into_iter().chain([target.src_path]);
                backdated
                    .extend(sources.filter(|source| fresh && placed_after(source, &executable)));
                executables.insert(target.name, executable);
            }
            Message::CompilerMessage { message, .. } if !message.level.starts_with("error") => {}
            Message::CompilerMessage { target, message } if target.kind == ["bin"] => {
                errors
                    .entry(target.name)
                    .or_default()
                    .extend(message.rendered);
            }
            Message::CompilerMessage { message, .. } => library_errors.extend(message.rendered),
        }
    }
    for &source in sources {
        let name = &source.name;
        let result = match (
            executables.remove(name),
            errors.get(name).unwrap_or(&library_errors),
        ) {
            (Some(executable), _) => Ok(Program::new(name, executable)),
            (None, errors) if !errors.is_empty() => Err(CompileError(errors.clone())),
            (None, _) => bail!(
                "Cargo could not build {name}\n{}",
                run.outcome.stderr_text().trim_end()
            ),
        };
        built.programs.insert(source.clone(), result);
    }
    built.messages += &messages;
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
