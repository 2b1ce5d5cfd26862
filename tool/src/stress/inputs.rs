//! Where inputs come from: the problem's generator, or else the solution's `input!`.

use crate::common::store;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Method, Problem, Role, Solution, Workspace};
use crate::engine::process::{Limits, Run};
use crate::engine::program::Program;
use crate::engine::report;
use crate::engine::text::{self, shown, stored};
use crate::engine::verdict;
use crate::input::{Example, Model, Reading};
use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempPath;

/// Rules are learnt from this much of a problem's cases, smallest first.
const EXAMPLE_BYTES: u64 = 1 << 20;

pub enum Inputs {
    Generator(Program, Limits),
    Derived(Box<Model>),
}

/// What an input is made from.
#[derive(Clone, Copy)]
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
    /// `built` has the problem's generator, if there is one.
    pub fn of(
        workspace: &Workspace,
        solution: &Solution,
        problem: &Problem,
        built: &Built,
    ) -> Result<Self> {
        Ok(match problem.helpers.get(&Role::Generator) {
            Some(generator) => Self::Generator(built.helper(generator)?, problem.helper_limits()),
            None => Self::Derived(model(workspace, solution, vec![])?.into()),
        })
    }

    /// The same, building only the generator.
    pub fn build(workspace: &Workspace, solution: &Solution) -> Result<Self> {
        let problem = workspace.problem(&solution.folder)?;
        let built = Built::new([], problem.helpers.get(&Role::Generator), Profile::Checked)?;
        Self::of(workspace, solution, &problem, &built)
    }

    pub fn make(&self, round: Round) -> Result<TempPath> {
        let (generator, limits) = match self {
            Self::Derived(model) => return stored(&model.small(round.seed, round.size)?),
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
        let (mut examples, mut bytes) = (vec![], 0);
        for index in 0..60 {
            let size = if index < 30 {
                1 + index / 6
            } else {
                (round.size.min(60) * (index - 29)).div_ceil(30)
            };
            let round = Round {
                seed: round.seed.wrapping_add(index.into()),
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

/// Learns what a solution's inputs are like, from its problem's files and from `more`.
pub fn model(workspace: &Workspace, solution: &Solution, more: Vec<Example>) -> Result<Model> {
    let (folder, source) = (&solution.folder, &solution.source.path);
    let problem = workspace.problem(folder)?;
    let without_generator = |error: anyhow::Error| {
        if problem.helpers.contains_key(&Role::Generator) {
            return error;
        }
        let add = report::command(&["new", solution.name(), "--with", "gen"]);
        anyhow!(
            "{error:#}\nSo no input can be derived, and the generator {} is missing; `{add}` adds one",
            Role::Generator.binary(folder)
        )
    };
    if !matches!(problem.method(), Some(Method::Tokens | Method::Checker(_))) {
        return Err(without_generator(anyhow!(
            "{} is interactive: its solution reads the interactor's replies, not the input",
            folder.problem
        )));
    }

    // A counterexample came from the rules, and must not change them.
    let mut cases = workspace.cases(folder)?;
    cases.retain(|case| !case.is_counterexample());
    cases.sort_by_key(|case| case.input.size());
    let (mut examples, mut bytes) = (vec![], 0);
    for case in cases {
        bytes += case.input.size();
        if bytes <= EXAMPLE_BYTES || examples.is_empty() {
            examples.push(Example {
                name: format!("sample {}", case.name),
                input: text::read(&case.input.spool()?)?,
                is_sample: true,
            });
        }
    }
    examples.extend(more);
    let reading =
        Reading::new(&shown(source), &text::read(source)?, examples).map_err(without_generator)?;
    let file = folder.constraints_file();
    let constraints = if file.exists() {
        text::with_file(&file, |file| {
            store::read_at_most(file, Reading::MAX_CONSTRAINTS)
        })?
    } else {
        String::new()
    };
    reading
        .with_rules(&constraints)
        .with_context(|| shown(&file))
}

/// The same, for the largest inputs, which need every upper bound to be stated.
pub fn bounded_model(workspace: &Workspace, solution: &Solution) -> Result<Model> {
    let model = model(workspace, solution, vec![])?;
    if let [first, ..] = &model.rules.unbounded[..] {
        let remarks: String = model
            .rules
            .remarks
            .iter()
            .map(|remark| format!("\n  {remark}"))
            .collect();
        bail!(
            "no upper bound is known for `{}`; paste the statement's constraints into {}, or write a line there such as `{first} <= 2e5`{remarks}",
            model.rules.unbounded.join("`, `"),
            shown(&solution.folder.constraints_file()),
        );
    }
    Ok(model)
}
