//! Works out each field's least and greatest value, whatever the other fields are.

use super::domain::{Limit, Premises, Sources};
use super::planner::{Contradiction, Planned, Planner, Side};
use crate::input::shape::{Expr, FieldId, Int, Interval, Op};

/// A field with more values than this is no query's kind.
const MAX_KINDS: usize = 16;

impl Planner<'_> {
    pub fn settle_ranges(&mut self) -> Planned {
        for field in self.shape.fields.ids() {
            let mut range = self.range_by(field, |guard| guard.is_none())?;
            if let Some(by_kind) = self.range_by_kind(field) {
                range = by_kind;
            }
            self.domains[field].range = range;
        }
        Ok(())
    }

    /// The range that follows from the limits whose guards are sure to hold.
    fn range_by(
        &self,
        field: FieldId,
        is_sure: impl Fn(&Option<Expr>) -> bool,
    ) -> Result<Interval, Contradiction> {
        let domain = &self.domains[field];
        // The first row has no row before it, so a limit by that row may not apply.
        let is_other_row = |part: &Expr| match part {
            Expr::At(own, _) => self.shape[*own].within == self.shape[field].within,
            _ => false,
        };
        let is_firm =
            |limit: &&Limit| is_sure(&limit.premises.guard) && !limit.value.has(is_other_row);
        let interval = |limit: &Limit| self.domains.interval(self.shape, &limit.value);
        let low = domain
            .lower
            .iter()
            .filter(is_firm)
            .max_by_key(|limit| interval(limit).least);
        let high = domain
            .upper
            .iter()
            .filter(is_firm)
            .min_by_key(|limit| interval(limit).most);
        // A word is a token, and so is never empty.
        let floor = self
            .shape
            .letters_of(field)
            .map_or(Interval::ALL.least, |_| 1);
        let range = Interval::new(
            low.map_or(floor, |limit| interval(limit).least.max(floor)),
            high.map_or(Interval::ALL.most, |limit| interval(limit).most),
        );
        let has_option = domain
            .options
            .as_ref()
            .is_none_or(|options| options.iter().any(|&option| range.contains(option)));
        if range.least <= range.most && has_option {
            return Ok(range);
        }
        let sources = low
            .into_iter()
            .chain(high)
            .flat_map(|limit| limit.premises.sources.clone());
        Err(Contradiction(sources.collect()))
    }

    /// The range of a field whose limits depend on the kind of its query, or on which of a few
    /// rows it is in: that of all the kinds or rows together.
    fn range_by_kind(&self, field: FieldId) -> Option<Interval> {
        let domain = &self.domains[field];
        let mut guards = domain
            .lower
            .iter()
            .chain(&domain.upper)
            .filter_map(|limit| limit.premises.guard.as_ref());
        let (tag, kinds) = guards.find_map(|guard| self.cases_of(guard, field))?;
        let mut ends = vec![];
        for kind in kinds {
            let value = |condition: &Expr| condition.with(tag.clone(), kind).constant();
            let is_read = self.shape[field]
                .when
                .iter()
                .all(|branch| value(branch) != Some(0));
            let range = self.range_by(field, |guard| {
                guard.as_ref().is_none_or(|guard| value(guard) == Some(1))
            });
            if is_read && let Ok(range) = range {
                ends.extend([range.least, range.most]);
            }
        }
        Interval::around(ends)
    }

    /// What a guard on a field depends on, if that has few values, and those.
    fn cases_of(&self, guard: &Expr, field: FieldId) -> Option<(Expr, Vec<Int>)> {
        let tag = self.shape.point(guard).field;
        if tag < field && guard.mentions(tag) {
            return Some((tag.into(), self.domains[tag].few_values(MAX_KINDS)?));
        }
        let rows = self.shape.array_of(field).count.constant()?;
        let row = Expr::Index(self.shape[field].within);
        (rows <= MAX_KINDS as Int).then(|| (row, (1..=rows).collect()))
    }

    /// Gives a ceiling to each field of a check such as `H × W ≤ 60`, once all have a floor.
    pub fn cap_by_checks(&mut self) {
        let checks = Vec::from_iter(self.domains.iter().flat_map(|domain| domain.checks.clone()));
        for (check, sources) in checks.iter().filter(|(check, _)| check.when.is_none()) {
            let Some((left, right)) = check.holds.sides(Op::Le) else {
                continue;
            };
            for field in self
                .shape
                .fields
                .ids()
                .filter(|&field| left.mentions(field))
            {
                self.cap(field, left, right, sources);
            }
        }
    }

    fn cap(&mut self, field: FieldId, left: &Expr, right: &Expr, sources: &Sources) {
        let range = self.domains[field].range;
        let mut may_reach = |least: Int| {
            self.domains[field].range.least = least;
            self.domains.interval(self.shape, left).least
                <= self.domains.interval(self.shape, right).most
        };
        let is_capped = !may_reach(range.most);
        let most = is_capped.then(|| last_where(range.least, range.most, may_reach));
        self.domains[field].range = Interval {
            most: most.unwrap_or(range.most),
            ..range
        };
        if let Some(most) = most {
            let premises = Premises {
                sources: sources.clone(),
                ..Premises::default()
            };
            self.add_limit(
                field,
                Side::Upper,
                Limit {
                    value: most.into(),
                    premises,
                },
            );
        }
    }
}

/// By bisection, the value nearest to `bad` that is still as `good` is.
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
