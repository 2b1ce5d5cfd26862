//! Sorted arrays and permutations.

use super::domain::Direction;
use super::formula::Formula;
use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use super::pool::Distinct;
use crate::input::shape::{Expr, FieldId, Int, Op, Point, Scope, Shape};

/// In each row, `field` is beyond the `follows` of the row before.
#[derive(Clone, Debug, PartialEq)]
pub struct Sorted {
    pub field: FieldId,
    /// The field itself or, as in `R_i < L_{i+1}`, a later one of its row.
    pub follows: FieldId,
    pub direction: Direction,
    pub is_strict: bool,
}

/// An array holds each of the integers from `first` on once.
#[derive(Clone, Debug, PartialEq)]
pub struct Permutation {
    pub field: FieldId,
    pub first: Int,
}

impl Sorted {
    fn condition(&self, shape: &Shape) -> Expr {
        let before = Expr::At(
            self.follows,
            Expr::Index(shape[self.field].within).op(Op::Sub, 1).into(),
        );
        let [low, high] = match self.direction {
            Direction::Ascending => [before, self.field.into()],
            Direction::Descending => [self.field.into(), before],
        };
        low.op(Op::Add, Int::from(self.is_strict)).at_most(high)
    }

    /// At least how far `follows` is beyond `field` in one row, if that is known.
    fn width(&self, planner: &Planner) -> Option<Int> {
        if self.follows == self.field {
            return Some(0);
        }
        let floors = planner.domains[self.follows]
            .lower
            .iter()
            .filter(|limit| limit.premises.guard.is_none());
        let widths = floors
            .filter_map(|limit| limit.value.as_offset())
            .filter(|&(base, width)| base == self.field && width >= 0);
        widths
            .map(|(_, width)| width)
            .max()
            .filter(|_| self.direction == Direction::Ascending)
    }
}

impl RuleKind for Sorted {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of(shape[self.field].within)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let mut neighbours = scope.columns[self.follows]
            .iter()
            .zip(scope.columns[self.field].iter().skip(1));
        neighbours.all(|(before, after)| match self.direction {
            _ if before == after => !self.is_strict,
            Direction::Ascending => before < after,
            Direction::Descending => before > after,
        })
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let formula = Formula::from(self.condition(planner.shape));
        planner.add_to_field(self.field, formula, &planner.premises());
        Ok(())
    }

    fn make_room(&self, field: FieldId, planner: &mut Planner) -> Planned {
        let Some(width) = self.width(planner).filter(|_| field == self.field) else {
            return Ok(());
        };
        let column = planner.domains[field].column.get_or_insert_default();
        column.direction = Some(self.direction);
        column.gap = column.gap.max(width.saturating_add(self.is_strict.into()));
        if self.follows != field {
            column.between = Some((self.follows, width));
        }
        let gap = column.gap;
        let within = planner.shape[field].within;
        match planner.spread(field, within) {
            Some((values, sources)) if gap > 0 => {
                let needed = planner.shape[within].count.clone().op(Op::Mul, gap);
                planner.require_room(needed, values.op(Op::Add, gap - 1), sources)
            }
            _ => Ok(()),
        }
    }
}

impl RuleKind for Permutation {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of(shape[self.field].within)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let mut values = scope.columns[self.field].clone();
        values.sort_unstable();
        values
            .into_iter()
            .zip(self.first..)
            .all(|(value, wanted)| value == wanted)
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let within = planner.shape[self.field].within;
        let last = planner.shape[within]
            .count
            .clone()
            .op(Op::Add, self.first - 1);
        planner.require_within(self.field, self.first, last)?;
        Distinct::of(vec![self.field.into()], within).constrain(planner)
    }
}
