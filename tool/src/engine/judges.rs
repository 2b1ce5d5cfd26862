//! The table of judges, from `judges.toml`.

use crate::engine::process::Bytes;
use crate::engine::url::Url;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

/// The main thread's stack on most judges.
pub const USUAL_STACK: Bytes = Bytes::mib(1024);

/// An online judge, as far as it matters to a submission.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only `bundle` reads most fields")
)]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    domains: Vec<String>,
    pub os: System,
    pub rustc: String,
    pub editions: Vec<Edition>,
    pub flags: Vec<String>,
    pub max_bytes: usize,
    stack_mib: Option<u64>,
    #[serde(default)]
    pub crates: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum System {
    Linux,
    Windows,
}

/// A Rust edition, by its year.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "String")]
pub struct Edition(pub u16);

pub static JUDGES: LazyLock<Vec<Judge>> = LazyLock::new(|| {
    let table: BTreeMap<String, Judge> =
        toml::from_str(include_str!("../../judges.toml")).expect("judges.toml is valid");
    let named = |(name, judge)| Judge { name, ..judge };
    table.into_iter().map(named).collect()
});

impl Judge {
    pub fn of_url(url: &str) -> Option<&'static Self> {
        let url = Url::parse(url);
        JUDGES
            .iter()
            .find(|judge| judge.domains.iter().any(|domain| url.is_on(domain)))
    }

    pub fn stack(&self) -> Bytes {
        self.stack_mib.map_or(USUAL_STACK, Bytes::mib)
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
