//! `kyopro bundle`.

use super::console::{self, Status};
use crate::build::Profile;
use crate::bundle::{self, Bundle, Rustc, SITES, Site};
use crate::parallel;
use crate::problem::{Case, Method, Problem};
use crate::process::{Bytes, clipboard};
use crate::report::{BAD, GOOD, paint};
use crate::suite::Programs;
use crate::text::{count, shown};
use crate::verdict::{Judge, Judgement, Verdict};
use crate::workspace::Workspace;
use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use std::cmp::Reverse;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    solution: String,
    /// The judge to bundle for [default: from the problem's URL]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(SITES.iter().map(|site| site.name.as_str())))]
    judge: Option<String>,
    /// Write the bundle to this file, in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard, in place of stdout
    #[arg(long)]
    copy: bool,
    /// Do not judge it on the samples: for a problem with many answers and no checker
    #[arg(long)]
    skip_samples: bool,
}

pub fn bundle(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let name = console::solution(&workspace, &arguments.solution)?;
    let mut problem = Problem::of(&workspace, &name)?;
    let site = site(arguments.judge.as_deref(), &problem)?;
    problem.limits.stack = site.stack_mib.map_or(problem.limits.stack, Bytes::mib);
    let cases = if arguments.skip_samples {
        vec![]
    } else {
        cases(&problem)?
    };
    if let Some(output) = &arguments.output {
        refuse_own_files(&workspace, output)?;
    }

    let helper = problem.helper().filter(|_| !cases.is_empty());
    let programs = console::during("building", || {
        Programs::build(&workspace, [name.as_str()], helper, Profile::Checked)
    })?;
    if let Err(uncompiled) = programs.solution(&name) {
        return Ok(console::fail_with(&name, &uncompiled));
    }
    let rustc = Rustc::find(workspace.root())?;
    let made = console::during("bundling", || {
        bundle::bundle(
            &workspace.solutions,
            &name,
            &programs.solutions,
            site,
            &rustc,
        )
    })?;
    let (bundle, binary) = match made {
        Ok(made) => made,
        Err(error) => {
            let what = format!("the bundle for {} (edition {})", site.name, site.edition);
            return Ok(console::fail_with(
                &name,
                &Judgement::uncompiled(Verdict::CompileError, &what, &error),
            ));
        }
    };
    if bundle.text.len() > site.max_bytes {
        show_weight(&bundle, site);
        return Ok(Status::Failed);
    }
    bundle.note.into_iter().for_each(console::warn);
    if !cases.is_empty() {
        let failure = match programs.judge(&problem, &name) {
            Ok(judge) => first_failure(&judge.with_solution(binary.path.clone()), &cases)?,
            Err(uncompiled) => Some((&cases[0], *uncompiled)),
        };
        if let Some((case, judgement)) = failure {
            let status = console::fail_with(&format!("bundled {name}::{}", case.name), &judgement);
            eprintln!(
                "no bundle was made; if the problem has many right answers, add a checker or pass --skip-samples"
            );
            return Ok(status);
        }
    }

    let places = deliver(&bundle.text, arguments)?;
    let content = if bundle.inlined.is_empty() {
        "nothing".into()
    } else {
        bundle.inlined.join(", ")
    };
    let samples = if cases.is_empty() {
        "samples skipped".into()
    } else {
        format!("{} passed", count(cases.len(), "sample"))
    };
    eprintln!(
        "{} {name} for {}{places}: {} of {} bytes, with {content} inlined",
        paint(GOOD, "bundled"),
        site.name,
        bundle.text.len(),
        site.max_bytes
    );
    eprintln!(
        "compiled with rustc {} (the judge has {}); {samples}",
        rustc.release, site.rustc
    );
    Ok(Status::Passed)
}

fn site(given: Option<&str>, problem: &Problem) -> Result<&'static Site> {
    let named = SITES.iter().find(|site| Some(site.name.as_str()) == given);
    named
        .or_else(|| Site::of_url(problem.url.as_ref()?))
        .with_context(|| {
            let names: Vec<_> = SITES.iter().map(|site| site.name.as_str()).collect();
            format!(
                "{} has no `url` of a known judge; give --judge one of {}",
                problem.name,
                names.join(", ")
            )
        })
}

fn cases(problem: &Problem) -> Result<Vec<Case>> {
    let advice = "so a bundle cannot be checked; --skip-samples makes one anyway";
    ensure!(
        !matches!(problem.method, Method::Unavailable),
        "{} is interactive and has no interactor, {advice}",
        problem.name
    );
    let cases = Case::all_in(&problem.dir)?;
    ensure!(
        !cases.is_empty(),
        "there are no cases in {}, {advice}",
        shown(&problem.dir)
    );
    Ok(cases)
}

fn refuse_own_files(workspace: &Workspace, output: &Path) -> Result<()> {
    // A file that does not exist yet is judged by its folder.
    let folder = || Path::new(".").join(output).parent()?.canonicalize().ok();
    let Some(target) = output.canonicalize().ok().or_else(folder) else {
        return Ok(());
    };
    let own = ["src", "samples", "tests", "templates", "Cargo.toml"]
        .map(|name| workspace.root().join(name).canonicalize());
    let is_own = own.iter().flatten().any(|own| target.starts_with(own));
    ensure!(
        !is_own,
        "{} is among your own files; write the bundle somewhere else",
        shown(output)
    );
    Ok(())
}

fn first_failure<'a>(judge: &Judge, cases: &'a [Case]) -> Result<Option<(&'a Case, Judgement)>> {
    let mut failure = None;
    let run = |index: usize| {
        let judgement = judge.case(&cases[index])?;
        Ok((judgement.verdict != Verdict::Accepted).then_some((&cases[index], judgement)))
    };
    parallel::in_order(cases.len(), run, Option::is_some, |result| failure = result)?;
    Ok(failure)
}

fn show_weight(bundle: &Bundle, site: &Site) {
    eprintln!(
        "{} the bundle has {} bytes, and {} takes {}. Its heaviest parts:",
        paint(BAD, "error:"),
        bundle.text.len(),
        site.name,
        site.max_bytes
    );
    let mut parts: Vec<_> = bundle.parts.iter().collect();
    parts.sort_by_key(|&(_, bytes)| Reverse(bytes));
    for (part, bytes) in parts.iter().take(8) {
        eprintln!("{bytes:>9}  {part}");
    }
}

/// Hands the bundle over, and returns words for where it went.
fn deliver(text: &str, arguments: &Arguments) -> Result<String> {
    let mut places = String::new();
    if let Some(output) = &arguments.output {
        fs::write(output, text).with_context(|| format!("cannot write {}", shown(output)))?;
        places += &format!(", in {}", shown(output));
    }
    if arguments.copy {
        clipboard::copy(text)?;
        places += ", on the clipboard";
    }
    if places.is_empty() {
        std::io::stdout().write_all(text.as_bytes())?;
    }
    Ok(places)
}
