//! Compiles a bundle as its judge would.

use crate::bundle::crates::{Crates, Supply};
use crate::bundle::job::Job;
use crate::bundle::judges::Edition;
use crate::bundle::rustc;
use crate::engine::build::CompileError;
use crate::engine::process;
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// A bundle in a folder of its own, which is deleted when this is dropped.
#[derive(Debug)]
pub struct Submission<'a> {
    pub(super) job: &'a Job,
    pub edition: Edition,
    pub(super) dir: TempDir,
    /// The variables that it asks for with `option_env!`. The judge has none of the user's.
    variables: Vec<String>,
}

impl<'a> Submission<'a> {
    pub fn new(job: &'a Job, edition: Edition, text: &str) -> Result<Self> {
        let dir = TempDir::with_prefix("kyopro-")?;
        fs::write(dir.path().join("main.rs"), text)?;
        let variables = text
            .split("option_env!")
            .skip(1)
            .filter_map(|rest| rest.split('"').nth(1));
        Ok(Self {
            job,
            edition,
            dir,
            variables: variables.map(str::to_owned).collect(),
        })
    }

    /// Runs a compiler on it, with the judge's crates as `crates` has them.
    pub(super) fn run(&self, mut compiler: Command, crates: &Crates) -> Result<Vec<Diagnostic>> {
        let dir = self.dir.path();
        let offered = crates
            .ids()
            .filter(|&id| crates[id].supply == Supply::Judge);
        compiler
            .arg(dir.join("main.rs"))
            .arg("--out-dir")
            .arg(dir)
            .arg(format!("--edition={}", self.edition))
            .args(&self.job.judge.flags)
            .arg("-Awarnings")
            .arg(format!("--remap-path-prefix={}=bundle", dir.display()))
            .args(rustc::externs(
                crates,
                offered.map(|id| (crates[id].name.as_str(), id)),
            ));
        for variable in &self.variables {
            compiler.env_remove(variable);
        }
        rustc::diagnostics(compiler)
    }

    /// Makes the executable, or returns why it cannot be made.
    pub fn compile(&self) -> Result<Option<CompileError>> {
        let Job {
            rustc,
            judge,
            crates,
            ..
        } = self.job;
        let mut compiler = rustc.bare(&rustc.program);
        compiler
            .args(process::link_stack(judge.stack()))
            .args(&rustc.linker_flag);
        Ok(rustc::errors(self.run(compiler, crates)?))
    }

    /// The compiled bundle, with the judge's stack.
    pub fn executable(&self) -> Result<PathBuf> {
        let path = |name| {
            self.dir
                .path()
                .join(format!("{name}{}", env::consts::EXE_SUFFIX))
        };
        process::hold(&path("main"), &path("bundle"), self.job.judge.stack())?;
        Ok(path("bundle"))
    }
}
