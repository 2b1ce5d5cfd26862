//! Sums up a run on the largest inputs in a few lines.

use crate::cli::console;
use crate::engine::report::{DIM, GOOD, paint};
use crate::engine::text::{count, visible};
use crate::engine::verdict::{Failure, Judgement, Verdict};
use crate::stress::Largest;

/// A longer name of an input does not push the other lines' figures to the right.
const MAX_NAME_WIDTH: usize = 48;

#[derive(Debug, Default)]
pub struct Summary {
    /// Whether an input that passes gets a line too.
    pub is_full: bool,
    pub not_run: usize,
    /// The kinds for which no input was found.
    pub not_made: Vec<String>,
    /// How the brute force rejected each input that was dropped.
    pub dropped: Vec<Failure>,
    name_width: usize,
    /// Each failure's verdict and reason. One that repeats an earlier one gets no line.
    failures: Vec<(Verdict, String)>,
    /// The line and the judgement of each input that passed.
    passed: Vec<(String, Judgement)>,
}

impl Summary {
    pub fn begin(&mut self, all: &[Largest]) {
        let widths = all
            .iter()
            .map(|largest| largest.extreme.to_string().chars().count());
        self.name_width = widths.max().unwrap_or(0).min(MAX_NAME_WIDTH);
    }

    /// Takes in a run, and returns its line if that is to be printed now.
    pub fn add(&mut self, largest: &Largest, judgement: &Judgement) -> Option<String> {
        let kind = visible(largest.extreme.to_string());
        let name = format!("{kind:0$}  --seed {1}", self.name_width, largest.seed);
        let line = console::case_line(&name, judgement, 0);
        if judgement.verdict != Verdict::Accepted {
            let failure = (judgement.verdict, judgement.reason.clone());
            let is_repeat = self.failures.contains(&failure) && !self.is_full;
            self.failures.push(failure);
            return (!is_repeat).then_some(line);
        }
        self.passed.push((line.clone(), judgement.clone()));
        self.is_full.then_some(line)
    }

    pub fn show(&self, has_passed: bool) {
        let runs = self
            .passed
            .iter()
            .filter_map(|(line, judgement)| Some((line, judgement.usage?)));
        let slowest = runs.clone().max_by_key(|(_, usage)| usage.time);
        let hungriest = runs.max_by_key(|(_, usage)| usage.memory);
        for (run, label) in [(slowest, "the slowest"), (hungriest, "the most memory")] {
            if let Some((line, _)) = run
                && has_passed
                && !self.is_full
            {
                println!("{line}  {}", paint(DIM, label));
            }
        }
        let mut parts = vec![];
        if !self.passed.is_empty() {
            let passed = count(self.passed.len(), "largest input") + " passed";
            parts.push(match self.failures.len() {
                0 if has_passed => paint(GOOD, passed),
                0 => passed,
                failed => format!("{passed}, and {failed} failed"),
            });
        }
        if let [first, ..] = &self.dropped[..] {
            parts.push(format!(
                "{} dropped as invalid ({})",
                self.dropped.len(),
                visible(first.to_string())
            ));
        }
        if self.not_run > 0 {
            parts.push(format!(
                "{} more not run: enough were too slow",
                self.not_run
            ));
        }
        if !self.not_made.is_empty() {
            parts.push(format!(
                "no input was found for: {}",
                visible(self.not_made.join("; "))
            ));
        }
        if !parts.is_empty() {
            println!("{}", parts.join("; "));
        }
        if has_passed && !self.dropped.is_empty() {
            console::warn(
                "the inputs that are left may be too easy to show a TLE; a generator (`new --with gen`) gives a sure verdict",
            );
        }
    }
}
