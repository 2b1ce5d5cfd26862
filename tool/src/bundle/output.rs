//! Writes a bundle to a file, and never over one that holds the user's work.

use super::write::BANNER;
use crate::common::store;
use crate::engine::layout::Workspace;
use crate::engine::text::shown;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

/// A solution that needs no library is its own bundle, and only the receipt tells it apart.
pub fn ensure_free(workspace: &Workspace, path: &Path) -> Result<()> {
    let content = if path.is_file() {
        fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?
    } else {
        vec![]
    };
    let is_bundle = content.is_empty()
        || String::from_utf8_lossy(&content).contains(BANNER)
        || workspace.receipt(path, &content).exists();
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
    } else if !path.exists()
        && !path.is_symlink()
        && Path::new(".").join(path).parent().is_some_and(Path::is_dir)
    {
        store::create(&Path::new(".").join(path), text.as_bytes())?;
    } else {
        fs::write(path, text).with_context(|| format!("cannot write {}", shown(path)))?;
    }
    // The receipt may exist already.
    let _ = store::create(&workspace.receipt(path, text.as_bytes()), std::io::empty());
    Ok(())
}
