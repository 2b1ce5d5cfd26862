//! Runs a workspace's tests with the flags and the output of Rust's own test harness.
//!
//! This file is compiled twice: into `kyopro harness`, for the workspaces that `init` makes, and into
//! the checkout's `tests/samples.rs`, which has to work with nothing installed.

use crate::{Error, Harness};
use clap::Parser;
use libtest_mimic::{Arguments, Completion, FormatSetting, Trial};
use std::process::ExitCode;
use std::sync::Arc;

/// libtest-mimic's flags, and those of Rust's own harness that it lacks.
#[derive(Debug, Parser)]
pub struct Flags {
    #[command(flatten)]
    arguments: Arguments,
    /// More filters. A test runs if its name has any of them
    #[arg(value_name = "FILTER")]
    more_filters: Vec<String>,
    /// Has no effect: a report is shown for each failure
    #[arg(long)]
    no_capture: bool,
    /// Has no effect: `cargo kyopro test` shows times
    #[arg(long)]
    report_time: bool,
}

pub fn run(flags: Flags) -> Result<ExitCode, Error> {
    let Flags {
        mut arguments,
        more_filters,
        ..
    } = flags;
    let filters = Vec::from_iter(arguments.filter.take().into_iter().chain(more_filters));
    if let Ok(threads) = std::env::var("RUST_TEST_THREADS") {
        arguments.test_threads = arguments.test_threads.or(threads.parse().ok());
    }

    if arguments.test_threads == Some(0) {
        eprintln!("error: the number of test threads must not be 0");
        return Ok(ExitCode::from(101));
    }

    // Only the solutions that the filters select are built.
    let selected = |name: &str| {
        let matches = |filter: &String| {
            if arguments.exact {
                name == filter
            } else {
                name.contains(filter)
            }
        };
        (filters.is_empty() || filters.iter().any(matches)) && !arguments.skip.iter().any(matches)
    };
    let harness = Arc::new(Harness::discover_among(&filters, selected)?);

    let runs_ignored = arguments.ignored || arguments.include_ignored;
    let is_json = arguments.format == Some(FormatSetting::Json);
    let trials = harness.tests().enumerate().map(|(index, test)| {
        let harness = Arc::clone(&harness);
        // An ignored flag would hide the reason, so it is set only where it selects the test.
        let is_flagged = test.skipped.is_some() && (arguments.list || runs_ignored);
        let run = move || match test.skipped.filter(|_| !runs_ignored) {
            Some(reason) => Ok(Completion::ignored_with(reason)),
            None => match harness.run(index) {
                Ok(()) => Ok(Completion::Completed),
                Err(report) if is_json => Err(format!("{report:#}").into()),
                Err(report) => Err(report.into()),
            },
        };
        Trial::ignorable_test(test.name, run).with_ignored_flag(is_flagged)
    });
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}
