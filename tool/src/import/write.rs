//! What an import does to a file.

use crate::common::store;
use anyhow::Result;
use std::path::PathBuf;

pub enum Change {
    Created(PathBuf),
    Extended(PathBuf),
    /// It was there already.
    Kept(PathBuf),
    /// It was there already and says something else than the import, so it stays as it is.
    Differs(PathBuf),
}

pub fn create_if_absent(path: PathBuf, content: &str) -> Result<Change> {
    if path.exists() {
        return Ok(Change::Kept(path));
    }
    store::create(&path, content.as_bytes())?;
    Ok(Change::Created(path))
}
