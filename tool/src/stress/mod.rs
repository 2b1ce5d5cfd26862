//! Looks for a small input on which a solution fails: search, then shrink, then save.

mod save;
mod search;
mod shrink;

pub use save::Saved;
pub use search::{Counterexample, Round, Schedule, SeedFault, Stress};

use crate::common::store;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Method, Role, Solution, Workspace, places};
use crate::engine::report;
use crate::engine::verdict::Failure;
use anyhow::{Result, anyhow, ensure};

pub enum Event<'a> {
    Building,
    Starting(&'a Stress),
    SeedIgnored(&'a str, SeedFault),
    Searching,
    Passed(Round),
    /// The search is over, perhaps because it was interrupted.
    Searched {
        all_passed: bool,
    },
    Shrinking,
    CutShort(anyhow::Error),
}

pub enum Outcome {
    Passed,
    Found(Box<Counterexample>, Saved),
    /// The reference's answer was about to become a case, and does not deserve that.
    WrongReference(Failure),
}

pub fn stress(
    workspace: &Workspace,
    solution: &Solution,
    against: Option<&str>,
    schedule: Schedule,
    mut report: impl FnMut(Event) + Send,
) -> Result<Outcome> {
    report(Event::Building);
    let stress = build(workspace, solution, against)?;
    report(Event::Starting(&stress));
    if let Some(fault) = stress.probe_generator(schedule)? {
        report(Event::SeedIgnored(&stress.generator.name, fault));
    }
    report(Event::Searching);
    let first = stress.search(schedule, |round| report(Event::Passed(round)));
    report(Event::Searched {
        all_passed: matches!(first, Ok(None)),
    });
    let Some(first) = first? else {
        return Ok(Outcome::Passed);
    };
    let mut cases = workspace.cases(&solution.folder)?;
    cases.retain(|case| !case.name.starts_with(places::STRESS_PREFIX));
    if let Some(failure) = stress.check_reference(&cases)? {
        return Ok(Outcome::WrongReference(failure));
    }
    report(Event::Shrinking);
    let smaller = shrink::smaller(&stress, &first).unwrap_or_else(|why| {
        report(Event::CutShort(why));
        None
    });
    let smallest = smaller.unwrap_or(first);
    let _lock = store::lock(workspace)?;
    let saved = save::save(&smallest, &solution.folder, stress.grader.is_interactive())?;
    Ok(Outcome::Found(Box::new(smallest), saved))
}

fn build(workspace: &Workspace, solution: &Solution, against: Option<&str>) -> Result<Stress> {
    let problem = workspace.problem(&solution.folder)?;
    let missing = |role: Role| {
        let add = report::command(&["new", solution.name(), "--with", role.suffix()]);
        anyhow!(
            "the {role} {} is missing; `{add}` adds one",
            role.binary(&solution.folder)
        )
    };
    let generator = problem
        .helpers
        .get(&Role::Generator)
        .ok_or_else(|| missing(Role::Generator))?;
    let method = problem.method().ok_or_else(|| missing(Role::Interactor))?;
    let interactive = matches!(method, Method::Interactor(_));
    ensure!(
        !interactive || against.is_none(),
        "--against does not apply: the interactor judges an interactive problem"
    );
    let reference = match (against, problem.helpers.get(&Role::Brute)) {
        _ if interactive => None,
        (Some(other), brute) if brute.is_none_or(|brute| brute.name != other) => {
            Some(workspace.find(other)?.source).filter(|other| *other != solution.source)
        }
        (_, brute) => brute.cloned(),
    };
    let others = [generator]
        .into_iter()
        .chain(&reference)
        .chain(problem.helper());
    let built = Built::new(others.chain([&solution.source]), [], Profile::CHECKED)?;
    Ok(Stress {
        grader: built.grader(&problem, &solution.source)?,
        generator: built.helper(generator)?,
        reference: reference
            .map(|reference| built.helper(&reference))
            .transpose()?,
    })
}
