//! Turns comparisons into expressions, by working out which row each subscript means.

use super::bind::Context;
use super::claim::Comparison;
use super::formula::{Relation, Term};
use crate::input::expr::{Expr, Int, Op, PLACES, UNIT, hash, letters};
use crate::input::shape::{FieldId, Kind, RepeatId};

pub struct Binder<'a> {
    context: Context<'a>,
    /// The number that the statement gives an array's first element.
    first: Int,
    /// The field that is read last of those in the rule.
    last: FieldId,
    /// For each index variable: its repeat, and how far it lags behind the current row.
    indices: Vec<(String, RepeatId, Int)>,
    /// What has to hold for the current row to be the one that the rule names.
    guards: Vec<Expr>,
    /// Whether some part of the rule is the current value of `last`.
    anchored: bool,
}

/// The variable and the constant of a subscript such as `i + 1`.
fn offset(subscript: &Term) -> Option<(&str, Int)> {
    match subscript {
        Term::Name(name, inner) if inner.is_empty() => Some((name, 0)),
        Term::Binary(op @ (Op::Add | Op::Sub), variable, constant) => {
            let ((name, 0), Term::Number(constant, 0)) = (offset(variable)?, &**constant) else {
                return None;
            };
            Some((name, op.apply(0, *constant)?))
        }
        _ => None,
    }
}

impl<'a> Binder<'a> {
    pub fn new(context: Context<'a>, first: Int) -> Self {
        Self {
            context,
            first,
            last: 0,
            indices: vec![],
            guards: vec![],
            anchored: false,
        }
    }

    /// A term that stands alone.
    pub fn value(mut self, term: &Term) -> Option<Expr> {
        self.assign(&[term]);
        self.term(term, 1).filter(|_| self.guards.is_empty())
    }

    /// That one of `any` holds `when` the conditions do. With `ranged`, it is only for the
    /// rows that the sentence names.
    pub fn rule(
        mut self,
        any: &[Comparison],
        when: &[Comparison],
        ranged: bool,
    ) -> Option<Vec<Expr>> {
        let (shape, sentence) = (self.context.shape(), self.context.sentence);
        self.assign(&Vec::from_iter(
            any.iter()
                .chain(when)
                .flat_map(|Comparison(a, _, b)| [a, b]),
        ));
        let rule = any
            .iter()
            .map(|comparison| self.comparison(comparison))
            .reduce(|a, b| Some(a?.op(Op::Or, b?)))??;
        for condition in when {
            let is_unused = |(name, _): (&str, _)| {
                sentence.is_index(name) && self.indices.iter().all(|(own, ..)| own != name)
            };
            if ![&condition.0, &condition.2]
                .into_iter()
                .flat_map(Term::names)
                .any(is_unused)
            {
                let condition = self.comparison(condition)?;
                self.guards.push(condition);
            }
        }
        for (name, from, to) in &sentence.ranges {
            let Some(&(_, repeat, _)) = self.indices.iter().find(|(own, ..)| own == name) else {
                continue;
            };
            let (Some(from), Some(to)) = (self.term(from, 1), self.term(to, 1)) else {
                continue;
            };
            let index = self.term(&Term::name(name), 1)?;
            let at_1000 = |expr: &Expr| {
                expr.replace(&|part| matches!(part, Expr::Field(_)).then_some(1000.into()))
                    .constant()
            };
            let is_whole = at_1000(&to.clone().op(Op::Sub, from.clone()).op(Op::Add, 1))
                == at_1000(&shape.repeats[repeat].count);
            if ranged {
                self.guards.push(
                    from.op(Op::Le, index.clone())
                        .op(Op::And, index.op(Op::Le, to)),
                );
            } else if (is_whole && from.constant() != Some(self.first))
                || (!is_whole && self.first == 2)
            {
                return None;
            }
        }
        if let Some(kind) = sentence.kind {
            let tag = shape
                .dimensions(self.last)
                .first()
                .map(|&queries| shape.repeats[queries].fields.start)?;
            self.guards.push(Expr::Field(tag).op(Op::Eq, kind));
        }
        self.settle_branches()?;
        let guard = self.guards.into_iter().reduce(|a, b| a.op(Op::And, b));
        let guarded = |rule: Expr| {
            guard
                .clone()
                .map_or(rule.clone(), |guard| rule.given(guard))
        };
        match rule.constant() {
            Some(0) => Some(vec![rule]),
            Some(_) => Some(vec![]),
            None => Some(halves(rule).into_iter().map(guarded).collect()),
        }
    }

    /// A condition on a query's kind is already decided for a field that one kind reads.
    fn settle_branches(&mut self) -> Option<()> {
        let when = &self.context.shape().fields[self.last].when;
        let mut open = vec![];
        for guard in std::mem::take(&mut self.guards) {
            let decided = guard
                .sides(Op::Eq)
                .filter(|(_, kind)| kind.constant().is_some() && !when.is_empty())
                .and_then(|(tag, kind)| {
                    let values = when.iter().map(|condition| {
                        condition
                            .replace(&|part| (part == tag).then(|| kind.clone()))
                            .constant()
                    });
                    values.collect::<Option<Vec<_>>>()
                });
            match decided {
                Some(values) if values.contains(&0) => return None,
                Some(_) => {}
                None => open.push(guard),
            }
        }
        self.guards = open;
        Some(())
    }

    /// The fields in `term` and their subscripts, but for those that a sum ranges over.
    fn references<'t>(&self, term: &'t Term, found: &mut Vec<(FieldId, &'t [Term])>) {
        match term {
            Term::Sum(_) => {}
            Term::Count(subject, _) | Term::Bars(subject)
                if matches!(**subject, Term::Name(..)) =>
            {
                found.extend(self.context.field(subject))
            }
            _ => {
                found.extend(self.context.element(term));
                term.children()
                    .into_iter()
                    .for_each(|child| self.references(child, found));
            }
        }
    }

    /// Gives each index variable the repeat in which the last field that uses it has it.
    fn assign(&mut self, terms: &[&Term]) {
        let (shape, mut references) = (self.context.shape(), vec![]);
        terms
            .iter()
            .for_each(|term| self.references(term, &mut references));
        let lead = |subscripts: &[Term]| subscripts.last().and_then(offset).map(|(_, lead)| lead);
        references.sort_by_key(|&(field, subscripts)| std::cmp::Reverse((field, lead(subscripts))));
        self.last = references.first().map_or(0, |&(field, _)| field);
        for (field, subscripts) in references {
            let nest = shape.nest(field);
            for (subscript, &repeat) in subscripts
                .iter()
                .zip(&nest[nest.len().saturating_sub(subscripts.len())..])
            {
                let Some((name, lead)) =
                    offset(subscript).filter(|(name, _)| self.context.sentence.is_index(name))
                else {
                    continue;
                };
                if self
                    .indices
                    .iter()
                    .all(|(own, taken, _)| own != name && *taken != repeat)
                {
                    self.indices.push((name.to_owned(), repeat, lead));
                }
            }
            let is_current = subscripts.last().is_none_or(|last| {
                offset(last).is_some_and(|(name, _)| {
                    self.indices
                        .iter()
                        .any(|(own, repeat, _)| own == name && Some(repeat) == nest.last())
                })
            });
            self.anchored |= field == self.last && is_current;
        }
    }

    fn comparison(&mut self, Comparison(left, relation, right): &Comparison) -> Option<Expr> {
        if let (Term::Tuple(ours), Term::Tuple(theirs), Relation::Eq | Relation::Ne) =
            (left, right, relation)
        {
            let parts = ours
                .iter()
                .zip(theirs)
                .map(|(a, b)| self.comparison(&Comparison(a.clone(), *relation, b.clone())));
            return parts.reduce(|a, b| {
                Some(a?.op(
                    if *relation == Relation::Eq {
                        Op::And
                    } else {
                        Op::Or
                    },
                    b?,
                ))
            })?;
        }
        let shape = self.context.shape();
        let kind = |term: &Term| {
            self.context
                .element(term)
                .map(|(field, _)| shape.fields[field].kind)
        };
        let has_decimals =
            [left, right]
                .into_iter()
                .flat_map(Term::names)
                .any(|(name, subscripts)| {
                    kind(&Term::Name(name.into(), subscripts.to_vec())) == Some(Kind::Decimal)
                });
        let kinds = [kind(left), kind(right)];
        let mut side = |term: &Term, own: Option<Kind>, other: Option<Kind>| match (own, other) {
            // Beside a letter or a word, `A` and `1` are text.
            (None | Some(Kind::Integer), Some(Kind::Letter)) => {
                Some(Int::from(u32::from(term.as_literal()?.parse::<char>().ok()?)).into())
            }
            (None, Some(Kind::Length)) if !matches!(term, Term::Number(..)) => {
                Some(hash(letters(&term.as_literal()?)).into())
            }
            (Some(Kind::Length), _) if !matches!(relation, Relation::Eq | Relation::Ne) => None,
            (Some(Kind::Length), _) => self.context.beside(self.context.field(term)?.0, self.last),
            (_, Some(Kind::Length)) => None,
            _ => self.term(term, if has_decimals { UNIT } else { 1 }),
        };
        let (left, right) = (
            side(left, kinds[0], kinds[1])?,
            side(right, kinds[1], kinds[0])?,
        );
        Some(match relation {
            Relation::Le => left.op(Op::Le, right),
            Relation::Lt => left.less(right),
            Relation::Ge => right.op(Op::Le, left),
            Relation::Gt => right.less(left),
            Relation::Eq => left.op(Op::Eq, right),
            Relation::Ne => left.op(Op::Ne, right),
            Relation::In => return None,
        })
    }

    /// A term's value, times `scale`.
    fn term(&mut self, term: &Term, scale: Int) -> Option<Expr> {
        let (context, shape) = (self.context, self.context.shape());
        let value = match term {
            Term::Number(digits, places @ ..=PLACES) => {
                return Some((digits.saturating_mul(scale) / Int::pow(10, *places)).into());
            }
            Term::Binary(op @ (Op::Add | Op::Sub | Op::Min | Op::Max), left, right) => {
                return Some(self.term(left, scale)?.op(*op, self.term(right, scale)?));
            }
            Term::Binary(Op::Mul, factor, right) => {
                return Some(self.term(factor, 1)?.op(Op::Mul, self.term(right, scale)?));
            }
            Term::Binary(Op::Div, left, divisor) => {
                return Some(self.term(left, scale)?.op(Op::Div, self.term(divisor, 1)?));
            }
            Term::Binary(op, left, right) => self.term(left, 1)?.op(*op, self.term(right, 1)?),
            Term::Bars(inner) => match context.field(inner) {
                Some((length, subscripts)) if shape.fields[length].kind == Kind::Length => {
                    self.reference(length, subscripts)?
                }
                _ => return Some(self.term(inner, scale)?.abs()),
            },
            Term::Sum(inner) => {
                let (mut binder, mut references) = (Self::new(context, self.first), vec![]);
                binder.assign(&[inner]);
                binder.references(inner, &mut references);
                let (field, subscripts) = *references.iter().max_by_key(|(field, _)| *field)?;
                let over = if context.sentence.over_tests {
                    shape.nest(field).first().copied()
                } else {
                    context.over(field, subscripts)
                };
                // The sum of two scalars is no sum over rows.
                return Some(
                    over.into_iter()
                        .fold(binder.term(inner, scale)?, |of, over| {
                            Expr::Sum(of.into(), over)
                        }),
                );
            }
            Term::Count(subject, value) => {
                let (field, (_, subscripts)) = (context.letters(subject)?, context.field(subject)?);
                let value = if shape.fields[field].kind == Kind::Letter {
                    u32::from(value.parse::<char>().ok()?).into()
                } else {
                    value.parse::<Int>().ok()?
                };
                let dimensions = shape.dimensions(field);
                let over = *dimensions.get(subscripts.len()).or(dimensions.first())?;
                Expr::Sum(Expr::Field(field).op(Op::Eq, value).into(), over)
            }
            Term::Name(name, subscripts) => match (
                self.indices
                    .iter()
                    .find(|(own, ..)| own == name && subscripts.is_empty()),
                context.element(term),
            ) {
                (Some(&(_, repeat, lead)), _) => {
                    Expr::Index(repeat).op(Op::Add, self.first - 1 - lead)
                }
                (_, Some((field, subscripts))) => match shape.fields[field].kind {
                    Kind::Decimal if scale == UNIT => return self.reference(field, subscripts),
                    Kind::Decimal | Kind::Length => return None,
                    Kind::Integer | Kind::Letter => self.reference(field, subscripts)?,
                },
                // `HW` is a product.
                _ if name.len() > 1 && subscripts.is_empty() => {
                    return self.term(
                        &name
                            .chars()
                            .map(|letter| Term::name(&letter.to_string()))
                            .reduce(|a, b| a.op(Op::Mul, b))?,
                        scale,
                    );
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(value.op(Op::Mul, scale))
    }

    fn reference(&mut self, field: FieldId, subscripts: &[Term]) -> Option<Expr> {
        let shape = self.context.shape();
        let (nest, last) = (shape.nest(field), self.last.max(field));
        let Some((own, outer)) = subscripts.split_last() else {
            return if shape.sees(last, field) {
                Some(Expr::Field(field))
            } else {
                self.context
                    .beside(field, last)
                    .filter(|value| matches!(value, Expr::At(..)))
            };
        };
        let repeats = &nest[nest.len().checked_sub(subscripts.len())?..];
        let row = |binder: &mut Self, subscript| {
            Some(binder.term(subscript, 1)?.op(Op::Add, 1 - binder.first))
                .filter(|row| row.constant().is_none_or(|row| row > 0))
        };
        for (subscript, &repeat) in outer.iter().zip(repeats) {
            let row = row(self, subscript)?;
            if row != Expr::Index(repeat) && !shape.sees(last, field) {
                return None;
            } else if row != Expr::Index(repeat) {
                self.guards.push(Expr::Index(repeat).op(Op::Eq, row));
            }
        }
        let (row, within) = (row(self, own)?, shape.fields[field].within);
        if row == Expr::Index(within) && shape.sees(last, field) {
            Some(Expr::Field(field))
        } else if field == self.last && !std::mem::replace(&mut self.anchored, true) {
            self.guards.push(Expr::Index(within).op(Op::Eq, row));
            Some(Expr::Field(field))
        } else {
            shape.repeats[shape.repeats[within].within]
                .fields
                .contains(&last)
                .then(|| Expr::At(field, row.into()))
        }
    }
}

/// `|x| ≤ c` as two bounds, and so for any other maximum on the left or minimum on the right.
fn halves(rule: Expr) -> Vec<Expr> {
    let Some((left, right)) = rule.sides(Op::Le) else {
        return vec![rule];
    };
    let (left, excess) = left
        .sides(Op::Add)
        .filter(|(_, excess)| excess.constant().is_some())
        .unwrap_or((left, &Expr::Const(0)));
    let pairs = match (left.sides(Op::Max), right.sides(Op::Min)) {
        (Some((a, b)), _) => [(a, right), (b, right)],
        (_, Some((a, b))) => [(left, a), (left, b)],
        _ => return vec![rule],
    };
    pairs
        .into_iter()
        .flat_map(|(left, right)| {
            halves(
                left.clone()
                    .op(Op::Add, excess.clone())
                    .op(Op::Le, right.clone()),
            )
        })
        .collect()
}
