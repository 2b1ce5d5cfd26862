//! cargo-compete's layout: a package for each contest, and a YAML suite for each problem.
//!
//! A problem's folder is its suite's path without the extension, `testcases/<alias>/`, which
//! is where cargo-compete looks for more cases.

use super::package::Binaries;
use super::standard::settings_in;
use super::{Case, Data, Folder, Layout, PassedOver, Settings, Survey, Tolerance, list, read_toml};
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_yaml_ng::Value;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

#[derive(Debug)]
pub struct Compete {
    root: PathBuf,
    /// By the binary's name.
    entries: BTreeMap<String, Entry>,
}

#[derive(Debug)]
struct Entry {
    alias: String,
    url: Option<String>,
    suite: PathBuf,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Value,
    cases: Vec<Inline>,
    extend: Vec<Extension>,
}

#[derive(Debug, Deserialize)]
struct Inline {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
}

/// More cases, in files. The patterns go on from `path`, and have one `*`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Extension {
    #[serde(rename = "type")]
    kind: String,
    path: PathBuf,
    #[serde(rename = "in")]
    input: String,
    out: String,
}

impl Compete {
    /// There is none unless the manifest has cargo-compete's table of problems.
    pub fn of(binaries: &Binaries) -> Result<Option<Self>> {
        let Some(table) = binaries
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.get("cargo-compete")?.get("bin")?.as_table())
        else {
            return Ok(None);
        };
        let root = &binaries.package.dir;
        let config = root
            .ancestors()
            .map(|dir| dir.join("compete.toml"))
            .find(|file| file.is_file());
        let settings: toml::Table = config
            .as_deref()
            .map(read_toml)
            .transpose()?
            .unwrap_or_default();
        let template = settings
            .get("test-suite")
            .and_then(toml::Value::as_str)
            .unwrap_or(USUAL_SUITE);
        let base = config.as_deref().and_then(Path::parent).unwrap_or(root);
        let entry = |(key, value): (&String, &toml::Value)| {
            let field = |name: &str| value.get(name).and_then(toml::Value::as_str);
            // Older versions have the alias as the key.
            let (name, alias) = (field("name").unwrap_or(key), field("alias").unwrap_or(key));
            let url = field("problem").or_else(|| value.get("problem")?.get("url")?.as_str());
            let dir = root.to_string_lossy();
            let variables = [
                ("manifest_dir", &*dir),
                ("contest", &binaries.package.name),
                ("bin_name", name),
                ("bin_alias", alias),
                ("problem", alias),
            ];
            let suite = base.join(fill(template, &variables)?);
            Ok((
                name.to_owned(),
                Entry {
                    alias: alias.to_owned(),
                    url: url.map(str::to_owned),
                    suite,
                },
            ))
        };
        Ok(Some(Self {
            root: root.clone(),
            entries: table.iter().map(entry).collect::<Result<_>>()?,
        }))
    }

    /// It is empty until cargo-compete has downloaded it.
    fn suite(&self, folder: &Folder) -> Result<(PathBuf, Suite)> {
        let path = self.entries.get(&folder.problem).map_or_else(
            || folder.path.with_extension("yml"),
            |entry| entry.suite.clone(),
        );
        let suite = if path.exists() {
            serde_yaml_ng::from_str(&text::read(&path)?).with_context(|| shown(&path))?
        } else {
            Suite::default()
        };
        Ok((path, suite))
    }
}

/// Fills in the variables of the Liquid template that names a suite.
fn fill(template: &str, variables: &[(&str, &str)]) -> Result<String> {
    let mut pieces = template.split("{{");
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").unwrap_or((piece, ""));
        let (name, filter) = expression.split_once('|').unwrap_or((expression, ""));
        path += &match (
            variables.iter().find(|(own, _)| *own == name.trim()),
            filter.trim(),
        ) {
            (Some((_, value)), "") => value.to_string(),
            (Some((_, value)), "kebabcase") => value.to_lowercase().replace('_', "-"),
            _ => bail!(
                "compete.toml: `test-suite` has `{}`, which only cargo-compete understands",
                expression.trim()
            ),
        };
        path += rest;
    }
    Ok(path)
}

/// Such as `2s 500ms`.
fn milliseconds(duration: &str) -> Option<NonZeroU32> {
    let part = |part: &str| {
        let (number, unit) = part.split_at(part.find(char::is_alphabetic)?);
        let (_, factor) = [
            ("ms", 1.0),
            ("s", 1e3),
            ("sec", 1e3),
            ("m", 6e4),
            ("min", 6e4),
        ]
        .into_iter()
        .find(|(name, _)| *name == unit)?;
        Some(number.parse::<f64>().ok()? * factor)
    };
    NonZeroU32::new(
        duration
            .split_whitespace()
            .map(part)
            .sum::<Option<f64>>()?
            .round() as u32,
    )
}

impl Extension {
    /// The folder of a pattern, and what stands before and after its `*`.
    fn split<'a>(&self, suite: &Path, pattern: &'a str) -> Option<(PathBuf, &'a str, &'a str)> {
        let pattern = pattern.trim_start_matches('/');
        let (dir, file) = pattern.rsplit_once('/').unwrap_or(("", pattern));
        let (before, after) = file.split_once('*').filter(|(_, after)| {
            self.kind == "Text" && !dir.contains('*') && !after.contains('*')
        })?;
        Some((
            suite
                .with_file_name("")
                .join(&self.path)
                .join(dir)
                .components()
                .collect(),
            before,
            after,
        ))
    }

    /// The files of the case that has `star` for the `*`.
    fn files(&self, suite: &Path, star: &str) -> Option<[PathBuf; 2]> {
        let [input, output] = [&self.input, &self.out].map(|pattern| {
            self.split(suite, pattern)
                .map(|(dir, before, after)| dir.join(format!("{before}{star}{after}")))
        });
        Some([input?, output?])
    }
}

impl Layout for Compete {
    /// A binary that cargo-compete does not know, such as `a-fast`, is a second solution.
    fn folder(&self, solution: &str) -> Folder {
        let named = |name: &str| self.entries.iter().find(|(own, _)| *own == name);
        let second = || {
            let (stem, _) = solution.rsplit_once(['-', '_'])?;
            named(stem).or_else(|| self.entries.iter().find(|(_, entry)| entry.alias == stem))
        };
        match named(solution).or_else(second) {
            Some((name, entry)) => Folder {
                problem: name.clone(),
                path: entry.suite.with_extension(""),
            },
            None => Folder {
                problem: solution.to_owned(),
                path: self.root.join("testcases").join(solution),
            },
        }
    }

    /// cargo-compete keeps a suite for each problem of a contest, solved or not.
    fn folders(&self) -> Result<Vec<Folder>> {
        Ok(vec![])
    }

    /// Our own `problem.toml` in the folder has the last word.
    fn settings(&self, folder: &Folder) -> Result<Settings> {
        let ((path, suite), mut own) = (self.suite(folder)?, settings_in(folder)?);
        let limit = suite.timelimit.map(|limit| {
            milliseconds(&limit)
                .with_context(|| format!("{}: `timelimit` is not a time such as 2s", shown(&path)))
        });
        own.time_limit_ms = own.time_limit_ms.or(limit.transpose()?);
        own.url = own
            .url
            .or_else(|| self.entries.get(&folder.problem)?.url.clone());
        own.interactive = own
            .interactive
            .or((suite.kind == "Interactive").then_some(true));
        let variant = |name: &str| match &suite.matching {
            Value::Tagged(tagged) => Some(&tagged.value).filter(|_| tagged.tag == name),
            other => other.get(name),
        };
        if let Some(float) = variant("Float") {
            let error = |name: &str| float.get(name).and_then(Value::as_f64).unwrap_or(0.0);
            own.tolerance = own.tolerance.or(Some(Tolerance {
                absolute: error("absolute_error"),
                relative: error("relative_error"),
            }));
        }
        ensure!(
            variant("Checker").is_none() || own.checker.is_some(),
            "{} names a command as its checker, which is not run; name the program as `checker` in {}",
            shown(&path),
            shown(&folder.settings_file())
        );
        Ok(own)
    }

    fn cases(&self, folder: &Folder) -> Result<Vec<Case>> {
        let (path, suite) = self.suite(folder)?;
        let inline = |(case, number): (Inline, usize)| {
            let name = case.name.unwrap_or(number.to_string());
            let output = case.out.map_or_else(
                || Data::Missing(path.join(&name).join("out")),
                |text| Data::Text(text.into()),
            );
            Case {
                name,
                input: Data::Text(case.input.into()),
                output,
            }
        };
        let mut cases: Vec<_> = suite.cases.into_iter().zip(1..).map(inline).collect();
        let mut found = Survey::of(&folder.path)?.cases;
        for extension in &suite.extend {
            let Some((dir, before, after)) = extension.split(&path, &extension.input) else {
                continue;
            };
            let mut files = list(&dir)?;
            files.sort();
            for star in files
                .iter()
                .filter_map(|(file, _)| file.strip_prefix(before)?.strip_suffix(after))
            {
                let Some([input, output]) = extension.files(&path, star) else {
                    continue;
                };
                if !found.iter().any(|case| case.input.file() == Some(&input)) {
                    let output = if output.exists() {
                        Data::File(output)
                    } else {
                        Data::Missing(output)
                    };
                    found.push(Case {
                        name: format!("{before}{star}"),
                        input: Data::File(input),
                        output,
                    });
                }
            }
        }
        for mut case in found {
            while cases.iter().any(|other| other.name == case.name) {
                case.name.insert_str(0, "in/");
            }
            cases.push(case);
        }
        Ok(cases)
    }

    fn passed_over(&self, folder: &Folder) -> Vec<PassedOver> {
        let (path, suite) = self.suite(folder).unwrap_or_default();
        let unread = suite
            .extend
            .iter()
            .filter(|extension| extension.files(&path, "").is_none());
        let why = |extension: &Extension| PassedOver {
            file: "extend".into(),
            why: format!(
                "{}: an `extend` of type {} is passed over; `--cases DIR` judges a folder",
                shown(&path),
                extension.kind
            ),
        };
        unread.map(why).collect()
    }

    fn case_files(&self, folder: &Folder, name: &str) -> [PathBuf; 2] {
        let (path, suite) = self.suite(folder).unwrap_or_default();
        let usual = || ["in", "out"].map(|half| folder.path.join(format!("{half}/{name}.txt")));
        suite
            .extend
            .iter()
            .find_map(|extension| extension.files(&path, name))
            .unwrap_or_else(usual)
    }

    fn alias(&self, solution: &str) -> Option<&str> {
        Some(&self.entries.get(solution)?.alias)
    }

    fn owner(&self) -> Option<&'static str> {
        Some("cargo-compete")
    }

    fn files(&self, folder: &Folder) -> Vec<PathBuf> {
        let (path, suite) = self.suite(folder).unwrap_or_default();
        let patterns = suite.extend.iter().flat_map(|extension| {
            [&extension.input, &extension.out].map(|pattern| extension.split(&path, pattern))
        });
        let suite_file = self
            .entries
            .get(&folder.problem)
            .map(|entry| entry.suite.clone());
        patterns
            .flatten()
            .map(|(dir, ..)| dir)
            .chain(suite_file)
            .chain([folder.path.clone()])
            .collect()
    }
}
