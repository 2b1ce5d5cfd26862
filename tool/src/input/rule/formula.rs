//! A comparison, or several joined by "and" and "or", that may hold only under a condition.

use crate::input::shape::{Expr, Op, Point, Scope, Shape};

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
    /// As one condition.
    pub fn whole(&self) -> Expr {
        match &self.when {
            Some(condition) => condition.clone().not().op(Op::Or, self.holds.clone()),
            None => self.holds.clone(),
        }
    }

    pub fn point(&self, shape: &Shape) -> Point {
        shape.point(&self.whole())
    }

    /// It says nothing of a row that does not exist, such as the one before the first. A division
    /// by zero breaks it.
    pub fn is_met(&self, scope: &Scope) -> bool {
        let lacks_row = |part: &Expr| {
            matches!(part, Expr::At(..) | Expr::Extreme(..)) && scope.eval(part).is_none()
        };
        !scope.meets(self.when.as_slice())
            || scope
                .eval(&self.holds)
                .map_or_else(|| self.holds.has(lacks_row), |value| value != 0)
    }
}
