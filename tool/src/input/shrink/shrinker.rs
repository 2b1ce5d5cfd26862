//! Holds the smallest failing input so far, and decides whether an edit of it takes its place.
//!
//! One input is smaller than another if it has fewer values. Between inputs of one length, the
//! first value that differs decides. Every edit that is kept makes the input smaller in this
//! order, so shrinking always ends.

use super::site::{Site, sites_in};
use crate::input::generate::{Caps, Generator};
use crate::input::rule::Domains;
use crate::input::shape::{FieldId, Input, Int, ROOT, Shape, Value, hash};
use anyhow::Result;
use std::collections::HashSet;

/// The most values on which a costly edit is tried, such as one for every pair of values.
pub const FEW: usize = 64;

pub struct Shrinker<'a> {
    pub generator: &'a Generator,
    pub shape: &'a Shape,
    pub domains: &'a Domains,
    /// The smallest failing input so far.
    pub best: &'a mut Input,
    /// The hashes of the inputs that `fails` has been run on, so that none is run twice.
    pub tried: HashSet<Int>,
    pub fails: &'a mut dyn FnMut(&Input) -> Result<bool>,
    /// This is called before each edit, and ends the work by returning an error, as at a deadline.
    pub check: &'a dyn Fn() -> Result<()>,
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

/// A sort key that puts simpler values first: 0, 1, -1, 2, -2 and so on.
pub fn magnitude(value: &Int) -> (u128, bool) {
    (value.unsigned_abs(), *value < 0)
}

fn is_smaller(new: &[Int], old: &[Int]) -> bool {
    if new.len() != old.len() {
        return new.len() < old.len();
    }
    new.iter().map(magnitude).lt(old.iter().map(magnitude))
}

/// `count` and its halves, rounded up, down to 1. For 10, they are 10, 5, 3, 2 and 1.
pub fn halves(mut count: Int) -> Vec<Int> {
    let mut all = vec![];
    while count > 1 {
        all.push(count);
        count -= count / 2;
    }
    if count == 1 {
        all.push(1);
    }
    all
}

impl Shrinker<'_> {
    /// Applies `edit` to a copy of the best input, and keeps the nearest valid input if that is
    /// smaller and still fails. Returns whether it was kept.
    pub fn attempt(&mut self, edit: impl FnOnce(&mut Input)) -> Result<bool> {
        (self.check)()?;
        let mut hints = self.best.clone();
        edit(&mut hints);
        let Some(input) = self.generator.nearest(&hints, Caps::default()) else {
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

    /// Finds by bisection the greatest amount, up to `most`, by which `edit` can change the input
    /// so that it still fails. Returns whether any change was kept.
    pub fn descend(&mut self, most: Int, edit: impl Fn(&mut Input, Int)) -> Result<bool> {
        let mut done = 0;
        for more in halves(most) {
            if more <= most - done && self.attempt(|input| edit(input, done + more))? {
                done += more;
            }
        }
        Ok(done > 0)
    }

    pub fn fields(&self, is_wanted: impl Fn(FieldId) -> bool) -> Vec<FieldId> {
        self.shape
            .fields
            .ids()
            .filter(|&field| is_wanted(field))
            .collect()
    }

    /// The sites of `fields` in the best input, in reading order.
    pub fn sites(&self, fields: &[FieldId]) -> Vec<Site> {
        sites_in(self.shape, fields, ROOT, self.best, &[])
    }

    /// Runs `pass` on each site of a field in turn, and returns whether it ever changed the input.
    pub fn at_each_site(
        &mut self,
        field: FieldId,
        pass: fn(&mut Self, Site) -> Result<bool>,
    ) -> Result<bool> {
        let mut changed = false;
        let mut sites = self.sites(&[field]);
        let mut index = 0;
        while let Some(site) = sites.get(index) {
            // A change may move or remove the later sites, so they are looked up again.
            if pass(self, site.clone())? {
                sites = self.sites(&[field]);
                changed = true;
            }
            index += 1;
        }
        Ok(changed)
    }

    /// The value that a field is lowered towards: the one in its range that is nearest to zero.
    pub fn target(&self, field: FieldId) -> Int {
        let range = self.domains[field].range;
        0.clamp(range.least, range.most)
    }
}
