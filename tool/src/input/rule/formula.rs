//! A comparison, or several joined by "and" and "or", that may hold only under a condition.

use crate::input::shape::{Expr, Op, Point, Scope, Shape};

/// The rule that `holds` is true whenever `when` is, as in "if `t = 1`, then `x ≤ N`".
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub when: Option<Expr>,
    pub holds: Expr,
}

impl From<Expr> for Formula {
    fn from(holds: Expr) -> Self {
        Self { when: None, holds }
    }
}

impl Formula {
    /// The formula as a single condition: "not `when`, or `holds`".
    pub fn whole(&self) -> Expr {
        match &self.when {
            Some(condition) => condition.clone().not().op(Op::Or, self.holds.clone()),
            None => self.holds.clone(),
        }
    }

    /// The first moment at which the formula can be checked.
    pub fn point(&self, shape: &Shape) -> Point {
        shape.point(&self.whole())
    }

    /// Whether the formula holds now. It holds if it needs a row that does not exist, as
    /// `A_{i-1} < A_i` does in the first row. It does not hold if it divides by zero.
    pub fn is_met(&self, scope: &Scope) -> bool {
        if !scope.meets(self.when.as_slice()) {
            return true;
        }
        match scope.eval(&self.holds) {
            Some(value) => value != 0,
            None => self.holds.has(|part| {
                matches!(part, Expr::At(..) | Expr::Extreme(..)) && scope.eval(part).is_none()
            }),
        }
    }
}
