//! What a solution's variable holds, as a formula over the input.
//!
//! After `input! { n: usize } let m = 2 * n;`, the variable `m` holds the formula `2 × n`, so it
//! can be the length of a later array. Whatever is not plain arithmetic is unknown, which does no
//! harm unless reading depends on it.

use crate::input::shape::expr::{Expr, Int, Op, hash, letters};
use std::rc::Rc;
use syn::{ExprClosure, Lit, UnOp};

/// The value of an expression in a solution, as far as it follows from the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Symbolic {
    #[default]
    Unknown,
    Number(Expr),
    Tuple(Vec<Symbolic>),
    /// An array, a word or an iterator, with its length and what each element is.
    List(Expr, Box<Symbolic>),
    /// The element of a list that counts up from this value, as `3..n` does from 3.
    Counter(Expr),
    Closure(Rc<ExprClosure>),
}

use Symbolic::{Closure, Counter, List, Number, Tuple, Unknown};

/// The methods that change neither a number nor a list's length and elements, such as `clone`.
const TRANSPARENT: &str = "as_str as_ref as_bytes as_slice borrow by_ref bytes chars clone cloned collect collect_vec copied \
    into into_iter iter iter_mut to_owned to_string to_vec trim try_into unwrap";

/// The formula for `left sign right`, where `sign` is a Rust operator such as `+` or `+=`.
pub fn binary(left: Expr, sign: &str, right: Expr) -> Option<Expr> {
    Some(match sign {
        "+" | "+=" => left + right,
        "-" | "-=" => left - right,
        "*" | "*=" => left * right,
        "/" | "/=" => left / right,
        "%" | "%=" => left % right,
        "<<" => left * Expr::Const(2).op(Op::Pow, right),
        "&&" => left.op(Op::And, right),
        "||" => left.op(Op::Or, right),
        "==" => left.equals(right),
        "!=" => left.op(Op::Ne, right),
        "<" => left.less(right),
        ">" => right.less(left),
        "<=" => left.at_most(right),
        ">=" => right.at_most(left),
        _ => return None,
    })
}

/// A literal as a number. A string becomes its hash, which is how words are compared.
pub fn literal(literal: &Lit) -> Option<Expr> {
    Some(Expr::Const(match literal {
        Lit::Int(number) => number.base10_parse().ok()?,
        Lit::Char(letter) => letter.value() as Int,
        Lit::Byte(byte) => byte.value().into(),
        Lit::Str(word) => hash(letters(&word.value())),
        Lit::ByteStr(word) => hash(word.value().into_iter().map(Int::from)),
        _ => return None,
    }))
}

impl Symbolic {
    /// A list of which only the length is known.
    pub fn list(length: Expr) -> Self {
        List(length, Unknown.into())
    }

    pub fn number(self) -> Option<Expr> {
        match self {
            Number(value) => Some(value),
            _ => None,
        }
    }

    /// How many operators and operands the value's formulas have in all.
    pub fn size(&self) -> usize {
        match self {
            Unknown | Closure(_) => 1,
            Number(value) | Counter(value) => value.parts().len(),
            Tuple(parts) => 1 + parts.iter().map(Self::size).sum::<usize>(),
            List(length, element) => length.parts().len() + element.size(),
        }
    }

    /// Turns what each element of a list is into what the element in `row` is, counting from 1.
    /// For the elements of `3..n`, that is `row - 1 + 3`.
    pub fn at(&self, row: &Expr) -> Self {
        match self {
            Number(value) => Number(value.replace(&|part| match part {
                Expr::Field(field) => Some(Expr::At(*field, row.clone().into())),
                _ => None,
            })),
            Counter(start) => Number(row.clone() - 1 + start.clone()),
            Tuple(parts) => Tuple(parts.iter().map(|part| part.at(row)).collect()),
            _ => Unknown,
        }
    }

    /// The result of `-self`, `!self` or `*self`.
    pub fn unary(self, op: UnOp) -> Self {
        match (op, self) {
            (UnOp::Neg(_), Number(value)) => Number(Expr::Const(0) - value),
            (UnOp::Not(_), Number(value)) => Number(value.not()),
            (_, same) => same,
        }
    }

    /// The result of `self.name(argument)`, for the methods of `std` that take no closure.
    pub fn method(self, name: &str, argument: Self) -> Self {
        if TRANSPARENT.split_whitespace().any(|known| known == name) {
            return self;
        }
        match (self, name, argument) {
            (List(length, _), "len", _) => Number(length),
            (List(length, _), "rev", _) => Self::list(length),
            (List(length, element), "enumerate", _) => {
                List(length, Tuple(vec![Counter(0.into()), *element]).into())
            }
            (List(length, a), "zip", List(_, b)) => List(length, Tuple(vec![*a, *b]).into()),
            (List(length, _), "skip", Number(skipped)) => Self::list(length - skipped),
            (List(_, element), "take", Number(length)) => List(length, element),
            (Number(a), "pow", Number(b)) => Number(a.op(Op::Pow, b)),
            (Number(a), "min", Number(b)) => Number(a.op(Op::Min, b)),
            (Number(a), "max", Number(b)) => Number(a.op(Op::Max, b)),
            (Number(a), "saturating_sub", Number(b)) => Number((a - b).op(Op::Max, 0)),
            _ => Unknown,
        }
    }
}
