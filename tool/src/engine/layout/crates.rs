//! The crates that the solutions have, and that their helpers need too.

use super::{SUPPORT, Workspace, package, read_toml};
use anyhow::Result;
use std::path::{Path, PathBuf};

impl Workspace {
    pub fn depends_on(&self, name: &str) -> Result<bool> {
        let manifest: toml::Table = read_toml(&package::manifest(self.root()))?;
        Ok(manifest
            .get("dependencies")
            .is_some_and(|crates| crates.get(name).is_some()))
    }

    /// The manifest of the helpers' package, and the dependencies that it lacks of the
    /// solutions' crates and library.
    pub fn unshared_crates(&self) -> Result<Option<(PathBuf, toml::Table)>> {
        let root = self.root();
        let manifest = package::manifest(&root.join(SUPPORT));
        if !manifest.exists() {
            return Ok(None);
        }
        let dependencies = |manifest: &toml::Table| {
            manifest
                .get("dependencies")
                .and_then(toml::Value::as_table)
                .cloned()
                .unwrap_or_default()
        };
        let solutions: toml::Table = read_toml(&package::manifest(root))?;
        let own = dependencies(&read_toml(&manifest)?);
        let mut crates = dependencies(&solutions);
        if solutions.contains_key("lib") || root.join("src/lib.rs").exists() {
            crates.insert(
                self.solutions.package.name.clone(),
                toml::Table::from_iter([("path".to_owned(), ".".into())]).into(),
            );
        }
        crates.retain(|name, _| !own.contains_key(name));
        for path in crates
            .iter_mut()
            .filter_map(|(_, entry)| entry.get_mut("path"))
        {
            if let Some(relative) = path.as_str().filter(|path| Path::new(path).is_relative()) {
                *path = format!("../../{relative}").trim_end_matches("/.").into();
            }
        }
        Ok((!crates.is_empty()).then_some((manifest, crates)))
    }
}
