//! Spinners and progress bars.

use super::console::note;
use crate::engine::build::cargo::OBSERVER;
use crate::engine::process::locked;
use crate::engine::text::{count, visible};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A build that takes longer says what it compiles, even where there is no terminal.
const LONG_BUILD: Duration = Duration::from_secs(5);

static BUILD: Mutex<Option<BuildProgress>> = Mutex::new(None);

/// The build that is going on.
struct BuildProgress {
    /// There is none without a terminal.
    spinner: Option<WeakProgressBar>,
    began: Instant,
    crates: usize,
}

fn show_compiled(name: &str) {
    let Some(build) = &mut *locked(&BUILD) else {
        return;
    };
    build.crates += 1;
    let message = format!(
        "building: {} compiled, the last {}",
        count(build.crates, "crate"),
        visible(name)
    );
    match &build.spinner {
        Some(spinner) => {
            if let Some(spinner) = spinner.upgrade() {
                spinner.set_message(message);
            }
        }
        None if build.began.elapsed() > LONG_BUILD => note(message),
        None => {}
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
        OBSERVER.get_or_init(|| show_compiled);
        let activity = Self::spinner("building");
        *locked(&BUILD) = Some(BuildProgress {
            spinner: activity.0.as_ref().map(ProgressBar::downgrade),
            began: Instant::now(),
            crates: 0,
        });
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

impl std::fmt::Debug for BuildProgress {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("BuildProgress")
            .field("crates", &self.crates)
            .finish_non_exhaustive()
    }
}
