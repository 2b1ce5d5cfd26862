//! The passes that lower values.

use super::shrinker::{FEW, Shrinker, halves, magnitude, values};
use super::site::Site;
use crate::input::shape::{FieldId, FieldType, Input, Int, Value, letters};
use anyhow::Result;
use std::collections::BTreeSet;

/// A column is set to its target in parts down to this many halvings.
const HALVINGS: usize = 6;

fn set_all(input: &mut Input, sites: &[Site], new: impl Fn(Int) -> Int) {
    for site in sites {
        site.set(input, Value::Int(new(site.value)));
    }
}

impl Shrinker<'_> {
    fn set(&mut self, sites: &[Site], new: impl Fn(Int) -> Int) -> Result<bool> {
        self.attempt(|input| set_all(input, sites, new))
    }

    /// Lowers a group of equal values as far as it goes.
    fn lower(&mut self, sites: &[Site]) -> Result<bool> {
        let Site { field, value, .. } = sites[0];
        let domain = &self.domains()[field];
        let target = self.target(field);
        let modulus = domain
            .residue
            .as_ref()
            .and_then(|residue| residue.modulus.constant());
        let step = modulus.unwrap_or(1).max(1) * value.saturating_sub(target).signum();
        let distance = value.saturating_sub(target).checked_div(step).unwrap_or(0);
        // Bisection would miss a small value that fails where its neighbours pass.
        let tries = distance.min((FEW / values(self.best).len()).max(8) as Int);
        let nearest = || (0..tries).map(|steps| target + steps * step).collect();
        let smallest: Vec<Int> = domain.options.clone().unwrap_or_else(nearest);
        for lower in smallest.into_iter().chain([value.saturating_abs()]) {
            if magnitude(lower) < magnitude(value) && self.set(sites, |_| lower)? {
                return Ok(true);
            }
        }
        Ok(domain.options.is_none()
            && self.descend(distance, |input, steps| {
                set_all(input, sites, |_| value - steps * step)
            })?)
    }

    fn respell(&mut self, site: &Site, words: &[String]) -> Result<bool> {
        let mut changed = false;
        for word in words {
            let spelling = Value::Rows(letters(word).map(Value::Int).collect());
            changed |= self.attempt(|input| site.next().set(input, spelling))?;
        }
        Ok(changed)
    }

    pub fn lower_each(&mut self) -> Result<bool> {
        let mut changed = false;
        for field in self.shape().fields.ids() {
            let mut sites = self.sites(|own| own == field);
            let mut index = 0;
            while let Some(site) = sites.get(index).cloned() {
                let fell = match &self.domains()[field].words {
                    Some(words) => self.respell(&site, words)?,
                    None => self.lower(&[site])?,
                };
                if fell {
                    sites = self.sites(|own| own == field);
                    changed = true;
                }
                index += 1;
            }
        }
        Ok(changed)
    }

    /// Changes many values at once, which is quicker and keeps what holds between them.
    pub fn lower_together(&mut self) -> Result<bool> {
        let shape = self.shape();
        let free = Vec::from_iter(
            shape
                .fields
                .ids()
                .filter(|&field| !shape.is_count(field) && !shape.is_tag(field)),
        );
        let mut changed = false;
        for field in &free {
            changed |= self.lower_group(std::slice::from_ref(field))?;
        }
        for kind in [FieldType::Integer, FieldType::Letter] {
            let alike = Vec::from_iter(
                free.iter()
                    .copied()
                    .filter(|&field| shape[field].kind == kind),
            );
            changed |= alike.len() > 1 && self.lower_group(&alike)?;
        }
        Ok(changed)
    }

    fn lower_group(&mut self, group: &[FieldId]) -> Result<bool> {
        let target = self.target(group[0]);
        let is_own = |field| group.contains(&field);
        let mut changed = false;
        let sites = self.sites(is_own);
        for length in halves(sites.len() as Int)
            .take_while(|&length| length > 1)
            .take(HALVINGS)
        {
            for part in sites.chunks(length as usize) {
                changed |= self.set(part, |_| target)?;
            }
        }
        let sites = self.sites(is_own);
        let ranks = Vec::from_iter(BTreeSet::from_iter(sites.iter().map(|site| site.value)));
        let options = self.domains()[group[0]]
            .options
            .as_deref()
            .unwrap_or_default();
        let by_rank = |value| {
            let rank = ranks.partition_point(|&other| other < value);
            options.get(rank).copied().unwrap_or(target + rank as Int)
        };
        let least = ranks.first().copied().unwrap_or(target);
        changed |= self.set(&sites, by_rank)?
            || self.set(&sites, |value| {
                value.saturating_sub(least).saturating_add(target)
            })?
            || self.set(&sites, |value| value / 2)?
            || self.set(&sites, |value| value - value.signum())?;
        for &value in ranks.iter().take(FEW) {
            let mut equal = self.sites(is_own);
            equal.retain(|site| site.value == value);
            changed |= equal.len() > 1 && self.lower(&equal)?;
        }
        Ok(changed)
    }
}
