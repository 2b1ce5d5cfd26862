//! `kyopro bundle`.

use super::console::{self, Activity, Status};
use crate::bundle::workflow::{self, Event, Outcome, Request};
use crate::bundle::{Bundle, SITES, Site};
use crate::engine::report::{BAD, GOOD, paint};
use crate::engine::text::{count, shown};
use anstream::eprintln;
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;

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
    let solution = workspace.find(&arguments.solution)?;
    let request = Request {
        judge: arguments.judge.as_deref(),
        output: arguments.output.as_deref(),
        copy: arguments.copy,
        skip_samples: arguments.skip_samples,
    };
    let mut activity = Activity::default();
    let outcome = workflow::run(&workspace, &solution, &request, move |event| {
        activity.stop();
        activity = Activity::spinner(match event {
            Event::Building => "building",
            Event::Bundling => "bundling",
        });
    })?;
    let (bundle, site, rustc, samples) = match outcome {
        Outcome::Made {
            bundle,
            site,
            rustc,
            samples,
        } => (bundle, site, rustc, samples),
        Outcome::TooLarge(bundle, site) => {
            show_weight(&bundle, site);
            return Ok(Status::Failed);
        }
        Outcome::FailsSample(failure) => {
            let status = console::fail(&failure.into());
            eprintln!(
                "no bundle was made; if the problem has many right answers, add a checker or pass --skip-samples"
            );
            return Ok(status);
        }
    };
    bundle.note.into_iter().for_each(console::warn);
    let mut places = request
        .output
        .map(|output| format!(", in {}", shown(output)))
        .unwrap_or_default();
    if request.copy {
        places += ", on the clipboard";
    }
    if places.is_empty() {
        std::io::stdout().write_all(bundle.text.as_bytes())?;
    }
    let name = solution.name();
    let content = if bundle.inlined.is_empty() {
        "nothing".into()
    } else {
        bundle.inlined.join(", ")
    };
    let samples = if samples == 0 {
        "samples skipped".into()
    } else {
        format!("{} passed", count(samples, "sample"))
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
        rustc, site.rustc
    );
    Ok(Status::Passed)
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
