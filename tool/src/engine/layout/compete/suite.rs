//! A problem's YAML file, in the format that the crate snowchains_core defines.
//!
//! An unknown key is an error, since a misspelt one could hide cases or a limit.

use crate::engine::layout::{Matching, Spacing, Tolerance};
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The most that a suite may have, with its aliases written out.
const MAX_MIB: usize = 4;
const MAX_VALUES: usize = 100_000;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Suite {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
    pub cases: Vec<Inline>,
    pub extend: Vec<Extension>,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
pub enum Kind {
    #[default]
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct TimeLimit(pub Duration);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float {
        relative_error: Option<Tolerance>,
        absolute_error: Option<Tolerance>,
    },
    Checker(IgnoredAny),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inline {
    pub name: Option<String>,
    #[serde(rename = "in")]
    pub input: Arc<str>,
    pub out: Option<Arc<str>>,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
}

/// More cases, in files. The patterns are gitignore globs below `path`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    #[serde(rename = "type")]
    pub kind: ExtensionKind,
    pub path: Option<PathBuf>,
    #[serde(rename = "in")]
    pub input: Option<String>,
    pub out: Option<String>,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
    #[serde(rename = "problem")]
    _system_cases_url: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub enum ExtensionKind {
    Text,
    SystemTestCases,
}

impl Suite {
    pub fn read(path: &Path) -> Result<Self> {
        let yaml = text::with_file(path, |file| {
            ensure!(
                file.metadata()?.len() <= (MAX_MIB as u64) << 20,
                too_large()
            );
            text::decode(file)
        })?;
        Self::parse(&yaml).with_context(|| shown(path))
    }

    fn parse(yaml: &str) -> Result<Self> {
        let options = serde_saphyr::options! {
            with_snippet: false,
            // An input may be the word `null`, and a number may have been typed in quotes.
            null_as_string: true,
            coerce_quoted_scalars: true,
            budget: serde_saphyr::budget! {
                max_total_scalar_bytes: MAX_MIB << 20,
                max_nodes: MAX_VALUES,
                enforce_alias_anchor_ratio: false,
            },
        };
        serde_saphyr::from_str_with_options(yaml, options).map_err(|error| {
            let is_too_large = error.to_string().contains("budget");
            anyhow::Error::msg(if is_too_large {
                too_large()
            } else {
                error.to_string()
            })
        })
    }
}

fn too_large() -> String {
    format!(
        "a suite may expand to {MAX_MIB} MiB and {MAX_VALUES} values; put large cases in files, under `extend`"
    )
}

impl TryFrom<String> for TimeLimit {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let limit = humantime::parse_duration(&text).ok();
        let is_usable = |limit: &Duration| (1..=u32::MAX.into()).contains(&limit.as_millis());
        limit
            .filter(is_usable)
            .map(Self)
            .ok_or("`timelimit` is not a time such as 2s")
    }
}

impl TryFrom<Match> for Matching {
    type Error = anyhow::Error;

    fn try_from(matching: Match) -> Result<Self> {
        let spaced = |spacing| Self {
            spacing,
            ..Self::default()
        };
        Ok(match matching {
            Match::Exact => spaced(Spacing::Bytes),
            Match::Lines => spaced(Spacing::Lines),
            Match::SplitWhitespace => spaced(Spacing::Free),
            Match::Float {
                relative_error,
                absolute_error,
            } => Self {
                tolerance: Some(Tolerance {
                    absolute: absolute_error.map_or(0.0, |error| error.absolute),
                    relative: relative_error.map_or(0.0, |error| error.relative),
                }),
                ..spaced(Spacing::LineBreaks)
            },
            Match::Checker(_) => bail!(
                "`match: Checker` names a command, which is not run; name the program as `checker` in problem.toml"
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_they_are_written() {
        let suite = Suite::parse(
            "type: Batch\ntimelimit: 2s500ms\nmatch:\n  Float: {relative_error: \"0.001\", absolute_error: ~}\n\
             cases:\n  - {in: 03, out: 1.50, timelimit: 1m 2s}\n  - {name: 7, in: null, out: No, match: Exact}\n  - {in: x, out: ~}",
        )
        .unwrap();
        assert_eq!(suite.timelimit.unwrap().0.as_millis(), 2500);
        let tolerance = Matching::try_from(suite.matching.unwrap())
            .unwrap()
            .tolerance
            .unwrap();
        assert_eq!([tolerance.relative, tolerance.absolute], [0.001, 0.0]);
        let halves = Vec::from_iter(
            suite
                .cases
                .iter()
                .map(|case| (&*case.input, case.out.as_deref())),
        );
        assert_eq!(
            halves,
            [("03", Some("1.50")), ("null", Some("No")), ("x", None)]
        );
        assert_eq!(suite.cases[0].timelimit.unwrap().0.as_secs(), 62);
    }

    #[test]
    fn what_cannot_be_followed_is_refused_by_name() {
        let repeated = |item: &str, count| {
            format!(
                "cases:\n  - &case {{in: &text {}}}\n{}",
                "x".repeat(100_000),
                item.repeat(count)
            )
        };
        for (yaml, cause) in [
            ("extends: []", "extends"),
            ("cases: [{in: a, output: b}]", "output"),
            ("cases: [{out: b}]", "`in`"),
            ("type: Scored", "Scored"),
            ("match: Tokens", "Tokens"),
            ("match: {Float: {error: 0.1}}", "error"),
            ("match: {Float: {absolute_error: -1}}", "not negative"),
            ("extend: [{type: Zip}]", "Zip"),
            ("timelimit: soon", "`timelimit`"),
            ("timelimit: 0s", "`timelimit`"),
            ("cases: []\ncases: []", "cases"),
            (&repeated("  - *case\n", 20_000), "may expand to 4 MiB"),
            (
                &repeated("  - {in: *text}\n", 20_000),
                "may expand to 4 MiB",
            ),
        ] {
            let error = Suite::parse(yaml).err().map(|error| error.to_string());
            assert!(
                error.as_ref().is_some_and(|error| error.contains(cause)),
                "{yaml:.60}: {error:?}"
            );
        }
    }
}
