//! A piece of the text that is used whole or not at all.

use super::claim::Claim;
use super::indices::with_usual_indices;
use super::parse::{Language, Parser};
use super::term::{Head, Term};
use crate::input::constraints::text::{Class, Token, closing, render};

#[derive(Debug)]
pub struct Clause {
    pub line: usize,
    /// It means the same if it is read again, alone.
    pub text: String,
    pub claims: Result<Vec<Claim>, Unread>,
    /// The words before a bracket. They have its names in the order of the input.
    pub introduction: String,
    pub is_repaired: bool,
    pub is_suspect: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unread {
    /// No template takes this word.
    Word(String),
    /// This may have lost an exponent.
    Flattened(String),
    /// Its commas can be read in two ways.
    Commas,
    /// It may hold only under what this says.
    Scope(String),
    /// It has a name that this line defines.
    Defined(usize),
    /// All of its words are known, but not in this way.
    Construction,
    TooLong,
}

/// What some tokens mean as a sentence. Of two ways to say one thing, only one has to be known.
pub fn meaning(language: &Language, tokens: &[Token]) -> Result<Term, Unread> {
    let Some([said, restated]) = split_at_restatement(language, tokens) else {
        return literal_meaning(language, tokens);
    };
    // After several claims, the other words may be for the last of them alone.
    let is_one_claim = !said.iter().any(|token| token.is_any(&["and", "かつ"]));
    match literal_meaning(language, said) {
        Err(why) if is_one_claim => literal_meaning(language, restated).or(Err(why)),
        meaning => meaning,
    }
}

/// What stands before and after words such as "that is", in a last bracket or after a comma.
fn split_at_restatement<'t>(language: &Language, tokens: &'t [Token]) -> Option<[&'t [Token]; 2]> {
    let mut parser = Parser::new(language, tokens);
    let mut at = 1;
    while let Some(token) = tokens.get(at) {
        let bracket_end = closing(tokens, at);
        let is_last_bracket = bracket_end == Some(tokens.len() - 1);
        if (is_last_bracket || token.is_any(&[",", ";"]))
            && let Some((start, _)) = parser.longest("restating", at + 1)
        {
            let end = bracket_end.unwrap_or(tokens.len());
            return Some([&tokens[..at], tokens.get(start..end)?]);
        }
        at = bracket_end.unwrap_or(at) + 1;
    }
    None
}

fn literal_meaning(language: &Language, tokens: &[Token]) -> Result<Term, Unread> {
    let mut parser = Parser::new(language, tokens);
    match parser.exactly("sentence", 0, tokens.len()) {
        Some(meaning) if meaning.has(|part| part.arguments(Head::Ambiguous).is_some()) => {
            Err(Unread::Commas)
        }
        Some(meaning) => Ok(with_usual_indices(&meaning, &language.indices)),
        None if language.is_exhausted() => Err(Unread::TooLong),
        None => Err(Unread::at(tokens, parser.furthest)),
    }
}

impl Unread {
    pub fn at(tokens: &[Token], at: usize) -> Self {
        if let Some(doubtful) = tokens.iter().find(|token| token.class == Class::Doubtful) {
            return Self::Flattened(doubtful.text.clone());
        }
        let is_japanese = |token: &&Token| {
            token.class == Class::Sign && token.text.starts_with(char::is_alphabetic)
        };
        let rest = tokens.get(at..).unwrap_or_default();
        let length = rest.iter().take(4).take_while(is_japanese).count().max(1);
        rest.get(..length)
            .map_or(Self::Construction, |word| Self::Word(render(word)))
    }
}

impl Clause {
    /// The claims of those that are read.
    pub fn all_claims(clauses: &[Self]) -> Vec<&Claim> {
        clauses
            .iter()
            .flat_map(|clause| clause.claims.iter().flatten())
            .collect()
    }

    pub fn change_claims(clauses: &mut [Self], new: impl Fn(&Claim) -> Claim) {
        for claim in clauses
            .iter_mut()
            .flat_map(|clause| clause.claims.iter_mut().flatten())
        {
            *claim = new(claim);
        }
    }

    /// Where the introduction last has this name. An earlier `a` may be the article.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        let has_name = |word: &&str| {
            word.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        Vec::from_iter(self.introduction.split([' ', ',']))
            .iter()
            .rposition(has_name)
    }

    pub fn new(line: usize, tokens: &[Token], meaning: Result<Term, Unread>) -> Self {
        Self {
            line,
            text: render(tokens),
            claims: meaning.and_then(|meaning| Claim::all_of(&meaning).ok_or(Unread::Construction)),
            introduction: String::new(),
            is_repaired: false,
            is_suspect: false,
        }
    }
}
