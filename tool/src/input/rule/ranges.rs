//! Works out each field's least and greatest value, whatever the other fields are.
//!
//! This is interval arithmetic, from the first field to the last: with `N ≤ 100` and `A_i ≤ 2N`,
//! the range of `A_i` ends at 200.

use super::domain::{Limit, Premises, Sources};
use super::planner::{Contradiction, Planned, Planner, Side};
use crate::input::shape::{Expr, FieldId, Int, Interval, Op};

/// A case split tries each value of a field or of a row's index, if there are at most this many.
const MAX_CASES: usize = 16;

impl Planner<'_> {
    /// Sets the range of every field from its limits. Fails if some field has no value left.
    pub fn compute_ranges(&mut self) -> Planned {
        for field in self.shape.fields.ids() {
            let unguarded = self.range_under(field, |_| false)?;
            self.domains[field].range = self.range_by_cases(field).unwrap_or(unguarded);
        }
        Ok(())
    }

    /// The range that follows from a field's unguarded limits and those whose guard `is_true`.
    fn range_under(
        &self,
        field: FieldId,
        is_true: impl Fn(&Expr) -> bool,
    ) -> Result<Interval, Contradiction> {
        let Self { shape, domains, .. } = self;
        let domain = &domains[field];
        // A limit by another row, such as `A_{i-1} < A_i`, does not bind the first row.
        let is_other_row = |part: &Expr| match *part {
            Expr::At(other, _) => shape[other].within == shape[field].within,
            _ => false,
        };
        let applies = |limit: &&Limit| {
            limit.premises.guard.iter().all(&is_true) && !limit.value.has(is_other_row)
        };
        let least = |limit: &&Limit| domains.interval(shape, &limit.value).least;
        let most = |limit: &&Limit| domains.interval(shape, &limit.value).most;
        let low = domain.lower.iter().filter(applies).max_by_key(least);
        let high = domain.upper.iter().filter(applies).min_by_key(most);

        let mut range = Interval::ALL;
        let mut sources = Sources::new();
        if let Some(low) = low {
            range.least = least(&low);
            sources.extend(&low.premises.sources);
        }
        if let Some(high) = high {
            range.most = most(&high);
            sources.extend(&high.premises.sources);
        }
        // A word is a token, and so is never empty.
        if shape.is_word(field) {
            range.least = range.least.max(1);
        }
        let has_value = match &domain.options {
            Some(options) => options.iter().any(|&option| range.contains(option)),
            None => range.least <= range.most,
        };
        if has_value {
            Ok(range)
        } else {
            Err(Contradiction(sources))
        }
    }

    /// The range of a field with guarded limits, by a case split on what a guard depends on. With
    /// "if t = 1, x ≤ 10" and "if t = 2, x ≤ 99", neither limit always applies. But if t is always
    /// 1 or 2, the two cases together show that x ≤ 99.
    fn range_by_cases(&self, field: FieldId) -> Option<Interval> {
        let (subject, cases) = self.domains[field]
            .limits()
            .find_map(|limit| self.case_split(limit.premises.guard.as_ref()?, field))?;
        let mut ranges = vec![];
        for case in cases {
            let value = |condition: &Expr| condition.with(subject.clone(), case).constant();
            let is_read = self.shape[field]
                .when
                .iter()
                .all(|branch| value(branch) != Some(0));
            if is_read && let Ok(range) = self.range_under(field, |guard| value(guard) == Some(1)) {
                ranges.push(range);
            }
        }
        ranges.into_iter().reduce(Interval::hull)
    }

    /// What to split on for one guard of a field, and the few values that it can have. That is the
    /// last field of the guard, as `t` is in `t = 1`, or else the index of a short array.
    fn case_split(&self, guard: &Expr, field: FieldId) -> Option<(Expr, Vec<Int>)> {
        let last = self.shape.point(guard).field;
        if last < field && guard.mentions(last) {
            return Some((last.into(), self.domains[last].few_values(MAX_CASES)?));
        }
        let rows = self.shape.array_of(field).count.constant()?;
        let index = Expr::Index(self.shape[field].within);
        (rows <= MAX_CASES as Int).then(|| (index, (1..=rows).collect()))
    }

    /// Gives an upper limit to each field on the left of a check that cannot be solved for it.
    /// From `H × W ≤ 60` and `2 ≤ W` follows `H ≤ 30`.
    pub fn cap_by_checks(&mut self) {
        let checks = Vec::from_iter(self.domains.iter().flat_map(|domain| domain.checks.clone()));
        for (check, sources) in checks {
            let (None, Some((left, right))) = (&check.when, check.holds.sides(Op::Le)) else {
                continue;
            };
            for field in self.shape.fields.ids() {
                if left.mentions(field)
                    && let Some(most) = self.cap(field, left, right)
                {
                    self.domains[field].range.most = most;
                    let premises = Premises::of(sources.clone());
                    self.add_limit(field, Side::Upper, most.into(), premises);
                }
            }
        }
    }

    /// The greatest value of a field for which `left ≤ right` can still hold, if that is below the
    /// end of the field's range. Each value is tried as the field's lower end, by bisection.
    fn cap(&mut self, field: FieldId, left: &Expr, right: &Expr) -> Option<Int> {
        let Self { shape, domains, .. } = self;
        let range = domains[field].range;
        let mut may_reach = |least| {
            domains[field].range.least = least;
            let may_hold =
                domains.interval(shape, left).least <= domains.interval(shape, right).most;
            domains[field].range = range;
            may_hold
        };
        if may_reach(range.most) {
            return None;
        }
        Some(last_where(range.least, range.most, may_reach))
    }
}

/// Bisects between a good value and a bad one, in either order, and returns the good value that is
/// nearest to the bad ones. From 0 and 100, "its square is at most 50" gives 7.
pub fn last_where(mut good: Int, mut bad: Int, mut is_good: impl FnMut(Int) -> bool) -> Int {
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        if is_good(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}
