//! Whether the judge's compiler takes a bundle, where that is older than the local one.

use super::submission::Submission;
use crate::bundle::crates::{CrateId, Crates, Supply};
use crate::bundle::job::Job;
use crate::bundle::judges::minor;
use crate::bundle::rustc;
use crate::engine::build::rustc::libraries;
use crate::engine::build::{CompileError, cargo};
use crate::engine::process::{self, interrupt};
use anyhow::Result;
use cargo_metadata::Message;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TOO_NEW: &str = "clippy::incompatible_msrv";

/// How it was found out whether the judge's compiler takes a bundle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assurance {
    /// The local compiler is no newer than the judge's.
    Implied,
    /// rustup has the judge's.
    Exact,
    Clippy,
    /// Clippy is not installed, and there is only the table of newer syntax.
    SyntaxOnly,
}

impl Submission<'_> {
    /// `used` are the crates that the bundle names.
    pub fn check_age(&self, used: &BTreeSet<CrateId>) -> Result<(Assurance, Option<CompileError>)> {
        let job = self.job;
        if minor(&job.rustc.release) <= minor(&job.judge.rustc) {
            return Ok((Assurance::Implied, None));
        }
        if let Some(program) = installed_rustc(&job.judge.rustc)
            && let Some(crates) = checked_crates(job, &program, used)
        {
            let mut compiler = job.rustc.bare(&program);
            compiler.args(["--emit=metadata", "--crate-name=age"]);
            // Where that toolchain has the judge's `std`, even the system is the judge's.
            let targets = program.with_file_name("../lib/rustlib");
            if job.judge.crates.is_empty() && targets.join(job.judge.target()).is_dir() {
                compiler.args(["--target", job.judge.target()]);
            }
            return Ok((
                Assurance::Exact,
                rustc::errors(self.run(compiler, &crates)?),
            ));
        }
        self.ask_clippy()
    }

    fn ask_clippy(&self) -> Result<(Assurance, Option<CompileError>)> {
        let Job {
            rustc,
            judge,
            crates,
            ..
        } = self.job;
        fs::write(
            self.dir.path().join("clippy.toml"),
            format!("msrv = \"{}\"\n", judge.rustc),
        )?;
        let mut clippy = rustc.clippy();
        clippy
            .args([
                "--emit=metadata",
                "--crate-name=age",
                "--cap-lints=allow",
                "--force-warn",
                TOO_NEW,
            ])
            .env("CLIPPY_CONF_DIR", self.dir.path());
        let said = self.run(clippy, crates);
        interrupt::check()?;
        Ok(match said {
            Ok(said) if !said.iter().any(rustc::is_error) => {
                let too_new = said.into_iter().filter(|said| rustc::code(said) == TOO_NEW);
                (Assurance::Clippy, rustc::rendered(too_new))
            }
            _ => (Assurance::SyntaxOnly, None),
        })
    }
}

/// rustup's compiler of a version such as 1.89. Only a listed toolchain is asked for, since rustup
/// may download any other.
fn installed_rustc(version: &str) -> Option<PathBuf> {
    let rustup = |arguments: &[&str]| {
        let mut command = Command::new("rustup");
        command.args(arguments);
        process::output_of("rustup", command).ok()
    };
    let listing = rustup(&["toolchain", "list"])?;
    let is_it = |name: &&str| {
        name.strip_prefix(version)
            .is_some_and(|rest| rest.starts_with(['.', '-']))
    };
    let toolchain = listing.split_whitespace().find(is_it)?;
    Some(
        rustup(&["which", "--toolchain", toolchain, "rustc"])?
            .trim()
            .into(),
    )
}

/// The crates, with the judge's among `used` as its compiler has checked them. It can read no
/// other compiler's. There are none if it cannot check them.
fn checked_crates(job: &Job, rustc: &Path, used: &BTreeSet<CrateId>) -> Option<Crates> {
    let mut crates = job.crates.clone();
    crates.0.iter_mut().for_each(|krate| krate.files.clear());
    let offered = used
        .iter()
        .map(|&id| &job.crates[id])
        .filter(|krate| krate.supply == Supply::Judge);
    let specs = Vec::from_iter(
        offered.map(|krate| format!("--package={}@{}", krate.package.name, krate.package.version)),
    );
    if specs.is_empty() {
        return Some(crates);
    }
    let package = &job.solution.package;
    let mut command = cargo::command(package, "check");
    command
        .args([
            "--message-format=json",
            "--ignore-rust-version",
            "--target-dir",
        ])
        .arg(package.state().join(format!("rust-{}", job.judge.rustc)))
        .args(specs)
        .env("RUSTC", rustc);
    let stdout = process::output_of("cargo check", command).ok()?;
    let messages: Vec<Message> = stdout.lines().flat_map(serde_json::from_str).collect();
    for (id, library) in libraries(package, &messages).ok()? {
        if let Some(krate) = crates
            .0
            .iter_mut()
            .find(|krate| krate.package.id == id.repr)
        {
            krate.files = library.filenames.into_iter().map(PathBuf::from).collect();
        }
    }
    Some(crates)
}
