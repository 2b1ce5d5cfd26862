//! Cargo's configuration, looked up as Cargo's reference describes.

use crate::engine::text;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::Value;

#[derive(Debug)]
pub struct Config {
    /// Where Cargo is run.
    dir: PathBuf,
    /// The nearest file first, each with the folder that its paths start at.
    files: Vec<(PathBuf, Value)>,
}

/// Files may include one another.
const MAX_INCLUDE_DEPTH: usize = 4;

/// A file, and then those that it includes, which it outranks. Of those, the last counts most.
fn with_includes(file: &Path, depth: usize) -> Vec<(PathBuf, Value)> {
    let table = text::read(file).ok().and_then(|text| text.parse().ok());
    let (Some(table), Some(folder)) = (table.map(Value::Table), file.parent()) else {
        return vec![];
    };
    let includes = table
        .get("include")
        .and_then(Value::as_array)
        .filter(|_| depth < MAX_INCLUDE_DEPTH);
    let paths = includes
        .into_iter()
        .flatten()
        .rev()
        .filter_map(|include| include.get("path").unwrap_or(include).as_str());
    let included =
        Vec::from_iter(paths.flat_map(|path| with_includes(&folder.join(path), depth + 1)));
    [
        vec![(folder.parent().unwrap_or(folder).to_owned(), table)],
        included,
    ]
    .concat()
}

/// Whether the name of a target, as a key or in a variable, may be this machine's.
fn may_be_host(target: &str) -> bool {
    let architecture = if env::consts::ARCH == "x86" {
        "86"
    } else {
        env::consts::ARCH
    };
    target.starts_with("cfg(") || target.to_lowercase().contains(architecture)
}

impl Config {
    /// A file that cannot be read is left for Cargo to complain of.
    pub fn at(dir: &Path) -> Self {
        let home = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cargo")));
        let read = |folder: PathBuf| {
            let file = ["config", "config.toml"]
                .map(|name| folder.join(name))
                .into_iter()
                .find(|file| file.is_file());
            file.map_or(vec![], |file| with_includes(&file, 0))
        };
        let folders = dir.ancestors().map(|dir| dir.join(".cargo")).chain(home);
        Self {
            dir: dir.to_owned(),
            files: folders.flat_map(read).collect(),
        }
    }

    /// What each file has under a key, with the folder that its paths start at.
    pub fn values(&self, key: &[&str]) -> impl Iterator<Item = (&Path, &Value)> {
        self.files.iter().filter_map(move |(base, table)| {
            let value = key.iter().try_fold(table, |table, part| table.get(part))?;
            Some((base.as_path(), value))
        })
    }

    /// The text under a key, and the folder that it starts at if it is a path.
    fn text(&self, key: &[&str]) -> Option<(&Path, OsString)> {
        let variable = format!("CARGO_{}", key.join("_"))
            .to_uppercase()
            .replace(['-', '.'], "_");
        if let Some(text) = env::var_os(variable) {
            return Some((&self.dir, text));
        }
        let (base, value) = self.values(key).next()?;
        Some((base, value.as_str()?.into()))
    }

    /// A name with no folder in it is left for the `PATH`.
    pub fn program(&self, key: &[&str]) -> Option<OsString> {
        let (base, program) = self.text(key)?;
        let has_folder = program.to_string_lossy().contains(['/', '\\']);
        Some(if has_folder {
            base.join(program).into()
        } else {
            program
        })
    }

    pub fn rustc(&self) -> OsString {
        let named = env::var_os("RUSTC").or_else(|| self.program(&["build", "rustc"]));
        named.unwrap_or("rustc".into())
    }

    /// There is none where Cargo uses the workspace's own `target`.
    pub fn target_dir(&self) -> Option<PathBuf> {
        let from_variable = env::var_os("CARGO_TARGET_DIR").map(|dir| (&*self.dir, dir));
        let (base, dir) = from_variable.or_else(|| self.text(&["build", "target-dir"]))?;
        Some(base.join(dir))
    }

    /// The text of every setting that may hold flags for rustc on this machine.
    pub fn rustflags(&self) -> String {
        let applies = |name: &str| {
            name.ends_with("RUSTFLAGS")
                && name.strip_prefix("CARGO_TARGET_").is_none_or(may_be_host)
        };
        let variables = env::vars_os().filter(|(name, _)| applies(&name.to_string_lossy()));
        let variables = variables.map(|(_, flags)| flags.to_string_lossy().into_owned());
        let targets = self
            .values(&["target"])
            .filter_map(|(_, targets)| targets.as_table());
        let targets = targets
            .flatten()
            .filter(|(name, _)| may_be_host(name))
            .map(|(_, target)| target);
        let builds = self.values(&["build"]).map(|(_, build)| build);
        let in_files = builds
            .chain(targets)
            .filter_map(|table| table.get("rustflags"));
        let in_files = in_files.map(|flags| format!("{flags:?}"));
        Vec::from_iter(variables.chain(in_files)).join(" ")
    }
}
