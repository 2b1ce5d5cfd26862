//! The smallest failing input so far, and the test that an edit has to pass to replace it.

use super::site::{self, Site};
use crate::input::generate::Generator;
use crate::input::rule::Domains;
use crate::input::shape::{FieldId, Input, Int, Shape, Value, hash};
use anyhow::Result;
use std::collections::HashSet;
use std::fmt;

/// Up to this many values are also swapped, and lowered in pairs.
pub const FEW: usize = 64;

pub struct Shrinker<'a> {
    pub generator: &'a Generator,
    pub best: &'a mut Input,
    pub tried: HashSet<Int>,
    pub fails: &'a mut dyn FnMut(&Input) -> Result<bool>,
    /// Called before each edit, to end the work.
    pub check: &'a dyn Fn() -> Result<()>,
}

impl fmt::Debug for Shrinker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Shrinker")
            .field("best", self.best)
            .finish_non_exhaustive()
    }
}

/// An input's values in reading order.
pub fn values(input: &[Value]) -> Vec<Int> {
    let mut all = vec![];
    for value in input {
        match value {
            Value::Int(value) => all.push(*value),
            Value::Rows(rows) => all.extend(values(rows)),
            Value::Absent => {}
        }
    }
    all
}

/// Orders values by their distance from zero, and the positive one first.
pub fn magnitude(value: Int) -> (u128, bool) {
    (value.unsigned_abs(), value < 0)
}

/// What is made smaller: first the number of values, then each in turn.
fn is_smaller(new: &[Int], old: &[Int]) -> bool {
    let in_turn = || {
        new.iter()
            .copied()
            .map(magnitude)
            .cmp(old.iter().copied().map(magnitude))
    };
    new.len().cmp(&old.len()).then_with(in_turn).is_lt()
}

/// `count`, and then its halves down to 1.
pub fn halves(count: Int) -> impl Iterator<Item = Int> {
    let half = |count: &Int| (*count > 1).then(|| count - count / 2);
    std::iter::successors(Some(count), half).filter(|&count| count > 0)
}

impl<'a> Shrinker<'a> {
    pub fn shape(&self) -> &'a Shape {
        &self.generator.shape
    }

    pub fn domains(&self) -> &'a Domains {
        &self.generator.plan.domains
    }

    /// Keeps what `edit` makes of the best input, if that is smaller and still fails.
    pub fn attempt(&mut self, edit: impl FnOnce(&mut Input)) -> Result<bool> {
        (self.check)()?;
        let mut wishes = self.best.clone();
        edit(&mut wishes);
        let Some(input) = self.generator.nearest(&wishes) else {
            return Ok(false);
        };
        let new = values(&input);
        let is_better = is_smaller(&new, &values(self.best))
            && self.tried.insert(hash(new))
            && (self.fails)(&input)?;
        if is_better {
            *self.best = input;
        }
        Ok(is_better)
    }

    pub fn sites(&self, is_wanted: impl Fn(FieldId) -> bool) -> Vec<Site> {
        site::all(self.shape(), self.best, is_wanted)
    }

    /// The allowed value that is nearest to zero.
    pub fn target(&self, field: FieldId) -> Int {
        let range = self.domains()[field].range;
        0.clamp(range.least, range.most)
    }

    /// Finds by bisection the most, up to `most`, that `edit` can do. Returns whether that is any.
    pub fn descend(&mut self, most: Int, edit: impl Fn(&mut Input, Int)) -> Result<bool> {
        let mut done = 0;
        for more in halves(most) {
            if more <= most - done && self.attempt(|input| edit(input, done + more))? {
                done += more;
            }
        }
        Ok(done > 0)
    }
}
