//! Where solutions, cases, settings and helpers are. No other module knows a path or a
//! naming rule.

mod case;
#[cfg(feature = "cli")]
mod compete;
mod helpers;
#[cfg(feature = "cli")]
mod lookup;
mod package;
#[cfg(feature = "cli")]
pub mod places;
mod problem;
mod standard;

pub use case::{Case, Data, Survey};
pub use package::{Language, Package, Source};
pub use problem::{Files, Matching, Method, Problem, Role, Settings, Tolerance};
#[cfg(feature = "cli")]
pub use {lookup::Choice, problem::FileName};

use crate::engine::text::{self, shown};
use anyhow::{Context, Result};
use package::Binaries;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Where the package of helper programs is, below the root.
const SUPPORT: &str = "tests/support";

/// A Cargo package of solutions, with their problems.
#[derive(Debug)]
pub struct Workspace {
    solutions: Binaries,
    helpers: Option<Binaries>,
    /// The files among the binaries that are not Rust.
    foreign: Vec<PathBuf>,
    layout: Box<dyn Layout>,
}

/// A way to keep problems beside a package's binaries.
trait Layout: std::fmt::Debug + Send + Sync {
    /// The problem that the binary of this name solves. Its folder need not exist.
    fn folder(&self, solution: &str) -> Folder;
    /// Every problem that is on disk.
    fn folders(&self) -> Result<Vec<Folder>>;
    fn settings(&self, folder: &Folder) -> Result<Settings>;
    fn cases(&self, folder: &Folder) -> Result<Vec<Case>>;

    /// What it leaves unused, beside the files in the problem's folder.
    fn passed_over(&self, _: &Folder) -> Vec<PassedOver> {
        vec![]
    }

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

/// A file that the user may count on, and that is not used.
#[derive(Debug)]
pub struct PassedOver {
    pub file: String,
    pub why: String,
}

impl PassedOver {
    fn new(dir: &Path, path: &Path, why: &str) -> Self {
        let file = path
            .strip_prefix(dir)
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned();
        Self {
            file,
            why: format!("{} is passed over: it {why}", shown(path)),
        }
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
                 Change to one, or start one with `cargo new` and then `kyopro new NAME`.",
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
        let (settings, mut helpers) = (
            self.layout.settings(folder)?,
            std::collections::BTreeMap::new(),
        );
        for role in Role::ALL {
            helpers.extend(
                self.helper(folder, &settings, role)?
                    .map(|helper| (role, helper)),
            );
        }
        Ok(Problem { settings, helpers })
    }

    /// A problem's cases, in natural order.
    pub fn cases(&self, folder: &Folder) -> Result<Vec<Case>> {
        self.layout.cases(folder)
    }

    /// The problems that no solution solves, each with what to do about it.
    pub fn unsolved(&self) -> Result<Vec<(Folder, String)>> {
        let mut folders = std::collections::BTreeSet::from_iter(self.layout.folders()?);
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
    if let Some(compete) = compete::Compete::of(binaries)? {
        return Ok(Some(Box::new(compete)));
    }
    Ok(None)
}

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
fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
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
