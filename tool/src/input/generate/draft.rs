//! The values of an input that have been made so far, and what they allow the next value to be.
//!
//! The plan states each field's limits in terms of earlier fields. For `1 ≤ L ≤ R ≤ N`, once N is
//! 10 and L is 4, evaluating the limits of R gives the range from 4 to 10.

use super::aim::{Aim, Choice, SHARINGS};
use super::caps::Caps;
use super::usage::Usage;
use crate::input::roles::Roles;
use crate::input::rule::{Domain, Limit, Plan, last_where};
use crate::input::shape::{FieldId, Int, Interval, Op, RepeatId, RowCounter, Scope, Shape, Table};
use fastrand::Rng;

/// An unfinished input, with the rules that it has to obey and the source of its randomness.
#[derive(Debug)]
pub struct Draft<'a> {
    pub shape: &'a Shape,
    pub plan: &'a Plan,
    pub roles: &'a Roles,
    pub usages: &'a Table<FieldId, Usage>,
    pub aim: Aim<'a>,
    pub caps: Caps,
    pub rng: Rng,
    pub scope: Scope<'a>,
    /// How many values have been tried. This measures time in a way that a seed reproduces.
    pub work: u64,
}

/// An arithmetic progression of values. A value's *place* is its index, from 0 to `last`: among
/// the odd numbers from 3 to 9, the place of 7 is 2.
#[derive(Clone, Copy, Debug)]
pub struct Progression {
    pub first: Int,
    pub step: Int,
    pub last: Int,
}

impl Progression {
    /// The indices of a list of `count` items.
    pub fn indices(count: usize) -> Self {
        Self {
            first: 0,
            step: 1,
            last: count as Int - 1,
        }
    }

    pub fn at(self, place: Int) -> Int {
        self.first + place * self.step
    }

    /// The place of `value`, rounded down. A value beyond either end gets the place of that end.
    pub fn place_of(self, value: Int) -> Int {
        let mut place = value.saturating_sub(self.first);
        // Dividing 128 bits is slow, and nearly every step is 1.
        if self.step > 1 {
            place /= self.step;
        }
        place.clamp(0, self.last)
    }
}

impl<'a> Draft<'a> {
    pub fn domain(&self, field: FieldId) -> &'a Domain {
        &self.plan.domains[field]
    }

    pub fn usage(&self, field: FieldId) -> &'a Usage {
        &self.usages[field]
    }

    /// Which row is being made, out of how many, in the repeat that holds `field`.
    pub fn progress(&self, field: FieldId) -> RowCounter {
        self.scope.rows[self.shape[field].within]
    }

    /// One of `options`, at random. An option that is listed twice is twice as likely.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// Runs `test` as if `value` had just been chosen for `field`.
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

    /// The least and the greatest value that a field may have now.
    pub fn range(&mut self, field: FieldId) -> Interval {
        let domain = self.domain(field);
        let mut range = if self.usage(field).has_fixed_range {
            domain.range
        } else {
            self.range_by(field, |_| true)
        };
        // An inequality such as `H × W ≤ 10^5` is not solved for W. If it holds at just one end
        // of the range of W, bisection finds where it stops holding.
        for (check, _) in &domain.checks {
            if check.holds.sides(Op::Le).is_none() || range.least > range.most {
                continue;
            }
            let mut holds =
                |value| self.supposing(field, value, |draft| check.is_met(&draft.scope));
            match (holds(range.least), holds(range.most)) {
                (true, false) => range.most = last_where(range.least, range.most, holds),
                (false, true) => range.least = last_where(range.most, range.least, holds),
                _ => {}
            }
        }
        range
    }

    /// The range of a field's whole column, by the limits that are known before its first row.
    /// For `L_i ≤ R_i ≤ N`, the range of R takes account of N, but not of L.
    pub fn column_range(&self, field: FieldId) -> Interval {
        let start = self.shape.array_of(field).fields.start;
        self.range_by(field, |limit| {
            self.shape.is_known_before(&limit.value, start)
        })
    }

    /// The range that a field has now by those of its limits that pass `is_used`.
    fn range_by(&self, field: FieldId, is_used: impl Fn(&Limit) -> bool) -> Interval {
        let domain = self.domain(field);
        let evaluate = |limit: &Limit| {
            if is_used(limit) && self.scope.meets(limit.premises.guard.as_slice()) {
                self.scope.eval(&limit.value)
            } else {
                None
            }
        };
        let floors = domain.lower.iter().filter_map(evaluate);
        let least = floors.fold(domain.range.least, Int::max);
        // A limit that comes from a total has already set aside the field's fixed floor for each
        // later row, so only what is above that floor is shared out.
        let floor = if domain.range.has_floor() {
            domain.range.least
        } else {
            least
        };
        let mut most = domain.range.most;
        for limit in &domain.upper {
            let Some(mut ceiling) = evaluate(limit) else {
                continue;
            };
            if let Some(over) = limit.premises.shared
                && ceiling > least
            {
                let share = self.share(field, over, ceiling.saturating_sub(floor));
                ceiling = least.max(floor.saturating_add(share));
            }
            most = most.min(ceiling);
        }
        Interval::new(least, most)
    }

    /// How much the current row may take of `spare`, which is what remains of a bounded total of
    /// `field` over the repeat `over`.
    fn share(&self, field: FieldId, over: RepeatId, spare: Int) -> Int {
        // The field may be several repeats deep in `over`, as a cell is in a table. `rows_left`
        // includes the current row.
        let mut rows_left = 1;
        let mut rows_in_all = 1;
        let mut repeat = self.shape[field].within;
        loop {
            let RowCounter { index, count } = self.scope.rows[repeat];
            rows_left += (count - index) * rows_in_all;
            rows_in_all *= count;
            if repeat <= over {
                break;
            }
            repeat = self.shape[repeat].within;
        }
        match (self.aim, self.aim.among(SHARINGS)) {
            // With 3 rows and 12 to spend, a row may take up to 8. An even 4 would make all rows
            // equal.
            (Aim::Small(_), _) => spare.min(spare.saturating_mul(2) / rows_left),
            _ if rows_left == 1 => spare,
            (_, Some(Choice::HalfAndHalf)) if rows_left == rows_in_all => spare / 2,
            (Aim::Nearest, _) | (_, Some(Choice::AllOnFirst | Choice::HalfAndHalf)) => spare,
            (_, Some(Choice::AllOnLast)) => 0,
            _ => spare / rows_left,
        }
    }

    /// The values in `range` that leave the remainder that a rule may ask of the field: for
    /// "N is odd", every second value. Returns `None` if the range has no such value.
    pub fn candidates(&self, field: FieldId, range: Interval) -> Option<Progression> {
        let range = self.caps.narrow(field, range);
        let mut first = range.least;
        let mut step = 1;
        if let Some(residue) = &self.domain(field).residue {
            // In "A_i is a multiple of A_{i-1}", the modulus has no value in the first row.
            let modulus = self.scope.eval(&residue.modulus).unwrap_or(1);
            let remainder = self.scope.eval(&residue.remainder).unwrap_or(0);
            step = modulus.checked_abs()?;
            let offset = remainder.saturating_sub(first).checked_rem_euclid(step)?;
            first = first.saturating_add(offset);
        }
        if first > range.most {
            return None;
        }
        let mut last = range.most - first;
        if step > 1 {
            last /= step;
        }
        Some(Progression { first, step, last })
    }
}
