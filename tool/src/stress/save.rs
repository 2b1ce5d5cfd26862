//! Keeps an input among a problem's files, under a name that is free.

use crate::common::store::{self, Transaction};
use crate::engine::layout::{Case, Data, Folder, Survey, Workspace, places};
use crate::engine::verdict::identical;
use anyhow::Result;
use std::fs::File;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Saved {
    pub name: String,
    pub input: PathBuf,
    /// It is judged from now on. Otherwise it is in `unanswered/`.
    pub is_case: bool,
    /// The same had been saved before.
    pub is_known: bool,
}

/// Where things are saved, and how their names begin.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    pub workspace: &'a Workspace,
    pub folder: &'a Folder,
    pub prefix: &'static str,
}

impl Destination<'_> {
    pub fn case(self, input: &Path, answer: Option<&Path>) -> Result<Saved> {
        let _lock = store::lock(self.workspace)?;
        let cases = self.workspace.cases(self.folder)?;
        let saved = self.among(
            &cases,
            |name| self.workspace.case_files(self.folder, name),
            input,
            answer,
        )?;
        Ok(Saved {
            is_case: true,
            ..saved
        })
    }

    pub fn unanswered(self, input: &Path) -> Result<Saved> {
        let _lock = store::lock(self.workspace)?;
        let folder = self.folder.unanswered();
        self.among(
            &Survey::of(&folder)?.cases,
            |name| Case::files(&folder, name),
            input,
            None,
        )
    }

    fn among(
        self,
        others: &[Case],
        files: impl Fn(&str) -> [PathBuf; 2],
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Saved> {
        let is_same = |old: &Data, new: &Path| {
            old.file()
                .is_some_and(|old| identical(old, new).unwrap_or(false))
        };
        let is_twin = |other: &&Case| {
            is_same(&other.input, input)
                && answer.is_none_or(|answer| is_same(&other.output, answer))
        };
        if let Some(Case {
            name,
            input: Data::File(input),
            ..
        }) = others.iter().find(is_twin).cloned()
        {
            return Ok(Saved {
                name,
                input,
                is_case: false,
                is_known: true,
            });
        }

        let (name, [input_file, answer_file]) = places::free_name(self.prefix, others, files);
        let mut writes = Transaction::default();
        // The answer goes first: an input without it would fail `cargo test`.
        if let Some(answer) = answer {
            writes.create(&answer_file, File::open(answer)?)?;
        }
        writes.create(&input_file, File::open(input)?)?;
        writes.commit();
        Ok(Saved {
            name,
            input: input_file,
            is_case: false,
            is_known: false,
        })
    }
}
