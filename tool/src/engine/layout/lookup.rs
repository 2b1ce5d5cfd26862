//! What the user means by a name, and which solution a saved file concerns.

use super::package::{self, BINARIES};
use super::standard::Standard;
use super::{SUPPORT, Solution, Workspace};
use crate::engine::text::{shown, visible};
use anyhow::{Result, anyhow, ensure};
use std::path::{Path, PathBuf};

impl Workspace {
    pub fn root(&self) -> &Path {
        &self.solutions.package.dir
    }

    /// The solution that the user means by a name, or by the path of its file.
    pub fn find(&self, given: &str) -> Result<Solution> {
        let name = match Path::new(given).file_stem().and_then(|stem| stem.to_str()) {
            Some(stem) if given.ends_with(".rs") => stem,
            _ => given,
        };
        self.solution(name).ok_or_else(|| {
            let kind = format!("solution in {}", shown(&self.root().join(BINARIES)));
            Self::unknown(&kind, name, self.solutions.paths.keys().map(String::as_str))
        })
    }

    pub fn ensure_solutions(&self) -> Result<()> {
        ensure!(
            !self.solutions.paths.is_empty(),
            "there are no solutions in {}; `kyopro new NAME` adds one",
            shown(&self.root().join(BINARIES))
        );
        Ok(())
    }

    /// Which of `names` the user means by a case's name, or by that of its input file.
    pub fn find_case<'a>(given: &'a str, names: &[&str]) -> Result<&'a str> {
        let mut spellings = [given].into_iter().chain(given.strip_suffix(".in"));
        let found = spellings.find(|name| names.contains(name));
        found.ok_or_else(|| Self::unknown("case", given, names.iter().copied()))
    }

    /// The error for a name that is none of `known`, with the nearest one.
    fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
        let likeness = |other: &str| {
            let [name, other] = [name, other].map(str::to_lowercase);
            strsim::jaro_winkler(&name, &other) + f64::from(other.contains(&name))
        };
        let scored = known.map(|other| (likeness(other), other));
        let nearest = scored
            .filter(|&(score, _)| score > 0.7)
            .min_by(|a, b| b.0.total_cmp(&a.0));
        let advice = nearest.map(|(_, other)| format!("; did you mean `{}`?", visible(other)));
        anyhow!(
            "there is no {kind} named `{}`{}",
            visible(name),
            advice.unwrap_or_default()
        )
    }

    /// Of the solutions whose file is `eligible`, the one that was modified last.
    pub fn saved_last(&self, eligible: impl Fn(&Path) -> bool) -> Option<Solution> {
        let sources = self
            .solutions
            .paths
            .iter()
            .filter(|(_, path)| eligible(path));
        let (name, _) = sources
            .max_by_key(|(_, path)| path.metadata().and_then(|file| file.modified()).ok())?;
        self.solution(name)
    }

    /// The folders whose content can change a verdict.
    pub fn watched(&self) -> Vec<PathBuf> {
        let root = self.root();
        vec![
            root.join("src"),
            Standard::at(root).samples,
            root.join(SUPPORT).join("src"),
        ]
    }

    /// Whether a change to `path` can change the verdicts of `solution`.
    pub fn affects(&self, path: &Path, solution: &Solution) -> bool {
        let dir = &solution.folder.path;
        if path.starts_with(Standard::at(self.root()).samples) {
            return path.parent() == Some(dir) || dir.starts_with(path);
        }
        let mut programs = self
            .helpers
            .iter()
            .chain([&self.solutions])
            .flat_map(|package| package.paths.values());
        if programs.any(|source| source == path) {
            let problem = self.problem(&solution.folder);
            return path == solution.source.path
                || problem.is_ok_and(|problem| {
                    problem.helper().is_some_and(|helper| helper.path == path)
                });
        }
        // Any other source may be a library or a module of the solution.
        path.extension().is_some_and(|extension| extension == "rs")
            || path.ends_with(package::manifest("".as_ref()))
    }

    /// Leaves out the swap files and backups of editors.
    pub fn may_matter(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let hidden = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let known = ["rs", "in", "out", "toml"]
            .iter()
            .any(|known| extension == *known);
        !hidden && (known || (path.is_dir() && !path.ends_with("target")))
    }
}
