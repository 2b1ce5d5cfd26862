//! Keeps a counterexample among the problem's samples.

use super::search::{Counterexample, hash};
use crate::problem::Case;
use crate::{store, workspace};
use anyhow::Result;
use std::fs::File;
use std::path::{Path, PathBuf};

/// The folder for inputs that have no answer. Only files directly in a problem's folder are cases.
const UNANSWERED: &str = "unanswered";

/// How the names of saved cases begin.
pub const PREFIX: &str = "stress-";

pub struct Saved {
    pub input: PathBuf,
    /// Its name, if it is a case and so `cargo test` runs it.
    pub case: Option<String>,
    /// An earlier run had saved the same one.
    pub known: bool,
}

/// Saves it in the problem's `dir` under a name that is free. The caller holds the lock.
pub fn save(found: &Counterexample, dir: &Path, interactive: bool) -> Result<Saved> {
    let is_case = interactive || found.answer.is_some();
    let dir = if is_case {
        dir.to_owned()
    } else {
        dir.join(UNANSWERED)
    };
    let same = |saved: Result<&Path>, new: &Path| {
        let length = |path: &Path| path.metadata().map(|metadata| metadata.len()).ok();
        saved.is_ok_and(|saved| length(saved) == length(new) && hash(saved).ok() == hash(new).ok())
    };
    for case in Case::all_in(&dir)? {
        if same(case.input(), &found.input)
            && found
                .answer
                .as_ref()
                .is_none_or(|answer| same(case.output(), answer))
        {
            return Ok(Saved {
                input: case.input()?.to_owned(),
                case: is_case.then_some(case.name),
                known: true,
            });
        }
    }

    let files = workspace::list(&dir)?;
    let taken = |name: &str| {
        files
            .iter()
            .any(|(file, _)| file.to_lowercase().starts_with(&format!("{name}.")))
    };
    let name = (1..)
        .map(|number| format!("{PREFIX}{number}"))
        .find(|name| !taken(name))
        .expect("names are endless");
    // The answer goes first: an input without it would fail `cargo test`.
    if let Some(answer) = &found.answer {
        store::create(&dir.join(format!("{name}.out")), File::open(answer)?)?;
    }
    let input = dir.join(format!("{name}.in"));
    store::create(&input, File::open(&found.input)?)?;
    Ok(Saved {
        input,
        case: is_case.then_some(name),
        known: false,
    })
}
