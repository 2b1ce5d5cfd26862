//! Makes one file of a solution and the parts of its libraries that a judge lacks, checks it
//! and hands it over: `read` → `prune` → `write` → `check`.
//!
//! The libraries are the real ones, from Cargo's copy, so what is submitted is what was tested.

mod check;
mod edits;
mod judges;
mod make;
mod output;
mod prune;
mod read;
mod rustc;
mod tokens;
mod write;

pub use check::behaviour::Evidence;
pub use check::compile::Age;
pub use judges::{Edition, JUDGES, Judge};
pub use write::Bundle;

use crate::common::clipboard;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Case, Problem, Risk, Solution, Workspace};
use crate::engine::process::interrupt;
use crate::engine::program::Program;
use crate::engine::text::{self, shown};
use crate::engine::verdict::{Judgement, Verdict};
use crate::generation::Inputs;
use anyhow::{Context, Result, bail, ensure};
use check::behaviour::Pair;
use make::{Compiled, Made};
use read::crates::{self, Crate};
use rustc::Rustc;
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
    Warning(String),
}

pub enum Outcome {
    Made(Box<Checked>),
    TooLarge(Bundle, &'static Judge),
}

pub struct Checked {
    pub bundle: Bundle,
    pub judge: &'static Judge,
    pub edition: Edition,
    /// The version of the local compiler.
    pub rustc: String,
    pub age: Age,
    /// Absent if it was not run.
    pub evidence: Option<Evidence>,
    pub inputs: InputSource,
}

/// Where the inputs beside the samples came from.
pub enum InputSource {
    Derived,
    Generated,
    /// There were none, for this reason.
    None(String),
}

/// What every step needs to know.
struct Toolchain {
    solution: String,
    judge: &'static Judge,
    rustc: Rustc,
    crates: Vec<Crate>,
}

pub fn bundle(
    workspace: &Workspace,
    solution: &Solution,
    request: &Request,
    report: &mut dyn FnMut(Event),
) -> Result<Outcome> {
    let (source, problem) = (&solution.source, workspace.problem(&solution.folder)?);
    let judge = judge(request.judge, solution, &problem)?;
    let cases = if request.skip_samples {
        None
    } else {
        Some(cases(workspace, solution, &problem)?)
    };
    request
        .output
        .map_or(Ok(()), |path| output::ensure_free(workspace, path))?;
    let text = text::read(&source.path)?;
    if text.len() > judge.max_bytes {
        return Ok(Outcome::TooLarge(
            Bundle {
                parts: [("the solution".into(), text.len())].into(),
                text,
                ..Bundle::default()
            },
            judge,
        ));
    }

    if cases.is_some() {
        for unused in workspace.unused_of(&solution.folder)? {
            ensure!(unused.risk == Risk::Harmless, unused.message);
            report(Event::Warning(unused.message));
        }
    }
    report(Event::Building);
    let built = Built::new(
        [problem.order(source)],
        problem.judging_helpers().filter(|_| cases.is_some()),
        Profile::Checked,
    )?;
    built.solution(source)?;
    report(Event::Bundling);
    let rustc = Rustc::find(workspace.root())?;
    let crates = crates::graph(&source.package, &source.path, &built, judge, &rustc.host)?;
    let toolchain = Toolchain {
        solution: solution.name().to_owned(),
        judge,
        rustc,
        crates,
    };
    let Compiled {
        bundle,
        edition,
        submission,
        age,
    } = match make::make(&toolchain, report)? {
        Made::Compiled(compiled) => compiled,
        Made::TooLarge(bundle) => return Ok(Outcome::TooLarge(bundle, judge)),
    };
    if let Age::TooNew(error) = &age {
        let what = format!(
            "with rustc {}, which {} has, the bundle",
            judge.rustc, judge.name
        );
        bail!(Judgement::uncompiled(Verdict::CompileError, &what, error).of(solution.name()));
    }

    let (mut evidence, mut input_source) = (None, InputSource::None(String::new()));
    if let Some(cases) = cases {
        let original = built.grader(&problem, source)?;
        let mut bundled = original.clone();
        (bundled.solution, bundled.limits.stack) = (
            Program {
                name: solution.name().to_owned(),
                argv: vec![submission.executable()?.into()],
                source: "bundle/main.rs".into(),
                ..Program::default()
            },
            judge.stack(),
        );
        let tests_for_judge = judge
            .flags
            .iter()
            .filter_map(|flag| flag.strip_prefix("--cfg="))
            .any(|name| {
                [format!("({name})"), format!("({name},")]
                    .iter()
                    .any(|test| text.contains(test))
            });
        let inputs = Inputs::build(workspace, solution).and_then(|inputs| {
            inputs
                .make(crate::generation::Round { seed: 0, size: 1 })
                .map(|_| inputs)
        });
        interrupt::check()?;
        evidence = Some(
            Pair {
                original,
                bundle: bundled,
                tests_for_judge,
            }
            .check(&cases, inputs.as_ref().ok())?,
        );
        input_source = match inputs {
            Ok(Inputs::Derived(_)) => InputSource::Derived,
            Ok(Inputs::Generator(..)) => InputSource::Generated,
            Err(error) => InputSource::None(
                format!("{error:#}")
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            ),
        };
    }

    request
        .output
        .map_or(Ok(()), |path| output::write(workspace, path, &bundle.text))?;
    if request.copy {
        clipboard::copy(&bundle.text)?;
    }
    let rustc = toolchain.rustc.release.clone();
    Ok(Outcome::Made(
        Checked {
            bundle,
            judge,
            edition,
            rustc,
            age,
            evidence,
            inputs: input_source,
        }
        .into(),
    ))
}

fn judge(given: Option<&str>, solution: &Solution, problem: &Problem) -> Result<&'static Judge> {
    let named = JUDGES
        .iter()
        .find(|judge| Some(judge.name.as_str()) == given);
    named
        .or_else(|| Judge::of_url(problem.settings.url.as_ref()?))
        .with_context(|| {
            let names: Vec<_> = JUDGES.iter().map(|judge| judge.name.as_str()).collect();
            format!(
                "{} has no `url` of a known judge; give --judge one of {}",
                solution.folder.problem,
                names.join(", ")
            )
        })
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
