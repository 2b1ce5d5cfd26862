//! The local compiler, and what it says.

use super::crates::{CrateId, Crates};
use crate::engine::build::CompileError;
use crate::engine::build::rustc::Rustc;
use crate::engine::process;
use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::Command;

impl Rustc {
    /// Runs this compiler, or one that takes its arguments, outside Cargo.
    pub(super) fn bare(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env_remove("RUSTC_BOOTSTRAP");
        // What Cargo tells the tool about itself must not reach the solution.
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in names.filter(|name| name.starts_with("CARGO_")) {
            if name != "CARGO_HOME" {
                command.env_remove(name);
            }
        }
        command
    }

    pub(super) fn clippy(&self) -> Command {
        self.bare(&self.program.with_file_name("clippy-driver"))
    }
}

/// The arguments that give rustc these crates, under these names.
pub fn externs<'a>(
    crates: &Crates,
    named: impl Iterator<Item = (&'a str, CrateId)>,
) -> Vec<String> {
    let files = crates.ids().flat_map(|id| &crates[id].files);
    let folders = BTreeSet::from_iter(files.filter_map(|file| file.parent()));
    let mut arguments = Vec::from_iter(
        folders
            .iter()
            .map(|dir| format!("-Ldependency={}", dir.display())),
    );
    for (name, id) in named {
        let files = crates[id].files.iter();
        arguments.extend(files.map(|file| format!("--extern={name}={}", file.display())));
    }
    arguments
}

/// Runs a compiler. It is an error if that fails without a diagnostic.
pub fn diagnostics(mut command: Command) -> Result<Vec<Diagnostic>> {
    command.args(["--error-format=json", "--json=diagnostic-rendered-ansi"]);
    let (outcome, stderr) = process::run_compiler(command)?;
    let said: Vec<Diagnostic> = stderr.lines().flat_map(serde_json::from_str).collect();
    ensure!(
        outcome.succeeded() || said.iter().any(is_error),
        "rustc failed\n{stderr}"
    );
    Ok(said)
}

pub fn is_error(said: &Diagnostic) -> bool {
    matches!(said.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// The name of its lint, or the number of its error.
pub fn code(said: &Diagnostic) -> &str {
    said.code.as_ref().map_or("", |code| &code.code)
}

pub fn errors(said: Vec<Diagnostic>) -> Option<CompileError> {
    let mut errors = Vec::from_iter(said.into_iter().filter(is_error));
    // The last of several only counts the others.
    if errors.len() > 1 {
        errors.pop_if(|last| last.spans.is_empty());
    }
    rendered(errors)
}

pub fn rendered(said: impl IntoIterator<Item = Diagnostic>) -> Option<CompileError> {
    let messages = Vec::from_iter(said.into_iter().filter_map(|said| said.rendered));
    (!messages.is_empty()).then_some(CompileError(messages))
}
