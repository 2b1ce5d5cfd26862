//! The samples as tests: what `tests/samples.rs` needs, and the library's whole interface.

use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Source, Workspace};
use crate::engine::process::interrupt;
use crate::engine::report;
use crate::engine::suite::{self, Action, Task};
use crate::engine::text::{explain, visible};
use crate::engine::unit_tests::{self, UnitTest};
use crate::engine::verdict::{Detail, Judgement, Verdict};
use std::fmt;
use std::sync::{OnceLock, RwLock};

/// The tests of the workspace around the current folder.
#[derive(Debug)]
pub struct Harness {
    tasks: Vec<Task>,
    /// Built by the first task that runs, so that listing the cases builds nothing.
    programs: OnceLock<anyhow::Result<Built>>,
    own_tests: Vec<OwnTest>,
    test_binaries: Built,
    /// Shared by the running tests. After a signal it is taken whole, to let them tidy up.
    running: RwLock<()>,
}

/// A `#[test]` of a solution or, where its tests do not compile, all of them.
#[derive(Debug)]
struct OwnTest {
    name: String,
    solution: Source,
    test: Result<UnitTest, Box<Judgement>>,
}

/// One test of a [`Harness`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Test {
    /// Such as `maze::3`.
    pub name: String,
    /// Why it is to be ignored, if that is so. If it is run all the same, it passes only if it
    /// hides nothing.
    pub skipped: Option<String>,
}

/// A failed test, or a workspace that cannot be read. It displays as the report for the
/// user: with ANSI colours, or with `{:#}` without them.
pub struct Error(String);

impl Harness {
    /// Finds the tests whose names `selected` accepts.
    ///
    /// From here on, Ctrl-C, SIGTERM and SIGHUP stop the running tests and then end the
    /// process from within [`Harness::run`].
    pub fn discover(selected: impl Fn(&str) -> bool) -> Result<Self, Error> {
        Self::discover_among(&[], selected)
    }

    /// The same, where `selected` accepts only names that contain one of `filters`, if there are
    /// any. A solution's `#[test]`s are compiled to be listed, and this spares most of them.
    pub fn discover_among(
        filters: &[String],
        selected: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let find = || -> anyhow::Result<Self> {
            interrupt::catch_signals()?;
            let workspace = Workspace::discover()?;
            let mut tasks = suite::all_tasks(&workspace)?;
            tasks.retain(|task| selected(&task.name()));
            let sources = Vec::from_iter(workspace.solutions().map(|solution| solution.source));
            let with_tests = unit_tests::candidates(&sources, filters);
            let test_binaries = unit_tests::build(&with_tests)?;
            let mut own_tests = vec![];
            for solution in &with_tests {
                own_tests.extend(OwnTest::all_of(solution, &test_binaries)?);
            }
            own_tests.retain(|test| selected(&test.name));
            Ok(Self {
                tasks,
                programs: OnceLock::new(),
                own_tests,
                test_binaries,
                running: RwLock::new(()),
            })
        };
        find().map_err(|error| Error(explain(&error)))
    }

    /// The tests, in the order of their indices.
    pub fn tests(&self) -> impl Iterator<Item = Test> {
        let tasks = self.tasks.iter().map(|task| Test {
            name: task.name(),
            skipped: match &task.action {
                Action::Skip(reason) | Action::Notice(reason) => Some(visible(reason)),
                Action::Judge(..) | Action::Broken(_) => None,
            },
        });
        let own_tests = self.own_tests.iter().map(|own| Test {
            name: own.name.clone(),
            skipped: own
                .test
                .as_ref()
                .is_ok_and(|test| test.is_ignored)
                .then(|| "it has #[ignore]".into()),
        });
        tasks.chain(own_tests)
    }

    /// Runs the test at `index` in [`Harness::tests`].
    pub fn run(&self, index: usize) -> Result<(), Error> {
        let running = self.running.read();
        let result = match self.tasks.get(index) {
            Some(task) => self.judge(task),
            None => self.own_tests[index - self.tasks.len()].run(),
        };
        drop(running);
        if let Some(status) = interrupt::exit_status() {
            let _tidy = self.running.write();
            let programs = self.programs.get().into_iter().flatten();
            programs.chain([&self.test_binaries]).for_each(Built::tidy);
            std::process::exit(status.into());
        }
        result
    }

    fn judge(&self, task: &Task) -> Result<(), Error> {
        let build = || Built::for_tasks(&self.tasks, &[], Profile::Checked);
        let programs = self.programs.get_or_init(build).as_ref();
        let programs = programs.map_err(|error| Error(explain(error)))?;
        let judgement = task
            .judge(programs, Detail::Brief)
            .map_err(|interrupted| Error(interrupted.to_string()))?;
        let rerun = judgement
            .usage
            .map(|_| report::rerun(&task.solution, task.part.as_deref(), &[]));
        conclude(&task.name(), &judgement, rerun.as_deref())
    }
}

fn conclude(name: &str, judgement: &Judgement, rerun: Option<&str>) -> Result<(), Error> {
    match judgement.verdict {
        Verdict::Accepted => Ok(()),
        _ => Err(Error(report::failure(name, judgement, rerun))),
    }
}

impl OwnTest {
    fn all_of(solution: &Source, binaries: &Built) -> anyhow::Result<Vec<Self>> {
        let named = |path: &str, test| Self {
            name: visible(format!("{}::{path}", solution.name)),
            solution: solution.clone(),
            test,
        };
        Ok(match unit_tests::list(binaries, solution)? {
            Ok(tests) => tests
                .into_iter()
                .map(|test| named(&test.path.clone(), Ok(test)))
                .collect(),
            Err(failure) => vec![named("tests", Err(failure.judgement))],
        })
    }

    fn run(&self) -> Result<(), Error> {
        let judgement = match &self.test {
            Ok(test) => &test
                .run(&self.solution)
                .map_err(|error| Error(explain(&error)))?,
            Err(uncompiled) => &**uncompiled,
        };
        conclude(&self.name, judgement, None)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if f.alternate() {
            anstream::adapter::strip_str(&self.0).fmt(f)
        } else {
            f.write_str(&self.0)
        }
    }
}

/// The same as `Display`, because that is how `main` prints the error that it returns.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
