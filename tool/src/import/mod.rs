//! Adds problems to the workspace. It only ever creates files and appends to them.

mod brute;
pub mod companion;
mod draft;
mod name;
mod program;
pub mod server;
pub mod statement;
mod write;

pub use draft::Draft;
pub use write::Change;

use crate::common::store;
use crate::engine::layout::{Case, Folder, Role, Settings, Workspace};
use crate::engine::text::{self, shown};
use anyhow::{Context, Result};
use draft::Sample;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use write::create_if_absent;

const KEYS: &str =
    "# Keys: url, time_limit_ms (2000), memory_limit_mib (1024), tolerance, interactive\n";

/// What an import did.
pub struct Added {
    pub name: String,
    pub folder: Folder,
    /// To the settings and the programs.
    pub changes: Vec<Change>,
    pub samples: Vec<Change>,
}

/// Adds whatever a solution still lacks of `draft` and of the helpers in `roles`. With no
/// `name`, one is chosen from the draft.
pub fn add(
    workspace: &Workspace,
    name: Option<&str>,
    draft: &Draft,
    roles: &[Role],
) -> Result<Added> {
    let _lock = store::lock(workspace)?;
    let workspace = &Workspace::open(workspace.root())?; // Another import may have gone first.
    let name = match name {
        Some(name) => name.to_owned(),
        None => name::choose(workspace, &draft.settings)?,
    };
    workspace.check_name(&name)?;
    let folder = workspace.folder_for(&name, !draft.samples.is_empty());
    // Whatever can be refused is prepared before anything is written.
    let solution = program::solution(workspace, &name, &draft.settings)?;

    let mut changes = vec![add_settings(
        &folder,
        &workspace.problem(&folder)?.settings,
        &draft.settings,
    )?];
    let (cases, mut samples) = (workspace.cases(&folder)?, vec![]);
    for sample in &draft.samples {
        let existing = cases.iter().find(|case| case.name == sample.name);
        samples.extend(add_sample(&folder.path, existing, sample)?);
    }
    if let Some(constraints) = &draft.constraints {
        changes.push(create_if_absent(folder.constraints_file(), constraints)?);
    }
    changes.extend(solution.write()?);
    for &role in roles {
        changes.extend(program::helper(workspace, &name, &folder, role)?);
    }
    if roles.contains(&Role::Brute) {
        changes.extend(program::share_crates(workspace)?.map(Change::Extended));
    }
    Ok(Added {
        name,
        folder,
        changes,
        samples,
    })
}

/// Lets the helpers use the solutions' crates and library. Returns their manifest, if it changed.
pub fn share_crates(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let _lock = store::lock(workspace)?;
    program::share_crates(workspace)
}

/// The keys that an import can set.
fn keys(settings: &Settings) -> [(&str, Option<toml::Value>); 5] {
    let number = |value: Option<NonZeroU32>| value.map(|value| value.get().into());
    [
        ("title", settings.title.clone().map(Into::into)),
        ("url", settings.url.clone().map(Into::into)),
        ("time_limit_ms", number(settings.time_limit_ms)),
        ("memory_limit_mib", number(settings.memory_limit_mib)),
        ("interactive", settings.interactive.map(Into::into)),
    ]
}

fn add_settings(folder: &Folder, own: &Settings, new: &Settings) -> Result<Change> {
    let path = folder.settings_file();
    let (mut lines, mut differs) = (String::new(), false);
    for ((key, own), (_, new)) in keys(own).into_iter().zip(keys(new)) {
        match (own, new) {
            (None, Some(_)) if key == "title" && path.exists() => {}
            (None, Some(new)) => lines += &format!("{key} = {new}\n"),
            (Some(own), Some(new)) => differs |= own.is_integer() && own != new,
            (_, None) => {}
        }
    }
    Ok(if !path.exists() {
        create_if_absent(path, &format!("{KEYS}{lines}"))?
    } else if !lines.is_empty() {
        store::replace(&path, &store::appended(&text::read(&path)?, &lines))?;
        Change::Extended(path)
    } else if differs {
        Change::Differs(path)
    } else {
        Change::Kept(path)
    })
}

fn add_sample(dir: &Path, existing: Option<&Case>, sample: &Sample) -> Result<Vec<Change>> {
    let [mut input, mut output] = Case::files(dir, &sample.name);
    if let Some(case) = existing {
        input = case.input.path().map_or(input, Path::to_owned);
        output = case.output.path().map_or(output, Path::to_owned);
    }
    // The output goes first: an input without it would fail `cargo test`.
    let mut files = vec![];
    for (path, content) in [(output, &sample.output), (input, &sample.input)] {
        let content = text::decode(content.as_bytes())
            .with_context(|| format!("cannot import {}", shown(&path)))?;
        // Half of the user's pair and half of the judge's would be no case at all.
        if path.exists() && text::read(&path).ok().as_ref() != Some(&content) {
            return Ok(vec![Change::Differs(path)]);
        }
        files.push((path, content));
    }
    files
        .into_iter()
        .map(|(path, content)| create_if_absent(path, &content))
        .collect()
}
