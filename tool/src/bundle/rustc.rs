//! The local compiler, and what it says in JSON.

use super::read::crates::{Crate, CrateId};
use crate::engine::build::{CompileError, config::Config};
use crate::engine::process;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Rustc {
    program: OsString,
    /// Where it is run, so that the workspace's choice of toolchain applies.
    dir: PathBuf,
    pub linker: Option<OsString>,
    pub release: String,
    pub host: String,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    code: Option<Code>,
    rendered: Option<String>,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: PathBuf,
    pub byte_start: usize,
    pub byte_end: usize,
    pub is_primary: bool,
    pub suggested_replacement: Option<String>,
    pub suggestion_applicability: Option<String>,
    pub expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
pub struct Expansion {
    /// Where the macro was called.
    pub span: Span,
}

impl Rustc {
    /// The compiler and the linker that Cargo uses in `dir`.
    pub fn find(dir: &Path) -> Result<Self> {
        let config = Config::at(dir);
        let program = config.rustc();
        let dir = dir.to_owned();
        let (linker, release, host) = Default::default();
        let mut rustc = Self {
            program,
            dir,
            linker,
            release,
            host,
        };
        let mut command = rustc.command();
        command.arg("-vV");
        let (_, version) = process::run_tool(command, |_| {})?;
        let field = |name| {
            version
                .lines()
                .find_map(|line| line.strip_prefix(name))
                .context("`rustc -vV` gave no version")
        };
        (rustc.release, rustc.host) = (field("release: ")?.to_owned(), field("host: ")?.to_owned());
        rustc.linker = config.program(&["target", &rustc.host, "linker"]);
        Ok(rustc)
    }

    pub fn command(&self) -> Command {
        self.command_for(self.program.as_ref())
    }

    /// Clippy takes rustc's arguments, and is installed beside it.
    pub fn clippy(&self) -> Command {
        self.command_for(&Path::new(&self.program).with_file_name("clippy-driver"))
    }

    fn command_for(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.dir);
        // What Cargo tells the tool about itself must not satisfy the solution's `env!`.
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in names
            .filter(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
        command
    }
}

/// The arguments that give rustc these crates, under these names.
pub fn externs<'a>(
    crates: &[Crate],
    named: impl Iterator<Item = (&'a str, CrateId)>,
) -> Vec<String> {
    let folders = crates
        .iter()
        .flat_map(|krate| &krate.files)
        .filter_map(|file| file.parent());
    let folders = std::collections::BTreeSet::from_iter(folders);
    let files = named.flat_map(|(name, id)| {
        crates[id]
            .files
            .iter()
            .map(move |file| format!("--extern={name}={}", file.display()))
    });
    folders
        .iter()
        .map(|dir| format!("-Ldependency={}", dir.display()))
        .chain(files)
        .collect()
}

/// Runs a compiler. It is an error if that fails without a diagnostic.
pub fn diagnostics(mut command: Command) -> Result<Vec<Diagnostic>> {
    command.args(["--error-format=json", "--json=diagnostic-rendered-ansi"]);
    let (outcome, stderr) = process::run_compiler(command)?;
    let said: Vec<Diagnostic> = stderr.lines().flat_map(serde_json::from_str).collect();
    ensure!(
        outcome.succeeded() || said.iter().any(Diagnostic::is_error),
        "rustc failed\n{stderr}"
    );
    Ok(said)
}

/// The last diagnostic of a failure only counts the others.
pub fn errors(said: &[Diagnostic]) -> Option<CompileError> {
    let mut errors: Vec<_> = said.iter().filter(|said| said.is_error()).collect();
    if errors.len() > 1 {
        errors.pop_if(|last| last.spans.is_empty());
    }
    Diagnostic::render(errors)
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    /// The name of its lint, or the number of its error.
    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    pub fn primary_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }

    pub fn render<'a>(said: impl IntoIterator<Item = &'a Self>) -> Option<CompileError> {
        let messages: Vec<_> = said
            .into_iter()
            .filter_map(|said| said.rendered.clone())
            .collect();
        (!messages.is_empty()).then_some(CompileError(messages))
    }
}
