//! Cuts a text that is no list of constraints, such as an input format, into tokens.
//!
//! Chromium puts each subscript on a line of its own, which `katex` undoes. Firefox keeps it in its
//! line, with only a zero-width space to end it: `A1‹› A2‹› … AN‹›`.

use super::katex::{KatexCopy, is_mark};
use super::notation::plain;
use super::token::{Token, lex};

const MARK: char = '\u{200b}';

/// The tokens of each line, with its subscripts in place. Lines that the copy broke before a formula
/// stay apart, and each begins as if after a space.
pub fn pieces(text: &str) -> Vec<Vec<Token>> {
    let lines = Vec::from_iter(text.lines());
    let copy = KatexCopy::new(&lines);
    let names = long_names(text);
    // With no mark on a line of its own, `N⏎S` is two names, and `S` no subscript.
    let is_chromium = lines.iter().copied().any(is_mark);
    let mut pieces = vec![];
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        let (line, next) = if is_chromium {
            let joined = copy.line(at);
            (joined.text, joined.next)
        } else {
            (with_braces(line, &names), at + 1)
        };
        pieces.push(lex(&format!(" {}", plain(&line)), &[]));
        at = next;
    }
    pieces
}

/// The names that have the subscript 1. `query1` shows that the name in `queryQ` is not `q`.
fn long_names(text: &str) -> Vec<&str> {
    let words = text.split([' ', '\n', MARK]);
    let names = words.filter_map(|word| word.strip_suffix('1'));
    // In `AN1‹›‹›` the 1 belongs to `N`.
    names
        .filter(|name| name.chars().skip(1).all(char::is_lowercase))
        .collect()
}

/// Turns `AN−1‹›` into `A_{N−1}`. A second mark ends a subscript's own: `a1,L1‹›‹›` is `a_{1,L_{1}}`.
fn with_braces(line: &str, names: &[&str]) -> String {
    let mut text = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once(MARK) {
        let is_formula = |c: char| c.is_ascii_alphanumeric() || "+−,×()".contains(c);
        let word = &before[before.trim_end_matches(is_formula).len()..];
        let word = word.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        text += &before[..before.len() - word.len()];
        rest = after.trim_start_matches(MARK);
        let (name, subscript) = split_name(word, names);
        let inner = subscript
            .find(|c: char| c.is_ascii_alphabetic())
            .filter(|_| rest != after);
        text += &match inner.map(|start| subscript.rfind(',').map_or(start, |comma| comma + 1)) {
            _ if subscript.is_empty() => name.to_owned(),
            None => format!("{name}_{{{subscript}}}"),
            Some(start) => {
                let (inner, last) = split_name(&subscript[start..], names);
                format!("{name}_{{{}{inner}_{{{last}}}}}", &subscript[..start])
            }
        };
    }
    text + rest
}

/// A name is one letter, unless the word begins with a longer one that is known.
fn split_name<'a>(word: &'a str, names: &[&str]) -> (&'a str, &'a str) {
    let known = names
        .iter()
        .filter(|name| word.len() > name.len() && word.starts_with(**name));
    let length = known.map(|name| name.len()).fold(1, usize::max);
    word.split_at_checked(length).unwrap_or((word, ""))
}
