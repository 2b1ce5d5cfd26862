//! Looks for an input on which a solution fails, shrinks it and saves it.

pub mod inputs;
pub mod largest;
mod save;
mod search;
mod shrink;
mod trial;

pub use save::Saved;
pub use search::{DEFAULT_MAX_SIZE, Relief, Schedule, SeedFault};
pub use trial::{Counterexample, Rivals};

use crate::common::store;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Choice, Problem, Solution, Workspace};
use crate::engine::process::Limits;
use crate::engine::process::interrupt::Interrupted;
use crate::engine::text;
use crate::engine::verdict::{Failure, Judgement, Verdict};
use crate::import;
use crate::input::{Example, Model};
use anyhow::{Context, Result, bail};
use inputs::{Inputs, Round};
use shrink::Deadline;
use std::path::Path;
use trial::Trial;

/// The seconds that shrinking may take, and that of a largest input.
const SHRINK_BUDGET: u64 = 20;
const LARGEST_SHRINK_BUDGET: u64 = 5;

pub struct Request<'a> {
    pub solution: &'a Solution,
    pub against: Option<&'a str>,
    pub profile: Profile,
    pub goal: Goal<'a>,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Search(Schedule),
    Largest {
        seed: u64,
    },
    /// Shrinks the case of this name.
    Case(&'a str),
}

pub enum Event<'a> {
    Building,
    /// `--against` did not say exactly which solution.
    Chose(&'a Choice),
    /// This manifest has gained the solution's crates.
    SharedCrates(&'a Path),
    Starting(&'a Rivals),
    /// Inputs are made or edited by these rules.
    Derived(&'a Model),
    SeedIgnored(&'a str, SeedFault),
    Searching(Schedule),
    Passed(Round),
    /// The reference crashed on a derived input.
    Skipped,
    OftenSkipped(&'a Failure),
    Relieved(Relief),
    /// The search is over, perhaps because it was interrupted.
    Searched {
        all_passed: bool,
    },
    Largest(&'a [largest::Largest], Limits),
    /// With no judgement, it was left out.
    Ran(&'a largest::Largest, Option<&'a Judgement>),
    Shrinking,
    /// The input cannot be edited, for this reason.
    NotEditable(anyhow::Error),
    /// A generator's input breaks this stated rule.
    OutsideRules(&'a str),
    CutShort(anyhow::Error),
}

pub enum Outcome {
    Passed,
    Found(Box<Finding>),
    /// The reference's answer was about to become a case, and does not deserve that.
    WrongReference(Failure),
}

pub struct Finding {
    pub found: Counterexample,
    /// A largest input that was not shrunk is not saved.
    pub saved: Option<Saved>,
    /// For `gen --max`.
    pub largest_seed: Option<u64>,
    /// The rules that the input was made or edited by.
    pub model: Option<Box<Model>>,
}

struct Stress<'a> {
    workspace: &'a Workspace,
    solution: &'a Solution,
    rivals: Rivals,
    report: &'a mut (dyn FnMut(Event) + Send),
}

pub fn stress(
    workspace: &Workspace,
    request: &Request,
    report: &mut (dyn FnMut(Event) + Send),
) -> Result<Outcome> {
    let (solution, problem) = (
        request.solution,
        workspace.problem(&request.solution.folder)?,
    );
    report(Event::Building);
    let (rivals, built) = build(workspace, request, &problem, report)?;
    let mut stress = Stress {
        workspace,
        solution,
        rivals,
        report,
    };
    match request.goal {
        Goal::Search(schedule) => {
            stress.search(Inputs::of(workspace, solution, &problem, &built)?, schedule)
        }
        Goal::Largest { seed } => stress.largest(seed),
        Goal::Case(name) => stress.case(name, &Inputs::of(workspace, solution, &problem, &built)?),
    }
}

fn build(
    workspace: &Workspace,
    request: &Request,
    problem: &Problem,
    report: &mut dyn FnMut(Event),
) -> Result<(Rivals, Built)> {
    // No brute force answers a largest input.
    let reference = match (request.goal, request.against) {
        (Goal::Largest { .. }, None) => None,
        (_, against) => trial::reference(
            workspace,
            request.solution,
            problem,
            against,
            &mut |choice| report(Event::Chose(choice)),
        )?,
    };
    let build = || {
        Rivals::build(
            request.solution,
            problem,
            reference.as_ref(),
            request.profile,
        )
    };
    let built = build();
    let failure = built
        .as_ref()
        .err()
        .and_then(anyhow::Error::downcast_ref::<Failure>);
    if failure.is_some_and(|failure| failure.judgement.verdict == Verdict::InternalError)
        && let Some(manifest) = import::share_crates(workspace)?
    {
        report(Event::SharedCrates(&manifest));
        return build();
    }
    built
}

impl Stress<'_> {
    fn search(&mut self, inputs: Inputs, schedule: Schedule) -> Result<Outcome> {
        (self.report)(Event::Starting(&self.rivals));
        match &inputs {
            Inputs::Derived(model) => (self.report)(Event::Derived(model)),
            Inputs::Generator(generator, _) => {
                if let Some(fault) = search::probe(&inputs, schedule)? {
                    (self.report)(Event::SeedIgnored(&generator.name, fault));
                }
            }
        }
        (self.report)(Event::Searching(schedule));
        let first = search::search(&mut self.rivals, &inputs, schedule, self.report);
        (self.report)(Event::Searched {
            all_passed: matches!(first, Ok(None)),
        });
        let Some((round, mut found)) = first? else {
            return Ok(Outcome::Passed);
        };
        if let Some(failure) = self
            .rivals
            .check_reference(&self.workspace.cases(&self.solution.folder)?)?
        {
            return Ok(Outcome::WrongReference(failure));
        }
        (self.report)(Event::Shrinking);
        let deadline = Deadline::after(SHRINK_BUDGET);
        let model = match inputs {
            Inputs::Derived(model) => Some(model),
            generator => {
                let model = if found.is_costly() {
                    None
                } else {
                    self.model_for(&found, generator.examples(round)?)
                        .map_err(|why| (self.report)(Event::NotEditable(why)))
                        .ok()
                };
                if model.is_none() {
                    let shrunk = shrink::by_generating(
                        &self.rivals,
                        &generator,
                        round,
                        &mut found,
                        deadline,
                    );
                    self.settle(shrunk)?;
                }
                model
            }
        };
        self.finish(
            Finding {
                found,
                saved: None,
                largest_seed: None,
                model,
            },
            deadline,
        )
    }

    fn largest(&mut self, seed: u64) -> Result<Outcome> {
        let model = inputs::bounded_model(self.workspace, self.solution)?;
        (self.report)(Event::Derived(&model));
        let Some((seed, found)) = largest::run(&self.rivals, &model, seed, self.report)? else {
            return Ok(Outcome::Passed);
        };
        let finding = Finding {
            found,
            saved: None,
            largest_seed: Some(seed),
            model: Some(model.into()),
        };
        if finding.found.is_costly() {
            return Ok(Outcome::Found(finding.into()));
        }
        (self.report)(Event::Shrinking);
        self.finish(finding, Deadline::after(LARGEST_SHRINK_BUDGET))
    }

    fn case(&mut self, given: &str, inputs: &Inputs) -> Result<Outcome> {
        let mut cases = self.workspace.cases(&self.solution.folder)?;
        let name = Workspace::find_case(
            given,
            &Vec::from_iter(cases.iter().map(|case| case.name.as_str())),
        )?;
        let case = cases
            .extract_if(.., |case| case.name == name)
            .next()
            .context("the case was just found")?;
        let found = match self
            .rivals
            .judge(case.input.spool()?, &|program| format!("{program}::{name}"))?
        {
            Trial::Failed(found) if found.is_costly() => bail!(
                "{} is a {}, which is not shrunk: any smaller input is nearly one too",
                found.label,
                found.judgement.verdict.code()
            ),
            Trial::Failed(found) => found,
            Trial::Unanswered { failure, .. } => bail!(failure),
            Trial::Passed(_) if self.rivals.grader.case(&case)?.verdict == Verdict::Accepted => {
                bail!(
                    "{}::{name} passes, so there is nothing to shrink",
                    self.solution.name()
                )
            }
            Trial::Passed(_) if self.rivals.reference.is_some() => bail!(
                "the reference agrees with the solution on {name}, so either both are wrong or the expected output is"
            ),
            Trial::Passed(_) => bail!(
                "a smaller input needs an answer; `{}` adds a brute force",
                crate::engine::report::command(&["new", self.solution.name(), "--with", "brute"])
            ),
        };
        cases.insert(0, case);
        if let Some(failure) = self.rivals.check_reference(&cases)? {
            return Ok(Outcome::WrongReference(failure));
        }
        let model = self.model_for(
            &found,
            inputs.examples(Round {
                seed: 0,
                size: DEFAULT_MAX_SIZE,
            })?,
        )?;
        (self.report)(Event::Shrinking);
        self.finish(
            Finding {
                found,
                saved: None,
                largest_seed: None,
                model: Some(model),
            },
            Deadline::after(SHRINK_BUDGET),
        )
    }

    /// The rules by which to edit an input that was not derived.
    fn model_for(
        &mut self,
        found: &Counterexample,
        mut examples: Vec<Example>,
    ) -> Result<Box<Model>> {
        let text = text::read(&found.input)?;
        examples.push(Example {
            name: "the failing input".into(),
            input: text.clone(),
            is_sample: false,
        });
        let model = inputs::model(self.workspace, self.solution, examples)?;
        if let Some(rule) = model.broken_rule(&text)? {
            (self.report)(Event::OutsideRules(rule));
        }
        Ok(model.into())
    }

    /// Whatever but a signal ends the shrinking early leaves a counterexample all the same.
    fn settle(&mut self, shrunk: Result<()>) -> Result<()> {
        match shrunk {
            Err(error) if error.is::<Interrupted>() => return Err(error),
            Err(error) => (self.report)(Event::CutShort(error)),
            Ok(()) => {}
        }
        Ok(())
    }

    fn finish(&mut self, mut finding: Finding, deadline: Deadline) -> Result<Outcome> {
        if let Some(model) = &finding.model
            && !finding.found.is_costly()
        {
            let shrunk = shrink::by_editing(&self.rivals, model, &mut finding.found, deadline);
            self.settle(shrunk)?;
        }
        let _lock = store::lock(self.workspace)?;
        finding.saved = Some(save::save(
            self.workspace,
            &finding.found,
            &self.solution.folder,
            self.rivals.grader.is_interactive(),
        )?);
        Ok(Outcome::Found(finding.into()))
    }
}
