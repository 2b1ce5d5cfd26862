//! The table of judges, from `judges.toml`.

use crate::common::url::Url;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// An online judge, as far as it matters to a submission.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    #[serde(skip)]
    pub name: String,
    domains: Vec<String>,
    pub rustc: String,
    pub edition: String,
    pub flags: Vec<String>,
    pub max_bytes: usize,
    pub stack_mib: Option<u64>,
    #[serde(default)]
    crates: BTreeMap<String, String>,
}

pub static SITES: LazyLock<Vec<Site>> = LazyLock::new(|| {
    let table: BTreeMap<String, Site> =
        toml::from_str(include_str!("../../judges.toml")).expect("judges.toml is valid");
    table
        .into_iter()
        .map(|(name, site)| Site { name, ..site })
        .collect()
});

impl Site {
    pub fn of_url(url: &str) -> Option<&'static Self> {
        let url = Url::parse(url);
        SITES
            .iter()
            .find(|site| site.domains.iter().any(|domain| url.is_on(domain)))
    }

    pub fn has(&self, package: &str, version: &str) -> bool {
        self.crates
            .get(package)
            .is_some_and(|own| own == "*" || own == version)
    }
}
