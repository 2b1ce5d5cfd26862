//! What the commands share in talking to the user.

use crate::engine::build::{Profile, cargo::OBSERVER};
use crate::engine::layout::{Choice, Solution, Workspace};
use crate::engine::process::interrupt::{self, Interrupted};
use crate::engine::process::{Usage, locked};
use crate::engine::report::{self, BAD, DIM, NOTICE, paint};
use crate::engine::text::{clip, count, explain, visible};
use crate::engine::verdict::{Failure, Judgement, Verdict};
use crate::stress::WrongReference;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A build that takes longer says what it compiles, even where there is no terminal.
const LONG_BUILD: Duration = Duration::from_secs(5);

/// The keys that end what is typed on stdin.
pub const END_OF_INPUT: &str = if cfg!(windows) {
    "Ctrl-Z and Enter"
} else {
    "Ctrl-D"
};

/// Why stdout could not be written. A reader that has stopped reading is no failure.
pub static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();
/// The spinner of the build that is going on, when that began and how many crates it has compiled.
static BUILD: Mutex<Option<(Option<WeakProgressBar>, Instant, usize)>> = Mutex::new(None);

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
    OBSERVER.get_or_init(|| show_compiled);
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

fn show_compiled(name: &str) {
    let Some((spinner, began, crates)) = &mut *locked(&BUILD) else {
        return;
    };
    *crates += 1;
    let message = format!(
        "building: {} compiled, the last {}",
        count(*crates, "crate"),
        visible(name)
    );
    match spinner {
        Some(spinner) => spinner
            .upgrade()
            .iter()
            .for_each(|spinner| spinner.set_message(message.clone())),
        None if began.elapsed() > LONG_BUILD => note(message),
        None => {}
    }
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

#[derive(clap::Args, Debug)]
pub struct Build {
    /// Build without overflow checks, as the judge does
    #[arg(long)]
    release: bool,
    /// Build with debug assertions and line numbers, and show stderr; too slow to judge speed
    #[arg(long, conflicts_with = "release")]
    debug: bool,
}

impl Build {
    pub fn profile(&self) -> Profile {
        match (self.release, self.debug) {
            (true, _) => Profile::Release,
            (_, true) => Profile::Debug,
            _ => Profile::Checked,
        }
    }

    /// The flags that ask for the same build again.
    pub fn flags(&self) -> &'static [&'static str] {
        match self.profile() {
            Profile::Release => &["--release"],
            Profile::Debug => &["--debug"],
            Profile::Checked | Profile::UnitTests => &[],
        }
    }
}

/// What is going on, shown on a terminal's stderr until this is stopped or dropped.
#[derive(Debug, Default)]
pub struct Activity(Option<ProgressBar>);

impl Activity {
    pub fn spinner(message: &'static str) -> Self {
        Self::animate(
            ProgressBar::new_spinner().with_message(message),
            "{spinner} {msg} {elapsed}",
        )
    }

    pub fn building() -> Self {
        let activity = Self::spinner("building");
        *locked(&BUILD) = Some((
            activity.0.as_ref().map(ProgressBar::downgrade),
            Instant::now(),
            0,
        ));
        activity
    }

    pub fn bar(total: usize) -> Self {
        Self::animate(
            ProgressBar::new(total as u64),
            "{bar:30} {pos}/{len} {elapsed} {msg}",
        )
    }

    fn animate(bar: ProgressBar, template: &str) -> Self {
        if bar.is_hidden() {
            return Self(None);
        }
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(Some(bar))
    }

    pub fn step(&self) {
        self.0.iter().for_each(|bar| bar.inc(1));
    }

    pub fn describe(&self, message: String) {
        if let Some(bar) = &self.0 {
            bar.set_message(message);
        }
    }

    /// Makes room for `print`.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Ends what was going on before the next thing is shown.
    pub fn begin(&mut self, next: impl FnOnce() -> Self) {
        self.stop();
        *self = next();
    }

    pub fn stop(&mut self) {
        self.0 = None;
    }
}
