//! The values of an input that have been read so far, for expressions to be evaluated on.

use super::expr::{Expr, Int, Op, hash};
use super::ids::{FieldId, RepeatId, Table};
use super::tree::Shape;

/// What is known at one moment of reading, checking or making an input.
#[derive(Debug)]
pub struct Scope<'a> {
    pub shape: &'a Shape,
    /// Each field's values since its repeat last began. For a grid, that is the current line.
    pub columns: Table<FieldId, Vec<Int>>,
    pub rows: Table<RepeatId, RowCounter>,
    totals: Vec<Total>,
}

/// How far a repeat has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCounter {
    /// The number of the current row, counted from 1.
    pub index: Int,
    pub count: Int,
}

/// The running value of an [`Expr::Sum`], kept so that no row has to add up all those before it.
#[derive(Debug)]
struct Total {
    term: Expr,
    over: RepeatId,
    /// The last field that `term` needs. The term is added whenever that field gets a value.
    after: FieldId,
    value: Int,
}

impl<'a> Scope<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self {
            shape,
            columns: shape.fields.map(|_| vec![]),
            rows: shape.repeats.map(|_| RowCounter::default()),
            totals: vec![],
        }
    }

    /// Starts a running total for each sum in `expr` that has none yet. Without one, a sum
    /// cannot be evaluated.
    pub fn track(&mut self, expr: &Expr) {
        for part in expr.parts() {
            if let Expr::Sum(term, over) = part
                && self.eval(part).is_none()
            {
                let after = self.shape.point(term).field;
                self.totals.push(Total {
                    term: (**term).clone(),
                    over: *over,
                    after,
                    value: 0,
                });
            }
        }
    }

    /// Begins a repeat of `count` rows, and forgets the values of its previous run.
    pub fn enter(&mut self, repeat: RepeatId, count: Int) {
        self.rows[repeat] = RowCounter { index: 0, count };
        for field in self.shape.fields_in(repeat) {
            self.columns[field].clear();
        }
        for total in &mut self.totals {
            if total.over == repeat {
                total.value = 0;
            }
        }
    }

    /// Records a field's next value.
    pub fn push(&mut self, field: FieldId, value: Int) {
        self.columns[field].push(value);
        for index in 0..self.totals.len() {
            if self.totals[index].after == field {
                let term = self.eval(&self.totals[index].term).unwrap_or(0);
                self.totals[index].value = self.totals[index].value.saturating_add(term);
            }
        }
    }

    /// A snapshot of the running totals, which [`Self::restore_totals`] goes back to when a row is
    /// discarded and drawn again.
    pub fn totals(&self) -> Vec<Int> {
        self.totals.iter().map(|total| total.value).collect()
    }

    pub fn restore_totals(&mut self, values: &[Int]) {
        for (total, value) in self.totals.iter_mut().zip(values) {
            total.value = *value;
        }
    }

    pub fn last(&self, field: FieldId) -> Option<Int> {
        self.columns[field].last().copied()
    }

    /// The value of an expression now. It has none if it divides by zero or needs a row that does
    /// not exist, as `A_{i-1}` does in the first row.
    #[inline(always)]
    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        // Most operands are a constant or a field. Handling those inline saves a call for each.
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Field(field) => self.last(*field),
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&self, expr: &Expr) -> Option<Int> {
        match expr {
            Expr::Const(_) | Expr::Field(_) => self.eval(expr),
            Expr::At(field, row) => {
                let index = usize::try_from(self.eval(row)?.checked_sub(1)?).ok()?;
                self.columns[*field].get(index).copied()
            }
            Expr::Word(field) => Some(hash(self.columns[*field].iter().copied())),
            Expr::Extreme(Op::Min, field) => self.columns[*field].iter().min().copied(),
            Expr::Extreme(_, field) => self.columns[*field].iter().max().copied(),
            Expr::Index(repeat) => Some(self.rows[*repeat].index),
            Expr::Rest(repeat) => Some(self.rows[*repeat].count - self.rows[*repeat].index),
            Expr::Sum(term, over) => {
                let mut totals = self.totals.iter();
                Some(
                    totals
                        .find(|total| total.over == *over && total.term == **term)?
                        .value,
                )
            }
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::Or, 1) => Some(1),
                (Op::And, 0) => Some(0),
                (_, left) => op.apply(left, self.eval(right)?),
            },
        }
    }

    /// Whether all the conditions hold now. One that has no value does not.
    pub fn meets(&self, conditions: &[Expr]) -> bool {
        conditions
            .iter()
            .all(|condition| self.eval(condition).unwrap_or(0) != 0)
    }
}
