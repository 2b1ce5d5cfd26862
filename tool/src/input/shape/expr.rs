//! Arithmetic over an input's values. Lengths, conditions and most rules are expressions.

use super::ids::{FieldId, RepeatId};
use std::ops::{Add, Div, Mul, Rem, Sub};

/// The one type that every value of an input is kept in: an integer, a character's code, or a
/// decimal times [`UNIT`].
pub type Int = i128;

/// How many places after the point a decimal keeps.
pub const PLACES: u32 = 12;
/// The integer that stands for the decimal 1, so 0.5 is kept as `UNIT / 2`.
pub const UNIT: Int = 10i128.pow(PLACES);

/// The values from `least` to `most`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub least: Int,
    pub most: Int,
}

/// A formula over the values of an input, such as `2 × N` or `L ≤ R`. A condition is a formula
/// whose value is 1 if it holds and 0 if not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expr {
    Const(Int),
    /// The field's latest value, which for an array is that of the current row.
    Field(FieldId),
    /// The field's value in the given row, counted from 1, as in `A_{i-1}`.
    At(FieldId, Box<Expr>),
    /// A hash of the word whose letters are this field, so that words compare as numbers.
    Word(FieldId),
    /// The least (`Op::Min`) or greatest (`Op::Max`) value of an array that has been read.
    Extreme(Op, FieldId),
    /// The number of the repeat's current row, counted from 1.
    Index(RepeatId),
    /// How many rows of the repeat follow the current one.
    Rest(RepeatId),
    /// The total of a term over the repeat's rows so far, as in the sum of N over test cases.
    Sum(Box<Expr>, RepeatId),
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Division that rounds down, so -1 / 2 is -1.
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Gcd,
    Le,
    Eq,
    Ne,
    And,
    Or,
}

impl Interval {
    /// The interval with no limits. Its ends are huge, yet far enough inside `Int` that adding
    /// or subtracting two of them cannot overflow.
    pub const ALL: Self = Self::new(-(1 << 125), 1 << 125);

    pub const fn new(least: Int, most: Int) -> Self {
        Self { least, most }
    }

    /// The smallest interval that holds these values, cut off at the ends of [`Self::ALL`].
    pub fn around(values: impl IntoIterator<Item = Int>) -> Option<Self> {
        values
            .into_iter()
            .map(|value| value.clamp(Self::ALL.least, Self::ALL.most))
            .map(|value| Self::new(value, value))
            .reduce(Self::hull)
    }

    /// The smallest interval that holds both this one and `other`.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    pub fn contains(self, value: Int) -> bool {
        (self.least..=self.most).contains(&value)
    }

    /// Whether there is a real lower limit. An end near that of [`Self::ALL`] is none, since
    /// "no limit, plus 5" is still no limit.
    pub fn has_floor(self) -> bool {
        self.least > Self::ALL.least / 2
    }

    pub fn has_ceiling(self) -> bool {
        self.most < Self::ALL.most / 2
    }

    pub fn is_bounded(self) -> bool {
        self.has_floor() && self.has_ceiling()
    }
}

impl Default for Interval {
    fn default() -> Self {
        Self::ALL
    }
}

impl Op {
    /// Works out `a op b`, or nothing for a division by zero or a negative power. The result
    /// saturates, so that a bound such as 10^100 is simply very large.
    pub fn apply(self, a: Int, b: Int) -> Option<Int> {
        Some(match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div_euclid(b)?,
            Self::Rem => a.checked_rem_euclid(b)?,
            // Any base but 0 and ±1 saturates by the 200th power, so only the parity is kept.
            Self::Pow => a.saturating_pow(u32::try_from(b.min(200 + b % 2)).ok()?),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd if b == 0 => a.saturating_abs(),
            Self::Gcd => Self::Gcd.apply(b, a.checked_rem(b)?)?,
            Self::Le => (a <= b).into(),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        })
    }
}

impl From<Int> for Expr {
    fn from(value: Int) -> Self {
        Self::Const(value)
    }
}

impl From<FieldId> for Expr {
    fn from(field: FieldId) -> Self {
        Self::Field(field)
    }
}

/// Lets an operator of Rust build a formula, as in `count * 2 - 1`.
macro_rules! operator {
    ($op:ident, $method:ident) => {
        impl<T: Into<Self>> $op<T> for Expr {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.op(Op::$op, other)
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);
operator!(Rem, rem);

impl Expr {
    /// The formula `self op other`, with constants folded: `(N + 1) - 3` becomes `N + -2`.
    pub fn op(self, op: Op, other: impl Into<Self>) -> Self {
        let other = other.into();
        if let (Self::Const(a), Self::Const(b)) = (&self, &other)
            && let Some(value) = op.apply(*a, *b)
        {
            return Self::Const(value);
        }
        match (self, op, other) {
            (same, Op::Add | Op::Sub, Self::Const(0))
            | (same, Op::Mul | Op::Div, Self::Const(1))
            | (Self::Const(0), Op::Add, same)
            | (Self::Const(1), Op::Mul, same) => same,
            (Self::Binary(Op::Add, inner, a), Op::Add, Self::Const(b))
                if a.constant().is_some() =>
            {
                *inner + (*a + b)
            }
            // `min(A, B) + 1` becomes `min(A + 1, B + 1)`. The planner can split `x ≤ min(…)` into
            // two limits only if the `min` is outermost.
            (Self::Binary(pick @ (Op::Min | Op::Max), a, b), Op::Add, Self::Const(c))
            | (Self::Binary(pick @ (Op::Min | Op::Max), a, b), Op::Mul, Self::Const(c @ 1..)) => {
                a.op(op, c).op(pick, b.op(op, c))
            }
            (left, Op::Sub, Self::Const(b)) => left + b.saturating_neg(),
            (left, _, right) => Self::Binary(op, left.into(), right.into()),
        }
    }

    pub fn at_most(self, other: impl Into<Self>) -> Self {
        self.op(Op::Le, other)
    }

    pub fn less(self, other: impl Into<Self>) -> Self {
        (self + 1).at_most(other)
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.op(Op::Eq, other)
    }

    pub fn not(self) -> Self {
        self.equals(0)
    }

    pub fn constant(&self) -> Option<Int> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// The two operands, if the outermost operation is `wanted`.
    pub fn sides(&self, wanted: Op) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(op, left, right) if *op == wanted => Some((left, right)),
            _ => None,
        }
    }

    /// Splits `base + constant` into its two parts. Any other formula is its own base, plus 0.
    pub fn split_offset(&self) -> (&Self, Int) {
        match self.sides(Op::Add) {
            Some((base, Self::Const(offset))) => (base, *offset),
            _ => (self, 0),
        }
    }

    /// The field and the constant, if the formula is as simple as `N` or `N - 1`.
    pub fn as_offset(&self) -> Option<(FieldId, Int)> {
        match self.split_offset() {
            (Self::Field(field), offset) => Some((*field, offset)),
            _ => None,
        }
    }

    /// The formula and all its subformulas. The term of a `Sum` is left out, since the total
    /// stands for it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            match part {
                Self::At(_, row) => parts.push(row),
                Self::Binary(_, left, right) => parts.extend([&**left, right]),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    pub fn has(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        self.parts().into_iter().any(is_wanted)
    }

    /// Whether two expressions are equal on every input, as `N + N` and `2 × N` are.
    pub fn is_same(&self, other: &Self) -> bool {
        self.excess_over(other) == Some(0)
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        self.has(|part| *part == Self::Field(field))
    }

    /// A copy of the formula in which each part that `new` has a replacement for is replaced.
    pub fn replace(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        new(self).unwrap_or_else(|| match self {
            Self::At(field, row) => Self::At(*field, row.replace(new).into()),
            Self::Binary(op, left, right) => left.replace(new).op(*op, right.replace(new)),
            leaf => leaf.clone(),
        })
    }

    /// A copy of the formula with `new` in place of each `old`.
    pub fn with(&self, old: impl Into<Self>, new: impl Into<Self>) -> Self {
        let [old, new] = [old.into(), new.into()];
        self.replace(&|part| (*part == old).then(|| new.clone()))
    }

    /// Writes the formula as `a × unknown + b` with a constant `a`, and returns `(a, b)`. In X,
    /// `2(X + N)` gives `(2, 2N)`, and `X × N` gives nothing.
    pub fn linear_in(&self, unknown: &Self) -> Option<(Int, Self)> {
        match self {
            _ if self == unknown => Some((1, 0.into())),
            _ if !self.has(|part| part == unknown) => Some((0, self.clone())),
            Self::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                let (a, b) = left.linear_in(unknown)?;
                let (c, d) = right.linear_in(unknown)?;
                Some((op.apply(a, c)?, b.op(*op, d)))
            }
            Self::Binary(Op::Mul, left, right) => {
                let (factor, other) = match left.constant() {
                    Some(factor) => (factor, right),
                    None => (right.constant()?, left),
                };
                let (a, b) = other.linear_in(unknown)?;
                Some((a.checked_mul(factor)?, b * factor))
            }
            _ => None,
        }
    }
}

/// A 64-bit hash of some values. For a word's letters, it is the value of [`Expr::Word`].
pub fn hash(values: impl IntoIterator<Item = Int>) -> Int {
    let mix = |hash: u64, value: Int| {
        let folded = value as u64 ^ ((value >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let product = u128::from(hash ^ folded) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
    };
    values.into_iter().fold(0x1234_5678_9abc_def1, mix).into()
}

/// The character codes of a word.
pub fn letters(word: &str) -> impl Iterator<Item = Int> {
    word.chars().map(|letter| letter as Int)
}

/// Writes a decimal with at least `places` places: a half is `0.5` with none, and `0.50` with 2.
pub fn decimal(value: Int, places: usize) -> String {
    let fraction = format!("{:01$}", (value % UNIT).abs(), PLACES as usize);
    let fraction = format!("{:0<places$}", fraction.trim_end_matches('0'));
    let sign = if value < 0 { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", (value / UNIT).abs())
}
