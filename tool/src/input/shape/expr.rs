//! Arithmetic over an input's values. Lengths, conditions and most rules are expressions.

use super::ids::{FieldId, RepeatId};

/// Every value of an input: a number, a character's code, or a decimal times [`UNIT`].
pub type Int = i128;

/// How many decimal places a value keeps.
pub const PLACES: u32 = 12;
pub const UNIT: Int = 10i128.pow(PLACES);

/// The values from `least` to `most`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub least: Int,
    pub most: Int,
}

/// A condition is an expression that is 1 or 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(Int),
    /// The value that was read last.
    Field(FieldId),
    /// The value in a row, counted from 1.
    At(FieldId, Box<Expr>),
    /// A hash of the word whose letters are this field.
    Word(FieldId),
    /// The `Min` or the `Max` of an array that has been read.
    Extreme(Op, FieldId),
    /// The current row, counted from 1.
    Index(RepeatId),
    /// How many rows follow the current one.
    Rest(RepeatId),
    /// The total over the rows so far.
    Sum(Box<Expr>, RepeatId),
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds down.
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
    /// Its ends stand for no limit, and leave room for arithmetic.
    pub const ALL: Self = Self::new(-(1 << 125), 1 << 125);

    pub const fn new(least: Int, most: Int) -> Self {
        Self { least, most }
    }

    /// The smallest that holds these values, as far as they are within [`Self::ALL`].
    pub fn around(values: impl IntoIterator<Item = Int>) -> Option<Self> {
        let values = values
            .into_iter()
            .map(|value| value.clamp(Self::ALL.least, Self::ALL.most));
        values
            .map(|value| Self::new(value, value))
            .reduce(|a, b| Self::new(a.least.min(b.least), a.most.max(b.most)))
    }

    pub fn contains(self, value: Int) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub fn has_floor(self) -> bool {
        self.least > Self::ALL.least / 2
    }

    pub fn has_ceiling(self) -> bool {
        self.most < Self::ALL.most / 2
    }
}

impl Op {
    /// It saturates, so that a bound such as 10^100 is simply very large.
    pub fn apply(self, a: Int, b: Int) -> Option<Int> {
        Some(match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div_euclid(b)?,
            Self::Rem => a.checked_rem_euclid(b)?,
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

impl Expr {
    /// `self op other`, with constants folded.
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
                inner.op(Op::Add, a.op(Op::Add, b))
            }
            // The planner splits a bound by a minimum or a maximum, so that stays outermost.
            (Self::Binary(pick @ (Op::Min | Op::Max), a, b), Op::Add, Self::Const(c))
            | (Self::Binary(pick @ (Op::Min | Op::Max), a, b), Op::Mul, Self::Const(c @ 1..)) => {
                a.op(op, c).op(pick, b.op(op, c))
            }
            (left, Op::Sub, Self::Const(b)) => left.op(Op::Add, b.saturating_neg()),
            (left, _, right) => Self::Binary(op, left.into(), right.into()),
        }
    }

    pub fn at_most(self, other: impl Into<Self>) -> Self {
        self.op(Op::Le, other)
    }

    pub fn less(self, other: impl Into<Self>) -> Self {
        self.op(Op::Add, 1).at_most(other)
    }

    pub fn not(self) -> Self {
        self.op(Op::Eq, 0)
    }

    pub fn constant(&self) -> Option<Int> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    pub fn sides(&self, wanted: Op) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(op, left, right) if *op == wanted => Some((left, right)),
            _ => None,
        }
    }

    /// The two parts of `base + constant`.
    pub fn split_offset(&self) -> (&Self, Int) {
        match self.sides(Op::Add) {
            Some((base, Self::Const(offset))) => (base, *offset),
            _ => (self, 0),
        }
    }

    /// The field and the constant of `field + constant`.
    pub fn as_offset(&self) -> Option<(FieldId, Int)> {
        match self.split_offset() {
            (Self::Field(field), offset) => Some((*field, offset)),
            _ => None,
        }
    }

    /// Itself and all that is in it, but for what a sum adds up.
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

    pub fn mentions(&self, field: FieldId) -> bool {
        self.has(|part| *part == Self::Field(field))
    }

    /// The same, with each part for which `new` gives something replaced by that.
    pub fn replace(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        new(self).unwrap_or_else(|| match self {
            Self::At(field, row) => Self::At(*field, row.replace(new).into()),
            Self::Binary(op, left, right) => left.replace(new).op(*op, right.replace(new)),
            leaf => leaf.clone(),
        })
    }

    pub fn with(&self, old: impl Into<Self>, new: impl Into<Self>) -> Self {
        let [old, new] = [old.into(), new.into()];
        self.replace(&|part| (*part == old).then(|| new.clone()))
    }

    /// `(a, b)` such that it is `a × unknown + b`, if it is that simple.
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
                Some((a.checked_mul(factor)?, b.op(Op::Mul, factor)))
            }
            _ => None,
        }
    }

    /// `self - other`, if that is the same whatever the input. Two formulas of the kind that
    /// statements have are equal if they agree at a few arbitrary points.
    pub fn excess_over(&self, other: &Self) -> Option<Int> {
        let difference = self.clone().op(Op::Sub, other.clone());
        let [first, others @ ..] = [1, 2, 3].map(|point| {
            let arbitrary =
                |part: &Self| hash(letters(&format!("{part:?}")).chain([point])) % 61 + 2;
            let is_leaf = |part: &Self| !matches!(part, Self::Const(_) | Self::Binary(..));
            difference
                .replace(&|part| is_leaf(part).then(|| arbitrary(part).into()))
                .constant()
        });
        first.filter(|_| others == [first; 2])
    }
}

/// What [`Expr::Word`] is for these letters.
pub fn hash(values: impl IntoIterator<Item = Int>) -> Int {
    let mix = |hash: u64, value: Int| {
        let folded = value as u64 ^ ((value >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let product = u128::from(hash ^ folded) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
    };
    values.into_iter().fold(0x1234_5678_9abc_def1, mix).into()
}

pub fn letters(word: &str) -> impl Iterator<Item = Int> {
    word.chars().map(|letter| u32::from(letter).into())
}

/// A decimal with at least `places` places.
pub fn decimal(value: Int, places: usize) -> String {
    let fraction = format!("{:01$}", (value % UNIT).abs(), PLACES as usize);
    let fraction = format!("{:0<places$}", fraction.trim_end_matches('0'));
    let sign = if value < 0 { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", (value / UNIT).abs())
}
