//! Which input each round of a search gets, and how that yields to a slow reference.

use crate::generation::Round;
use crate::input::Scale;

pub const DEFAULT_MAX_SIZE: u32 = 20;
/// A longer search starts again from size 1, and does not dwell on each size for longer.
const SWEEP: u32 = 1000;
/// Unless the user sets the size, one derived round in so many is *long*: it grows on to this size.
const ROUNDS_PER_LONG: u32 = 8;
const LONG_SIZE: u32 = 400;
/// A reference that is slow at this size is not slow because of the size.
const TINY_SIZE: u32 = 3;

/// The rounds of a search. They come in sweeps, in each of which the sizes grow evenly from 1.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub seed: u64,
    pub runs: u32,
    pub max_size: Option<u32>,
}

/// The most that inputs are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ceiling {
    pub size: u32,
    pub long_size: u32,
    pub bits: u32,
}

impl Schedule {
    pub fn ceiling(self, is_derived: bool) -> Ceiling {
        let size = self.max_size.unwrap_or(DEFAULT_MAX_SIZE);
        let has_long_rounds = is_derived && self.max_size.is_none();
        Ceiling {
            size,
            long_size: if has_long_rounds { LONG_SIZE } else { 0 },
            bits: Scale::ALL_BITS,
        }
    }

    /// How many rounds a sweep has, if there are to be at least so many sweeps.
    pub fn sweep(self, sweeps: u32) -> u32 {
        self.runs.div_ceil(sweeps).min(SWEEP)
    }

    pub fn round(self, index: u32, sweep: u32, ceiling: Ceiling) -> Round {
        let place = index % sweep;
        let progress = f64::from(place + 1) / f64::from(sweep);
        // The first quarter has no long rounds, so that what a small input shows is found on one.
        let is_long = place.is_multiple_of(ROUNDS_PER_LONG)
            && progress > 0.25
            && ceiling.long_size > ceiling.size;
        let size = f64::from(ceiling.size)
            * if is_long {
                (f64::from(ceiling.long_size) / f64::from(ceiling.size)).powf(progress)
            } else {
                progress
            };
        Round {
            seed: self.seed.wrapping_add(index.into()),
            size: size.ceil() as u32,
        }
    }
}

impl Ceiling {
    pub fn min(self, other: Self) -> Self {
        Self {
            size: self.size.min(other.size),
            long_size: self.long_size.min(other.long_size),
            bits: self.bits.min(other.bits),
        }
    }

    /// A step below values of so many bits.
    pub fn below_bits(self, bits: u32) -> Self {
        let bits = bits.min(self.bits);
        Self {
            bits: bits.saturating_sub(1 + bits / 8).max(Scale::FEW_BITS),
            ..self
        }
    }

    /// A step below this size, unless it is tiny.
    pub fn below_size(self, size: u32) -> Option<Self> {
        let lower = size - size.div_ceil(4);
        if size > self.size {
            return Some(Self {
                long_size: lower,
                ..self
            });
        }
        (size > TINY_SIZE).then_some(Self {
            size: lower,
            long_size: 0,
            ..self
        })
    }
}
