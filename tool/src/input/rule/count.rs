//! Rules on how often values occur, such as "exactly one cell is `S`" and "each number occurs
//! twice".

use super::grid::WALL;
use super::kind::{Finished, Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Point, RepeatId, Scope, Shape, cells};
use std::collections::HashMap;

/// The rule that `field` has `value` from `least` to `most` times within the repeat `over`. No
/// length or branch may depend on the field, so that a repair can change its values freely.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub field: FieldId,
    pub value: Int,
    pub over: RepeatId,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

/// The rule that each value which occurs in an array occurs exactly `times` times.
#[derive(Clone, Debug, PartialEq)]
pub struct Balanced {
    pub field: FieldId,
    pub times: Expr,
}

impl Count {
    /// How many occurrences must be added to `count` for the rule to hold. The result is negative
    /// if there are too many: with 3 of at most 1, it is -2.
    fn shortfall(&self, count: Int, scope: &Scope) -> Int {
        let [least, most] = [&self.least, &self.most].map(|bound| scope.eval(bound.as_ref()?));
        count
            .min(most.unwrap_or(count))
            .max(least.unwrap_or(0))
            .saturating_sub(count)
    }
}

impl RuleKind for Count {
    /// The first checkpoint counts each value, and the second tests the count at the repeat's end.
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
        let is_rare = matches!(self.most, Some(Expr::Const(_)));
        planner.domains[self.field]
            .counted
            .push((self.value, is_rare));
        Ok(())
    }

    /// Overwrites plain values with the counted one, or the other way round, until the count fits.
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
        // In a maze, the first mark (`S`) goes to the first free cell and any other (`G`) to the
        // last, so that the way between them is long.
        let counted = &finished.domains[self.field].counted;
        let is_first_mark = matches!(counted[..], [(first, _), ..] if first == self.value);
        for _ in 0..shortfall.unsigned_abs().min(candidates.len() as u128) {
            let at = match (finished.is_laid_out, is_first_mark) {
                (true, true) => 0,
                (true, false) => candidates.len() - 1,
                (false, _) => finished.rng.usize(..candidates.len()),
            };
            *candidates.swap_remove(at) = match finished.rng.choice(&plain) {
                Some(&filler) if shortfall < 0 => filler,
                _ => self.value,
            };
        }
    }
}

impl RuleKind for Balanced {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of_array(self.field)]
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
        planner.require((rows % self.times.clone()).equals(0))
    }
}
