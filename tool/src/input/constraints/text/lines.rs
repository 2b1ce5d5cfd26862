//! Joins the lines that a copy has broken.

use super::katex::Paste;
use super::notation::is_italic;

/// No constraint ends in one of these, so the next line goes on from it.
const DANGLING: [&str; 22] = [
    "of", "most", "least", "is", "are", "between", "length", "than", "exceed", "that", "if", "or",
    "the", "to", "from", "some", "each", "for", "は", "、", "と", "の",
];
/// These end a constraint all the same, or a heading that a list of several may follow.
const COMPLETE: [&str; 4] = [
    "once each",
    "クエリについて、",
    "クエリにおいて、",
    "クエリでは、",
];

#[derive(Debug)]
pub struct Line {
    /// That of its first line in the file.
    pub number: usize,
    pub text: String,
}

/// Whether a line has what no copy of a rendered formula has.
pub fn is_typed(line: &str) -> bool {
    let has_exponent = line
        .as_bytes()
        .windows(3)
        .any(|run| run[0].is_ascii_digit() && run[1] == b'e' && run[2].is_ascii_digit());
    // A statement may show `C[i][j]` too.
    let has_subscript = line.contains("[i") && line.contains(['<', '>', '≤']);
    let signs = ["^", "\\", "<=", ">=", "_i", "_{", "//"];
    has_exponent || has_subscript || signs.iter().any(|sign| line.contains(sign))
}

pub fn joined(file: &str) -> Vec<Line> {
    let source = in_reading_order(file);
    let texts = Vec::from_iter(source.iter().map(|line| line.text.as_str()));
    if is_from_mathjax(&texts) {
        return after_formulas(source);
    }
    let copy = Paste::new(&texts);
    let mut pieces = vec![];
    let mut at = 0;
    while at < texts.len() {
        let piece = copy
            .leading_fraction(at)
            .unwrap_or_else(|| copy.line(at, 0));
        pieces.push((
            Line {
                number: source[at].number,
                text: piece.text,
            },
            is_typed(texts[at]),
        ));
        at = piece.next;
    }
    let is_copy = pieces.len() < texts.len() || !texts.iter().any(|line| is_typed(line));
    let mut lines: Vec<Line> = vec![];
    let mut was_typed = false;
    for (line, is_typed) in pieces {
        match lines.last_mut() {
            Some(last) if goes_on(&last.text, &line.text, is_copy && !was_typed) => {
                last.text += &line.text
            }
            // A copy breaks the line after a comma. One who types does so before a list.
            Some(last) if last.text.ends_with('、') && (is_typed || line.text.contains(" ≤ ")) => {
                lines.push(line)
            }
            Some(last) if dangles(&last.text) && !line.text.trim().is_empty() => {
                last.text += &format!(" {}", line.text)
            }
            _ => lines.push(line),
        }
        was_typed = is_typed;
    }
    lines
}

/// Its copy breaks the line after each formula, and so inside or before the brackets of a bound.
fn is_from_mathjax(lines: &[&str]) -> bool {
    let ends_formula = |pair: &[&str]| {
        let is_before_bounds = pair[0].trim_end().contains(' ')
            && pair[0].ends_with(char::is_alphanumeric)
            && pair[1].starts_with(" (")
            && pair[1].contains('≤');
        let is_before_dash = pair[1].starts_with(" — ");
        is_before_bounds
            || is_before_dash
            || (pair[0].contains(['≤', '<', '≥', '=']) && pair[1].starts_with(')'))
    };
    let has_italics = lines.iter().any(|line| line.contains(is_italic));
    (has_italics || lines.windows(2).any(ends_formula))
        && !lines.iter().any(|line| line.contains('\u{200b}'))
}

fn after_formulas(source: Vec<Line>) -> Vec<Line> {
    let mut lines: Vec<Line> = vec![];
    for line in source {
        let is_bullet = line.text.starts_with("- ") || line.text.starts_with("  ");
        let goes_on = line.text.starts_with([
            ' ', '\u{a0}', '(', ')', ',', '.', ';', '-', ':', '\'', '—', '"',
        ]) && !is_bullet;
        let may_go_on =
            |last: &&mut Line| !last.text.trim().is_empty() && !last.text.ends_with([';', ':']);
        match lines.last_mut().filter(may_go_on) {
            Some(last) if goes_on => last.text += &line.text,
            _ => lines.push(line),
        }
    }
    lines
}

/// KaTeX's copy breaks the line before a formula.
fn goes_on(line: &str, next: &str, is_copy: bool) -> bool {
    // It draws ≠ as a slash on a line of its own, and then =.
    let is_slash = |c| c == '\u{338}' || ('\u{e000}'..='\u{f8ff}').contains(&c);
    let is_range = next.starts_with("(1≤i") && next.trim_end().ends_with(')');
    // No space stands before a formula that follows a bracket, or the hyphen in "length-N".
    let is_open = line.ends_with(['(', '{', '（'])
        && line.matches(['(', '{', '（']).count() > line.matches([')', '}', '）']).count();
    let is_hyphenated = line
        .strip_suffix('-')
        .is_some_and(|start| start.ends_with(char::is_alphanumeric));
    let ends_early = line.ends_with(' ') || is_open || is_hyphenated;
    let is_broken = is_copy && (ends_early || is_range) && !line.trim().is_empty();
    line.trim_end().ends_with(is_slash) || next.starts_with(is_slash) || is_broken
}

fn dangles(line: &str) -> bool {
    let line = line
        .split(" //")
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    let ends_in = |word: &&str| {
        line.strip_suffix(word)
            .is_some_and(|start| !word.is_ascii() || start.is_empty() || start.ends_with(' '))
    };
    DANGLING.iter().any(ends_in) && !COMPLETE.iter().any(ends_in)
}

/// A large ∑ is copied between its limits, and a small one before them.
fn in_reading_order(file: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = vec![];
    for (text, number) in file.lines().zip(1..) {
        let lower = lines.pop_if(|last| text == "∑" && last.text.contains('='));
        let text = if lower.is_some() { "∑ " } else { text };
        lines.push(Line {
            number,
            text: text.to_owned(),
        });
        lines.extend(lower);
    }
    lines
}
