//! Which names a problem may have, and which one a received problem gets.

use super::draft::{Draft, title_line};
use crate::problem::{SETTINGS, Settings};
use crate::text;
use crate::url::Url;
use crate::workspace::{self, Role, Workspace};
use anyhow::{Result, bail, ensure};

const MAX_LENGTH: usize = 64;

/// Refuses a name that Cargo would, or that would clash on some system.
pub fn check(workspace: &Workspace, name: &str) -> Result<()> {
    let refused = || {
        format!(
            "`{}` cannot name a problem",
            text::clip(&text::visible(name), MAX_LENGTH)
        )
    };
    let well_formed = name
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    ensure!(
        well_formed && name.starts_with(|c| c != '-') && name.len() <= MAX_LENGTH,
        "{}: use up to {MAX_LENGTH} letters, digits, `_` and `-`, and no `-` first",
        refused()
    );
    let lower = name.to_lowercase();
    let device = matches!(
        lower.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    ensure!(!device, "{}: Windows reserves it", refused());
    let in_target =
        ["build", "deps", "examples", "incremental", "kyopro"].contains(&lower.as_str());
    ensure!(
        !in_target,
        "{}: Cargo's target folder has something else of that name",
        refused()
    );
    if workspace.solutions.sources.contains_key(name) {
        return Ok(());
    }
    for role in Role::ALL {
        if let Some(problem) = name.strip_suffix(&role.binary("")) {
            bail!(
                "{}: that is its {role}, which `kyopro new {problem} --with {}` adds",
                refused(),
                role.suffix()
            );
        }
    }
    let folders = workspace::list(&workspace.samples())?;
    let mut others = workspace
        .solutions
        .sources
        .keys()
        .chain(folders.iter().map(|(folder, _)| folder));
    if let Some(other) = others.find(|other| *other != name && other.to_lowercase() == lower) {
        bail!(
            "{}: it differs from `{other}` only in letter case",
            refused()
        );
    }
    Ok(())
}

/// The name under which this problem was received before, or else one that is free.
pub fn choose(workspace: &Workspace, draft: &Draft) -> Result<String> {
    workspace::list(&workspace.samples())?; // If this fails, so does every name.
    let url = Url::parse(draft.url.as_deref().unwrap_or_default());
    let id = task_id(&url);
    let base = slug(&id.clone().unwrap_or_else(|| describe(&url, draft)));
    let fits = |name: &String| {
        let dir = workspace.samples().join(name);
        let Ok(settings) = Settings::load(&dir) else {
            return false;
        };
        match (&id, &settings.url) {
            _ if !dir.exists() && !workspace.solutions.sources.contains_key(name) => true,
            (Some(_), Some(stored)) => task_id(&Url::parse(stored)) == id,
            // The user made `abc400_a` by hand, and can only have meant this problem.
            (Some(_), None) => *name == base,
            // Some judges show every problem at one URL, so the title has to match too.
            (None, stored) => {
                let title = title_line(draft.title.as_deref().unwrap_or_default());
                *stored == draft.url
                    && text::read(&dir.join(SETTINGS)).is_ok_and(|text| text.starts_with(&title))
            }
        }
    };
    let mut names =
        std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
    Ok(names
        .find(|name| fits(name) && check(workspace, name).is_ok())
        .expect("names are endless"))
}

/// What identifies the task on a judge whose URLs we know, whichever of them leads to it.
fn task_id(url: &Url) -> Option<String> {
    let id = match url.segments[..] {
        [.., "tasks", task] if url.is_on("atcoder.jp") => task.to_owned(),
        ["problems", "no", number] if url.is_on("yukicoder.me") => format!("yukicoder_{number}"),
        ["problems", id] if url.is_on("yukicoder.me") => format!("yukicoder_id{id}"),
        [.., "contest" | "gym", contest, "problem", index]
        | ["problemset", "problem", contest, index]
            if url.is_on("codeforces.com") =>
        {
            format!("cf{contest}_{}", index.to_lowercase())
        }
        _ => return None,
    };
    Some(id)
}

/// The site and the part of the URL that is likeliest to tell the problem, or else the title.
fn describe(url: &Url, draft: &Draft) -> String {
    let is_name = |label: &&str| label.len() > 3;
    let site = url
        .host
        .rsplit('.')
        .skip(1)
        .find(is_name)
        .or(url.host.split('.').next());
    let value = url
        .query
        .split('&')
        .find_map(|pair| pair.split_once('=').filter(|(key, _)| key.ends_with("id")));
    let own = value
        .map(|(_, value)| value)
        .or(url.segments.last().copied())
        .or(draft.title.as_deref());
    format!("{}_{}", site.unwrap_or_default(), own.unwrap_or_default())
}

/// Lower-case ASCII words joined by `_`. A `-` would make it a second solution.
fn slug(text: &str) -> String {
    let words: Vec<_> = text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words
        .join("_")
        .to_lowercase()
        .chars()
        .take(MAX_LENGTH - 16)
        .collect();
    if slug.is_empty() {
        "problem".into()
    } else {
        slug
    }
}
