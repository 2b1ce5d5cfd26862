//! The table of judges, from `judges.toml`.

use crate::common::url::Url;
use crate::engine::process::Bytes;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

/// An online judge, as far as it matters to a submission.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    domains: Vec<String>,
    pub rustc: String,
    pub editions: Vec<Edition>,
    pub flags: Vec<String>,
    pub max_bytes: usize,
    stack_mib: Option<u64>,
    #[serde(default)]
    crates: BTreeMap<String, String>,
}

/// A Rust edition, by its year.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "String")]
pub struct Edition(pub u16);

pub static JUDGES: LazyLock<Vec<Judge>> = LazyLock::new(|| {
    let table: BTreeMap<String, Judge> =
        toml::from_str(include_str!("../../judges.toml")).expect("judges.toml is valid");
    table
        .into_iter()
        .map(|(name, judge)| Judge { name, ..judge })
        .collect()
});

impl Judge {
    pub fn of_url(url: &str) -> Option<&'static Self> {
        let url = Url::parse(url);
        JUDGES
            .iter()
            .find(|judge| judge.domains.iter().any(|domain| url.is_on(domain)))
    }

    pub fn stack(&self) -> Bytes {
        Bytes::mib(self.stack_mib.unwrap_or(1024))
    }

    /// The edition that suits code of this one best: its own, or else the next newer.
    pub fn edition_for(&self, own: Edition) -> Edition {
        let newer = self.editions.iter().find(|&&offered| offered >= own);
        *newer
            .or(self.editions.last())
            .expect("a judge has an edition")
    }

    /// Whether it has a package at a version that Cargo would call compatible with this one.
    pub fn has(&self, package: &str, version: &str) -> bool {
        let series = |version: &str| {
            let first = version.split('.').position(|part| part != "0").unwrap_or(2);
            String::from_iter(version.split_inclusive('.').take(first + 1))
        };
        self.crates
            .get(package)
            .is_some_and(|own| own == "*" || series(own) == series(version))
    }

    /// Its version of a package, if that is known to be another.
    pub fn other_version(&self, package: &str, version: &str) -> Option<&str> {
        self.crates
            .get(package)
            .map(String::as_str)
            .filter(|own| !["*", version].contains(own))
    }
}

impl TryFrom<String> for Edition {
    type Error = std::num::ParseIntError;

    fn try_from(year: String) -> Result<Self, Self::Error> {
        year.parse().map(Self)
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
