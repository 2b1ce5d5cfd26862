//! A thing that can be run.

use crate::engine::layout::Source;
use crate::engine::process::{self, Limits, Run};
use crate::engine::text::visible;
use anyhow::Result;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

/// How many times as long an interpreted or unoptimised program may take.
const SLOW: u32 = 5;

/// A solution or a helper, whatever it was built from.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub argv: Vec<OsString>,
    pub dialect: Dialect,
    /// The file that its `main` is in.
    pub source: PathBuf,
    /// The folder of its own copy of the executable, which goes when no run needs it.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "it only has to live")
    )]
    pub held: Option<Arc<TempDir>>,
}

/// The conventions that a program follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Plain,
    /// It was built with `--debug`.
    Debug,
    Python,
    Testlib,
}

impl Dialect {
    /// That of an executable. Every program that is built on testlib has this message in it.
    pub fn of_file(executable: &Path) -> std::io::Result<Self> {
        let content = std::fs::read(executable)?;
        let is_testlib = String::from_utf8_lossy(&content).contains("wrong output format");
        Ok(if is_testlib {
            Self::Testlib
        } else {
            Self::Plain
        })
    }
}

impl Program {
    pub fn new(source: &Source, argv: Vec<OsString>, dialect: Dialect) -> Self {
        Self {
            name: source.name.clone(),
            argv,
            dialect,
            source: source.path.clone(),
            held: None,
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]);
        // A judge sets neither. One would bury a panic's message, and the other hide an overflow.
        command
            .env_remove("RUST_BACKTRACE")
            .env_remove("RUST_MIN_STACK");
        if self.dialect == Dialect::Debug {
            command.env("RUST_BACKTRACE", "1");
        }
        command
    }

    /// The limits for this program, given those for an optimised one.
    pub fn limits(&self, limits: Limits) -> Limits {
        let factor = if matches!(self.dialect, Dialect::Python | Dialect::Debug) {
            SLOW
        } else {
            1
        };
        Limits {
            time: limits.time.saturating_mul(factor),
            ..limits
        }
    }

    /// Runs a helper that takes arguments.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], limits: Limits) -> Result<Run> {
        let mut command = self.command();
        command.args(arguments);
        process::run(command, None::<&Path>, self.limits(limits), None)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&visible(&self.name))
    }
}
