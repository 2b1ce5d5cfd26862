//! Judges again on every save.
//!
//! It looks at paths again and again, and holds no handle on a file or a folder. So it makes no
//! difference how a path came to lead to something new.

use crate::engine::build::freshness::changed_since;
use crate::engine::layout::{Solution, Workspace, list};
use crate::engine::process::{self, interrupt, locked};
use crate::engine::text::digest;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// The time between two looks. An editor saves in several steps, and has finished when two
/// looks agree.
const POLL: Duration = Duration::from_millis(15);
/// How far below a watched folder a change is seen.
const DEPTH: usize = 4;

/// The paths that a run depends on. It adds those that its build has read.
pub type Inputs = Mutex<BTreeSet<PathBuf>>;

/// What some paths led to.
#[derive(Debug, Default, PartialEq)]
struct Stamps(BTreeMap<PathBuf, u64>);

#[derive(Debug)]
struct Watcher<'a> {
    root: &'a Path,
    follows: bool,
    workspace: Workspace,
    structure: Stamps,
    /// The files of all solutions, if the one saved last is followed.
    solutions: Stamps,
}

/// Calls `judge` with the solutions to judge: those `named`, or else the one saved last.
pub fn watch(
    root: &Path,
    named: &[Solution],
    judge: impl Fn(&[Solution], &Inputs) + Sync,
) -> Result<Infallible> {
    let structure = Stamps::of(Workspace::structure(root), 0);
    let workspace = Workspace::open(root)?;
    let mut watcher = Watcher {
        root,
        follows: named.is_empty(),
        workspace,
        structure,
        solutions: Stamps::default(),
    };
    watcher.solutions = watcher.look_at_solutions();
    let mut current = named.to_vec();
    if watcher.follows {
        current.extend(watcher.workspace.saved_last(watcher.workspace.names()));
    }
    let inputs = Inputs::default();
    loop {
        // A failed build does not list its inputs, so the files of earlier builds stay watched.
        locked(&inputs).retain(|path| !path.is_dir());
        let before = watcher.look(&current, &inputs);
        let started = SystemTime::now();
        // A save does not wait for a run that it has made pointless.
        let next = thread::scope(|scope| {
            scope.spawn(|| judge(&current, &inputs));
            let next = watcher.next(&current, &inputs, before, started);
            interrupt::set_cancelled(true);
            next
        })?;
        interrupt::set_cancelled(false);
        if next != current {
            locked(&inputs).clear();
        }
        current = next;
    }
}

impl Stamps {
    fn of(paths: impl IntoIterator<Item = PathBuf>, depth: usize) -> Self {
        Self(
            paths
                .into_iter()
                .map(|path| (path.clone(), stamp(&path, depth)))
                .collect(),
        )
    }
}

/// A folder's own times count only where its content is not looked at: swap files change them.
fn stamp(path: &Path, depth: usize) -> u64 {
    match path.metadata() {
        Ok(file) if file.is_dir() && depth > 0 => {
            let entries = list(path)
                .unwrap_or_default()
                .into_iter()
                .filter(|(name, _)| !name.ends_with(['~', '#']) && name != "target");
            entries.fold(0, |sum: u64, (name, path)| {
                sum.wrapping_add(digest((name, stamp(&path, depth - 1))))
            })
        }
        file => digest(
            file.ok()
                .map(|file| (file.len(), file.modified().ok(), process::changed_at(&file))),
        ),
    }
}

impl Watcher<'_> {
    fn look_at_solutions(&self) -> Stamps {
        let files = self.workspace.solution_files().filter(|_| self.follows);
        Stamps::of(files.map(|(_, path)| path.to_owned()), 0)
    }

    fn look(&self, current: &[Solution], inputs: &Inputs) -> Stamps {
        let mut paths = locked(inputs).clone();
        for solution in current
            .iter()
            .map(|old| self.workspace.solution(old.name()).unwrap_or(old.clone()))
        {
            paths.extend(self.workspace.files_of(&solution.folder));
            paths.extend(
                self.workspace
                    .problem(&solution.folder)
                    .iter()
                    .flat_map(|problem| {
                        problem.judging_helpers().map(|helper| helper.path.clone())
                    }),
            );
            paths.insert(solution.source.path);
        }
        Stamps::of(paths, DEPTH)
    }

    /// Waits for a save that calls for judging, and returns the solutions to judge.
    fn next(
        &mut self,
        current: &[Solution],
        inputs: &Inputs,
        mut seen: Stamps,
        started: SystemTime,
    ) -> Result<Vec<Solution>> {
        let mut next = None;
        let mut pause = POLL;
        loop {
            thread::sleep(pause);
            interrupt::check()?;
            let began = Instant::now();
            let structure = Stamps::of(Workspace::structure(self.root), 0);
            // Judging will show what is wrong with a workspace that cannot be read.
            if structure != self.structure
                && let Ok(workspace) = Workspace::open(self.root)
            {
                self.workspace = workspace;
                self.structure = structure;
            }
            let solutions = self.look_at_solutions();
            let now = self.look(current, inputs);
            let is_saved =
                |(_, path): &(&str, &Path)| solutions.0.get(*path) != self.solutions.0.get(*path);
            let saved = self.workspace.saved_last(
                self.workspace
                    .solution_files()
                    .filter(is_saved)
                    .map(|(name, _)| name),
            );
            let has_changed = now.0.iter().any(|(path, stamp)| match seen.0.get(path) {
                Some(old) => old != stamp,
                // The build may have read it before it was saved. Or else it is a new helper.
                None => {
                    !locked(inputs).contains(path)
                        || (!path.is_dir() && changed_since(path, started))
                }
            });
            self.solutions = solutions;
            seen = now;
            match (saved, has_changed, next.take()) {
                (Some(solution), ..) => next = Some(vec![solution]),
                (None, true, earlier) => next = earlier.or(Some(current.to_vec())),
                (None, false, Some(next)) => return Ok(next),
                (None, false, None) => {}
            }
            // A large workspace is looked at less often, so that the run keeps its cores.
            pause = if next.is_some() {
                POLL
            } else {
                POLL.max(began.elapsed() * 10)
            };
        }
    }
}
