//! What kind of input is asked for.

use crate::input::shape::{FieldId, Int};
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// With about this many rows. Values are as small, unless they are wide.
    Small { size: Int, is_wide: bool },
    /// Sizes fall short of their limits by `slack`, for rules that leave no room otherwise.
    Largest { extreme: &'a Extreme, slack: Slack },
    /// As near to the wishes as the rules allow.
    Wishes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slack {
    None,
    /// Each size after the first loses this many sixteenths.
    LaterSizes(Int),
    /// Every size is halved.
    AllSizes,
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
    OpenGrid,
    Serpentine,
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
    /// The first of these choices that it makes.
    pub fn among(self, choices: &[Choice]) -> Option<&'a Choice> {
        match self {
            Self::Largest { extreme, .. } => {
                extreme.0.iter().find(|choice| choices.contains(choice))
            }
            Self::Small { .. } | Self::Wishes => None,
        }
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
