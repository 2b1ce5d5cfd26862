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
        let mut name = None;
        for twin in others.iter().filter(|other| is_same(&other.input, input)) {
            if let Some(file) = twin.input.file()
                && answer.is_none_or(|answer| is_same(&twin.output, answer))
            {
                return Ok(Saved {
                    name: twin.name.clone(),
                    input: file.to_owned(),
                    is_case: false,
                    is_known: true,
                });
            }
            // The input was added when there was no brute force, and now gets its answer.
            if matches!(twin.output, Data::Missing(_))
                && twin.input.file() == Some(&files(&twin.name)[0])
            {
                name = Some(twin.name.clone());
            }
        }

        let name = name.unwrap_or_else(|| places::free_name(self.prefix, others, &files));
        let [input_file, answer_file] = files(&name);
        let mut writes = Transaction::default();
        // The answer goes first: an input without it would fail `cargo test`.
        if let Some(answer) = answer {
            writes.create(&answer_file, File::open(answer)?)?;
        }
        if !input_file.exists() {
            writes.create(&input_file, File::open(input)?)?;
        }
        writes.commit();
        Ok(Saved {
            name,
            input: input_file,
            is_case: false,
            is_known: false,
        })
    }
}
