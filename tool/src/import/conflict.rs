//! Whether a draft belongs to the problem that is stored.

use super::draft::{self, Draft, Sample};
use super::settings;
use crate::common::store;
use crate::engine::layout::{Case, Data, Folder, Workspace};
use crate::engine::text::{self, shown};
use crate::input::{self, Reading, Tidy};
use anyhow::Result;

/// Whether the problem has one of the draft's samples, under any name.
pub fn has_a_sample_of(workspace: &Workspace, folder: &Folder, draft: &Draft) -> Result<bool> {
    let cases = workspace.cases(folder)?;
    Ok(draft
        .samples
        .iter()
        .any(|sample| cases.iter().any(|case| is_same(case, sample))))
}

/// What is stored that the draft contradicts.
pub fn find(workspace: &Workspace, folder: &Folder, draft: &Draft) -> Result<Option<String>> {
    let cases = workspace.cases(folder)?;
    for sample in &draft.samples {
        if cases
            .iter()
            .any(|case| case.name == sample.name && !is_same(case, sample))
        {
            return Ok(Some(format!("its sample {}", sample.name)));
        }
    }
    // The user may have changed a limit, or pasted the constraints in another language.
    if has_a_sample_of(workspace, folder, draft)? {
        return Ok(None);
    }
    if workspace.owner().is_some() && !draft.samples.is_empty() && cases.iter().any(Case::is_sample)
    {
        return Ok(Some("its samples".into()));
    }
    if let Some(key) =
        settings::differing_key(&workspace.problem(folder)?.settings, &draft.settings)
    {
        return Ok(Some(format!("its `{key}`")));
    }
    let file = folder.constraints_file();
    let stored = if file.exists() {
        text::with_file(&file, |file| {
            store::read_at_most(file, Reading::MAX_CONSTRAINTS)
        })?
    } else {
        String::new()
    };
    // The stored ones may be an untidy copy, and may have lines of the user's own.
    let is_in = |new: &Tidy, old: &str| new.text.lines().all(|line| old.contains(line));
    let differs = |new: &Tidy| !stored.trim().is_empty() && !is_in(new, &input::tidy(&stored).text);
    Ok(draft
        .constraints
        .as_ref()
        .is_some_and(differs)
        .then(|| shown(&file)))
}

/// An answer that is missing or in doubt contradicts none.
fn is_same(case: &Case, sample: &Sample) -> bool {
    let holds = |data: &Data, new: &str| {
        let stored = data.spool().and_then(|file| text::read(&file));
        stored.is_ok_and(|stored| has_same_tokens(&stored, &draft::plain(new)))
    };
    let is_open = sample.doubt.is_some() || matches!(case.output, Data::Missing(_));
    holds(&case.input, &sample.input) && (is_open || holds(&case.output, &sample.output))
}

fn has_same_tokens(first: &str, second: &str) -> bool {
    first.split_whitespace().eq(second.split_whitespace())
}
