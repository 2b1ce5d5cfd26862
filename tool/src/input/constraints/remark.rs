//! What the user should know about a clause: that it is not used, or how it was taken.

use super::why::Why;
use crate::engine::text::clip;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Remark {
    pub line: usize,
    pub text: String,
    pub trouble: Trouble,
}

#[derive(Clone, Debug)]
pub enum Trouble {
    NotUsed(Why),
    /// The clause is in force, and a flattened `105` in it was read as 10^5.
    Repaired,
    /// The clause is in force, and a typed `105` in it was read as 105.
    Literal,
    /// The clause is in force, but allows values that the solution's type for this name cannot
    /// hold, as `A_i ≤ 999` does for a `u8`.
    BeyondType(String),
}

/// What to add to a message that has a name such as `x@2`.
pub fn legend(message: &str) -> &'static str {
    if message.contains('@') {
        " (a name such as x@2 is the second variable called x)"
    } else {
        ""
    }
}

impl Remark {
    pub fn is_in_force(&self) -> bool {
        !matches!(self.trouble, Trouble::NotUsed(_))
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = clip(&self.text, 100);
        write!(f, "line {} ", self.line)?;
        match &self.trouble {
            Trouble::NotUsed(why) => {
                let (reason, advice) = why.explain();
                write!(f, "{reason}: {text} → {advice}{}", legend(&advice))
            }
            Trouble::Repaired => {
                write!(f, "seems to have lost its exponents, and is read as {text}")
            }
            Trouble::Literal => write!(
                f,
                "is taken as it stands; if an exponent was lost, write it as in 10^9: {text}"
            ),
            Trouble::BeyondType(name) => write!(
                f,
                "allows values that the solution's type for `{name}` cannot hold, and none of those is tried: {text}"
            ),
        }
    }
}
