//! What a package's manifest and `compete.toml` tell cargo-compete.

use crate::engine::layout::{Package, read_toml};
use crate::engine::url::Url;
use anyhow::{Context, Result, bail, ensure};
use heck::ToKebabCase;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::PathBuf;

const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// `[package.metadata.cargo-compete]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    config: Option<PathBuf>,
    bin: BTreeMap<String, Listing>,
    pub example: BTreeMap<String, Listing>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Debug, Deserialize)]
pub struct Listing {
    name: Option<String>,
    pub alias: Option<String>,
    problem: Option<Address>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Address {
    Url(String),
    /// As older versions wrote it.
    Table {
        url: Option<String>,
    },
}

/// The part of `compete.toml` that says where the cases are.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Config {
    test_suite: Option<String>,
}

/// A binary that cargo-compete knows.
#[derive(Debug)]
pub struct Entry {
    pub alias: String,
    pub url: Option<String>,
    pub suite: PathBuf,
}

impl Metadata {
    /// By the binary's name.
    pub fn entries(&self, package: &Package) -> Result<BTreeMap<String, Entry>> {
        let named = self.config.as_ref().map(|path| package.dir.join(path));
        let mut above = package.dir.ancestors().map(|dir| dir.join("compete.toml"));
        let file = named.or_else(|| above.find(|file| file.is_file()));
        let config: Config = file
            .as_deref()
            .map(read_toml)
            .transpose()?
            .unwrap_or_default();
        let template = config.test_suite.as_deref().unwrap_or(USUAL_SUITE);
        let mut entries = BTreeMap::new();
        for (key, listing) in &self.bin {
            // Older versions have the alias as the key.
            let (name, alias) = match (&listing.alias, &listing.name) {
                (Some(alias), _) => (key, alias),
                (None, name) => (name.as_ref().unwrap_or(key), key),
            };
            let url = match &listing.problem {
                Some(Address::Url(url) | Address::Table { url: Some(url) }) => Some(url.clone()),
                _ => None,
            };
            let variables = [
                ("manifest_dir", &*package.dir.to_string_lossy()),
                (
                    "contest",
                    url.as_deref().and_then(contest).unwrap_or_default(),
                ),
                ("bin_name", name),
                ("bin_alias", alias),
                ("problem", alias),
            ];
            let suite = fill(template, &variables).context("compete.toml: `test-suite`")?;
            let suite = package.workspace.join(suite).components().collect();
            entries.insert(
                name.clone(),
                Entry {
                    alias: alias.clone(),
                    url,
                    suite,
                },
            );
        }
        Ok(entries)
    }

    /// The keys that cargo-compete does not know either.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        let in_listings = self.bin.values().flat_map(|listing| listing.unknown.keys());
        self.unknown.keys().chain(in_listings)
    }
}

/// cargo-compete knows it for these two judges alone.
fn contest(url: &str) -> Option<&str> {
    let url = Url::parse(url);
    match url.segments[..] {
        ["contests", contest, ..] if url.is_on("atcoder.jp") => Some(contest),
        ["contest", contest, ..] if url.is_on("codeforces.com") => Some(contest),
        _ => None,
    }
}

/// Fills in the variables of a Liquid template.
fn fill(template: &str, variables: &[(&str, &str)]) -> Result<String> {
    ensure!(
        !template.contains("{%"),
        "Liquid's `{{% … %}}` tags are not supported"
    );
    let mut pieces = template.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").context("a `{{` is not closed")?;
        let (name, filter) = expression.split_once('|').unwrap_or((expression, ""));
        let variable = variables.iter().find(|(own, _)| *own == name.trim());
        match (variable, filter.trim()) {
            (Some((_, value)), "") => filled += value,
            (Some((_, value)), "kebabcase") => filled += &value.to_kebab_case(),
            _ => bail!("`{}` is not supported", expression.trim()),
        }
        filled += rest;
    }
    Ok(filled)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_template_is_filled_in_or_refused() {
        for (template, expected) in [
            (
                "./{{x}}/{{ x | kebabcase }}.yml",
                Ok("./ExTwo_b/ex-two-b.yml"),
            ),
            ("{{ x | upcase }}", Err("`x | upcase` is not supported")),
            ("{{ y }}", Err("`y` is not supported")),
            ("{{ x", Err("a `{{` is not closed")),
            (
                "{% if x %}",
                Err("Liquid's `{% … %}` tags are not supported"),
            ),
        ] {
            let filled =
                super::fill(template, &[("x", "ExTwo_b")]).map_err(|error| error.to_string());
            assert_eq!(filled.as_deref().map_err(String::as_str), expected);
        }
    }
}
