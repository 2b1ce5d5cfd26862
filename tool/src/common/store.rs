//! Writes into the user's workspace. A change happens whole or not at all.

use crate::engine::layout::Workspace;
use crate::engine::process::interrupt;
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Keeps other `kyopro` processes from writing to the workspace until it is dropped.
pub fn lock(workspace: &Workspace) -> Result<File> {
    interrupt::lock(&workspace.lock_file())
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

/// Changes that are all undone unless they are committed.
#[derive(Debug, Default)]
pub struct Transaction(Vec<Undo>);

#[derive(Debug)]
enum Undo {
    Remove(PathBuf),
    RemoveFolder(PathBuf),
    /// Takes these bytes off the file's end.
    Cut(PathBuf, Vec<u8>),
    /// Gives the file this content again.
    Restore(PathBuf, Vec<u8>),
}

impl Transaction {
    pub fn create(&mut self, path: &Path, content: impl Read) -> Result<()> {
        let missing: Vec<_> = path
            .ancestors()
            .skip(1)
            .take_while(|dir| !dir.exists())
            .collect();
        self.0.extend(
            missing
                .into_iter()
                .rev()
                .map(|dir| Undo::RemoveFolder(dir.to_owned())),
        );
        create(path, content)?;
        self.0.push(Undo::Remove(path.to_owned()));
        Ok(())
    }

    /// Adds lines with the file's own line ends. A file in UTF-8 is never rewritten, so an edit
    /// that is saved meanwhile stays. One in UTF-16 is first saved as UTF-8.
    pub fn append(&mut self, path: &Path, lines: &str) -> Result<()> {
        let mut append = || -> Result<()> {
            let saved = fs::read(path)?;
            let old = io::read_to_string(text::as_utf8(&saved[..]))?;
            if str::from_utf8(&saved).is_err() {
                replace(path, &old)?;
            }
            let new = continuation(&old, lines).into_bytes();
            let written = File::options().append(true).open(path)?.write(&new)?;
            self.0
                .push(Undo::Cut(path.to_owned(), new[..written].to_vec()));
            ensure!(
                written == new.len(),
                io::Error::from(io::ErrorKind::StorageFull)
            );
            Ok(())
        };
        append().with_context(|| format!("cannot write {}", shown(path)))
    }

    pub fn replace(&mut self, path: &Path, content: &str) -> Result<()> {
        let old = fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
        replace(path, content)?;
        self.0.push(Undo::Restore(path.to_owned(), old));
        Ok(())
    }

    pub fn commit(mut self) {
        self.0.clear();
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        let cut = |path: &Path, end: &[u8]| match fs::read(path)?.strip_suffix(end) {
            Some(rest) => File::options()
                .write(true)
                .open(path)?
                .set_len(rest.len() as u64),
            None => Ok(()),
        };
        for undo in self.0.iter().rev() {
            // The error that caused this is the one to report.
            let _ = match undo {
                Undo::Remove(path) => fs::remove_file(path),
                Undo::RemoveFolder(path) => fs::remove_dir(path),
                Undo::Cut(path, end) => cut(path, end),
                Undo::Restore(path, old) => fs::write(path, old),
            };
        }
    }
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

/// `lines` as they have to follow `text`.
fn continuation(text: &str, lines: &str) -> String {
    let gap = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{gap}{lines}").replace('\n', line_end)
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
