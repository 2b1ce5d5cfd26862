//! From a request to the finding that is shown.
//!
//! Once an input has failed, no error or interruption loses it: each only ends the shrinking.

use super::event::{Event, Report};
use super::finding::{Finding, Standing};
use super::largest::Trials;
use super::probe::probe;
use super::referee::{self, Counterexample, Referee, Trial, WrongReference};
use super::save::{Destination, Saved};
use super::schedule::{DEFAULT_MAX_SIZE, Schedule};
use super::search::{Hit, Search};
use super::shrink::{self, Deadline};
use crate::engine::build::Profile;
use crate::engine::layout::{Case, Role, Solution, Source, Workspace, places};
use crate::engine::process::interrupt::Interrupted;
use crate::engine::verdict::{Verdict, identical};
use crate::engine::{report, text};
use crate::generation::{Derived, Inputs, Round};
use crate::input::{Basis, Example, Model};
use anyhow::{Context, Result, bail, ensure};

/// The seconds that shrinking may take, and those for a largest input or one beyond a guess.
const SHRINK_BUDGET: u64 = 20;
const SHORT_SHRINK_BUDGET: u64 = 5;

#[derive(Debug)]
pub struct Request<'a> {
    pub solution: &'a Solution,
    pub against: Option<&'a str>,
    /// The rules of `--where`.
    pub rules: &'a [String],
    pub profile: Profile,
    pub goal: Goal<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    Search(Schedule),
    Largest {
        seed: u64,
        /// The size for a generator.
        size: Option<u32>,
    },
    /// Shrinks the case of this name.
    Case(&'a str),
}

struct Stress<'a> {
    workspace: &'a Workspace,
    request: &'a Request<'a>,
    solution: &'a Solution,
    reference: Option<Source>,
    referee: Referee,
    /// Whether the reference's answers can be believed, once it has been held against the samples.
    is_believed: Option<bool>,
    cases: Vec<Case>,
    report: Report<'a>,
}

pub fn stress(workspace: &Workspace, request: &Request, report: Report) -> Result<Option<Finding>> {
    let solution = request.solution;
    report(Event::Building);
    // No brute force answers a largest input.
    let reference = match (request.goal, request.against) {
        (Goal::Largest { .. }, None) => None,
        (_, against) => referee::reference(workspace, solution, against, report)?,
    };
    let (referee, built) = Referee::build(
        workspace,
        solution,
        reference.as_ref(),
        request.profile,
        report,
    )?;
    let cases = workspace.cases(&solution.folder)?;
    referee.name_stale_answers(&cases, report)?;

    let problem = workspace.problem(&solution.folder)?;
    let inputs = || {
        Inputs::of(
            workspace,
            solution,
            &problem,
            &built,
            reference.as_ref(),
            request.rules,
        )
    };
    let mut stress = Stress {
        workspace,
        request,
        solution,
        reference: reference.clone(),
        referee,
        is_believed: None,
        cases,
        report,
    };
    match request.goal {
        Goal::Search(schedule) => stress.search(&inputs()?, schedule),
        Goal::Largest { seed, size } => stress.largest(seed, size, inputs),
        Goal::Case(name) => stress.case(name, &inputs()?).map(Some),
    }
}

impl std::fmt::Debug for Stress<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Stress")
            .field("referee", &self.referee)
            .finish_non_exhaustive()
    }
}

impl Stress<'_> {
    fn search(&mut self, inputs: &Inputs, schedule: Schedule) -> Result<Option<Finding>> {
        (self.report)(Event::Searching(
            &self.referee.grader,
            self.referee.reference.as_ref(),
            inputs,
        ));
        match inputs {
            Inputs::Derived(derived) => (self.report)(Event::Derived(derived)),
            Inputs::Generator(generator, _) => {
                if let Some(fault) = probe(inputs, schedule)? {
                    (self.report)(Event::SeedIgnored(&generator.name, fault));
                }
            }
        }
        let loosened = inputs.model().map(Model::loosened).unwrap_or_default();
        let mut search = Search::new(&self.referee, inputs, &loosened, schedule);
        let first = search.run(self.report);
        (self.report)(Event::Searched {
            coverage: &search.coverage,
            inputs,
            has_passed: matches!(first, Ok(None)),
        });

        let shortest_aside = search
            .asides
            .into_iter()
            .min_by_key(|hit| hit.found.input.metadata().map(|file| file.len()).ok());
        let (hit, budget) = match (first, shortest_aside) {
            (Ok(Some(hit)), _) => (hit, SHRINK_BUDGET),
            (Err(error), aside) if aside.is_none() || !error.is::<Interrupted>() => {
                return Err(error);
            }
            (_, Some(aside)) => (aside, SHORT_SHRINK_BUDGET),
            (_, None) => return Ok(None),
        };
        let Hit {
            mut found,
            round,
            model,
        } = hit;
        self.check_reference()?;
        let deadline = Deadline::after(budget);
        let Some((own_model, first_model)) = model.zip(inputs.model()) else {
            return self
                .finish_generated(found, inputs, round, deadline)
                .map(Some);
        };
        self.edit(&mut found, own_model, deadline);
        self.keep(Finding::derived(found, first_model)?).map(Some)
    }

    /// Only the generator knows which inputs are valid, unless the rules leave nothing in doubt. So
    /// the smallest of its own is saved beside a smaller edit.
    fn finish_generated(
        &mut self,
        mut found: Counterexample,
        generator: &Inputs,
        round: Round,
        deadline: Deadline,
    ) -> Result<Finding> {
        (self.report)(Event::Shrinking);
        let shrunk = shrink::by_generating(&self.referee, generator, round, &mut found, deadline);
        self.report_if_cut_short(shrunk);
        let model = match self.model_for(&found, generator, round) {
            Ok(model) => model,
            Err(why) => {
                if !why.is::<Interrupted>() && !found.is_costly() {
                    (self.report)(Event::NotEditable(why));
                }
                return self.keep(Finding::given(found, None)?);
            }
        };
        let mut edited = found.duplicate()?;
        self.edit(&mut edited, &model, deadline);
        if identical(&edited.input, &found.input)? {
            return self.keep(Finding::given(found, Some(&model))?);
        }
        let mut finding = Finding::derived(edited, &model)?;
        if model.rules.basis != Basis::Constraints {
            finding.unedited = self.keep(Finding::given(found, Some(&model))?)?.saved;
        }
        self.keep(finding)
    }

    fn derive(&self, examples: Vec<Example>) -> Result<Derived> {
        Derived::new(
            self.workspace,
            self.solution,
            self.reference.as_ref(),
            self.request.rules,
            examples,
        )
    }

    /// Uses the problem's generator if the rules alone cannot make valid largest inputs, or if
    /// the user gives it a `size`.
    fn largest(
        &mut self,
        seed: u64,
        size: Option<u32>,
        inputs: impl Fn() -> Result<Inputs>,
    ) -> Result<Option<Finding>> {
        let problem = self.workspace.problem(&self.solution.folder)?;
        let derived = self.derive(vec![]);
        let model = derived.as_ref().ok().map(|derived| &derived.model);
        let is_whole = model.is_some_and(|model| {
            model.rules.unread().next().is_none() && model.unbounded().is_empty()
        });
        if !problem.helpers.contains_key(&Role::Generator) || (is_whole && size.is_none()) {
            ensure!(
                size.is_none(),
                "with --max, --max-size is the size for a generator, and there is none; use --where"
            );
            return self.largest_derived(seed, derived?.bounded()?);
        }
        let Some(size) = size.or(model.and_then(Model::first_count)) else {
            let command =
                report::command(&["stress", self.solution.name(), "--max", "--max-size", "N"]);
            bail!("no upper bound is known for the generator's size; give it, as in `{command}`");
        };
        let inputs = &inputs()?;
        let trials = Trials {
            referee: &self.referee,
            inputs,
            size,
            brute: None,
        };
        let Some((seed, found)) = trials.run(seed, self.report)? else {
            return Ok(None);
        };
        self.check_reference()?;
        let deadline = Deadline::after(SHORT_SHRINK_BUDGET);
        self.finish_generated(found, inputs, Round { seed, size }, deadline)
            .map(Some)
    }

    fn largest_derived(&mut self, seed: u64, derived: Derived) -> Result<Option<Finding>> {
        (self.report)(Event::Derived(&derived));
        let brute = if derived.model.rules.basis == Basis::Constraints {
            None
        } else {
            self.brute()?
        };
        let inputs = &Inputs::Derived(derived.into());
        let model = inputs.model().context("the inputs are derived")?;
        let trials = Trials {
            referee: &self.referee,
            inputs,
            size: 0,
            brute,
        };
        let Some((seed, mut found)) = trials.run(seed, self.report)? else {
            return Ok(None);
        };
        self.check_reference()?;
        self.edit(&mut found, model, Deadline::after(SHORT_SHRINK_BUDGET));
        let finding = Finding {
            largest_seed: Some(seed),
            ..Finding::derived(found, model)?
        };
        if finding.found.is_costly() {
            Ok(Some(finding))
        } else {
            self.keep(finding).map(Some)
        }
    }

    /// A referee with the problem's brute force, unless that crashes on the samples too.
    fn brute(&mut self) -> Result<Option<Referee>> {
        let Some(source) = referee::reference(self.workspace, self.solution, None, self.report)?
        else {
            return Ok(None);
        };
        let (brute, _) = Referee::build(
            self.workspace,
            self.solution,
            Some(&source),
            self.request.profile,
            self.report,
        )?;
        match brute.check_reference(&self.cases) {
            Ok(false) => Ok(None),
            Err(error) if !error.is::<WrongReference>() => Err(error),
            // Only its `assert!`s matter here, so it need not give right answers yet.
            _ => Ok(Some(brute)),
        }
    }

    fn case(&mut self, given: &str, inputs: &Inputs) -> Result<Finding> {
        let names = Vec::from_iter(self.cases.iter().map(|case| case.name.as_str()));
        let name = Workspace::find_case(given, &names)?;
        let case = self
            .cases
            .iter()
            .find(|case| case.name == name)
            .context("the case was just found")?;
        let mut found = self.fail_again(case)?;
        self.check_reference()?;
        let model = self.model_for(
            &found,
            inputs,
            Round {
                seed: 0,
                size: DEFAULT_MAX_SIZE,
            },
        )?;
        self.edit(&mut found, &model, Deadline::after(SHRINK_BUDGET));
        self.keep(Finding::derived(found, &model)?)
    }

    /// A case's failure against the reference, or the reason why it cannot be shrunk.
    fn fail_again(&self, case: &Case) -> Result<Counterexample> {
        let name = &case.name;
        match self
            .referee
            .judge(case.input.spool()?, &|program| format!("{program}::{name}"))?
        {
            Trial::Failed(found) if found.is_costly() => bail!(
                "{} is a {}, which is not shrunk: any smaller input is nearly one too",
                found.label,
                found.judgement.verdict.code()
            ),
            Trial::Failed(found) => Ok(found),
            Trial::Unanswered(none) => bail!(none.failure),
            Trial::Passed(_) if self.referee.grader.case(case)?.verdict == Verdict::Accepted => {
                bail!(
                    "{}::{name} passes, so there is nothing to shrink",
                    self.solution.name()
                )
            }
            Trial::Passed(_) if self.reference.is_some() => bail!(
                "the reference agrees with the solution on {name}, so either both are wrong or the expected output is"
            ),
            Trial::Passed(_) => bail!(
                "a smaller input needs an answer; `{}` adds a brute force",
                report::command(&["new", self.solution.name(), "--with", "brute"])
            ),
        }
    }

    fn check_reference(&mut self) -> Result<()> {
        match self.referee.check_reference(&self.cases) {
            Ok(is_believed) => self.is_believed = Some(is_believed),
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The rules by which to edit an input that was not derived.
    fn model_for(&self, found: &Counterexample, inputs: &Inputs, round: Round) -> Result<Model> {
        let mut examples = if found.is_costly() {
            vec![]
        } else {
            inputs.examples(round)?
        };
        examples.push(Example {
            name: "the failing input".into(),
            input: text::read(&found.input)?,
            is_sample: false,
        });
        Ok(self.derive(examples)?.model)
    }

    fn edit(&mut self, found: &mut Counterexample, model: &Model, deadline: Deadline) {
        if !found.is_costly() {
            (self.report)(Event::Shrinking);
            let shrunk = shrink::by_editing(&self.referee, model, found, deadline);
            self.report_if_cut_short(shrunk);
        }
    }

    fn report_if_cut_short(&mut self, shrunk: Result<()>) {
        if let Err(error) = shrunk {
            (self.report)(Event::CutShort(error));
        }
    }

    fn keep(&self, finding: Finding) -> Result<Finding> {
        Ok(Finding {
            saved: Some(self.save(&finding)?),
            is_answer_unchecked: self.is_believed == Some(false),
            ..finding
        })
    }

    fn save(
        &self,
        Finding {
            found, standing, ..
        }: &Finding,
    ) -> Result<Saved> {
        let destination = Destination {
            workspace: self.workspace,
            folder: &self.solution.folder,
            prefix: places::STRESS_PREFIX,
        };
        let has_answer = found.answer.is_some() && self.is_believed == Some(true);
        if *standing == Standing::Sure && (has_answer || self.referee.grader.is_interactive()) {
            destination.case(&found.input, found.answer.as_deref())
        } else {
            destination.unanswered(&found.input)
        }
    }
}
