//! A problem's settings and helpers.

use super::{Folder, Language, Source};
use crate::engine::judges::{Judge, USUAL_STACK};
use crate::engine::process::{Bytes, Limits};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Everything that decides a verdict, apart from the case.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub settings: Settings,
    pub helpers: BTreeMap<Role, Source>,
}

/// `problem.toml`, as written.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub tolerance: Option<Tolerance>,
    pub interactive: Option<bool>,
    pub ignore_case: Option<bool>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// These four are paths from the problem's folder.
    pub generator: Option<PathBuf>,
    pub brute: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}

/// Two numbers match within either error.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(try_from = "f64")]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// When two outputs match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matching {
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    pub spacing: Spacing,
}

/// What has to be the same between the tokens. Only a cargo-compete suite asks for any of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "`cargo test` reads no suite")
)]
pub enum Spacing {
    #[default]
    Free,
    LineBreaks,
    /// Everything but the kind of line end, and whether the last line has one.
    Lines,
    Bytes,
}

/// A name that cannot lead out of its folder.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

/// The files that a program uses in place of stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files {
    pub input: Option<FileName>,
    pub output: Option<FileName>,
    /// It may use the streams all the same, as a reference may.
    pub or_streams: bool,
}

/// What a helper program does for its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Generator,
    Brute,
    Checker,
    Interactor,
}

/// What decides whether an answer is right. `Helper` is a source or a built program.
#[derive(Clone, Debug)]
pub enum Method<Helper> {
    Tokens,
    Checker(Helper),
    Interactor(Helper),
}

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(error: f64) -> Result<Self, Self::Error> {
        if error.is_finite() && error >= 0.0 {
            Ok(Self {
                absolute: error,
                relative: error,
            })
        } else {
            Err("expected a number that is not negative, such as 1e-6")
        }
    }
}

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "._- ".contains(c));
        if is_plain && name.starts_with(char::is_alphanumeric) && name.len() < 128 {
            Ok(Self(name))
        } else {
            Err("expected a file's name with no folder, such as input.txt")
        }
    }
}

impl AsRef<Path> for FileName {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

impl Settings {
    pub fn helper(&self, role: Role) -> Option<&Path> {
        match role {
            Role::Generator => self.generator.as_deref(),
            Role::Brute => self.brute.as_deref(),
            Role::Checker => self.checker.as_deref(),
            Role::Interactor => self.interactor.as_deref(),
        }
    }
}

impl Problem {
    /// There is none for an interactive problem that has no interactor yet.
    pub fn method(&self) -> Option<Method<&Source>> {
        let helper = |role| self.helpers.get(&role);
        match (self.settings.interactive, helper(Role::Interactor)) {
            (Some(true) | None, Some(interactor)) => Some(Method::Interactor(interactor)),
            (Some(true), None) => None,
            _ => Some(helper(Role::Checker).map_or(Method::Tokens, Method::Checker)),
        }
    }

    /// The checker that follows a testlib interactor, which leaves part of the judging to it.
    pub fn final_checker(&self) -> Option<&Source> {
        let Method::Interactor(interactor) = self.method()? else {
            return None;
        };
        let is_testlib = matches!(interactor.language, Language::Cpp | Language::Executable);
        self.helpers.get(&Role::Checker).filter(|_| is_testlib)
    }

    /// The helpers that judging a case needs.
    pub fn judging_helpers(&self) -> impl Iterator<Item = &Source> {
        let first = match self.method() {
            Some(Method::Checker(helper) | Method::Interactor(helper)) => Some(helper),
            _ => None,
        };
        first.into_iter().chain(self.final_checker())
    }

    pub fn matching(&self) -> Matching {
        Matching {
            tolerance: self.settings.tolerance,
            ignore_case: self.settings.ignore_case == Some(true),
            spacing: Spacing::Free,
        }
    }

    pub fn files(&self) -> Files {
        Files {
            input: self.settings.input_file.clone(),
            output: self.settings.output_file.clone(),
            or_streams: false,
        }
    }

    pub fn limits(&self) -> Limits {
        let judge = self.settings.url.as_deref().and_then(Judge::of_url);
        let or = |value: Option<NonZeroU32>, default| value.map_or(default, NonZeroU32::get).into();
        Limits {
            time: Duration::from_millis(or(self.settings.time_limit_ms, 2000)),
            memory: Bytes::mib(or(self.settings.memory_limit_mib, 1024)),
            stack: judge.map_or(USUAL_STACK, Judge::stack),
        }
    }

    /// The limits of a helper: room for slow and simple code, yet a hang is found.
    pub fn helper_limits(&self) -> Limits {
        let limits = self.limits();
        Limits {
            time: (limits.time * 3).max(Duration::from_secs(1)),
            memory: limits.memory.max(Bytes::mib(2048)),
            stack: USUAL_STACK,
        }
    }
}

impl Role {
    pub const ALL: [Self; 4] = [
        Self::Generator,
        Self::Brute,
        Self::Checker,
        Self::Interactor,
    ];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Generator => "gen",
            Self::Brute => "brute",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    /// Its key in `problem.toml`.
    pub fn key(self) -> &'static str {
        if self == Self::Generator {
            "generator"
        } else {
            self.suffix()
        }
    }

    /// The name of the binary that plays this role for a problem.
    pub fn binary(self, folder: &Folder) -> String {
        format!("{}-{}", folder.problem, self.suffix())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Brute => "brute force",
            Self::Checker | Self::Interactor => self.suffix(),
        })
    }
}
