//! Adds a program: its source, from a template, and its `[[bin]]` entry.

use super::brute::Original;
use super::write::Change;
use crate::common::store::Transaction;
use crate::engine::layout::places::Slot;
use crate::engine::layout::{Folder, Role, Workspace};
use crate::engine::text::{self, shown};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// Writes a helper, and first the helpers' package if there is none.
pub fn helper(
    workspace: &Workspace,
    solution: &str,
    folder: &Folder,
    role: Role,
    writes: &mut Transaction,
) -> Result<Vec<Change>> {
    let slot = workspace.helper_slot(folder, role)?;
    let existing = workspace.problem(folder)?.helpers.remove(&role);
    if let Some(other) = existing.filter(|helper| helper.path != slot.source) {
        return Ok(vec![Change::Kept(other.path)]);
    }
    // Another tool's package gains no binary: the helper is a file among the problem's.
    if workspace.owner().is_some() {
        let source = helper_source(workspace, solution, role, &folder.path)?;
        return write_beside_cases(folder, role, &source, writes);
    }
    let mut changes = vec![];
    if !slot.manifest.exists() {
        changes.push(writes.create_if_absent(
            slot.manifest.clone(),
            include_str!("../../templates/support.toml"),
        )?);
    }
    let source = helper_source(workspace, solution, role, &slot.source.with_file_name(""))?;
    changes.extend(write(slot, &source, writes)?);
    Ok(changes)
}

/// The user's template, or else ours. `dir` is where it will be.
fn helper_source(workspace: &Workspace, solution: &str, role: Role, dir: &Path) -> Result<String> {
    if let Some(own) = workspace.template(Some(role))? {
        return Ok(own);
    }
    if role == Role::Brute
        && let Some(skeleton) = brute_skeleton(workspace, solution, dir)?
    {
        return Ok(skeleton);
    }
    let built_in = match role {
        Role::Generator if workspace.owner().is_some() => {
            include_str!("../../templates/gen_alone.rs")
        }
        Role::Generator => include_str!("../../templates/gen.rs"),
        Role::Brute => include_str!("../../templates/brute.rs"),
        Role::Checker => include_str!("../../templates/checker.rs"),
        Role::Interactor => include_str!("../../templates/interactor.rs"),
    };
    Ok(built_in.into())
}

fn brute_skeleton(workspace: &Workspace, solution: &str, dir: &Path) -> Result<Option<String>> {
    let Some(solution) = workspace.solution(solution) else {
        return Ok(None);
    };
    let path = &solution.source.path;
    let own_dir = path.with_file_name("");
    let shared = dir
        .components()
        .zip(own_dir.components())
        .take_while(|(a, b)| a == b)
        .count();
    let mut way = PathBuf::from_iter(dir.components().skip(shared).map(|_| ".."));
    way.extend(own_dir.components().skip(shared));
    Ok(Original {
        text: &text::read(path)?,
        dir: &own_dir,
        way_to_dir: &way,
        is_unedited: workspace.is_unedited(path),
    }
    .skeleton())
}

fn write_beside_cases(
    folder: &Folder,
    role: Role,
    source: &str,
    writes: &mut Transaction,
) -> Result<Vec<Change>> {
    let file = format!("{}.rs", role.suffix());
    let program = writes.create_if_absent(folder.path.join(&file), source)?;
    let path = folder.settings_file();
    let line = format!("{} = {file:?}\n", role.key());
    Ok(vec![program, writes.create_or_append(path, &line)?])
}

pub fn share_crates(workspace: &Workspace, writes: &mut Transaction) -> Result<Option<PathBuf>> {
    let Some((manifest, crates)) = workspace.unshared_crates()? else {
        return Ok(None);
    };
    writes.append(&manifest, &format!("\n{}", as_tables(crates)))?;
    Ok(Some(manifest))
}

/// Dependencies as tables, since only those can be appended to a manifest wherever its
/// `[dependencies]` is.
pub fn as_tables(crates: toml::Table) -> String {
    let as_table = |(name, entry): (String, toml::Value)| match entry {
        toml::Value::Table(table) => (name, table.into()),
        version => (name, table_of("version", version).into()),
    };
    let tables = toml::Table::from_iter(crates.into_iter().map(as_table));
    table_of("dependencies", tables.into()).to_string()
}

fn table_of(key: &str, value: toml::Value) -> toml::Table {
    toml::Table::from_iter([(key.to_owned(), value)])
}

pub fn write(slot: Slot, source: &str, writes: &mut Transaction) -> Result<Vec<Change>> {
    let program = writes.create_if_absent(slot.source.clone(), source)?;
    if slot.listed {
        return Ok(vec![program]);
    }
    let relative = slot.source.strip_prefix(slot.manifest.with_file_name(""))?;
    let path = toml::Value::from(relative.to_string_lossy().replace('\\', "/"));
    let name = toml::Value::from(slot.name);
    let test = if slot.is_tested_by_cargo {
        ""
    } else {
        "test = false\n"
    };
    let entry = format!("\n[[bin]]\nname = {name}\npath = {path}\n{test}");
    ensure!(
        (text::read(&slot.manifest)? + &entry)
            .parse::<toml::Table>()
            .is_ok(),
        "{} lists its binaries as `bin = […]`; write them as [[bin]] tables",
        shown(&slot.manifest)
    );
    writes.append(&slot.manifest, &entry)?;
    Ok(vec![program, Change::Extended(slot.manifest)])
}
