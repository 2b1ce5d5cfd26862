//! Which problem a copied page is for. It is never written to one that it may not belong to.

use super::conflict::has_a_sample_of;
use super::draft::Draft;
use crate::engine::layout::{Case, Choice, Solution, Workspace};
use anyhow::{Result, bail};

/// How many of the newest solutions are checked for a twin of a page.
const RECENT: usize = 10;

/// The solution that a short name means, or no name. `None` if the name is to be a new one's.
pub fn choose(workspace: &Workspace, given: Option<&str>, draft: &Draft) -> Result<Option<Choice>> {
    let candidates = workspace.candidates(given);
    let Some(newest) = candidates.first() else {
        return Ok(None);
    };
    if draft.is_constraints_alone() {
        return Ok(Some(Choice::because(
            newest.clone(),
            "it was created or saved last",
        )));
    }
    let mut sharing: Vec<&Solution> = vec![];
    let mut fresh = vec![];
    for solution in &candidates {
        if has_a_sample_of(workspace, &solution.folder, draft)? {
            sharing.push(solution);
        } else if is_fresh(workspace, solution)? {
            fresh.push(solution);
        }
    }
    let (found, reason) = if sharing.is_empty() {
        (fresh, "it has no samples, and is not yet edited")
    } else {
        (sharing, "it has these samples")
    };
    // Two solutions of one problem share its folder, so either will do.
    match found.first() {
        Some(&first) if found.iter().all(|other| other.folder == first.folder) => {
            Ok(Some(Choice::because(first.clone(), reason)))
        }
        _ => bail!(
            "nothing was written, since it is not clear which problem this page is\n\
             Give its whole name. A name that ends another's is made first with `kyopro new NAME` alone."
        ),
    }
}

/// Whether a solution still waits for its page. An interactive problem's page leaves no samples.
fn is_fresh(workspace: &Workspace, solution: &Solution) -> Result<bool> {
    Ok(workspace.is_unedited(&solution.source.path)
        && !workspace
            .cases(&solution.folder)?
            .iter()
            .any(Case::is_sample)
        && workspace.problem(&solution.folder)?.settings.interactive != Some(true))
}

/// Another recent problem that has these samples, as when the clipboard still holds its page.
pub fn twin(workspace: &Workspace, name: &str, draft: &Draft) -> Option<String> {
    let own = workspace.folder_for(name, false);
    let mut recent = workspace.candidates(None).into_iter().take(RECENT);
    let twin = recent.find(|other| {
        other.folder != own && has_a_sample_of(workspace, &other.folder, draft).unwrap_or(false)
    });
    Some(twin?.folder.problem)
}
