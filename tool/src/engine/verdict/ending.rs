//! Reads a verdict from the way a program ended, whatever its output.

use super::judgement::{Judgement, Verdict};
use crate::engine::process::{self, Cutoff, Ending, Limits, OUTPUT_LIMIT, Outcome};
use crate::engine::program::{Dialect, Program};
use crate::engine::text;
use std::path::Path;

/// What was wrong with a run, if anything. `limits` are those for an optimised program.
pub fn fault(program: &Program, outcome: &Outcome, limits: Limits) -> Option<Judgement> {
    let fault = fault_within(program, outcome, program.limits(limits))?;
    Some(match (fault.verdict, program.dialect) {
        (Verdict::TimeLimit, Dialect::Debug)
            if outcome.ending != Ending::Stopped(Cutoff::Stalled)
                && outcome.usage.asleep <= limits.time =>
        {
            let reason = format!(
                "unfinished after {} ms, but a --debug build is far slower than the judge's",
                outcome.usage.time.as_millis()
            );
            Judgement::new(Verdict::InternalError, reason)
                .hinting("leave out --debug to judge its speed")
        }
        (Verdict::RuntimeError, Dialect::Plain)
            if panic_site(&outcome.stderr_text())
                .is_some_and(|(site, _)| !is_in(site, &program.source)) =>
        {
            fault.hinting("--debug names the line of the solution that led there")
        }
        _ => fault,
    })
}

fn fault_within(program: &Program, outcome: &Outcome, limits: Limits) -> Option<Judgement> {
    let usage = outcome.usage;
    let crash = crash(program, outcome);
    let (verdict, reason) = match outcome.ending {
        // A stack that overflows has also passed the usual memory limit, but this is the cause.
        _ if crash.as_deref() == Some(STACK_OVERFLOW) => (
            Verdict::RuntimeError,
            format!("{STACK_OVERFLOW}, with a stack of {}", limits.stack),
        ),
        _ if usage.memory > Some(limits.memory) => (
            Verdict::MemoryLimit,
            format!("over the memory limit of {}", limits.memory),
        ),
        Ending::Stopped(Cutoff::Output) => (
            Verdict::OutputLimit,
            format!("printed more than {OUTPUT_LIMIT}"),
        ),
        _ if usage.time > limits.time => return Some(too_slow(outcome, limits)),
        Ending::Stopped(Cutoff::Stalled) => (
            Verdict::TimeLimit,
            "it and the interactor wait for each other".into(),
        ),
        Ending::Signalled(SIGKILL) => (
            Verdict::InternalError,
            "killed from outside, as when the machine runs out of memory".into(),
        ),
        _ => (Verdict::RuntimeError, crash?),
    };
    Some(Judgement::new(verdict, reason))
}

fn too_slow(outcome: &Outcome, limits: Limits) -> Judgement {
    let was_stopped = matches!(outcome.ending, Ending::Stopped(_));
    let how_far = if was_stopped {
        "stopped, well over"
    } else {
        "over"
    };
    let mut reason = format!("{how_far} the time limit of {} ms", limits.time.as_millis());
    // A sample or two may find any program waiting.
    if outcome.usage.asleep > outcome.usage.time / 10 {
        reason += &format!(
            "; asleep or blocked for {} ms",
            outcome.usage.asleep.as_millis()
        );
    }
    Judgement {
        near_miss: !was_stopped,
        ..Judgement::new(Verdict::TimeLimit, reason)
    }
}

const SIGKILL: i32 = 9;
const STACK_OVERFLOW: &str = "stack overflow";

/// Names the cause of an unsuccessful end that was the program's own doing.
fn crash(program: &Program, outcome: &Outcome) -> Option<String> {
    let status = match outcome.ending {
        Ending::Exited(0) | Ending::Stopped(_) => return None,
        // Windows reports a crash as a status with the top bit set.
        Ending::Exited(code @ ..0) => format!("exit status {code:#x}"),
        Ending::Exited(code) => format!("exit status {code}"),
        Ending::Signalled(signal) => format!("killed by {}", process::signal_name(signal)),
    };
    let stderr = outcome.stderr_text();
    if let Some(line) = stderr
        .lines()
        .find(|line| line.contains("has overflowed its stack"))
    {
        // Another thread has the stack that it was spawned with.
        let place = if line.contains("'main'") {
            ""
        } else {
            " in a spawned thread"
        };
        return Some(format!("{STACK_OVERFLOW}{place}"));
    }
    let Some((site, message)) = panic_site(&stderr) else {
        return Some(status);
    };
    // A dependency's path is long, and only its end tells anything.
    let registry = site
        .split_once("registry")
        .and_then(|(_, rest)| rest.splitn(4, ['/', '\\']).nth(3));
    let library = site
        .split_once("/library/")
        .filter(|_| site.contains("rustc") || site.contains("rustlib"))
        .map(|(_, rest)| rest);
    let frames = stderr
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("at "));
    let caller = frames
        .map(|frame| frame.trim_start_matches("./"))
        .find(|frame| is_in(frame, &program.source) && !is_in(site, &program.source));
    let caller = caller
        .map(|frame| format!("; called from {frame}"))
        .unwrap_or_default();
    Some(format!(
        "panicked at {} {}{caller}",
        registry.or(library).unwrap_or(site),
        text::clip(message, 100)
    ))
}

/// The place and the message of the first panic. A second one only reports that a thread died.
fn panic_site(stderr: &str) -> Option<(&str, &str)> {
    let mut lines = stderr.lines();
    let site = lines.find_map(|line| {
        Some(
            line.split_once("thread '")?
                .1
                .split_once(" panicked at ")?
                .1,
        )
    })?;
    Some((site, lines.next().unwrap_or_default()))
}

/// Whether a place such as `src/bin/a.rs:3:5` is in this file.
fn is_in(place: &str, file: &Path) -> bool {
    file.ends_with(
        place
            .trim_end_matches(|c: char| c == ':' || c.is_ascii_digit())
            .trim_start_matches(".\\"),
    )
}
