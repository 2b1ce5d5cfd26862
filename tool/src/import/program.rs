//! Adds a program: its source, from a template, and its `[[bin]]` entry.

use super::write::{Change, create_if_absent};
use crate::common::store;
use crate::engine::layout::places::Slot;
use crate::engine::layout::{Folder, Role, Settings, Workspace};
use crate::engine::text::{shown, visible};
use anyhow::{Result, ensure};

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
pub fn helper(workspace: &Workspace, folder: &Folder, role: Role) -> Result<Vec<Change>> {
    let (slot, source) = (
        workspace.helper_slot(folder, role)?,
        template(workspace, Some(role))?,
    );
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

/// The user's template, or else ours.
fn template(workspace: &Workspace, role: Option<Role>) -> Result<String> {
    let built_in = match role {
        None => include_str!("../../templates/solution.rs"),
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
