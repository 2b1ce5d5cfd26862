//! Takes away the second copy of each formula, if a text has each twice: plain and in italics.

use super::notation::{is_italic, upright};

/// No formula is longer, and looking for the middle of a word takes time.
const MAX_WORD_BYTES: usize = 400;

pub fn undoubled(file: &str) -> String {
    let words = || file.split_inclusive([' ', '\n', '\u{a0}']);
    if !words().any(is_doubled_bound) {
        return file.to_owned();
    }
    let may_be_formula = |word: &&str| {
        word.len() < MAX_WORD_BYTES && !word.trim_end().chars().all(|c| c.is_ascii_alphabetic())
    };
    words()
        .map(|word| {
            Some(word)
                .filter(may_be_formula)
                .and_then(single)
                .unwrap_or(word.to_owned())
        })
        .collect()
}

fn is_doubled_bound(word: &str) -> bool {
    word.len() < MAX_WORD_BYTES / 2
        && word.contains(is_italic)
        && word.contains(|c: char| c.is_ascii_alphabetic())
        && word.contains('≤')
        && single(word).is_some()
}

/// A formula may stand among brackets and stops, and may itself begin or end with one.
fn single(word: &str) -> Option<String> {
    let is_tail = |tail: &str| {
        let mut signs = tail.trim_end_matches("-th").chars();
        signs.all(|c| ").,;:\" \n\u{a0}".contains(c)) || tail.starts_with("-th")
    };
    let opening = word.len() - word.trim_start_matches(['(', '"']).len();
    for start in 0..=opening {
        let ends = (start + 1..=word.len()).rev();
        for end in ends.filter(|&end| word.get(end..).is_some_and(is_tail)) {
            if let Some(formula) = italic_half(&word[start..end]) {
                return Some(format!("{}{formula}{}", &word[..start], &word[end..]));
            }
        }
    }
    None
}

fn italic_half(text: &str) -> Option<String> {
    let letters = Vec::from_iter(text.chars());
    let (first, second) = letters.split_at(letters.len() / 2);
    let plain = |half: &[char]| String::from_iter(half.iter().copied().map(upright));
    let italic = if second.iter().copied().any(is_italic) {
        second
    } else {
        first
    };
    (plain(first) == plain(second)).then(|| String::from_iter(italic))
}
