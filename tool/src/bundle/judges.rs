//! What a judge offers a submission.

pub use crate::engine::judges::{Edition, JUDGES, Judge};

impl Judge {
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
