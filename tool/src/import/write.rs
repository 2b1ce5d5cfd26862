//! What an import does to a file.

use crate::common::store::Transaction;
use crate::engine::text::shown;
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(Debug)]
pub enum Change {
    Created(PathBuf),
    Extended(PathBuf),
    /// It was there already.
    Kept(PathBuf),
    /// It was there already and says something else than the import, so it stays as it is.
    Differs(PathBuf),
}

impl Transaction {
    pub fn create_or_append(&mut self, path: PathBuf, lines: &str) -> Result<Change> {
        if !path.exists() {
            return self.create_if_absent(path, lines);
        }
        self.append(&path, lines)?;
        Ok(Change::Extended(path))
    }

    pub fn create_if_absent(&mut self, path: PathBuf, content: &str) -> Result<Change> {
        if path.exists() {
            ensure!(
                path.is_file(),
                "{} is in the way: it is not a file",
                shown(&path)
            );
            return Ok(Change::Kept(path));
        }
        self.create(&path, content.as_bytes())?;
        Ok(Change::Created(path))
    }
}
