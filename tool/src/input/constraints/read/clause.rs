//! A piece of the text that is used whole or not at all.

use super::claim::{Claim, Conventions};
use super::proposition::Proposition;
use crate::input::constraints::remark::{Remark, Trouble};
use crate::input::constraints::text::{Sentence, Token, render};
use crate::input::constraints::why::Why;

/// Who wrote a clause.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Author {
    Statement,
    /// It is typed as on a keyboard, and adds to the statement. It changes no other clause's names.
    User,
    /// It is a `--where` rule, which the samples need not obey.
    Flag,
}

#[derive(Debug)]
pub struct Clause {
    pub line: usize,
    pub author: Author,
    /// The clause as `gen --rules` prints it. Read alone, this text means the same again.
    pub text: String,
    pub claims: Result<Vec<Claim>, Why>,
    /// The prose before a bracket, which has the names in the order of the input: "two integers
    /// a and b" for `(1 ≤ b ≤ a)`.
    pub introduction: String,
    /// How a number such as `105` in it was taken, if it has one.
    pub note: Option<Trouble>,
}

/// A condition from elsewhere that a clause is under, such as the heading "For queries of type 1".
#[derive(Clone, Debug)]
pub struct Lead {
    /// Its words, with the comma or colon that joins them to the clause.
    pub text: String,
    pub condition: Proposition,
}

/// A clause whose proposition is not yet split into claims.
#[derive(Debug)]
pub struct Draft {
    pub text: String,
    proposition: Result<Proposition, Why>,
    pub introduction: String,
}

impl Draft {
    pub fn new(tokens: &[Token], proposition: Result<Proposition, Why>) -> Self {
        Self {
            text: render(tokens),
            proposition,
            introduction: String::new(),
        }
    }

    pub fn under(mut self, lead: &Option<Lead>) -> Self {
        if let Some(Lead { text, condition }) = lead.clone() {
            self.text = format!("{text} {}", self.text);
            self.proposition = self.proposition.map(|claim| claim.only_if(condition));
        }
        self
    }

    pub fn finish(self, sentence: &Sentence, conventions: &Conventions) -> Clause {
        let note = if sentence.is_repaired && self.text.contains(['^', '/']) {
            Some(Trouble::Repaired)
        } else {
            sentence.is_suspect.then_some(Trouble::Literal)
        };
        Clause {
            line: sentence.line,
            author: if sentence.is_typed {
                Author::User
            } else {
                Author::Statement
            },
            text: sentence.as_line(self.text),
            claims: self
                .proposition
                .and_then(|whole| conventions.claims(&whole)),
            introduction: self.introduction,
            note,
        }
    }
}

impl Clause {
    pub fn remark(&self, trouble: Trouble) -> Remark {
        Remark {
            line: self.line,
            text: self.text.clone(),
            trouble,
        }
    }

    /// The claims of the clauses that are understood.
    pub fn all_claims(clauses: &[Self]) -> Vec<&Claim> {
        clauses
            .iter()
            .flat_map(|clause| &clause.claims)
            .flatten()
            .collect()
    }

    pub fn all_claims_mut(clauses: &mut [Self]) -> Vec<&mut Claim> {
        clauses
            .iter_mut()
            .flat_map(|clause| &mut clause.claims)
            .flatten()
            .collect()
    }

    /// Where the introduction last has this name. In "a single integer a", the first `a` is the
    /// article.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        let words = Vec::from_iter(self.introduction.split([' ', ',']));
        words.iter().rposition(|word| {
            let rest = word.strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        })
    }
}
