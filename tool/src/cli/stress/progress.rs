//! Prints the events of a stress test.

use crate::cli::activity::Activity;
use crate::cli::console::{self};
use crate::engine::layout::{Case, Method, Solution};
use crate::engine::process::Limits;
use crate::engine::program::Program;
use crate::engine::report::{self, DIM, GOOD, paint};
use crate::engine::text::{clip, count, shown, visible};
use crate::engine::verdict::{Failure, Grader, Judgement};
use crate::generation::{Derived, Inputs};
use crate::stress::{Coverage, DEFAULT_MAX_SIZE, Event, Goal, Largest, Schedule, SeedFault};

/// The most names whose ranges a pass gives, and the most characters of what it assumed.
const SHOWN_SPANS: usize = 8;
const SHOWN_ASSUMPTIONS: usize = 300;
/// A longer name of a largest input does not push the other lines' figures to the right.
const MAX_NAME_WIDTH: usize = 48;

#[derive(Debug)]
pub struct Progress<'a> {
    solution: &'a Solution,
    goal: Option<Goal<'a>>,
    activity: Activity,
    name_width: usize,
    largest_run: usize,
    largest_not_run: usize,
    assumed: Option<String>,
}

impl<'a> Progress<'a> {
    pub fn new(solution: &'a Solution, goal: Option<Goal<'a>>) -> Self {
        Self {
            solution,
            goal,
            activity: Activity::default(),
            name_width: 0,
            largest_run: 0,
            largest_not_run: 0,
            assumed: None,
        }
    }

    pub fn finish(mut self, has_passed: bool) {
        self.activity.stop();
        if self.largest_not_run > 0 {
            println!(
                "{}",
                paint(
                    DIM,
                    format_args!(
                        "{} more not run: enough were too slow",
                        self.largest_not_run
                    )
                )
            );
        }
        if has_passed && self.largest_run > 0 {
            println!(
                "{}",
                paint(GOOD, count(self.largest_run, "largest input") + " passed")
            );
            self.assumed
                .iter()
                .for_each(|assumed| println!("{assumed}"));
        }
    }

    fn warn(&self, message: String) {
        self.activity.suspend(|| console::warn(message));
    }

    fn say(&self, line: String) {
        self.activity.suspend(|| println!("{line}"));
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Building => self.activity.begin(Activity::building),
            Event::Chose(choice) => self.activity.suspend(|| console::announce(choice)),
            Event::SharedCrates(manifest) => self.warn(format!(
                "added the solution's crates to {}",
                shown(manifest)
            )),
            Event::Stale(case) => self.warn(stale_answer(case)),
            Event::Derived(derived) => {
                self.assumed = assumed(derived.model.rules.guesses());
                self.activity.suspend(|| describe(self.solution, derived));
            }
            Event::SeedIgnored(generator, fault) => self.warn(ignored_seed(generator, fault)),
            Event::Searching(grader, reference, inputs) => {
                self.begin_search(grader, reference, inputs)
            }
            Event::Played(size) => {
                self.activity.step();
                self.activity.describe(format!("size {size}"));
            }
            Event::OftenSkipped(failure) => self.activity.suspend(|| show_skipped(failure)),
            Event::Searched {
                coverage,
                inputs,
                has_passed,
            } => self.end_search(coverage, inputs, has_passed),
            Event::Largest(all, limits) => self.begin_largest(all, limits),
            Event::Ran(largest, judgement) => self.show_largest(largest, judgement),
            Event::NotRun => self.largest_not_run += 1,
            Event::NotMade([]) => {}
            Event::NotMade(kinds) => self.say(not_made(kinds)),
            Event::Shrinking => self.activity.begin(|| Activity::spinner("shrinking")),
            Event::NotEditable(why) => {
                let message = format!("the input is not edited, only generated anew: {why:#}");
                self.activity.suspend(|| console::note(message));
            }
            Event::CutShort(why) => self.warn(format!(
                "the search for a smaller input was cut short: {why:#}"
            )),
        }
    }

    fn show_largest(&mut self, largest: &Largest, judgement: &Judgement) {
        let kind = visible(largest.extreme.to_string());
        let name = format!("{kind:0$}  --seed {1}", self.name_width, largest.seed);
        self.largest_run += 1;
        self.activity.step();
        self.say(console::case_line(&name, judgement, 0));
    }

    fn begin_search(&mut self, grader: &Grader, reference: Option<&Program>, inputs: &Inputs) {
        let Some(Goal::Search(Schedule {
            seed,
            runs,
            max_size,
        })) = self.goal
        else {
            return;
        };
        self.activity.begin(|| Activity::bar(runs as usize));
        let opponent = match &grader.method {
            Method::Interactor(interactor) => Some(interactor),
            _ => reference,
        };
        let against = opponent
            .map(|opponent| format!(" against {opponent}"))
            .unwrap_or_default();
        let max_size = max_size.or(inputs.model().is_none().then_some(DEFAULT_MAX_SIZE));
        let max_size = max_size
            .map(|size| format!(" --max-size {size}"))
            .unwrap_or_default();
        self.say(format!(
            "{}{against}: --seed {seed} --runs {runs}{max_size}",
            grader.solution
        ));
        if opponent.is_none() {
            let has_checker = matches!(grader.method, Method::Checker(_));
            let checked = if has_checker {
                ", and for what the checker rejects"
            } else {
                ""
            };
            self.warn(format!("there is nothing to compare against, so this looks only for RE, TLE and MLE{checked}"));
        }
    }

    fn end_search(&mut self, coverage: &Coverage, inputs: &Inputs, has_passed: bool) {
        self.activity.stop();
        let passed = count(coverage.passed, "run") + " passed";
        if !has_passed {
            return println!("{passed}");
        }
        let mut parts = vec![count(coverage.different, "different input")];
        let spans = inputs
            .model()
            .map(|model| model.describe(&coverage.spans))
            .unwrap_or_default();
        parts.extend(spans.into_iter().take(SHOWN_SPANS));
        let mut line = visible(parts.join(", "));
        if coverage.is_held_back {
            line += "; the reference is too slow for larger ones";
        }
        if coverage.skipped > 0 {
            line += &format!("; {} skipped, where the reference failed", coverage.skipped);
        }
        println!("{}: {line}", paint(GOOD, passed));
        if let Some(assumed) = inputs
            .model()
            .and_then(|model| assumed(model.rules.assumptions()))
        {
            println!("{assumed}");
        }
    }

    fn begin_largest(&mut self, all: &[Largest], limits: Limits) {
        self.activity.begin(|| Activity::bar(all.len()));
        let widths = all
            .iter()
            .map(|largest| largest.extreme.to_string().chars().count());
        self.name_width = widths.max().unwrap_or(0).min(MAX_NAME_WIDTH);
        self.say(format!(
            "{} on its largest inputs, within {} ms and {}",
            self.solution.name(),
            limits.time.as_millis(),
            limits.memory
        ));
    }
}

fn stale_answer(case: &Case) -> String {
    format!(
        "the reference no longer gives the answer of the case {}; if the reference is right now, delete {} and its input",
        case.name,
        case.output.file().map(shown).unwrap_or_default()
    )
}

fn ignored_seed(generator: &str, fault: SeedFault) -> String {
    let sign = match fault {
        SeedFault::Constant { size } => format!("every seed gave the same input at size {size}"),
        SeedFault::Unrepeatable => "one seed gave two inputs, so no run can be repeated".into(),
    };
    format!("{generator} seems to ignore its seed: {sign}")
}

fn not_made(kinds: &[String]) -> String {
    format!("no input was found for: {}", visible(kinds.join("; ")))
}

fn show_skipped(failure: &Failure) {
    console::warn(
        "the reference often fails, so a rule may be missing from the constraints. The first time:",
    );
    eprintln!(
        "{}",
        report::failure(&failure.name, &failure.judgement, None)
    );
}

fn assumed<'a>(guesses: impl Iterator<Item = &'a str>) -> Option<String> {
    let guesses = Vec::from_iter(guesses).join("; ");
    (!guesses.is_empty())
        .then(|| format!("assumed: {}", clip(&visible(guesses), SHOWN_ASSUMPTIONS)))
}

/// Says on stderr that inputs are derived, and what is wrong with the constraints.
pub fn describe(solution: &Solution, derived: &Derived) {
    let rules = &derived.model.rules;
    let guessed = rules.guesses().count();
    let stated = count(rules.in_force.len() - guessed, "stated rule");
    let lender = derived
        .lender
        .as_ref()
        .map(|name| format!(" in {name}"))
        .unwrap_or_default();
    let command = report::command(&["gen", solution.name(), "--rules"]);
    console::note(format!(
        "inputs follow `input!`{lender}, {stated} and {guessed} guessed; see `{command}`"
    ));
    for remark in &rules.remarks {
        console::warn(format!("{}: {remark}", shown(&derived.constraints_file)));
    }
    if rules.unread().next().is_some() {
        console::note(
            "type what is not used as a formula, or `assert!` it in the brute force, which skips an input that breaks it",
        );
    }
}
