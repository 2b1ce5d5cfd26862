//! What a solution's variables hold, as far as they follow from its input.

use crate::input::shape::expr::{Expr, Int, Op, hash, letters};
use syn::{BinOp, Lit, UnOp};

#[derive(Clone, Debug)]
pub enum Binding {
    Unknown,
    Number(Expr),
    Tuple(Vec<Binding>),
    /// Anything that has a length and elements: an array, a word or an iterator.
    List(Expr, Box<Binding>),
    /// The element of a range that starts here.
    Counter(Expr),
    Closure(std::rc::Rc<syn::ExprClosure>),
}

/// Methods that return what they are called on, for our purposes.
const TRANSPARENT: &str = "as_str as_ref as_bytes as_slice borrow by_ref bytes chars clone cloned collect collect_vec copied \
    into into_iter iter iter_mut to_owned to_string to_vec trim try_into unwrap";

pub fn operator(op: &BinOp) -> Option<Op> {
    Some(match op {
        BinOp::Add(_) | BinOp::AddAssign(_) => Op::Add,
        BinOp::Sub(_) | BinOp::SubAssign(_) => Op::Sub,
        BinOp::Mul(_) | BinOp::MulAssign(_) => Op::Mul,
        BinOp::Div(_) | BinOp::DivAssign(_) => Op::Div,
        BinOp::Rem(_) | BinOp::RemAssign(_) => Op::Rem,
        BinOp::And(_) => Op::And,
        BinOp::Or(_) => Op::Or,
        BinOp::Eq(_) => Op::Eq,
        BinOp::Ne(_) => Op::Ne,
        BinOp::Le(_) => Op::Le,
        _ => return None,
    })
}

pub fn literal(literal: &Lit) -> Option<Expr> {
    Some(Expr::Const(match literal {
        Lit::Int(number) => number.base10_parse().ok()?,
        Lit::Char(letter) => u32::from(letter.value()).into(),
        Lit::Byte(byte) => byte.value().into(),
        Lit::Str(word) => hash(letters(&word.value())),
        Lit::ByteStr(word) => hash(word.value().into_iter().map(Int::from)),
        _ => return None,
    }))
}

pub fn unary(op: &UnOp, operand: Binding) -> Binding {
    match (op, operand) {
        (UnOp::Neg(_), Binding::Number(value)) => {
            Binding::Number(Expr::Const(0).op(Op::Sub, value))
        }
        (UnOp::Not(_), Binding::Number(value)) => Binding::Number(value.not()),
        (_, operand) => operand,
    }
}

impl Binding {
    pub fn number(self) -> Option<Expr> {
        if let Self::Number(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// How large it is, in operators and operands.
    pub fn parts(&self) -> usize {
        match self {
            Self::Unknown | Self::Closure(_) => 1,
            Self::Number(value) | Self::Counter(value) => value.parts().len(),
            Self::Tuple(parts) => 1 + parts.iter().map(Self::parts).sum::<usize>(),
            Self::List(count, element) => count.parts().len() + element.parts(),
        }
    }

    pub fn of(value: Option<Expr>) -> Self {
        value.map_or(Self::Unknown, Self::Number)
    }

    /// This element of a list, as it is in the row `row`.
    pub fn at(&self, row: &Expr) -> Self {
        match self {
            Self::Number(value) => Self::Number(value.replace(&|part| match part {
                Expr::Field(field) => Some(Expr::At(*field, row.clone().into())),
                _ => None,
            })),
            Self::Counter(start) => {
                Self::Number(row.clone().op(Op::Sub, 1).op(Op::Add, start.clone()))
            }
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(|part| part.at(row)).collect()),
            _ => Self::Unknown,
        }
    }

    /// What a method that takes no closure makes of it.
    pub fn method(self, name: &str, argument: Option<Self>) -> Self {
        match (self, name, argument) {
            (same, ..) if TRANSPARENT.split_whitespace().any(|known| known == name) => same,
            (Self::List(count, _), "len", _) => Self::Number(count),
            (Self::List(count, _), "rev", _) => Self::List(count, Self::Unknown.into()),
            (Self::List(count, element), "enumerate", _) => Self::List(
                count,
                Self::Tuple(vec![Self::Counter(0.into()), *element]).into(),
            ),
            (Self::List(count, a), "zip", Some(Self::List(_, b))) => {
                Self::List(count, Self::Tuple(vec![*a, *b]).into())
            }
            (Self::List(count, _), "skip", Some(Self::Number(skipped))) => {
                Self::List(count.op(Op::Sub, skipped), Self::Unknown.into())
            }
            (Self::List(_, element), "take", Some(Self::Number(count))) => {
                Self::List(count, element)
            }
            (Self::Number(a), "pow", Some(Self::Number(b))) => Self::Number(a.op(Op::Pow, b)),
            (Self::Number(a), "min", Some(Self::Number(b))) => Self::Number(a.op(Op::Min, b)),
            (Self::Number(a), "max", Some(Self::Number(b))) => Self::Number(a.op(Op::Max, b)),
            (Self::Number(a), "saturating_sub", Some(Self::Number(b))) => {
                Self::Number(a.op(Op::Sub, b).op(Op::Max, 0))
            }
            _ => Self::Unknown,
        }
    }
}
