//! Adds a program: its source, from a template, and its `[[bin]]` entry.

use super::change::{Change, create_if_absent};
use super::draft::Draft;
use crate::store;
use crate::text::{self, shown, visible};
use crate::workspace::{self, Manifest, Package, Role, SUPPORT, Workspace};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// A program that is ready to be written.
pub struct Program {
    path: PathBuf,
    source: String,
    /// The manifest and its new text, if the program has no entry yet.
    manifest: Option<(PathBuf, String)>,
}

pub fn solution(workspace: &Workspace, name: &str, draft: &Draft) -> Result<Program> {
    let facts = draft.title.iter().chain(&draft.url);
    let header: String = facts
        .map(|fact| format!("// {}\n", visible(fact)))
        .collect();
    let gap = if header.is_empty() { "" } else { "\n" };
    let body = template(
        workspace,
        "solution",
        include_str!("../../templates/solution.rs"),
    )?;
    Program::new(
        workspace.root(),
        Some(&workspace.solutions),
        name,
        format!("{header}{gap}{body}"),
    )
}

/// Writes a helper, and first the helpers' package if there is none.
pub fn helper(workspace: &Workspace, problem: &str, role: Role) -> Result<Vec<Change>> {
    let built_in = match role {
        Role::Generator => include_str!("../../templates/gen.rs"),
        Role::Brute => include_str!("../../templates/brute.rs"),
        Role::Checker => include_str!("../../templates/checker.rs"),
        Role::Interactor => include_str!("../../templates/interactor.rs"),
    };
    let source = template(workspace, role.suffix(), built_in)?;
    let dir = workspace.root().join(SUPPORT);
    let package = create_if_absent(
        dir.join("Cargo.toml"),
        include_str!("../../templates/support.toml"),
    )?;
    let program = Program::new(
        &dir,
        workspace.support.as_ref(),
        &role.binary(problem),
        source,
    )?;
    let mut changes = Vec::from_iter(matches!(package, Change::Created(_)).then_some(package));
    changes.extend(program.write()?);
    Ok(changes)
}

/// The user's `templates/<name>.rs`, or else ours.
fn template(workspace: &Workspace, name: &str, built_in: &str) -> Result<String> {
    let path = workspace.root().join(format!("templates/{name}.rs"));
    if path.exists() {
        text::read(&path)
    } else {
        Ok(built_in.to_owned())
    }
}

impl Program {
    fn new(dir: &Path, package: Option<&Package>, name: &str, source: String) -> Result<Self> {
        let manifest_path = dir.join("Cargo.toml");
        let manifest: Manifest = workspace::read_toml(&manifest_path)?;
        let entry = manifest.bin.into_iter().find(|bin| bin.name == name);
        let existing = package
            .and_then(|package| package.sources.get(name))
            .cloned();
        let declared = entry
            .as_ref()
            .and_then(|entry| Some(dir.join(entry.path.as_ref()?)));
        let path = existing
            .or(declared)
            .unwrap_or_else(|| dir.join(format!("src/bin/{name}.rs")));
        if entry.is_some() {
            return Ok(Self {
                path,
                source,
                manifest: None,
            });
        }

        // Appending keeps every byte that the user wrote, line ends included.
        let relative = path.strip_prefix(dir)?.to_string_lossy().replace('\\', "/");
        let [name, relative] = [name, &relative].map(toml::Value::from);
        let entry = format!("\n[[bin]]\nname = {name}\npath = {relative}\ntest = false\n");
        let text = store::appended(&fs::read_to_string(&manifest_path)?, &entry);
        text.trim_start_matches('\u{feff}')
            .parse::<toml::Table>()
            .ok()
            .with_context(|| {
                format!(
                    "{} lists its binaries as `bin = […]`; write them as [[bin]] tables",
                    shown(&manifest_path)
                )
            })?;
        Ok(Self {
            path,
            source,
            manifest: Some((manifest_path, text)),
        })
    }

    pub fn write(self) -> Result<Vec<Change>> {
        let mut changes = vec![create_if_absent(self.path, &self.source)?];
        if let Some((path, text)) = self.manifest {
            store::replace(&path, &text)?;
            changes.push(Change::Extended(path));
        }
        Ok(changes)
    }
}
