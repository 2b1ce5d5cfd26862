//! Tries the readings of a format until one fits the samples.

use super::code::Code;
use super::outline::{Outline, Type, outline};
use super::symbols::{Block, blocks, kinds_in_prose};
use super::types::{self, Trial};
use anyhow::{Context, Result, anyhow, ensure};

/// The most combinations of forms that are tried: those of four tables.
const MAX_CHOICES: usize = 256;
/// A real format has a few dozen symbols.
const MAX_SYMBOLS: usize = 400;

/// The parts of a page that the code is written from.
#[derive(Debug)]
pub struct Statement<'a> {
    pub story: &'a str,
    pub constraints: &'a str,
    pub format: &'a str,
    pub samples: &'a [&'a str],
}

/// An error says in a few words why the page gives no code.
pub fn write(page: &Statement) -> Result<Code> {
    let blocks = blocks(page.format);
    let (main, bodies) = blocks
        .split_first()
        .context("its Input section has no format")?;
    ensure!(
        blocks.concat().len() <= MAX_SYMBOLS,
        "its format is too long"
    );
    let mut found = fitting(main, bodies, page.samples);
    let has_kinds = bodies.iter().any(|body| !body[0].is_name());
    if found.is_err() && !has_kinds {
        for prose in [page.format, page.story] {
            found = found.or_else(|error| with_kinds_in(prose, main, page.samples).ok_or(error));
        }
    }
    let mut outline = found?;
    let unbounded = types::choose(&mut outline, page.samples, page.constraints)?;
    Ok(Code::new(outline, unbounded))
}

/// The first outline that reads every sample.
fn fitting(main: &Block, bodies: &[Block], samples: &[&str]) -> Result<Outline> {
    let mut first_error = None;
    for outline in (0..MAX_CHOICES).map_while(|choice| outline(main, bodies, choice)) {
        match Trial::of(&outline, samples) {
            Ok(trial) if has_every_kind(&outline, &trial) => return Ok(outline),
            Ok(_) => {
                first_error.get_or_insert(anyhow!("a sample has a kind of query that it lacks"))
            }
            Err(error) => first_error.get_or_insert(error),
        };
    }
    Err(first_error.unwrap_or(anyhow!("its format is not understood")))
}

/// A kind that reads nothing looks like any number in prose. So beyond the last kind that reads
/// something, only as many are taken as the samples need.
fn with_kinds_in(prose: &str, main: &Block, samples: &[&str]) -> Option<Outline> {
    let kinds = kinds_in_prose(prose);
    let least = kinds.iter().rposition(|kind| kind.len() > 1)? + 1;
    (least..=kinds.len()).find_map(|count| fitting(main, &kinds[..count], samples).ok())
}

/// Whether the `match` has an arm for every kind in the samples.
fn has_every_kind(outline: &Outline, trial: &Trial) -> bool {
    let kind = outline
        .values
        .iter()
        .position(|value| value.rust_type == Type::Kind);
    kind.is_none_or(|kind| {
        trial
            .numbers(kind)
            .iter()
            .all(|number| outline.kinds.contains(number))
    })
}
