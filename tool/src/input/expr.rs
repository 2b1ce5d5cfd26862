//! Arithmetic over an input's values. Lengths, conditions and most rules are expressions.

use super::shape::{FieldId, RepeatId, Shape};
use std::cmp::Reverse;

/// Every value of an input: a number, a character's code, or a decimal times [`UNIT`].
pub type Int = i128;

/// How many decimal places a value keeps.
pub const PLACES: u32 = 12;
pub const UNIT: Int = 10i128.pow(PLACES);

/// A condition is an expression that is 1 or 0.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Const(Int),
    /// The value that was read last.
    Field(FieldId),
    /// The value in a row, counted from 1.
    At(FieldId, Box<Expr>),
    /// A hash of the word whose letters are this field.
    Word(FieldId),
    /// The current row, counted from 1.
    Index(RepeatId),
    /// How many rows follow the current one.
    Rest(RepeatId),
    /// The total over the rows so far.
    Sum(Box<Expr>, RepeatId),
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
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

/// A moment in reading an input: just after a field, or at the end of a repeat whose last
/// field that is. Later moments are greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub field: FieldId,
    pub end: Option<Reverse<RepeatId>>,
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

impl Point {
    pub fn after(field: FieldId) -> Self {
        Self { field, end: None }
    }

    pub fn end_of(repeat: RepeatId, shape: &Shape) -> Self {
        Self {
            field: shape.repeats[repeat].fields.end - 1,
            end: Some(Reverse(repeat)),
        }
    }
}

impl Expr {
    /// `self op other`, with constants folded.
    pub fn op(self, op: Op, other: impl Into<Self>) -> Self {
        match (self, op, other.into()) {
            (Self::Const(a), _, Self::Const(b)) if op.apply(a, b).is_some() => {
                Self::Const(op.apply(a, b).unwrap_or(0))
            }
            (same, Op::Add | Op::Sub, Self::Const(0))
            | (same, Op::Mul | Op::Div, Self::Const(1))
            | (Self::Const(0), Op::Add, same)
            | (Self::Const(1), Op::Mul, same) => same,
            (Self::Binary(Op::Add, inner, a), Op::Add, Self::Const(b))
                if a.constant().is_some() =>
            {
                inner.op(Op::Add, a.op(Op::Add, b))
            }
            (left, Op::Sub, Self::Const(b)) => left.op(Op::Add, b.saturating_neg()),
            (left, _, right) => Self::Binary(op, left.into(), right.into()),
        }
    }

    pub fn less(self, other: Self) -> Self {
        self.op(Op::Add, 1).op(Op::Le, other)
    }

    pub fn not(self) -> Self {
        self.op(Op::Eq, 0)
    }

    pub fn abs(self) -> Self {
        Self::Const(0).op(Op::Sub, self.clone()).op(Op::Max, self)
    }

    /// `self`, if `condition` holds.
    pub fn given(self, condition: Self) -> Self {
        condition.not().op(Op::Or, self)
    }

    /// The condition and the consequence of what [`Expr::given`] made.
    pub fn as_given(&self) -> Option<(&Self, &Self)> {
        let (unless, then) = self.sides(Op::Or)?;
        let (condition, zero) = unless.sides(Op::Eq)?;
        (*zero == Self::Const(0)).then_some((condition, then))
    }

    pub fn constant(&self) -> Option<Int> {
        if let Self::Const(value) = self {
            Some(*value)
        } else {
            None
        }
    }

    pub fn sides(&self, wanted: Op) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(op, left, right) if *op == wanted => Some((left, right)),
            _ => None,
        }
    }

    /// The field and the constant of `field + constant`.
    pub fn as_offset(&self) -> Option<(FieldId, Int)> {
        match self.sides(Op::Add).unwrap_or((self, &Self::Const(0))) {
            (Self::Field(field), Self::Const(offset)) => Some((*field, *offset)),
            _ => None,
        }
    }

    /// Itself and all that is in it, but for what a sum adds up.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut next) = (vec![self], 0);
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

    pub fn mentions(&self, field: FieldId) -> bool {
        self.parts().contains(&&Self::Field(field))
    }

    /// The same, with each part for which `new` gives something replaced by that.
    pub fn replace(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        new(self).unwrap_or_else(|| match self {
            Self::At(field, row) => Self::At(*field, row.replace(new).into()),
            Self::Binary(op, left, right) => left.replace(new).op(*op, right.replace(new)),
            leaf => leaf.clone(),
        })
    }

    /// The first moment at which it can be evaluated.
    pub fn point(&self, shape: &Shape) -> Point {
        let point = |part: &Self| match *part {
            Self::Field(field) | Self::At(field, _) => Point::after(field),
            Self::Word(field) => Point::end_of(shape.fields[field].within, shape),
            Self::Index(repeat) | Self::Rest(repeat) => {
                Point::after(shape.repeats[repeat].fields.start)
            }
            Self::Sum(_, repeat) => Point::end_of(repeat, shape),
            Self::Const(_) | Self::Binary(..) => Point::default(),
        };
        self.parts()
            .into_iter()
            .map(point)
            .max()
            .unwrap_or_default()
    }

    /// `(a, b)` such that it is `a × field + b`, if it is that simple.
    pub fn linear_in(&self, field: FieldId) -> Option<(Int, Self)> {
        if !self.mentions(field) {
            return Some((0, self.clone()));
        }
        match self {
            Self::Field(_) => Some((1, 0.into())),
            Self::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                let ((a, b), (c, d)) = (left.linear_in(field)?, right.linear_in(field)?);
                Some((op.apply(a, c)?, b.op(*op, d)))
            }
            Self::Binary(Op::Mul, left, right) => {
                let (factor, other) = left
                    .constant()
                    .map(|factor| (factor, right))
                    .or(right.constant().map(|factor| (factor, left)))?;
                let (a, b) = other.linear_in(field)?;
                Some((a.checked_mul(factor)?, b.op(Op::Mul, factor)))
            }
            _ => None,
        }
    }
}

/// What [`Expr::Word`] is for these letters.
pub fn hash(values: impl IntoIterator<Item = Int>) -> Int {
    let mix = |hash: u64, value: Int| {
        let product = u128::from(
            hash ^ value as u64 ^ ((value >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93),
        ) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
    };
    values.into_iter().fold(0x1234_5678_9abc_def1, mix).into()
}

pub fn letters(word: &str) -> impl Iterator<Item = Int> {
    word.chars().map(|letter| u32::from(letter).into())
}

/// The values that have been read so far.
pub struct Scope<'a> {
    pub shape: &'a Shape,
    /// For each field, its values since its repeat began.
    pub columns: Vec<Vec<Int>>,
    /// For each repeat: its current row, from 1, and how many it has.
    pub rows: Vec<(Int, Int)>,
    sums: Vec<Total>,
}

struct Total {
    of: Expr,
    over: RepeatId,
    /// The field after which `of` is added.
    after: FieldId,
    value: Int,
}

impl<'a> Scope<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self {
            shape,
            columns: vec![vec![]; shape.fields.len()],
            rows: vec![(0, 0); shape.repeats.len()],
            sums: vec![],
        }
    }

    /// Keeps the totals that `expr` needs.
    pub fn track(&mut self, expr: &Expr) {
        for part in expr.parts() {
            if let Expr::Sum(of, over) = part
                && self.eval(part).is_none()
            {
                self.sums.push(Total {
                    of: (**of).clone(),
                    over: *over,
                    after: of.point(self.shape).field,
                    value: 0,
                });
            }
        }
    }

    pub fn enter(&mut self, repeat: RepeatId, count: Int) {
        self.rows[repeat] = (0, count);
        self.columns[self.shape.repeats[repeat].fields.clone()]
            .iter_mut()
            .for_each(Vec::clear);
        for total in self.sums.iter_mut().filter(|total| total.over == repeat) {
            total.value = 0;
        }
    }

    pub fn push(&mut self, field: FieldId, value: Int) {
        self.columns[field].push(value);
        for index in 0..self.sums.len() {
            if self.sums[index].after == field {
                let term = self.eval(&self.sums[index].of).unwrap_or(0);
                self.sums[index].value = self.sums[index].value.saturating_add(term);
            }
        }
    }

    /// There is no value for a row that does not exist, or for a division by zero.
    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Field(field) => self.columns[*field].last().copied(),
            Expr::At(field, row) => self.columns[*field]
                .get(usize::try_from(self.eval(row)?.checked_sub(1)?).ok()?)
                .copied(),
            Expr::Word(field) => Some(hash(self.columns[*field].iter().copied())),
            Expr::Index(repeat) => Some(self.rows[*repeat].0),
            Expr::Rest(repeat) => Some(self.rows[*repeat].1 - self.rows[*repeat].0),
            Expr::Sum(of, over) => Some(
                self.sums
                    .iter()
                    .find(|total| total.over == *over && total.of == **of)?
                    .value,
            ),
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::Or, 1) => Some(1),
                (Op::And, 0) => Some(0),
                (_, left) => op.apply(left, self.eval(right)?),
            },
        }
    }

    /// A rule with no value, such as one on the row before the first, is not broken.
    pub fn allows(&self, rule: &Expr) -> bool {
        self.eval(rule) != Some(0)
    }

    pub fn meets(&self, conditions: &[Expr]) -> bool {
        conditions
            .iter()
            .all(|condition| self.eval(condition).is_some_and(|value| value != 0))
    }
}
