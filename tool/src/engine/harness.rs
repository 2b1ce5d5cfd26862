//! The samples as tests: what `tests/samples.rs` needs, and the library's whole interface.

use crate::engine::build::{Built, Profile};
use crate::engine::layout::Workspace;
use crate::engine::process::interrupt;
use crate::engine::report;
use crate::engine::suite::{self, Plan, Task};
use crate::engine::text::visible;
use crate::engine::verdict::{Detail, Verdict};
use std::fmt;
use std::sync::{OnceLock, RwLock};

/// The tests of the workspace around the current folder.
#[derive(Debug)]
pub struct Harness {
    tasks: Vec<Task>,
    /// Built by the first test that runs, so that listing the tests builds nothing.
    programs: OnceLock<anyhow::Result<Built>>,
    /// Shared by the running tests. After a signal it is taken whole, to let them tidy up.
    running: RwLock<()>,
}

/// One test of a [`Harness`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Test {
    /// Such as `maze::3`.
    pub name: String,
    /// Why there is nothing to judge, if that is so.
    pub skipped: Option<String>,
}

/// A failed test, or a workspace that cannot be read. It displays as the report for the
/// user, with ANSI colours.
pub struct Error(String);

impl Harness {
    /// Finds the tests whose names `selected` accepts.
    ///
    /// From here on, Ctrl-C, SIGTERM and SIGHUP stop the running tests and then end the
    /// process from within [`Harness::run`].
    pub fn discover(selected: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let find = || -> anyhow::Result<Self> {
            interrupt::catch_signals()?;
            let workspace = Workspace::discover()?;
            let mut tasks = suite::all_tasks(&workspace)?;
            tasks.retain(|task| selected(&task.name()));
            Ok(Self {
                tasks,
                programs: OnceLock::new(),
                running: RwLock::new(()),
            })
        };
        find().map_err(|error| Error(crate::engine::text::explain(&error)))
    }

    /// The tests, in the order of their indices.
    pub fn tests(&self) -> impl Iterator<Item = Test> {
        self.tasks.iter().map(|task| Test {
            name: task.name(),
            skipped: match &task.plan {
                Plan::Skip(reason) | Plan::Notice(reason) => Some(visible(reason)),
                Plan::Judge(_) | Plan::Broken(_) => None,
            },
        })
    }

    /// Runs the test at `index` in [`Harness::tests`].
    pub fn run(&self, index: usize) -> Result<(), Error> {
        let running = self.running.read();
        let result = self.judge(&self.tasks[index]);
        drop(running);
        if let Some(status) = interrupt::exit_status() {
            let _tidy = self.running.write();
            // Exiting runs no destructor.
            self.programs
                .get()
                .into_iter()
                .flatten()
                .for_each(Built::tidy);
            std::process::exit(status.into());
        }
        result
    }

    fn judge(&self, task: &Task) -> Result<(), Error> {
        let build = || Built::for_tasks(&self.tasks, &[], Profile::Checked);
        let programs = self
            .programs
            .get_or_init(build)
            .as_ref()
            .map_err(|error| Error(crate::engine::text::explain(error)))?;
        let judgement = task
            .judge(programs, Detail::Brief)
            .map_err(|interrupted| Error(interrupted.to_string()))?;
        if judgement.verdict == Verdict::Accepted {
            return Ok(());
        }
        let rerun = judgement
            .usage
            .map(|_| report::rerun(&task.solution, task.case_name(), &[]));
        Err(Error(report::failure(
            &task.name(),
            &judgement,
            rerun.as_deref(),
        )))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, because that is how `main` prints the error that it returns.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
