//! Makes a program of a file that is no Cargo binary: Rust, C++, Python or an executable.

use super::freshness::{self, Product};
use super::{Built, CompileError, Profile, rustc};
use crate::engine::layout::{Language, Source};
use crate::engine::process::{self, interrupt};
use crate::engine::program::{Dialect, Program};
use crate::engine::text::{digest, shown, visible_lines};
use anyhow::{Context, Result, bail, ensure};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

/// The lines of a C++ compiler's complaint that are shown.
const ERROR_LINES: usize = 30;

/// A program that runs or compiles helpers, with its first arguments.
#[derive(Debug)]
struct Tool(Vec<String>);

pub(super) fn build(source: &Source, built: &mut Built) -> Result<Result<Program, CompileError>> {
    ensure!(source.path.is_file(), "{} is missing", shown(&source.path));
    let compiled = match &source.language {
        Language::Python => return Ok(Ok(python(source)?)),
        Language::Cpp => compile(source, env::var_os("CXX"), built, || cpp(source))?,
        Language::Rust { host } => compile_rust(source, host, built)?,
        // It is not copied, since it may look for its own files beside itself.
        Language::Executable | Language::Cargo => {
            let argv = vec![source.path.clone().into()];
            return Ok(Ok(Program::new(
                source,
                argv,
                Dialect::of_file(&source.path)?,
            )));
        }
    };
    Ok(match compiled {
        Ok(executable) => {
            Ok(built.hold(source.into(), &executable, Dialect::of_file(&executable)?)?)
        }
        Err(error) => Err(error),
    })
}

fn compile_rust(
    source: &Source,
    host: &Source,
    built: &mut Built,
) -> Result<Result<PathBuf, CompileError>> {
    // The host may have been built with another profile, whose libraries rustc could not link.
    let mut crates = Built::default();
    crates.add([host.into()], Profile::Checked)?;
    let libraries = rustc::libraries(&host.package, &crates.messages)?;
    let files = libraries.values().flat_map(|library| &library.filenames);
    let modified = |file| fs::metadata(file).and_then(|file| file.modified()).ok();
    let versions = Vec::from_iter(files.map(modified));
    built.inputs.extend(crates.inputs);
    compile(source, versions, built, || {
        rustc::command(&source.package, &libraries)
    })
}

/// Compiles, unless the file, what it includes and `setting` are as they were the last time.
fn compile(
    source: &Source,
    setting: impl Hash,
    built: &mut Built,
    compiler: impl Fn() -> Result<Command>,
) -> Result<Result<PathBuf, CompileError>> {
    let package = &source.package;
    let dir = package
        .state()
        .join(format!("helpers/{:x}", digest(&source.path)));
    let _turn = interrupt::lock(&dir.join("lock"))?;
    let product = || Product {
        file: dir.join(format!("main{}", env::consts::EXE_SUFFIX)),
        record: dir.join(format!("{:x}.sources", digest(&setting))),
        inputs: freshness::listed(&dir.join("main.d"), &package.dir).unwrap_or_default(),
    };
    let old = product();
    if old.inputs.is_empty() || !old.is_current() {
        let started = SystemTime::now();
        let mut command = compiler()?;
        let _ = fs::remove_file(&old.file); // A run may hold a link to it.
        command
            .current_dir(&package.dir)
            .arg(&source.path)
            .arg("-o")
            .arg(&old.file);
        let (outcome, stderr) = process::run_compiler(command)?;
        if !outcome.succeeded() {
            return Ok(Err(CompileError(vec![visible_lines(
                stderr.lines().take(ERROR_LINES),
            )])));
        }
        product().record(started)?;
    }
    built.inputs.extend(product().inputs);
    Ok(Ok(old.file))
}

impl Tool {
    /// The one that `variable` names, or else the first of the usual ones that runs with
    /// `arguments`. It comes with what it printed.
    fn find(
        variable: &str,
        usual: &[&str],
        arguments: &[&str],
        source: &Source,
    ) -> Result<(Self, String)> {
        let named = env::var(variable)
            .ok()
            .filter(|value| !value.trim().is_empty());
        let candidates = named.as_deref().map_or(usual.to_vec(), |value| vec![value]);
        for candidate in &candidates {
            let tool = Self::parse(candidate)
                .with_context(|| format!("{variable} has an unclosed quote"))?;
            let mut command = tool.command();
            command.args(arguments).current_dir(&source.package.dir);
            if let Ok((outcome, stdout)) = process::run_tool(command, |_| {})
                && outcome.succeeded()
            {
                return Ok((tool, stdout));
            }
        }
        interrupt::check()?;
        bail!(
            "{} needs {}, which is not installed; install it, or name yours in {variable}",
            shown(&source.path),
            candidates.join(" or ")
        )
    }

    /// Splits it into words as make's shell would, unless all of it is a file's path.
    fn parse(line: &str) -> Option<Self> {
        if Path::new(line).is_file() {
            return Some(Self(vec![line.to_owned()]));
        }
        shlex::split(line)
            .filter(|words| !words.is_empty())
            .map(Self)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]);
        command
    }
}

fn python(source: &Source) -> Result<Program> {
    let question = ["-Xutf8", "-c", "import sys; print(sys.executable)"];
    let (Tool(mut words), interpreter) =
        Tool::find("PYTHON", &["python3", "python", "py"], &question, source)?;
    // A version manager's shim would slow every run.
    if words.len() == 1 && Path::new(interpreter.trim()).is_file() {
        words[0] = interpreter.trim().to_owned();
    }
    words.extend(["-BXutf8", "-c", include_str!("launch.py")].map(str::to_owned));
    let argv = words
        .into_iter()
        .map(Into::into)
        .chain([source.path.clone().into()]);
    Ok(Program::new(source, argv.collect(), Dialect::Python))
}

fn cpp(source: &Source) -> Result<Command> {
    let (compiler, _) = Tool::find("CXX", &["g++", "clang++", "c++"], &["--version"], source)?;
    let mut command = compiler.command();
    if !compiler.0.iter().any(|word| word.starts_with("-std=")) {
        command.arg("-std=gnu++2b");
    }
    command.args(["-O2", "-w", "-MMD"]);
    Ok(command)
}
