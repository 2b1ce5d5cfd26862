//! Checks and plans for the rule that keys differ.
//!
//! By the pigeonhole principle, there can be no more rows than a key has values. So N distinct
//! numbers from 1 to M need `N ≤ M`, and M distinct edges need `M ≤ N(N-1)/2`.

use super::domain::{Domain, Sources};
use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use super::pool::{Distinct, Pool};
use crate::input::shape::{Expr, FieldId, Int, Op, Point, RepeatId, Scope, Shape};
use std::ops::Mul;

impl RuleKind for Distinct {
    /// Each key is checked once it is read. A last checkpoint empties the pool when the repeat
    /// ends.
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        [self.points(shape), vec![shape.end_of(self.over)]].concat()
    }

    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool {
        if checkpoint == self.keys.len() {
            memory.pool = Pool::default();
            return true;
        }
        let hash = self.hash(checkpoint, scope);
        let is_free = memory.pool.is_free(self, checkpoint, hash);
        memory.pool.take(checkpoint, hash);
        is_free
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        if let [key] = &self.keys[..]
            && let [Expr::Field(field)] = key[..]
            && planner.shape[field].within == self.over
        {
            let column = planner.domains[field].column.get_or_insert_default();
            column.gap = column.gap.max(1);
        }
        planner.pools.push(self.clone());
        Ok(())
    }

    fn make_room(&self, field: FieldId, planner: &mut Planner) -> Planned {
        let shape = planner.shape;
        if field != shape[self.first_array(shape)].fields.start || self.may_repeat {
            return Ok(());
        }
        let Some((room, sources)) = self.possible_values(&self.keys[0], planner) else {
            return Ok(());
        };
        // Keys with as many values as the first are taken to compete for the same ones. If the N
        // values of A and the M values of B all differ and are at most K, then `N + M ≤ K`.
        let mut needed = Expr::Const(0);
        for (key, point) in self.keys.iter().zip(self.points(shape)) {
            if let Some((own, _)) = self.possible_values(key, planner)
                && own == room
            {
                needed = needed + self.rows(point.field, shape);
            }
        }
        if !shape.is_known_before(&needed, field) {
            return Ok(());
        }
        planner.require_room(needed, room * Int::from(self.times), sources)
    }
}

impl Distinct {
    /// The first array that holds a key. That is `over` itself, unless the keys are in separate
    /// arrays such as A and B, and `over` is the test case around both.
    fn first_array(&self, shape: &Shape) -> RepeatId {
        let outermost = |point: Point| shape.dimensions(point.field).first().copied();
        let first = self.points(shape).into_iter().filter_map(outermost).min();
        first.unwrap_or(self.over).max(self.over)
    }

    /// How many values a field has in one run of `over`, such as `H × W` for a table's cell.
    fn rows(&self, field: FieldId, shape: &Shape) -> Expr {
        let mut rows = Expr::Const(1);
        for repeat in shape.nest(field) {
            if repeat >= self.over {
                rows = rows * shape[repeat].count.clone();
            }
        }
        rows
    }

    /// An upper bound on how many different values a key can have, and the rules that it rests on.
    fn possible_values(&self, key: &[Expr], planner: &Planner) -> Option<(Expr, Sources)> {
        let mut fields = vec![];
        let mut counts = vec![];
        let mut sources = Sources::new();
        for part in key {
            let (field, _) = part.as_offset()?;
            let (count, more) = planner.count_values(field, self.first_array(planner.shape))?;
            fields.push(field);
            counts.push(count);
            sources.extend(more);
        }
        if let ([u, v], [first, second]) = (&fields[..], &counts[..])
            && first.excess_over(second) == Some(0)
        {
            let pairs = self.pairs(*u, &planner.domains[*v], first.clone(), second.clone());
            return Some((pairs, sources));
        }
        Some((counts.into_iter().reduce(Mul::mul)?, sources))
    }

    /// How many pairs (u, v) there are, where `u` has `n` values and `v` has as many, written `m`.
    /// There are N² in all, N(N-1) with `u ≠ v`, and about half as many if order does not count.
    fn pairs(&self, u: FieldId, v: &Domain, n: Expr, m: Expr) -> Expr {
        // With `u < v`, each has only N - 1 values, so this triangle includes its diagonal.
        let is_ordered = v
            .limits()
            .any(|limit| limit.value.as_offset().is_some_and(|(other, _)| other == u));
        let must_differ = v
            .checks
            .iter()
            .any(|(check, _)| check.holds.sides(Op::Ne).is_some() && check.holds.mentions(u));
        match (is_ordered, must_differ, self.is_unordered) {
            (true, ..) | (_, false, true) => n * (m + 1) / 2,
            (_, true, true) => n * (m - 1) / 2,
            (_, true, false) => n * (m - 1),
            (_, false, false) => n * m,
        }
    }
}
