//! Reads a statement that gives its bounds inside sentences on layout, as Codeforces does:
//! "The next line has n integers a_1, …, a_n (1 ≤ a_i ≤ 10^9) — the heights."
//!
//! The bracketed formulas and a few phrases are taken. The rest is passed over if its sentence
//! shows that it describes the input, and it has no word that may constrain.

use super::clause::{Clause, Unread, meaning};
use super::parse::{Language, Parser};
use super::phrases::{may_constrain, phrases};
use super::term::{Head, Term};
use crate::input::constraints::text::{Class, Sentence, Token, closing, render};

/// A condition that the clauses of a sentence are under.
#[derive(Clone, Debug)]
struct Lead {
    text: String,
    condition: Term,
}

/// The clauses of a sentence that no template takes whole.
pub fn clauses(language: &Language, sentence: &Sentence, why_not: Unread) -> Vec<Clause> {
    let tokens = &without_glosses(language, &sentence.tokens)[..];
    if tokens.len() < sentence.tokens.len()
        && let Ok(meaning) = meaning(language, tokens)
    {
        return vec![Clause::new(sentence.line, tokens, Ok(meaning))];
    }
    if language.find("aside", tokens) == Some(0) {
        return vec![];
    }
    let unread = |why| vec![Clause::new(sentence.line, tokens, Err(why))];
    let (start, scope) = scope(language, tokens).unzip();
    let (prose, brackets) = without_brackets(language, &tokens[start.unwrap_or(0)..]);
    let before_last = &prose[..brackets.last().map_or(0, |(place, _)| *place)];
    let opening = &prose[..prose.len().min(6)];
    if language.has("guarantee", before_last) || language.has("guarantee", opening) {
        return unread(why_not);
    }
    let hedge = language.find("hedge", &prose);
    if let Some(at) = hedge.filter(|&at| at < before_last.len()) {
        return unread(Unread::Scope(prose[at].text.clone()));
    }
    // In "an income (a > 0) or an expense (a < 0)" neither bracket bounds anything.
    if before_last.iter().any(|token| token.is("or")) {
        return unread(Unread::Scope("or".into()));
    }
    // What follows a semicolon may be the next form of query.
    if let Some(scope) = &scope
        && before_last.iter().any(|token| token.is(";"))
    {
        return unread(Unread::Scope(scope.text.clone()));
    }

    let bracket = |&(place, inside): &(usize, &[Token])| {
        let before = &prose[..place];
        let meaning = bracket_meaning(language, before.last(), inside);
        let leads = Vec::from_iter(scope.clone().into_iter().chain(numbering(language, before)));
        Clause {
            introduction: render(before),
            ..led_clause(sentence.line, &leads, inside, meaning)
        }
    };
    let mut clauses = Vec::from_iter(brackets.iter().map(bracket));
    match phrases(language, &prose, hedge) {
        Ok(found) => clauses.extend(found.into_iter().map(|(words, meaning)| {
            led_clause(sentence.line, scope.as_slice(), words, Ok(meaning))
        })),
        Err(at) => clauses.push(Clause::new(
            sentence.line,
            &prose,
            Err(Unread::at(&prose, at)),
        )),
    }
    if clauses.is_empty() && !language.has("describing", tokens) {
        return unread(why_not);
    }
    clauses
}

/// A clause that holds under these conditions, and says so in its text.
fn led_clause(
    line: usize,
    leads: &[Lead],
    tokens: &[Token],
    mut meaning: Result<Term, Unread>,
) -> Clause {
    let mut text = render(tokens);
    for lead in leads.iter().rev() {
        text = format!("{}: {text}", lead.text);
        meaning = meaning.map(|meaning| Head::If.of([lead.condition.clone(), meaning]));
    }
    Clause {
        text,
        ..Clause::new(line, tokens, meaning)
    }
}

/// The rows of a run such as `a_0, …, a_{n-1}` that ends these tokens and does not count from 1.
fn numbering(language: &Language, tokens: &[Token]) -> Option<Lead> {
    let run = &tokens[language.find("numbering", tokens)?..];
    let rows = Parser::new(language, run).exactly("numbering", 0, run.len())?;
    (rows.children()[0].integer()? != 1).then(|| Lead {
        text: format!("for {}", render(run)),
        condition: rows,
    })
}

/// A gloss is a bracket of plain words, as in "E (empty cell) or R (robot)".
fn without_glosses(language: &Language, tokens: &[Token]) -> Vec<Token> {
    let is_gloss = |inside: &[Token]| {
        let is_prose = |token: &Token| token.class == Class::Word && token.text.len() > 3;
        inside.iter().any(is_prose)
            && !language.has("hedge", inside)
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
fn scope(language: &Language, tokens: &[Token]) -> Option<(usize, Lead)> {
    // "Next n lines" is not the form of a query.
    let is_meant = |(_, scope): &(usize, Term)| {
        !scope.has(|part| {
            *part == Term::Text(tokens[0].text.clone()) && tokens[0].class == Class::Word
        })
    };
    let (end, condition) = Parser::new(language, tokens)
        .longest("scope", 0)
        .filter(is_meant)?;
    let text = render(&tokens[..end])
        .trim_end_matches([',', ':'])
        .to_owned();
    Some((end, Lead { text, condition }))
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
