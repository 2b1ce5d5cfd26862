//! A package of solutions, and the layout that its problems are kept in.

#[cfg(feature = "cli")]
use super::Case;
use super::package::{self, Binaries};
use super::{Problem, Role, Settings, Source, Survey, Unused, helpers, standard};
use crate::engine::text::shown;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

/// Where the package of helper programs is, below the root.
pub(super) const SUPPORT: &str = "tests/support";

/// A Cargo package of solutions, with their problems.
#[derive(Debug)]
pub struct Workspace {
    pub(super) solutions: Binaries,
    pub(super) helpers: Option<Binaries>,
    /// The files among the binaries that are not Rust.
    pub(super) foreign: Vec<PathBuf>,
    pub(super) layout: Box<dyn Layout>,
}

/// A way to keep problems beside a package's binaries.
pub(super) trait Layout: std::fmt::Debug + Send + Sync {
    /// The problem that the binary of this name solves. Its folder need not exist.
    fn folder(&self, solution: &str) -> Folder;
    /// Every problem that is on disk.
    fn folders(&self) -> Result<Vec<Folder>>;
    fn settings(&self, folder: &Folder) -> Result<Settings>;
    fn survey(&self, folder: &Folder) -> Result<Survey>;
    /// What has no effect, and belongs to no problem.
    fn unused(&self) -> Result<Vec<Unused>>;

    /// Where a new case's input and output go.
    #[cfg(feature = "cli")]
    fn case_files(&self, folder: &Folder, name: &str) -> [PathBuf; 2] {
        Case::files(&folder.path, name)
    }

    /// The files and folders that hold a problem's cases and settings.
    #[cfg(feature = "cli")]
    fn files(&self, folder: &Folder) -> Vec<PathBuf> {
        vec![folder.path.clone()]
    }

    /// A solution's second name.
    #[cfg(feature = "cli")]
    fn alias(&self, _solution: &str) -> Option<&str> {
        None
    }

    /// The tool that adds problems here, if that is another.
    #[cfg(feature = "cli")]
    fn owner(&self) -> Option<&'static str> {
        None
    }
}

/// A problem's name, and where its files are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folder {
    pub problem: String,
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub source: Source,
    pub folder: Folder,
}

impl Solution {
    pub fn name(&self) -> &str {
        &self.source.name
    }
}

impl Workspace {
    /// The nearest package around the current folder that has problems, or else the nearest.
    pub fn discover() -> Result<Self> {
        let here = env::current_dir().context("cannot read the current folder")?;
        let packages = || {
            here.ancestors()
                .filter(|dir| package::manifest(dir).is_file())
        };
        let has_problems = |dir: &&Path| {
            standard::Standard::at(dir).exists()
                || Binaries::of(dir)
                    .is_ok_and(|binaries| !matches!(other_layout(&binaries), Ok(None)))
        };
        let with_samples = packages().find(has_problems);
        let root = with_samples
            .or_else(|| packages().next())
            .with_context(|| {
                format!(
                    "{} is not inside a Cargo package\n\
                 kyopro works in a package that has src/bin/<problem>.rs and samples/<problem>/.\n\
                 Change to one, or start one with `kyopro init DIR`.",
                    shown(&here)
                )
            })?;
        Self::open(root)
    }

    pub fn open(root: &Path) -> Result<Self> {
        let support = root.join(SUPPORT);
        let helpers = if package::manifest(&support).is_file() {
            Some(Binaries::of(&support)?)
        } else {
            None
        };
        let solutions = Binaries::of(root)?;
        let layout =
            other_layout(&solutions)?.unwrap_or_else(|| Box::new(standard::Standard::at(root)));
        Ok(Self {
            solutions,
            helpers,
            foreign: helpers::foreign_files(root)?,
            layout,
        })
    }

    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        self.solutions
            .paths
            .keys()
            .filter_map(|name| self.solution(name))
    }

    /// The solution of exactly this name.
    pub fn solution(&self, name: &str) -> Option<Solution> {
        Some(Solution {
            source: self.solutions.get(name)?,
            folder: self.layout.folder(name),
        })
    }

    pub fn problem(&self, folder: &Folder) -> Result<Problem> {
        let settings = self.layout.settings(folder)?;
        let mut helpers = BTreeMap::new();
        for role in Role::ALL {
            helpers.extend(
                self.helper(folder, &settings, role)?
                    .map(|helper| (role, helper)),
            );
        }
        Ok(Problem { settings, helpers })
    }

    /// A problem's cases in natural order, and the rest of its files.
    pub fn survey(&self, folder: &Folder) -> Result<Survey> {
        self.layout.survey(folder)
    }

    pub fn unused_outside_problems(&self) -> Result<Vec<Unused>> {
        self.layout.unused()
    }

    pub fn package_name(&self) -> &str {
        &self.solutions.package.name
    }

    /// The problems that no solution solves, each with what to do about it.
    pub fn unsolved(&self) -> Result<Vec<(Folder, String)>> {
        let mut folders = BTreeSet::from_iter(self.layout.folders()?);
        for solution in self.solutions() {
            folders.remove(&solution.folder);
        }
        let advised = folders.into_iter().map(|folder| {
            let advice = format!(
                "{} has no solution; add src/bin/{}.rs or remove the folder",
                shown(&folder.path),
                folder.problem
            );
            (folder, advice)
        });
        Ok(advised.collect())
    }
}

/// The layout of another tool, if the package has one. `cargo test` knows only ours.
fn other_layout(
    #[cfg_attr(not(feature = "cli"), expect(unused))] binaries: &Binaries,
) -> Result<Option<Box<dyn Layout>>> {
    #[cfg(feature = "cli")]
    if let Some(compete) = super::compete::Compete::of(binaries)? {
        return Ok(Some(Box::new(compete)));
    }
    Ok(None)
}
