//! Drops the second copy of each formula from a paste that has every formula twice.
//!
//! Some copies of a Codeforces page give a formula once in italics and once in plain letters, with
//! nothing between the two: `(1≤𝑛≤1051≤n≤105)`. A formula has no spaces, so it is a word whose two
//! halves are equal once the italics are set upright.

use super::notation::{is_italic, upright};

/// A longer word is taken to be no formula, because the search for its two halves is slow.
const MAX_WORD_BYTES: usize = 400;

/// The file with each doubled formula written once. A file is changed only if it has a doubled
/// bound such as `1≤𝑛1≤n`, because in any other file `11` is simply eleven.
pub fn undoubled(file: &str) -> String {
    let words = file.split_inclusive([' ', '\n', '\u{a0}']);
    if !words.clone().any(is_doubled_bound) {
        return file.to_owned();
    }
    let mut text = String::new();
    for word in words {
        // An English word such as `murmur` has equal halves too.
        let is_prose = word.trim_end().chars().all(|c| c.is_ascii_alphabetic());
        if !is_prose
            && word.len() < MAX_WORD_BYTES
            && let Some(single) = written_once(word)
        {
            text += &single;
        } else {
            text += word;
        }
    }
    text
}

fn is_doubled_bound(word: &str) -> bool {
    word.len() < MAX_WORD_BYTES / 2
        && word.contains(is_italic)
        && word.contains(|c: char| c.is_ascii_alphabetic())
        && word.contains('≤')
        && written_once(word).is_some()
}

/// The word with its doubled formula written once, or `None` if it has no such formula.
///
/// The brackets at a word's edges may belong to the sentence, as in `(𝑛n),`, or to the formula, as
/// in `(𝑥,𝑦)(x,y)`, so each way to set them aside is tried.
fn written_once(word: &str) -> Option<String> {
    let opening = word.len() - word.trim_start_matches(['(', '"']).len();
    for start in 0..=opening {
        for end in (start + 1..=word.len()).rev() {
            if let Some(tail) = word.get(end..)
                && may_follow_formula(tail)
                && let Some(formula) = italic_half(&word[start..end])
            {
                return Some(format!("{}{formula}{tail}", &word[..start]));
            }
        }
    }
    None
}

/// Whether the end of a word is only punctuation, or the `-th` of `𝑖i-th`.
fn may_follow_formula(tail: &str) -> bool {
    let mut signs = tail.trim_end_matches("-th").chars();
    signs.all(|c| ").,;:\" \n\u{a0}".contains(c)) || tail.starts_with("-th")
}

/// One half of a text whose halves differ only in italics: `1≤𝑛` for `1≤n1≤𝑛`. The italic half is
/// the one kept, because later steps recognise a Codeforces copy by its italics.
fn italic_half(text: &str) -> Option<String> {
    let middle = text.char_indices().nth(text.chars().count() / 2)?.0;
    let (first, second) = text.split_at(middle);
    if !first.chars().map(upright).eq(second.chars().map(upright)) {
        return None;
    }
    let italic = if second.contains(is_italic) {
        second
    } else {
        first
    };
    Some(italic.to_owned())
}
