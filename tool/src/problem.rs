//! A problem's settings and cases, as `samples/<problem>/` holds them.

use crate::process::{Bytes, Limits};
use crate::text::shown;
use crate::workspace::{self, Role, Workspace};
use anyhow::{Result, bail};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const SETTINGS: &str = "problem.toml";

/// `problem.toml`, as written.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub tolerance: Option<Tolerance>,
    pub interactive: Option<bool>,
}

/// The absolute or relative error within which two numbers match.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Tolerance(pub f64);

/// Everything that decides a verdict, apart from the case.
#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub dir: PathBuf,
    pub url: Option<String>,
    pub limits: Limits,
    pub tolerance: Option<Tolerance>,
    pub method: Method,
}

/// What decides whether an answer is right. A helper is given by the name of its binary.
#[derive(Clone)]
pub enum Method {
    Tokens,
    Checker(String),
    Interactor(String),
    /// The problem is interactive, and has no interactor yet.
    Unavailable,
}

/// An input, and the files that hold it and its expected output.
#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    /// More than one only where names differ in nothing but the extension's letter case.
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(error: f64) -> Result<Self, Self::Error> {
        let valid = error.is_finite() && error >= 0.0;
        valid
            .then_some(Self(error))
            .ok_or("expected a number that is not negative, such as 1e-6")
    }
}

impl Settings {
    pub fn load(dir: &Path) -> Result<Self> {
        let path = dir.join(SETTINGS);
        if path.exists() {
            workspace::read_toml(&path)
        } else {
            Ok(Self::default())
        }
    }
}

impl Problem {
    /// The problem that `solution` solves.
    pub fn of(workspace: &Workspace, solution: &str) -> Result<Self> {
        let name = workspace.problem_of(solution);
        let dir = workspace.samples().join(name);
        let settings = Settings::load(&dir)?;
        let method = match (
            settings.interactive,
            workspace.helper(name, Role::Interactor),
        ) {
            (Some(true) | None, Some(interactor)) => Method::Interactor(interactor),
            (Some(true), None) => Method::Unavailable,
            _ => workspace
                .helper(name, Role::Checker)
                .map_or(Method::Tokens, Method::Checker),
        };
        let or =
            |value: Option<NonZeroU32>, default| u64::from(value.map_or(default, NonZeroU32::get));
        let limits = Limits {
            time: Duration::from_millis(or(settings.time_limit_ms, 2000)),
            memory: Bytes::mib(or(settings.memory_limit_mib, 1024)),
            stack: Bytes::mib(1024),
        };
        Ok(Self {
            name: name.to_owned(),
            dir,
            url: settings.url,
            limits,
            tolerance: settings.tolerance,
            method,
        })
    }

    /// The binary that judging needs beside the solution.
    pub fn helper(&self) -> Option<&str> {
        match &self.method {
            Method::Checker(name) | Method::Interactor(name) => Some(name),
            Method::Tokens | Method::Unavailable => None,
        }
    }

    /// The limits of a helper: room for slow and simple code, yet a hang is found.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            time: (self.limits.time * 3).max(Duration::from_secs(1)),
            memory: self.limits.memory.max(Bytes::mib(2048)),
            stack: Bytes::mib(1024),
        }
    }
}

impl Case {
    /// The cases in `dir`, in natural order.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let mut by_name = BTreeMap::<String, Self>::new();
        for (file, path) in workspace::list(dir)? {
            let Some((name, extension)) = file.rsplit_once('.') else {
                continue;
            };
            let case = by_name.entry(name.to_owned()).or_default();
            name.clone_into(&mut case.name);
            match extension.to_ascii_lowercase().as_str() {
                "in" => case.inputs.push(path),
                "out" => case.outputs.push(path),
                _ => {}
            }
        }
        let mut cases: Vec<_> = by_name
            .into_values()
            .filter(|case| !case.inputs.is_empty())
            .collect();
        cases.sort_by_cached_key(|case| natural_key(&case.name));
        Ok(cases)
    }

    pub fn input(&self) -> Result<&Path> {
        only(&self.inputs)
    }

    pub fn output(&self) -> Result<&Path> {
        if self.outputs.is_empty() {
            bail!(
                "{} is missing; write the expected output there",
                shown(&self.input()?.with_extension("out"))
            );
        }
        only(&self.outputs)
    }
}

fn only(paths: &[PathBuf]) -> Result<&Path> {
    match paths {
        [path] => Ok(path),
        _ => {
            let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
            bail!("{} name the same case; keep one", names.join(" and "))
        }
    }
}

/// Orders 2 before 10, by padding every run of digits to one width.
fn natural_key(name: &str) -> Vec<u8> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padding = |run: &[u8]| {
        if run[0].is_ascii_digit() {
            40usize.saturating_sub(run.len())
        } else {
            0
        }
    };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied()))
        .collect()
}
