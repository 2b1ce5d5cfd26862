//! What kind of input is asked for.

use crate::input::shape::{FieldId, Int};
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    Small(Scale),
    /// Sizes fall short of their limits by `slack`, for rules that leave no room otherwise.
    Largest {
        extreme: &'a Extreme,
        slack: Slack,
    },
    /// As near to the wishes as the rules allow.
    Wishes,
}

/// How large a small input may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// About how many rows an array has at most.
    pub size: u32,
    /// About how many bits a value has at most.
    pub bits: u32,
}

impl Scale {
    /// Values of no more bits than this are about as small as the sizes are.
    pub const FEW_BITS: u32 = 4;
    pub const ALL_BITS: u32 = 124;

    pub fn of_size(size: u32) -> Self {
        Self {
            size,
            bits: Self::ALL_BITS,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slack {
    None,
    /// Each size after the first loses this many sixteenths.
    LaterSizes(Int),
    /// Every size is halved.
    AllSizes,
    /// Every size is small, to find out quickly whether the rules allow a choice at all.
    Miniature,
}

/// A kind of largest input. Where it makes no choice, it has the fewest test cases that fill the
/// limits, spends a shared budget evenly, and is random.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extreme(pub Vec<Choice>);

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    ManyTests,
    AllOnFirst,
    AllOnLast,
    HalfAndHalf,
    /// There are as many rows as each of them gets of the budget.
    SquareRoot,
    Largest,
    Smallest,
    Increasing,
    Decreasing,
    Alternating,
    OneLetter,
    SortedLetters,
    AlternatingLetters,
    ShortPeriod,
    WidestRanges,
    Path,
    Star,
    Caterpillar,
    BinaryTree,
    /// A graph has as few vertices as leave room for the most edges.
    Dense,
    OpenGrid,
    Serpentine,
    /// A value that is in no array is at an end of its range.
    Scalar {
        field: FieldId,
        is_largest: bool,
        name: String,
    },
    /// Every query has the kind at this place among the kinds.
    OnlyKind {
        tag: FieldId,
        place: usize,
        name: String,
    },
}

pub const TREES: [Choice; 4] = [
    Choice::Path,
    Choice::Star,
    Choice::Caterpillar,
    Choice::BinaryTree,
];

impl<'a> Aim<'a> {
    pub fn choices(self) -> &'a [Choice] {
        match self {
            Self::Largest { extreme, .. } => &extreme.0,
            Self::Small(_) | Self::Wishes => &[],
        }
    }

    /// The first of these choices that it makes.
    pub fn among(self, choices: &[Choice]) -> Option<&'a Choice> {
        self.choices()
            .iter()
            .find(|choice| choices.contains(choice))
    }

    pub fn has(self, choice: Choice) -> bool {
        self.among(&[choice]).is_some()
    }
}

impl Choice {
    /// The parent of a vertex in a tree of this kind. Both count from 0.
    pub fn parent(&self, vertex: Int, vertices: Int) -> Option<Int> {
        match self {
            Self::Caterpillar if vertex > vertices / 2 => Some(vertex - vertices / 2 - 1),
            Self::Path | Self::Caterpillar => Some(vertex - 1),
            Self::Star => Some(0),
            Self::BinaryTree => Some((vertex - 1) / 2),
            _ => None,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::ManyTests => "many tests",
            Self::AllOnFirst => "first takes all",
            Self::AllOnLast => "last takes all",
            Self::HalfAndHalf => "two take half each",
            Self::SquareRoot => "square root each",
            Self::Dense => "dense",
            Self::Scalar {
                is_largest, name, ..
            } => {
                return write!(
                    f,
                    "{} {name}",
                    if *is_largest { "largest" } else { "smallest" }
                );
            }
            Self::Largest => "all largest",
            Self::Smallest => "all smallest",
            Self::Increasing => "increasing",
            Self::Decreasing => "decreasing",
            Self::Alternating => "alternating",
            Self::OneLetter => "one letter",
            Self::SortedLetters => "sorted letters",
            Self::AlternatingLetters => "alternating letters",
            Self::ShortPeriod => "short period",
            Self::WidestRanges => "widest ranges",
            Self::Path => "path",
            Self::Star => "star",
            Self::Caterpillar => "caterpillar",
            Self::BinaryTree => "binary tree",
            Self::OpenGrid => "open grid",
            Self::Serpentine => "serpentine",
            Self::OnlyKind { name, .. } => return write!(f, "only kind {name}"),
        })
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0[..] {
            [] => f.write_str("random"),
            choices => {
                f.write_str(&Vec::from_iter(choices.iter().map(Choice::to_string)).join(", "))
            }
        }
    }
}
