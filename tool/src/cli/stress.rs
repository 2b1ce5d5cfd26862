//! `kyopro stress`.

use super::console::{self, Status};
use crate::build::Profile;
use crate::problem::{Case, Method, Problem};
use crate::report::{self, GOOD, paint};
use crate::store;
use crate::stress::{
    self, Counterexample, Finding, Helper, Round, Saved, Schedule, SeedFault, Shrunk, Stress,
};
use crate::suite::Programs;
use crate::text::{count, shown};
use crate::verdict::Judgement;
use crate::workspace::{Role, Workspace};
use anstream::println;
use anyhow::{Result, anyhow, ensure};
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
    let name = console::solution(&workspace, &arguments.solution)?;
    let problem = Problem::of(&workspace, &name)?;
    let stress = match assemble(&workspace, &problem, &name, arguments.against.as_deref())? {
        Ok(stress) => stress,
        Err(uncompiled) => return Ok(console::fail_with(&name, &uncompiled)),
    };
    let seed = arguments
        .seed
        .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let schedule = Schedule {
        seed,
        runs: arguments.runs,
        max_size: arguments.max_size,
    };
    let reference = stress.reference.as_ref().map(|reference| &reference.name);
    let rival = reference.or(stress
        .referee
        .as_ref()
        .filter(|_| stress.judge.is_interactive()));
    let against = rival
        .map(|rival| format!(" against {rival}"))
        .unwrap_or_default();
    println!(
        "{name}{against}: --seed {seed} --runs {} --max-size {}",
        schedule.runs, schedule.max_size
    );
    if rival.is_none() {
        let checked = if stress.referee.is_some() {
            ", and for what the checker rejects"
        } else {
            ""
        };
        console::warn(format!(
            "there is nothing to compare against, so this looks only for RE, TLE and MLE{checked}"
        ));
    }

    let finding = match stress.probe_generator(schedule)? {
        Ok(fault) => {
            warn_about_seed(&stress.generator.name, fault);
            search(&stress, schedule)?
        }
        Err(culprit) => Some(*culprit),
    };
    match finding {
        None => Ok(Status::Passed),
        Some(Finding::Culprit {
            name,
            round,
            judgement,
        }) => Ok(console::fail_with(&at(&name, round), &judgement)),
        Some(Finding::Counterexample(first)) => {
            // The reference's answer is about to become a case, so it has to deserve that.
            let mut cases = Case::all_in(&problem.dir)?;
            cases.retain(|case| !case.name.starts_with(stress::PREFIX));
            if let Some((case, judgement)) = stress.doubt_reference(&cases)? {
                console::fail_with(
                    &case,
                    &judgement.hinting(
                        "the reference disagrees with the solution, but itself fails this sample",
                    ),
                );
                return Ok(Status::Unanswered);
            }
            let Shrunk {
                smallest,
                cut_short,
            } = console::during("looking for a smaller one", || {
                stress::shrink(&stress, first)
            });
            if let Some(why) = cut_short {
                console::warn(format!(
                    "the search for a smaller input was cut short: {why:#}"
                ));
            }
            let _lock = store::lock(workspace.root())?;
            let saved = stress::save(&smallest, &problem.dir, stress.judge.is_interactive())?;
            show(&name, &smallest, &saved);
            Ok(Status::Failed)
        }
    }
}

/// Finds and builds the programs. The inner error is the judgement on one that does not compile.
fn assemble(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    against: Option<&str>,
) -> Result<Result<Stress, Box<Judgement>>> {
    let missing = |role: Role| {
        let add = report::command(&["new", name, "--with", role.suffix()]);
        anyhow!(
            "the {role} {} is missing; `{add}` adds one",
            role.binary(&problem.name)
        )
    };
    let generator = workspace
        .helper(&problem.name, Role::Generator)
        .ok_or_else(|| missing(Role::Generator))?;
    ensure!(
        !matches!(problem.method, Method::Unavailable),
        missing(Role::Interactor)
    );
    let interactive = matches!(problem.method, Method::Interactor(_));
    ensure!(
        !interactive || against.is_none(),
        "--against does not apply: the interactor judges an interactive problem"
    );
    let brute = workspace.helper(&problem.name, Role::Brute);
    let (brute, rival) = match against {
        Some(other) if Some(other) != brute.as_deref() => (
            None,
            Some(console::solution(workspace, other)?).filter(|other| other != name),
        ),
        _ => (brute.filter(|_| !interactive), None),
    };

    let solutions = [name].into_iter().chain(rival.as_deref());
    let helpers = [generator.as_str()]
        .into_iter()
        .chain(brute.as_deref())
        .chain(problem.helper());
    let programs = console::during("building", || {
        Programs::build(workspace, solutions, helpers, Profile::Checked)
    })?;
    let helper = |name: &String, role| {
        programs.helper(name).map(|executable| Helper {
            name: name.clone(),
            executable,
            role,
        })
    };
    let assembled = || {
        Ok(Stress {
            judge: programs.judge(problem, name)?,
            generator: helper(&generator, Role::Generator)?,
            reference: rival
                .as_ref()
                .or(brute.as_ref())
                .map(|name| helper(name, Role::Brute))
                .transpose()?,
            referee: problem.helper().map(str::to_owned),
            helper_limits: problem.helper_limits(),
        })
    };
    Ok(assembled())
}

fn warn_about_seed(generator: &str, fault: Option<SeedFault>) {
    match fault {
        Some(SeedFault::Constant { size }) => {
            console::warn(format!(
                "{generator} seems to ignore its seed: every seed gave the same input at size {size}"
            ));
        }
        Some(SeedFault::Unrepeatable) => {
            console::warn(format!(
                "{generator} seems to ignore its seed: one seed gave two inputs, so no run can be repeated"
            ));
        }
        None => {}
    }
}

/// Searches behind a progress bar, and says how far it came even if it is interrupted.
fn search(stress: &Stress, schedule: Schedule) -> Result<Option<Finding>> {
    let (bar, started) = (console::progress(schedule.runs as usize), Instant::now());
    let rate = |runs: u64| {
        format!(
            "{:.0} a second",
            runs as f64 / started.elapsed().as_secs_f64()
        )
    };
    let finding = stress.search(schedule, |round| {
        bar.inc(1);
        bar.set_message(format!("size {}, {}", round.size, rate(bar.position())));
    });
    let runs = bar.position();
    drop(bar);
    let passed = format!("{} passed", count(runs as usize, "run"));
    let passed = if matches!(finding, Ok(None)) {
        paint(GOOD, passed)
    } else {
        passed
    };
    println!("{passed}, {}", rate(runs));
    finding
}

fn at(name: &str, round: Round) -> String {
    format!("{name} (seed {}, size {})", round.seed, round.size)
}

fn show(name: &str, found: &Counterexample, saved: &Saved) {
    let input = shown(&saved.input);
    let rerun = match &saved.case {
        Some(case) => report::rerun(name, Some(case), false),
        None => format!(
            "{} < {}",
            report::command(&["run", name]),
            report::quote(&input)
        ),
    };
    println!(
        "\n{}",
        report::failure(&at(name, found.round), &found.judgement, Some(&rerun))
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
