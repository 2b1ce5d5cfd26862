//! Solves each rule for the last field in it, since all the others are known when that is drawn.
//!
//! `A + B ≤ N`, read in the order N, A, B, gives B the upper *limit* `N - A`. A rule that cannot be
//! solved, such as `A ≠ B`, becomes a *check*, which a drawn value has to pass.

use super::domain::{Domains, Limit, Premises, Residue, Sources};
use super::formula::Formula;
use super::pool::Distinct;
use crate::input::shape::{Expr, FieldId, Op, Shape};

/// A field with this many limits on one side gets no more derived ones. Elimination pairs every
/// lower limit with every upper one, so their number could otherwise explode.
const MAX_LIMITS: usize = 24;

/// The indices of some rules that cannot all hold, such as `N ≤ 3` and `5 ≤ N`.
#[derive(Debug)]
pub struct Contradiction(pub Sources);

pub type Planned = Result<(), Contradiction>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    /// The operation that picks the looser of two limits on this side.
    fn looser(self) -> Op {
        match self {
            Self::Lower => Op::Min,
            Self::Upper => Op::Max,
        }
    }
}

/// A plan while it is being made.
#[derive(Debug)]
pub struct Planner<'a> {
    pub shape: &'a Shape,
    pub domains: Domains,
    /// The rules on distinct keys, which a generator has to obey as it draws.
    pub pools: Vec<Distinct>,
    /// The sums that limits refer to, for which a generator needs running totals.
    pub sums: Vec<Expr>,
    /// The rules that can be checked only at the end of a repeat, such as a limit on a sum. They
    /// wait here until the ranges of the fields in that repeat are known.
    pub deferred: Vec<(Expr, Premises)>,
    /// The index of the rule that is being planned for, so that a contradiction can name it.
    pub source: usize,
}

/// Solves `left ≤ right` for `unknown`, if it is linear in that. `2X + 1 ≤ N` gives X the upper
/// limit `(N - 1) / 2`. An upper limit is rounded down, and a lower one up.
pub fn solve(left: &Expr, right: &Expr, unknown: &Expr) -> Option<(Side, Expr)> {
    let (a, left) = left.linear_in(unknown)?;
    let (b, right) = right.linear_in(unknown)?;
    let factor = a.checked_sub(b)?;
    let size = factor.checked_abs()?;
    match factor {
        0 => None,
        1.. => Some((Side::Upper, (right - left) / size)),
        _ => Some((Side::Lower, (left - right + (size - 1)) / size)),
    }
}

/// A limit on one side of `unknown` that follows from a condition, whichever of its alternatives
/// is true. `X = 3 or X ≤ N` gives the upper limit `max(3, N)`.
fn implied_limit(condition: &Expr, unknown: &Expr, side: Side) -> Option<Expr> {
    let Expr::Binary(op, left, right) = condition else {
        return None;
    };
    let solved = |a, b| {
        let (own, limit) = solve(a, b, unknown)?;
        (own == side).then_some(limit)
    };
    let implied = |part| implied_limit(part, unknown, side);
    match op {
        Op::Or => Some(implied(left)?.op(side.looser(), implied(right)?)),
        Op::And => implied(left).or_else(|| implied(right)),
        Op::Le => solved(left, right),
        Op::Eq => solved(left, right).or_else(|| solved(right, left)),
        _ => None,
    }
}

/// Splits a condition into two simpler ones that together say the same. `X = N` becomes `X ≤ N` and
/// `N ≤ X`, and `X ≤ min(A, B)` becomes `X ≤ A` and `X ≤ B`.
fn conjuncts(condition: &Expr) -> Option<[Expr; 2]> {
    let Expr::Binary(op, left, right) = condition else {
        return None;
    };
    let [left, right] = [&**left, &**right];
    // An equation such as `X mod 2 = 0` stays whole, since neither half of it could be solved.
    let is_arithmetic =
        |side: &Expr| !matches!(side, Expr::Binary(Op::Rem | Op::Gcd, ..) | Expr::Word(_));
    match (op, left.sides(Op::Max), right.sides(Op::Min)) {
        (Op::And, ..) => Some([left.clone(), right.clone()]),
        (Op::Eq, ..) if is_arithmetic(left) && is_arithmetic(right) => Some([
            left.clone().at_most(right.clone()),
            right.clone().at_most(left.clone()),
        ]),
        (Op::Le, Some((a, b)), _) => Some([a, b].map(|part| part.clone().at_most(right.clone()))),
        (Op::Le, _, Some((a, b))) => Some([a, b].map(|part| left.clone().at_most(part.clone()))),
        _ => None,
    }
}

/// Solves `(±field + a) mod m = r` for the field's own remainder. `(X + 1) mod 3 = 0` gives -1
/// modulo 3, so that a generator can draw X in steps of 3.
fn residue(condition: &Expr, field: FieldId) -> Option<Residue> {
    let (left, remainder) = condition.sides(Op::Eq)?;
    let (value, modulus) = left.sides(Op::Rem)?;
    let (sign, rest) = value.linear_in(&field.into())?;
    if !matches!(sign, 1 | -1) || modulus.mentions(field) || remainder.mentions(field) {
        return None;
    }
    Some(Residue {
        modulus: modulus.clone(),
        remainder: (remainder.clone() - rest) * sign,
    })
}

impl Planner<'_> {
    /// The premises of a condition that follows from the current rule alone.
    pub fn premises(&self) -> Premises {
        Premises::of([self.source].into())
    }

    /// Adds a condition that follows from the current rule.
    pub fn require(&mut self, condition: Expr) -> Planned {
        self.add(&condition, &self.premises())
    }

    pub fn require_within(
        &mut self,
        field: FieldId,
        least: impl Into<Expr>,
        most: impl Into<Expr>,
    ) -> Planned {
        self.require(least.into().at_most(field))?;
        self.require(Expr::from(field).at_most(most))
    }

    /// Adds a condition to the domain of the last field in it. Fails if it can never hold.
    pub fn add(&mut self, condition: &Expr, premises: &Premises) -> Planned {
        let formula = Formula {
            when: premises.guard.clone(),
            holds: condition.clone(),
        };
        let whole = formula.whole();
        if condition.constant() == Some(1) || whole.constant() == Some(1) {
            return Ok(());
        }
        if whole.constant().is_some() {
            return Err(Contradiction(premises.sources.clone()));
        }
        if let Some([first, second]) = conjuncts(condition) {
            self.add(&first, premises)?;
            return self.add(&second, premises);
        }
        let mut due = whole.clone();
        for part in whole.parts() {
            if let Expr::Sum(..) = part {
                self.sums.push(part.clone());
                // In a condition that `limit_terms` made, a sum means the rows so far. That is
                // known in every row, so the condition need not wait for the repeat's end.
                if premises.shared.is_some() {
                    due = due.with(part.clone(), 0);
                }
            }
        }
        let point = self.shape.point(&due);
        if point.end.is_some() {
            self.deferred.push((condition.clone(), premises.clone()));
        } else {
            self.add_to_field(point.field, formula, premises);
        }
        Ok(())
    }

    /// Gives a field the limits that a formula implies and, unless a limit says all that the
    /// formula does, the formula itself as a check.
    pub fn add_to_field(&mut self, field: FieldId, formula: Formula, premises: &Premises) {
        // In "if X is odd, X ≤ 9", whether the limit applies is not known before X is drawn.
        let guards_itself = formula.when.iter().any(|guard| guard.mentions(field));
        for side in [Side::Lower, Side::Upper] {
            if !guards_itself
                && let Some(value) = implied_limit(&formula.holds, &field.into(), side)
            {
                self.add_limit(field, side, value, premises.clone());
                if formula.holds.sides(Op::Le).is_some() {
                    return;
                }
            }
        }
        let domain = &mut self.domains[field];
        if formula.when.is_none() && domain.residue.is_none() {
            domain.residue = residue(&formula.holds, field);
        }
        if !domain.checks.iter().any(|(known, _)| *known == formula) {
            domain.checks.push((formula, premises.sources.clone()));
        }
    }

    /// Gives a field a limit, unless it has one that makes this needless, as `X ≤ 5` does `X ≤ 9`.
    pub fn add_limit(&mut self, field: FieldId, side: Side, value: Expr, premises: Premises) {
        let domain = &mut self.domains[field];
        let limits = match side {
            Side::Lower => &mut domain.lower,
            Side::Upper => &mut domain.upper,
        };
        let is_needless = limits.iter().any(|known| {
            let is_as_tight = match (&known.value, &value) {
                (&Expr::Const(own), &Expr::Const(new)) => {
                    side.looser().apply(own, new) == Some(new)
                }
                (own, new) => own == new,
            };
            is_as_tight && known.premises.guard == premises.guard
        });
        let is_derived = premises.sources.len() > 1;
        if !is_needless && (limits.len() < MAX_LIMITS || !is_derived) {
            limits.push(Limit { value, premises });
        }
    }
}
