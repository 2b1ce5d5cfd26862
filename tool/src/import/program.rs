//! Adds a program: its source, from a template, and its `[[bin]]` entry.

use super::write::{Change, create_if_absent};
use crate::common::store;
use crate::engine::layout::places::Slot;
use crate::engine::layout::{Folder, Role, Settings, Workspace};
use crate::engine::text::{self, shown, visible};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const SOLUTION: &str = include_str!("../../templates/solution.rs");

/// A program that is ready to be written.
pub struct NewProgram {
    slot: Slot,
    source: String,
    /// The manifest's new text, if the program has no entry yet.
    manifest: Option<String>,
}

pub fn solution(workspace: &Workspace, name: &str, settings: &Settings) -> Result<NewProgram> {
    let facts = settings.title.iter().chain(&settings.url);
    let header: String = facts
        .map(|fact| format!("// {}\n", visible(fact)))
        .collect();
    let gap = if header.is_empty() { "" } else { "\n" };
    let body = template(workspace, None)?;
    NewProgram::new(
        workspace.solution_slot(name)?,
        format!("{header}{gap}{body}"),
    )
}

/// Writes a helper, and first the helpers' package if there is none.
pub fn helper(
    workspace: &Workspace,
    solution: &str,
    folder: &Folder,
    role: Role,
) -> Result<Vec<Change>> {
    let (slot, mut source) = (
        workspace.helper_slot(folder, role)?,
        template(workspace, Some(role))?,
    );
    if role == Role::Brute
        && workspace.template(Some(role))?.is_none()
        && let Some(solution) = workspace.solution(solution)
    {
        let solution = text::read(&solution.source.path)?;
        // Our two templates already agree with each other.
        if !solution.ends_with(SOLUTION) {
            source = super::brute::skeleton(&solution).unwrap_or(source);
        }
    }
    let mut changes = vec![];
    if !slot.manifest.exists() {
        changes.push(create_if_absent(
            slot.manifest.clone(),
            include_str!("../../templates/support.toml"),
        )?);
    }
    changes.extend(NewProgram::new(slot, source)?.write()?);
    Ok(changes)
}

pub fn share_crates(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let Some((manifest, crates)) = workspace.unshared_crates()? else {
        return Ok(None);
    };
    let mut tables = toml::Table::new();
    for (name, entry) in crates {
        let table = entry
            .as_table()
            .cloned()
            .unwrap_or_else(|| toml::Table::from_iter([("version".to_owned(), entry)]));
        tables.insert(name, table.into());
    }
    let tables = toml::Table::from_iter([("dependencies".to_owned(), tables.into())]);
    store::replace(
        &manifest,
        &store::appended(&std::fs::read_to_string(&manifest)?, &format!("\n{tables}")),
    )?;
    Ok(Some(manifest))
}

/// The user's template, or else ours.
fn template(workspace: &Workspace, role: Option<Role>) -> Result<String> {
    let built_in = match role {
        None => SOLUTION,
        Some(Role::Generator) => include_str!("../../templates/gen.rs"),
        Some(Role::Brute) => include_str!("../../templates/brute.rs"),
        Some(Role::Checker) => include_str!("../../templates/checker.rs"),
        Some(Role::Interactor) => include_str!("../../templates/interactor.rs"),
    };
    Ok(workspace.template(role)?.unwrap_or(built_in.into()))
}

impl NewProgram {
    fn new(slot: Slot, source: String) -> Result<Self> {
        let mut manifest = None;
        if !slot.listed {
            // Appending keeps every byte that the user wrote, line ends included.
            let relative = slot.source.strip_prefix(slot.manifest.with_file_name(""))?;
            let relative = relative.to_string_lossy().replace('\\', "/");
            let [name, relative] = [&*slot.name, &relative].map(toml::Value::from);
            let entry = format!("\n[[bin]]\nname = {name}\npath = {relative}\ntest = false\n");
            let text = store::appended(&std::fs::read_to_string(&slot.manifest)?, &entry);
            ensure!(
                text.trim_start_matches('\u{feff}')
                    .parse::<toml::Table>()
                    .is_ok(),
                "{} lists its binaries as `bin = […]`; write them as [[bin]] tables",
                shown(&slot.manifest)
            );
            manifest = Some(text);
        }
        Ok(Self {
            slot,
            source,
            manifest,
        })
    }

    pub fn write(self) -> Result<Vec<Change>> {
        let mut changes = vec![create_if_absent(self.slot.source, &self.source)?];
        if let Some(text) = self.manifest {
            store::replace(&self.slot.manifest, &text)?;
            changes.push(Change::Extended(self.slot.manifest));
        }
        Ok(changes)
    }
}
