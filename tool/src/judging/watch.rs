//! Judges again on every save.

use crate::engine::layout::{Solution, Workspace};
use crate::engine::process::interrupt;
use anyhow::{Context, Result};
use notify::{RecursiveMode, Watcher};
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// An editor saves in several steps. This much quiet means that it has finished.
const QUIET: Duration = Duration::from_millis(30);

/// Calls `judge` with the solutions to judge: those `named`, or else the one saved last.
pub fn watch(
    workspace: &Workspace,
    named: &[Solution],
    judge: impl Fn(&[Solution]) + Sync,
) -> Result<Infallible> {
    let (root, follow) = (workspace.root(), named.is_empty());
    let mut current = named.to_vec();
    if follow {
        current.extend(workspace.saved_last(|_| true));
    }
    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let changes = event.into_iter().filter(|event| !event.kind.is_access());
        changes
            .flat_map(|event| event.paths)
            .for_each(|path| drop(sender.send(path)));
    })?;
    let mut add = |dir: &Path, mode| {
        watcher
            .watch(dir, mode)
            .context("cannot watch the workspace")
    };
    add(root, RecursiveMode::NonRecursive)?;
    let mut unwatched = workspace.watched();
    loop {
        for dir in unwatched.extract_if(.., |dir| dir.is_dir()) {
            add(&dir, RecursiveMode::Recursive)?;
        }
        // A save does not wait for a run that it has made pointless.
        current = thread::scope(|scope| {
            scope.spawn(|| judge(&current));
            let next = next_solutions(root, &saves, &current, follow);
            interrupt::set_cancelled(true);
            next
        })?;
        interrupt::set_cancelled(false);
    }
}

/// Waits for a save that calls for judging, and returns the solutions to judge.
fn next_solutions(
    root: &Path,
    saves: &Receiver<PathBuf>,
    current: &[Solution],
    follow: bool,
) -> Result<Vec<Solution>> {
    loop {
        interrupt::check()?;
        let mut saved: Vec<_> = std::iter::from_fn(|| saves.recv_timeout(QUIET).ok()).collect();
        saved.retain(|path| Workspace::may_matter(path));
        if saved.is_empty() {
            continue;
        }
        // Judging will show what is wrong with a workspace that cannot be read.
        let Ok(workspace) = Workspace::open(root) else {
            return Ok(current.to_vec());
        };
        if follow
            && let Some(solution) =
                workspace.saved_last(|source| saved.iter().any(|path| path == source))
        {
            return Ok(vec![solution]);
        }
        let is_affected = |solution| saved.iter().any(|path| workspace.affects(path, solution));
        if current.iter().any(is_affected) {
            return Ok(current.to_vec());
        }
    }
}
