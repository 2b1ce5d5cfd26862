//! `kyopro test --watch`.

use super::console::{self, Status};
use super::test;
use crate::process::interrupt;
use crate::report::{DIM, paint};
use crate::text::visible;
use crate::workspace::{Role, SUPPORT, Workspace};
use anstream::eprintln;
use anyhow::{Context, Result};
use notify::{RecursiveMode, Watcher};
use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// An editor saves in several steps. This much quiet means that it has finished.
const QUIET: Duration = Duration::from_millis(30);

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    test: test::Arguments,
    /// Judge again on every save; with no SOLUTION, follow the one that was saved last
    #[arg(long)]
    watch: bool,
}

pub fn test_or_watch(arguments: Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    if arguments.watch {
        watch(&workspace, arguments.test)
    } else {
        test::test(&workspace, &arguments.test)
    }
}

fn watch(workspace: &Workspace, mut arguments: test::Arguments) -> Result<Status> {
    let root = workspace.root();
    let follow = arguments.solutions.is_empty();
    for name in &mut arguments.solutions {
        *name = console::solution(workspace, name)?;
    }
    if follow {
        arguments.solutions.extend(saved_last(workspace, |_| true));
    }

    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let changes = event.into_iter().filter(|event| !event.kind.is_access());
        changes
            .flat_map(|event| event.paths)
            .for_each(|path| drop(sender.send(path)));
    })?;
    watcher
        .watch(root, RecursiveMode::NonRecursive)
        .context("cannot watch the workspace")?;
    let mut unwatched = vec![
        root.join("src"),
        root.join("samples"),
        root.join(SUPPORT).join("src"),
    ];
    loop {
        for dir in unwatched.extract_if(.., |dir| dir.is_dir()) {
            watcher
                .watch(&dir, RecursiveMode::Recursive)
                .context("cannot watch the workspace")?;
        }
        // A save does not wait for a run that it has made pointless.
        arguments.solutions = thread::scope(|scope| {
            scope.spawn(|| judge(root, &arguments));
            let next = next_solutions(root, &saves, &arguments.solutions, follow);
            interrupt::set_cancelled(true);
            next
        })?;
        interrupt::set_cancelled(false);
    }
}

fn judge(root: &Path, arguments: &test::Arguments) {
    if stdout().is_terminal() && !arguments.json {
        let mut screen = anstream::AutoStream::always(stdout());
        let _ = screen.write_all(CLEAR_SCREEN).and_then(|()| screen.flush());
    }
    if let Err(error) =
        Workspace::open(root).and_then(|workspace| test::test(&workspace, arguments))
    {
        if error.is::<interrupt::Interrupted>() {
            return;
        }
        console::fail(&error);
    }
    let names = visible(arguments.solutions.join(", "));
    eprintln!(
        "{}",
        paint(DIM, format_args!("watching {names}; Ctrl-C stops"))
    );
}

/// Waits for a save that calls for judging, and returns the solutions to judge.
fn next_solutions(
    root: &Path,
    saves: &Receiver<PathBuf>,
    current: &[String],
    follow: bool,
) -> Result<Vec<String>> {
    loop {
        interrupt::check()?;
        let mut saved: Vec<_> = std::iter::from_fn(|| saves.recv_timeout(QUIET).ok()).collect();
        saved.retain(|path| matters(path));
        if saved.is_empty() {
            continue;
        }
        // Judging will show what is wrong with a workspace that cannot be read.
        let Ok(workspace) = Workspace::open(root) else {
            return Ok(current.to_vec());
        };
        if follow
            && let Some(solution) =
                saved_last(&workspace, |source| saved.iter().any(|path| path == source))
        {
            return Ok(vec![solution]);
        }
        if saved.iter().any(|path| {
            current
                .iter()
                .any(|solution| affects(&workspace, path, solution))
        }) {
            return Ok(current.to_vec());
        }
    }
}

/// Leaves out the swap files and backups of editors.
fn matters(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let hidden = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden
        && (["rs", "in", "out", "toml"]
            .iter()
            .any(|known| extension == *known)
            || (path.is_dir() && !path.ends_with("target")))
}

fn affects(workspace: &Workspace, path: &Path, solution: &str) -> bool {
    let problem = workspace.problem_of(solution);
    if path.starts_with(workspace.samples()) {
        let dir = workspace.samples().join(problem);
        return path.parent() == Some(&dir) || dir.starts_with(path);
    }
    let own = [
        solution.to_owned(),
        Role::Checker.binary(problem),
        Role::Interactor.binary(problem),
    ];
    let packages = workspace.support.iter().chain([&workspace.solutions]);
    let program = packages
        .flat_map(|package| &package.sources)
        .find(|(_, source)| *source == path);
    // Any other source may be a library or a module of the solution.
    let is_code =
        path.extension().is_some_and(|extension| extension == "rs") || path.ends_with("Cargo.toml");
    program.map_or(is_code, |(name, _)| own.contains(name))
}

/// Of the solutions whose file is `eligible`, the one that was modified last.
fn saved_last(workspace: &Workspace, eligible: impl Fn(&Path) -> bool) -> Option<String> {
    let sources = workspace
        .solutions
        .sources
        .iter()
        .filter(|(_, source)| eligible(source));
    let last = sources.max_by_key(|(_, source)| {
        source
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
    });
    last.map(|(name, _)| name.clone())
}
