//! Answers the workspace's questions for a cargo-compete package.

use super::cases::{Patterns, Reader};
use super::manifest::{Entry, Metadata};
use super::suite::{Kind, Suite};
use crate::engine::layout::package::Binaries;
use crate::engine::layout::standard::settings_in;
use crate::engine::layout::{Folder, Layout, Risk, Settings, Survey, Unused};
use crate::engine::process::{self, locked};
use crate::engine::text::{digest, shown};
use anyhow::{Context, Result, anyhow};
use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

#[derive(Debug)]
pub struct Compete {
    root: PathBuf,
    metadata: Metadata,
    /// By the binary's name.
    entries: BTreeMap<String, Entry>,
    /// The suites that have been read, by a digest of their paths, sizes and times.
    suites: Mutex<HashMap<u64, Result<Arc<Suite>, String>>>,
}

impl Compete {
    /// There is none unless the manifest has cargo-compete's table.
    pub fn of(binaries: &Binaries) -> Result<Option<Self>> {
        let Some(table) = binaries
            .metadata
            .as_ref()
            .and_then(|tables| tables.get("cargo-compete"))
        else {
            return Ok(None);
        };
        let package = &binaries.package;
        let metadata: Metadata = table.clone().try_into().with_context(|| {
            format!(
                "{}: `package.metadata.cargo-compete`",
                shown(&package.manifest())
            )
        })?;
        Ok(Some(Self {
            root: package.dir.clone(),
            entries: metadata.entries(package)?,
            metadata,
            suites: Mutex::default(),
        }))
    }

    fn suite_file(&self, folder: &Folder) -> PathBuf {
        let entry = self.entries.get(&folder.problem);
        entry.map_or_else(
            || folder.path.with_extension("yml"),
            |entry| entry.suite.clone(),
        )
    }

    /// It is empty until cargo-compete has downloaded it.
    fn suite(&self, file: &Path) -> Result<Arc<Suite>> {
        let Ok(about) = file.metadata() else {
            return Ok(Arc::default());
        };
        let version = digest((
            file,
            about.len(),
            about.modified().ok(),
            process::changed_at(&about),
        ));
        let read = || {
            Suite::read(file)
                .map(Arc::new)
                .map_err(|error| format!("{error:#}"))
        };
        let suite = locked(&self.suites)
            .entry(version)
            .or_insert_with(read)
            .clone();
        suite.map_err(|error| anyhow!(error))
    }

    fn with_reader<T>(&self, folder: &Folder, read: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
        let file = &self.suite_file(folder);
        let suite = &*self.suite(file)?;
        let own = &settings_in(folder)?;
        read(Reader { file, suite, own }).with_context(|| shown(file))
    }

    /// What `take` makes of the patterns of each `extend`. Judging reports a suite's errors.
    fn of_patterns<T>(&self, folder: &Folder, take: impl Fn(Patterns) -> Option<T>) -> Vec<T> {
        let file = self.suite_file(folder);
        let suite = self.suite(&file).unwrap_or_default();
        let patterns = suite
            .extend
            .iter()
            .flat_map(|extension| Patterns::of(extension, &file));
        patterns.filter_map(take).collect()
    }
}

/// Whether a path that need not exist is below `dir`, wherever its links lead.
fn is_below(path: &Path, dir: &Path) -> bool {
    let Some(existing) = path.ancestors().find(|part| part.exists()) else {
        return false;
    };
    let rest = path.strip_prefix(existing).unwrap_or(path);
    let climbs = rest.components().any(|part| part == Component::ParentDir);
    match (existing.canonicalize(), dir.canonicalize()) {
        (Ok(existing), Ok(dir)) => !climbs && existing.starts_with(dir),
        _ => false,
    }
}

impl Layout for Compete {
    /// A binary that cargo-compete does not know, such as `a-fast`, is a second solution.
    fn folder(&self, solution: &str) -> Folder {
        let named = |name: &str| self.entries.get_key_value(name);
        let second = || {
            let (stem, _) = solution.rsplit_once(['-', '_'])?;
            named(stem).or_else(|| self.entries.iter().find(|(_, entry)| entry.alias == stem))
        };
        match named(solution).or_else(second) {
            Some((name, entry)) => Folder {
                problem: name.clone(),
                path: entry.suite.with_extension(""),
            },
            None => Folder {
                problem: solution.to_owned(),
                path: self.root.join("testcases").join(solution),
            },
        }
    }

    /// cargo-compete keeps a suite for each problem of a contest, solved or not.
    fn folders(&self) -> Result<Vec<Folder>> {
        Ok(vec![])
    }

    fn settings(&self, folder: &Folder) -> Result<Settings> {
        self.with_reader(folder, |reader| {
            let own = reader.own.clone();
            let time_limit_ms = reader
                .suite
                .timelimit
                .and_then(|limit| NonZeroU32::new(limit.0.as_millis() as u32));
            let tolerance = reader
                .matching(None)?
                .and_then(|matching| matching.tolerance);
            Ok(Settings {
                time_limit_ms: own.time_limit_ms.or(time_limit_ms),
                tolerance: own.tolerance.or(tolerance),
                url: own
                    .url
                    .or_else(|| self.entries.get(&folder.problem)?.url.clone()),
                interactive: own
                    .interactive
                    .or((reader.suite.kind == Kind::Interactive).then_some(true)),
                ..own
            })
        })
    }

    fn survey(&self, folder: &Folder) -> Result<Survey> {
        self.with_reader(folder, |reader| reader.survey(folder))
    }

    fn unused(&self) -> Result<Vec<Unused>> {
        let examples = self.metadata.example.iter().map(|(name, listing)| Unused {
            name: listing.alias.as_ref().unwrap_or(name).clone(),
            message: format!("{name} is under `package.metadata.cargo-compete.example`, which is not supported; make it a [[bin]]"),
            risk: Risk::MayHideFailure,
        });
        let keys = self.metadata.unknown_keys().map(|key| Unused {
            name: key.clone(),
            message: format!("the key `{key}` in `package.metadata.cargo-compete` is not used"),
            risk: Risk::Harmless,
        });
        Ok(examples.chain(keys).collect())
    }

    /// Where the suite finds them too, unless that is outside the package.
    fn case_files(&self, folder: &Folder, name: &str) -> [PathBuf; 2] {
        let is_ours = |file: &PathBuf| is_below(file, &self.root) || is_below(file, &folder.path);
        let places = self.of_patterns(folder, |patterns| patterns.places(name));
        let usual = || ["in", "out"].map(|half| folder.path.join(format!("{half}/{name}.txt")));
        places
            .into_iter()
            .find(|files| files.iter().all(is_ours))
            .unwrap_or_else(usual)
    }

    fn alias(&self, solution: &str) -> Option<&str> {
        Some(&self.entries.get(solution)?.alias)
    }

    fn owner(&self) -> Option<&'static str> {
        Some("cargo-compete")
    }

    fn files(&self, folder: &Folder) -> Vec<PathBuf> {
        let mut files = self.of_patterns(folder, |patterns| Some(patterns.base));
        files.extend([self.suite_file(folder), folder.path.clone()]);
        files
    }
}
