//! Relays what a solution and an interactor say, and stops them when both only wait.

use super::excerpt::{Detail, Excerpt, Line, Subject};
use super::ruling::Ruling;
use crate::engine::process::{Cutoff, Limits, OUTPUT_LIMIT, Outcome, Process, State, Tick, locked};
use anyhow::Result;
use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// Where the platform cannot tell that the interactor is reading, this much idleness says so.
const PROBABLY_READING: Duration = Duration::from_millis(500);

/// A conversation is cut off when one silence lasts this multiple of the time limit.
const WAIT_FACTOR: u32 = 3;

/// A conversation is cut off when its silences add up to this multiple of the time limit.
const TALK_FACTOR: u32 = 10;

const TRANSCRIPT_LINES: usize = 8;
const FULL_TRANSCRIPT_LINES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Solution,
    Interactor,
}

#[derive(Debug, Default)]
pub struct Conversation {
    /// The start of each of the last lines. An unfinished one lacks its newline.
    lines: VecDeque<(Side, Vec<u8>)>,
    /// Bytes from the solution, and from both sides.
    printed: u64,
    traffic: u64,
    /// How many lines to keep.
    room: usize,
    solution_ended: bool,
    /// The interactor's stdin, once all that the solution said has gone into it.
    exhausted: Option<PipeWriter>,
    interactor_is_busy: bool,
    /// The interactor asked for more than the solution said.
    pub hung_up: bool,
    /// The interactor has ended without accepting.
    rejected: bool,
}

/// A running program, with the ends of its stdin and stdout.
type Party = (Process, PipeWriter, PipeReader);

/// Copies what `speaker` says until it ends, and returns the listener's pipe still open.
fn relay(
    shared: &Mutex<Conversation>,
    speaker: Side,
    mut from: PipeReader,
    mut to: PipeWriter,
) -> PipeWriter {
    let mut buffer = [0; 8192];
    loop {
        match from.read(&mut buffer) {
            Ok(read @ 1..) => {
                locked(shared).record(speaker, &buffer[..read]);
                // If the listener has gone, the speaker is still heard out.
                let _ = to.write_all(&buffer[..read]);
            }
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            _ => return to,
        }
    }
}

impl Conversation {
    pub fn new(detail: Detail) -> Self {
        let room = if detail == Detail::Full {
            FULL_TRANSCRIPT_LINES
        } else {
            TRANSCRIPT_LINES
        };
        Self {
            room,
            ..Self::default()
        }
    }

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
            .take(self.room + 1)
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
            .drain(..self.lines.len().saturating_sub(self.room));
    }

    pub fn transcript(&self, detail: Detail) -> Excerpt {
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
            .map(|(side, line)| Line::new(label(*side), line.trim_ascii_end(), detail));
        Excerpt {
            subject: Subject::Transcript,
            lines: lines.collect(),
            continues: false,
        }
    }
}

/// Runs both to their ends, and returns the solution's outcome and then the interactor's.
pub fn converse(
    solution: Party,
    interactor: Party,
    limits: Limits,
    shared: &Mutex<Conversation>,
) -> Result<(Outcome, Outcome)> {
    let (solution, to_solution, from_solution) = solution;
    let (interactor, to_interactor, from_interactor) = interactor;
    let patience = (limits.time * WAIT_FACTOR).max(Duration::from_secs(1));
    thread::scope(|scope| {
        scope.spawn(|| {
            let pipe = relay(shared, Side::Solution, from_solution, to_interactor);
            let mut conversation = locked(shared);
            conversation.exhausted = Some(pipe).filter(|_| !conversation.hung_up);
        });
        let replies = scope.spawn(|| relay(shared, Side::Interactor, from_interactor, to_solution));
        let interactor = scope.spawn(move || {
            let outcome = interactor.wait(watch_interactor(shared, patience));
            let mut conversation = locked(shared);
            conversation.rejected = !outcome
                .as_ref()
                .is_ok_and(|outcome| Ruling::of(outcome) == Ruling::Accepted);
            conversation.interactor_is_busy = false;
            drop(conversation);
            drop(replies.join()); // Only now does the solution see the end of its input.
            outcome
        });
        let solution = solution.wait(watch_solution(shared, limits));
        locked(shared).solution_ended = true;
        Ok((
            solution?,
            interactor
                .join()
                .expect("waiting for a process does not panic")?,
        ))
    })
}

fn watch_solution(
    shared: &Mutex<Conversation>,
    limits: Limits,
) -> impl FnMut(Tick) -> Option<Cutoff> {
    let mut traffic = 0;
    let mut silence = Duration::ZERO;
    let mut all_silences = Duration::ZERO;
    move |tick| {
        let conversation = locked(shared);
        if conversation.traffic != traffic {
            traffic = conversation.traffic;
            silence = Duration::ZERO;
        } else if !conversation.interactor_is_busy {
            silence += tick.idle;
            all_silences += tick.idle;
        }
        if conversation.rejected {
            Some(Cutoff::Rejected)
        } else if conversation.printed > OUTPUT_LIMIT.0 {
            Some(Cutoff::Output)
        } else if silence > limits.time * WAIT_FACTOR || all_silences > limits.time * TALK_FACTOR {
            Some(Cutoff::Stalled)
        } else {
            None
        }
    }
}

fn watch_interactor(
    shared: &Mutex<Conversation>,
    patience: Duration,
) -> impl FnMut(Tick) -> Option<Cutoff> {
    let mut idle = Duration::ZERO;
    let mut was_exhausted = false;
    move |tick| {
        let mut conversation = locked(shared);
        conversation.interactor_is_busy = tick.state == State::Running;
        if conversation.solution_ended {
            idle += tick.idle;
            // The state counts only if it was taken after the last of the words had arrived.
            let wants_more = was_exhausted
                && (tick.state == State::Reading
                    || (tick.state == State::Idle && idle > PROBABLY_READING));
            was_exhausted = conversation.exhausted.is_some();
            if wants_more || idle > patience {
                conversation.hung_up = true;
                conversation.exhausted = None;
            }
        }
        (idle > patience * 2).then_some(Cutoff::Stalled)
    }
}
