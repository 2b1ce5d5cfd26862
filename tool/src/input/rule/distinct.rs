//! Distinct keys as a rule.

use super::domain::Sources;
use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use super::pool::{Distinct, Pool};
use crate::input::shape::{Expr, FieldId, Int, Op, Point, RepeatId, Scope, Shape};

impl RuleKind for Distinct {
    /// One for each key, and then the end of the repeat.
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
        if field != planner.shape[self.first_array(planner.shape)].fields.start || self.may_repeat {
            return Ok(());
        }
        let Some((room, sources)) = self.different_keys(&self.keys[0], planner) else {
            return Ok(());
        };
        // Keys that can have the very same values share their room.
        let shares_room = |key: &&Vec<Expr>| {
            self.different_keys(key, planner)
                .is_some_and(|(own, _)| own == room)
        };
        let rows = self
            .keys
            .iter()
            .filter(shares_room)
            .map(|key| self.rows_of(key, planner.shape));
        let needed = rows.fold(Expr::Const(0), |sum, rows| sum.op(Op::Add, rows));
        if !planner.shape.is_known_before(&needed, field) {
            return Ok(());
        }
        planner.require_room(needed, room.op(Op::Mul, Int::from(self.times)), sources)
    }
}

impl Distinct {
    /// The repeat in which the keys begin. Arrays that share a pool have the test case around them.
    fn first_array(&self, shape: &Shape) -> RepeatId {
        let outermost = |point: Point| shape.dimensions(point.field).first().copied();
        let first = self.points(shape).into_iter().filter_map(outermost).min();
        first.unwrap_or(self.over).max(self.over)
    }

    fn rows_of(&self, key: &[Expr], shape: &Shape) -> Expr {
        let last = key
            .iter()
            .map(|part| shape.point(part).field)
            .max()
            .unwrap_or_default();
        let nest = shape
            .nest(last)
            .into_iter()
            .filter(|&repeat| repeat >= self.over);
        nest.fold(Expr::Const(1), |rows, repeat| {
            rows.op(Op::Mul, shape[repeat].count.clone())
        })
    }

    /// At most how many values a key can have.
    fn different_keys(&self, key: &[Expr], planner: &Planner) -> Option<(Expr, Sources)> {
        let mut fields = vec![];
        let mut spreads = vec![];
        let mut sources = Sources::new();
        for part in key {
            let (field, _) = part.as_offset()?;
            let (spread, more) = planner.spread(field, self.first_array(planner.shape))?;
            fields.push(field);
            spreads.push(spread);
            sources.extend(more);
        }
        let (&[u, v], [first, second]) = (&fields[..], &spreads[..]) else {
            return Some((
                spreads.into_iter().reduce(|a, b| a.op(Op::Mul, b))?,
                sources,
            ));
        };
        // A pair fills a square, or less its diagonal, or a triangle.
        let domain = &planner.domains[v];
        let is_square = first.excess_over(second) == Some(0);
        let is_ordered = is_square
            && domain
                .lower
                .iter()
                .chain(&domain.upper)
                .any(|limit| limit.value.as_offset().is_some_and(|(other, _)| other == u));
        let is_off_diagonal = is_square
            && domain
                .checks
                .iter()
                .any(|(check, _)| check.holds.sides(Op::Ne).is_some() && check.holds.mentions(u));
        let is_triangle = is_ordered || (is_square && self.is_unordered);
        let extra = if is_off_diagonal && !is_ordered {
            -1
        } else {
            is_triangle.into()
        };
        let pairs = first.clone().op(Op::Mul, second.clone().op(Op::Add, extra));
        Some((pairs.op(Op::Div, if is_triangle { 2 } else { 1 }), sources))
    }
}
