//! Reads a statement that gives its bounds inside sentences on layout, as Codeforces does:
//! "The next line has n integers a_1, …, a_n (1 ≤ a_i ≤ 10^9) — the heights."
//!
//! Each bracketed formula and each known phrase becomes a clause. The rest is passed over if its
//! sentence shows that it describes the input, and it has no word that may constrain.

use super::clause::{Author, Clause, Draft, Lead};
use super::parse::{Lexicon, blame, proposition};
use super::phrases::{may_constrain, phrases};
use super::proposition::Proposition;
use super::term::{Relation, Term};
use crate::input::constraints::text::{Class, Token, closing, render};
use crate::input::constraints::why::Why;

/// How many words into a sentence "it is guaranteed" or "the sum" still sets its subject.
const OPENING_WORDS: usize = 6;

/// A bracket that may constrain, such as `(1 ≤ n ≤ 100)`.
#[derive(Debug)]
struct Bracket<'a> {
    /// How many tokens of prose come before it.
    place: usize,
    inside: &'a [Token],
}

/// The clauses of a sentence that no template takes whole, for the reason `why_not`.
pub fn drafts(lexicon: &Lexicon, sentence: &[Token], why_not: Why) -> Vec<Draft> {
    let (tokens, glosses) = split_brackets(sentence, |inside| is_gloss(lexicon, inside));
    if !glosses.is_empty()
        && let Ok(said) = lexicon.sentence(&tokens)
    {
        return vec![Draft::new(&tokens, Ok(said))];
    }
    if lexicon.find("aside", &tokens) == Some(0) {
        return vec![];
    }
    let why = match in_pieces(lexicon, &tokens, &why_not) {
        Ok(drafts) if !drafts.is_empty() || lexicon.has("describing", &tokens) => return drafts,
        Ok(_) => why_not,
        Err(why) => why,
    };
    vec![Draft::new(&tokens, Err(why))]
}

/// The first word of a sentence that is in none of its clauses, and is not known to be mere layout.
/// "A lucky number n (1 ≤ n ≤ 9)" says more than its bracket does.
pub fn passed_over(lexicon: &Lexicon, sentence: &[Token], drafts: &[Draft]) -> Option<String> {
    let read = String::from_iter(drafts.iter().map(|draft| draft.text.as_str()));
    let mut words = sentence
        .iter()
        .filter(|token| token.is_word() && token.text.len() > 1);
    let word = words.find(|&word| {
        !read.contains(&word.text) && !lexicon.has("filler", std::slice::from_ref(word))
    });
    word.map(|word| word.text.clone())
}

/// A clause for each bracket and each phrase, unless those cannot be taken apart from the rest.
fn in_pieces(lexicon: &Lexicon, tokens: &[Token], why_not: &Why) -> Result<Vec<Draft>, Why> {
    let (start, scope) = scope(lexicon, tokens).unzip();
    let rest = &tokens[start.unwrap_or(0)..];
    let (prose, brackets) = split_brackets(rest, |inside| may_constrain(lexicon, inside));
    let before_last = &prose[..brackets.last().map_or(0, |bracket| bracket.place)];
    let opening = &prose[..prose.len().min(OPENING_WORDS)];
    if lexicon.has("guarantee", before_last) || lexicon.has("guarantee", opening) {
        return Err(why_not.clone());
    }
    let hedge = lexicon.find("hedge", &prose);
    for (at, word) in before_last.iter().enumerate() {
        // In "an income (a > 0) or an expense (a < 0)" neither bracket bounds anything. After a
        // query's form, a semicolon may begin the next form.
        if hedge == Some(at) || word.is("or") || (word.is(";") && scope.is_some()) {
            return Err(Why::Condition(word.text.clone()));
        }
    }

    let mut drafts = vec![];
    for Bracket { place, inside } in brackets {
        let before = &prose[..place];
        let mut draft = Draft::new(inside, bracket_meaning(lexicon, before, inside));
        draft.introduction = render(before);
        drafts.push(draft.under(&numbering(lexicon, before)).under(&scope));
    }
    let doubt = hedge
        .into_iter()
        .chain(lexicon.find("purpose", &prose))
        .min();
    match phrases(lexicon, &prose, doubt.unwrap_or(prose.len())) {
        Ok(found) => {
            for (words, said) in found {
                drafts.push(Draft::new(words, said).under(&scope));
            }
        }
        Err(at) => drafts.push(Draft::new(&prose, Err(blame(&prose, at)))),
    }
    Ok(drafts)
}

/// After `a_0, …, a_{n-1}`, a bracket is about rows that count from 0. That has to be said again
/// in the bracket's own clause.
fn numbering(lexicon: &Lexicon, before: &[Token]) -> Option<Lead> {
    let run = &before[lexicon.find("numbering", before)?..];
    let condition = lexicon.whole("numbering", run).ok()?;
    let first_row = condition.terms().first()?.integer()?;
    (first_row != 1).then(|| Lead {
        text: format!("for {}:", render(run)),
        condition,
    })
}

/// A gloss is a bracket of plain words, as in "E (empty cell) or R (robot)".
fn is_gloss(lexicon: &Lexicon, inside: &[Token]) -> bool {
    let is_prose = |token: &Token| token.class == Class::Word && token.text.len() > 3;
    inside.iter().any(is_prose) && !lexicon.has("hedge", inside) && !may_constrain(lexicon, inside)
}

/// The condition that a sentence begins with, such as the form `1 l r` of a query, and where it ends.
fn scope(lexicon: &Lexicon, tokens: &[Token]) -> Option<(usize, Lead)> {
    let (end, meant) = lexicon.chart(tokens).longest("scope", 0)?;
    let condition = proposition(&meant).ok()?;
    // "Next n lines" is not the form of a query of the kind `Next`.
    let first_word = Term::Text(tokens[0].text.clone());
    if tokens[0].class == Class::Word && condition.has(|part| *part == first_word) {
        return None;
    }
    let text = format!("{}:", render(&tokens[..end]).trim_end_matches([',', ':']));
    Some((end, Lead { text, condition }))
}

/// In "easy (k = 1) or hard" the bracket explains the word before it, and bounds nothing.
fn bracket_meaning(
    lexicon: &Lexicon,
    before: &[Token],
    inside: &[Token],
) -> Result<Proposition, Why> {
    let has = |signs: &[&str]| inside.iter().any(|token| token.is_any(signs));
    let is_equation = has(&["="]) && !has(&["≤", "<", "≥", ">"]);
    match before.last() {
        Some(word) if is_equation && word.class == Class::Word && word.text.len() > 2 => {
            Err(Why::Condition(word.text.clone()))
        }
        _ => lexicon.sentence(inside),
    }
}

/// Takes the brackets that are wanted out of some tokens, and returns what is left beside them.
fn split_brackets<'a>(
    tokens: &'a [Token],
    is_wanted: impl Fn(&[Token]) -> bool,
) -> (Vec<Token>, Vec<Bracket<'a>>) {
    let mut prose = vec![];
    let mut brackets = vec![];
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(end) = closing(tokens, at)
            && is_wanted(&tokens[at + 1..end])
        {
            brackets.push(Bracket {
                place: prose.len(),
                inside: &tokens[at + 1..end],
            });
            at = end;
        } else {
            prose.push(token.clone());
        }
        at += 1;
    }
    (prose, brackets)
}

/// Refuses the clauses that bring in one name with different bounds, as `(1 ≤ x ≤ n)` and
/// `(0 ≤ x ≤ 10^9)` do. They are about two kinds of query, and do not say so.
pub fn refuse_reused_names(clauses: &mut [Clause]) {
    let all = Vec::from_iter(clauses.iter().map(introduced_ceilings));
    for (clause, own) in clauses.iter_mut().zip(&all) {
        for (name, ceiling) in own {
            let mut others = all.iter().filter(|&other| other != own).flatten();
            if others.any(|(other, bound)| other == name && bound != ceiling) {
                clause.claims = Err(Why::ReusedName);
            }
        }
    }
}

/// Each name that a clause gives both bounds with no condition, and its upper bound.
fn introduced_ceilings(clause: &Clause) -> Vec<(Term, Term)> {
    let mut bounds = vec![];
    if clause.author != Author::Statement {
        return bounds;
    }
    for claim in clause.claims.iter().flatten() {
        if let (Proposition::Compare(low, Relation::AtMost, high), []) =
            (&claim.body, &claim.when[..])
        {
            bounds.push((low.clone(), high.clone()));
        }
    }
    let is_introduced =
        |(name, _): &&(Term, Term)| name.is_name() && bounds.iter().any(|(_, high)| high == name);
    bounds.iter().filter(is_introduced).cloned().collect()
}
