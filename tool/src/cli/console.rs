//! What the commands share in talking to the user.

use crate::process::interrupt::{self, Interrupted};
use crate::report::{self, BAD, NOTICE, paint};
use crate::text::{shown, visible};
use crate::verdict::{Judgement, Verdict};
use crate::workspace::Workspace;
use anstream::eprintln;
use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::Path;
use std::time::Duration;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    Unanswered = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::InternalError => Self::Unanswered,
            _ => Self::Failed,
        }
    }
}

/// The workspace around the current folder. From here on, a signal stops work in good order.
pub fn enter() -> Result<Workspace> {
    interrupt::catch_signals()?;
    Workspace::discover()
}

/// Shows an error. An interruption needs no words.
pub fn fail(error: &anyhow::Error) -> Status {
    if !error.is::<Interrupted>() {
        eprintln!("{} {}", paint(BAD, "error:"), report::error(error));
    }
    Status::Unanswered
}

/// Shows, on stderr, a failure that ends the command.
pub fn fail_with(name: &str, judgement: &Judgement) -> Status {
    eprintln!("{}", report::failure(name, judgement, None));
    judgement.verdict.into()
}

pub fn warn(message: impl AsRef<str>) {
    eprintln!(
        "{} {}",
        paint(NOTICE, "warning:"),
        visible(message.as_ref())
    );
}

/// The solution that the user means by a name, or by the path of its file.
pub fn solution(workspace: &Workspace, given: &str) -> Result<String> {
    let sources = &workspace.solutions.sources;
    let file = Path::new(given)
        .file_stem()
        .filter(|_| given.ends_with(".rs"));
    let name = file.and_then(|stem| stem.to_str()).unwrap_or(given);
    if sources.contains_key(name) {
        return Ok(name.to_owned());
    }
    let place = shown(&workspace.root().join("src/bin"));
    Err(unknown(
        &format!("solution in {place}"),
        name,
        sources.keys().map(String::as_str),
    ))
}

/// The error for a name that is none of `known`, with the nearest one.
pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    let likeness = |other: &str| {
        let [name, other] = [name, other].map(str::to_lowercase);
        strsim::jaro_winkler(&name, &other) + f64::from(other.contains(&name))
    };
    let scored = known.map(|other| (likeness(other), other));
    let nearest = scored
        .filter(|&(score, _)| score > 0.7)
        .min_by(|a, b| b.0.total_cmp(&a.0));
    let advice = nearest.map(|(_, other)| format!("; did you mean `{}`?", visible(other)));
    anyhow!(
        "there is no {kind} named `{}`{}",
        visible(name),
        advice.unwrap_or_default()
    )
}

/// Shows `message` on a terminal's stderr for as long as `work` takes.
pub fn during<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = animate(
        ProgressBar::new_spinner().with_message(message),
        "{spinner} {msg} {elapsed}",
    );
    work()
}

/// A bar on a terminal's stderr, which clears itself when it is dropped.
pub fn progress(total: usize) -> ProgressBar {
    animate(
        ProgressBar::new(total as u64),
        "{bar:30} {pos}/{len} {elapsed} {msg}",
    )
}

fn animate(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
