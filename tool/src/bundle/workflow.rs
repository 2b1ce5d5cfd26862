//! Makes a bundle, checks it and hands it over.

use super::{Bundle, Rustc, SITES, Site};
use crate::common::{clipboard, parallel};
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Case, Problem, Solution, Workspace};
use crate::engine::process::Bytes;
use crate::engine::program::Program;
use crate::engine::text::shown;
use crate::engine::verdict::{Failure, Judgement, Verdict};
use anyhow::{Context, Result, ensure};
use std::path::Path;

pub struct Request<'a> {
    pub judge: Option<&'a str>,
    pub output: Option<&'a Path>,
    pub copy: bool,
    pub skip_samples: bool,
}

pub enum Event {
    Building,
    Bundling,
}

pub enum Outcome {
    Made {
        bundle: Bundle,
        site: &'static Site,
        rustc: String,
        samples: usize,
    },
    TooLarge(Bundle, &'static Site),
    FailsSample(Failure),
}

pub fn run(
    workspace: &Workspace,
    solution: &Solution,
    request: &Request,
    mut report: impl FnMut(Event),
) -> Result<Outcome> {
    let problem = workspace.problem(&solution.folder)?;
    let site = site(request.judge, &problem).with_context(|| {
        let names: Vec<_> = SITES.iter().map(|site| site.name.as_str()).collect();
        format!(
            "{} has no `url` of a known judge; give --judge one of {}",
            solution.folder.problem,
            names.join(", ")
        )
    })?;
    let (cases, helper) = if request.skip_samples {
        (vec![], None)
    } else {
        (cases(workspace, solution, &problem)?, problem.helper())
    };
    if let Some(output) = request.output {
        ensure!(
            !workspace.owns(output),
            "{} is among your own files; write the bundle somewhere else",
            shown(output)
        );
    }

    report(Event::Building);
    let built = Built::new([&solution.source], helper, Profile::CHECKED)?;
    built.solution(&solution.source)?;
    report(Event::Bundling);
    let rustc = Rustc::find(workspace.root())?;
    let (bundle, binary) =
        super::bundle(&solution.source, &built, site, &rustc)?.map_err(|error| {
            let what = format!("the bundle for {} (edition {})", site.name, site.edition);
            Judgement::uncompiled(Verdict::CompileError, &what, &error).of(solution.name())
        })?;
    if bundle.text.len() > site.max_bytes {
        return Ok(Outcome::TooLarge(bundle, site));
    }
    if !cases.is_empty() {
        let mut grader = built.grader(&problem, &solution.source)?;
        grader.solution = Program::new(solution.name(), &binary.path);
        grader.limits.stack = site.stack_mib.map_or(grader.limits.stack, Bytes::mib);
        let failed = |(_, judgement): &(&Case, Judgement)| judgement.verdict != Verdict::Accepted;
        let mut last = None;
        parallel::in_order(
            cases.len(),
            |index| Ok((&cases[index], grader.case(&cases[index])?)),
            failed,
            |result| last = Some(result),
        )?;
        if let Some((case, judgement)) = last.filter(failed) {
            return Ok(Outcome::FailsSample(judgement.of(format!(
                "bundled {}::{}",
                solution.name(),
                case.name
            ))));
        }
    }
    if let Some(output) = request.output {
        std::fs::write(output, &bundle.text)
            .with_context(|| format!("cannot write {}", shown(output)))?;
    }
    if request.copy {
        clipboard::copy(&bundle.text)?;
    }
    Ok(Outcome::Made {
        bundle,
        site,
        rustc: rustc.release,
        samples: cases.len(),
    })
}

fn site(given: Option<&str>, problem: &Problem) -> Option<&'static Site> {
    let named = SITES.iter().find(|site| Some(site.name.as_str()) == given);
    named.or_else(|| Site::of_url(problem.settings.url.as_ref()?))
}

fn cases(workspace: &Workspace, solution: &Solution, problem: &Problem) -> Result<Vec<Case>> {
    let folder = &solution.folder;
    let advice = "so a bundle cannot be checked; --skip-samples makes one anyway";
    ensure!(
        problem.method().is_some(),
        "{} is interactive and has no interactor, {advice}",
        folder.problem
    );
    let cases = workspace.cases(folder)?;
    ensure!(
        !cases.is_empty(),
        "there are no cases in {}, {advice}",
        shown(&folder.path)
    );
    Ok(cases)
}
