//! Which seed and size each round of a search gets.

use crate::generation::Round;

pub const DEFAULT_MAX_SIZE: u32 = 20;
/// A longer search starts again from size 1, and does not dwell on each size for longer.
const SWEEP: u32 = 1000;
/// Unless the user sets the size, one derived round in so many is *long*: it grows on to this size.
const ROUNDS_PER_LONG: u32 = 8;
const LONG_SIZE: u32 = 400;

/// The rounds of a search. They come in sweeps, in each of which the sizes grow evenly from 1.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub seed: u64,
    pub runs: u32,
    pub max_size: Option<u32>,
}

impl Schedule {
    /// The size of the last round of a sweep, unless that round is long.
    pub fn size(self) -> u32 {
        self.max_size.unwrap_or(DEFAULT_MAX_SIZE)
    }

    /// The size to which long rounds grow. If there are none, it is the size of the others.
    pub fn long_size(self, is_derived: bool) -> u32 {
        if is_derived && self.max_size.is_none() {
            LONG_SIZE
        } else {
            self.size()
        }
    }

    /// How many rounds a sweep has, if there are to be at least so many sweeps.
    pub fn sweep(self, sweeps: u32) -> u32 {
        self.runs.div_ceil(sweeps).min(SWEEP)
    }

    pub fn round(self, index: u32, sweep: u32, long_size: u32) -> Round {
        let place = index % sweep;
        let progress = f64::from(place + 1) / f64::from(sweep);
        let usual = f64::from(self.size());
        // The first quarter has no long rounds, so that what a small input shows is found on one.
        let is_long =
            place.is_multiple_of(ROUNDS_PER_LONG) && progress > 0.25 && long_size > self.size();
        let size = if is_long {
            usual * (f64::from(long_size) / usual).powf(progress)
        } else {
            usual * progress
        };
        Round {
            seed: self.seed.wrapping_add(index.into()),
            size: size.ceil() as u32,
        }
    }
}
