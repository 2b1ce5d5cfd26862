//! Turns sources into programs.

pub mod cargo;

use crate::engine::layout::Source;
use crate::engine::program::Program;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// How Cargo is to compile: the arguments that say so.
#[derive(Clone, Copy, PartialEq)]
pub struct Profile(pub &'static [&'static str]);

/// The compiler's own messages, one for each error, with their colours.
#[derive(Clone)]
pub struct CompileError(pub Vec<String>);

/// What a build made.
#[derive(Default)]
pub struct Built {
    pub programs: BTreeMap<Source, Result<Program, CompileError>>,
    /// Cargo's JSON, one message a line.
    pub messages: String,
}

impl Profile {
    /// Optimised, with overflow checks. It is defined here, so that it exists in any package.
    pub const CHECKED: Self = Self(&[
        "--profile=kyopro",
        "--config=profile.kyopro.inherits='release'",
        "--config=profile.kyopro.overflow-checks=true",
        // `bundle` links these libraries with bare rustc, which takes neither setting.
        "--config=profile.kyopro.lto=false",
        "--config=profile.kyopro.panic='unwind'",
    ]);
    /// As a judge builds it.
    #[cfg(feature = "cli")]
    pub const RELEASE: Self = Self(&["--release"]);
}

impl Built {
    /// Builds with one Cargo call for each package. A source that does not compile stops no other.
    pub fn add<'a>(
        &mut self,
        sources: impl IntoIterator<Item = &'a Source>,
        profile: Profile,
    ) -> Result<()> {
        let mut by_package = BTreeMap::<_, BTreeSet<_>>::new();
        for source in sources {
            if !self.programs.contains_key(source) {
                by_package
                    .entry(&source.package)
                    .or_default()
                    .insert(source);
            }
        }
        for (package, sources) in by_package {
            cargo::build(package, &Vec::from_iter(sources), profile, self)?;
        }
        Ok(())
    }
}
