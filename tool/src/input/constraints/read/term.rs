//! A value that a statement speaks of, such as `A_i`, `N - 1` or "the length of S".

use crate::input::shape::{Int, Op};

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number {
        numerator: Int,
        denominator: Int,
    },
    /// A letter or a word that stands for itself, such as `#`.
    Text(String),
    /// A name and its subscripts.
    Name(String, Vec<Term>),
    Unnamed(Unnamed),
    /// A variable that runs over rows. Its claim's quantifier has its range.
    Index(Index),
    Binary(Op, Box<Term>, Box<Term>),
    Apply(Function, Box<Term>),
    /// The letter of a word at a position.
    Letter(Box<Term>, Box<Term>),
    /// The numbers or letters from a first to a last.
    Span(Box<Term>, Box<Term>),
    Group(Grouping, Vec<Term>),
    /// The subscript of `A_1, …, A_N`: an index, its first value and its last. In a claim it has
    /// become an `Index`.
    Run(Index, Box<Term>, Box<Term>),
    /// Dots that have not been read as a `Run` or a `Span`. No claim has any.
    Dots,
    /// The subject of a property that is yet to be given one: "even" is `it mod 2 = 0`.
    It,
}

/// What a sentence speaks of without a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unnamed {
    /// The value that says which kind a query is, as in "queries of type 1".
    Kind,
    /// "The grid": the one array of words that the claim is true of.
    Grid,
    /// "The numbers": the one array of integers that the claim is true of.
    Array,
    /// "The string": the one word that the claim is true of.
    Word,
    /// "Each string": every word.
    Words,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Index {
    /// The statement writes this letter, such as `i`.
    Letter(String),
    /// Dots run through the array of this name, or a `Σ` through the letter of this name.
    Run(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    /// `|x|` is a word's length, or a number's absolute value.
    Bars,
    Length,
    Floor,
    Ceil,
    /// Any one of a word's letters, or of an array's elements.
    Each,
    /// The sum over an array's rows.
    Sum,
    /// The sum over all test cases.
    Total,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grouping {
    /// `A, B`: what is said holds for each member.
    List,
    /// `(A, B)`
    Tuple,
    /// `{A, B}`
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    In,
    NotIn,
}

impl Relation {
    pub fn of(sign: &str) -> Option<Self> {
        Some(match sign {
            "<" => Self::Less,
            "≤" => Self::AtMost,
            ">" => Self::Greater,
            "≥" => Self::AtLeast,
            "=" => Self::Equal,
            "≠" => Self::Unequal,
            "∈" => Self::In,
            "∉" => Self::NotIn,
            _ => return None,
        })
    }

    pub fn is_rising(self) -> bool {
        matches!(self, Self::Less | Self::AtMost)
    }

    pub fn is_falling(self) -> bool {
        matches!(self, Self::Greater | Self::AtLeast)
    }

    pub fn is_order(self) -> bool {
        self.is_rising() || self.is_falling()
    }
}

impl From<Int> for Term {
    fn from(numerator: Int) -> Self {
        Self::Number {
            numerator,
            denominator: 1,
        }
    }
}

impl Function {
    pub fn of(self, argument: Term) -> Term {
        Term::Apply(self, argument.into())
    }
}

impl Term {
    pub fn named(name: impl Into<String>) -> Self {
        Self::Name(name.into(), vec![])
    }

    /// One flat list of these terms. A list of one term is that term.
    pub fn list(terms: &[Self]) -> Self {
        let mut items = Vec::from_iter(terms.iter().flat_map(Self::items).cloned());
        if items.len() == 1 {
            items.remove(0)
        } else {
            Self::Group(Grouping::List, items)
        }
    }

    pub fn op(self, op: Op, other: impl Into<Self>) -> Self {
        Self::Binary(op, self.into(), other.into().into())
    }

    /// The value of a whole number, or of a sum or difference of such, as `-1` is.
    pub fn integer(&self) -> Option<Int> {
        match self {
            Self::Number {
                numerator,
                denominator: 1,
            } => Some(*numerator),
            Self::Text(text) => text.parse().ok(),
            Self::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                op.apply(left.integer()?, right.integer()?)
            }
            _ => None,
        }
    }

    /// The name of a term such as `N`, which has no subscripts.
    pub fn bare_name(&self) -> Option<&str> {
        match self {
            Self::Name(name, subscripts) if subscripts.is_empty() => Some(name),
            _ => None,
        }
    }

    /// The name of `A` or of `A_i`, less any subscripts.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn subscripts(&self) -> &[Self] {
        match self {
            Self::Name(_, subscripts) => subscripts,
            _ => &[],
        }
    }

    /// The index and the constant of a subscript such as `i` or `i + 1`.
    pub fn as_index(&self) -> Option<(&Index, Int)> {
        match self {
            Self::Index(index) => Some((index, 0)),
            Self::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                let (index, offset) = left.as_index()?;
                let step = i32::try_from(right.integer()?).ok()?;
                Some((index, op.apply(offset, step.into())?))
            }
            _ => None,
        }
    }

    /// The members of a list, or else the term alone.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Group(Grouping::List, items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The members of a tuple or a set, or else the term alone.
    pub fn columns(&self) -> &[Self] {
        match self {
            Self::Group(Grouping::Tuple | Grouping::Set, columns) => columns,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether the term stands for a value of the input, by name or not.
    pub fn is_name(&self) -> bool {
        matches!(self, Self::Name(..) | Self::Unnamed(_))
    }

    /// Whether the term is a name with a subscript, such as `A_i`.
    pub fn is_element(&self) -> bool {
        !self.subscripts().is_empty()
    }

    pub fn is_kind(&self) -> bool {
        *self == Self::Unnamed(Unnamed::Kind)
    }

    pub fn is_sum(&self) -> bool {
        matches!(self, Self::Apply(Function::Sum | Function::Total, _))
    }

    /// Whether the term is a subscript that dots or a `Σ` stand for.
    pub fn is_run(&self) -> bool {
        matches!(self, Self::Run(..) | Self::Index(Index::Run(_)))
    }

    pub fn is_constant(&self) -> bool {
        !self.has(|part| part.is_name() || matches!(part, Self::Index(_)))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Name(_, terms) | Self::Group(_, terms) => terms.iter().collect(),
            Self::Apply(_, term) => vec![term],
            Self::Binary(_, a, b) | Self::Letter(a, b) | Self::Span(a, b) | Self::Run(_, a, b) => {
                vec![a, b]
            }
            _ => vec![],
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Name(_, terms) | Self::Group(_, terms) => terms.iter_mut().collect(),
            Self::Apply(_, term) => vec![term],
            Self::Binary(_, a, b) | Self::Letter(a, b) | Self::Span(a, b) | Self::Run(_, a, b) => {
                vec![a, b]
            }
            _ => vec![],
        }
    }

    /// The term and all that is in it, in reading order.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        parts.extend(self.children().into_iter().flat_map(Self::parts));
        parts
    }

    pub fn has(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        self.parts().into_iter().any(is_wanted)
    }

    /// Replaces each outermost part for which `new` gives a term.
    pub fn replace(&mut self, new: &mut dyn FnMut(&Self) -> Option<Self>) {
        match new(self) {
            Some(term) => *self = term,
            None => {
                for child in self.children_mut() {
                    child.replace(new);
                }
            }
        }
    }

    /// Puts `new` in every place of `old`.
    pub fn substitute(&mut self, old: &Self, new: &Self) {
        self.replace(&mut |part| (part == old).then(|| new.clone()));
    }

    /// The bare names in subscripts: `i` and `K` for `A_i + B_{K-1}`.
    pub fn subscript_names(&self) -> Vec<&str> {
        let subscripts = self.parts().into_iter().flat_map(Self::subscripts);
        let parts = subscripts.flat_map(Self::parts);
        parts.filter_map(Self::bare_name).collect()
    }
}
