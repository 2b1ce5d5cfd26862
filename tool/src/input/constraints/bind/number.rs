//! The value of a term, once its indices are tied.

use super::binder::{Binder, Element};
use super::ratio::Ratio;
use crate::input::constraints::read::{Head, Name, Term};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Op, RepeatId, UNIT};

impl Binder<'_> {
    /// Ties the indices of these terms and finds their anchor. Returns the conditions under which
    /// the anchor's current row is one that the terms speak of.
    pub fn place(&mut self, terms: &[&Term]) -> Option<Vec<Expr>> {
        let mut elements = vec![];
        terms
            .iter()
            .for_each(|term| self.elements(term, false, &mut elements));
        self.tie_indices(elements.iter().map(|(element, _)| element))?;
        let mut guards = vec![];
        for at in 0..self.variables.len() {
            guards.extend(self.settle_range(at)?);
        }
        let outside = elements
            .iter()
            .filter(|(_, is_summed)| !is_summed)
            .map(|(element, _)| element);
        let Some(anchor) = outside.max_by_key(|element| self.lateness(element)) else {
            return Some(guards);
        };
        self.anchor = Some(anchor.field);
        for (repeat, subscript) in &anchor.rows {
            let row = self.row(anchor, subscript)?;
            if !self.is_current(*repeat, &row) {
                // One row cannot stand both for `A_N` and for every `A_i`, and it has to exist.
                if self
                    .variables
                    .iter()
                    .any(|variable| variable.repeat == *repeat)
                    || row.excess_over(&self.shape()[*repeat].count) > Some(0)
                {
                    return None;
                }
                guards.push(Expr::Index(*repeat).op(Op::Eq, row.clone()));
                self.pinned.push((*repeat, row));
            }
        }
        Some(guards)
    }

    /// Orders elements by when they are read, as far as their subscripts show it.
    fn lateness(&self, element: &Element) -> impl Ord + use<> {
        let shape = self.shape();
        let start = |repeat: RepeatId| shape[repeat].fields.start;
        let row = |repeat: RepeatId| {
            let subscript = element
                .rows
                .iter()
                .find(|(own, _)| *own == repeat)
                .map(|(_, row)| row);
            match subscript.map(|row| (row.integer(), row.as_index())) {
                Some((Some(fixed), _)) => (false, fixed),
                Some((_, Some((_, offset)))) => (true, offset),
                _ => (true, 0),
            }
        };
        let nest = shape
            .nest(element.field)
            .into_iter()
            .map(|repeat| (start(repeat), row(repeat)));
        Vec::from_iter(nest.chain([(element.field, (true, Int::MAX))]))
    }

    /// Works out from an index's range what the first row is called. Returns the conditions for
    /// the part of the array that the range leaves out, if it does.
    fn settle_range(&mut self, at: usize) -> Option<Vec<Expr>> {
        let variable = self.variables[at].clone();
        let repeat = &self.shape()[variable.repeat];
        let end = |end: &Option<Term>| {
            end.as_ref()
                .map(|end| self.integer(end))
                .map_or(Some(None), |value| value.map(Some))
        };
        let [first, last] = [end(&variable.index.first)?, end(&variable.index.last)?];
        let lowest = first
            .as_ref()
            .and_then(Expr::constant)
            .filter(|first| first.unsigned_abs() < 1 << 32)
            .map(|first| first + variable.least_offset);
        // By how much the range's end passes that of rows which count from 1.
        let excess = last.as_ref().and_then(|last| {
            last.clone()
                .op(Op::Add, variable.offset)
                .excess_over(&repeat.count)
        });
        // A range that ends at another size shows that some name has been given the wrong field.
        let fits = |count: &Expr| {
            last.as_ref()
                .is_some_and(|last| last.constant().is_none() && last.excess_over(count) == Some(0))
        };
        let are_other_sizes = [last.as_ref(), Some(&repeat.count)]
            .iter()
            .all(|end| end.and_then(Expr::as_offset).is_some());
        if excess.is_none()
            && repeat.word.is_none()
            && (are_other_sizes || self.shape().repeats.iter().any(|other| fits(&other.count)))
        {
            return None;
        }
        let is_one_short = repeat.count.split_offset().1 == -1;
        let base = match (lowest, excess) {
            (Some(0), _) => 0,
            (Some(lowest), Some(excess)) if excess == lowest - 1 => lowest,
            (None, None) if is_one_short && self.is_second_reading => 2,
            _ => variable.base,
        };
        self.variables[at].base = base;
        let value = self.variables[at].value();
        // A word's length is tied to the range's end by a claim of its own.
        let reaches_end = excess.map_or(
            repeat.word.is_some() && last.as_ref().is_some_and(|last| last.constant().is_none()),
            |excess| excess >= base - 1,
        );
        let floor = first
            .filter(|_| lowest.is_none_or(|lowest| lowest > base))
            .map(|first| first.at_most(value.clone()));
        let ceiling = last
            .filter(|_| !reaches_end)
            .map(|last| value.at_most(last));
        Some(floor.into_iter().chain(ceiling).collect())
    }

    /// The row, counted from 1, that a subscript names.
    fn row(&self, element: &Element, subscript: &Term) -> Option<Expr> {
        let base = subscript
            .as_index()
            .and_then(|(index, _)| self.variable(index))
            .map_or(element.base, |variable| variable.base);
        Some(self.integer(subscript)?.op(Op::Add, 1 - base))
    }

    fn is_current(&self, repeat: RepeatId, row: &Expr) -> bool {
        let pinned = self
            .pinned
            .iter()
            .filter(|(own, _)| *own == repeat)
            .map(|(_, row)| row);
        pinned
            .chain([&Expr::Index(repeat)])
            .any(|current| row.excess_over(current) == Some(0))
    }

    /// An element's value: for a word, its length.
    pub fn value(&self, element: &Element) -> Option<Expr> {
        let shape = self.shape();
        let within = shape[element.field].within;
        let is_open = self
            .anchor
            .is_none_or(|anchor| shape[within].fields.contains(&anchor))
            || self
                .variables
                .iter()
                .any(|variable| variable.repeat == within);
        let mut value = Expr::Field(element.field);
        // With no subscript, it is in the row that the anchor is in, if they are side by side.
        if let Some(anchor) = self
            .anchor
            .filter(|&anchor| element.rows.is_empty() && shape.are_parallel(element.field, anchor))
        {
            value = Expr::At(element.field, Expr::Index(shape[anchor].within).into());
        }
        for (repeat, subscript) in &element.rows {
            let row = self.row(element, subscript)?;
            if self.is_current(*repeat, &row) {
                continue;
            }
            let is_known = if is_open {
                self.is_earlier(within, &row)
            } else {
                self.runs_beside(within, &row)
            };
            (*repeat == within && is_known).then_some(())?;
            value = Expr::At(element.field, row.into());
        }
        Some(value)
    }

    fn is_earlier(&self, repeat: RepeatId, row: &Expr) -> bool {
        let pinned = self
            .pinned
            .iter()
            .find(|(own, _)| *own == repeat)
            .map(|(_, row)| row.clone());
        let current = pinned.unwrap_or(Expr::Index(repeat));
        *row == Expr::Const(1)
            || row.excess_over(&current).is_some_and(|excess| excess < 0)
            || current.excess_over(&self.shape()[repeat].count) == Some(0)
    }

    /// An index may run over two arrays only if they are equally long.
    fn runs_beside(&self, repeat: RepeatId, row: &Expr) -> bool {
        let shape = self.shape();
        match *row.split_offset().0 {
            Expr::Index(other) => {
                shape[repeat].word.is_some()
                    || shape[repeat].count.excess_over(&shape[other].count) == Some(0)
            }
            _ => true,
        }
    }

    pub fn integer(&self, term: &Term) -> Option<Expr> {
        self.number(term)?.whole()
    }

    pub fn number(&self, term: &Term) -> Option<Ratio> {
        let (head, parts) = match term {
            Term::Number(numerator, denominator) => {
                return Some(Ratio {
                    numerator: (*numerator).into(),
                    denominator: *denominator,
                });
            }
            Term::Text(_) => return Some(Expr::Const(term.integer()?).into()),
            Term::Index(index) => return Some(self.variable(index)?.value().into()),
            Term::Apply(head, parts) if *head != Head::Each => (*head, &parts[..]),
            _ => return self.number_at(&self.element(term, false)?),
        };
        let op = match (head, parts) {
            (Head::Add, _) => Op::Add,
            (Head::Subtract, _) => Op::Sub,
            (Head::Multiply, _) => Op::Mul,
            (Head::Divide, _) => Op::Div,
            (Head::Power, _) => Op::Pow,
            (Head::Mod, _) => Op::Rem,
            (Head::Min, [_, _, ..]) => Op::Min,
            (Head::Max, [_, _, ..]) => Op::Max,
            (Head::Gcd, [_, _, ..]) => Op::Gcd,
            (Head::Sum | Head::Total, _) => return self.sum(term),
            (_, [only]) => return self.function(head, only),
            _ => return None,
        };
        let is_linear = op != Op::Pow && (op != Op::Mul || parts.iter().any(Term::is_constant));
        let operand = |part| {
            if is_linear {
                self.number(part)
            } else {
                self.factor(part)
            }
        };
        parts.iter().map(operand).reduce(|a, b| a?.op(op, b?))?
    }

    /// An integer that is read as a decimal sheds its places, which a product has no room for.
    fn factor(&self, term: &Term) -> Option<Ratio> {
        match self.element(term, false) {
            Some(element) if self.names.integers.contains(&element.field) => {
                Some(self.value(&element)?.op(Op::Div, UNIT).into())
            }
            _ => self.number(term),
        }
    }

    fn number_at(&self, element: &Element) -> Option<Ratio> {
        let denominator = match self.shape()[element.field].kind {
            FieldType::Integer => 1,
            FieldType::Decimal => UNIT,
            FieldType::Letter | FieldType::Word { .. } => return None,
        };
        Some(Ratio {
            numerator: self.value(element)?,
            denominator,
        })
    }

    fn function(&self, head: Head, argument: &Term) -> Option<Ratio> {
        let shape = self.shape();
        let whole = self.element(argument, true);
        let is_any_row = |array: &Element| match &array.rows[..] {
            [(_, Term::Index(index))] => index.last.is_none(),
            _ => false,
        };
        // The lines of a jagged array each begin with their own length.
        let has_one_length = |array: &Element| {
            let line = shape.array_of(array.field);
            let is_jagged = shape[shape.point(&line.count).field].within == line.within;
            let is_unnamed = matches!(argument, Term::Name(Name::Array, _));
            shape.dimensions(array.field).len() == 1 || (is_jagged && is_unnamed)
        };
        match (head, &whole) {
            (Head::Bars | Head::Length, Some(word)) if shape.is_word(word.field) => {
                return Some(self.value(word)?.into());
            }
            (Head::Length, Some(array)) if has_one_length(array) && !is_any_row(array) => {
                return Some(shape.array_of(array.field).count.clone().into());
            }
            // Bars around an array's bare name may as well be its length.
            (Head::Bars, Some(array))
                if array.rows.is_empty()
                    && !shape.is_scalar(array.field)
                    && self.names.is_array(argument) =>
            {
                return None;
            }
            _ => {}
        }
        let Ratio {
            numerator,
            denominator,
        } = self.number(argument)?;
        match head {
            Head::Bars => Some(Ratio {
                numerator: Expr::Const(0)
                    .op(Op::Sub, numerator.clone())
                    .op(Op::Max, numerator),
                denominator,
            }),
            Head::Floor => Some(numerator.op(Op::Div, denominator).into()),
            Head::Ceil => Some(
                numerator
                    .op(Op::Add, denominator - 1)
                    .op(Op::Div, denominator)
                    .into(),
            ),
            _ => None,
        }
    }

    /// A sum runs over the indices that it names or that dots stand for, or else over all.
    fn sum(&self, term: &Term) -> Option<Ratio> {
        let shape = self.shape();
        let mut body = term;
        let mut named = vec![];
        while let Term::Apply(Head::Sum | Head::Total, parts) = body {
            named.extend(parts.get(1).and_then(|range| range.children().get(1)));
            body = &parts[0];
        }
        named.extend(
            body.parts()
                .into_iter()
                .filter(|part| matches!(part, Term::Index(index) if index.is_run())),
        );
        let mut elements = vec![];
        self.elements(body, false, &mut elements);
        let last = elements.iter().map(|(element, _)| element.field).max()?;
        let Ratio {
            numerator,
            denominator,
        } = Self {
            anchor: Some(last),
            ..self.clone()
        }
        .number(body)?;
        let over = match named[..] {
            _ if term.arguments(Head::Total).is_some() => *shape.nest(last).first()?,
            [] => shape.dimensions(last).first().copied().or(shape.tests())?,
            _ => self.summed_repeat(&named, last)?,
        };
        Some(Ratio {
            numerator: Expr::Sum(numerator.into(), over),
            denominator,
        })
    }

    /// The outermost repeat that these indices run over. There is none if they leave out an inner
    /// one, since each column would need a total of its own.
    fn summed_repeat(&self, indices: &[&Term], field: FieldId) -> Option<RepeatId> {
        let repeat = |index: &&Term| Some(self.variable(index.as_index()?.0)?.repeat);
        let summed: Vec<_> = indices.iter().map(repeat).collect::<Option<_>>()?;
        let over = *summed.iter().min()?;
        let is_left_out = |inner: RepeatId| {
            inner > over && self.shape()[inner].fields.contains(&field) && !summed.contains(&inner)
        };
        let mut repeats = self.variables.iter().map(|variable| variable.repeat);
        (!repeats.any(is_left_out)).then_some(over)
    }
}
