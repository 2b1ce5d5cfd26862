//! Cuts a file into sentences, each of which is then read on its own.
//!
//! This is also where a file is judged to be a flattened copy or not. `1≤n≤105` in a copy from
//! Codeforces means 10⁵, but a typed `1 <= n <= 105` means what it says, and a file may have both.

use super::flat::{self, FlatNames};
use super::lines::{self, NumberedLine};
use super::token::{InContext, Token, lex};
use super::{doubled, notation};

#[derive(Debug)]
pub struct Sentence {
    /// The line of the file on which the sentence's line begins, counted from 1.
    pub line: usize,
    /// The sentence's tokens, without the full stop, colon or comma that ends it.
    pub tokens: Vec<Token>,
    /// Whether the sentence ended in a colon or a comma, as a heading such as `For each query:` does.
    pub is_open: bool,
    /// Whether an exponent that the copy had flattened was restored, as when `105` became `10^5`.
    pub is_repaired: bool,
    /// Whether the sentence has a number such as `105` that is taken as it stands, although it may
    /// be a flattened power.
    pub is_suspect: bool,
}

/// The sentences of a file of constraints. `labels` are the names of the solution's fields.
pub fn sentences(file: &str, labels: &[String]) -> Vec<Sentence> {
    let lines = lines::joined(&doubled::undoubled(file));
    let plain = Vec::from_iter(lines.iter().map(|line| notation::plain(&line.text)));
    let has_powers = plain.iter().any(|line| line.contains('^'));

    let mut lexed = vec![];
    let mut names = FlatNames::default();
    let mut has_rendered_line = false;
    for (line, plain) in lines.iter().zip(&plain) {
        let tokens = lex(&flat::with_limits_of_sums(plain), labels);
        let looks_copied = !looks_typed(&line.text, plain, has_powers);
        if looks_copied {
            names.learn(&tokens);
            has_rendered_line |= line.text.contains(is_rendered);
        }
        lexed.push((line.number, tokens, looks_copied));
    }
    let is_flat = has_rendered_line && !has_katex_scripts(file, &lines);

    let mut sentences = vec![];
    for (line, tokens, looks_copied) in lexed {
        for written in split(&tokens) {
            let tokens = if is_flat && looks_copied {
                names.restored(written)
            } else {
                written.to_vec()
            };
            let is_repaired = count_powers(&tokens) > count_powers(written);
            // Whoever writes `10^9` elsewhere in the file means 105 by `105`.
            let is_suspect = !has_powers && !is_repaired && written.iter().any(flat::may_be_power);
            sentences.extend(Sentence::new(line, &tokens, is_repaired, is_suspect));
        }
    }
    sentences
}

/// Whether a line was typed, and so has lost no exponent. If the file has a power such as `10^9`
/// anywhere, spaces around a sign are evidence enough: `1 ≤ N ≤ 105` is typed, and `1≤N≤105` copied.
fn looks_typed(line: &str, plain: &str, file_has_powers: bool) -> bool {
    lines::is_typed(line) || plain.contains('^') || (file_has_powers && plain.contains(" ≤ "))
}

/// Whether a character is one that rendered formulas have and keyboards lack, such as `≤` or `𝑛`.
fn is_rendered(c: char) -> bool {
    "≤≥⩽⋅×·".contains(c) || notation::is_italic(c)
}

/// Whether joining the file's lines gave them scripts such as `^{9}`, with braces that the file
/// does not have. Such a copy kept its exponents, so none of its numbers is a flattened one.
fn has_katex_scripts(file: &str, lines: &[NumberedLine]) -> bool {
    !file.contains('{')
        && lines
            .iter()
            .any(|line| line.text.contains('{') && line.text.contains(['^', '_']))
}

fn count_powers(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is("^")).count()
}

/// Cuts a line after each full stop that is outside brackets.
fn split(line: &[Token]) -> Vec<&[Token]> {
    let mut sentences = vec![];
    let mut start = 0;
    let mut depth = 0;
    for (at, token) in line.iter().enumerate() {
        depth += token.depth_change();
        // A range belongs to the sentence before it, as in `A_i is even. (1 ≤ i ≤ N)`.
        let is_before_range =
            matches!(&line[at + 1..], [open, .., close] if open.is("(") && close.is(")"));
        if is_full_stop(InContext::new(line, at)) && !is_before_range && depth <= 0 {
            sentences.push(&line[start..=at]);
            start = at + 1;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

/// Whether a token ends a sentence. A dot does not if it is a cell of a grid, if it belongs to
/// `i.e.` or `e.g.`, or if a lowercase word follows it.
fn is_full_stop(here: InContext) -> bool {
    if !here.token.is(".") {
        return here.token.is("。");
    }
    let is_abbreviation =
        matches!(here.before, [.., dot, last] if dot.is(".") && last.is_any(&["e", "g"]));
    let is_before_sentence = here
        .after
        .first()
        .is_none_or(|next| next.is_spaced && !next.text.starts_with(char::is_lowercase));
    is_before_sentence && !is_abbreviation && !is_dot_a_value(here)
}

/// Whether a dot stands for the character itself, as in `S consists of # and .` or `C_i=. or C_i=#`.
/// A space before the dot shows that, except after the bracket that ends a formula: a copy may
/// leave a space before a real full stop there, as in `(1≤i≤N) .`
fn is_dot_a_value(here: InContext) -> bool {
    let follows_formula = matches!(here.before, [.., inner, last] if last.is(")") && !inner.is("(") && !last.is_spaced);
    here.before.is_empty()
        || (here.token.is_spaced && !follows_formula)
        || (here.follows(&["=", "≠", ",", "{"]) && !here.after.is_empty())
}

impl Sentence {
    /// Makes a sentence of these tokens, less their closing punctuation. Returns `None` if nothing
    /// is left, or only a ruler such as `-----`.
    fn new(line: usize, written: &[Token], is_repaired: bool, is_suspect: bool) -> Option<Self> {
        let mut tokens = vec![];
        for (at, token) in written.iter().enumerate() {
            if !is_full_stop(InContext::new(written, at)) {
                tokens.push(token.clone());
            }
        }
        // An item of a list may end as `1 ≤ i ≤ N, and` does.
        tokens.pop_if(|last| last.is("and"));
        let end = tokens.pop_if(|last| last.is_any(&[":", ";", ","]) && !last.is_spaced);
        if tokens.iter().all(|token| token.is_any(&["-", "=", "#"])) {
            return None;
        }
        Some(Self {
            line,
            tokens,
            is_open: end.is_some_and(|end| !end.is(";")),
            is_repaired,
            is_suspect,
        })
    }
}
