//! Runs a program that reads and writes files by name, in a folder of its own.

use crate::engine::layout::Files;
use crate::engine::text::UNWRITABLE;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

#[derive(Debug)]
pub struct NamedFiles {
    /// Where the program is to write its output, if not to stdout.
    pub output: Option<PathBuf>,
    _dir: TempDir,
}

impl NamedFiles {
    /// Makes the folder, with a copy of `input` if the program reads a file, and leads `command`
    /// there.
    pub fn prepare(files: &Files, input: Option<&Path>, command: &mut Command) -> Result<Self> {
        let dir = TempDir::with_prefix("kyopro-").context(UNWRITABLE)?;
        if let (Some(name), Some(input)) = (&files.input, input) {
            fs::copy(input, dir.path().join(name)).context(UNWRITABLE)?;
        }
        command.current_dir(dir.path());
        Ok(Self {
            output: files.output.as_ref().map(|name| dir.path().join(name)),
            _dir: dir,
        })
    }
}
