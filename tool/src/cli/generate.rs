//! `kyopro gen`.

use super::activity::Activity;
use super::console::{self, Status};
use super::stress::{origin, remarks};
use crate::engine::layout::{Solution, Workspace};
use crate::generation::{Derived, Inputs, Round};
use crate::stress::{Largest, largest};
use anyhow::{Context, Result};
use clap::value_parser;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// A name, an alias, a path or the end of a name [default: the one saved last]
    solution: Option<String>,
    /// The same seed gives the same input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// About how many rows it has
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    size: u32,
    /// Print one of the largest inputs that the constraints allow
    #[arg(long, conflicts_with = "size")]
    max: bool,
    /// Print the rules in force, marking those that were guessed
    #[arg(long, conflicts_with_all = ["seed", "size", "max"])]
    rules: bool,
    /// Add a rule for this run alone, such as 'n <= 5'; it may be repeated
    #[arg(long = "where", value_name = "RULE", allow_hyphen_values = true)]
    flags: Vec<String>,
}

pub fn generate(arguments: &Arguments) -> Result<Status> {
    let workspace = &console::enter()?;
    let solution = &console::choose(workspace, arguments.solution.as_deref())?;
    let derive = || Derived::new(workspace, solution, None, &arguments.flags, vec![]);
    let output = if arguments.rules {
        let derived = derive()?;
        derived
            .lender
            .iter()
            .for_each(|name| console::note(format!("the names are those of `input!` in {name}")));
        derived.model.rules.to_string().into_bytes()
    } else if arguments.max {
        one_largest(solution, &derive()?.bounded()?, arguments.seed)?.into_bytes()
    } else {
        let seed = arguments.seed.unwrap_or_else(console::random_seed);
        one_small(
            workspace,
            solution,
            &arguments.flags,
            Round {
                seed,
                size: arguments.size,
            },
        )?
    };
    console::write_stdout(&output);
    Ok(Status::Passed)
}

/// Says on stderr that inputs are derived, and what is wrong with the constraints.
fn describe(solution: &Solution, derived: &Derived) {
    console::note(origin(solution, derived));
    remarks(derived).iter().for_each(console::warn);
}

fn one_largest(solution: &Solution, derived: &Derived, seed: Option<u64>) -> Result<String> {
    describe(solution, derived);
    let all = largest::around(
        derived.model.extremes().kinds,
        seed.unwrap_or_else(console::random_seed),
    );
    let Largest { extreme, seed } = all
        .iter()
        .find(|largest| Some(largest.seed) == seed)
        .unwrap_or(&all[0]);
    let input = derived.model.largest(extreme, *seed)?;
    let input = input.with_context(|| {
        format!("the rules allow no largest input that is {extreme}; try another --seed")
    })?;
    console::note(format!("--seed {seed}: {extreme}"));
    Ok(input)
}

fn one_small(
    workspace: &Workspace,
    solution: &Solution,
    flags: &[String],
    round: Round,
) -> Result<Vec<u8>> {
    let building = Activity::building();
    let inputs = Inputs::build(workspace, solution, flags)?;
    drop(building);
    if let Inputs::Derived(derived) = &inputs {
        describe(solution, derived);
    }
    console::note(format!("--seed {} --size {}", round.seed, round.size));
    Ok(std::fs::read(inputs.make(round)?)?)
}
