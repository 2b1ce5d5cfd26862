//! Makes the input of a round, whichever source a problem has.

use super::derive::{Derived, EXAMPLE_BYTES};
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Problem, Role, Solution, Source, Workspace};
use crate::engine::process::{Limits, Run};
use crate::engine::program::Program;
use crate::engine::text::{self, stored};
use crate::engine::verdict;
use crate::input::{Caps, Example, Model};
use anyhow::{Result, bail, ensure};
use tempfile::TempPath;

/// A generator is asked for this many small examples, and as many of growing size.
const EXAMPLES: u32 = 30;
const EXAMPLES_PER_SMALL_SIZE: u32 = 6;
const MAX_EXAMPLE_SIZE: u32 = 60;

#[derive(Debug)]
pub enum Inputs {
    Generator(Program, Limits),
    Derived(Box<Derived>),
}

/// What an input is made from.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub seed: u64,
    pub size: u32,
}

impl Round {
    /// A program's name, with the round in which it failed.
    pub fn label(self, name: &str) -> String {
        format!("{name} (seed {}, size {})", self.seed, self.size)
    }
}

impl Inputs {
    /// `built` has the problem's generator, if there is one. `flags` are the rules of `--where`.
    pub fn of(
        workspace: &Workspace,
        solution: &Solution,
        problem: &Problem,
        built: &Built,
        reference: Option<&Source>,
        flags: &[String],
    ) -> Result<Self> {
        let Some(generator) = problem.helpers.get(&Role::Generator) else {
            return Ok(Self::Derived(
                Derived::new(workspace, solution, reference, flags, vec![])?.into(),
            ));
        };
        ensure!(
            flags.is_empty(),
            "--where narrows derived inputs, and these come from {}; put the rule there",
            generator.name
        );
        Ok(Self::Generator(
            built.helper(generator)?,
            problem.helper_limits(),
        ))
    }

    /// The same, building only the generator.
    pub fn build(workspace: &Workspace, solution: &Solution, flags: &[String]) -> Result<Self> {
        let problem = workspace.problem(&solution.folder)?;
        let built = Built::new([], problem.helpers.get(&Role::Generator), Profile::Checked)?;
        Self::of(workspace, solution, &problem, &built, None, flags)
    }

    pub fn model(&self) -> Option<&Model> {
        match self {
            Self::Generator(..) => None,
            Self::Derived(derived) => Some(&derived.model),
        }
    }

    pub fn make(&self, round: Round) -> Result<TempPath> {
        let (generator, limits) = match self {
            Self::Derived(derived) => {
                let drawn = derived
                    .model
                    .small(round.seed, round.size, &Caps::default())?;
                return stored(&drawn.text);
            }
            Self::Generator(generator, limits) => (generator, *limits),
        };
        let Run { outcome, stdout } =
            generator.run(&[round.seed.to_string(), round.size.to_string()], limits)?;
        if !outcome.succeeded() {
            bail!(
                verdict::helper_fault(Role::Generator, generator, &outcome, limits)
                    .of(round.label(&generator.name))
            );
        }
        Ok(stdout)
    }

    /// What a hand-written generator prints at the sizes up to that of `round`.
    pub fn examples(&self, round: Round) -> Result<Vec<Example>> {
        let Self::Generator(generator, _) = self else {
            return Ok(vec![]);
        };
        let mut examples = vec![];
        let mut bytes = 0;
        // Small inputs show the floors, and a spread of larger ones the ceilings.
        let small = (0..EXAMPLES).map(|index| 1 + index / EXAMPLES_PER_SMALL_SIZE);
        let largest = round.size.min(MAX_EXAMPLE_SIZE);
        let spread = (1..=EXAMPLES).map(|index| (largest * index).div_ceil(EXAMPLES));
        for (size, offset) in small.chain(spread).zip(0..) {
            let round = Round {
                seed: round.seed.wrapping_add(offset),
                size: size.min(round.size),
            };
            let text = text::read(&self.make(round)?)?;
            bytes += text.len() as u64;
            examples.push(Example {
                name: round.label(&generator.name),
                input: text,
                is_sample: false,
            });
            if bytes > EXAMPLE_BYTES {
                break;
            }
        }
        Ok(examples)
    }
}
