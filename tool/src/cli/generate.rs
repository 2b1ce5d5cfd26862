//! `kyopro gen`.

use super::console::{self, Activity, Status};
use super::stress::describe;
use crate::stress::inputs::{self, Inputs, Round};
use crate::stress::largest;
use anyhow::{Context, Result};
use clap::value_parser;
use std::fs::File;
use std::io::{self, Write};

#[derive(clap::Args)]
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
}

pub fn generate(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = &console::choose(&workspace, arguments.solution.as_deref())?;
    let mut stdout = io::stdout().lock();
    if arguments.rules {
        write!(
            stdout,
            "{}",
            inputs::model(&workspace, solution, vec![])?.rules
        )?;
    } else if arguments.max {
        let model = inputs::bounded_model(&workspace, solution)?;
        describe(solution, &model);
        let seed = arguments
            .seed
            .unwrap_or_else(|| largest::first_seed(&model, console::random_seed()));
        let (largest, input) = largest::one(&model, seed)?;
        let input = input.with_context(|| {
            format!(
                "the rules allow no largest input that is {}; try another --seed",
                largest.name
            )
        })?;
        console::note(format!("--seed {seed}: {}", largest.name));
        stdout.write_all(input.as_bytes())?;
    } else {
        let building = Activity::building();
        let inputs = Inputs::build(&workspace, solution)?;
        drop(building);
        if let Inputs::Derived(model) = &inputs {
            describe(solution, model);
        }
        let round = Round {
            seed: arguments.seed.unwrap_or_else(console::random_seed),
            size: arguments.size,
        };
        console::note(format!("--seed {} --size {}", round.seed, round.size));
        io::copy(&mut File::open(inputs.make(round)?)?, &mut stdout)?;
    }
    Ok(Status::Passed)
}
