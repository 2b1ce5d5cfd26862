//! Names, patterns and comparisons in a solution, as expressions over its input.

use super::binding::{Binding, literal, operator};
use super::reader::Reader;
use crate::input::shape::expr::{Expr, Int, Op};
use crate::input::shape::ids::RepeatId;
use syn::spanned::Spanned;
use syn::{BinOp, Pat};

impl Reader<'_> {
    pub fn lookup(&self, name: &str) -> Option<Binding> {
        let mut variables = self.variables.iter().rev();
        variables
            .find(|(own, _)| own == name)
            .map(|(_, binding)| binding.clone())
    }

    pub fn bind(&mut self, pattern: &Pat, value: Binding) {
        match (pattern, value) {
            (Pat::Ident(name), value) => self.variables.push((name.ident.to_string(), value)),
            (Pat::Type(typed), value) => self.bind(&typed.pat, value),
            (Pat::Reference(reference), value) => self.bind(&reference.pat, value),
            (Pat::Tuple(names), Binding::Tuple(values)) => names
                .elems
                .iter()
                .zip(values)
                .for_each(|(name, value)| self.bind(name, value)),
            (Pat::Tuple(names), _) => names
                .elems
                .iter()
                .for_each(|name| self.bind(name, Binding::Unknown)),
            _ => {}
        }
    }

    /// The length of an array.
    pub fn count(&mut self, length: &syn::Expr) -> syn::Result<Expr> {
        let count = self.expr(length)?.number();
        count.ok_or_else(|| {
            syn::Error::new(
                length.span(),
                "this length does not follow from the input by arithmetic",
            )
        })
    }

    /// A value as it is compared: a word by its hash.
    pub fn comparable(&self, value: Binding) -> Option<Expr> {
        let Binding::List(_, element) = value else {
            return value.number();
        };
        let (letter, _) = element.number()?.as_offset()?;
        self.shape.word_of(letter).map(|_| Expr::Word(letter))
    }

    pub fn binary(&self, left: Binding, op: &BinOp, right: Binding) -> Option<Expr> {
        let left = self.comparable(left)?;
        let right = self.comparable(right)?;
        Some(match op {
            BinOp::Lt(_) => left.less(right),
            BinOp::Gt(_) => right.less(left),
            BinOp::Ge(_) => right.op(Op::Le, left),
            BinOp::Shl(_) => left.op(Op::Mul, Expr::Const(2).op(Op::Pow, right)),
            _ => left.op(operator(op)?, right),
        })
    }

    /// The condition under which `value` matches `pattern`.
    pub fn matches(&mut self, value: &Expr, pattern: &Pat) -> Option<Expr> {
        let mut bound = |end: &syn::Expr| self.expr(end).ok()?.number();
        Some(match pattern {
            Pat::Wild(_) | Pat::Ident(_) => 1.into(),
            Pat::Lit(own) => value.clone().op(Op::Eq, literal(&own.lit)?),
            Pat::Range(range) => {
                let from = range
                    .start
                    .as_deref()
                    .map_or(Some(Int::MIN.into()), &mut bound)?;
                let to = range
                    .end
                    .as_deref()
                    .map_or(Some(Int::MAX.into()), &mut bound)?;
                let to = to.op(
                    Op::Sub,
                    Int::from(matches!(range.limits, syn::RangeLimits::HalfOpen(_))),
                );
                from.op(Op::Le, value.clone())
                    .op(Op::And, value.clone().op(Op::Le, to))
            }
            Pat::Or(cases) => {
                let cases: Option<Vec<_>> = cases
                    .cases
                    .iter()
                    .map(|case| self.matches(value, case))
                    .collect();
                cases?.into_iter().reduce(|a, b| a.op(Op::Or, b))?
            }
            _ => return None,
        })
    }

    /// The element of `list` in the current row of `repeat`.
    pub fn element(list: &Binding, repeat: RepeatId) -> Binding {
        match list {
            Binding::List(_, element) => element.at(&Expr::Index(repeat)),
            _ => Binding::Unknown,
        }
    }
}
