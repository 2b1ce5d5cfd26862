//! Cuts a file into sentences, each of which is then read on its own.
//!
//! This is also where a file is judged to be a flattened copy or not. `1≤n≤105` in a copy from
//! Codeforces means 10⁵, but a typed `1 <= n <= 105` means what it says, and a file may have both.

use super::flat::{self, FlatNames};
use super::keyboard::{is_source, is_typed, unpadded};
use super::token::{InContext, Token, lex};
use super::{doubled, lines, notation};

#[derive(Debug, Default)]
pub struct Sentence {
    /// The line of the file on which the sentence's line begins, counted from 1.
    pub line: usize,
    /// The sentence's tokens, without the full stop, colon or comma that ends it.
    pub tokens: Vec<Token>,
    /// Whether the sentence ended in a colon or a comma, as a heading such as `For each query:` does.
    pub is_open: bool,
    pub is_typed: bool,
    pub follows_blank_line: bool,
    /// Whether an exponent that the copy had flattened was restored, as when `105` became `10^5`.
    pub is_repaired: bool,
    /// Whether the sentence has a number such as `105` that is taken as it stands, although it may
    /// be a flattened power.
    pub is_suspect: bool,
    /// Whether its tokens, written out again, would be taken for a flattened copy and be changed.
    looks_flat: bool,
}

/// The sentences of a file of constraints. `labels` are the names of the solution's fields.
pub fn sentences(file: &str, labels: &[String]) -> Vec<Sentence> {
    let file = doubled::undoubled(&unpadded(file));
    let (lines, has_scripts) = lines::joined(&file);
    let plain = Vec::from_iter(lines.iter().map(|line| notation::plain(&line.text)));
    let mut with_powers = lines
        .iter()
        .zip(&plain)
        .filter(|(_, plain)| plain.contains('^'));
    let has_powers = with_powers.clone().next().is_some();
    let copy_has_powers = with_powers.any(|(line, _)| !is_typed(&line.text));

    let mut lexed = vec![];
    let mut names = FlatNames::default();
    let mut has_rendered_line = false;
    for (line, plain) in lines.iter().zip(&plain) {
        let tokens = lex(&flat::with_limits_of_sums(plain), labels);
        let may_be_flat = !keeps_exponents(&line.text, plain, copy_has_powers);
        if may_be_flat {
            names.learn(&tokens);
            has_rendered_line |= line.text.contains(is_rendered);
        }
        lexed.push((line, tokens, may_be_flat));
    }
    // A copy that put its scripts on lines of their own has flattened none.
    let is_flat = has_rendered_line && !has_scripts;

    let mut sentences = vec![];
    let mut is_after_blank = false;
    for (line, tokens, may_be_flat) in lexed {
        // An editor that trims spaces makes a blank line of a copy's last, which `lines` has used up.
        let above = file.lines().take(line.number - 1).last();
        let is_typed = is_typed(&line.text);
        is_after_blank |= is_typed && above.is_some_and(|above| above.trim().is_empty());
        for written in split(&tokens) {
            let tokens = if is_flat && may_be_flat {
                names.restored(written)
            } else {
                written.to_vec()
            };
            let Some(sentence) = Sentence::new(line.number, &tokens) else {
                continue;
            };
            // Whoever writes `10^9` elsewhere in the file means 105 by `105`.
            let is_suspect = !has_powers && flat::has_possible_power(&tokens, is_flat && !is_typed);
            let changes = |names: &FlatNames| names.restored(&tokens) != tokens;
            sentences.push(Sentence {
                is_typed,
                follows_blank_line: std::mem::take(&mut is_after_blank),
                is_repaired: count_powers(&tokens) > count_powers(written),
                is_suspect,
                looks_flat: changes(&names) || changes(&FlatNames::default()),
                ..sentence
            });
        }
        is_after_blank = line.text.trim().is_empty();
    }
    sentences
}

/// Whether a line has lost no exponent. If the copy has a power such as `10^9` anywhere, spaces
/// around a sign are evidence enough: `1 ≤ N ≤ 105` was written so, and `1≤N≤105` was rendered.
fn keeps_exponents(line: &str, plain: &str, copy_has_powers: bool) -> bool {
    is_source(line)
        || is_typed(line)
        || plain.contains('^')
        || (copy_has_powers && plain.contains(" ≤ "))
}

/// Whether a character is one that rendered formulas have and keyboards lack, such as `≤` or `𝑛`.
fn is_rendered(c: char) -> bool {
    "≤≥⩽⋅×·".contains(c) || notation::is_italic(c)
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
    fn new(line: usize, written: &[Token]) -> Option<Self> {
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
            ..Self::default()
        })
    }

    /// Makes `text`, which has this sentence's words, safe to store as a line of its own. Its end
    /// must not invite the next line, and a true `N≤105` must not be raised when it is read again.
    pub fn as_line(&self, mut text: String) -> String {
        if lines::dangles(&text) {
            text += ".";
        }
        if self.looks_flat && !is_source(&text) {
            text = text.replace('≤', "<=");
        }
        if self.looks_flat && !is_source(&text) {
            text += "  // as written";
        }
        text
    }
}
