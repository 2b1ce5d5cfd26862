//! Makes a folder a workspace of the user's own, by adding whatever it lacks.

use super::program;
use super::write::Change;
use crate::common::store::{self, Transaction};
use crate::engine::layout::Workspace;
use crate::engine::layout::places::HARNESS;
use crate::engine::text::{self, shown};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

const MANIFEST: &str = include_str!("../../templates/workspace.toml");
const HARNESS_ENTRY: &str = include_str!("../../templates/harness.toml");
const HARNESS_SOURCE: &str = include_str!("../../templates/harness.rs");
const STACK_SETTING: &str = include_str!("../../templates/stack.toml");

/// Returns what was created or added to. If it fails, it leaves nothing.
pub fn init(dir: &Path) -> Result<Vec<Change>> {
    let dir = &std::path::absolute(dir)?;
    let manifest = dir.join("Cargo.toml");
    let mut writes = Transaction::default();
    let mut changes = vec![writes.create_if_absent(manifest.clone(), MANIFEST)?];
    let workspace = Workspace::open(dir)?;
    if let Some(owner) = workspace.owner() {
        bail!("this package is {owner}'s, and kyopro works in it as it is");
    }
    let _lock = store::lock(&workspace)?;

    let mut crates: toml::Table = MANIFEST.parse::<toml::Table>()?["dependencies"]
        .clone()
        .try_into()?;
    crates.retain(|name, _| !workspace.depends_on(name).unwrap_or(true));
    if !crates.is_empty() {
        changes.push(add_tables(
            manifest.clone(),
            &program::as_tables(crates),
            &mut writes,
        )?);
    }
    if !workspace.has_harness() {
        changes.push(writes.create_if_absent(dir.join(HARNESS), HARNESS_SOURCE)?);
        if !text::read(&manifest)?.contains(HARNESS) {
            changes.push(add_tables(manifest, HARNESS_ENTRY, &mut writes)?);
        }
    }
    // Without its entry, a solution that does not compile would stop all of `cargo test`.
    for solution in workspace.solutions() {
        changes.extend(program::write(
            workspace.solution_slot(solution.name())?,
            "",
            &mut writes,
        )?);
    }

    // Cargo reads only the older name, if both are there.
    let older = dir.join(".cargo/config");
    let config = if older.exists() {
        older
    } else {
        dir.join(".cargo/config.toml")
    };
    if !has(&config, "cfg(all(windows, target_env")? {
        changes.push(add_tables(config, STACK_SETTING, &mut writes)?);
    }
    let ignore = dir.join(".gitignore");
    if !has(&ignore, "target")? {
        changes.push(writes.create_or_append(ignore, "target/\n")?);
    }
    writes.commit();
    changes.retain(|change| !matches!(change, Change::Kept(_)));
    Ok(changes)
}

fn has(file: &Path, text: &str) -> Result<bool> {
    Ok(file.exists() && text::read(file)?.contains(text))
}

fn add_tables(file: PathBuf, tables: &str, writes: &mut Transaction) -> Result<Change> {
    if !file.exists() {
        return writes.create_or_append(file, tables);
    }
    let tables = format!("\n{tables}");
    ensure!(
        (text::read(&file)? + &tables)
            .parse::<toml::Table>()
            .is_ok(),
        "nothing was written, since {} would not be valid TOML with this at its end:{tables}",
        shown(&file)
    );
    writes.create_or_append(file, &tables)
}
