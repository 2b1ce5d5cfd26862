//! Compiles a bundle as its judge would, and asks the compiler what it makes of it.

use crate::bundle::Toolchain;
use crate::bundle::judges::Edition;
use crate::bundle::prune::Dead;
use crate::bundle::prune::tree::Tree;
use crate::bundle::read::crates::Supply;
use crate::bundle::rustc::{self, Diagnostic};
use crate::bundle::write::Bundle;
use crate::engine::build::CompileError;
use crate::engine::process::{self, interrupt};
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const TOO_NEW: &str = "clippy::incompatible_msrv";

/// A bundle in a folder of its own, which is deleted when this is dropped.
pub struct Submission<'a> {
    toolchain: &'a Toolchain,
    edition: Edition,
    dir: TempDir,
}

/// Whether a bundle keeps to the `std` of the judge's compiler.
pub enum Age {
    /// The local compiler is no newer than the judge's.
    Implied,
    Checked,
    /// Clippy is not installed.
    Unchecked,
    TooNew(CompileError),
}

impl<'a> Submission<'a> {
    pub fn new(toolchain: &'a Toolchain, edition: Edition, text: &str) -> Result<Self> {
        let dir = TempDir::with_prefix("kyopro-")?;
        fs::write(dir.path().join("main.rs"), text)?;
        Ok(Self {
            toolchain,
            edition,
            dir,
        })
    }

    /// The compiled bundle, with the judge's stack.
    pub fn executable(&self) -> Result<PathBuf> {
        let [built, held] = ["main", "bundle"].map(|name| {
            self.dir
                .path()
                .join(format!("{name}{}", env::consts::EXE_SUFFIX))
        });
        process::hold(&built, &held, self.toolchain.judge.stack())?;
        Ok(held)
    }

    fn run(&self, mut command: Command) -> Result<Vec<Diagnostic>> {
        let Toolchain { crates, judge, .. } = self.toolchain;
        let supplied = (0..crates.len()).filter(|&id| crates[id].supply == Supply::Judge);
        command
            .arg(self.dir.path().join("main.rs"))
            .arg("--out-dir")
            .arg(self.dir.path());
        command
            .arg(format!("--edition={}", self.edition))
            .args(&judge.flags)
            .arg("-Awarnings");
        command.arg(format!(
            "--remap-path-prefix={}=bundle",
            self.dir.path().display()
        ));
        command.args(rustc::externs(
            crates,
            supplied.map(|id| (crates[id].name.as_str(), id)),
        ));
        rustc::diagnostics(command)
    }

    /// Makes the executable, or returns why it cannot be made.
    pub fn compile(&self) -> Result<Option<CompileError>> {
        let Toolchain { rustc, judge, .. } = self.toolchain;
        let mut command = rustc.command();
        command.args(process::link_stack(judge.stack()));
        command.args(
            rustc
                .linker
                .iter()
                .map(|linker| format!("-Clinker={}", linker.display())),
        );
        Ok(rustc::errors(&self.run(command)?))
    }

    /// The dead code of the libraries, unless the bundle does not compile. To the lint, all
    /// of the solution is live.
    pub fn dead_code<'t>(&self, tree: &'t Tree, bundle: &Bundle) -> Result<Option<Dead<'t>>> {
        let mut command = self.toolchain.rustc.command();
        command.args(["--emit=metadata", "-Adead_code"]);
        let (found, others): (Vec<_>, Vec<_>) = self
            .run(command)?
            .into_iter()
            .partition(|said| said.code() == "dead_code");
        if others
            .iter()
            .any(|said| said.is_error() && !said.spans.is_empty())
        {
            return Ok(None);
        }
        let mut dead = Dead::default();
        for span in found.iter().flat_map(Diagnostic::primary_spans) {
            let call =
                std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
                    .last()
                    .unwrap_or(span);
            if let Some((range, id)) = bundle
                .units
                .iter()
                .find(|(range, _)| range.contains(&call.byte_start))
            {
                dead.add(
                    tree,
                    *id,
                    &bundle.text[range.start..call.byte_start],
                    &bundle.text[call.byte_start..call.byte_end],
                );
            }
        }
        Ok(Some(dead))
    }

    pub fn age(&self) -> Result<Age> {
        let Toolchain { rustc, judge, .. } = self.toolchain;
        let minor = |version: &str| {
            version
                .split('.')
                .nth(1)
                .and_then(|minor| minor.parse::<u32>().ok())
        };
        if minor(&rustc.release) <= minor(&judge.rustc) {
            return Ok(Age::Implied);
        }
        fs::write(
            self.dir.path().join("clippy.toml"),
            format!("msrv = \"{}\"\n", judge.rustc),
        )?;
        let mut command = rustc.clippy();
        command
            .args([
                "--emit=metadata",
                "--crate-name=age",
                "--cap-lints=allow",
                "--force-warn",
                TOO_NEW,
            ])
            .env("CLIPPY_CONF_DIR", self.dir.path());
        let said = self.run(command);
        interrupt::check()?;
        Ok(match said {
            Ok(said) if !said.iter().any(Diagnostic::is_error) => {
                Diagnostic::render(said.iter().filter(|said| said.code() == TOO_NEW))
                    .map_or(Age::Checked, Age::TooNew)
            }
            _ => Age::Unchecked,
        })
    }
}
