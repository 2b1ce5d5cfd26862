//! One test for each sample of each solution, found on disk: `maze::3` pipes
//! `samples/maze/3.in` through `maze` and compares its output with `3.out`.

use kyopro::Harness;
use libtest_mimic::{Arguments, Completion, Trial};
use std::process::ExitCode;
use std::sync::Arc;

fn main() -> Result<ExitCode, kyopro::Error> {
    let arguments = Arguments::from_args();
    // Only the solutions that the filter selects are built.
    let named = |name: &str| Trial::test(name, || Ok(())).with_ignored_flag(arguments.ignored);
    let selected = |name: &str| !arguments.is_filtered_out(&named(name));
    let harness = Arc::new(Harness::discover(selected)?);
    let trials = harness.tests().enumerate().map(|(index, test)| {
        let harness = Arc::clone(&harness);
        let ignored = test.skipped.is_some();
        Trial::ignorable_test(test.name, move || match test.skipped {
            Some(reason) => Ok(Completion::ignored_with(reason)),
            None => Ok(harness.run(index).map(|()| Completion::Completed)?),
        })
        // A listing, which nextest reads, can only show an ignored test by this flag.
        .with_ignored_flag(ignored && (arguments.list || arguments.ignored))
    });
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}
