//! What the commands share in talking to the user.

use crate::engine::layout::{Choice, Solution, Workspace};
use crate::engine::process::Usage;
use crate::engine::process::interrupt::{self, Interrupted};
use crate::engine::report::{self, BAD, DIM, NOTICE, paint};
use crate::engine::text::{clip, explain, visible};
use crate::engine::verdict::{Failure, Judgement, Verdict};
use crate::stress::WrongReference;
use anyhow::Result;
use std::io::{self, Write};
use std::sync::OnceLock;

/// The keys that end what is typed on stdin.
pub const END_OF_INPUT: &str = if cfg!(windows) {
    "Ctrl-Z and Enter"
} else {
    "Ctrl-D"
};

/// Why stdout could not be written. A reader that has stopped reading is no failure.
pub static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

/// These two take the place of the standard ones, which panic when they cannot write.
macro_rules! println {
    () => { println!("") };
    ($($text:tt)*) => { $crate::cli::console::print_line(format_args!($($text)*)) };
}
macro_rules! eprintln {
    ($($text:tt)*) => { drop(::std::io::Write::write_fmt(&mut anstream::stderr(), format_args!("{}\n", format_args!($($text)*)))) };
}

pub fn print_line(text: std::fmt::Arguments) {
    note_error(writeln!(anstream::stdout(), "{text}"));
}

/// Writes data, in which nothing is taken for a colour.
pub fn write_stdout(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    note_error(stdout.write_all(bytes).and_then(|()| stdout.flush()));
}

fn note_error(written: io::Result<()>) {
    if let Err(error) = written
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        let _ = STDOUT_ERROR.set(error);
    }
}

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// The solution that the user means. If that takes a choice, it is announced.
pub fn choose(workspace: &Workspace, given: Option<&str>) -> Result<Solution> {
    let choice = workspace.choose(given)?;
    announce(&choice);
    Ok(choice.solution)
}

pub fn announce(Choice { solution, reason }: &Choice) {
    reason
        .iter()
        .for_each(|reason| note(format!("taking {}: {reason}", solution.name())));
}

/// Shows an error. An interruption needs no words.
pub fn fail(error: &anyhow::Error) -> Status {
    if let Some(WrongReference(failure)) = error.downcast_ref() {
        return fail(&failure.clone().into()).max(Status::Unanswered);
    }
    if let Some(Failure { name, judgement }) = error.downcast_ref() {
        eprintln!("{}", report::failure(name, judgement, None));
        return judgement.verdict.into();
    }
    if !error.is::<Interrupted>() {
        eprintln!("{} {}", paint(BAD, "error:"), explain(error));
    }
    Status::Unanswered
}

/// Says on stderr what the tool has chosen.
pub fn note(message: impl AsRef<str>) {
    eprintln!("{}", paint(DIM, visible(message.as_ref())));
}

pub fn random_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

pub fn warn(message: impl AsRef<str>) {
    eprintln!(
        "{} {}",
        paint(NOTICE, "warning:"),
        visible(message.as_ref())
    );
}

/// Time and memory, in columns.
pub fn usage(usage: Usage) -> String {
    let memory = usage
        .memory
        .map_or("unmeasured".into(), |memory| memory.to_string());
    format!("{:>5} ms {memory:>10}", usage.time.as_millis())
}

/// One line for one run: its verdict, name, usage and reason.
pub fn case_line(name: &str, judgement: &Judgement, width: usize) -> String {
    let usage = judgement.usage.map(usage).unwrap_or_default();
    let line = format!("{} {name:width$} {usage}", report::badge(judgement.verdict));
    match judgement.reason.as_str() {
        "" => line,
        reason => format!("{line}  {}", paint(DIM, clip(&visible(reason), 120))),
    }
}
