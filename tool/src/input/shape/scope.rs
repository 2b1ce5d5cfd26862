//! The values of an input that have been read so far, for expressions to be evaluated on.

use super::expr::{Expr, Int, Op, hash};
use super::ids::{FieldId, RepeatId, Table};
use super::tree::Shape;

#[derive(Debug)]
pub struct Scope<'a> {
    pub shape: &'a Shape,
    /// For each field, its values since its repeat began.
    pub columns: Table<FieldId, Vec<Int>>,
    pub rows: Table<RepeatId, Progress>,
    totals: Vec<Total>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The current row, from 1.
    pub index: Int,
    pub count: Int,
}

#[derive(Debug)]
struct Total {
    term: Expr,
    over: RepeatId,
    /// The field after which `term` is added.
    after: FieldId,
    value: Int,
}

impl<'a> Scope<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self {
            shape,
            columns: shape.fields.map(|_| vec![]),
            rows: shape.repeats.map(|_| Progress::default()),
            totals: vec![],
        }
    }

    /// Keeps the totals that `expr` needs.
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

    pub fn enter(&mut self, repeat: RepeatId, count: Int) {
        self.rows[repeat] = Progress { index: 0, count };
        for field in self.shape.fields_in(repeat) {
            self.columns[field].clear();
        }
        for total in self.totals.iter_mut().filter(|total| total.over == repeat) {
            total.value = 0;
        }
    }

    pub fn push(&mut self, field: FieldId, value: Int) {
        self.columns[field].push(value);
        for index in 0..self.totals.len() {
            if self.totals[index].after == field {
                let term = self.eval(&self.totals[index].term).unwrap_or(0);
                self.totals[index].value = self.totals[index].value.saturating_add(term);
            }
        }
    }

    /// The running totals, for a row that may be taken back.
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

    /// There is no value for a row that does not exist, or for a division by zero.
    #[inline(always)]
    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        // Most expressions and most operands are one of these, which are not worth a call.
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
                let is_it = |total: &&Total| total.over == *over && total.term == **term;
                Some(self.totals.iter().find(is_it)?.value)
            }
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::Or, 1) => Some(1),
                (Op::And, 0) => Some(0),
                (_, left) => op.apply(left, self.eval(right)?),
            },
        }
    }

    pub fn meets(&self, conditions: &[Expr]) -> bool {
        conditions
            .iter()
            .all(|condition| self.eval(condition).is_some_and(|value| value != 0))
    }
}
