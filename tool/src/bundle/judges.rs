//! What a judge offers a submission.

pub use crate::engine::judges::{Edition, JUDGES, Judge, System};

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
        self.crates
            .get(package)
            .is_some_and(|own| own == "*" || series(own) == series(version))
    }

    /// Its version of a package, if that is known to be another.
    pub fn other_version(&self, package: &str, version: &str) -> Option<&str> {
        let own = self.crates.get(package)?;
        let may_be_same = own == "*" || format!("{version}.").starts_with(&format!("{own}."));
        (!may_be_same).then_some(own)
    }

    pub fn target(&self) -> &'static str {
        match self.os {
            System::Linux => "x86_64-unknown-linux-gnu",
            System::Windows => "x86_64-pc-windows-msvc",
        }
    }

    /// The names by which code can tell that it is on this judge.
    pub fn own_cfgs(&self) -> impl Iterator<Item = &str> {
        self.flags
            .iter()
            .filter_map(|flag| flag.strip_prefix("--cfg="))
    }
}

/// The parts of a version up to the first that is not zero.
fn series(version: &str) -> Vec<&str> {
    let zeros = version.split('.').take_while(|&part| part == "0").count();
    version.split('.').take(zeros + 1).collect()
}

/// The 89 of Rust 1.89.0.
pub fn minor(release: &str) -> Option<u32> {
    release.split(['.', '-']).nth(1)?.parse().ok()
}
