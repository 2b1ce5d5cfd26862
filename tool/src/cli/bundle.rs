//! `kyopro bundle`.

use super::activity::Activity;
use super::console::{self, Status};
use crate::bundle::{
    self, Assurance, Bundle, Checked, Event, Evidence, JUDGES, Judge, OtherInputs, Outcome, Request,
};
use crate::engine::report::{BAD, BOLD, GOOD, paint};
use crate::engine::text::{count, explain, shown};
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;

/// So many parts of a bundle that is too large are listed.
const HEAVIEST: usize = 8;

#[derive(Debug, clap::Args)]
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
    let request = Request {
        workspace: &workspace,
        solution: &console::choose(&workspace, arguments.solution.as_deref())?,
        judge: arguments.judge.as_deref(),
        output: arguments.output.as_deref(),
        copy: arguments.copy,
        skip_samples: arguments.skip_samples,
    };
    let mut activity = Activity::default();
    let outcome = bundle::bundle(&request, &mut |event| match event {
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
    if request.output.is_none() && !request.copy {
        let mut stdout = std::io::stdout();
        let written = stdout.write_all(checked.bundle.text.as_bytes());
        written
            .and_then(|()| stdout.flush())
            .context("cannot write to stdout")?;
    }
    show_summary(&request, &checked);
    Ok(Status::Passed)
}

fn show_summary(request: &Request, checked: &Checked) {
    let Checked {
        bundle,
        judge,
        edition,
        rustc,
        ..
    } = checked;
    let mut places = String::from_iter(
        request
            .output
            .map(|output| format!(", in {}", shown(output))),
    );
    if request.copy {
        places += ", on the clipboard";
    }
    let inlined = if bundle.inlined.is_empty() {
        "nothing".into()
    } else {
        bundle.inlined.join(", ")
    };
    eprintln!(
        "{} {} for {}{places}: {} of {} bytes, with {inlined} inlined",
        paint(GOOD, "bundled"),
        request.solution.name(),
        judge.name,
        bundle.text.len(),
        judge.max_bytes
    );
    eprintln!(
        "compiled at edition {edition} with rustc {rustc}{}",
        assurance(checked)
    );
    match &checked.evidence {
        Some(evidence) => show_evidence(evidence),
        None => eprintln!("samples skipped"),
    }
    if judge.editions.len() > 1 {
        eprintln!(
            "{}",
            paint(BOLD, format_args!("select Rust {edition} as the language"))
        );
    }
}

fn assurance(checked: &Checked) -> String {
    let version = &checked.judge.rustc;
    let estimate = match checked.assurance {
        Assurance::Implied => return format!(" (the judge has {version})"),
        Assurance::Exact => return format!(", and with the judge's {version}"),
        Assurance::Clippy => "clippy found no `std` item that is too new",
        Assurance::SyntaxOnly => {
            "clippy is not installed, so `std` items that are too new were not looked for"
        }
    };
    format!(
        " (the judge has {version}); {estimate}\nfor an exact check: rustup toolchain install {version} --profile minimal"
    )
}

fn show_evidence(evidence: &Evidence) {
    let same = |kind: &str| {
        format!(
            "the same output as the original on {}",
            count(evidence.agreed, kind)
        )
    };
    let others = match &evidence.others {
        OtherInputs::Derived => same("derived input"),
        OtherInputs::Generated => same("generated input"),
        OtherInputs::None(why) => format!(
            "no other input was tried: {}",
            explain(why).lines().next().unwrap_or_default()
        ),
    };
    eprintln!("{} passed; {others}", count(evidence.samples, "sample"));
    if evidence.varies {
        console::warn(
            "the solution's output varies from run to run, so some outputs could not be compared",
        );
    }
    if evidence.differs_by_design {
        console::warn("the solution asks whether it is on the judge, and its output differs there");
    }
}

fn show_weight(bundle: &Bundle, judge: &Judge) {
    eprintln!(
        "{} the bundle has {} bytes, and {} takes {}. Its heaviest parts:",
        paint(BAD, "error:"),
        bundle.text.len(),
        judge.name,
        judge.max_bytes
    );
    let mut parts = Vec::from_iter(&bundle.parts);
    parts.sort_by_key(|&(_, bytes)| Reverse(bytes));
    for (part, bytes) in parts.iter().take(HEAVIEST) {
        eprintln!("{bytes:>9}  {part}");
    }
}
