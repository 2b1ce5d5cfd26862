//! Finds what the prose of a sentence on layout says, outside its brackets.

use super::parse::{Language, Parser};
use super::term::{Head, Term};
use crate::input::constraints::text::Token;

/// The phrases that say something, or else the place of a word that may and that none takes.
type Found<'t> = Result<Vec<(&'t [Token], Term)>, usize>;

pub fn may_constrain(language: &Language, tokens: &[Token]) -> bool {
    language.has("watched", tokens) && phrases_before(language, tokens, 0).is_err()
}

/// `hedge` is the place of the first word such as "if".
pub fn phrases<'t>(language: &Language, prose: &'t [Token], hedge: Option<usize>) -> Found<'t> {
    let purpose = language.find("purpose", prose);
    let first_doubt = hedge.into_iter().chain(purpose).min();
    phrases_before(language, prose, first_doubt.unwrap_or(prose.len()))
}

/// From `hedge` on, a phrase may hold only at times, and so is not taken.
fn phrases_before<'t>(language: &Language, prose: &'t [Token], hedge: usize) -> Found<'t> {
    let mut parser = Parser::new(language, prose);
    let mut phrases = vec![];
    let mut at = 0;
    let mut watched = "watched";
    while at < prose.len() {
        // What a number counts is story, in which only the name of a structure tells something.
        let follows_dash = prose[..at].iter().any(|token| token.is("—"));
        if follows_dash && parser.longest("story", at).is_some() {
            watched = "structural";
        } else if parser.longest("story_end", at).is_some() {
            watched = "watched";
        }
        let begins_clause = at == 0 || prose[at - 1].is_any(&[",", ";", ":", "—", "."]);
        let ends_clause = |(end, _): &(usize, Term)| match &prose[*end..] {
            [comma, and, ..] => comma.is(",") && and.is("and") && hedge == prose.len(),
            rest => rest.is_empty(),
        };
        let clause = begins_clause.then(|| parser.longest("sentence", at));
        let phrase = clause
            .flatten()
            .filter(ends_clause)
            .or_else(|| parser.longest("phrase", at));
        match phrase {
            Some((end, meaning)) if says_nothing(&meaning) => at = end,
            // More words may change what it says, as in "digits except 0".
            Some((end, _)) if end < prose.len() && parser.longest("sequel", end).is_none() => {
                return Err(end);
            }
            Some((end, meaning)) if at < hedge => {
                phrases.push((&prose[at..end], meaning));
                at = end;
            }
            _ if language.is_exhausted() || parser.longest(watched, at).is_some() => {
                return Err(at);
            }
            _ => at += 1,
        }
    }
    Ok(phrases)
}

/// "Two integers n and k" is only on layout.
fn says_nothing(meaning: &Term) -> bool {
    let is_idle = |part: &&Term| {
        matches!(
            part,
            Term::Subject | Term::Apply(Head::Integer | Head::Nothing | Head::All, _)
        )
    };
    meaning
        .arguments(Head::About)
        .map_or(meaning.arguments(Head::Nothing).is_some(), |parts| {
            parts[1].parts().iter().all(is_idle)
        })
}
