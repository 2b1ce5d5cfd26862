//! Which name a received problem gets.

use crate::engine::layout::MAX_NAME;
use crate::engine::layout::{Settings, Workspace};
use crate::engine::url::Url;
use anyhow::Result;

/// The name under which this problem was received before, or else one that is free.
pub fn choose(workspace: &Workspace, new: &Settings) -> Result<String> {
    workspace.unsolved()?; // If the problems cannot be listed, every name would fail.
    let id = task_id(&Url::parse(new.url.as_deref().unwrap_or_default()));
    let base = first_choice(new);
    let fits = |name: &String| {
        let folder = workspace.folder_for(name, true);
        let Ok(stored) = workspace.problem(&folder).map(|problem| problem.settings) else {
            return false;
        };
        // A pasted page gives only the judge's front page.
        let stored_url = stored
            .url
            .as_ref()
            .filter(|url| id.is_none() || !Url::parse(url).segments.is_empty());
        match (&id, stored_url) {
            _ if !folder.path.exists() && workspace.solution(name).is_none() => true,
            (Some(_), Some(url)) => task_id(&Url::parse(url)) == id,
            // The user made `abc400_a` by hand, and can only have meant this problem.
            (Some(_), None) => *name == base,
            // Some judges show every problem at one URL, so the title has to match too.
            (None, url) => url == new.url.as_ref() && stored.title == new.title,
        }
    };
    let mut names =
        std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
    Ok(names
        .find(|name| fits(name) && workspace.check_name(name).is_ok())
        .expect("names are endless"))
}

fn first_choice(settings: &Settings) -> String {
    let url = Url::parse(settings.url.as_deref().unwrap_or_default());
    slug(&task_id(&url).unwrap_or_else(|| describe(&url, settings.title.as_deref())))
}

/// What identifies the task on a judge whose URLs we know, whichever of them leads to it.
fn task_id(url: &Url) -> Option<String> {
    let id = match url.segments[..] {
        [.., "tasks", task] if url.is_on("atcoder.jp") => task.to_owned(),
        ["problems", "no", number] if url.is_on("yukicoder.me") => format!("yukicoder_{number}"),
        ["problems", id] if url.is_on("yukicoder.me") => format!("yukicoder_id{id}"),
        [.., "contest" | "gym", contest, "problem", index]
        | ["problemset", "problem" | "gymProblem", contest, index]
            if ["codeforces.com", "codeforces.net", "codeforc.es"]
                .iter()
                .any(|domain| url.is_on(domain)) =>
        {
            format!("cf{contest}_{}", index.to_lowercase())
        }
        _ => return None,
    };
    Some(id)
}

/// The site and the part of the URL that is likeliest to tell the problem, or else the title.
fn describe(url: &Url, title: Option<&str>) -> String {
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
        .or(title);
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
        .take(MAX_NAME - 16)
        .collect();
    if slug.is_empty() {
        "problem".into()
    } else {
        slug
    }
}

#[cfg(test)]
mod tests;
