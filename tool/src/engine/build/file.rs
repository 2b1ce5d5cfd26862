//! Makes a program of a file that is no Cargo binary: Rust, C++, Python or an executable.

use super::cargo::{self, Message};
use super::freshness::{self, Product};
use super::{Built, CompileError, Profile};
use crate::engine::layout::{Language, Source};
use crate::engine::process;
use crate::engine::program::{Dialect, Program};
use crate::engine::text::{digest, shown};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

/// Every program that is built on testlib has this message in it.
const TESTLIB: &[u8] = b"wrong output format";

pub(super) fn build(source: &Source, built: &mut Built) -> Result<()> {
    built.inputs.insert(source.path.clone());
    ensure!(source.path.is_file(), "{} is missing", shown(&source.path));
    let (executable, error) = match &source.language {
        Language::Python => {
            let argv = [
                python(source)?,
                "-BXutf8".into(),
                source.path.clone().into(),
            ]
            .into();
            let program = Program {
                name: source.name.clone(),
                argv,
                dialect: Dialect::Python,
                source: source.path.clone(),
                held: None,
            };
            built.programs.insert(source.clone(), Ok(program));
            return Ok(());
        }
        Language::Cpp => compile(source, &[], built, || cpp(source))?,
        Language::Rust { host } => {
            built.add([&**host], Profile::Checked)?;
            let libraries = built
                .messages
                .lines()
                .flat_map(serde_json::from_str)
                .filter_map(|message| match message {
                    Message::CompilerArtifact(artifact) if artifact.target.kind != ["bin"] => {
                        Some((
                            artifact.package_id,
                            artifact.target.kind != ["custom-build"],
                            artifact.filenames,
                        ))
                    }
                    _ => None,
                });
            let libraries = Vec::from_iter(
                libraries
                    .filter(|(_, is_library, _)| *is_library)
                    .flat_map(|(id, _, files)| {
                        files.into_iter().map(move |file| (file, id.clone()))
                    })
                    .collect::<std::collections::BTreeMap<_, _>>(),
            );
            let files: Vec<_> = libraries.iter().map(|(file, _)| file.as_path()).collect();
            compile(source, &files, built, || rust(source, &libraries))?
        }
        Language::Executable | Language::Cargo => (source.path.clone(), None),
    };
    let result = match error {
        Some(error) => Err(error),
        None => {
            let is_testlib = fs::read(&executable)?
                .windows(TESTLIB.len())
                .any(|bytes| bytes == TESTLIB);
            let dialect = if is_testlib {
                Dialect::Testlib
            } else {
                Dialect::Plain
            };
            Ok(match source.language {
                // It may look for its own files beside itself.
                Language::Executable => Program {
                    name: source.name.clone(),
                    argv: vec![executable.into()],
                    dialect,
                    source: source.path.clone(),
                    held: None,
                },
                _ => built.hold(source, &executable, dialect)?,
            })
        }
    };
    built.programs.insert(source.clone(), result);
    Ok(())
}

/// Compiles unless the file, what it includes and `libraries` are as they were the last time.
fn compile(
    source: &Source,
    libraries: &[&Path],
    built: &mut Built,
    compiler: impl Fn() -> Result<Command>,
) -> Result<(PathBuf, Option<CompileError>)> {
    let versions: Vec<_> = libraries
        .iter()
        .map(|file| file.metadata().and_then(|file| file.modified()).ok())
        .collect();
    let dir = source.package.state().join(format!(
        "helpers/{:x}",
        digest((&source.path, env::var_os("CXX")))
    ));
    let (file, rule) = (
        dir.join(format!("main{}", env::consts::EXE_SUFFIX)),
        dir.join("main.d"),
    );
    let record = dir.join(format!("{:x}.sources", digest(versions)));
    let listed = || {
        freshness::listed(&rule, |_| Some(source.package.dir.clone()))
            .unwrap_or(vec![source.path.clone()])
    };
    fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", shown(&dir)))?;
    let turn = fs::File::create(dir.join("lock"))?;
    turn.lock()?;
    if !(Product {
        file: &file,
        record: record.clone(),
        inputs: &listed(),
    })
    .is_current()
    {
        let (started, mut command) = (SystemTime::now(), compiler()?);
        let _ = fs::remove_file(&file); // A run may hold a link to it.
        command
            .current_dir(&source.package.dir)
            .arg(&source.path)
            .arg("-o")
            .arg(&file);
        let (outcome, stderr) = process::run_compiler(command)?;
        if !outcome.succeeded() {
            let lines: Vec<_> = stderr
                .lines()
                .take(30)
                .map(crate::engine::text::visible)
                .collect();
            return Ok((file, Some(CompileError(vec![lines.join("\n")]))));
        }
        Product {
            file: &file,
            record,
            inputs: &listed(),
        }
        .record(started)?;
    }
    built.inputs.extend(listed());
    Ok((file, None))
}

/// The first of these programs that runs with `arguments`, and what it printed.
fn installed(
    variable: &str,
    usual: &[&str],
    arguments: &[&str],
    source: &Source,
) -> Result<(OsString, String)> {
    let names = env::var_os(variable).map_or_else(
        || usual.iter().map(OsString::from).collect(),
        |name| vec![name],
    );
    let found = names.iter().find_map(|name| {
        let mut command = Command::new(name);
        command.args(arguments).current_dir(&source.package.dir);
        let (outcome, stdout) = process::run_tool(command, |_| {}).ok()?;
        outcome.succeeded().then(|| (name.clone(), stdout))
    });
    process::interrupt::check()?;
    found.with_context(|| {
        let names: Vec<_> = names.iter().map(|name| name.to_string_lossy()).collect();
        format!(
            "{} needs {}, which is not installed; install it, or name yours in {variable}",
            shown(&source.path),
            names.join(" or ")
        )
    })
}

/// The interpreter itself, since a version manager's shim would slow every run.
fn python(source: &Source) -> Result<OsString> {
    let (name, path) = installed(
        "PYTHON",
        &["python3", "python", "py"],
        &["-Xutf8", "-c", "import sys; print(sys.executable)"],
        source,
    )?;
    Ok(if Path::new(path.trim()).is_file() {
        path.trim().into()
    } else {
        name
    })
}

fn cpp(source: &Source) -> Result<Command> {
    let mut command =
        Command::new(installed("CXX", &["g++", "clang++", "c++"], &["--version"], source)?.0);
    command.args(["-std=gnu++2b", "-O2", "-w", "-MMD"]);
    Ok(command)
}

/// rustc with the package's own dependencies and library. `libraries` has each built file with
/// its package's id.
fn rust(source: &Source, libraries: &[(PathBuf, String)]) -> Result<Command> {
    let mut metadata = cargo::command(&source.package, "metadata");
    metadata.args([
        "--format-version=1",
        "--filter-platform",
        &host_platform(source)?,
    ]);
    let (outcome, stdout) = process::run_tool(metadata, |_| {})?;
    let metadata: Value = serde_json::from_str(&stdout)
        .with_context(|| format!("`cargo metadata` failed\n{}", outcome.stderr_text()))?;
    let among = |list: &Value, key: &str, value: &Value| {
        list.as_array()
            .into_iter()
            .flatten()
            .find(|entry| entry[key] == *value)
            .cloned()
            .unwrap_or_default()
    };
    let root = &metadata["resolve"]["root"];
    let (package, node) = (
        among(&metadata["packages"], "id", root),
        among(&metadata["resolve"]["nodes"], "id", root),
    );
    let own = among(&package["targets"], "kind", &["lib"].into());
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.args([
        "-O",
        "-Coverflow-checks",
        "-Awarnings",
        "--crate-name=main",
        "--emit=link,dep-info",
    ]);
    command.arg(format!(
        "--edition={}",
        package["edition"].as_str().unwrap_or("2021")
    ));
    for (file, id) in libraries {
        command.args(
            file.parent()
                .map(|dir| format!("-Ldependency={}", dir.display())),
        );
        let dependency = if root == id {
            own.clone()
        } else {
            among(&node["deps"], "pkg", &id.as_str().into())
        };
        command.args(
            dependency["name"]
                .as_str()
                .map(|name| format!("--extern={}={}", name.replace('-', "_"), file.display())),
        );
    }
    Ok(command)
}

/// Without it, Cargo would download the crates of other platforms.
fn host_platform(source: &Source) -> Result<String> {
    let (_, version) = installed("CARGO", &["cargo"], &["-vV"], source)?;
    Ok(version
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .context("`cargo -vV` names no host")?
        .to_owned())
}
