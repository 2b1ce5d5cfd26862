//! Joins the lines that a copy has broken, so that each constraint is on one line again.
//!
//! Where the breaks are depends on what rendered the page. MathJax (Codeforces) breaks the line
//! after each formula, and KaTeX (AtCoder) before each formula and around each script:
//!
//! ```text
//! MathJax:  an integer n⏎ (1≤n≤100⏎) — the length
//! KaTeX:    S is a string of length ⏎N.
//! ```
//!
//! A line that was typed is joined to the next only if it stops in the middle of a sentence.

use super::katex::KatexCopy;
use super::keyboard::{is_source, is_typed};
use super::notation::{is_italic, without_comment};

/// No constraint ends in one of these words, so a line that does, such as `N is at most`, is
/// continued by the next line.
const DANGLING: [&str; 22] = [
    "of", "most", "least", "is", "are", "between", "length", "than", "exceed", "that", "if", "or",
    "the", "to", "from", "some", "each", "for", "は", "、", "と", "の",
];

/// Endings that complete a line although their last word is in [`DANGLING`]. The first ends a
/// constraint (`contains 1, …, N once each`). The others end a heading about a kind of query, which
/// has to stay apart because it applies to several lines.
const COMPLETE: [&str; 4] = [
    "once each",
    "クエリについて、",
    "クエリにおいて、",
    "クエリでは、",
];

#[derive(Debug)]
pub struct NumberedLine {
    /// Where the text begins in the file, counting lines from 1.
    pub number: usize,
    pub text: String,
}

/// The lines of the file as they were on the page, before a copy broke them, and whether the copy
/// had put subscripts or exponents on lines of their own.
pub fn joined(file: &str) -> (Vec<NumberedLine>, bool) {
    let source = in_reading_order(file);
    let texts = Vec::from_iter(source.iter().map(|line| line.text.as_str()));
    if is_from_mathjax(file, &texts) {
        return (joined_after_formulas(source), false);
    }
    let copy = KatexCopy::new(&texts);
    let mut parts = vec![];
    let mut at = 0;
    while at < texts.len() {
        let joined = copy.line(at);
        let line = NumberedLine {
            number: source[at].number,
            text: joined.text,
        };
        parts.push((line, is_source(texts[at])));
        at = joined.next;
    }
    let has_scripts = parts.len() < texts.len();
    // Lines are added at the end of a file, so its first line shows best what it began as.
    let is_copy = has_scripts || !texts.first().is_some_and(|first| is_source(first));
    (joined_before_formulas(parts, is_copy), has_scripts)
}

/// The lines of the file, with each `∑` before both of its limits. KaTeX copies a small `∑` in that
/// order, but a large one between its limits: `i=1⏎∑⏎N`.
fn in_reading_order(file: &str) -> Vec<NumberedLine> {
    let mut lines: Vec<NumberedLine> = vec![];
    for (text, number) in file.lines().zip(1..) {
        let lower_limit = lines.pop_if(|last| text == "∑" && last.text.contains('='));
        // A line that has scripts ends in a space.
        let text = if lower_limit.is_some() { "∑ " } else { text };
        lines.push(NumberedLine {
            number,
            text: text.to_owned(),
        });
        lines.extend(lower_limit);
    }
    lines
}

/// Whether the file was copied from MathJax, as its italics (`𝑛`) or its line breaks show. Only
/// KaTeX leaves zero-width spaces, so one of those rules MathJax out.
fn is_from_mathjax(file: &str, lines: &[&str]) -> bool {
    let filled = Vec::from_iter(lines.iter().filter(|line| !line.is_empty()));
    let mut pairs = filled.windows(2);
    let has_breaks = pairs.any(|pair| breaks_after_formula(pair[0], pair[1]));
    (has_breaks || file.contains(is_italic)) && !file.contains('\u{200b}')
}

/// Whether the line is broken at one of the three places that are typical of MathJax:
/// `an integer n⏎ (1≤n≤100`, `1≤n≤100⏎)` and `n⏎ — the length`.
fn breaks_after_formula(line: &str, next: &str) -> bool {
    let is_before_bounds = line.trim_end().contains(' ')
        && line.ends_with(char::is_alphanumeric)
        && next.starts_with(" (")
        && next.contains('≤');
    let is_after_bounds = line.contains(['≤', '<', '≥', '=']) && next.starts_with(')');
    is_before_bounds || is_after_bounds || next.starts_with(" — ")
}

/// Joins the lines of a MathJax copy. What follows a formula begins with a space or punctuation, as
/// in `n⏎ integers` and `i⏎-th`, while a new paragraph begins with a capital. Firefox drops that
/// space, and puts a blank line after a paragraph's last formula: `n⏎(1≤n≤9⏎⏎) — the length`.
fn joined_after_formulas(source: Vec<NumberedLine>) -> Vec<NumberedLine> {
    let mut lines: Vec<NumberedLine> = vec![];
    for line in source {
        let filled = lines.iter().rposition(|last| !last.text.trim().is_empty());
        let Some(place) = filled.filter(|&place| goes_on(&lines[place], &line)) else {
            lines.push(line);
            continue;
        };
        lines.truncate(place + 1);
        if line
            .text
            .starts_with(|c: char| c.is_lowercase() || "(—".contains(c))
        {
            lines[place].text += " ";
        }
        lines[place].text += &line.text;
    }
    lines
}

/// Whether a line of a MathJax copy is the rest of the paragraph that `last` has begun.
fn goes_on(last: &NumberedLine, line: &NumberedLine) -> bool {
    let text = &line.text;
    let is_bullet = text.starts_with("- ") || text.starts_with("  ");
    if is_bullet || is_typed(text) || is_typed(&last.text) || last.text.ends_with([';', ':']) {
        return false;
    }
    let first_word = text.split([' ', ',', '.']).next().unwrap_or_default();
    let is_mid_sentence =
        first_word.len() > 1 && first_word.chars().all(|c| c.is_ascii_lowercase());
    text.starts_with(|c| " \u{a0}(),.;-:'—\"".contains(c))
        || (is_mid_sentence && !last.text.ends_with('.'))
}

/// Joins the lines of a KaTeX copy or of a typed file, whose scripts are already in place. Each line
/// comes with whether it is TeX or typed, and `is_copy` says whether any of the file may be a copy.
fn joined_before_formulas(parts: Vec<(NumberedLine, bool)>, is_copy: bool) -> Vec<NumberedLine> {
    let mut lines: Vec<NumberedLine> = vec![];
    let mut last_is_copied = false;
    for (line, is_source) in parts {
        let next = &line.text;
        // A copy breaks the line after any `、`, but someone who types does so before a list.
        let may_begin_list = is_source || next.contains(" ≤ ");
        match lines.last_mut().map(|last| &mut last.text) {
            _ if is_typed(next) && last_is_copied => lines.push(line),
            Some(last) if breaks_at_slash(last, next) => *last += next,
            Some(last) if last_is_copied && breaks_before_formula(last, next) => *last += next,
            Some(last) if last.ends_with('、') && may_begin_list => lines.push(line),
            Some(last) if dangles(last) && !next.trim().is_empty() => *last += &format!(" {next}"),
            _ => lines.push(line),
        }
        last_is_copied = is_copy && !is_source;
    }
    lines
}

/// Whether the break is inside a `≠`, which KaTeX copies as a slash on a line of its own and then
/// `=`. The slash is a combining character or one from Unicode's private use area.
fn breaks_at_slash(line: &str, next: &str) -> bool {
    line.trim_end().ends_with(is_slash) || next.starts_with(is_slash)
}

fn is_slash(c: char) -> bool {
    matches!(c, '\u{338}' | '\u{e000}'..='\u{f8ff}')
}

/// Whether a copied line stops only because a formula comes next. Such a line mostly ends in the
/// space before the formula, as in `of length ⏎N`. No space is there after a bracket (`(⏎2≤i≤N)`),
/// after a hyphen (`length-⏎N`), or before the range of an index (`⏎(1≤i≤N)`).
fn breaks_before_formula(line: &str, next: &str) -> bool {
    let opening = ['(', '{', '（'];
    let is_open = line.ends_with(opening)
        && line.matches(opening).count() > line.matches([')', '}', '）']).count();
    let is_hyphenated = line
        .strip_suffix('-')
        .is_some_and(|start| start.ends_with(char::is_alphanumeric));
    let is_before_range = next.starts_with("(1≤i") && next.trim_end().ends_with(')');
    (line.ends_with(' ') || is_open || is_hyphenated || is_before_range) && !line.trim().is_empty()
}

/// Whether a line stops in the middle of a sentence, as `The sum of N is at most` does.
pub fn dangles(line: &str) -> bool {
    let line = without_comment(line).trim_end().to_lowercase();
    ends_in_any(&line, &DANGLING) && !ends_in_any(&line, &COMPLETE)
}

/// Whether the line ends in one of these words. An English word has to follow a space, so that
/// `color` does not end in `or`. Japanese has no spaces.
fn ends_in_any(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| {
        line.strip_suffix(word)
            .is_some_and(|start| !word.is_ascii() || start.ends_with(' '))
    })
}
