//! Keeps a counterexample among the problem's samples.

use super::trial::Counterexample;
use crate::common::store;
use crate::engine::layout::{Case, Data, Folder, places};
use crate::engine::verdict::identical;
use anyhow::Result;
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Saved {
    pub input: PathBuf,
    /// Its name, if it is a case and so `cargo test` runs it.
    pub case: Option<String>,
    /// An earlier run had saved the same one.
    pub known: bool,
}

/// Saves it under a name that is free. The caller holds the lock.
pub fn save(found: &Counterexample, folder: &Folder, interactive: bool) -> Result<Saved> {
    let is_case = interactive || found.answer.is_some();
    let dir = if is_case {
        folder.path.clone()
    } else {
        folder.unanswered()
    };
    let saved = |input, name, known| Saved {
        input,
        case: if is_case { Some(name) } else { None },
        known,
    };
    let same = |saved: &Data, new: &Path| {
        saved
            .path()
            .is_ok_and(|saved| identical(saved, new).unwrap_or(false))
    };
    for case in Case::all_in(&dir)? {
        if same(&case.input, &found.input)
            && found
                .answer
                .as_ref()
                .is_none_or(|answer| same(&case.output, answer))
        {
            return Ok(saved(case.input.path()?.to_owned(), case.name, true));
        }
    }
    let name = places::free_stress_name(&dir)?;
    let [input, output] = Case::files(&dir, &name);
    // The answer goes first: an input without it would fail `cargo test`.
    if let Some(answer) = &found.answer {
        store::create(&output, File::open(answer)?)?;
    }
    store::create(&input, File::open(&found.input)?)?;
    Ok(saved(input, name, false))
}
