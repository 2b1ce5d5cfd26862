//! How Cargo is to compile. The profiles are defined on its command line, so that they exist in
//! any package and mean the same in each.

use super::config::Config;
use crate::engine::layout::Package;
use anyhow::{Result, bail};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// Optimised, with overflow checks.
    Checked,
    /// As a judge builds it.
    Release,
    Debug,
    /// A binary's `#[test]`s, with the settings of `Debug`.
    UnitTests,
}

impl Profile {
    /// It is also the name of its folder, which no build of the user's own writes to.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checked => "kyopro",
            Self::Release => "kyopro-release",
            Self::Debug | Self::UnitTests => "kyopro-debug",
        }
    }

    fn parent(self) -> &'static str {
        match self {
            Self::Checked | Self::Release => "release",
            Self::Debug | Self::UnitTests => "dev",
        }
    }

    /// The settings that decide a verdict.
    fn decisive_settings(self) -> [&'static str; 3] {
        match self {
            Self::Checked => [
                "opt-level=3",
                "overflow-checks=true",
                "debug-assertions=false",
            ],
            Self::Release => [
                "opt-level=3",
                "overflow-checks=false",
                "debug-assertions=false",
            ],
            Self::Debug | Self::UnitTests => [
                "opt-level=0",
                "overflow-checks=true",
                "debug-assertions=true",
            ],
        }
    }

    fn other_settings(self) -> &'static [&'static str] {
        match self {
            // Bare rustc links these libraries, and takes no other `lto` or `panic`.
            Self::Checked => &["lto=false", "panic='unwind'"],
            Self::Release => &[],
            Self::Debug | Self::UnitTests => &["debug=true", "strip=false"],
        }
    }

    pub(super) fn arguments(self, package: &Package, config: &Config) -> Result<Vec<String>> {
        if self != Self::Release {
            self.refuse_unchecked_overflow(&config.rustflags())?;
        }
        let name = self.name();
        let mut settings = vec![format!("inherits='{}'", self.parent())];
        settings.extend(
            self.decisive_settings()
                .iter()
                .chain(self.other_settings())
                .map(ToString::to_string),
        );
        // A profile inherits its parent's settings for single packages, and they outrank its own.
        for spec in self.overridden_packages(package, config) {
            settings.extend(
                self.decisive_settings()
                    .map(|setting| format!("package.{spec:?}.{setting}")),
            );
        }
        let settings = settings
            .iter()
            .map(|setting| format!("--config=profile.{name}.{setting}"));
        Ok([format!("--profile={name}")]
            .into_iter()
            .chain(settings)
            .collect())
    }

    /// Such a flag outranks every profile.
    fn refuse_unchecked_overflow(self, rustflags: &str) -> Result<()> {
        let rustflags = rustflags.replace('_', "-");
        let is_off = |option| {
            ["n", "off", "false"]
                .iter()
                .any(|off| rustflags.contains(&format!("{option}={off}")))
        };
        let optimises = rustflags
            .split([' ', '"', '\x1f'])
            .any(|flag| flag == "-O" || (flag.contains("opt-level=") && !flag.ends_with("=0")));
        // Cargo leaves a debug build's checks to rustc, which ties them to these two.
        let is_off_by_default = self == Self::Debug && (optimises || is_off("debug-assertions"));
        if is_off("overflow-checks") || is_off_by_default {
            bail!(
                "your rustflags turn overflow-checks off, so an overflow would pass; remove that flag, or use --release"
            );
        }
        Ok(())
    }

    fn overridden_packages(self, package: &Package, config: &Config) -> BTreeSet<String> {
        let mut specs = BTreeSet::new();
        for profile in [self.name(), self.parent()] {
            specs.extend(
                package
                    .overrides
                    .get(profile)
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
            for (_, table) in config.values(&["profile", profile, "package"]) {
                specs.extend(
                    table
                        .as_table()
                        .into_iter()
                        .flat_map(toml::Table::keys)
                        .cloned(),
                );
            }
        }
        specs
    }
}
