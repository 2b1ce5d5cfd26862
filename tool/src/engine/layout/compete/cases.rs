//! The cases of a suite: those that stand in it, and those that its `extend` finds.

use super::suite::{Extension, ExtensionKind, Match, Suite, TimeLimit};
use crate::engine::layout::survey::natural_key;
use crate::engine::layout::{
    Case, Data, Folder, Matching, Risk, Settings, Spacing, Survey, Terms, Unused,
};
use crate::engine::text::shown;
use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use ignore::overrides::{Override, OverrideBuilder};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// An `extend` that leads to more files than this has the wrong `path`.
const MAX_FILES: usize = 100_000;

/// A suite in its place.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    pub file: &'a Path,
    pub suite: &'a Suite,
    /// Our own `problem.toml`, which has the last word.
    pub own: &'a Settings,
}

/// Where an `extend` of type `Text` looks.
#[derive(Debug)]
pub struct Patterns<'a> {
    pub base: PathBuf,
    halves: [&'a str; 2],
}

impl Reader<'_> {
    pub fn survey(self, folder: &Folder) -> Result<Survey> {
        let mut survey = Survey::default();
        self.add_inline(&mut survey)?;
        let mut taken = HashSet::new();
        for extension in &self.suite.extend {
            if extension.kind == ExtensionKind::Text {
                self.add_extension(extension, &mut survey, &mut taken)?;
                continue;
            }
            survey.unused.push(Unused {
                name: "SystemTestCases".into(),
                message: format!(
                    "{}: an `extend` of type SystemTestCases is not supported; remove it, and judge the downloaded folder with --cases",
                    shown(self.file)
                ),
                risk: Risk::MayHideFailure,
            });
        }
        let in_suite = survey.cases.len();
        survey.add_folder(&folder.path, &taken)?;
        for case in &mut survey.cases[in_suite..] {
            case.terms = self.terms(None, None)?;
        }
        // A reference wrote its answer, so its spacing is not the judge's.
        for case in survey.cases.iter_mut().filter(|case| !case.is_sample()) {
            case.terms.free_spacing();
        }
        Ok(survey)
    }

    pub fn matching(self, own: Option<Match>) -> Result<Option<Matching>> {
        let is_overridden = self.own.checker.is_some()
            || self.own.tolerance.is_some()
            || self.own.ignore_case == Some(true);
        let stated = own.or(self.suite.matching).filter(|_| !is_overridden);
        stated.map(Matching::try_from).transpose()
    }

    fn terms(self, time_limit: Option<TimeLimit>, matching: Option<Match>) -> Result<Terms> {
        let time_limit = time_limit.filter(|_| self.own.time_limit_ms.is_none());
        Ok(Terms {
            time_limit: time_limit.map(|limit| limit.0),
            matching: self.matching(matching)?,
        })
    }

    fn add_inline(self, survey: &mut Survey) -> Result<()> {
        for (case, number) in self.suite.cases.iter().zip(1usize..) {
            let name = case.name.clone().unwrap_or(number.to_string());
            let mut terms = self.terms(case.timelimit, case.matching)?;
            // Every answer is fed with a final newline, which this one did not ask for.
            if let (Some(matching), Some(answer)) = (&mut terms.matching, &case.out)
                && matching.spacing == Spacing::Bytes
                && !answer.ends_with('\n')
            {
                matching.spacing = Spacing::Lines;
            }
            let output = match &case.out {
                Some(answer) => Data::Text(answer.clone()),
                None => Data::Missing(format!(
                    "this case has no `out`; add one in {}",
                    shown(self.file)
                )),
            };
            survey.add_case(Case {
                name,
                input: Data::Text(case.input.clone()),
                output,
                terms,
            });
        }
        Ok(())
    }

    /// An input and an answer pair up by their names less the last extension.
    fn add_extension(
        self,
        extension: &Extension,
        survey: &mut Survey,
        taken: &mut HashSet<PathBuf>,
    ) -> Result<()> {
        let patterns = Patterns::of(extension, self.file)?;
        let terms = self.terms(extension.timelimit, extension.matching)?;
        let mut pairs = Vec::from_iter(patterns.files()?);
        // Every suite is made with an `extend` for a folder of its own name, which few have.
        let is_empty_folder = patterns
            .base
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        if pairs.is_empty() && patterns.base != self.file.with_extension("") && !is_empty_folder {
            survey.unused.push(Unused {
                name: "extend".into(),
                message: format!(
                    "an `extend` in {} finds no `{}` in {}",
                    shown(self.file),
                    patterns.halves[0],
                    shown(&patterns.base)
                ),
                risk: Risk::MayHideFailure,
            });
        }
        pairs.sort_by_cached_key(|(name, _)| natural_key(name));
        for (name, [inputs, outputs]) in pairs {
            taken.extend(inputs.iter().chain(&outputs).cloned());
            if inputs.is_empty() {
                outputs
                    .into_iter()
                    .for_each(|path| survey.add_lone_answer(&patterns.base, path));
                continue;
            }
            let data = |mut files: Vec<PathBuf>| match files.len() {
                0 => Data::Missing(format!(
                    "no file named {name} matches `{}` in {}; write the expected output there",
                    patterns.halves[1],
                    shown(&patterns.base)
                )),
                1 => Data::File(files.remove(0)),
                _ => Data::Ambiguous(files),
            };
            let [input, output] = [inputs, outputs].map(data);
            survey.add_case(Case {
                name,
                input,
                output,
                terms,
            });
        }
        Ok(())
    }
}

impl<'a> Patterns<'a> {
    pub fn of(extension: &'a Extension, suite: &Path) -> Result<Self> {
        let patterns = || {
            Some(Self {
                base: suite
                    .with_file_name("")
                    .join(extension.path.as_ref()?)
                    .components()
                    .collect(),
                halves: [extension.input.as_ref()?, extension.out.as_ref()?],
            })
        };
        patterns().context("an `extend` of type Text needs `path`, `in` and `out`")
    }

    fn glob(&self, pattern: &str) -> Result<Override> {
        Ok(OverrideBuilder::new(&self.base).add(pattern)?.build()?)
    }

    /// By name, the files that match as inputs and those that match as answers.
    fn files(&self) -> Result<BTreeMap<String, [Vec<PathBuf>; 2]>> {
        let globs = [self.glob(self.halves[0])?, self.glob(self.halves[1])?];
        let mut files = BTreeMap::<_, [Vec<_>; 2]>::new();
        // Git keeps no empty folder.
        if !self.base.exists() {
            return Ok(files);
        }
        let walk = WalkBuilder::new(&self.base).standard_filters(false).build();
        for (count, entry) in walk.enumerate() {
            ensure!(
                count < MAX_FILES,
                "{} holds over {MAX_FILES} files",
                shown(&self.base)
            );
            let path = entry?.into_path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            for (half, glob) in globs.iter().enumerate() {
                // macOS leaves a hidden twin beside each file of an archive.
                if !glob.matched(&path, false).is_ignore()
                    && !name.starts_with("._")
                    && !path.is_dir()
                {
                    files.entry(name.to_string()).or_default()[half].push(path.clone());
                }
            }
        }
        Ok(files)
    }

    /// Where a new case would be found under this name, if the patterns say that plainly.
    pub fn places(&self, name: &str) -> Option<[PathBuf; 2]> {
        let place = |pattern: &str| {
            let path = self
                .base
                .join(pattern.trim_start_matches('/').replacen('*', name, 1));
            let is_found = path.file_stem()? == name
                && self
                    .glob(pattern)
                    .ok()?
                    .matched(&path, false)
                    .is_whitelist();
            is_found.then_some(path)
        };
        Some([place(self.halves[0])?, place(self.halves[1])?])
    }
}
