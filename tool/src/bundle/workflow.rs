//! Leads from a request to a checked bundle.

use super::check::{Assurance, Evidence, Pair};
use super::job::Job;
use super::judges::{Edition, JUDGES, Judge};
use super::make::{self, Compiled, Made};
use super::output;
use super::write::Bundle;
use crate::common::clipboard;
use crate::engine::build::{Built, Profile};
use crate::engine::layout::{Case, Problem, Risk, Solution, Workspace};
use crate::engine::process::interrupt;
use crate::engine::program::Program;
use crate::engine::text::{self, shown};
use crate::engine::verdict::Grader;
use crate::generation::{Inputs, Round};
use anyhow::{Context, Result, ensure};
use std::path::Path;

#[derive(Debug)]
pub struct Request<'a> {
    pub workspace: &'a Workspace,
    pub solution: &'a Solution,
    pub judge: Option<&'a str>,
    pub output: Option<&'a Path>,
    pub copy: bool,
    pub skip_samples: bool,
}

#[derive(Debug)]
pub enum Event {
    Building,
    Bundling,
    Warning(String),
}

#[derive(Debug)]
pub enum Outcome {
    Made(Box<Checked>),
    TooLarge(Bundle, &'static Judge),
}

#[derive(Debug)]
pub struct Checked {
    pub bundle: Bundle,
    pub judge: &'static Judge,
    pub edition: Edition,
    /// The version of the local compiler.
    pub rustc: String,
    pub assurance: Assurance,
    /// Absent if it was not run.
    pub evidence: Option<Evidence>,
}

pub fn bundle(request: &Request, report: &mut dyn FnMut(Event)) -> Result<Outcome> {
    let Request {
        workspace,
        solution,
        ..
    } = *request;
    let problem = workspace.problem(&solution.folder)?;
    let judge = request.judge(&problem)?;
    let cases = (!request.skip_samples)
        .then(|| request.cases(&problem, report))
        .transpose()?;
    if let Some(path) = request.output {
        output::ensure_free(workspace, path)?;
    }
    let text = text::read(&solution.source.path)?;
    if text.len() > judge.max_bytes {
        return Ok(too_large_alone(text, judge));
    }

    report(Event::Building);
    let helpers = problem.judging_helpers().filter(|_| cases.is_some());
    let built = Built::new([problem.order(&solution.source)], helpers, Profile::Checked)?;
    built.solution(&solution.source)?;

    report(Event::Bundling);
    let job = Job::new(&solution.source, &built, judge)?;
    let compiled = match make::make(&job, &mut |message| report(Event::Warning(message)))? {
        Made::Compiled(compiled) => compiled,
        Made::TooLarge(bundle) => return Ok(Outcome::TooLarge(bundle, judge)),
    };
    let grader = || built.grader(&problem, &solution.source);
    let run = |cases: Vec<Case>| request.run(&compiled, judge, grader()?, &cases);
    let evidence = cases.map(run).transpose()?;

    let Compiled {
        bundle,
        submission,
        assurance,
    } = compiled;
    request.deliver(&bundle.text)?;
    let rustc = job.rustc.release.clone();
    Ok(Outcome::Made(Box::new(Checked {
        bundle,
        judge,
        edition: submission.edition,
        rustc,
        assurance,
        evidence,
    })))
}

fn too_large_alone(text: String, judge: &'static Judge) -> Outcome {
    let parts = [("the solution".into(), text.len())].into();
    Outcome::TooLarge(
        Bundle {
            text,
            parts,
            inlined: vec![],
        },
        judge,
    )
}

impl Request<'_> {
    fn deliver(&self, text: &str) -> Result<()> {
        if let Some(path) = self.output {
            output::write(self.workspace, path, text)?;
        }
        if self.copy {
            clipboard::copy(text)?;
        }
        Ok(())
    }

    fn judge(&self, problem: &Problem) -> Result<&'static Judge> {
        let named = JUDGES
            .iter()
            .find(|judge| Some(judge.name.as_str()) == self.judge);
        named
            .or_else(|| Judge::of_url(problem.settings.url.as_ref()?))
            .with_context(|| {
                let names = Vec::from_iter(JUDGES.iter().map(|judge| judge.name.as_str()));
                format!(
                    "{} has no `url` of a known judge; give --judge one of {}",
                    self.solution.folder.problem,
                    names.join(", ")
                )
            })
    }

    fn cases(&self, problem: &Problem, report: &mut dyn FnMut(Event)) -> Result<Vec<Case>> {
        let folder = &self.solution.folder;
        let advice = "so a bundle cannot be checked; --skip-samples makes one anyway";
        ensure!(
            problem.method().is_some(),
            "{} is interactive and has no interactor, {advice}",
            folder.problem
        );
        let cases = self.workspace.cases(folder)?;
        ensure!(
            !cases.is_empty(),
            "there are no cases in {}, {advice}",
            shown(&folder.path)
        );
        for unused in self.workspace.unused_of(folder)? {
            ensure!(unused.risk == Risk::Harmless, unused.message);
            report(Event::Warning(unused.message));
        }
        Ok(cases)
    }

    fn run(
        &self,
        compiled: &Compiled,
        judge: &Judge,
        original: Grader,
        cases: &[Case],
    ) -> Result<Evidence> {
        let mut bundle = original.clone();
        bundle.limits.stack = judge.stack();
        bundle.solution = Program {
            name: self.solution.name().to_owned(),
            argv: vec![compiled.submission.executable()?.into()],
            source: "bundle/main.rs".into(),
            ..Program::default()
        };
        let source = text::read(&self.solution.source.path)?;
        let is_tested =
            |name| source.contains(&format!("({name})")) || source.contains(&format!("({name},"));
        let pair = Pair {
            original,
            bundle,
            tests_for_judge: judge.own_cfgs().any(is_tested),
        };
        let inputs = self.working_inputs();
        interrupt::check()?;
        pair.check(cases, inputs)
    }

    fn working_inputs(&self) -> Result<Inputs> {
        let inputs = Inputs::build(self.workspace, self.solution, &[])?;
        inputs.make(Round { seed: 0, size: 1 })?;
        Ok(inputs)
    }
}
