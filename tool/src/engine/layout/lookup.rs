//! What the user means by a name or a path, and which files a verdict depends on.

use super::package::BINARIES;
use super::{Case, Folder, SUPPORT, Solution, Unused, Workspace};
use crate::engine::text::{shown, visible};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// A solution, and why it was taken if the user did not say exactly which.
#[derive(Debug)]
pub struct Choice {
    pub solution: Solution,
    pub reason: Option<String>,
}

impl Choice {
    pub fn because(solution: Solution, reason: impl Into<String>) -> Self {
        Self {
            solution,
            reason: Some(reason.into()),
        }
    }
}

impl Workspace {
    pub fn root(&self) -> &Path {
        &self.solutions.package.dir
    }

    pub fn cases(&self, folder: &Folder) -> Result<Vec<Case>> {
        Ok(self.survey(folder)?.cases)
    }

    /// All that has no effect on a problem.
    pub fn unused_of(&self, folder: &Folder) -> Result<Vec<Unused>> {
        Ok(self.unused(
            folder,
            &self.problem(folder)?,
            &folder.path,
            &self.survey(folder)?,
        ))
    }

    /// Every name and alias.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.solutions
            .paths
            .keys()
            .flat_map(|name| [Some(name.as_str()), self.layout.alias(name)])
            .flatten()
    }

    /// Whether the user means a file, and not a name.
    pub fn is_path(given: &str) -> bool {
        given.contains(std::path::is_separator) || given.contains('.')
    }

    /// The solution that the user means: by its name, its alias, its file or the end of its
    /// name. With nothing given, it is the one saved last.
    pub fn choose(&self, given: Option<&str>) -> Result<Choice> {
        let Some(given) = given else {
            self.ensure_solutions()?;
            let last = self
                .saved_last(self.binary_names())
                .context("no solution has been edited since it was added; name one")?;
            return Ok(Choice::because(last, "it was saved last"));
        };
        let by_alias = || {
            self.solution(
                self.binary_names()
                    .find(|name| self.layout.alias(name) == Some(given))?,
            )
        };
        if let Some(solution) = self.solution(given).or_else(by_alias) {
            return Ok(Choice {
                solution,
                reason: None,
            });
        }
        if let Some(unused) = self
            .layout
            .unused()?
            .into_iter()
            .find(|unused| unused.name == given)
        {
            bail!(unused.message);
        }
        if Self::is_path(given) {
            self.choose_by_path(given)
        } else {
            self.choose_by_ending(given)
        }
    }

    fn binary_names(&self) -> impl Iterator<Item = &str> {
        self.solutions.paths.keys().map(String::as_str)
    }

    fn choose_by_path(&self, given: &str) -> Result<Choice> {
        let solution_at = |path: &Path| {
            let binary = self.binary_at(path)?;
            self.solution(&binary.name)
                .filter(|solution| solution.source == binary)
        };
        let path = Path::new(given);
        if let Some(solution) = solution_at(path) {
            return Ok(Choice {
                solution,
                reason: None,
            });
        }
        ensure!(
            !path.exists(),
            "{} is not the file of a solution in {}",
            shown(path),
            shown(&self.solutions.package.manifest())
        );
        let file = self.root().join(BINARIES).join(given);
        match solution_at(&file) {
            Some(solution) if !given.contains(std::path::is_separator) => Ok(Choice::because(
                solution,
                format!("its file is {}", shown(&file)),
            )),
            _ => bail!("there is no file {}", shown(path)),
        }
    }

    /// The solutions whose names end in `given`, or all of them. The one that was created or saved
    /// last comes first.
    pub fn candidates(&self, given: Option<&str>) -> Vec<Solution> {
        let ends_so = |name: &&str| {
            given.is_none_or(|given| {
                let name = name.to_lowercase();
                let start = name.strip_suffix(&given.to_lowercase());
                start.is_some_and(|start| start.ends_with(['_', '-']))
            })
        };
        let newest_first = self.by_age(self.binary_names().filter(ends_so));
        Vec::from_iter(
            newest_first
                .iter()
                .filter_map(|(name, _)| self.solution(name)),
        )
    }

    fn choose_by_ending(&self, given: &str) -> Result<Choice> {
        let candidates = self.candidates(Some(given));
        let Some(solution) = candidates.first().cloned() else {
            let kind = format!("solution in {}", shown(&self.root().join(BINARIES)));
            return Err(unknown(&kind, given, self.binary_names()));
        };
        let reason = match candidates.len() {
            1 => format!("its name ends in `{given}`"),
            count => format!("of the {count} that end in `{given}`, it was created or saved last"),
        };
        Ok(Choice::because(solution, reason))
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
        let mut spellings = [given].into_iter().chain(
            [".in", ".txt"]
                .into_iter()
                .filter_map(|end| given.strip_suffix(end)),
        );
        spellings
            .find(|name| names.contains(name))
            .ok_or_else(|| unknown("case", given, names.iter().copied()))
    }

    /// Those solutions and their files, the newest first.
    fn by_age<'a>(&'a self, names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, &'a PathBuf)> {
        let mut files: Vec<_> = names
            .filter_map(|name| Some((name, self.solutions.paths.get(name)?)))
            .collect();
        files.sort_by_cached_key(|(_, path)| {
            Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        files
    }

    /// Of those solutions, the one that the user saved last. A template that nobody has edited does
    /// not count.
    pub fn saved_last<'a>(&'a self, names: impl Iterator<Item = &'a str>) -> Option<Solution> {
        let (name, _) = self
            .by_age(names)
            .into_iter()
            .find(|(_, path)| !self.is_unedited(path))?;
        self.solution(name)
    }

    /// Every solution's name and file.
    pub fn solution_files(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.solutions
            .paths
            .iter()
            .map(|(name, path)| (name.as_str(), path.as_path()))
    }

    /// The files and folders that say which solutions and helpers there are.
    pub fn structure(root: &Path) -> [PathBuf; 4] {
        [
            root.join("Cargo.toml"),
            root.join(BINARIES),
            root.join(SUPPORT).join("Cargo.toml"),
            root.join(SUPPORT).join(BINARIES),
        ]
    }

    /// The files and folders that hold a problem's cases and settings.
    pub fn files_of(&self, folder: &Folder) -> Vec<PathBuf> {
        self.layout.files(folder)
    }
}

/// The error for a name that is none of `known`.
fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    let nearest = known
        .filter_map(|other| Some((typos(name, other)?, other)))
        .min();
    let advice = nearest.map(|(_, other)| format!("; did you mean `{}`?", visible(other)));
    anyhow!(
        "there is no {kind} named `{}`{}",
        visible(name),
        advice.unwrap_or_default()
    )
}

/// How many slips turn `meant` into `typed`, unless `typed` may well be another problem's name.
fn typos(typed: &str, meant: &str) -> Option<usize> {
    let [typed, meant] = [typed, meant].map(|name| name.to_lowercase().replace('-', "_"));
    let letters = |name: &str| name.replace('_', "");
    let slips = strsim::damerau_levenshtein(&letters(&typed), &letters(&meant));
    // `abc400_a` differs by one letter from many other problems, and so does `day_a`.
    let is_numbered = |name: &str| {
        name.contains(|c: char| c.is_ascii_digit())
            || name.rsplit('_').next().is_some_and(|last| last.len() <= 2)
    };
    let allowed = if is_numbered(&typed) || is_numbered(&meant) {
        0
    } else {
        (meant.len() / 4).min(2)
    };
    (slips <= allowed).then_some(slips)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_slip_of_the_hand_is_a_typo() {
        for (typed, meant, is_typo) in [
            ("mzae", "maze", true),
            ("maz", "maze", true),
            ("right-trun", "right_turn", true),
            ("ABC400-A", "abc400_a", true),
            ("abc400a", "abc400_a", true),
            ("abc400_b", "abc400_a", false),
            ("abc401_a", "abc400_a", false),
            ("arc400_a", "abc400_a", false),
            ("c", "abc400-a", false),
            ("dp_c", "dp_b", false),
            ("9", "1", false),
            ("lca", "lcs", false),
            ("maze", "maze-fast", false),
        ] {
            assert_eq!(
                super::typos(typed, meant).is_some(),
                is_typo,
                "{typed} {meant}"
            );
        }
    }
}
