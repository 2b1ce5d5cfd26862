//! A failure as it is shown, with all that bears on whether its input is valid.

use super::referee::Counterexample;
use super::save::Saved;
use crate::input::{Basis, Model, Origin};
use anyhow::Result;

/// How sure it is that an input is one that the judge may give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// A generator made it, or it obeys rules that leave nothing in doubt.
    Sure,
    Unsure,
    /// There are only guesses to go by, and it breaks one.
    BeyondGuesses,
}

#[derive(Debug)]
pub struct Finding {
    pub found: Counterexample,
    pub standing: Standing,
    /// The rules that it breaks, the guesses that it obeys, and the clauses that are not in force.
    pub broken: Vec<String>,
    pub guesses: Vec<String>,
    pub unread: Vec<String>,
    pub passed_over: Option<String>,
    /// The reference crashes on the samples, so nothing shows that its answer is right.
    pub is_answer_unchecked: bool,
    /// A largest input that was not shrunk is not saved.
    pub saved: Option<Saved>,
    /// The generator's own input, if `found` is an edit of it that may be invalid.
    pub unedited: Option<Saved>,
    /// For `gen --max`.
    pub largest_seed: Option<u64>,
}

impl Finding {
    /// For an input that the user or a generator made. Only a stated rule can put it in doubt.
    pub fn given(found: Counterexample, model: Option<&Model>) -> Result<Self> {
        let mut broken = model
            .map(|model| found.broken_rules(model))
            .transpose()?
            .unwrap_or_default();
        broken.retain(|entry| entry.origin != Origin::Guessed);
        Ok(Self {
            standing: if broken.is_empty() {
                Standing::Sure
            } else {
                Standing::Unsure
            },
            broken: broken.iter().map(|entry| entry.text.clone()).collect(),
            guesses: vec![],
            unread: vec![],
            passed_over: None,
            is_answer_unchecked: false,
            found,
            saved: None,
            unedited: None,
            largest_seed: None,
        })
    }

    /// Of an input that was made or edited by a model's rules, or by looser ones.
    pub fn derived(found: Counterexample, model: &Model) -> Result<Self> {
        let rules = &model.rules;
        let broken = Vec::from_iter(
            found
                .broken_rules(model)?
                .iter()
                .map(|entry| entry.text.clone()),
        );
        let standing = match (rules.basis, broken.is_empty()) {
            (Basis::Constraints, true) => Standing::Sure,
            (Basis::Samples, false) => Standing::BeyondGuesses,
            _ => Standing::Unsure,
        };
        Ok(Self {
            standing,
            guesses: rules
                .guesses()
                .map(String::from)
                .filter(|guess| !broken.contains(guess))
                .collect(),
            broken,
            unread: rules.unread().map(ToString::to_string).collect(),
            passed_over: rules.passed_over.clone(),
            ..Self::given(found, None)?
        })
    }
}
