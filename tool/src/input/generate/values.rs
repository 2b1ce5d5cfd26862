//! Which values a field may have now, and the nearest of them to a wish or a draw.

use super::aim::{Aim, Choice};
use super::builder::{Builder, Key};
use crate::input::rule::{Limit, is_prime, last_where};
use crate::input::shape::{FieldId, Int, Interval, Op, RepeatId};

/// How many neighbours of a value are tried where a rule refuses it.
const PROBES: Int = 24;
/// In a largest input the neighbours of a taken key are mostly taken too, so a new row is quicker.
const KEY_PROBES: Int = 4;
/// No gap between two 64-bit primes is as long as this.
const PRIME_PROBES: Int = 1600;

/// Evenly spaced values, which are known by their places from 0 to `last`.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub first: Int,
    pub step: Int,
    pub last: Int,
}

impl Steps {
    /// The places of so many options.
    pub fn among(count: usize) -> Self {
        Self {
            first: 0,
            step: 1,
            last: count as Int - 1,
        }
    }

    pub fn at(self, place: Int) -> Int {
        self.first + place * self.step
    }

    /// The place of a value, or the nearest to it.
    pub fn place_of(self, value: Int) -> Int {
        let distance = value.saturating_sub(self.first);
        // Dividing 128 bits is slow, and nearly every step is 1.
        let place = if self.step == 1 {
            distance
        } else {
            distance / self.step
        };
        place.clamp(0, self.last)
    }
}

impl Builder<'_> {
    pub fn choose(&mut self, field: FieldId, wish: Option<Int>) -> Option<Int> {
        let domain = &self.plan.domains[field];
        if self.shape.word_of(field).is_some() && domain.options.is_none() {
            return wish; // It is a letter of a word that was chosen whole.
        }
        let range = self.range(field);
        if let Some(options) = &domain.options {
            let wished = wish.and_then(|wish| options.binary_search(&wish).ok());
            let start = wished.unwrap_or_else(|| self.draw_option(field, options.len()));
            let mut options = options[start..].iter().chain(&options[..start]).copied();
            return options.find(|&option| range.contains(option) && self.accepts(field, option));
        }
        let steps = self.steps(field, range)?;
        let start = wish.map_or_else(|| self.draw(field, steps), |wish| steps.place_of(wish));
        let probes = if self.is_dealing {
            1
        } else if domain.is_prime {
            PRIME_PROBES
        } else if matches!(self.aim, Aim::Largest { .. }) && !self.keys[field].is_empty() {
            KEY_PROBES
        } else {
            PROBES
        };
        let nearby = (0..probes).map(|probe| {
            if probe % 2 == 0 {
                start + probe / 2
            } else {
                start - (probe + 1) / 2
            }
        });
        let places = nearby.filter(|place| (0..=steps.last).contains(place));
        places
            .map(|place| steps.at(place))
            .find(|&value| self.accepts(field, value))
    }

    /// Runs `test` as if `field` had this value.
    pub fn supposing<T>(
        &mut self,
        field: FieldId,
        value: Int,
        test: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.work += 1;
        self.scope.columns[field].push(value);
        let result = test(self);
        self.scope.columns[field].pop();
        result
    }

    fn accepts(&mut self, field: FieldId, value: Int) -> bool {
        let domain = &self.plan.domains[field];
        self.supposing(field, value, |builder| {
            let is_free = |key: &Key| {
                let distinct = &builder.plan.pools[key.pool];
                key.ends_word
                    || builder.pools[key.pool].is_free(
                        distinct,
                        key.index,
                        distinct.hash(key.index, &builder.scope),
                    )
            };
            domain
                .checks
                .iter()
                .all(|(check, _)| check.is_met(&builder.scope))
                && builder.keys[field].iter().all(is_free)
                && (!domain.is_prime || is_prime(value))
        })
    }

    /// The least and the greatest value that a field may have now.
    pub fn range(&mut self, field: FieldId) -> Interval {
        let domain = &self.plan.domains[field];
        let mut range = if self.analysis.usages[field].has_fixed_range {
            domain.range
        } else {
            self.limits(field, |_| true)
        };
        // A check such as `H × W ≤ 10^5` may hold at just one end.
        for (check, _) in domain
            .checks
            .iter()
            .filter(|(check, _)| check.holds.sides(Op::Le).is_some())
        {
            let mut holds =
                |value| self.supposing(field, value, |builder| check.is_met(&builder.scope));
            match [range.least, range.most].map(&mut holds) {
                _ if range.least > range.most => break,
                [true, false] => range.most = last_where(range.least, range.most, holds),
                [false, true] => range.least = last_where(range.most, range.least, holds),
                _ => {}
            }
        }
        range
    }

    /// The same, by only those limits that pass `counts`.
    pub fn limits(&self, field: FieldId, counts: impl Fn(&Limit) -> bool) -> Interval {
        let domain = &self.plan.domains[field];
        let value = |limit: &Limit| {
            let applies = counts(limit) && self.scope.meets(limit.premises.guard.as_slice());
            self.scope.eval(&limit.value).filter(|_| applies)
        };
        let least = domain
            .lower
            .iter()
            .filter_map(value)
            .fold(domain.range.least, Int::max);
        // What is still to come was counted at the field's floor, so a share is on top of that.
        let floor = if domain.range.has_floor() {
            domain.range.least
        } else {
            least
        };
        let ceiling = |limit: &Limit| match (value(limit)?, limit.premises.shared) {
            (left, Some(over)) if left > least => {
                let share = self.share(field, over, left.saturating_sub(floor));
                Some(least.max(floor.saturating_add(share)))
            }
            (value, _) => Some(value),
        };
        Interval::new(
            least,
            domain
                .upper
                .iter()
                .filter_map(ceiling)
                .fold(domain.range.most, Int::min),
        )
    }

    /// How much this row may take of what a total over a repeat has to spare.
    fn share(&self, field: FieldId, over: RepeatId, spare: Int) -> Int {
        let mut rows_left: Int = 1;
        let mut rows_before: Int = 0;
        let mut rows_in_each: Int = 1;
        let outwards = std::iter::successors(Some(self.shape[field].within), |&repeat| {
            (repeat > over).then(|| self.shape[repeat].within)
        });
        for progress in outwards.map(|repeat| self.scope.rows[repeat]) {
            rows_left += (progress.count - progress.index) * rows_in_each;
            rows_before += (progress.index - 1) * rows_in_each;
            rows_in_each *= progress.count;
        }
        match self.aim {
            Aim::Wishes => spare,
            // Twice its share lets the rows differ.
            Aim::Small(_) => spare.min(spare.saturating_mul(2) / rows_left),
            aim if rows_left == 1 || aim.has(Choice::AllOnFirst) => spare,
            aim if aim.has(Choice::AllOnLast) => 0,
            aim if aim.has(Choice::HalfAndHalf) => spare / if rows_before == 0 { 2 } else { 1 },
            Aim::Largest { .. } => spare / rows_left,
        }
    }

    /// The values of a range that leave the field's remainder.
    pub fn steps(&self, field: FieldId, range: Interval) -> Option<Steps> {
        let Some(residue) = &self.plan.domains[field].residue else {
            return (range.least <= range.most).then(|| Steps {
                first: range.least,
                step: 1,
                last: range.most - range.least,
            });
        };
        // The first row has no row before it to be a multiple of.
        let modulus = self.scope.eval(&residue.modulus).unwrap_or(1);
        let step = modulus.checked_abs()?;
        let remainder = self.scope.eval(&residue.remainder).unwrap_or(0);
        let first = range.least.saturating_add(
            remainder
                .saturating_sub(range.least)
                .checked_rem_euclid(step)?,
        );
        (first <= range.most).then(|| Steps {
            first,
            step,
            last: (range.most - first) / step,
        })
    }
}
