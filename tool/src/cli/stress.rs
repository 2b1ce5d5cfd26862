//! `kyopro stress`.

use super::console::{self, Activity, Build, Status};
use crate::engine::layout::{Method, Solution};
use crate::engine::report::{self, BOLD, DIM, GOOD, NOTICE, paint};
use crate::engine::text::{clip, count, shown, visible};
use crate::input::Model;
use crate::stress::{
    self, DEFAULT_MAX_SIZE, Event, Finding, Goal, Outcome, Relief, Request, Rivals, Schedule,
    SeedFault,
};
use anyhow::Result;
use clap::value_parser;
use std::time::Instant;

/// The most guesses that a counterexample lists.
const SHOWN_GUESSES: usize = 12;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, an alias, a path or the end of a name [default: the one saved last]
    solution: Option<String>,
    /// Compare with this solution, .rs, .cpp or .py file or executable; with itself, compare with nothing
    #[arg(long, value_name = "SOLUTION")]
    against: Option<String>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// The seed of the first input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the last input; sizes grow to it from 1
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_SIZE, value_parser = value_parser!(u32).range(1..))]
    max_size: u32,
    /// Run the largest inputs that the constraints allow, and show time and memory
    #[arg(long, conflicts_with_all = ["runs", "max_size", "case"])]
    max: bool,
    /// Shrink this case, which fails
    #[arg(long, value_name = "NAME", conflicts_with_all = ["runs", "max_size"])]
    case: Option<String>,
    #[command(flatten)]
    build: Build,
}

struct Printer<'a> {
    request: &'a Request<'a>,
    activity: Activity,
    started: Instant,
    passed: usize,
    skipped: usize,
    name_width: usize,
}

pub fn stress(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = &console::choose(&workspace, arguments.solution.as_deref())?;
    for unused in workspace.unused_of(&solution.folder)? {
        console::warn(unused.message);
    }
    let seed = arguments.seed.unwrap_or_else(console::random_seed);
    let goal = match &arguments.case {
        Some(case) => Goal::Case(case),
        None if arguments.max => Goal::Largest { seed },
        None => Goal::Search(Schedule {
            seed,
            runs: arguments.runs,
            max_size: arguments.max_size,
        }),
    };
    let request = &Request {
        solution,
        against: arguments.against.as_deref(),
        profile: arguments.build.profile(),
        goal,
    };
    let mut printer = Printer {
        request,
        activity: Activity::default(),
        started: Instant::now(),
        passed: 0,
        skipped: 0,
        name_width: 0,
    };
    let outcome = stress::stress(&workspace, request, &mut |event| printer.show(event));
    printer.activity.stop();
    Ok(match outcome? {
        Outcome::Passed if arguments.max => {
            println!(
                "{}",
                paint(GOOD, count(printer.passed, "largest input") + " passed")
            );
            Status::Passed
        }
        Outcome::Passed => Status::Passed,
        Outcome::Found(finding) => {
            let runner = workspace.owner().map_or("`cargo test`".into(), |_| {
                format!("`{}`", report::command(&["test"]))
            });
            show(solution.name(), &finding, arguments.build.flags(), &runner);
            Status::Failed
        }
        Outcome::WrongReference(failure) => console::fail(&failure.into()).max(Status::Unanswered),
    })
}

impl Printer<'_> {
    fn rate(&self) -> String {
        format!(
            "{:.0} a second",
            self.passed as f64 / self.started.elapsed().as_secs_f64()
        )
    }

    fn warn(&self, message: String) {
        self.activity.suspend(|| console::warn(message));
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Building => self.activity.begin(Activity::building),
            Event::Chose(choice) => self.activity.suspend(|| console::announce(choice)),
            Event::SharedCrates(manifest) => self.warn(format!(
                "added the solution's crates to {}",
                shown(manifest)
            )),
            Event::Starting(rivals) => {
                self.activity.stop();
                self.announce(rivals);
            }
            Event::Derived(model) => {
                self.activity.begin(|| Activity::spinner("making inputs"));
                self.activity
                    .suspend(|| describe(self.request.solution, model));
            }
            Event::SeedIgnored(generator, fault) => {
                let evidence = match fault {
                    SeedFault::Constant { size } => {
                        format!("every seed gave the same input at size {size}")
                    }
                    SeedFault::Unrepeatable => {
                        "one seed gave two inputs, so no run can be repeated".into()
                    }
                };
                self.warn(format!("{generator} seems to ignore its seed: {evidence}"));
            }
            Event::Searching(schedule) => {
                self.activity
                    .begin(|| Activity::bar(schedule.runs as usize));
                self.started = Instant::now();
            }
            Event::Passed(round) => {
                self.passed += 1;
                self.activity.step();
                self.activity
                    .describe(format!("size {}, {}", round.size, self.rate()));
            }
            Event::Skipped => {
                self.skipped += 1;
                self.activity.step();
            }
            Event::OftenSkipped(failure) => self.activity.suspend(|| {
                console::warn(
                    "the reference often crashes, so a rule may be missing from the \
                     constraints. The first time:",
                );
                eprintln!(
                    "{}",
                    report::failure(&failure.name, &failure.judgement, None)
                );
            }),
            Event::Relieved(Relief::SmallValues) => self.warn(
                "the reference is slow on large values, \
                 so from here on they stay small"
                    .into(),
            ),
            Event::Relieved(Relief::SizeUpTo(size)) => self.warn(format!(
                "the reference is slow, so from here on sizes stay at {size} or less"
            )),
            Event::Searched { all_passed } => {
                self.activity.stop();
                let style = if all_passed { GOOD } else { Default::default() };
                let skipped = if self.skipped > 0 {
                    format!("; {} skipped, where the reference crashed", self.skipped)
                } else {
                    String::new()
                };
                println!(
                    "{}, {}{skipped}",
                    paint(style, count(self.passed, "run") + " passed"),
                    self.rate()
                );
            }
            Event::Largest(inputs, limits) => {
                self.activity.begin(|| Activity::bar(inputs.len()));
                self.name_width = inputs
                    .iter()
                    .map(|input| input.name.chars().count())
                    .max()
                    .unwrap_or(0);
                let (name, time) = (self.request.solution.name(), limits.time.as_millis());
                self.activity.suspend(|| {
                    println!(
                        "{name} on its largest inputs, within {time} ms and {}",
                        limits.memory
                    )
                });
            }
            Event::Ran(input, judgement) => {
                let name = format!(
                    "{:1$}  --seed {2}",
                    visible(&input.name),
                    self.name_width,
                    input.seed
                );
                self.passed += 1;
                self.activity.step();
                self.activity.suspend(|| match judgement {
                    Some(judgement) => println!("{}", console::case_line(&name, judgement, 0)),
                    None => println!(
                        "    {name}  {}",
                        paint(DIM, "not run: enough were too slow")
                    ),
                });
            }
            Event::Shrinking => self.activity.begin(|| Activity::spinner("shrinking")),
            Event::NotEditable(why) => self.activity.suspend(|| {
                console::note(format!(
                    "the input is not edited, only generated anew: {why:#}"
                ))
            }),
            Event::OutsideRules(rule) => {
                self.warn(format!("the failing input breaks the rule {rule}"))
            }
            Event::CutShort(why) => self.warn(format!(
                "the search for a smaller input was cut short: {why:#}"
            )),
        }
    }

    fn announce(&self, rivals: &Rivals) {
        let Goal::Search(Schedule {
            seed,
            runs,
            max_size,
        }) = self.request.goal
        else {
            return;
        };
        let (rival, checked) = match &rivals.grader.method {
            Method::Interactor(interactor) => (Some(interactor), ""),
            Method::Checker(_) => (
                rivals.reference.as_ref(),
                ", and for what the checker rejects",
            ),
            Method::Tokens => (rivals.reference.as_ref(), ""),
        };
        let against = rival
            .map(|rival| format!(" against {rival}"))
            .unwrap_or_default();
        println!(
            "{}{against}: --seed {seed} --runs {runs} --max-size {max_size}",
            rivals.grader.solution
        );
        if rival.is_none() {
            self.warn(format!("there is nothing to compare against, so this looks only for RE, TLE and MLE{checked}"));
        }
    }
}

/// Says on stderr that inputs are derived, and what is wrong with the constraints.
pub fn describe(solution: &Solution, model: &Model) {
    let (rules, file) = (&model.rules, shown(&solution.folder.constraints_file()));
    let guessed = rules.guesses().count();
    let stated = count(rules.in_force.len() - guessed, "stated rule");
    let command = report::command(&["gen", solution.name(), "--rules"]);
    console::note(format!(
        "inputs follow `input!`, {stated} and {guessed} guessed; see `{command}`"
    ));
    for remark in &rules.remarks {
        console::warn(format!("{file}: {remark}"));
    }
    if rules.remarks.iter().any(|remark| !remark.is_in_force()) {
        console::note(
            "type what is not used as a formula, or `assert!` it in the brute force, which skips an input that breaks it",
        );
    }
}

fn show(
    name: &str,
    Finding {
        found,
        saved,
        largest_seed,
        model,
    }: &Finding,
    flags: &[&str],
    runner: &str,
) {
    let run = report::command(&[&["run", name], flags].concat());
    let generate = largest_seed
        .map(|seed| report::command(&["gen", name, "--max", "--seed", &seed.to_string()]));
    let rerun = match saved
        .as_ref()
        .map(|saved| (&saved.case, shown(&saved.input)))
    {
        Some((Some(case), _)) => report::rerun(name, Some(case), flags),
        Some((None, input)) => format!("{run} < {}", report::quote(&input)),
        None => format!("{} | {run}", generate.clone().unwrap_or_default()),
    };
    println!(
        "\n{}",
        report::failure(&found.label, &found.judgement, Some(&rerun))
    );
    if let Some(saved) = saved {
        let (verb, input) = (
            if saved.known {
                "already saved"
            } else {
                "saved"
            },
            shown(&saved.input),
        );
        match saved.case {
            Some(_) => println!("{verb} as {input}, which {runner} runs"),
            None => {
                println!("{verb} as {input}, where {runner} leaves it alone: it has no answer")
            }
        }
        if let Some(generate) = generate {
            println!("before it was shrunk: {generate}");
        }
    }
    let Some(rules) = model.as_ref().map(|model| &model.rules) else {
        return;
    };
    let guesses: Vec<_> = rules
        .guesses()
        .map(|guess| clip(&visible(guess), 76))
        .collect();
    if guesses.is_empty() {
        println!("{}", paint(DIM, "no rule was guessed"));
    } else {
        println!("{}", paint(BOLD, "these rules were only guessed:"));
        guesses
            .iter()
            .take(SHOWN_GUESSES)
            .for_each(|guess| println!("  {guess}"));
    }
    if guesses.len() > SHOWN_GUESSES {
        println!(
            "  and {} more: {}",
            guesses.len() - SHOWN_GUESSES,
            report::command(&["gen", name, "--rules"])
        );
    }
    for remark in rules.remarks.iter().filter(|remark| !remark.is_in_force()) {
        println!(
            "{} {}",
            paint(NOTICE, "the input may break a constraint:"),
            visible(remark.to_string())
        );
    }
}
