//! The value of a term, as an expression over the solution's fields.

use super::binder::{Binder, Element};
use super::ratio::Ratio;
use crate::input::constraints::read::{Function, Term, Unnamed};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Op, RepeatId, UNIT};

impl Binder<'_> {
    /// The row, counted from 1, that one of an element's subscripts names.
    pub fn row(&self, element: &Element, subscript: &Term) -> Result<Expr, Why> {
        let variable = subscript
            .as_index()
            .and_then(|(index, _)| self.place.variables.get(index));
        let base = variable.map_or(element.base, |variable| variable.base);
        Ok(self.integer(subscript)?.op(Op::Add, 1 - base))
    }

    /// An element's value. A word's value is its length.
    pub fn value(&self, element: &Element) -> Result<Expr, Why> {
        let field = element.field;
        // In `A < B` for two arrays side by side, A is taken in the row that B is in.
        if let Some(anchor) = self.place.anchor
            && element.rows.is_empty()
            && self.shape.are_parallel(field, anchor)
        {
            return Ok(Expr::At(
                field,
                Expr::Index(self.shape[anchor].within).into(),
            ));
        }
        let mut value = Expr::Field(field);
        for &(repeat, subscript) in &element.rows {
            let row = self.row(element, subscript)?;
            if !self.is_current(repeat, &row) {
                // Of a table, only the line that is being read is kept.
                require(repeat == self.shape[field].within, Why::Apart)?;
                self.require_at_hand(repeat, &row)?;
                value = Expr::At(field, row.into());
            }
        }
        Ok(value)
    }

    pub fn integer(&self, term: &Term) -> Result<Expr, Why> {
        self.number(term)?.whole().ok_or(Why::Arithmetic)
    }

    pub fn number(&self, term: &Term) -> Result<Ratio, Why> {
        if let Some(element) = self.element(term) {
            let denominator = match self.shape[element.field].kind {
                FieldType::Integer => 1,
                FieldType::Decimal => UNIT,
                // In `1 ≤ S_i ≤ 9`, a letter is a digit.
                FieldType::Letter => return Ok((self.value(&element)? - Int::from(b'0')).into()),
                _ => return Err(Why::Mistyped),
            };
            return Ok(Ratio::new(self.value(&element)?, denominator));
        }
        match term {
            Term::Number {
                numerator,
                denominator,
            } => Ok(Ratio::new(*numerator, *denominator)),
            Term::Index(index) => {
                let variable = self.place.variables.get(index).ok_or(Why::Subscripts)?;
                Ok(variable.value().into())
            }
            Term::Binary(op, left, right) => {
                let is_product = *op == Op::Mul && !left.is_constant() && !right.is_constant();
                let operand = if is_product || *op == Op::Pow {
                    Self::factor
                } else {
                    Self::number
                };
                operand(self, left)?
                    .op(*op, operand(self, right)?)
                    .ok_or(Why::Arithmetic)
            }
            Term::Apply(Function::Sum | Function::Total, _) => self.sum(term),
            Term::Apply(function, argument) => self.function(*function, argument),
            Term::Name(..) => match self.place.anchor {
                Some(anchor)
                    if term.bare_name() == Some("i")
                        && self.shape.dimensions(anchor).len() == 1 =>
                {
                    Ok(Expr::Index(self.shape[anchor].within).into())
                }
                _ => Err(Why::Subscripts),
            },
            _ => Ok(Ratio::new(term.integer().ok_or(Why::Mistyped)?, 1)),
        }
    }

    /// A decimal is stored times 10^12, so a product of two would overflow. One that is known to be
    /// an integer sheds those places first.
    fn factor(&self, term: &Term) -> Result<Ratio, Why> {
        match self.element(term) {
            Some(element) if self.names.integers.contains(&element.field) => {
                Ok(self.value(&element)?.op(Op::Div, UNIT).into())
            }
            _ => self.number(term),
        }
    }

    fn function(&self, function: Function, argument: &Term) -> Result<Ratio, Why> {
        let shape = self.shape;
        match (function, self.whole_element(argument)) {
            (Function::Bars | Function::Length, Some(word)) if shape.is_word(word.field) => {
                Ok(self.value(&word)?.into())
            }
            (Function::Length, Some(array)) if self.has_one_length(&array, argument) => {
                Ok(shape.array_of(array.field).count.clone().into())
            }
            // `|A|` may be the array's length as well as each `|A_i|`.
            (Function::Bars, Some(array))
                if !shape.is_scalar(array.field) && self.names.is_array(argument) =>
            {
                Err(Why::Mistyped)
            }
            (Function::Bars, _) => Ok(self.number(argument)?.abs()),
            (Function::Floor, _) => Ok(self.number(argument)?.floor().into()),
            (Function::Ceil, _) => Ok(self.number(argument)?.ceil().into()),
            _ => Err(Why::Mistyped),
        }
    }

    /// Whether "the length of A" can only mean how many values A has. That is not so in "the length
    /// of A_i", which speaks of one value.
    fn has_one_length(&self, array: &Element, term: &Term) -> bool {
        let shape = self.shape;
        // "The length of A_i" is that of one value.
        if let [(_, Term::Index(index))] = array.rows[..]
            && self.claim.range(index).last.is_none()
        {
            return false;
        }
        // "The total number of elements" adds up lines that each begin with their own length.
        let line = shape.array_of(array.field);
        let is_jagged = shape[shape.point(&line.count).field].within == line.within;
        shape.dimensions(array.field).len() == 1
            || (is_jagged && *term == Term::Unnamed(Unnamed::Array))
    }

    /// A sum runs over the rows that its dots or its `Σ` stand for, or else over all rows.
    fn sum(&self, sum: &Term) -> Result<Ratio, Why> {
        let shape = self.shape;
        let mut summand = sum;
        while let Term::Apply(Function::Sum | Function::Total, inner) = summand {
            summand = inner;
        }
        let fields = self
            .elements(summand)
            .into_iter()
            .map(|(element, _)| element.field);
        let last = fields.max().ok_or(Why::Subscripts)?;
        let mut in_row = self.clone();
        in_row.place.anchor = Some(last);
        let Ratio {
            numerator,
            denominator,
        } = in_row.number(summand)?;
        let over = if matches!(sum, Term::Apply(Function::Total, _)) {
            shape.nest(last).first().copied()
        } else if summand.has(Term::is_run) {
            Some(self.summed_repeat(summand, last)?)
        } else {
            // "The sum of N" can only be over the test cases.
            shape.dimensions(last).first().copied().or(shape.tests())
        };
        let over = over.ok_or(Why::Subscripts)?;
        Ok(Ratio::new(Expr::Sum(numerator.into(), over), denominator))
    }

    /// The outermost repeat that a summand's runs go through. `Σ_{i=1}^N C_{i,j}` is refused, since
    /// each column j would need a total of its own.
    fn summed_repeat(&self, summand: &Term, field: FieldId) -> Result<RepeatId, Why> {
        let mut summed = vec![];
        let mut others = vec![];
        for (&index, variable) in &self.place.variables {
            let index = Term::Index(index.clone());
            if index.is_run() && summand.has(|part| *part == index) {
                summed.push(variable.repeat);
            } else if self.shape[variable.repeat].fields.contains(&field) {
                others.push(variable.repeat);
            }
        }
        let over = summed.into_iter().min().ok_or(Why::Subscripts)?;
        require(others.iter().all(|&other| other < over), Why::Table)?;
        Ok(over)
    }
}
