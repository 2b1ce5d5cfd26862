//! Writes a solution's file: a template, with the page's `input!` if there is one.

use super::draft::Draft;
use super::program;
use super::write::Change;
use crate::common::store::{self, Transaction};
use crate::engine::layout::{Settings, Workspace};
use crate::engine::text::{self, visible};
use crate::engine::url::Url;
use anyhow::Result;

/// Creates the solution, or fills in one that nobody has edited. Also returns whether the draft's
/// code was written.
pub fn add(
    workspace: &Workspace,
    name: &str,
    draft: &Draft,
    writes: &mut Transaction,
) -> Result<(Vec<Change>, bool)> {
    let slot = workspace.solution_slot(name)?;
    let path = slot.source.clone();
    let written = match (&draft.code, workspace.template(None)?) {
        (Some(Ok(code)), Some(own)) => code.in_template(&own),
        (Some(Ok(code)), None) => Some(code.alone()),
        _ => None,
    };
    let kept_heading = workspace.heading_above_template(&path);
    let Some(written) = written.filter(|_| kept_heading.is_some() || !path.exists()) else {
        let source = heading(&draft.settings) + &workspace.solution_template()?;
        return Ok((program::write(slot, &source, writes)?, false));
    };
    let changes = match kept_heading {
        Some(heading) => {
            writes.replace(&path, &(heading + &written))?;
            vec![Change::Extended(path.clone())]
        }
        None => program::write(slot, &(heading(&draft.settings) + &written), writes)?,
    };
    // Without its receipt the file only counts as edited, which loses nothing.
    let receipt = workspace.receipt(&path, text::read(&path)?.as_bytes());
    let _ = store::create(&receipt, std::io::empty());
    Ok((changes, true))
}

/// The title and the address as comments, if they are known.
fn heading(settings: &Settings) -> String {
    let is_own_page = |url: &&String| !Url::parse(url).segments.is_empty();
    let facts = settings
        .title
        .iter()
        .chain(settings.url.iter().filter(is_own_page));
    let comments = String::from_iter(facts.map(|fact| format!("// {}\n", visible(fact))));
    let gap = if comments.is_empty() { "" } else { "\n" };
    comments + gap
}
