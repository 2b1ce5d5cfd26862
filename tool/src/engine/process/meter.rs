//! Measures a running program, the time that it spends asleep or blocked included.
//!
//! A judge's clock runs while a program sleeps, so ours has to. It must stand still while the
//! program queues for a core or is paused, so the wall clock will not do. Instead the program's
//! state is sampled, and each sample stands for the tick before it.

use super::usage::{Bytes, Snapshot, State, Tick, Usage};
use std::time::{Duration, Instant};

/// How often a running program is measured. Its end is noticed at once.
pub const TICK: Duration = Duration::from_millis(10);

/// Where the platform cannot tell a sleeping program from one that has no core just now, it has
/// to stand still this long. Windows counts CPU time in steps of 16 ms.
const STANDSTILL: Duration = Duration::from_millis(100);

/// How a program gets its input. That decides which of its waits count as its own time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// From a file, so all of them count.
    Batch,
    /// From an interactor or a person, so only a sleep counts.
    Interactive,
}

#[derive(Debug, Default)]
pub struct Meter {
    cpu: Duration,
    asleep: Duration,
    standstill: Duration,
    peak: Option<Bytes>,
    last_sample: Option<Instant>,
}

impl Meter {
    /// `is_held_up` says that the program's output is coming as fast as we take it.
    pub fn record(&mut self, sample: Snapshot, is_held_up: bool, mode: Mode) -> Tick {
        let state = match sample.state {
            State::Idle if sample.cpu > self.cpu => State::Running,
            State::Idle | State::Writing if is_held_up => State::Running,
            state => state,
        };
        self.cpu = self.cpu.max(sample.cpu);
        self.peak = self.peak.max(sample.resident);
        let before = self.last_sample.replace(Instant::now());
        let idle = match state {
            State::Running => Duration::ZERO,
            // A longer gap means that this process was paused, or had no core.
            _ => before.map_or(TICK, |before| before.elapsed().min(2 * TICK)),
        };
        let tick = Tick { state, idle };
        self.count(tick, mode);
        tick
    }

    /// Adds what the samples have shown to what the system reports of the program itself.
    pub fn total(&self, reported: Usage) -> Usage {
        Usage {
            time: reported.time.max(self.cpu) + self.asleep,
            asleep: self.asleep,
            memory: reported.memory.max(self.peak),
        }
    }

    fn count(&mut self, tick: Tick, mode: Mode) {
        match (tick.state, mode) {
            (State::Waiting, _) | (State::Reading | State::Writing, Mode::Batch) => {
                self.asleep += tick.idle;
            }
            (State::Idle, Mode::Batch) => self.standstill += tick.idle,
            _ => self.standstill = Duration::ZERO,
        }
        if self.standstill >= STANDSTILL {
            self.asleep += std::mem::take(&mut self.standstill);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Mode::*, State::*, *};

    #[test]
    fn only_a_programs_own_waits_count() {
        let table: [(&[State], _, _); 7] = [
            (&[Waiting], Batch, 600),
            (&[Waiting, Running], Batch, 300),
            (&[Reading, Writing], Batch, 600),
            (&[Idle], Batch, 600),
            (&[Idle, Idle, Running], Batch, 0),
            (&[Reading, Writing, Idle], Interactive, 0),
            (&[Waiting, Reading], Interactive, 300),
        ];
        for (states, mode, asleep_ms) in table {
            let mut meter = Meter::default();
            for &state in states.iter().cycle().take(60) {
                let idle = Duration::from_millis(10);
                meter.count(Tick { state, idle }, mode);
            }
            assert_eq!(meter.asleep.as_millis(), asleep_ms, "{states:?}");
        }
    }
}
