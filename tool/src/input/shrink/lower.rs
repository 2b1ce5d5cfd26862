//! The passes that move values towards zero, and letters towards the start of their alphabet.
//!
//! A failure often depends on how values compare, so that no one of them can change alone. Values
//! are therefore lowered in groups first, and one at a time afterwards.

use super::shrinker::{FEW, Shrinker, halves, magnitude, values};
use super::site::Site;
use crate::input::generate::spell;
use crate::input::shape::{FieldId, FieldType, Input, Int};
use anyhow::Result;
use std::collections::BTreeSet;

/// A group of values is set to its target all at once, then in halves, then in quarters, and so
/// on for this many rounds.
const HALVINGS: usize = 6;

fn set_all(input: &mut Input, sites: &[Site], new: impl Fn(Int) -> Int) {
    for site in sites {
        site.set(input, new(site.value));
    }
}

impl Shrinker<'_> {
    /// Attempts to replace the value at each of `sites` by what `new` makes of it.
    fn attempt_all(&mut self, sites: &[Site], new: impl Fn(Int) -> Int) -> Result<bool> {
        self.attempt(|input| set_all(input, sites, new))
    }

    /// Lowers every value of the input, one at a time.
    pub fn lower_each(&mut self) -> Result<bool> {
        let mut changed = false;
        for field in self.shape.fields.ids() {
            changed |= self.at_each_site(field, Self::lower_one)?;
        }
        Ok(changed)
    }

    /// Lowers one value. A word from a list, such as `Yes` or `No`, is tried as each word of the list.
    fn lower_one(&mut self, site: Site) -> Result<bool> {
        let Some(words) = &self.domains[site.field].words else {
            return self.lower_equal(&[site]);
        };
        let mut changed = false;
        for word in words {
            // The site holds the word's length, and the letters come next.
            changed |= self.attempt(|input| site.replace(input, 1, spell(word)))?;
        }
        Ok(changed)
    }

    /// Lowers values that are equal as far as they will go, and keeps them equal.
    fn lower_equal(&mut self, sites: &[Site]) -> Result<bool> {
        let Site { field, value, .. } = sites[0];
        let domain = &self.domains[field];
        let target = self.target(field);
        let excess = value.saturating_sub(target);
        // A value that has to be odd, for example, moves in steps of 2.
        let modulus = domain
            .residue
            .as_ref()
            .and_then(|residue| residue.modulus.constant());
        let step = modulus.unwrap_or(1).max(1) * excess.signum();
        let distance = excess.checked_div(step).unwrap_or(0);
        // If only the multiples of 7 fail, bisection from 700 may never find 7. So the smallest
        // values are tried in turn first, and more of them where the input is short.
        let tries = distance.min((FEW / values(self.best).len()).max(8) as Int);
        let smallest = match &domain.options {
            Some(options) => options.clone(),
            None => (0..tries).map(|steps| target + steps * step).collect(),
        };
        for lower in smallest.into_iter().chain([value.saturating_abs()]) {
            if magnitude(&lower) < magnitude(&value) && self.attempt_all(sites, |_| lower)? {
                return Ok(true);
            }
        }
        if domain.options.is_some() {
            return Ok(false);
        }
        self.descend(distance, |input, steps| {
            set_all(input, sites, |_| value - steps * step)
        })
    }

    /// Lowers the values of each field as a group, then all integers, and then all letters. Sizes
    /// and kinds of query are left alone, since they decide what else the input holds.
    pub fn lower_together(&mut self) -> Result<bool> {
        let shape = self.shape;
        let free = self.fields(|field| !shape.is_count(field) && !shape.is_branched_on(field));
        let mut changed = false;
        for &field in &free {
            changed |= self.lower_group(&[field])?;
        }
        for kind in [FieldType::Integer, FieldType::Letter] {
            let mut alike = free.clone();
            alike.retain(|&field| shape[field].kind == kind);
            changed |= alike.len() > 1 && self.lower_group(&alike)?;
        }
        Ok(changed)
    }

    /// Lowers many values of the fields in `group` with each edit.
    fn lower_group(&mut self, group: &[FieldId]) -> Result<bool> {
        let target = self.target(group[0]);
        let mut changed = false;
        let sites = self.sites(group);
        for length in halves(sites.len() as Int).into_iter().take(HALVINGS) {
            for part in sites.chunks(length as usize) {
                changed |= length > 1 && self.attempt_all(part, |_| target)?;
            }
        }

        // These edits keep the order of the values. With a target of 1, `50 20 90` becomes its
        // ranks `2 1 3`, or is shifted to `31 1 71`, or is halved, or loses 1 from each value.
        let sites = self.sites(group);
        let distinct = Vec::from_iter(BTreeSet::from_iter(sites.iter().map(|site| site.value)));
        let options = self.domains[group[0]]
            .options
            .as_deref()
            .unwrap_or_default();
        let by_rank = |value| {
            let rank = distinct.partition_point(|&other| other < value);
            options.get(rank).copied().unwrap_or(target + rank as Int)
        };
        let least = distinct.first().copied().unwrap_or(target);
        changed |= self.attempt_all(&sites, by_rank)?
            || self.attempt_all(&sites, |value| {
                value.saturating_sub(least).saturating_add(target)
            })?
            || self.attempt_all(&sites, |value| value / 2)?
            || self.attempt_all(&sites, |value| value - value.signum())?;

        // A failure that needs a duplicate, as in `7 3 7`, survives only if both 7s fall together.
        for &value in distinct.iter().take(FEW) {
            let mut equal = self.sites(group);
            equal.retain(|site| site.value == value);
            changed |= equal.len() > 1 && self.lower_equal(&equal)?;
        }
        Ok(changed)
    }
}
