//! The arguments of `stress`, and its exit status.

use super::finding;
use super::progress::Progress;
use crate::cli::build::Build;
use crate::cli::console::{self, Status};
use crate::engine::layout::Workspace;
use crate::stress::{self, Goal, Request, Schedule, Standing};
use anyhow::Result;
use clap::value_parser;

#[derive(clap::Args, Debug)]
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
    /// The size of the last input; sizes grow to it from 1. With --max, the generator's size [default: 20, and 400 for some derived inputs]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_size: Option<u32>,
    /// Run the largest inputs that the constraints allow, and show time and memory
    #[arg(long, conflicts_with_all = ["runs", "case"])]
    max: bool,
    /// With --max, print a line for every input
    #[arg(long, requires = "max")]
    full: bool,
    /// Add a rule for this run alone, such as 'n <= 5'; it may be repeated
    #[arg(
        long = "where",
        value_name = "RULE",
        allow_hyphen_values = true,
        conflicts_with = "case"
    )]
    rules: Vec<String>,
    /// Shrink this case, which fails
    #[arg(long, value_name = "NAME", conflicts_with_all = ["runs", "max_size"])]
    case: Option<String>,
    #[command(flatten)]
    build: Build,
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
        None if arguments.max => Goal::Largest {
            seed,
            size: arguments.max_size,
        },
        None => Goal::Search(Schedule {
            seed,
            runs: arguments.runs,
            max_size: arguments.max_size,
        }),
    };
    let request = Request {
        solution,
        against: arguments.against.as_deref(),
        rules: &arguments.rules,
        profile: arguments.build.profile(),
        goal,
    };
    run(
        &workspace,
        &request,
        arguments.build.flags(),
        arguments.full,
    )
}

/// `flags` ask for the same build again. If `is_full`, each largest input gets a line.
pub fn run(
    workspace: &Workspace,
    request: &Request,
    flags: &[&str],
    is_full: bool,
) -> Result<Status> {
    let mut progress = Progress::new(request.solution, Some(request.goal));
    progress.largest.is_full = is_full;
    let finding = stress::stress(workspace, request, &mut |event| progress.show(event));
    progress.finish(&finding);
    let Some(finding) = finding? else {
        return Ok(Status::Passed);
    };
    finding::show(workspace, request, &finding, flags)?;
    Ok(if finding.standing == Standing::BeyondGuesses {
        Status::Passed
    } else {
        Status::Failed
    })
}
