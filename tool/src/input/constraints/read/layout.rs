//! Reads a statement that gives its bounds inside sentences on layout, as Codeforces does:
//! "The next line has n integers a_1, …, a_n (1 ≤ a_i ≤ 10^9) — the heights."
//!
//! The bracketed formulas and a few phrases are taken. The rest is passed over if its sentence
//! shows that it describes the input, and it has no word that may constrain.

use super::clause::{Clause, Unread, meaning};
use super::parse::{Language, Parser};
use super::term::{Head, Term};
use crate::input::constraints::text::{Class, Sentence, Token, closing, render};
use std::ops::Range;

pub fn is_on_layout(language: &Language, sentence: &Sentence) -> bool {
    find(language, "layout", &sentence.tokens).is_some()
}

/// Where a section of the templates first matches, but for a name such as `sum_i` or `type_i`.
pub fn find(language: &Language, section: &'static str, tokens: &[Token]) -> Option<usize> {
    let mut parser = Parser::new(language, tokens);
    let is_name = |at: usize| {
        tokens[at].text.len() > 1
            && tokens
                .get(at + 1)
                .is_some_and(|next| next.is("_") && !next.is_spaced)
    };
    (0..tokens.len()).find(|&at| !is_name(at) && parser.longest(section, at).is_some())
}

/// The clauses of a sentence that no template takes whole.
pub fn clauses(language: &Language, sentence: &Sentence, why_not: Unread) -> Vec<Clause> {
    let tokens = &without_glosses(language, &sentence.tokens)[..];
    if tokens.len() < sentence.tokens.len()
        && let Ok(meaning) = meaning(language, tokens)
    {
        return vec![Clause::new(sentence.line, tokens, Ok(meaning))];
    }
    if find(language, "aside", tokens) == Some(0) {
        return vec![];
    }
    let unread = |why| vec![Clause::new(sentence.line, tokens, Err(why))];
    let (start, scope) = scope(language, tokens);
    let (prose, brackets) = without_brackets(language, &tokens[start..]);
    let last_bracket = brackets.last().map_or(0, |(place, _)| *place);
    if find(language, "guarantee", &prose[..last_bracket])
        .or(find(language, "guarantee", &prose[..prose.len().min(6)]))
        .is_some()
    {
        return unread(why_not);
    }
    let hedge = find(language, "hedge", &prose);
    if let Some(at) = hedge.filter(|&at| at < last_bracket) {
        return unread(Unread::Scope(prose[at].text.clone()));
    }
    // What follows a semicolon may be the next form of query.
    if start > 0 && prose[..last_bracket].iter().any(|token| token.is(";")) {
        return unread(Unread::Scope(render(&tokens[..start])));
    }
    let scoped = |own: &str, meaning: Result<Term, Unread>| {
        let text = match render(&tokens[..start]).trim_end_matches([',', ':']) {
            "" => own.to_owned(),
            lead => format!("{lead}: {own}"),
        };
        let meaning = meaning.map(|meaning| Head::If.of([scope.clone(), meaning]));
        Clause {
            text,
            ..Clause::new(sentence.line, &[], meaning)
        }
    };
    let bracket = |&(place, inside): &(usize, &[Token])| {
        let before = &prose[..place];
        let meaning = bracket_meaning(language, before.last(), inside);
        let clause = match unusual_numbering(language, before) {
            Some((run, rows)) => scoped(
                &format!("for {}: {}", render(run), render(inside)),
                meaning.map(|meaning| Head::If.of([rows, meaning])),
            ),
            None => scoped(&render(inside), meaning),
        };
        Clause {
            introduction: render(before),
            ..clause
        }
    };
    let mut clauses = Vec::from_iter(brackets.iter().map(bracket));
    let doubts = [hedge, find(language, "purpose", &prose)];
    let certain_up_to = doubts.into_iter().flatten().min().unwrap_or(prose.len());
    match phrases(language, &prose, certain_up_to) {
        Ok(found) if found.is_empty() && brackets.is_empty() && !describes(language, &prose) => {
            return unread(why_not);
        }
        Ok(found) => clauses.extend(
            found
                .into_iter()
                .map(|(place, meaning)| scoped(&render(&prose[place]), Ok(meaning))),
        ),
        Err(at) => clauses.push(Clause::new(
            sentence.line,
            &prose,
            Err(Unread::at(&prose, at)),
        )),
    }
    clauses
}

/// A run such as `a_0, …, a_{n-1}` that ends these tokens and does not count from 1, with its rows.
fn unusual_numbering<'t>(language: &Language, tokens: &'t [Token]) -> Option<(&'t [Token], Term)> {
    let run = &tokens[find(language, "numbering", tokens)?..];
    let rows = Parser::new(language, run).exactly("numbering", 0, run.len())?;
    (rows.children()[0].integer()? != 1).then_some((run, rows))
}

fn describes(language: &Language, prose: &[Token]) -> bool {
    find(language, "describing", prose).is_some()
}

/// A gloss is a bracket of plain words, as in "E (empty cell) or R (robot)".
fn without_glosses(language: &Language, tokens: &[Token]) -> Vec<Token> {
    let is_gloss = |inside: &[Token]| {
        let is_prose = |token: &Token| token.class == Class::Word && token.text.len() > 3;
        inside.iter().any(is_prose)
            && find(language, "hedge", inside).is_none()
            && !may_constrain(language, inside)
    };
    let mut kept = vec![];
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match closing(tokens, at).filter(|&end| is_gloss(&tokens[at + 1..end])) {
            Some(end) => at = end,
            None => kept.push(token.clone()),
        }
        at += 1;
    }
    kept
}

/// The condition that a sentence begins with, such as a kind of query, and where that ends.
fn scope(language: &Language, tokens: &[Token]) -> (usize, Term) {
    // "Next n lines" is not the form of a query.
    let is_meant = |(_, scope): &(usize, Term)| {
        !scope.has(|part| {
            *part == Term::Text(tokens[0].text.clone()) && tokens[0].class == Class::Word
        })
    };
    Parser::new(language, tokens)
        .longest("scope", 0)
        .filter(is_meant)
        .unwrap_or((0, Head::Nothing.of([])))
}

/// In "easy (k = 1) or hard" the bracket explains the word before it, and bounds nothing.
fn bracket_meaning(
    language: &Language,
    before: Option<&Token>,
    inside: &[Token],
) -> Result<Term, Unread> {
    let has = |signs: &[&str]| inside.iter().any(|token| token.is_any(signs));
    let is_equation = has(&["="]) && !has(&["≤", "<", "≥", ">"]);
    match before {
        Some(word) if is_equation && word.class == Class::Word && word.text.len() > 2 => {
            Err(Unread::Scope(word.text.clone()))
        }
        _ => meaning(language, inside),
    }
}

/// The tokens outside the brackets that may constrain, and those brackets' places among them with
/// what is inside.
fn without_brackets<'a>(
    language: &Language,
    tokens: &'a [Token],
) -> (Vec<Token>, Vec<(usize, &'a [Token])>) {
    let mut prose = vec![];
    let mut brackets = vec![];
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let inside = closing(tokens, at).map(|end| &tokens[at + 1..end]);
        match inside.filter(|inside| may_constrain(language, inside)) {
            Some(inside) => {
                brackets.push((prose.len(), inside));
                at += inside.len() + 1;
            }
            None => prose.push(token.clone()),
        }
        at += 1;
    }
    (prose, brackets)
}

fn may_constrain(language: &Language, tokens: &[Token]) -> bool {
    find(language, "watched", tokens).is_some() && phrases(language, tokens, 0).is_err()
}

/// The phrases that say something, or else the place of a word that may and that none takes.
/// From `hedge` on, a phrase may hold only at times.
fn phrases(
    language: &Language,
    prose: &[Token],
    hedge: usize,
) -> Result<Vec<(Range<usize>, Term)>, usize> {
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
                phrases.push((at..end, meaning));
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
