//! Prints the events of a stress test.

use super::largest::Summary;
use super::rules::{first_few, listed, origin, remarks};
use crate::cli::activity::Activity;
use crate::cli::console;
use crate::engine::layout::{Case, Method, Solution};
use crate::engine::process::Limits;
use crate::engine::program::Program;
use crate::engine::report::{self, GOOD, paint};
use crate::engine::text::{count, shown, visible};
use crate::engine::verdict::{Failure, Grader};
use crate::generation::{Derived, Inputs};
use crate::stress::{
    Coverage, DEFAULT_MAX_SIZE, Event, Finding, Goal, Largest, Schedule, SeedFault,
};
use anyhow::Result;

/// The most names whose ranges a pass gives.
const SHOWN_SPANS: usize = 8;

#[derive(Debug)]
pub struct Progress<'a> {
    solution: &'a Solution,
    goal: Option<Goal<'a>>,
    activity: Activity,
    pub largest: Summary,
    /// What is said of the rules at the end. A finding has its own words for the unread clauses.
    unread: Vec<String>,
    assumed: Option<String>,
}

impl<'a> Progress<'a> {
    pub fn new(solution: &'a Solution, goal: Option<Goal<'a>>) -> Self {
        Self {
            solution,
            goal,
            activity: Activity::default(),
            largest: Summary::default(),
            unread: vec![],
            assumed: None,
        }
    }

    pub fn finish(mut self, outcome: &Result<Option<Finding>>) {
        self.activity.stop();
        let has_passed = matches!(outcome, Ok(None));
        self.largest.show(has_passed);
        if has_passed && let Some(assumed) = self.assumed {
            println!("{assumed}");
        }
        if !matches!(outcome, Ok(Some(_))) {
            first_few(&self.unread).iter().for_each(console::warn);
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
            Event::Derived(derived) => self.describe(derived),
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
            Event::Largest(all, generator, limits) => self.begin_largest(all, generator, limits),
            Event::Ran(largest, judgement) => {
                self.activity.step();
                if let Some(line) = self.largest.add(largest, judgement) {
                    self.say(line);
                }
            }
            Event::Dropped(rejection) => {
                self.activity.step();
                self.largest.dropped.push(rejection.clone());
            }
            Event::NotRun => self.largest.not_run += 1,
            Event::NotMade(kinds) => self.largest.not_made = kinds.to_vec(),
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

    /// Says where the inputs come from, and how any doubtful number was taken.
    fn describe(&mut self, derived: &Derived) {
        let rules = &derived.model.rules;
        self.activity
            .suspend(|| console::note(origin(self.solution, derived)));
        self.unread = remarks(derived);
        let in_force = self.unread.split_off(rules.unread().count());
        if let [first, rest @ ..] = &in_force[..] {
            let more = if rest.is_empty() {
                ""
            } else {
                " (and more; see `gen --rules`)"
            };
            self.warn(format!("{first}{more}"));
        }
        // A search breaks its weak guesses, and so has not assumed them.
        self.assumed = match self.goal {
            Some(Goal::Search(_)) => listed("assumed:", rules.assumptions()),
            _ => listed("assumed:", rules.guesses()),
        };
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
        if let Some(assumed) = self.assumed.take() {
            println!("{assumed}");
        }
    }

    fn begin_largest(
        &mut self,
        all: &[Largest],
        generator: Option<(&Program, u32)>,
        limits: Limits,
    ) {
        self.activity.begin(|| Activity::bar(all.len()));
        self.largest.begin(all);
        let inputs = match generator {
            Some((generator, size)) => format!("the inputs of {generator} at size {size}"),
            None => "its largest inputs".into(),
        };
        self.say(format!(
            "{} on {inputs}, within {} ms and {}",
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

fn show_skipped(failure: &Failure) {
    console::warn(
        "the reference often fails, so a rule may be missing from the constraints. The first time:",
    );
    eprintln!(
        "{}",
        report::failure(&failure.name, &failure.judgement, None)
    );
}
