//! What a formula or a sentence says, as a tree in the statement's own names.

use crate::input::shape::Int;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A numerator and a denominator.
    Number(Int, Int),
    /// With its subscripts.
    Name(Name, Arc<[Term]>),
    /// A variable that runs over rows.
    Index(Arc<Index>),
    /// A letter or a word that stands for itself.
    Text(String),
    Dots,
    /// In a template's meaning, what the property is said of.
    Subject,
    Apply(Head, Arc<[Term]>),
    /// Terms, with a relation between each two.
    Chain(Arc<[Term]>, Vec<Relation>),
}

#[derive(Clone, Debug, Deserialize, Hash, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Name {
    #[serde(skip)]
    Written(String),
    /// The field that says which kind a query is.
    Kind,
    /// The one grid.
    Grid,
    /// The one array of integers, or the one word, that the claim is true of.
    Array,
    Word,
    /// Every word.
    Words,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    pub name: String,
    pub first: Option<Term>,
    pub last: Option<Term>,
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

/// The functions of formulas and, in the meanings of templates, of sentences. `templates.txt`
/// says what each takes.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Head {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Mod,
    Min,
    Max,
    Gcd,
    Floor,
    Ceil,
    #[serde(alias = "abs")]
    Bars,
    #[serde(alias = "len")]
    Length,
    Sum,
    Total,
    Tally,
    Each,
    Letter,
    List,
    Tuple,
    Set,
    Span,
    Series,
    Nothing,
    All,
    Any,
    If,
    Aside,
    About,
    Where,
    Every,
    EachRow,
    Ambiguous,
    Distinct,
    Pooled,
    Differ,
    DistinctPoints,
    Permutation,
    Increasing,
    NonDecreasing,
    Decreasing,
    NonIncreasing,
    Prime,
    Integer,
    Places,
    Balanced,
    Matched,
    Reachable,
    Alias,
    Graph,
    Tree,
    Connected,
    Simple,
    Loopless,
    SingleEdges,
    SinglePairs,
    Directed,
    Degree,
}

/// The variant of this name.
pub fn variant<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    // An error would list every variant, which takes too long to do for each slot of each template.
    let is_slot = name.starts_with(char::is_uppercase) || name == "it";
    (!is_slot).then(|| T::deserialize(StrDeserializer::<Error>::new(name)).ok())?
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
    fn from(value: Int) -> Self {
        Self::Number(value, 1)
    }
}

impl Index {
    /// The name of an index that dots stand for begins with this, which no one can have written.
    pub const RUN: &str = "ι";

    pub fn is_run(&self) -> bool {
        self.name.starts_with(Self::RUN)
    }
}

impl Head {
    pub fn of(self, arguments: impl Into<Arc<[Term]>>) -> Term {
        Term::Apply(self, arguments.into())
    }
}

impl Term {
    pub fn named(name: impl Into<String>) -> Self {
        Self::Name(Name::Written(name.into()), [].into())
    }

    pub fn plus(self, step: Int) -> Self {
        if step == 0 {
            self
        } else {
            Head::Add.of([self, step.into()])
        }
    }

    pub fn integer(&self) -> Option<Int> {
        match self {
            Self::Number(value, 1) => Some(*value),
            Self::Text(text) => text.parse().ok(),
            Self::Apply(Head::Subtract, parts) => {
                parts[0].integer()?.checked_sub(parts[1].integer()?)
            }
            Self::Apply(Head::Add, parts) => parts[0].integer()?.checked_add(parts[1].integer()?),
            _ => None,
        }
    }

    /// Its name, if it is one with no subscripts.
    pub fn bare_name(&self) -> Option<&str> {
        match self {
            Self::Name(Name::Written(name), subscripts) if subscripts.is_empty() => Some(name),
            _ => None,
        }
    }

    pub fn is_kind(&self) -> bool {
        matches!(self, Self::Name(Name::Kind, _))
    }

    pub fn arguments(&self, head: Head) -> Option<&[Term]> {
        match self {
            Self::Apply(own, arguments) if *own == head => Some(arguments),
            _ => None,
        }
    }

    pub fn children(&self) -> &[Term] {
        match self {
            Self::Name(_, children) | Self::Apply(_, children) | Self::Chain(children, _) => {
                children
            }
            _ => &[],
        }
    }

    /// The members of a list, or else itself.
    pub fn items(&self) -> Vec<Term> {
        match self.arguments(Head::List) {
            Some(items) => items.iter().flat_map(Self::items).collect(),
            None => vec![self.clone()],
        }
    }

    /// Itself and all that is in it, in reading order.
    pub fn parts(&self) -> Vec<&Term> {
        [self]
            .into_iter()
            .chain(self.children().iter().flat_map(Self::parts))
            .collect()
    }

    pub fn has(&self, is_wanted: impl Fn(&Term) -> bool) -> bool {
        self.parts().into_iter().any(is_wanted)
    }

    /// The columns of a key: those of a tuple or a set, or else the term itself.
    pub fn columns(&self) -> Vec<&Self> {
        self.arguments(Head::Tuple)
            .or(self.arguments(Head::Set))
            .map_or(vec![self], |parts| parts.iter().collect())
    }

    pub fn is_constant(&self) -> bool {
        !self.has(|part| matches!(part, Self::Name(..) | Self::Index(_)))
    }

    pub fn with_children(&self, children: impl IntoIterator<Item = Term>) -> Self {
        match self {
            Self::Name(name, _) => Self::Name(name.clone(), children.into_iter().collect()),
            Self::Apply(head, _) => Self::Apply(*head, children.into_iter().collect()),
            Self::Chain(_, relations) => {
                Self::Chain(children.into_iter().collect(), relations.clone())
            }
            leaf => leaf.clone(),
        }
    }

    /// The same, with each part for which `new` gives something replaced by that, in the range of
    /// an index too.
    pub fn replace(&self, new: &dyn Fn(&Term) -> Option<Term>) -> Self {
        let replace = |inner: &Term| inner.replace(new);
        new(self).unwrap_or_else(|| match self {
            Self::Index(index) => Self::Index(Arc::new(Index {
                name: index.name.clone(),
                first: index.first.as_ref().map(replace),
                last: index.last.as_ref().map(replace),
            })),
            _ => self.with_children(self.children().iter().map(replace)),
        })
    }

    /// The two parts of `index + constant`.
    pub fn as_index(&self) -> Option<(&Index, Int)> {
        match self {
            Self::Index(index) => Some((index, 0)),
            Self::Apply(head @ (Head::Add | Head::Subtract), parts) => {
                let (index, offset) = parts[0].as_index()?;
                let step = parts[1]
                    .integer()
                    .filter(|step| step.unsigned_abs() < 1 << 32)?;
                Some((
                    index,
                    if *head == Head::Add {
                        offset + step
                    } else {
                        offset - step
                    },
                ))
            }
            _ => None,
        }
    }
}
