//! Makes a case of an input that the user vouches for.

use super::event::Report;
use super::referee::{self, Referee};
use super::save::{Destination, Saved};
use crate::engine::build::Profile;
use crate::engine::layout::{Solution, Workspace, places};
use crate::engine::text;
use crate::engine::verdict::Judgement;
use crate::generation::Derived;
use crate::input::Origin;
use anyhow::{Context, Result, bail};
use std::path::Path;

#[derive(Debug)]
pub struct Added {
    pub saved: Saved,
    /// The program whose output became the answer.
    pub answered_by: Option<String>,
    /// What suggests that the input is not valid.
    pub doubts: Vec<String>,
    pub judgement: Judgement,
}

#[derive(Debug)]
pub struct Request<'a> {
    pub workspace: &'a Workspace,
    pub solution: &'a Solution,
    pub against: Option<&'a str>,
    pub input: &'a Path,
}

impl Request<'_> {
    fn destination(&self) -> Destination<'_> {
        Destination {
            workspace: self.workspace,
            folder: &self.solution.folder,
            prefix: places::ADDED_PREFIX,
        }
    }

    pub fn add(&self, report: Report) -> Result<Added> {
        let Self {
            workspace,
            solution,
            ..
        } = *self;
        let reference = referee::reference(workspace, solution, self.against, report)?;
        let (referee, _) = Referee::build(
            workspace,
            solution,
            reference.as_ref(),
            Profile::Checked,
            report,
        )?;
        referee.check_reference(&workspace.cases(&solution.folder)?)?;
        let answer = match referee.answer(self.input)? {
            Ok(answer) => answer,
            Err(mut none) => {
                none.failure.judgement.hint = Some(
                    "to add the input with no answer, name the solution itself with --against",
                );
                bail!(none.failure)
            }
        };
        let doubts = self.doubts().unwrap_or_default();
        let saved = self.destination().case(self.input, answer.as_deref())?;
        let case = workspace
            .cases(&solution.folder)?
            .into_iter()
            .find(|case| case.input.file() == Some(&saved.input));
        let case = case.context("the new case is not among the problem's")?;
        Ok(Added {
            answered_by: reference.map(|reference| reference.name),
            doubts,
            judgement: referee.grader.case(&case)?,
            saved,
        })
    }

    /// For an input that could not be added, and that the user would have to type again.
    pub fn keep_unanswered(&self) -> Result<Saved> {
        self.destination().unanswered(self.input)
    }

    /// An error means that the problem's inputs are not known, and so says nothing of this one.
    fn doubts(&self) -> Result<Vec<String>> {
        let model = Derived::new(self.workspace, self.solution, None, &[], vec![])?.model;
        let mut broken = match model.broken_rules(&text::read(self.input)?) {
            Ok(broken) => broken,
            Err(misfit) => return Ok(vec![format!("the input does not fit `input!`: {misfit}")]),
        };
        broken.retain(|entry| entry.origin != Origin::Guessed);
        Ok(Vec::from_iter(broken.iter().map(|entry| {
            format!("the input breaks the rule {}", entry.text)
        })))
    }
}
