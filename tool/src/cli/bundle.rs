//! `kyopro bundle`.

use super::console::{self, Activity, Status};
use crate::bundle::{
    self, Age, Bundle, Checked, Event, Evidence, InputSource, JUDGES, Judge, Outcome, Request,
};
use crate::engine::report::{BAD, BOLD, GOOD, paint};
use crate::engine::text::{count, shown, visible};
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, an alias, a path or the end of a name [default: the one saved last]
    solution: Option<String>,
    /// The judge to bundle for [default: from the problem's URL]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(JUDGES.iter().map(|judge| judge.name.as_str())))]
    judge: Option<String>,
    /// Write the bundle to this file, in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard, in place of stdout
    #[arg(long)]
    copy: bool,
    /// Only compile it, and do not run it on the samples or on other inputs
    #[arg(long)]
    skip_samples: bool,
}

pub fn bundle(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    let solution = console::choose(&workspace, arguments.solution.as_deref())?;
    let request = Request {
        judge: arguments.judge.as_deref(),
        output: arguments.output.as_deref(),
        copy: arguments.copy,
        skip_samples: arguments.skip_samples,
    };
    let mut activity = Activity::default();
    let outcome = bundle::bundle(&workspace, &solution, &request, &mut |event| match event {
        Event::Building => activity.begin(Activity::building),
        Event::Bundling => activity.begin(|| Activity::spinner("bundling")),
        Event::Warning(message) => activity.suspend(|| console::warn(message)),
    });
    activity.stop();
    let checked = match outcome? {
        Outcome::Made(checked) => checked,
        Outcome::TooLarge(bundle, judge) => {
            show_weight(&bundle, judge);
            return Ok(Status::Failed);
        }
    };
    let Checked {
        bundle,
        judge,
        edition,
        ..
    } = &*checked;
    let mut places = request
        .output
        .map(|output| format!(", in {}", shown(output)))
        .unwrap_or_default();
    if request.copy {
        places += ", on the clipboard";
    }
    if places.is_empty() {
        let mut stdout = std::io::stdout();
        stdout
            .write_all(bundle.text.as_bytes())
            .and_then(|()| stdout.flush())
            .context("cannot write to stdout")?;
    }
    checked.evidence.iter().for_each(warn_of);
    let content = if bundle.inlined.is_empty() {
        "nothing".into()
    } else {
        bundle.inlined.join(", ")
    };
    eprintln!(
        "{} {} for {}{places}: {} of {} bytes, with {content} inlined",
        paint(GOOD, "bundled"),
        solution.name(),
        judge.name,
        bundle.text.len(),
        judge.max_bytes
    );
    show_checks(&checked);
    if judge.editions.len() > 1 {
        eprintln!(
            "{}",
            paint(BOLD, format_args!("select Rust {edition} as the language"))
        );
    }
    Ok(Status::Passed)
}

fn warn_of(evidence: &Evidence) {
    if !evidence.unexpected.is_empty() {
        console::warn(format!(
            "the solution's output is not the expected one on sample {}; that is a WA, unless the problem has many right answers",
            evidence.unexpected.join(", ")
        ));
    }
    if evidence.varies {
        console::warn(
            "the solution's output varies from run to run, so some outputs could not be compared",
        );
    }
    if evidence.differs_by_design {
        console::warn("the solution asks whether it is on the judge, and its output differs there");
    }
}

fn show_checks(
    Checked {
        judge,
        edition,
        rustc,
        age,
        evidence,
        inputs,
        ..
    }: &Checked,
) {
    let age = match age {
        Age::Checked => "; clippy found no `std` item that is too new",
        Age::Unchecked => {
            "; clippy is not installed, so `std` items that are too new were not looked for"
        }
        Age::Implied | Age::TooNew(_) => "",
    };
    eprintln!(
        "compiled at edition {edition} with rustc {rustc} (the judge has {}){age}",
        judge.rustc
    );
    let Some(evidence) = evidence else {
        return eprintln!("samples skipped");
    };
    let same = |kind: &str| {
        format!(
            "the same output as the original on {}",
            count(evidence.agreed, kind)
        )
    };
    let others = match inputs {
        InputSource::Derived => same("derived input"),
        InputSource::Generated => same("generated input"),
        InputSource::None(why) => format!("no other input was tried: {}", visible(why)),
    };
    eprintln!("{} passed; {others}", count(evidence.passed, "sample"));
}

fn show_weight(bundle: &Bundle, judge: &Judge) {
    eprintln!(
        "{} the bundle has {} bytes, and {} takes {}. Its heaviest parts:",
        paint(BAD, "error:"),
        bundle.text.len(),
        judge.name,
        judge.max_bytes
    );
    let mut parts: Vec<_> = bundle.parts.iter().collect();
    parts.sort_by_key(|&(_, bytes)| Reverse(bytes));
    for (part, bytes) in parts.iter().take(8) {
        eprintln!("{bytes:>9}  {part}");
    }
}
