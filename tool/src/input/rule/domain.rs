//! The values that each field may take, once the earlier ones are known.

use super::formula::Formula;
use crate::input::shape::{Expr, FieldId, FieldType, Int, Interval, Op, RepeatId, Shape, Table};
use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

/// The indices of the rules that something follows from.
pub type Sources = BTreeSet<usize>;

#[derive(Clone, Debug)]
pub struct Limit {
    pub value: Expr,
    pub premises: Premises,
}

#[derive(Clone, Debug, Default)]
pub struct Premises {
    pub guard: Option<Expr>,
    /// The limit is what remains of a total, which the later rows of this repeat also need.
    pub shared: Option<RepeatId>,
    pub sources: Sources,
}

#[derive(Clone, Debug)]
pub struct Domain {
    pub lower: Vec<Limit>,
    pub upper: Vec<Limit>,
    /// The rules that are no simple limits.
    pub checks: Vec<(Formula, Sources)>,
    pub residue: Option<Residue>,
    /// In ascending order.
    pub options: Option<Vec<Int>>,
    /// For a word: those to choose from.
    pub words: Option<Vec<String>>,
    pub is_prime: bool,
    /// The values whose occurrences a rule counts, each with whether it may occur only rarely.
    pub counted: Vec<(Int, bool)>,
    pub column: Option<Column>,
    /// Its values, whatever the other fields are.
    pub range: Interval,
}

/// The value leaves this remainder.
#[derive(Clone, Debug)]
pub struct Residue {
    pub modulus: Expr,
    pub remainder: Expr,
}

/// How an array is made whole, where drawing one row at a time would run out of room.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub direction: Option<Direction>,
    /// The least distance between two values.
    pub gap: Int,
    /// How often each value occurs.
    pub times: Option<Expr>,
    /// A field of the same row that lies between this value and the next, and at least how far
    /// above this one, as R does in L₁ ≤ R₁ < L₂.
    pub between: Option<(FieldId, Int)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Ascending,
    Descending,
}

#[derive(Clone, Debug)]
pub struct Domains(Table<FieldId, Domain>);

impl Deref for Domains {
    type Target = Table<FieldId, Domain>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Domains {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Domain {
    /// What its value has to equal, if that depends on other fields.
    pub fn tied_to(&self) -> Option<&Expr> {
        let is_also_upper = |value: &&Expr| self.upper.iter().any(|limit| limit.value == **value);
        let lower = self
            .lower
            .iter()
            .filter(|limit| limit.premises.guard.is_none());
        lower
            .map(|limit| &limit.value)
            .filter(|value| value.constant().is_none())
            .find(is_also_upper)
    }

    /// All of its values, if they are no more than `most`.
    pub fn few_values(&self, most: usize) -> Option<Vec<Int>> {
        let values: Vec<Int> = match &self.options {
            Some(options) => options
                .iter()
                .copied()
                .filter(|&option| self.range.contains(option))
                .collect(),
            None => (self.range.least..=self.range.most)
                .take(most + 1)
                .collect(),
        };
        (values.len() <= most).then_some(values)
    }
}

impl Domains {
    pub fn new(shape: &Shape) -> Self {
        Self(shape.fields.map(|_| Domain {
            lower: vec![],
            upper: vec![],
            checks: vec![],
            residue: None,
            options: None,
            words: None,
            is_prime: false,
            counted: vec![],
            column: None,
            range: Interval::ALL,
        }))
    }

    /// Whether a field is the parent of the vertex whose row it is in.
    pub fn is_parent(&self, shape: &Shape, field: FieldId) -> bool {
        let row = Expr::Index(shape[field].within);
        self[field]
            .upper
            .iter()
            .any(|limit| *limit.value.split_offset().0 == row)
    }

    /// The size of whatever a field points into, as a vertex does into a graph.
    pub fn labels(&self, shape: &Shape, field: FieldId) -> Option<FieldId> {
        if self.is_parent(shape, field) {
            return Some(shape.array_of(field).count.as_offset()?.0);
        }
        let sizes = self[field]
            .upper
            .iter()
            .filter_map(|limit| limit.value.as_offset());
        sizes
            .filter(|&(size, offset)| {
                (-2..=0).contains(&offset) && shape[size].kind != FieldType::Decimal
            })
            .map(|(size, _)| size)
            .find(|&size| shape[size].within != shape[field].within || shape.is_count(size))
    }

    /// The values that an expression may have.
    pub fn interval(&self, shape: &Shape, expr: &Expr) -> Interval {
        let rows = |repeat: RepeatId| self.interval(shape, &shape[repeat].count).most;
        match expr {
            Expr::Const(value) => Interval::around([*value]).unwrap_or(Interval::ALL),
            Expr::Field(field) | Expr::At(field, _) | Expr::Extreme(_, field) => self[*field].range,
            Expr::Index(repeat) => Interval::new(1, rows(*repeat)),
            Expr::Rest(repeat) => Interval::new(0, rows(*repeat)),
            Expr::Sum(term, _) if self.interval(shape, term).least >= 0 => Interval {
                least: 0,
                ..Interval::ALL
            },
            Expr::Binary(Op::Le | Op::Eq | Op::Ne | Op::And | Op::Or, ..) => Interval::new(0, 1),
            Expr::Binary(op, left, right) => {
                combine(*op, self.interval(shape, left), self.interval(shape, right))
            }
            _ => Interval::ALL,
        }
    }
}

/// An operation that is monotonic in each operand has its extremes at the corners.
fn combine(op: Op, left: Interval, right: Interval) -> Interval {
    let is_monotonic = match op {
        Op::Div => right.least > 0,
        Op::Pow => left.least >= 0 && right.least >= 0,
        _ => matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max),
    };
    let corners =
        [left.least, left.most].map(|a| [right.least, right.most].map(|b| op.apply(a, b)));
    let mut result = Interval::around(corners.into_iter().flatten().flatten())
        .filter(|_| is_monotonic)
        .unwrap_or(Interval::ALL);
    // Dividing what has no limit gives it none.
    if op == Op::Div && !left.has_ceiling() {
        result.most = Interval::ALL.most;
    }
    if op == Op::Div && !left.has_floor() {
        result.least = Interval::ALL.least;
    }
    result
}
