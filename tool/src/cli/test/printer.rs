//! Prints the events of `test`, for people or as JSON.

use super::arguments::Arguments;
use crate::cli::activity::Activity;
use crate::cli::console::{self};
use crate::engine::build::CompileError;
use crate::engine::process::locked;
use crate::engine::report::{self, BAD, GOOD, NOTICE, paint};
use crate::engine::suite::Task;
use crate::engine::text::{clip, count, visible};
use crate::engine::verdict::{Judgement, Verdict};
use crate::judging::test::Event;
use crate::judging::watch::Inputs;
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// The most failures that the summary names.
const NAMED_FAILURES: usize = 20;

/// A line of `--json`.
#[derive(Debug, Serialize)]
struct Record<'a> {
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'static str,
    time_ms: Option<u128>,
    memory_kib: Option<u64>,
}

/// Prints a line for each case, and gathers what the end will say.
#[derive(Debug)]
pub struct Printer<'a> {
    arguments: &'a Arguments,
    activity: Activity,
    name_width: usize,
    tally: BTreeMap<Verdict, usize>,
    slowest: Option<(Duration, String)>,
    /// One report for each solution, so that it is not pushed off the screen by its like.
    reports: Vec<String>,
    failures: Vec<String>,
    /// For each solution that was judged, whether all its cases have passed.
    passes: BTreeMap<String, bool>,
    inputs: Option<&'a Inputs>,
}

impl<'a> Printer<'a> {
    pub fn new(arguments: &'a Arguments, inputs: Option<&'a Inputs>) -> Self {
        Self {
            arguments,
            activity: Activity::default(),
            name_width: 0,
            tally: BTreeMap::new(),
            slowest: None,
            reports: vec![],
            failures: vec![],
            passes: BTreeMap::new(),
            inputs,
        }
    }

    pub fn has_passed(&self, solution: &str) -> bool {
        self.passes.get(solution) == Some(&true)
    }

    /// With `--json`, what is meant for people goes to stderr.
    fn say(&self, text: &str) {
        self.activity.suspend(|| {
            if self.arguments.json {
                eprintln!("{text}")
            } else {
                println!("{text}")
            }
        });
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Unused(message) => console::warn(message),
            Event::OwnTests(solutions) => console::note(format!(
                "the #[test]s in {} are not run here; `cargo test` runs them",
                clip(&solutions.join(", "), 200)
            )),
            Event::Built(built) => self
                .inputs
                .iter()
                .for_each(|inputs| locked(inputs).extend(built.inputs.iter().cloned())),
            Event::Failed(task, judgement) => self.failed(task, judgement),
            Event::Building => self.activity = Activity::building(),
            Event::Skipped { solution, reason } => self.say(&format!(
                "{} {}: {}",
                paint(NOTICE, "skipped"),
                visible(solution),
                visible(reason)
            )),
            Event::Uncompiled(failure) => {
                self.say(&report::failure(&failure.name, &failure.judgement, None))
            }
            Event::Judging(tasks) => {
                let widths = tasks.iter().map(|task| task.name().chars().count());
                self.name_width = widths.max().unwrap_or(0).min(40);
                self.activity.stop();
                self.activity = Activity::bar(tasks.len());
            }
            Event::Judged(task, judgement) => self.judged(task, judgement),
        }
    }

    fn judged(&mut self, task: &Task, judgement: &Judgement) {
        let name = task.name();
        // What does not compile gets one report, and not a line for each case.
        if self.arguments.json {
            self.activity
                .suspend(|| println!("{}", record(task, judgement)));
        } else if judgement.compiler.is_none() {
            self.say(&console::case_line(&name, judgement, self.name_width));
        }
        self.activity.step();
        *self.passes.entry(task.solution.clone()).or_insert(true) &=
            judgement.verdict == Verdict::Accepted;
        *self.tally.entry(judgement.verdict).or_default() += 1;
        if judgement.verdict != Verdict::Accepted {
            self.failures.push(name.clone());
        } else if !judgement.excerpts.is_empty() {
            self.say(&report::excerpts(judgement).join("\n"));
        }
        self.slowest = self
            .slowest
            .take()
            .max(judgement.usage.map(|usage| (usage.time, name)));
    }

    fn failed(&mut self, task: &Task, judgement: &Judgement) {
        let folder = self
            .arguments
            .cases
            .as_ref()
            .map(|dir| format!("--cases={}", dir.display()));
        let flags = [self.arguments.build.flags(), folder.as_deref().as_slice()].concat();
        let rerun = judgement
            .usage
            .map(|_| report::rerun(&task.solution, task.part.as_deref(), &flags));
        let mut judgement = judgement.clone();
        // A report shows only the first few messages.
        if let Some(CompileError(messages)) =
            judgement.compiler.as_mut().filter(|_| self.arguments.full)
        {
            *messages = vec![messages.concat()];
        }
        self.reports
            .push(report::failure(&task.name(), &judgement, rerun.as_deref()));
    }

    pub fn finish(&mut self) {
        self.activity.stop();
        for report in &self.reports {
            self.say(&format!("\n{report}"));
        }
        let cases = self.tally.values().sum();
        let passed = self.tally.remove(&Verdict::Accepted).unwrap_or(0);
        let style = if passed == cases { GOOD } else { BAD };
        let mut summary = paint(
            style,
            format_args!("{passed} of {} passed", count(cases, "case")),
        );
        for (verdict, number) in &self.tally {
            summary += &format!(", {number} {}", verdict.code());
        }
        if let Some((time, name)) = &self.slowest {
            summary += &format!("; slowest: {name}, {} ms", time.as_millis());
        }
        // By now their own lines are off the screen.
        if cases > NAMED_FAILURES && !self.failures.is_empty() {
            let more = self.failures.len().saturating_sub(NAMED_FAILURES);
            self.failures.truncate(NAMED_FAILURES);
            self.failures
                .extend((more > 0).then(|| format!("and {more} more")));
            summary += &format!("\nfailed: {}", self.failures.join(", "));
        }
        if cases > 0 {
            self.say(&format!("\n{summary}"));
        }
    }
}

fn record(task: &Task, judgement: &Judgement) -> String {
    let record = Record {
        solution: &task.solution,
        case: task.part.as_deref(),
        verdict: judgement.verdict.code(),
        time_ms: judgement.usage.map(|usage| usage.time.as_millis()),
        memory_kib: judgement
            .usage
            .and_then(|usage| Some(usage.memory?.0 / 1024)),
    };
    serde_json::to_string(&record).expect("a record is plain data")
}
