//! Judges a conversation between a solution and an interactor.
//!
//! Everything passes through this process. That gives the transcript, and it settles who
//! is to blame: neither side sees the other's pipe close until we know who ended first.

use super::ending::{fault, helper_fault, rejection};
use super::excerpt::{Excerpt, Line, Subject};
use super::judgement::{Judgement, Verdict};
use crate::engine::layout::Role;
use crate::engine::process::{Cutoff, Ending, Limits, OUTPUT_LIMIT, Outcome, Process, WAIT_FACTOR};
use crate::engine::program::Program;
use anyhow::Result;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// How long the interactor has to finish before it is shown that the solution has gone.
/// One that crashes in that time has crashed on its own.
const GRACE: Duration = Duration::from_millis(100);

/// A conversation that never falls silent is cut off at this multiple of the time limit.
const TALK_FACTOR: u32 = 10;

const TRANSCRIPT_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Solution,
    Interactor,
}

#[derive(Default)]
struct Conversation {
    /// The start of each of the last lines. An unfinished one lacks its newline.
    lines: VecDeque<(Side, Vec<u8>)>,
    /// Bytes from the solution, and from both sides.
    printed: u64,
    traffic: u64,
    /// The interactor was still running when its stdin was closed.
    hung_up: bool,
    /// The interactor ended, without accepting, while the solution still ran.
    rejected: bool,
}

struct Shared(Mutex<Conversation>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Conversation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies what `speaker` says until it ends, and returns the listener's pipe still open.
    fn relay(&self, speaker: Side, mut from: ChildStdout, mut to: ChildStdin) -> ChildStdin {
        let mut buffer = [0; 8192];
        while let Ok(read @ 1..) = from.read(&mut buffer) {
            self.lock().record(speaker, &buffer[..read]);
            // If the listener has gone, the speaker is still heard out.
            let _ = to.write_all(&buffer[..read]);
        }
        to
    }
}

impl Conversation {
    fn record(&mut self, speaker: Side, bytes: &[u8]) {
        self.traffic += bytes.len() as u64;
        self.printed += if speaker == Side::Solution {
            bytes.len() as u64
        } else {
            0
        };
        let last: Vec<_> = bytes
            .split_inclusive(|&byte| byte == b'\n')
            .rev()
            .take(TRANSCRIPT_LINES + 1)
            .collect();
        for part in last.into_iter().rev() {
            match self.lines.back_mut() {
                Some((side, line)) if *side == speaker && !line.ends_with(b"\n") => {
                    line.truncate(512);
                    line.extend(part);
                }
                _ => self.lines.push_back((speaker, part.to_vec())),
            }
        }
        self.lines
            .drain(..self.lines.len().saturating_sub(TRANSCRIPT_LINES));
    }

    fn transcript(&self) -> Excerpt {
        let label = |side| {
            if side == Side::Solution {
                "you"
            } else {
                "judge"
            }
        };
        let lines = self
            .lines
            .iter()
            .map(|(side, line)| Line::new(label(*side), line.trim_ascii_end()));
        Excerpt {
            subject: Subject::Transcript,
            lines: lines.collect(),
            continues: false,
        }
    }
}

/// Each program comes with its limits.
pub fn judge(
    solution: (&Program, Limits),
    interactor: (&Program, Limits),
    input: &Path,
) -> Result<Judgement> {
    let spawn = |(program, limits): (&Program, Limits), argument: Option<&Path>| {
        let mut command = program.command();
        command
            .args(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        Process::spawn(command, limits)
    };
    let (limits, helper_limits) = (solution.1, interactor.1);
    let shared = Shared(Mutex::default());
    let (solution, interactor) = converse(
        spawn(solution, None)?,
        spawn(interactor, Some(input))?,
        limits,
        &shared,
    )?;

    let conversation = shared.lock();
    let own_fault = if conversation.rejected {
        None
    } else {
        fault(&solution, limits)
    };
    let broken = || helper_fault(Role::Interactor, &interactor, helper_limits);
    let stalled = solution.ending == Ending::Stopped(Cutoff::Waiting);
    let mut judgement = match (interactor.ending, own_fault) {
        // It did not even notice the end of its input, so it was not waiting for the solution.
        (Ending::Stopped(_), fault) if stalled || fault.is_none() => broken(),
        (_, Some(fault)) if stalled => fault.hinting(
            "if both wait, one has not flushed, or reads too far ahead, as `read_value!` does",
        ),
        (_, Some(fault)) => fault,
        (Ending::Exited(0), None) => Judgement::accepted(),
        (Ending::Exited(1), None) => rejection(Role::Interactor, &interactor.stderr, None)?,
        (_, None) if conversation.hung_up => Judgement::new(
            Verdict::WrongAnswer,
            "it ended while the interactor was still reading",
        ),
        (_, None) => broken(),
    };
    if judgement.verdict != Verdict::Accepted {
        judgement.excerpts.insert(0, conversation.transcript());
    }
    Ok(judgement.of_run(&solution))
}

/// Runs both to their ends, and returns the solution's outcome and then the interactor's.
fn converse(
    mut solution: Process,
    mut interactor: Process,
    limits: Limits,
    shared: &Shared,
) -> Result<(Outcome, Outcome)> {
    let (to_solution, from_solution) = solution.pipes();
    let (to_interactor, from_interactor) = interactor.pipes();
    let solution_ended = &OnceLock::<Instant>::new();
    let (interactor_running, interactor_ended) = mpsc::channel::<()>();
    let patience = (limits.time * WAIT_FACTOR).max(Duration::from_secs(1));
    thread::scope(|scope| {
        let queries = scope.spawn(|| shared.relay(Side::Solution, from_solution, to_interactor));
        let replies = scope.spawn(|| shared.relay(Side::Interactor, from_interactor, to_solution));
        let interactor = scope.spawn(move || {
            let overdue = |_| {
                solution_ended
                    .get()
                    .filter(|ended| ended.elapsed() > patience)
                    .map(|_| Cutoff::Waiting)
            };
            let outcome = interactor.wait(overdue);
            let accepted = outcome.as_ref().is_ok_and(Outcome::succeeded);
            shared.lock().rejected = !accepted && solution_ended.get().is_none();
            drop(interactor_running);
            drop(replies.join()); // Only now does the solution see the end of its input.
            outcome
        });

        let (mut traffic, mut last_heard) = (0, Duration::ZERO);
        let solution = solution.wait(|waited| {
            let conversation = shared.lock();
            if conversation.traffic != traffic {
                (traffic, last_heard) = (conversation.traffic, waited);
            }
            let silent = waited.saturating_sub(last_heard) > limits.time * WAIT_FACTOR;
            if conversation.rejected {
                Some(Cutoff::Rejected)
            } else if conversation.printed > OUTPUT_LIMIT.0 {
                Some(Cutoff::Output)
            } else if silent || waited > limits.time * TALK_FACTOR {
                Some(Cutoff::Waiting)
            } else {
                None
            }
        });
        solution_ended.get_or_init(Instant::now);
        let to_interactor = queries.join();
        if interactor_ended.recv_timeout(GRACE) == Err(mpsc::RecvTimeoutError::Timeout) {
            shared.lock().hung_up = true;
        }
        drop(to_interactor);
        Ok((
            solution?,
            interactor
                .join()
                .expect("waiting for a process does not panic")?,
        ))
    })
}
