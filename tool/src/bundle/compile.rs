//! Compiles a bundle as its judge would.

use super::crates::{Crate, Supply};
use super::judges::Site;
use super::source::Edits;
use crate::engine::build::CompileError;
use crate::engine::process;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// How often rustc is run: after a fix, a later stage may have its own to suggest.
const ATTEMPTS: usize = 4;

/// The local compiler.
pub struct Rustc {
    /// Where it is run, so that the workspace's choice of toolchain applies.
    dir: PathBuf,
    pub release: String,
    pub host: String,
}

/// A compiled bundle, which is deleted when this is dropped.
pub struct Binary {
    pub path: PathBuf,
    _dir: TempDir,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
    spans: Vec<Suggestion>,
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Suggestion {
    file_name: PathBuf,
    byte_start: usize,
    byte_end: usize,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
}

impl Rustc {
    pub fn find(dir: &Path) -> Result<Self> {
        let mut rustc = Self {
            dir: dir.to_owned(),
            release: String::new(),
            host: String::new(),
        };
        let mut command = rustc.command();
        command.arg("-vV");
        let version = fs::read_to_string(process::run_tool(command)?.stdout)?;
        let field = |name| {
            version
                .lines()
                .find_map(|line| line.strip_prefix(name))
                .context("`rustc -vV` gave no version")
        };
        (rustc.release, rustc.host) = (field("release: ")?.to_owned(), field("host: ")?.to_owned());
        Ok(rustc)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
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

    /// Compiles `text`, whose libraries start at byte `libraries`.
    ///
    /// They were written for their own editions and now have the judge's. Where rustc is
    /// sure how to mend that, `text` is mended. The user's code never is.
    pub fn compile(
        &self,
        text: &mut String,
        libraries: usize,
        crates: &[Crate],
        site: &Site,
    ) -> Result<Result<Binary, CompileError>> {
        let dir = TempDir::with_prefix("kyopro-")?;
        let source = dir.path().join("main.rs");
        let path = dir.path().join(format!("main{}", env::consts::EXE_SUFFIX));
        let mut errors = vec![];
        for _ in 0..ATTEMPTS {
            fs::write(&source, &text)?;
            let mut command = self.command();
            command
                .arg(&source)
                .arg("-o")
                .arg(&path)
                .args(["--edition", &site.edition])
                .args(&site.flags);
            command.args([
                "-Awarnings",
                "--error-format=json",
                "--json=diagnostic-rendered-ansi",
            ]);
            let stack = process::Bytes::mib(site.stack_mib.unwrap_or(1024));
            command
                .args(process::link_stack(stack))
                .args(externs(crates));
            command.arg(format!(
                "--remap-path-prefix={}=bundle",
                dir.path().display()
            ));
            let (outcome, stderr) = process::run_compiler(command)?;
            if outcome.succeeded() {
                return Ok(Ok(Binary { path, _dir: dir }));
            }

            let diagnostics = stderr
                .lines()
                .filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
            let diagnostics: Vec<_> = diagnostics
                .filter(|diagnostic| diagnostic.level == "error")
                .collect();
            ensure!(!diagnostics.is_empty(), "rustc failed\n{stderr}");
            errors = diagnostics
                .iter()
                .filter_map(|diagnostic| diagnostic.rendered.clone())
                .collect();
            errors.retain(|error| !error.contains("aborting due to"));
            let edits = fixes(&diagnostics, libraries);
            if edits.is_empty() {
                break;
            }
            *text = edits.apply(text);
        }
        Ok(Err(CompileError(errors)))
    }
}

/// The arguments that give rustc the crates which the judge has.
fn externs(crates: &[Crate]) -> Vec<String> {
    let mut arguments = vec![];
    for krate in crates {
        for file in &krate.files {
            if krate.supply == Supply::Judge {
                arguments.push(format!("--extern={}={}", krate.name, file.display()));
            }
            arguments.extend(
                file.parent()
                    .map(|dir| format!("-Ldependency={}", dir.display())),
            );
        }
    }
    arguments
}

fn fixes(diagnostics: &[Diagnostic], libraries: usize) -> Edits {
    let mut edits = Edits::default();
    for span in diagnostics
        .iter()
        .flat_map(|diagnostic| &diagnostic.children)
        .flat_map(|help| &help.spans)
    {
        let sure = span.suggestion_applicability.as_deref() == Some("MachineApplicable");
        let ours = span.file_name.ends_with("main.rs") && span.byte_start >= libraries;
        if let Some(replacement) = span.suggested_replacement.as_ref().filter(|_| sure && ours) {
            edits.replace(span.byte_start..span.byte_end, replacement);
        }
    }
    edits
}
