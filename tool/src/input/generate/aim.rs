//! What the generator is asked for: a small random input, a largest input of some kind, or the
//! valid input that is nearest to some hints.

use crate::input::shape::{FieldId, Int};
use Choice::*;
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// A random input whose arrays have up to about this many rows.
    Small(u32),
    /// An input whose sizes are at their limits, or short of them by `slack`.
    Largest { extreme: &'a Extreme, slack: Slack },
    /// The input that is as near to the caller's hints as the rules allow. Nothing is random.
    Nearest,
}

/// Which try at a row is being made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    FirstTry,
    /// The row's hints are a card from a deck of all pairs. If the pair is taken, the row fails at
    /// once, since the pairs near it have cards of their own.
    Deal,
    /// The row has failed, so its values are drawn uniformly. A pattern such as "all largest"
    /// would give the same values, and fail again.
    Retry,
}

/// How far the sizes of a largest input stay below their limits. Some rules cannot be met with
/// every size at its limit: H × W obstacles would leave no cell for the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slack {
    None,
    /// Each size but the input's first loses this many sixteenths of its range.
    LaterSizes(Int),
    /// Every size is halved.
    AllSizes,
    /// Every size is tiny, to find out quickly whether the rules allow a [`Choice`] at all.
    Miniature,
}

/// A kind of largest input, such as "path, increasing". With no choices, the input has random
/// values and the fewest test cases that fill the limits, and its rows share a total evenly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extreme(pub Vec<Choice>);

/// One way in which a largest input differs from a random one.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    ManyTests,
    /// The first row takes all that it can of a bounded total, such as the sum of N.
    AllOnFirst,
    AllOnLast,
    HalfAndHalf,
    /// A bounded total of 10,000 is spent on 100 rows of 100 each.
    SquareRoot,
    /// A size that another one limits, as |S| does in `|T| ≤ |S|`, is half as large as it may be.
    HalfAsLong,
    Largest,
    Smallest,
    Increasing,
    Decreasing,
    Alternating,
    OneLetter,
    SortedLetters,
    AlternatingLetters,
    /// Words repeat three letters, as `aabaab` does.
    ShortPeriod,
    /// In each range from L to R, L is as small and R is as large as the rules allow.
    WidestRanges,
    Path,
    Star,
    Caterpillar,
    BinaryTree,
    /// A graph has the most edges, on as few vertices as can hold them.
    Dense,
    /// A grid has no walls.
    OpenGrid,
    /// The walls of a grid leave one long corridor that winds from side to side.
    Serpentine,
    /// One field always has the same value, as in "largest k" or "only kind 2".
    Pinned {
        field: FieldId,
        /// The place of the value among those that the field may have. Any place beyond the last
        /// one gives the greatest value.
        place: Int,
        description: String,
    },
}

pub const TREES: &[Choice] = &[Path, Star, Caterpillar, BinaryTree];
pub const NUMBER_PATTERNS: &[Choice] = &[Largest, Smallest, Increasing, Decreasing, Alternating];
pub const LETTER_PATTERNS: &[Choice] = &[OneLetter, SortedLetters, AlternatingLetters, ShortPeriod];
pub const GRID_LAYOUTS: &[Choice] = &[OpenGrid, Serpentine];
pub const SHARINGS: &[Choice] = &[AllOnFirst, AllOnLast, HalfAndHalf, SquareRoot];

impl<'a> Aim<'a> {
    pub fn choices(self) -> &'a [Choice] {
        match self {
            Self::Largest { extreme, .. } => &extreme.0,
            _ => &[],
        }
    }

    /// The choice that this aim makes among `options`, which exclude one another.
    pub fn among(self, options: &[Choice]) -> Option<&'a Choice> {
        self.choices()
            .iter()
            .find(|choice| options.contains(choice))
    }

    pub fn has(self, choice: Choice) -> bool {
        self.choices().contains(&choice)
    }

    pub fn is_largest(self) -> bool {
        matches!(self, Self::Largest { .. })
    }

    pub fn is_nearest(self) -> bool {
        matches!(self, Self::Nearest)
    }
}

impl Choice {
    /// The parent of `vertex`, if this choice is one of the [`TREES`]. Vertices count from 0.
    pub fn parent(&self, vertex: Int, vertices: Int) -> Option<Int> {
        match self {
            Caterpillar if vertex > vertices / 2 => Some(vertex - vertices / 2 - 1),
            Path | Caterpillar => Some(vertex - 1),
            Star => Some(0),
            BinaryTree => Some((vertex - 1) / 2),
            _ => None,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ManyTests => "many tests",
            AllOnFirst => "first takes all",
            AllOnLast => "last takes all",
            HalfAndHalf => "two take half each",
            SquareRoot => "square root each",
            HalfAsLong => "half as long",
            Largest => "all largest",
            Smallest => "all smallest",
            Increasing => "increasing",
            Decreasing => "decreasing",
            Alternating => "alternating",
            OneLetter => "one letter",
            SortedLetters => "sorted letters",
            AlternatingLetters => "alternating letters",
            ShortPeriod => "short period",
            WidestRanges => "widest ranges",
            Path => "path",
            Star => "star",
            Caterpillar => "caterpillar",
            BinaryTree => "binary tree",
            Dense => "dense",
            OpenGrid => "open grid",
            Serpentine => "serpentine",
            Pinned { description, .. } => description,
        })
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("random");
        }
        let names = Vec::from_iter(self.0.iter().map(Choice::to_string));
        f.write_str(&names.join(", "))
    }
}
