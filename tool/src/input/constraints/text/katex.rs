//! Puts the subscripts, exponents and fractions of a copied AtCoder page back into their line.
//!
//! AtCoder renders formulas with KaTeX, and a browser copies each script (a subscript, an exponent
//! or half a fraction) as a line of its own. With `␣` for a space, `1 ≤ Aᵢ ≤ 10⁹` arrives as:
//!
//! ```text
//! 1≤A␣      the line before a script ends in a space
//! i
//! U+200B    a mark: a line with only a zero-width space follows whatever is lowered
//! ␣≤10␣     the rest of the formula begins with a space
//! 9         no mark follows, so this script is raised
//! ␣
//! ```
//!
//! This module turns that into `1≤A_{i}≤10^{9}`. It also copes with an editor that has trimmed the
//! trailing spaces, and with one that has dropped the zero-width spaces or turned them into tabs.

use super::keyboard::is_typed;

/// What a mark's line holds: a zero-width space, or the tab that some editors turn it into.
const MARKS: [char; 2] = ['\u{200b}', '\t'];
/// How deeply scripts may nest. The `i` in `2^{A_i}` is at depth 2.
const MAX_DEPTH: usize = 3;
/// A line of this many bytes is too long to be a script such as `i+1`.
const MAX_SCRIPT_BYTES: usize = 60;

/// The lines of a paste, and what an editor has left of the clues to its scripts.
#[derive(Debug)]
pub struct KatexCopy<'a> {
    lines: &'a [&'a str],
    /// Whether the zero-width spaces after subscripts survived, as themselves or as tabs.
    has_marks: bool,
    /// Whether no line ends in a space, so that a script may follow any line.
    is_trimmed: bool,
}

/// The text that some consecutive lines of a paste make together.
#[derive(Debug)]
pub struct Joined {
    pub text: String,
    /// The index of the first line that is not part of the text.
    pub next: usize,
}

impl<'a> KatexCopy<'a> {
    pub fn new(lines: &'a [&'a str]) -> Self {
        Self {
            lines,
            has_marks: lines.iter().copied().any(is_mark),
            is_trimmed: lines
                .iter()
                .all(|line| is_typed(line) || !line.ends_with(' ')),
        }
    }

    /// The line at index `at`, unless the copy is over there: at the file's end, or at a typed line.
    fn copied(&self, at: usize) -> Option<&'a str> {
        self.lines.get(at).copied().filter(|line| !is_typed(line))
    }

    /// The line at index `at`, with all the scripts that the copy broke off it.
    pub fn line(&self, at: usize) -> Joined {
        // When a constraint begins with a fraction, its first line is already the denominator.
        if !self.is_trimmed
            && !self.lines[at].ends_with(' ')
            && let Some(fraction) = self.scripts_and_rest("", at, 0)
        {
            return self.with_scripts(fraction.text, fraction.next, 0);
        }
        self.with_scripts(self.lines[at].to_owned(), at + 1, 0)
    }

    /// Appends to `text` each script from line `next` on, and the parts of the formula between them.
    fn with_scripts(&self, mut text: String, mut next: usize, depth: usize) -> Joined {
        while depth < MAX_DEPTH
            && (self.is_trimmed || text.ends_with(' '))
            && let Some(more) = self.scripts_and_rest(text.trim_end(), next, depth)
        {
            text.truncate(text.trim_end().len());
            text += &more.text;
            next = more.next;
            // Nothing followed the script, as after `10^{9}`, so the formula is over. In a copy that
            // is not trimmed, the missing space at the end of `text` says so.
            if self.is_trimmed && text.ends_with('}') {
                break;
            }
        }
        Joined { text, next }
    }

    /// The scripts of `base` that begin at line `at`, and the line after them if it continues the
    /// formula: `_{i}≤10` for the base `1≤A`.
    fn scripts_and_rest(&self, base: &str, at: usize, depth: usize) -> Option<Joined> {
        let (mut text, mut next) = self.scripts(base, at, depth)?;
        if self.continues_formula(next, base)
            && let Some(rest) = self.copied(next)
        {
            text += rest.strip_prefix(' ').unwrap_or(rest);
            next += 1;
        }
        Some(Joined { text, next })
    }

    /// Reads the lines from `at` on as a subscript of `base`, an exponent, both, or a fraction.
    /// Returns that in TeX's notation, with the index of the line after it.
    fn scripts(&self, base: &str, at: usize, depth: usize) -> Option<(String, usize)> {
        let Joined { text: first, next } = self.script(base, at, depth)?;
        let is_name = base.ends_with(|c: char| c.is_ascii_alphabetic() || c == '∑');
        let is_value = is_name || base.ends_with(|c: char| c.is_ascii_digit() || ")∣|".contains(c));
        if is_name && self.is_mark_at(next) {
            return Some((format!("_{{{first}}}"), next + 1));
        }
        // A number alone on its line is no constraint. So the 5 after `2×10` is an exponent even if
        // the next constraint follows at once, unless it is the lower half of a fraction.
        let is_power = base.ends_with(char::is_numeric)
            && first.chars().all(char::is_numeric)
            && !self.is_mark_at(next)
            && !self.is_mark_at(next + 1);
        if is_value && !ends_in_word(base) && (is_power || self.continues_formula(next, base)) {
            // With no marks to go by, `A` and `i` are taken for Aᵢ, but `N` and `2` for N².
            let is_lowered = is_name && !self.has_marks && !first.starts_with(char::is_numeric);
            let sign = if is_lowered { '_' } else { '^' };
            return Some((format!("{sign}{{{first}}}"), next));
        }

        // Two scripts that stand above each other come lower one first, and then a mark.
        let Joined { text: second, next } = self.script(base, next, depth)?;
        // In a trimmed copy nothing shows that a line such as `1≤M≤N` is complete. It must not take
        // a fraction that begins the next constraint for its own scripts.
        let may_be_next_line = self.is_trimmed && is_value && !base.ends_with('∑');
        if may_be_next_line || !self.is_mark_at(next) {
            return None;
        }
        let text = if is_name && second == "′" {
            format!("'_{{{first}}}")
        } else if is_name {
            format!("_{{{first}}}^{{{second}}}")
        } else {
            let function = stack_function(base, self.lines.get(next + 1));
            format!(" {function}{{{second}}}{{{first}}}")
        };
        Some((text, next + 1))
    }

    /// The line at `at` with its own scripts, if it looks like a script of `base`.
    fn script(&self, base: &str, at: usize, depth: usize) -> Option<Joined> {
        let line = self.lines.get(at)?;
        if !may_be_script(line.trim_end(), base) {
            return None;
        }
        let script = self.with_scripts(line.to_string(), at + 1, depth + 1);
        may_be_script(&script.text, base).then_some(script)
    }

    /// Whether the line at `at` is the mark after a lowered script. If an editor has dropped the
    /// zero-width spaces, a mark is an empty line before the rest of the formula.
    fn is_mark_at(&self, at: usize) -> bool {
        match self.lines.get(at..) {
            Some([line, ..]) if self.has_marks => is_mark(line),
            Some(["", rest, ..]) => rest.starts_with(' ') || (self.is_trimmed && rest.is_empty()),
            _ => false,
        }
    }

    /// Whether the line at `at` is the rest of a formula that a script broke, such as ` ≤N`. If the
    /// copy ends there instead, the script must have ended a formula: `base` has to be one with no
    /// spaces (`M≤N`), or to end in a digit (`at most 10`).
    fn continues_formula(&self, at: usize, base: &str) -> bool {
        match self.copied(at) {
            Some(line) => {
                line.starts_with([' ', '≤', '<', '>', '≥', '=', '≠', ',', ')', '+'])
                    || line.is_empty()
            }
            None => base.ends_with(char::is_numeric) || !base.contains(' '),
        }
    }
}

pub fn is_mark(line: &str) -> bool {
    line.contains(MARKS) && line.chars().all(|c| c == ' ' || MARKS.contains(&c))
}

/// Whether the text ends in an English word and not in a name. The `N` on the line after
/// `a string of length` is the next formula of the sentence, and not an exponent.
fn ends_in_word(text: &str) -> bool {
    let letters = text.chars().rev().take_while(char::is_ascii_lowercase);
    letters.count() > 2
}

/// Whether a text is short arithmetic with no spaces, such as `i+1`. A comparison such as `i=1` is
/// a constraint of its own, unless it is the limit of a `∑`.
fn may_be_script(text: &str, base: &str) -> bool {
    (1..MAX_SCRIPT_BYTES).contains(&text.len())
        && text.chars().all(|c| {
            c.is_ascii_alphanumeric()
                || "+-−,()×⋅∣|′_^{}".contains(c)
                || (base.ends_with('∑') && "=≤".contains(c))
        })
}

/// The function that two stacked values stand for, given the text on each side of them. Alone in
/// round brackets they may be a binomial coefficient, which is copied just as a fraction is. No
/// template reads `binom`, so such a clause is reported instead of being misread.
fn stack_function(before: &str, after: Option<&&str>) -> &'static str {
    if before.ends_with('(') && after.is_some_and(|after| after.trim_start().starts_with(')')) {
        "binom"
    } else {
        "frac"
    }
}
