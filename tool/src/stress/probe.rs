//! Whether a generator follows its seed.

use super::schedule::Schedule;
use crate::engine::verdict::identical;
use crate::generation::{Inputs, Round};
use anyhow::Result;

/// At this size, so many seeds do not all give one input by chance.
const SIZE: u32 = 10;
const SEEDS: u64 = 16;

/// A way in which a generator does not follow its seed.
#[derive(Debug)]
pub enum SeedFault {
    Constant { size: u32 },
    Unrepeatable,
}

/// Tries a few seeds at a small size.
pub fn probe(generator: &Inputs, schedule: Schedule) -> Result<Option<SeedFault>> {
    let size = schedule.size().min(SIZE);
    let input = |offset| {
        generator.make(Round {
            seed: schedule.seed.wrapping_add(offset),
            size,
        })
    };
    let first = input(0)?;
    if !identical(&input(0)?, &first)? {
        return Ok(Some(SeedFault::Unrepeatable));
    }
    for offset in 1..SEEDS {
        if !identical(&input(offset)?, &first)? {
            return Ok(None);
        }
    }
    Ok(Some(SeedFault::Constant { size }))
}
