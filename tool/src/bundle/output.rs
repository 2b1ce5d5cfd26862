//! Writes a bundle to a file, and never over one that holds the user's work.

use super::write::BANNER;
use crate::common::store;
use crate::engine::layout::Workspace;
use crate::engine::text::shown;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// An empty file, which records that this content was written to this place. A solution
/// that needs no library is its own bundle, and cannot be told by its text.
fn receipt(workspace: &Workspace, path: &Path, content: &[u8]) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    (path.canonicalize().ok(), content).hash(&mut hasher);
    workspace
        .state()
        .join(format!("bundles/{:x}", hasher.finish()))
}

pub fn ensure_free(workspace: &Workspace, path: &Path) -> Result<()> {
    let content = if path.is_file() {
        fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?
    } else {
        vec![]
    };
    let is_bundle = content.is_empty()
        || String::from_utf8_lossy(&content).contains(BANNER)
        || receipt(workspace, path, &content).exists();
    ensure!(
        is_bundle && !workspace.is_source(path),
        "{} is among your own files; write the bundle somewhere else, or remove that file",
        shown(path)
    );
    Ok(())
}

pub fn write(workspace: &Workspace, path: &Path, text: &str) -> Result<()> {
    ensure_free(workspace, path)?;
    if path.is_file() {
        store::replace(path, text)?;
    } else {
        fs::write(path, text).with_context(|| format!("cannot write {}", shown(path)))?;
    }
    let _ = store::create(&receipt(workspace, path, text.as_bytes()), std::io::empty()); // It may exist.
    Ok(())
}
