//! What the user should know about a clause.

use super::read::Unread;
use crate::engine::text::clip;
use std::fmt;

#[derive(Debug)]
pub struct Remark {
    pub line: usize,
    pub text: String,
    pub trouble: Trouble,
}

#[derive(Debug)]
pub enum Trouble {
    Unread(Unread),
    /// It is understood, but is nothing that can be checked on this solution's input.
    Inexpressible,
    /// The solution has no such name. `free` are its names that no rule has.
    Unmatched {
        name: String,
        free: Vec<String>,
    },
    BrokenBy(String),
    /// It is in force, with its exponents raised again.
    Repaired,
    /// It is in force, with a number such as 105 as it was typed.
    Literal,
    /// It is in force, but the solution's type for this name cannot hold all that it allows.
    BeyondType(String),
}

impl Remark {
    pub fn is_in_force(&self) -> bool {
        matches!(
            self.trouble,
            Trouble::Repaired | Trouble::Literal | Trouble::BeyondType(_)
        )
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {} ", self.line)?;
        match &self.trouble {
            Trouble::Unread(Unread::Word(word)) => write!(f, "is not understood at `{word}`"),
            Trouble::Unread(Unread::Flattened(number)) => write!(
                f,
                "may have lost an exponent at `{number}`, so type it with ^ or <="
            ),
            Trouble::Unread(Unread::Commas) => {
                write!(f, "can be read in two ways, so give each formula a line")
            }
            Trouble::Unread(Unread::Scope(words)) => write!(
                f,
                "is not used, because it may hold only at times (`{}`)",
                clip(words, 40)
            ),
            Trouble::Unread(Unread::Defined(line)) => {
                write!(f, "has a name that line {line} defines, so write that out")
            }
            Trouble::Unread(Unread::Construction) => write!(f, "is not understood"),
            Trouble::Unread(Unread::TooLong) => {
                write!(f, "is not read, because the text is too intricate")
            }
            Trouble::Inexpressible => write!(f, "cannot be checked on what the solution reads"),
            Trouble::Unmatched { name, free } => match &free[..] {
                [] => write!(f, "has `{name}`, which the solution does not read"),
                [first, ..] => write!(
                    f,
                    "has `{name}`, which may be {}; add a line such as `{name} is read as {first}`",
                    free.join(" or ")
                ),
            },
            Trouble::BrokenBy(sample) => {
                write!(f, "is not used, because {sample} breaks it as it was read")
            }
            Trouble::Repaired => write!(f, "seems to have lost its exponents, and is read as"),
            Trouble::Literal => write!(
                f,
                "is taken as it is typed; if an exponent was lost, write it as in 10^9"
            ),
            Trouble::BeyondType(name) => write!(
                f,
                "allows values that the solution's type for `{name}` cannot hold, and none of those is tried"
            ),
        }?;
        let colon = if matches!(self.trouble, Trouble::Repaired) {
            ""
        } else {
            ":"
        };
        write!(f, "{colon} {}", clip(&self.text, 100))
    }
}
