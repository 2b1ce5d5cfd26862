//! Adds a program: its source, from a template, and its `[[bin]]` entry.

use super::write::Change;
use crate::common::store::Transaction;
use crate::engine::layout::places::Slot;
use crate::engine::layout::{Folder, Role, Settings, Workspace};
use crate::engine::text::{self, shown, visible};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const SOLUTION: &str = include_str!("../../templates/solution.rs");

pub fn solution(workspace: &Workspace, settings: &Settings) -> Result<String> {
    let facts = settings.title.iter().chain(&settings.url);
    let header: String = facts
        .map(|fact| format!("// {}\n", visible(fact)))
        .collect();
    let gap = if header.is_empty() { "" } else { "\n" };
    Ok(format!("{header}{gap}{}", template(workspace, None)?))
}

/// Writes a helper, and first the helpers' package if there is none.
pub fn helper(
    workspace: &Workspace,
    solution: &str,
    folder: &Folder,
    role: Role,
    writes: &mut Transaction,
) -> Result<Vec<Change>> {
    let mut source = template(workspace, Some(role))?;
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
    let (slot, mut changes) = (workspace.helper_slot(folder, role)?, vec![]);
    if let Some(other) = workspace
        .problem(folder)?
        .helpers
        .remove(&role)
        .filter(|helper| helper.path != slot.source)
    {
        return Ok(vec![Change::Kept(other.path)]);
    }
    // Another tool's package gains no binary: the helper is a file among the problem's.
    if workspace.owner().is_some() {
        let (file, settings) = (format!("{}.rs", role.suffix()), folder.settings_file());
        if role == Role::Generator && workspace.template(Some(role))?.is_none() {
            source = include_str!("../../templates/gen_alone.rs").into();
        }
        changes.push(writes.create_if_absent(folder.path.join(&file), &source)?);
        let created = writes.create_if_absent(settings.clone(), "")?;
        writes.append(&settings, &format!("{} = {file:?}\n", role.key()))?;
        changes.push(if let Change::Kept(_) = created {
            Change::Extended(settings)
        } else {
            created
        });
        return Ok(changes);
    }
    if !slot.manifest.exists() {
        changes.push(writes.create_if_absent(
            slot.manifest.clone(),
            include_str!("../../templates/support.toml"),
        )?);
    }
    changes.extend(write(slot, &source, writes)?);
    Ok(changes)
}

pub fn share_crates(workspace: &Workspace, writes: &mut Transaction) -> Result<Option<PathBuf>> {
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
    writes.append(&manifest, &format!("\n{tables}"))?;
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

pub fn write(slot: Slot, source: &str, writes: &mut Transaction) -> Result<Vec<Change>> {
    let mut changes = vec![writes.create_if_absent(slot.source.clone(), source)?];
    if !slot.listed {
        let relative = slot
            .source
            .strip_prefix(slot.manifest.with_file_name(""))?
            .to_string_lossy()
            .replace('\\', "/");
        let [name, relative] = [&*slot.name, &relative].map(toml::Value::from);
        let test = if slot.is_tested_by_cargo {
            ""
        } else {
            "test = false\n"
        };
        let entry = format!("\n[[bin]]\nname = {name}\npath = {relative}\n{test}");
        let is_valid = (text::read(&slot.manifest)? + &entry)
            .parse::<toml::Table>()
            .is_ok();
        ensure!(
            is_valid,
            "{} lists its binaries as `bin = […]`; write them as [[bin]] tables",
            shown(&slot.manifest)
        );
        writes.append(&slot.manifest, &entry)?;
        changes.push(Change::Extended(slot.manifest));
    }
    Ok(changes)
}
