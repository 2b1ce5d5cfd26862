//! Exact arithmetic on fractions, so that `N/2 ≤ K` and decimals lose nothing to rounding.

use crate::input::shape::{Expr, Int, Interval, Op, UNIT};

/// A bound beyond this, such as 10^100, is taken to be this, which leaves room for arithmetic.
const LARGEST: Int = Interval::ALL.most / 4;

/// An expression, divided by a positive constant.
#[derive(Clone, Debug)]
pub struct Ratio {
    pub numerator: Expr,
    pub denominator: Int,
}

impl From<Expr> for Ratio {
    fn from(numerator: Expr) -> Self {
        Self::new(numerator, 1)
    }
}

impl Ratio {
    pub fn new(numerator: impl Into<Expr>, denominator: Int) -> Self {
        Self {
            numerator: numerator.into(),
            denominator,
        }
    }

    /// The value, if it is sure to be an integer. `6/2` is, and `N/2` is not.
    pub fn whole(self) -> Option<Expr> {
        let is_whole = match self.numerator.constant() {
            Some(value) => value % self.denominator == 0,
            None => self.denominator == 1,
        };
        is_whole.then(|| self.floor())
    }

    pub fn floor(self) -> Expr {
        self.numerator.op(Op::Div, self.denominator)
    }

    pub fn ceil(mut self) -> Expr {
        self.numerator = self.numerator.op(Op::Add, self.denominator - 1);
        self.floor()
    }

    pub fn abs(self) -> Self {
        let negated = Expr::Const(0).op(Op::Sub, self.numerator.clone());
        Self::new(negated.op(Op::Max, self.numerator), self.denominator)
    }

    /// The numerators of two ratios over their common denominator, and that denominator.
    fn aligned(self, other: Self) -> Option<([Expr; 2], Int)> {
        let divisor = Op::Gcd.apply(self.denominator, other.denominator)?;
        let common = (self.denominator / divisor).checked_mul(other.denominator)?;
        let numerators =
            [self, other].map(|ratio| ratio.numerator.op(Op::Mul, common / ratio.denominator));
        Some((numerators, common))
    }

    /// The result has no constant denominator for `N / K` or `2^{-N}`, and so there is none.
    pub fn op(self, op: Op, other: Self) -> Option<Self> {
        Some(match op {
            // With the places of two decimals, a product would overflow.
            Op::Mul if self.denominator.min(other.denominator) >= UNIT => return None,
            Op::Mul => Self::new(
                self.numerator.op(op, other.numerator),
                self.denominator.checked_mul(other.denominator)?,
            ),
            Op::Div => {
                let divisor = other.numerator.constant().filter(|divisor| *divisor > 0)?;
                self.op(Op::Mul, Self::new(other.denominator, divisor))?
            }
            Op::Pow => match other.whole()? {
                Expr::Const(exponent @ ..0) => {
                    let base = self.whole()?.constant().filter(|base| *base > 0)?;
                    Self::new(
                        1,
                        base.checked_pow(u32::try_from(exponent.unsigned_abs()).ok()?)?,
                    )
                }
                exponent => self.whole()?.op(op, exponent).into(),
            },
            Op::Gcd => self.whole()?.op(op, other.whole()?).into(),
            _ => {
                let ([left, right], denominator) = self.aligned(other)?;
                Self::new(left.op(op, right), denominator)
            }
        })
    }

    /// The condition `self + gap op other`. For "less than", `op` is `Le` and `gap` is 1.
    pub fn compare(self, op: Op, other: Self, gap: Int) -> Option<Expr> {
        let ([mut left, mut right], _) = self.aligned(other)?;
        if let (Op::Le, Expr::Const(floor)) = (op, &mut left) {
            *floor = (-LARGEST).max(*floor);
        }
        if let (Op::Le, Expr::Const(ceiling)) = (op, &mut right) {
            *ceiling = LARGEST.min(*ceiling);
        }
        let mut constants = left.constant().into_iter().chain(right.constant());
        let fits = constants.all(|value| (-LARGEST..=LARGEST).contains(&value));
        fits.then(|| left.op(Op::Add, gap).op(op, right))
    }
}
