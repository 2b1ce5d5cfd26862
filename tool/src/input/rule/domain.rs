//! The values that each field may take, once the earlier ones are known.

use super::formula::Formula;
use crate::input::shape::{Expr, FieldId, Int, Interval, Op, RepeatId, Shape, Table};
use std::collections::BTreeSet;

/// The indices of the rules that a limit or a check follows from, for naming them in an error.
pub type Sources = BTreeSet<usize>;

/// A lower or an upper bound on a field, as a formula over earlier fields, such as `N - 1`.
#[derive(Clone, Debug)]
pub struct Limit {
    pub value: Expr,
    pub premises: Premises,
}

/// When a limit applies, and where it comes from.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// The condition under which the limit applies, such as `t = 1`. Without one, it always does.
    pub guard: Option<Expr>,
    /// If the limit is what remains of a sum, the repeat that the sum runs over. A row that takes
    /// all that remains leaves the later rows only their least values.
    pub shared: Option<RepeatId>,
    pub sources: Sources,
}

/// All that the rules say about the values of one field.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    pub lower: Vec<Limit>,
    pub upper: Vec<Limit>,
    /// The rules that a drawn value is tested against since they are not limits, such as `u ≠ v`.
    pub checks: Vec<(Formula, Sources)>,
    pub residue: Option<Residue>,
    /// The only values that are allowed, in ascending order, if a rule lists them.
    pub options: Option<Vec<Int>>,
    /// The only words that are allowed, if the field is a word and a rule lists them.
    pub words: Option<Vec<String>>,
    pub is_prime: bool,
    /// The values whose occurrences a rule counts. The flag says that a constant bounds the count,
    /// as in "exactly one `S`", so that the value should rarely be drawn.
    pub counted: Vec<(Int, bool)>,
    pub column: Option<Column>,
    /// The field's least and greatest value, whatever the other fields are.
    pub range: Interval,
}

/// The remainder that a field's value has to leave, such as 1 modulo 2 for an odd number.
#[derive(Clone, Debug)]
pub struct Residue {
    pub modulus: Expr,
    pub remainder: Expr,
}

/// How to draw all of an array's values at once. Drawn one at a time, a strictly increasing array
/// would soon reach its upper limit and have no value left for the later rows.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub direction: Option<Direction>,
    /// The least distance between two different rows' values, which is 1 if they only have to
    /// differ.
    pub gap: Int,
    /// How often each value occurs, if a rule says so, as "each number appears twice" does.
    pub times: Option<Expr>,
    /// Another field of the row whose value lies between this row's value and the next row's, with
    /// its least distance above this row's. For L in `L_i ≤ R_i < L_{i+1}`, that is R and 0.
    pub between: Option<(FieldId, Int)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Ascending,
    Descending,
}

/// The domain of each field.
pub type Domains = Table<FieldId, Domain>;

impl Premises {
    /// The premises of a condition that always applies, and follows from these rules.
    pub fn of(sources: Sources) -> Self {
        Self {
            sources,
            ..Self::default()
        }
    }
}

impl Domain {
    /// The lower limits, and then the upper ones.
    pub fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.lower.iter().chain(&self.upper)
    }

    /// The formula over other fields that this field has to equal, such as N for the length of a
    /// word with `|S| = N`.
    pub fn tied_to(&self) -> Option<&Expr> {
        for Limit { value, premises } in &self.lower {
            let is_also_upper = self.upper.iter().any(|limit| limit.value == *value);
            if is_also_upper && premises.guard.is_none() && value.constant().is_none() {
                return Some(value);
            }
        }
        None
    }

    /// All the values that the field can have, if there are at most `most` of them.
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
    /// An interval that holds every value of an expression, by interval arithmetic on the ranges.
    pub fn interval(&self, shape: &Shape, expr: &Expr) -> Interval {
        let rows = |repeat: RepeatId| self.interval(shape, &shape[repeat].count).most;
        match expr {
            Expr::Const(value) => Interval::around([*value]).unwrap_or(Interval::ALL),
            Expr::Field(field) | Expr::At(field, _) | Expr::Extreme(_, field) => self[*field].range,
            Expr::Index(repeat) => Interval::new(1, rows(*repeat)),
            Expr::Rest(repeat) => Interval::new(0, rows(*repeat)),
            Expr::Sum(term, _) if self.interval(shape, term).least >= 0 => {
                Interval::new(0, Interval::ALL.most)
            }
            Expr::Binary(Op::Le | Op::Eq | Op::Ne | Op::And | Op::Or, ..) => Interval::new(0, 1),
            Expr::Binary(op, left, right) => {
                combine(*op, self.interval(shape, left), self.interval(shape, right))
            }
            _ => Interval::ALL,
        }
    }
}

/// An interval that holds `a op b` for every `a` in `left` and `b` in `right`. An operation that is
/// monotonic in each operand has its extremes at the ends: [1, 2] × [-3, 4] is [-6, 8].
fn combine(op: Op, left: Interval, right: Interval) -> Interval {
    let is_monotonic = match op {
        Op::Div => right.least > 0,
        Op::Pow => left.least >= 0 && right.least >= 0,
        _ => matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max),
    };
    if !is_monotonic {
        return Interval::ALL;
    }
    let corners =
        [left.least, left.most].map(|a| [right.least, right.most].map(|b| op.apply(a, b)));
    let mut result =
        Interval::around(corners.into_iter().flatten().flatten()).unwrap_or(Interval::ALL);
    // "No limit" divided by 1000 is still no limit, although the quotient looks like a real one.
    if op == Op::Div && !left.has_ceiling() {
        result.most = Interval::ALL.most;
    }
    if op == Op::Div && !left.has_floor() {
        result.least = Interval::ALL.least;
    }
    result
}
