//! Learns what a problem's inputs are like from its files.

use crate::common::store;
use crate::engine::layout::{Method, Problem, Role, Solution, Source, Workspace};
use crate::engine::report;
use crate::engine::text::{self, shown};
use crate::input::{Example, Model, Reading, legend};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::PathBuf;

/// Rules are learnt from this much of a problem's cases, smallest first.
pub const EXAMPLE_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct Derived {
    pub model: Model,
    /// The program whose `input!` gave the shape, if that is not the solution.
    pub lender: Option<String>,
    pub constraints_file: PathBuf,
}

impl Derived {
    /// `flags` are the rules of `--where`, and `more` are examples beside the problem's cases.
    pub fn new(
        workspace: &Workspace,
        solution: &Solution,
        reference: Option<&Source>,
        flags: &[String],
        more: Vec<Example>,
    ) -> Result<Self> {
        let problem = workspace.problem(&solution.folder)?;
        let stored = stored_examples(workspace, solution)?.into_iter();
        let (mut examples, added): (Vec<_>, Vec<_>) = stored.partition(|case| case.is_sample);
        examples.extend(more);
        let siblings = workspace
            .solutions()
            .filter(|other| other.folder == solution.folder && other != solution);
        let helpers = problem
            .helpers
            .get(&Role::Brute)
            .into_iter()
            .chain(reference);
        let lenders = helpers.cloned().chain(siblings.map(|other| other.source));
        let (mut reading, lender) = read(&problem, solution, lenders, &examples)
            .map_err(|error| advise_generator(error, &problem, solution))?;
        // The samples fit, so an input of the user's own that does not is itself at fault.
        for example in &added {
            reading.learn(example).with_context(|| {
                format!(
                    "mend or delete {}, which does not fit `input!`",
                    example.name
                )
            })?;
        }

        let constraints_file = solution.folder.constraints_file();
        let constraints = if constraints_file.exists() {
            text::with_file(&constraints_file, |file| {
                store::read_at_most(file, Reading::MAX_CONSTRAINTS)
            })?
        } else {
            String::new()
        };
        let model = reading
            .with_rules(&constraints, flags)
            .with_context(|| shown(&constraints_file))?;
        Ok(Self {
            model,
            lender,
            constraints_file,
        })
    }

    /// The same, if it can make the largest inputs, which need every upper bound to be stated.
    pub fn bounded(self) -> Result<Self> {
        let (names, lines): (Vec<_>, Vec<_>) = self.model.unbounded().into_iter().unzip();
        if let [line, ..] = &lines[..] {
            let names = names.join("`, `");
            let remarks = String::from_iter(
                self.model
                    .rules
                    .unread()
                    .map(|remark| format!("\n  {remark}")),
            );
            bail!(
                "no upper bound is known for `{names}`{}; paste the statement's constraints into {}, or add a line there such as `{line}`{remarks}",
                legend(&names),
                shown(&self.constraints_file),
            );
        }
        Ok(self)
    }
}

fn stored_examples(workspace: &Workspace, solution: &Solution) -> Result<Vec<Example>> {
    // A counterexample came from the rules, and must not change them.
    let mut cases = workspace.cases(&solution.folder)?;
    cases.retain(|case| !case.is_counterexample());
    cases.sort_by_key(|case| case.input.size());
    let mut examples = vec![];
    let mut bytes = 0;
    for case in cases {
        bytes += case.input.size();
        if bytes <= EXAMPLE_BYTES || examples.is_empty() {
            let name = match case.input.file() {
                Some(file) if !case.is_sample() => shown(file),
                _ => format!("sample {}", case.name),
            };
            examples.push(Example {
                name,
                input: text::read(&case.input.spool()?)?,
                is_sample: case.is_sample(),
            });
        }
    }
    Ok(examples)
}

/// The shape by the solution's `input!` or else, with its name, by the first lender's that reads
/// the examples.
fn read(
    problem: &Problem,
    solution: &Solution,
    mut lenders: impl Iterator<Item = Source>,
    examples: &[Example],
) -> Result<(Reading, Option<String>)> {
    ensure!(
        matches!(problem.method(), Some(Method::Tokens | Method::Checker(_))),
        "{} is interactive: its solution reads the interactor's replies, not the input",
        solution.folder.problem
    );
    let read =
        |source: &Source| Reading::new(&shown(&source.path), &text::read(&source.path)?, examples);
    let borrow = |source: Source| {
        let is_rust = source.path.extension()? == "rs";
        let reading = is_rust.then(|| read(&source))?.ok()?;
        Some((reading, Some(source.name)))
    };
    match read(&solution.source) {
        Ok(reading) => Ok((reading, None)),
        Err(error) => lenders.find_map(borrow).ok_or(error),
    }
}

fn advise_generator(error: anyhow::Error, problem: &Problem, solution: &Solution) -> anyhow::Error {
    if problem.helpers.contains_key(&Role::Generator) {
        return error;
    }
    anyhow!(
        "{error:#}\nSo no input can be derived, and the generator {} is missing; `{}` adds one",
        Role::Generator.binary(&solution.folder),
        report::command(&["new", solution.name(), "--with", "gen"])
    )
}
