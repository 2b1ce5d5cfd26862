//! Where new files go.

use super::package::{self, BINARIES, Binaries, Manifest};
use super::standard::{self, CONSTRAINTS, SETTINGS, Standard};
use super::{Case, Data, Folder, Role, SUPPORT, Spacing, Terms, Workspace, read_toml};
use crate::engine::text::{self};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// How the names of the cases that `stress` and `add` save begin.
pub const STRESS_PREFIX: &str = "stress-";
pub const ADDED_PREFIX: &str = "added-";

/// The test that `init` writes. Cargo would take a file directly in `tests/` for an integration test.
pub const HARNESS: &str = "tests/harness/samples.rs";

/// Where a binary is, or would go.
#[derive(Debug)]
pub struct Slot {
    pub name: String,
    pub source: PathBuf,
    pub manifest: PathBuf,
    /// Whether the manifest has its `[[bin]]` entry.
    pub listed: bool,
    /// Whether Cargo itself is to run its `#[test]`s, because no harness does.
    pub is_tested_by_cargo: bool,
}

impl Folder {
    pub fn settings_file(&self) -> PathBuf {
        standard::file_in(self, SETTINGS)
    }

    pub fn constraints_file(&self) -> PathBuf {
        standard::file_in(self, CONSTRAINTS)
    }

    /// For inputs that have no answer, and so are not judged.
    pub fn unanswered(&self) -> PathBuf {
        self.path.join(super::survey::UNANSWERED)
    }
}

impl Case {
    /// Where a new case's input and output go, in a folder of our layout.
    pub fn files(dir: &Path, name: &str) -> [PathBuf; 2] {
        ["in", "out"].map(|extension| dir.join(format!("{name}.{extension}")))
    }

    /// Whether `stress` saved it.
    pub fn is_counterexample(&self) -> bool {
        self.name.starts_with(STRESS_PREFIX)
    }

    /// Whether it came from outside. The answer of any other may be a wrong reference's.
    pub fn is_sample(&self) -> bool {
        !self.is_counterexample() && !self.name.starts_with(ADDED_PREFIX)
    }
}

impl Terms {
    /// For an answer that a reference wrote, whose spacing is not the judge's.
    pub fn free_spacing(&mut self) {
        if let Some(matching) = &mut self.matching {
            matching.spacing = Spacing::Free;
        }
    }
}

impl Data {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self {
            Some(path)
        } else {
            None
        }
    }

    /// In bytes, or 0 if it cannot be read.
    pub fn size(&self) -> u64 {
        match self {
            Self::Text(text) => text.len() as u64,
            _ => self
                .file()
                .and_then(|path| path.metadata().ok())
                .map_or(0, |file| file.len()),
        }
    }
}

/// The first name with this prefix that none of `cases` has, and whose `files` do not exist.
pub fn free_name(prefix: &str, cases: &[Case], files: impl Fn(&str) -> [PathBuf; 2]) -> String {
    let is_free = |name: &String| {
        !cases
            .iter()
            .any(|case| case.name.eq_ignore_ascii_case(name))
            && !files(name).iter().any(|file| file.exists())
    };
    (1..)
        .map(|number| format!("{prefix}{number}"))
        .find(is_free)
        .expect("names are endless")
}

impl Workspace {
    /// The problem of a solution that is to be added. `maze-fast` is a second solution to
    /// `maze`, unless it brings samples of its own.
    pub fn folder_for(&self, solution: &str, has_samples: bool) -> Folder {
        if has_samples {
            Standard::at(self.root()).folder_named(solution)
        } else {
            self.layout.folder(solution)
        }
    }

    pub fn solution_slot(&self, name: &str) -> Result<Slot> {
        let slot = slot(self.root(), Some(&self.solutions), name)?;
        Ok(Slot {
            is_tested_by_cargo: !self.has_harness(),
            ..slot
        })
    }

    pub fn helper_slot(&self, folder: &Folder, role: Role) -> Result<Slot> {
        slot(
            &self.root().join(SUPPORT),
            self.helpers.as_ref(),
            &role.binary(folder),
        )
    }

    pub fn case_files(&self, folder: &Folder, name: &str) -> [PathBuf; 2] {
        self.layout.case_files(folder, name)
    }

    /// Whether `cargo test` judges the samples here.
    pub fn has_harness(&self) -> bool {
        ["tests/samples.rs", HARNESS]
            .iter()
            .any(|file| self.root().join(file).exists())
    }

    /// The tool that adds problems to this package, if that is another.
    pub fn owner(&self) -> Option<&'static str> {
        self.layout.owner()
    }

    /// An empty file that, if it exists, says that the tool wrote this content to this place.
    pub fn receipt(&self, path: &Path, content: &[u8]) -> PathBuf {
        let place = (
            Path::new(".")
                .join(path)
                .parent()
                .and_then(|dir| dir.canonicalize().ok()),
            path.file_name(),
        );
        self.solutions
            .package
            .state()
            .join(format!("written/{:x}", text::digest((place, content))))
    }

    /// Not the manifest itself, because that file is replaced.
    pub fn lock_file(&self) -> PathBuf {
        self.root().join("target/kyopro.lock")
    }

    /// Whether Cargo builds the file at `path`, or would if it existed.
    pub fn is_source(&self, path: &Path) -> bool {
        // A file that does not exist yet is judged by its folder.
        let folder = || Path::new(".").join(path).parent()?.canonicalize().ok();
        let target = path.canonicalize().ok().or_else(folder).unwrap_or_default();
        let programs = self
            .helpers
            .iter()
            .chain([&self.solutions])
            .flat_map(|package| package.paths.values().cloned());
        programs
            .chain([self.root().join("src")])
            .flat_map(|own| own.canonicalize())
            .any(|own| target.starts_with(own))
    }
}

fn slot(dir: &Path, binaries: Option<&Binaries>, name: &str) -> Result<Slot> {
    let manifest = package::manifest(dir);
    let entries = if manifest.exists() {
        read_toml::<Manifest>(&manifest)?.bin
    } else {
        vec![]
    };
    let entry = entries.iter().find(|bin| bin.name == name);
    let existing = binaries.and_then(|binaries| binaries.paths.get(name).cloned());
    let declared = entry.and_then(|entry| Some(dir.join(entry.path.as_ref()?)));
    let usual = || dir.join(format!("{BINARIES}/{name}.rs"));
    Ok(Slot {
        name: name.to_owned(),
        source: existing.or(declared).unwrap_or_else(usual),
        manifest,
        listed: entry.is_some(),
        is_tested_by_cargo: false,
    })
}
