//! Keeps a counterexample among the problem's samples.

use super::trial::Counterexample;
use crate::common::store::Transaction;
use crate::engine::layout::{Case, Data, Folder, Survey, Workspace, places};
use crate::engine::verdict::identical;
use anyhow::Result;
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Saved {
    pub input: PathBuf,
    /// Its name, if it is a case and so is judged from now on.
    pub case: Option<String>,
    /// An earlier run had saved the same one.
    pub known: bool,
}

/// Saves it under a name that is free. The caller holds the lock.
pub fn save(
    workspace: &Workspace,
    found: &Counterexample,
    folder: &Folder,
    interactive: bool,
) -> Result<Saved> {
    let is_case = interactive || found.answer.is_some();
    let cases = if is_case {
        workspace.cases(folder)?
    } else {
        Survey::of(&folder.unanswered())?.cases
    };
    let saved = |input, name, known| Saved {
        input,
        case: if is_case { Some(name) } else { None },
        known,
    };
    let same = |saved: &Data, new: &Path| {
        saved
            .file()
            .is_some_and(|saved| identical(saved, new).unwrap_or(false))
    };
    for case in &cases {
        if let Some(input) = case.input.file()
            && same(&case.input, &found.input)
            && found
                .answer
                .as_ref()
                .is_none_or(|answer| same(&case.output, answer))
        {
            return Ok(saved(input.to_owned(), case.name.clone(), true));
        }
    }
    let files = |name: &str| {
        if is_case {
            workspace.case_files(folder, name)
        } else {
            Case::files(&folder.unanswered(), name)
        }
    };
    let ((name, [input, output]), mut writes) = (
        places::free_stress_name(&cases, files),
        Transaction::default(),
    );
    // The answer goes first: an input without it would fail `cargo test`.
    if let Some(answer) = &found.answer {
        writes.create(&output, File::open(answer)?)?;
    }
    writes.create(&input, File::open(&found.input)?)?;
    writes.commit();
    Ok(saved(input, name, false))
}
