//! A problem's settings and helpers.

use super::{Folder, Source};
use crate::engine::process::{Bytes, Limits};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

/// Everything that decides a verdict, apart from the case.
#[derive(Clone)]
pub struct Problem {
    pub settings: Settings,
    pub helpers: BTreeMap<Role, Source>,
}

/// `problem.toml`, as written.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub tolerance: Option<Tolerance>,
    pub interactive: Option<bool>,
}

/// The absolute or relative error within which two numbers match.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(try_from = "f64")]
pub struct Tolerance(pub f64);

/// What a helper program does for its problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Generator,
    Brute,
    Checker,
    Interactor,
}

/// What decides whether an answer is right. `Helper` is a source or a built program.
#[derive(Clone)]
pub enum Method<Helper> {
    Tokens,
    Checker(Helper),
    Interactor(Helper),
}

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(error: f64) -> Result<Self, Self::Error> {
        if error.is_finite() && error >= 0.0 {
            Ok(Self(error))
        } else {
            Err("expected a number that is not negative, such as 1e-6")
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

    /// The checker or interactor that judging needs.
    pub fn helper(&self) -> Option<&Source> {
        match self.method()? {
            Method::Checker(helper) | Method::Interactor(helper) => Some(helper),
            Method::Tokens => None,
        }
    }

    pub fn limits(&self) -> Limits {
        let or = |value: Option<NonZeroU32>, default| value.map_or(default, NonZeroU32::get).into();
        Limits {
            time: Duration::from_millis(or(self.settings.time_limit_ms, 2000)),
            memory: Bytes::mib(or(self.settings.memory_limit_mib, 1024)),
            stack: Bytes::mib(1024),
        }
    }

    /// The limits of a helper: room for slow and simple code, yet a hang is found.
    pub fn helper_limits(&self) -> Limits {
        let limits = self.limits();
        Limits {
            time: (limits.time * 3).max(Duration::from_secs(1)),
            memory: limits.memory.max(Bytes::mib(2048)),
            ..limits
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
