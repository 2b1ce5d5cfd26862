//! Makes a failing input smaller, until no element can go and no value can fall.
//!
//! An edit need not be valid. It is handed to the generator as wishes, so that lengths follow
//! and values stay within their limits, and it counts only if the result obeys every rule.

mod drop;
mod site;

use super::Model;
use super::expr::{Int, hash, letters};
use super::generate::{self, MAX_VALUES, Manner};
use super::shape::{FieldId, Kind};
use super::value::{Input, Value};
use anyhow::Result;
use site::Site;
use std::collections::{BTreeSet, HashSet};

/// Up to this many values are also swapped, and lowered in pairs.
const FEW: usize = 64;

struct Shrinker<'a> {
    model: &'a Model,
    best: &'a mut Input,
    tried: HashSet<Int>,
    fails: &'a mut dyn FnMut(&str) -> Result<bool>,
    /// Called before each edit, to end the work.
    check: &'a dyn Fn() -> Result<()>,
}

impl Model {
    /// `fails` judges an input's text. If it or `check` ends the work with an error, `input`
    /// is the smallest so far.
    pub fn shrink(
        &self,
        input: &mut Input,
        fails: &mut dyn FnMut(&str) -> Result<bool>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let mut shrinker = Shrinker {
            model: self,
            best: input,
            tried: HashSet::new(),
            fails,
            check,
        };
        loop {
            while shrinker.drop_rows()? || shrinker.drop_and_raise()? {}
            if !shrinker.lower_together()? & !shrinker.lower_each()? && !shrinker.rearrange()? {
                return Ok(());
            }
        }
    }
}

/// What is made smaller: first the number of values, then each in turn, towards zero.
fn weight(input: &Input) -> (usize, Vec<(u128, bool)>) {
    fn gather(values: &[Value], all: &mut Vec<(u128, bool)>) {
        for value in values {
            match value {
                Value::Int(value) => all.push((value.unsigned_abs(), *value < 0)),
                Value::Rows(rows) => gather(rows, all),
                Value::Absent => {}
            }
        }
    }
    let mut all = vec![];
    gather(input, &mut all);
    (all.len(), all)
}

fn count(values: &[Value]) -> usize {
    let one = |value: &Value| {
        if let Value::Rows(rows) = value {
            count(rows)
        } else {
            1
        }
    };
    values.iter().map(one).sum()
}

/// `count`, and then its halves down to 1.
fn halves(count: Int) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(count), |count| {
        Some((count + 1) / 2).filter(|half| half < count)
    })
    .filter(|&count| count > 0)
}

impl Shrinker<'_> {
    /// Keeps what `edit` makes of the best input, if that is smaller and still fails.
    fn attempt(&mut self, edit: impl FnOnce(&mut Input)) -> Result<bool> {
        (self.check)()?;
        let (Model { shape, rules, .. }, mut wishes) = (self.model, self.best.clone());
        edit(&mut wishes);
        let Ok(input) =
            generate::build(shape, &rules.plan, Manner::Faithful, 0, &wishes, MAX_VALUES)
        else {
            return Ok(false);
        };
        if weight(&input) >= weight(self.best) {
            return Ok(false);
        }
        let text = self.model.print(&input);
        let is_better =
            self.tried.insert(hash(text.bytes().map(Int::from))) && (self.fails)(&text)?;
        if is_better {
            *self.best = input;
        }
        Ok(is_better)
    }

    fn sites(&self, wanted: impl Fn(FieldId) -> bool) -> Vec<Site> {
        site::all(&self.model.shape, self.best, &wanted)
    }

    fn set(&mut self, sites: &[Site], new: impl Fn(Int) -> Int) -> Result<bool> {
        self.attempt(|input| {
            sites
                .iter()
                .for_each(|site| site.set(input, Value::Int(new(site.value))))
        })
    }

    /// The allowed value that is nearest to zero.
    fn target(&self, field: FieldId) -> Int {
        let [least, most] = self.model.rules.plan.domains[field].range;
        0.clamp(least, most)
    }

    /// Fewer values may do if they are larger, as for an overflow.
    fn drop_and_raise(&mut self) -> Result<bool> {
        let shape = &self.model.shape;
        let is_element = |field: FieldId| {
            shape.fields[field].kind == Kind::Integer
                && !shape.dimensions(field).is_empty()
                && !shape.is_count(field)
                && !shape.is_tag(field)
        };
        let elements = self.sites(is_element);
        for size in self.sites(|field| shape.is_count(field)).iter().take(FEW) {
            let edit = |input: &mut Input, by| {
                elements
                    .iter()
                    .for_each(|site| site.set(input, Value::Int(Int::MAX)));
                size.set(input, Value::Int(size.value - by));
            };
            if !elements.is_empty() && self.descend(size.value, edit)? > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Finds by bisection the most, up to `most`, that `edit` can do. Returns that amount.
    fn descend(&mut self, most: Int, edit: impl Fn(&mut Input, Int)) -> Result<Int> {
        let mut done = 0;
        for more in halves(most) {
            if more <= most - done && self.attempt(|input| edit(input, done + more))? {
                done += more;
            }
        }
        Ok(done)
    }

    /// Lowers a group of equal values as far as it goes.
    fn lower(&mut self, sites: &[Site]) -> Result<bool> {
        let Site { field, value, .. } = sites[0];
        let (domain, target) = (&self.model.rules.plan.domains[field], self.target(field));
        let step = domain
            .step
            .as_ref()
            .and_then(|(step, _)| step.constant())
            .unwrap_or(1)
            .max(1)
            * value.saturating_sub(target).signum();
        let distance = value.saturating_sub(target).checked_div(step).unwrap_or(0);
        // Bisection would miss a small value that fails where its neighbours pass.
        let smallest = match &domain.options {
            Some(options) => options.clone(),
            None => (0..distance.min((FEW / count(self.best)).max(8) as Int))
                .map(|steps| target + steps * step)
                .collect(),
        };
        for lower in smallest.into_iter().chain([value.saturating_abs()]) {
            if (lower.unsigned_abs(), lower < 0) < (value.unsigned_abs(), value < 0)
                && self.set(sites, |_| lower)?
            {
                return Ok(true);
            }
        }
        let lower = |input: &mut Input, steps| {
            sites
                .iter()
                .for_each(|site| site.set(input, Value::Int(value - steps * step)))
        };
        Ok(domain.options.is_none() && self.descend(distance, lower)? > 0)
    }

    fn lower_each(&mut self) -> Result<bool> {
        let (shape, mut changed) = (&self.model.shape, false);
        for field in 0..shape.fields.len() {
            let (mut sites, mut index) = (self.sites(|own| own == field), 0);
            while let Some(site) = sites.get(index).cloned() {
                let mut fell = false;
                if let Some(words) = &self.model.rules.plan.domains[field].words {
                    for word in words {
                        fell |= self.attempt(|input| {
                            site.next()
                                .set(input, Value::Rows(letters(word).map(Value::Int).collect()))
                        })?;
                    }
                } else {
                    fell = self.lower(&[site])?;
                }
                if fell {
                    (sites, changed) = (self.sites(|own| own == field), true);
                }
                index += 1;
            }
        }
        Ok(changed)
    }

    /// Changes many values at once, which is quicker and keeps what holds between them.
    fn lower_together(&mut self) -> Result<bool> {
        let (shape, mut changed) = (&self.model.shape, false);
        let values = Vec::from_iter(
            (0..shape.fields.len()).filter(|&field| !shape.is_count(field) && !shape.is_tag(field)),
        );
        let numbers = Vec::from_iter(
            values
                .iter()
                .copied()
                .filter(|&field| shape.fields[field].kind == Kind::Integer),
        );
        for group in values
            .iter()
            .map(std::slice::from_ref)
            .chain([&numbers[..]].into_iter().filter(|all| all.len() > 1))
        {
            let (target, own) = (self.target(group[0]), |field| group.contains(&field));
            let mut sites = self.sites(own);
            for length in halves(sites.len() as Int)
                .take_while(|&length| length > 1)
                .take(6)
            {
                for part in sites.chunks(length as usize) {
                    changed |= self.set(part, |_| target)?;
                }
            }
            sites = self.sites(own);
            let ranks = Vec::from_iter(BTreeSet::from_iter(sites.iter().map(|site| site.value)));
            let options = self.model.rules.plan.domains[group[0]].options.as_ref();
            let by_rank = |value| {
                let rank = ranks.partition_point(|&other| other < value);
                options
                    .and_then(|options| options.get(rank).copied())
                    .unwrap_or(target + rank as Int)
            };
            let least = ranks.first().copied().unwrap_or(target);
            changed |= self.set(&sites, by_rank)?
                || self.set(&sites, |value| value - least + target)?
                || self.set(&sites, |value| value / 2)?
                || self.set(&sites, |value| value - value.signum())?;
            for &value in ranks.iter().take(FEW) {
                let equal = Vec::from_iter(
                    self.sites(own)
                        .into_iter()
                        .filter(|site| site.value == value),
                );
                changed |= equal.len() > 1 && self.lower(&equal)?;
            }
        }
        Ok(changed)
    }

    /// Moves what is large towards the end, where it may let more go.
    fn rearrange(&mut self) -> Result<bool> {
        let Model { shape, rules, .. } = self.model;
        let sites = self.sites(|field| shape.fields[field].kind != Kind::Length);
        let is_number = |site: &Site| {
            shape.fields[site.field].kind != Kind::Letter && !shape.is_count(site.field)
        };
        for (index, later) in sites
            .iter()
            .enumerate()
            .rev()
            .filter(|_| sites.len() <= FEW)
        {
            for earlier in sites[..index].iter().rev() {
                let (a, b) = (earlier.value, later.value);
                let set = |input: &mut Input, a, b| {
                    earlier.set(input, Value::Int(a));
                    later.set(input, Value::Int(b));
                };
                let spare = if is_number(earlier) && is_number(later) {
                    a.saturating_sub(self.target(earlier.field))
                } else {
                    0
                };
                let [least, most] = rules.plan.domains[later.field].range;
                if (earlier.field == later.field && self.attempt(|input| set(input, b, a))?)
                    || self.descend(spare.min(most.saturating_sub(b)), |input, by| {
                        set(input, a - by, b + by)
                    })? > 0
                    || self.descend(spare.min(b.saturating_sub(least)), |input, by| {
                        set(input, a - by, b - by)
                    })? > 0
                {
                    return Ok(true);
                }
            }
        }
        self.reorder()
    }

    /// Swaps two rows of a table.
    fn reorder(&mut self) -> Result<bool> {
        let shape = &self.model.shape;
        let leads_row = |field: FieldId| {
            shape.repeats[shape.fields[field].within].fields.start == field
                && shape.sole_field(shape.fields[field].within).is_none()
        };
        let sites = self.sites(leads_row);
        for (index, later) in sites.iter().enumerate().filter(|_| sites.len() <= FEW) {
            let width = shape.repeats[shape.fields[later.field].within].body.len();
            for earlier in sites[..index]
                .iter()
                .filter(|earlier| earlier.is_beside(later))
            {
                let swap = |input: &mut Input| {
                    if let Some(rows) = later.rows(input) {
                        (0..width).for_each(|slot| {
                            rows.swap(earlier.index() + slot, later.index() + slot)
                        });
                    }
                };
                if self.attempt(swap)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
