//! Adds problems to the workspace. It only ever creates files and appends to them, and an
//! import that fails leaves nothing.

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

use crate::common::store::{self, Transaction};
use crate::engine::layout::{Case, Folder, Role, Settings, Workspace};
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, bail};
use draft::Sample;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

const KEYS: &str =
    "# Keys: url, time_limit_ms (2000), memory_limit_mib (1024), tolerance, ignore_case\n";

/// What an import did.
pub struct Added {
    pub name: String,
    pub folder: Folder,
    /// To the settings and the programs.
    pub changes: Vec<Change>,
    pub samples: Vec<Change>,
    /// The samples' files in which a look-alike, such as a minus sign, was made plain.
    pub cleaned: Vec<PathBuf>,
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
    let is_received = name.is_none();
    let name = match (name, workspace.owner()) {
        (Some(name), None) => name.to_owned(),
        (None, None) => name::choose(workspace, &draft.settings)?,
        (Some(name), Some(_)) if workspace.names().any(|own| own == name) => {
            workspace.choose(Some(name))?.solution.source.name
        }
        (_, Some(owner)) => bail!(foreign(owner)),
    };
    let (mut writes, mut changes, mut samples, mut cleaned) =
        (Transaction::default(), vec![], vec![], vec![]);
    let folder = workspace.folder_for(
        &name,
        !draft.samples.is_empty() && workspace.owner().is_none(),
    );
    if workspace.owner().is_none() {
        workspace.check_name(&name)?;
        let (slot, source) = (
            workspace.solution_slot(&name)?,
            program::solution(workspace, &draft.settings)?,
        );
        if is_received && !slot.source.exists() {
            let _ = std::fs::create_dir_all(slot.source.with_file_name(""));
            let _ = store::create(
                &workspace.receipt(&slot.source, source.as_bytes()),
                std::io::empty(),
            ); // It may exist.
        }
        // Samples with no solution would fail `cargo test`, if this process is killed.
        let program = program::write(slot, &source, &mut writes)?;
        changes.push(add_settings(
            &folder,
            &workspace.problem(&folder)?.settings,
            &draft.settings,
            &mut writes,
        )?);
        changes.extend(program);
        let cases = workspace.cases(&folder)?;
        for sample in &draft.samples {
            let existing = cases.iter().find(|case| case.name == sample.name);
            samples.extend(add_sample(
                &folder.path,
                existing,
                sample,
                &mut cleaned,
                &mut writes,
            )?);
        }
    }
    if let Some(constraints) = &draft.constraints {
        changes.push(writes.create_if_absent(folder.constraints_file(), constraints)?);
    }
    for &role in roles {
        changes.extend(program::helper(
            workspace,
            &name,
            &folder,
            role,
            &mut writes,
        )?);
    }
    if roles.contains(&Role::Brute) {
        changes.extend(program::share_crates(workspace, &mut writes)?.map(Change::Extended));
    }
    writes.commit();
    Ok(Added {
        name,
        folder,
        changes,
        samples,
        cleaned,
    })
}

/// Why no problem is added to a package that `owner` keeps.
pub fn foreign(owner: &str) -> String {
    format!(
        "this package is {owner}'s, so add problems with that; here `new NAME --with` adds helpers to one that exists"
    )
}

/// Lets the helpers use the solutions' crates and library. Returns their manifest, if it changed.
pub fn share_crates(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let (_lock, mut writes) = (store::lock(workspace)?, Transaction::default());
    let manifest = program::share_crates(workspace, &mut writes)?;
    writes.commit();
    Ok(manifest)
}

/// The keys that an import can set. None of them names a program.
fn keys(settings: &Settings) -> [(&str, Option<toml::Value>); 7] {
    let number = |value: Option<NonZeroU32>| value.map(|value| value.get().into());
    [
        ("title", settings.title.clone().map(Into::into)),
        ("url", settings.url.clone().map(Into::into)),
        ("time_limit_ms", number(settings.time_limit_ms)),
        ("memory_limit_mib", number(settings.memory_limit_mib)),
        (
            "input_file",
            settings.input_file.clone().map(|name| name.0.into()),
        ),
        (
            "output_file",
            settings.output_file.clone().map(|name| name.0.into()),
        ),
        ("interactive", settings.interactive.map(Into::into)),
    ]
}

fn add_settings(
    folder: &Folder,
    own: &Settings,
    new: &Settings,
    writes: &mut Transaction,
) -> Result<Change> {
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
        writes.create_if_absent(path, &format!("{KEYS}{lines}"))?
    } else if !lines.is_empty() {
        writes.append(&path, &lines)?;
        Change::Extended(path)
    } else if differs {
        Change::Differs(path)
    } else {
        Change::Kept(path)
    })
}

fn add_sample(
    dir: &Path,
    existing: Option<&Case>,
    sample: &Sample,
    cleaned: &mut Vec<PathBuf>,
    writes: &mut Transaction,
) -> Result<Vec<Change>> {
    let [mut input, mut output] = Case::files(dir, &sample.name);
    if let Some(case) = existing {
        input = case.input.file().map_or(input, Path::to_owned);
        output = case.output.file().map_or(output, Path::to_owned);
    }
    // The output goes first: an input without it would fail `cargo test`.
    let mut files = vec![];
    for (path, content) in [(output, &sample.output), (input, &sample.input)] {
        let spaced = content.replace('\u{a0}', " ");
        let plain: String = spaced.chars().filter_map(plain).collect();
        cleaned.extend((plain != spaced).then(|| path.clone()));
        let content = text::decode(plain.as_bytes())
            .with_context(|| format!("cannot import {}", shown(&path)))?;
        // Half of the user's pair and half of the judge's would be no case at all.
        if path.exists() && text::read(&path).ok().as_ref() != Some(&content) {
            return Ok(vec![Change::Differs(path)]);
        }
        files.push((path, content));
    }
    files
        .into_iter()
        .map(|(path, content)| writes.create_if_absent(path, &content))
        .collect()
}

/// What a web page may show in place of a plain character, or of nothing.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '−' => Some('-'),
        '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }
}
