//! `kyopro stress`.

use super::console::{self, Activity, Status};
use crate::engine::layout::Method;
use crate::engine::report::{self, GOOD, paint};
use crate::engine::text::{count, shown};
use crate::stress::{self, Counterexample, Event, Outcome, Saved, Schedule, SeedFault, Stress};
use anstream::println;
use anyhow::Result;
use clap::value_parser;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    solution: String,
    /// Compare with this solution, in place of <problem>-brute; with itself, compare with nothing
    #[arg(long, value_name = "SOLUTION")]
    against: Option<String>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// The seed of the first input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the last input; sizes grow to it from 1
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    max_size: u32,
}

pub fn stress(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = workspace.find(&arguments.solution)?;
    let schedule = Schedule {
        seed: arguments
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000),
        runs: arguments.runs,
        max_size: arguments.max_size,
    };
    let (mut activity, mut started, mut runs) = (Activity::default(), Instant::now(), 0);
    let outcome = stress::stress(
        &workspace,
        &solution,
        arguments.against.as_deref(),
        schedule,
        move |event| {
            let rate = format!(
                "{:.0} a second",
                runs as f64 / started.elapsed().as_secs_f64()
            );
            if !matches!(event, Event::Passed(_)) {
                activity.stop();
            }
            match event {
                Event::Building => activity = Activity::spinner("building"),
                Event::Starting(stress) => announce(stress, schedule),
                Event::SeedIgnored(generator, fault) => {
                    let evidence = match fault {
                        SeedFault::Constant { size } => {
                            format!("every seed gave the same input at size {size}")
                        }
                        SeedFault::Unrepeatable => {
                            "one seed gave two inputs, so no run can be repeated".into()
                        }
                    };
                    console::warn(format!("{generator} seems to ignore its seed: {evidence}"));
                }
                Event::Searching => {
                    (activity, started) = (Activity::bar(schedule.runs as usize), Instant::now())
                }
                Event::Passed(round) => {
                    runs += 1;
                    activity.step();
                    activity.describe(format!("size {}, {rate}", round.size));
                }
                Event::Searched { all_passed } => {
                    let style = if all_passed { GOOD } else { Default::default() };
                    println!("{}, {rate}", paint(style, count(runs, "run") + " passed"));
                }
                Event::Shrinking => activity = Activity::spinner("looking for a smaller one"),
                Event::CutShort(why) => console::warn(format!(
                    "the search for a smaller input was cut short: {why:#}"
                )),
            }
        },
    )?;
    Ok(match outcome {
        Outcome::Passed => Status::Passed,
        Outcome::Found(found, saved) => {
            show(solution.name(), &found, &saved);
            Status::Failed
        }
        Outcome::WrongReference(failure) => console::fail(&failure.into()).max(Status::Unanswered),
    })
}

fn announce(
    stress: &Stress,
    Schedule {
        seed,
        runs,
        max_size,
    }: Schedule,
) {
    let (rival, checked) = match &stress.grader.method {
        Method::Interactor(interactor) => (Some(interactor), ""),
        Method::Checker(_) => (
            stress.reference.as_ref(),
            ", and for what the checker rejects",
        ),
        Method::Tokens => (stress.reference.as_ref(), ""),
    };
    let against = rival
        .map(|rival| format!(" against {rival}"))
        .unwrap_or_default();
    println!(
        "{}{against}: --seed {seed} --runs {runs} --max-size {max_size}",
        stress.grader.solution
    );
    if rival.is_none() {
        console::warn(format!(
            "there is nothing to compare against, so this looks only for RE, TLE and MLE{checked}"
        ));
    }
}

fn show(name: &str, found: &Counterexample, saved: &Saved) {
    let input = shown(&saved.input);
    let rerun = match &saved.case {
        Some(case) => report::rerun(name, Some(case), &[]),
        None => format!(
            "{} < {}",
            report::command(&["run", name]),
            report::quote(&input)
        ),
    };
    println!(
        "\n{}",
        report::failure(&found.round.label(name), &found.judgement, Some(&rerun))
    );
    let verb = if saved.known {
        "already saved"
    } else {
        "saved"
    };
    match saved.case {
        Some(_) => println!("{verb} as {input}, which `cargo test` runs"),
        None => println!("{verb} as {input}, where `cargo test` leaves it alone: it has no answer"),
    }
}
