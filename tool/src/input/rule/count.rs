//! Rules on how often values occur.

use super::grid::WALL;
use super::kind::{Finished, Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Op, Point, RepeatId, Scope, Shape, cells};
use std::collections::HashMap;

/// How often one value occurs in a repeat. Nothing else that is read depends on the field, so a
/// repair may change it freely.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub field: FieldId,
    pub value: Int,
    pub over: RepeatId,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

/// Each value that occurs in an array does so this many times.
#[derive(Clone, Debug, PartialEq)]
pub struct Balanced {
    pub field: FieldId,
    pub times: Expr,
}

impl Count {
    /// How many occurrences have to be added or, if it is negative, taken away.
    fn shortfall(&self, count: Int, scope: &Scope) -> Int {
        let [least, most] = [&self.least, &self.most].map(|bound| scope.eval(bound.as_ref()?));
        count
            .min(most.unwrap_or(count))
            .max(least.unwrap_or(0))
            .saturating_sub(count)
    }
}

impl RuleKind for Count {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![Point::after(self.field), shape.end_of(self.over)]
    }

    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool {
        if checkpoint == 0 {
            memory.count += Int::from(scope.last(self.field) == Some(self.value));
            return true;
        }
        self.shortfall(std::mem::take(&mut memory.count), scope) == 0
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let is_rare = self
            .most
            .as_ref()
            .is_some_and(|most| most.constant().is_some());
        planner.domains[self.field]
            .counted
            .push((self.value, is_rare));
        Ok(())
    }

    fn repair(&self, finished: &mut Finished) {
        if finished.repeat != self.over {
            return;
        }
        let plain = finished.plain_values(self.field, self.value);
        let lines = cells(finished.scope.shape, self.over, finished.rows, self.field);
        let (present, mut others): (Vec<_>, Vec<_>) = lines
            .into_iter()
            .flatten()
            .partition(|cell| **cell == self.value);
        let shortfall = self.shortfall(present.len() as Int, finished.scope);
        others.retain(|cell| plain.contains(cell) && !(finished.is_laid_out && **cell == WALL));
        let mut candidates = if shortfall > 0 { others } else { present };
        // The first mark of a grid goes to its start, and any other to its end.
        let is_first_mark = finished.domains[self.field]
            .counted
            .first()
            .is_some_and(|(first, _)| *first == self.value);
        for _ in 0..shortfall.unsigned_abs().min(candidates.len() as u128) {
            let at = match (finished.is_laid_out, is_first_mark) {
                (true, true) => 0,
                (true, false) => candidates.len() - 1,
                (false, _) => finished.rng.usize(..candidates.len()),
            };
            let filler = finished.rng.choice(&plain).filter(|_| shortfall < 0);
            *candidates.swap_remove(at) = *filler.unwrap_or(&self.value);
        }
    }
}

impl RuleKind for Balanced {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of(shape[self.field].within)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let mut counts = HashMap::<Int, Int>::new();
        for &value in &scope.columns[self.field] {
            *counts.entry(value).or_default() += 1;
        }
        counts
            .into_values()
            .all(|count| Some(count) == scope.eval(&self.times))
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let column = planner.domains[self.field].column.get_or_insert_default();
        column.gap = column.gap.max(1);
        column.times = Some(self.times.clone());
        let rows = planner.shape.array_of(self.field).count.clone();
        planner.require(rows.op(Op::Rem, self.times.clone()).op(Op::Eq, 0))
    }
}
