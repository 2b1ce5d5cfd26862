//! Adds problems to the workspace. It only ever creates files and appends to them.

mod change;
pub mod companion;
mod draft;
pub mod name;
mod program;
pub mod server;
pub mod statement;

pub use change::Change;
pub use draft::Draft;

use crate::problem::{Case, SETTINGS, Settings};
use crate::store;
use crate::text::{self, shown};
use crate::workspace::{Role, Workspace};
use anyhow::{Context, Result};
use change::create_if_absent;
use draft::{Sample, title_line};
use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::Path;

/// Adds whatever `name` still lacks of `draft` and of the helpers in `roles`. The caller
/// holds the workspace's lock.
pub fn add(
    workspace: &Workspace,
    name: &str,
    draft: &Draft,
    roles: &[Role],
) -> Result<Vec<Change>> {
    name::check(workspace, name)?;
    // `maze-fast` is a second solution to `maze`, unless it brings samples of its own.
    let problem = if draft.samples.is_empty() {
        workspace.problem_of(name)
    } else {
        name
    };
    let dir = workspace.samples().join(problem);
    // Whatever can be refused is prepared before anything is written.
    let solution = program::solution(workspace, name, draft)?;

    let mut changes = vec![add_settings(&dir, draft)?];
    let cases = Case::all_in(&dir)?;
    for sample in &draft.samples {
        changes.extend(add_sample(
            &dir,
            cases.iter().find(|case| case.name == sample.name),
            sample,
        )?);
    }
    changes.extend(solution.write()?);
    for &role in roles {
        changes.extend(program::helper(workspace, problem, role)?);
    }
    Ok(changes)
}

fn add_settings(dir: &Path, draft: &Draft) -> Result<Change> {
    let (path, own) = (dir.join(SETTINGS), Settings::load(dir)?);
    let number = |value: Option<NonZeroU32>| value.map(|value| toml::Value::from(value.get()));
    let keys = [
        (
            "url",
            own.url.is_some(),
            draft.url.clone().map(toml::Value::from),
        ),
        (
            "time_limit_ms",
            own.time_limit_ms.is_some(),
            number(draft.time_limit_ms),
        ),
        (
            "memory_limit_mib",
            own.memory_limit_mib.is_some(),
            number(draft.memory_limit_mib),
        ),
        (
            "interactive",
            own.interactive.is_some(),
            draft.interactive.then_some(true.into()),
        ),
    ];
    let mut lines = String::new();
    for (key, present, value) in keys {
        if let (false, Some(value)) = (present, value) {
            writeln!(lines, "{key} = {value}")?;
        }
    }
    if !path.exists() {
        let title = draft.title.as_deref().map(title_line).unwrap_or_default();
        let keys =
            "# Keys: url, time_limit_ms (2000), memory_limit_mib (1024), tolerance, interactive\n";
        store::create(&path, format!("{title}{keys}{lines}").as_bytes())?;
        return Ok(Change::Created(path));
    }
    if !lines.is_empty() {
        store::replace(&path, &store::appended(&text::read(&path)?, &lines))?;
        return Ok(Change::Extended(path));
    }
    let limits = [
        (draft.time_limit_ms, own.time_limit_ms),
        (draft.memory_limit_mib, own.memory_limit_mib),
    ];
    let differs = limits.iter().any(|(new, own)| new.is_some() && new != own);
    Ok(if differs {
        Change::Differs(path)
    } else {
        Change::Kept(path)
    })
}

fn add_sample(dir: &Path, existing: Option<&Case>, sample: &Sample) -> Result<Vec<Change>> {
    let file = |extension| dir.join(format!("{}.{extension}", sample.name));
    let input = existing
        .and_then(|case| case.input().ok())
        .map_or_else(|| file("in"), Path::to_owned);
    let output = existing
        .and_then(|case| case.output().ok())
        .map_or_else(|| file("out"), Path::to_owned);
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
