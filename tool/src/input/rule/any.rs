//! One type for the rules of every kind, so that they can be listed, compared and matched on.

use super::brackets::Brackets;
use super::choice::{OneOf, Prime, Words};
use super::count::{Balanced, Count};
use super::formula::Formula;
use super::graph::Graph;
use super::grid::{Reachable, Symmetric};
use super::kind::{Finished, RuleKind};
use super::order::{Permutation, Sorted};
use super::pool::Distinct;
use crate::input::shape::{Expr, FieldId, Int, PLACES, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Formula(Formula),
    OneOf(OneOf),
    Words(Words),
    Prime(Prime),
    Distinct(Distinct),
    Sorted(Sorted),
    Permutation(Permutation),
    Count(Count),
    Balanced(Balanced),
    Brackets(Brackets),
    Graph(Graph),
    Symmetric(Symmetric),
    Reachable(Reachable),
}

impl From<Expr> for Rule {
    fn from(condition: Expr) -> Self {
        Self::Formula(condition.into())
    }
}

impl Rule {
    pub(super) fn kind(&self) -> &dyn RuleKind {
        match self {
            Self::Formula(rule) => rule,
            Self::OneOf(rule) => rule,
            Self::Words(rule) => rule,
            Self::Prime(rule) => rule,
            Self::Distinct(rule) => rule,
            Self::Sorted(rule) => rule,
            Self::Permutation(rule) => rule,
            Self::Count(rule) => rule,
            Self::Balanced(rule) => rule,
            Self::Brackets(rule) => rule,
            Self::Graph(rule) => rule,
            Self::Symmetric(rule) => rule,
            Self::Reachable(rule) => rule,
        }
    }

    /// Whether the rule is checked just after `field`, or at the end of a repeat that ends with it.
    pub fn is_due_at(&self, shape: &Shape, field: FieldId) -> bool {
        self.kind()
            .checkpoints(shape)
            .iter()
            .any(|point| point.field == field)
    }

    /// Changes a few values of a repeat that has just been made, so that the rule holds.
    pub fn repair(&self, finished: &mut Finished) {
        self.kind().repair(finished);
    }
}

/// The rule that a decimal has at most `places` places. There is no such rule for more places than
/// a value keeps.
pub fn places(field: FieldId, places: Int) -> Option<Rule> {
    let dropped = PLACES.checked_sub(places.try_into().ok()?)?;
    Some(
        (Expr::Field(field) % Int::pow(10, dropped))
            .equals(0)
            .into(),
    )
}
