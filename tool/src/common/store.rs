//! Writes into the user's workspace. A file appears whole or not at all.

use crate::engine::layout::Workspace;
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use tempfile::NamedTempFile;

/// Keeps other `kyopro` processes from writing to the workspace until it is dropped.
pub fn lock(workspace: &Workspace) -> Result<File> {
    let path = workspace.lock_file();
    let lock = || -> io::Result<File> {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&path)?;
        file.lock()?;
        Ok(file)
    };
    lock().with_context(|| format!("cannot lock {}", shown(&path)))
}

/// The text of `source`, which is refused as soon as it passes `limit` bytes.
pub fn read_at_most(source: impl Read, limit: u64) -> Result<String> {
    let mut limited = source.take(limit + 1);
    let text = text::decode(&mut limited);
    let (size, unit) = if limit >> 20 > 0 {
        (limit >> 20, "MiB")
    } else {
        (limit >> 10, "KiB")
    };
    ensure!(limited.limit() > 0, "it is larger than {size} {unit}");
    text
}

/// Creates a file and its folders. It is an error if the file exists.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    let create = || -> Result<()> {
        beside(path, content)?.persist_noclobber(path)?;
        Ok(())
    };
    create().with_context(|| format!("cannot create {}", shown(path)))
}

/// Gives a file that exists new content, and keeps its permissions and any link to it.
pub fn replace(path: &Path, content: &str) -> Result<()> {
    let replace = || -> Result<()> {
        let path = path.canonicalize()?;
        let draft = beside(&path, content.as_bytes())?;
        draft
            .as_file()
            .set_permissions(path.metadata()?.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", shown(path)))
}

/// `text` with `lines` after it, which take the line ends that `text` has.
pub fn appended(text: &str, lines: &str) -> String {
    let gap = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    text.to_owned() + &format!("{gap}{lines}").replace('\n', line_end)
}

/// A hidden file next to `path`, with ordinary permissions and not a temporary file's.
fn beside(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".kyopro-")
        .make_in(dir, |path| File::create_new(path))?;
    io::copy(&mut content, draft.as_file_mut())?;
    Ok(draft)
}
