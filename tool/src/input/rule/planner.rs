//! Solves each rule for the last field in it, which gives that field a limit or a check.

use super::domain::{Domains, Limit, Premises, Residue, Sources};
use super::formula::Formula;
use super::pool::Distinct;
use crate::input::shape::{Expr, FieldId, Int, Op, Shape};

/// Bounds the limits that are derived from other limits.
const MAX_LIMITS: usize = 24;

/// These rules cannot all hold.
#[derive(Debug)]
pub struct Contradiction(pub Sources);

pub type Planned = Result<(), Contradiction>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

#[derive(Debug)]
pub struct Planner<'a> {
    pub shape: &'a Shape,
    pub domains: Domains,
    /// The keys that a generator has to keep apart as it goes.
    pub pools: Vec<Distinct>,
    /// The totals that limits refer to.
    pub sums: Vec<Expr>,
    /// The rules that are due at the end of a repeat. They wait for the ranges of what is in it.
    pub deferred: Vec<(Expr, Premises)>,
    /// The rule that is being taken in.
    pub source: usize,
}

/// What `left ≤ right` says of `unknown`.
pub fn solve(left: &Expr, right: &Expr, unknown: &Expr) -> Option<(Side, Expr)> {
    let (a, left) = left.linear_in(unknown)?;
    let (b, right) = right.linear_in(unknown)?;
    let factor = a.checked_sub(b)?;
    let size = factor.checked_abs()?;
    match factor {
        0 => None,
        1.. => Some((Side::Upper, right.op(Op::Sub, left).op(Op::Div, size))),
        _ => Some((
            Side::Lower,
            left.op(Op::Sub, right)
                .op(Op::Add, size - 1)
                .op(Op::Div, size),
        )),
    }
}

/// A limit that a condition with alternatives sets, whichever of them is true.
fn hull(condition: &Expr, unknown: &Expr, side: Side) -> Option<Expr> {
    let Expr::Binary(op, left, right) = condition else {
        return None;
    };
    let solved = |a, b| {
        solve(a, b, unknown)
            .filter(|(own, _)| *own == side)
            .map(|(_, limit)| limit)
    };
    let loosest = if side == Side::Upper {
        Op::Max
    } else {
        Op::Min
    };
    match op {
        Op::Or => Some(hull(left, unknown, side)?.op(loosest, hull(right, unknown, side)?)),
        Op::And => hull(left, unknown, side).or_else(|| hull(right, unknown, side)),
        Op::Le => solved(left, right),
        Op::Eq => solved(left, right).or_else(|| solved(right, left)),
        _ => None,
    }
}

/// The simpler conditions that together say the same, if there are such.
fn conjuncts(condition: &Expr) -> Option<[Expr; 2]> {
    let Expr::Binary(op, left, right) = condition else {
        return None;
    };
    let [left, right] = [&**left, &**right];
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

/// What `(±field + a) mod m = r` says of the field.
fn residue(condition: &Expr, field: FieldId) -> Option<Residue> {
    let (left, remainder) = condition.sides(Op::Eq)?;
    let (value, modulus) = left.sides(Op::Rem)?;
    let (sign, rest) = value.linear_in(&field.into())?;
    (matches!(sign, 1 | -1) && !modulus.mentions(field) && !remainder.mentions(field)).then(|| {
        Residue {
            modulus: modulus.clone(),
            remainder: remainder.clone().op(Op::Sub, rest).op(Op::Mul, sign),
        }
    })
}

impl Planner<'_> {
    pub fn premises(&self) -> Premises {
        Premises {
            sources: [self.source].into(),
            ..Premises::default()
        }
    }

    /// Takes in a consequence of the current rule.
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

    pub fn add(&mut self, condition: &Expr, premises: &Premises) -> Planned {
        let formula = Formula {
            when: premises.guard.clone(),
            holds: condition.clone(),
        };
        let whole = formula.whole();
        match (condition.constant(), whole.constant(), conjuncts(condition)) {
            (Some(1), ..) | (_, Some(1), _) => return Ok(()),
            (_, Some(_), _) => return Err(Contradiction(premises.sources.clone())),
            (.., Some(parts)) => return parts.iter().try_for_each(|part| self.add(part, premises)),
            _ => {}
        }
        let is_sum = |part: &Expr| matches!(part, Expr::Sum(..));
        self.sums.extend(
            whole
                .parts()
                .into_iter()
                .filter(|part| is_sum(part))
                .cloned(),
        );
        // A total that is still growing is due with the value that is added to it.
        let due =
            whole.replace(&|part| (premises.shared.is_some() && is_sum(part)).then_some(0.into()));
        let point = self.shape.point(&due);
        if point.end.is_some() {
            self.deferred.push((condition.clone(), premises.clone()));
        } else {
            self.add_to_field(point.field, formula, premises);
        }
        Ok(())
    }

    pub fn add_to_field(&mut self, field: FieldId, formula: Formula, premises: &Premises) {
        let unknown = Expr::from(field);
        if !formula
            .when
            .as_ref()
            .is_some_and(|guard| guard.mentions(field))
        {
            for side in [Side::Lower, Side::Upper] {
                if let Some(value) = hull(&formula.holds, &unknown, side) {
                    self.add_limit(
                        field,
                        side,
                        Limit {
                            value,
                            premises: premises.clone(),
                        },
                    );
                    if formula.holds.sides(Op::Le).is_some() {
                        return;
                    }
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

    pub fn add_limit(&mut self, field: FieldId, side: Side, new: Limit) {
        let domain = &mut self.domains[field];
        let limits = match side {
            Side::Lower => &mut domain.lower,
            Side::Upper => &mut domain.upper,
        };
        let is_as_tight = |own: Int, new: Int| {
            if side == Side::Upper {
                own <= new
            } else {
                own >= new
            }
        };
        let makes_it_needless = |known: &Limit| {
            let constants = known.value.constant().zip(new.value.constant());
            known.premises.guard == new.premises.guard
                && (known.value == new.value
                    || constants.is_some_and(|(own, new)| is_as_tight(own, new)))
        };
        let is_derived = new.premises.sources.len() > 1;
        if !limits.iter().any(makes_it_needless) && (limits.len() < MAX_LIMITS || !is_derived) {
            limits.push(new);
        }
    }
}
