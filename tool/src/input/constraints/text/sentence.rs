//! The sentences of a file.

use super::token::{Class, Token, lex};
use super::{doubled, flat, lines, notation};

#[derive(Debug)]
pub struct Sentence {
    pub line: usize,
    /// Without the stop at its end.
    pub tokens: Vec<Token>,
    /// It ends in a colon or a comma, and so may be a heading.
    pub is_open: bool,
    /// An exponent in it has been raised again.
    pub is_repaired: bool,
    /// It was typed with a number that may have been meant as a power, such as 105.
    pub is_suspect: bool,
}

pub fn sentences(file: &str, labels: &[String]) -> Vec<Sentence> {
    let lines = lines::joined(&doubled::undoubled(file));
    let plain = Vec::from_iter(lines.iter().map(|line| notation::plain(&line.text)));
    let has_powers = plain.iter().any(|line| line.contains('^'));
    // Beside a line that has a power, only one with no spaces around its signs looks copied.
    let looks_typed = |at: usize| {
        lines::is_typed(&lines[at].text)
            || plain[at].contains('^')
            || (has_powers && plain[at].contains(" ≤ "))
    };
    let may_be_flat = |at: usize| !looks_typed(at);
    let is_rendered = |at: usize| {
        lines[at]
            .text
            .contains(|c| "≤≥⩽⋅×·".contains(c) || notation::is_italic(c))
    };
    let has_scripts = lines.iter().any(|line| {
        !file.contains("{") && line.text.contains('{') && line.text.contains(['^', '_'])
    });
    let is_flat = !has_scripts && (0..lines.len()).any(|at| may_be_flat(at) && is_rendered(at));
    let is_flat_line = |at: &usize| is_flat && may_be_flat(*at);

    let tokens = Vec::from_iter(
        plain
            .iter()
            .map(|line| lex(&flat::with_limits_of_sums(line), labels)),
    );
    let clues = flat::Clues::new(&Vec::from_iter(
        (0..lines.len())
            .filter(is_flat_line)
            .map(|at| &tokens[at][..]),
    ));
    let mut sentences = vec![];
    for (at, line) in tokens.iter().enumerate() {
        for own in split(line) {
            let tokens = if is_flat_line(&at) {
                flat::restored(own, &clues)
            } else {
                own.to_vec()
            };
            let powers = |tokens: &[Token]| tokens.iter().filter(|token| token.is("^")).count();
            let is_repaired = powers(&tokens) > powers(own);
            let is_suspect = !has_powers
                && !is_repaired
                && own
                    .iter()
                    .any(|token| flat::lost_exponent(&token.text).is_some());
            sentences.extend(Sentence::new(
                lines[at].number,
                tokens,
                is_repaired,
                is_suspect,
            ));
        }
    }
    sentences
}

/// A dot with a space before it is a letter, as in "S consists of . and #.".
fn is_stop(tokens: &[Token], at: usize) -> bool {
    let ends_formula = matches!(&tokens[..at], [.., inner, last] if last.is(")") && !inner.is("(") && !last.is_spaced);
    let is_letter = at == 0
        || (tokens[at].is_spaced && !ends_formula)
        || tokens[at - 1].is_any(&["=", "≠", ",", "{"]) && tokens.get(at + 1).is_some();
    let is_last = tokens
        .get(at + 1)
        .is_none_or(|next| next.is_spaced && !next.text.starts_with(char::is_lowercase));
    let is_abbreviation =
        matches!(&tokens[..at], [.., dot, last] if dot.is(".") && last.is_any(&["e", "g"]));
    tokens[at].is("。") || (tokens[at].is(".") && !is_letter && !is_abbreviation && is_last)
}

fn split(line: &[Token]) -> Vec<&[Token]> {
    let mut sentences = vec![];
    let mut start = 0;
    let mut depth = 0;
    for (at, token) in line.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        // A range in brackets may follow the stop of its sentence.
        let has_range = line.get(at + 1).is_some_and(|next| next.is("("))
            && line.last().is_some_and(|last| last.is(")"));
        if is_stop(line, at) && !has_range && depth <= 0 {
            sentences.push(&line[start..=at]);
            start = at + 1;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

impl Sentence {
    fn new(line: usize, tokens: Vec<Token>, is_repaired: bool, is_suspect: bool) -> Option<Self> {
        let kept = (0..tokens.len()).filter(|&at| !is_stop(&tokens, at));
        let mut tokens = Vec::from_iter(kept.map(|at| tokens[at].clone()));
        tokens.pop_if(|last| last.is("and"));
        let end = tokens.pop_if(|last| last.is_any(&[":", ";", ","]) && !last.is_spaced);
        let is_open = end.is_some_and(|end| !end.is(";"));
        let has_content = tokens
            .iter()
            .any(|token| token.class != Class::Sign || !token.is_any(&["-", "=", "#"]));
        has_content.then_some(Self {
            line,
            tokens,
            is_open,
            is_repaired,
            is_suspect,
        })
    }
}
