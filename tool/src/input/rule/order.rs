//! Sorted arrays and permutations.

use super::domain::Direction;
use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use super::pool::Distinct;
use crate::input::shape::{Expr, FieldId, Int, Point, Scope, Shape};

/// The rule that each row's `field` comes after the previous row's `follows`, in the given
/// direction. For `A_i < A_{i+1}`, both are A.
#[derive(Clone, Debug, PartialEq)]
pub struct Sorted {
    pub field: FieldId,
    /// Usually `field` itself. For intervals with `R_i < L_{i+1}`, `field` is L and `follows` is R.
    pub follows: FieldId,
    pub direction: Direction,
    /// The least distance between the two: 0 for `≤`, 1 for `<`, and 2 for `A_i + 2 ≤ A_{i+1}`.
    pub gap: Int,
}

/// The rule that an array of N elements holds each of the N integers from `first` on once.
#[derive(Clone, Debug, PartialEq)]
pub struct Permutation {
    pub field: FieldId,
    pub first: Int,
}

impl Sorted {
    /// The rule as a comparison with the row before, such as `A_{i-1} + 1 ≤ A_i`.
    fn condition(&self, shape: &Shape) -> Expr {
        let before = Expr::At(
            self.follows,
            (Expr::Index(shape[self.field].within) - 1).into(),
        );
        let [low, high] = match self.direction {
            Direction::Ascending => [before, self.field.into()],
            Direction::Descending => [self.field.into(), before],
        };
        (low + self.gap).at_most(high)
    }

    /// The least distance from `field` up to `follows` within one row, if that is known. It is 1
    /// for intervals with `L_i < R_i`, and 0 for a plain sorted array.
    fn width(&self, planner: &Planner) -> Option<Int> {
        if self.follows == self.field {
            return Some(0);
        }
        let mut widest = None;
        for limit in &planner.domains[self.follows].lower {
            if let Some((base, width @ 0..)) = limit.value.as_offset()
                && base == self.field
                && limit.premises.guard.is_none()
                && self.direction == Direction::Ascending
            {
                widest = widest.max(Some(width));
            }
        }
        widest
    }
}

impl RuleKind for Sorted {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of_array(self.field)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let mut neighbours = scope.columns[self.follows]
            .iter()
            .zip(scope.columns[self.field].iter().skip(1));
        neighbours.all(|(before, after)| match self.direction {
            Direction::Ascending => after.saturating_sub(*before) >= self.gap,
            Direction::Descending => before.saturating_sub(*after) >= self.gap,
        })
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let formula = self.condition(planner.shape).into();
        planner.add_to_field(self.field, formula, &planner.premises());
        Ok(())
    }

    /// Each row uses up some of the range, so N strictly increasing values up to M need `N ≤ M`.
    fn make_room(&self, field: FieldId, planner: &mut Planner) -> Planned {
        if field != self.field {
            return Ok(());
        }
        let Some(width) = self.width(planner) else {
            return Ok(());
        };
        let column = planner.domains[field].column.get_or_insert_default();
        column.direction = Some(self.direction);
        column.gap = column.gap.max(width.saturating_add(self.gap));
        if self.follows != field {
            column.between = Some((self.follows, width));
        }
        let gap = column.gap;
        let within = planner.shape[field].within;
        match planner.count_values(field, within) {
            Some((values, sources)) if gap > 0 => {
                let needed = planner.shape[within].count.clone() * gap;
                planner.require_room(needed, values + (gap - 1), sources)
            }
            _ => Ok(()),
        }
    }
}

impl RuleKind for Permutation {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of_array(self.field)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let mut values = scope.columns[self.field].clone();
        values.sort_unstable();
        (self.first..).take(values.len()).eq(values)
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let within = planner.shape[self.field].within;
        let last = planner.shape[within].count.clone() + (self.first - 1);
        planner.require_within(self.field, self.first, last)?;
        Distinct::of(vec![self.field.into()], within).constrain(planner)
    }
}
