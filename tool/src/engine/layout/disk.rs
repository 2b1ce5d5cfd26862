//! Reads the folders and the TOML files of a workspace.

use crate::engine::text::{self, shown};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The names and paths in a folder, which may be absent, less the hidden files that
/// editors and file managers leave.
pub fn list(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = match fs::read_dir(dir).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => vec![],
        entries => entries.with_context(|| format!("cannot list {}", shown(dir)))?,
    };
    let named = entries.iter().map(|entry| {
        (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        )
    });
    Ok(named.filter(|(name, _)| !name.starts_with('.')).collect())
}

/// Reads a TOML file. An error is one line, which names the file and quotes the faulty line.
pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let source = text::read(path)?;
    toml::from_str(&source).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let index = source
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        let line = text::clip(source.lines().nth(index).unwrap_or_default().trim(), 60);
        anyhow::anyhow!(
            "{}:{}: `{line}`: {}",
            shown(path),
            index + 1,
            error.message()
        )
    })
}
