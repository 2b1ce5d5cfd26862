//! The reasons why a clause is not used, each with what the user can type instead.

use crate::engine::text::clip;

const FORMULA: &str =
    "replace it with a formula such as `1 <= x <= n`, or `assert!` it in the brute force";
const ASSERT: &str = "`assert!` it in the brute force";
const SPLIT: &str = "give each formula a line of its own";
const WITH_SUBSCRIPT: &str = "rewrite it with a subscript, as in `A_i <= 9 (2 <= i <= N)`";

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    // These arise while the text is read.
    /// No template takes this word.
    Word(String),
    /// Every word is known, but the sentence ends before a template does.
    Unfinished,
    /// A copy may have flattened this number: `220` may have been 2^20.
    Flattened(String),
    /// `a ≤ b, c ≤ d` may be two formulas, or one chain that bounds both b and c.
    Commas,
    /// The dots skip values, as in `1, 3, …, N`, or their two ends are not alike.
    Dots,
    /// The clause may hold only under what these words say, such as "otherwise".
    Condition(String),
    /// It is unclear how far a word such as "all", "if" or "the sum of" reaches.
    Reach,
    /// `x ∈ (1, 5)` is an open interval to some, and a list to others.
    RoundBrackets,
    /// This line defines one of the clause's names, as "Let N be the sum of n" does.
    Defined(usize),
    /// Another clause gives the same name another upper bound.
    ReusedName,
    TooLong,

    // These arise when a claim is lowered to rules on the solution's fields.
    /// The solution has no such name. Each of the `aliases` is a line that would give it a meaning.
    Unmatched {
        name: String,
        aliases: Vec<String>,
    },
    /// The sample of this name breaks the rules that the clause was read as.
    BrokenBy(String),
    /// "The string" or "the numbers" fits none of the solution's values, or several.
    Unnamed,
    /// "The first type" may be 0 or 1, since some query has the type 0.
    Ordinal,
    /// The subscripts do not fit the dimensions or the length of the solution's array.
    Subscripts,
    /// No moment in reading the input has all of the clause's values at hand, as for `A_i ≤ A_N`.
    Apart,
    /// The claim is about each row or each column of a table by itself.
    Table,
    /// `A ≠ B` says that two arrays differ in some row, and a rule speaks of every row.
    WholeArrays,
    /// "A_i and B_i are distinct" may be said of each row, of each array or of all values.
    WhichDiffer,
    /// A property such as "distinct" is claimed for some rows only, or under a condition.
    SomeRows,
    /// The claim treats a word as a number, a number as a word, or a list as one value.
    Mistyped,
    /// The arithmetic cannot be done exactly, as for `N / K` or a product of decimals.
    Arithmetic,
    /// No two columns of the input look like the ends of edges.
    NoEdges,
    /// "Connected" has several senses if edges have a direction, and so has "the graph" if only
    /// some do.
    Direction,
}

impl Why {
    /// What is wrong, in words that follow "line 3", and what the user can do.
    pub fn explain(&self) -> (String, String) {
        let (reason, advice): (&str, &str) = match self {
            Self::Word(word) => (&format!("is not understood at `{word}`"), FORMULA),
            Self::Unfinished => ("is not understood", FORMULA),
            Self::Flattened(number) => (
                &format!("may have lost an exponent at `{number}`"),
                "retype it, as in `x <= 2^20` or `x <= 220`",
            ),
            Self::Commas => ("can be read in two ways", SPLIT),
            Self::Dots => ("has dots that stand for no plain run", WITH_SUBSCRIPT),
            Self::Condition(words) => (
                &format!("may hold only at times (`{}`)", clip(words, 40)),
                "retype it with any condition first, as in `If t = 1, x <= 9`",
            ),
            Self::Reach => (
                "has a word such as `all`, `if` or `or` whose reach is unclear",
                SPLIT,
            ),
            Self::RoundBrackets => (
                "has brackets that may be an interval or a list",
                "write `1 < x < 5` or `x is 1 or 5`",
            ),
            Self::Defined(line) => (
                &format!("has a name that line {line} defines"),
                "retype it with the definition in place of the name",
            ),
            Self::ReusedName => (
                "bounds a name that another line bounds differently",
                "retype it with its condition first, as in `For queries of type 1, x <= 9`",
            ),
            Self::TooLong => ("is not read, because the text is too intricate", SPLIT),
            Self::Unmatched { name, aliases } => (
                &format!("has `{name}`, which matches none of the solution's names"),
                &match &aliases[..] {
                    [] => "retype it in the solution's names, or delete it".into(),
                    _ => format!("add the line `{}`", aliases.join("` or `")),
                },
            ),
            Self::BrokenBy(sample) => (
                &format!("is not used, because {sample} breaks it as it was read"),
                "correct it, or add a line such as `N is read as len`; to narrow the inputs, give it to --where instead",
            ),
            Self::Unnamed => (
                "does not say which of the solution's values it is about",
                "retype it with the value's name",
            ),
            Self::Ordinal => (
                "counts the types of query, and one of them is 0",
                "give the number, as in `For queries of type 0, x <= 9`",
            ),
            Self::Subscripts => (
                "has subscripts that do not fit what the solution reads",
                "retype it with the array's own dimensions and length",
            ),
            Self::Apart => (
                "relates values that are read too far apart to be checked together",
                ASSERT,
            ),
            Self::Table => ("is about each row or column of a table by itself", ASSERT),
            Self::WholeArrays => (
                "compares two arrays as wholes",
                "write `A_i != B_i for some i`",
            ),
            Self::WhichDiffer => (
                "does not show which values differ",
                "write `A_i != B_i`, or `All A_i and B_i are distinct`",
            ),
            Self::SomeRows => ("claims for some rows what is checked only for all", ASSERT),
            Self::Mistyped => (
                "does not fit the type that the solution reads",
                "retype it for that type, as in `|s| <= 9` or `s consists of digits` for a word",
            ),
            Self::Arithmetic => (
                "has arithmetic that cannot be done exactly",
                "multiply a quotient out, or `assert!` it in the brute force",
            ),
            Self::NoEdges => (
                "is about a graph whose edges are not found",
                "name them, as in `(u_i, v_i) form a tree`",
            ),
            Self::Direction => ("depends on which way the edges point", ASSERT),
        };
        (reason.to_owned(), advice.to_owned())
    }
}

/// Fails for this reason unless the condition holds.
pub fn require(condition: bool, why: Why) -> Result<(), Why> {
    if condition { Ok(()) } else { Err(why) }
}
