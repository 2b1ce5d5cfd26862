//! A formula as a rule.

use super::any::Rule;
use super::domain::Premises;
use super::formula::Formula;
use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Op, PLACES, Point, Scope, Shape};

impl RuleKind for Formula {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![self.point(shape)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        self.is_met(scope)
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let premises = Premises {
            guard: self.when.clone(),
            ..planner.premises()
        };
        planner.add(&self.holds, &premises)
    }
}

/// The rule that a decimal has at most so many places.
pub fn places(field: FieldId, places: Int) -> Option<Rule> {
    let dropped = PLACES.checked_sub(u32::try_from(places).ok()?)?;
    Some(
        Expr::Field(field)
            .op(Op::Rem, Int::pow(10, dropped))
            .op(Op::Eq, 0)
            .into(),
    )
}
