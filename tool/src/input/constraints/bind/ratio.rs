//! Exact arithmetic on fractions, so that `N/2 ≤ K` and decimals lose nothing to rounding.

use crate::input::shape::{Expr, Int, Interval, Op, UNIT};

/// A bound beyond this is taken to be this, which leaves room for arithmetic.
const LARGEST: Int = Interval::ALL.most / 4;

#[derive(Clone, Debug)]
pub struct Ratio {
    pub numerator: Expr,
    /// It is positive.
    pub denominator: Int,
}

impl From<Expr> for Ratio {
    fn from(numerator: Expr) -> Self {
        Self {
            numerator,
            denominator: 1,
        }
    }
}

impl Ratio {
    pub fn whole(self) -> Option<Expr> {
        match self.numerator.constant() {
            Some(value) => {
                (value % self.denominator == 0).then(|| (value / self.denominator).into())
            }
            None => (self.denominator == 1).then_some(self.numerator),
        }
    }

    /// The numerators of both over one denominator, and that.
    fn aligned(self, other: Self) -> Option<([Expr; 2], Int)> {
        let common = (self.denominator / Op::Gcd.apply(self.denominator, other.denominator)?)
            .checked_mul(other.denominator)?;
        Some((
            [self, other].map(|ratio| ratio.numerator.op(Op::Mul, common / ratio.denominator)),
            common,
        ))
    }

    pub fn op(self, op: Op, other: Self) -> Option<Self> {
        let (numerator, denominator) = match op {
            // With the places of two decimals, a product would overflow.
            Op::Mul if self.denominator.min(other.denominator) >= UNIT => return None,
            Op::Mul => (
                self.numerator.op(op, other.numerator),
                self.denominator.checked_mul(other.denominator)?,
            ),
            Op::Div => {
                let divisor = other.numerator.constant().filter(|divisor| *divisor > 0)?;
                (
                    self.numerator.op(Op::Mul, other.denominator),
                    self.denominator.checked_mul(divisor)?,
                )
            }
            Op::Pow => match other.whole()? {
                Expr::Const(exponent @ ..0) => (
                    1.into(),
                    self.whole()?
                        .constant()
                        .filter(|base| *base > 0)?
                        .checked_pow(u32::try_from(exponent.unsigned_abs()).ok()?)?,
                ),
                exponent => (self.whole()?.op(op, exponent), 1),
            },
            Op::Gcd => (self.whole()?.op(op, other.whole()?), 1),
            _ => {
                let ([left, right], denominator) = self.aligned(other)?;
                (left.op(op, right), denominator)
            }
        };
        Some(Self {
            numerator,
            denominator,
        })
    }

    /// The condition `self + gap op other`, where `gap` is 1 for "less than".
    pub fn compare(self, op: Op, other: Self, gap: Int) -> Option<Expr> {
        let ([left, right], _) = self.aligned(other)?;
        let is_huge = |side: &Expr| {
            side.constant()
                .is_some_and(|value| value.unsigned_abs() > LARGEST as u128)
        };
        let (left, right) = match (op, left.constant(), right.constant()) {
            (Op::Le, Some(..0), _) if is_huge(&left) => ((-LARGEST).into(), right),
            (Op::Le, _, Some(0..)) if is_huge(&right) => (left, LARGEST.into()),
            _ => (left, right),
        };
        (!is_huge(&left) && !is_huge(&right)).then(|| left.op(Op::Add, gap).op(op, right))
    }
}
