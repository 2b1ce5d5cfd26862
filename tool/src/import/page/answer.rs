//! Where a sample's answer ends. Plain text does not mark it: an explanation, a side bar or the foot
//! of the page may follow on the very next line.
//!
//! The answer runs up to the first line that is surely prose. Its last line then needs something to
//! speak for it: it is made of numbers, or is like the other answers, or has only words that the
//! Output section names. If nothing does, the sample is in doubt and is not judged.

use super::line::{
    begins_as_sentence, is_japanese, is_like, is_numbers, is_sentence, names_all_of, words,
};

/// What Chromium puts below a lowered part of a formula, and what some editors make of it.
const MARKS: [&str; 2] = ["\u{200b}", "\t"];
/// A Japanese line with more characters is a phrase, and no word.
const MAX_JAPANESE_WORD: usize = 4;

/// The lines of a sample, and the line at which its end is in doubt.
#[derive(Debug)]
pub struct Data<'a> {
    pub lines: &'a [&'a str],
    pub doubt: Option<&'a str>,
}

/// What a page shows about its answers.
#[derive(Debug)]
pub struct Evidence<'a> {
    /// Lines that are surely in some answer, such as the first line of each.
    known: Vec<&'a str>,
    inputs: Vec<&'a str>,
    /// The statement's Output section, if it was copied.
    output_section: Option<String>,
    /// All the text above the samples.
    statement: String,
    /// An editor has removed the spaces that show where a sentence is broken before a formula.
    is_trimmed: bool,
    /// In this copy a blank line follows each sample, as in Firefox's.
    is_spaced: bool,
    /// It has each formula twice, first with a symbol a line.
    is_doubled: bool,
}

impl<'a> Evidence<'a> {
    /// `above` is the page up to its samples. Each of `outputs` may run on past its answer.
    pub fn new(above: &[&str], inputs: &[&[&'a str]], outputs: &[&[&'a str]]) -> Self {
        let first_lines = outputs.iter().filter_map(|output| output.first().copied());
        let lone_signs = above
            .windows(2)
            .filter(|pair| pair[1] == "≤" && !pair[0].ends_with(' '));
        Self {
            known: first_lines
                .filter(|line| !is_sentence(line) && !is_japanese(line))
                .collect(),
            inputs: inputs.concat(),
            output_section: super::facts::section(above, &["Output", "出力"]),
            statement: above.join("\n"),
            is_trimmed: !above.iter().any(|line| line.ends_with(' ')),
            is_spaced: inputs.iter().any(|input| input.last() == Some(&"")),
            is_doubled: lone_signs.count() > 1,
        }
    }

    /// The answer with which the lines under an output's heading begin.
    pub fn answer(&self, section: &'a [&'a str]) -> Data<'a> {
        let end = (0..section.len())
            .filter_map(|at| self.prose_at(section, at))
            .min();
        let mut lines = &section[..end.unwrap_or(section.len())];
        while let [rest @ .., last] = lines
            && last.trim().is_empty()
        {
            lines = rest;
        }
        let after = &section[lines.len()..];
        let Some((&last, earlier)) = lines.split_last() else {
            return Data { lines, doubt: None };
        };
        let next = after.first().copied().unwrap_or_default();
        let has_more = after.iter().any(|line| !line.is_empty());
        let may_be_figure = self.is_spaced && earlier.contains(&"") && has_more;
        // In a trimmed copy, this is what remains below a tower of exponents.
        let is_mid_formula =
            !self.is_spaced && matches!(after, ["", rest, ..] if rest.starts_with(' '));
        let may_be_denominator = after.get(1).is_some_and(|line| MARKS.contains(line));
        let may_be_symbol =
            (is_mid_formula || may_be_denominator || (self.is_doubled && !next.is_empty()))
                && !earlier.is_empty();
        if may_be_figure || may_be_symbol || !self.is_sure_end(last, earlier, next) {
            return Data {
                lines,
                doubt: Some(last),
            };
        }
        // A token such as `abc` between two lines of the answer is part of it. Words may not be.
        let has_words =
            |line: &str| begins_as_sentence(line) || (words(line) > 0 && line.trim().contains(' '));
        // The first line speaks for itself, unless it is a sentence that explains an empty answer.
        let skipped = usize::from(!is_sentence(lines[0]));
        let mut inner = earlier.iter().copied().skip(skipped);
        let doubt = inner.find(|line| has_words(line) && !self.speaks_for(line));
        Data { lines, doubt }
    }

    /// Whether an answer's last line is part of it. `next` is the line directly below.
    fn is_sure_end(&self, last: &str, earlier: &[&str], next: &str) -> bool {
        // With its space trimmed, `No⏎X is odd.` may be an answer and a sentence, or one sentence.
        let may_open_sentence = self.is_trimmed
            && words(last) > 0
            && (begins_as_sentence(last) || last.contains(' '))
            && !(next.is_empty()
                || begins_as_sentence(next)
                || next.get(..3).is_some_and(is_japanese));
        match earlier {
            [] if may_open_sentence => {
                let is_repeated = self.known.iter().filter(|&&line| line == last).count() > 1;
                !is_sentence(last) && (is_repeated || self.is_named(last) || self.is_in_input(last))
            }
            // Some problems print a sentence, which the statement then has.
            [] => !is_sentence(last) || self.statement.contains(last),
            _ if may_open_sentence => false,
            // `4␣` may be the base of a tower of exponents, unless the row above ends in a space too.
            [.., above]
                if last.ends_with(' ') && !last.trim().contains(' ') && !next.is_empty() =>
            {
                above.ends_with(' ')
            }
            _ => self.speaks_for(last) || earlier.iter().any(|line| is_like(last, line)),
        }
    }

    fn speaks_for(&self, line: &str) -> bool {
        let is_copied = begins_as_sentence(line) && self.inputs.contains(&line);
        is_numbers(line)
            || ["Yes", "No"].contains(&line)
            || is_copied
            || self.is_named(line)
            || self.known.iter().any(|known| is_like(line, known))
    }

    fn is_named(&self, line: &str) -> bool {
        self.output_section
            .as_ref()
            .is_some_and(|section| names_all_of(section, line))
    }

    fn is_in_input(&self, line: &str) -> bool {
        let word = line.split(' ').next().unwrap_or(line).to_lowercase();
        self.inputs
            .iter()
            .any(|input| input.to_lowercase().contains(&word))
    }

    /// Where the prose begins, if the line at this place shows that it has.
    fn prose_at(&self, section: &[&str], at: usize) -> Option<usize> {
        let line = section[at];
        let next = section.get(at + 1).copied().unwrap_or_default();
        // Chromium breaks a sentence before each formula, and leaves the space: `Because ⏎N=1`.
        let is_broken = line.ends_with(' ') && !next.is_empty();
        let is_prose = match &section[..at] {
            // Chromium breaks a formula such as `A₁`, `½` or `10⁵` into two lines and a third that
            // has a mark or begins with a space. It breaks `1≠2` around the slash.
            [.., base, _] if MARKS.contains(&line) => {
                // A square root has only one line above its mark, so `base` may be the answer's.
                let may_be_answer =
                    !base.ends_with(' ') && (is_numbers(base) || begins_as_sentence(base));
                return Some(if may_be_answer { at - 1 } else { at - 2 });
            }
            [first, .., base, script]
                if line.starts_with(' ')
                    && !first.starts_with(' ')
                    && self.is_script(base, script) =>
            {
                return Some(at - 2);
            }
            [_, .., _] if line.starts_with(['\u{338}', '\u{e020}']) => return Some(at - 1),
            _ if line.trim().is_empty() || is_numbers(line) => false,
            // After a blank line, it is enough that the text looks like prose and goes on.
            [.., ""] if !next.is_empty() && begins_as_sentence(line) && !self.speaks_for(line) => {
                true
            }
            // Where the answer is empty, its explanation comes first.
            [] if words(line) > 1 && !is_broken && self.statement.contains(line) => false,
            [] if is_japanese(line) || (words(line) >= 3 && line.ends_with('.')) => true,
            [] => {
                is_broken
                    && (is_sentence(line) || (begins_as_sentence(line) && !self.is_named(line)))
            }
            // Some answers have a space at the end of every row.
            [first, ..] if first.ends_with(' ') && is_like(line, first) => false,
            _ => is_broken || self.is_prose(line, next),
        };
        is_prose.then_some(at)
    }

    fn is_script(&self, base: &str, script: &str) -> bool {
        (self.is_trimmed || base.ends_with(' '))
            && !base.is_empty()
            && !script.is_empty()
            && !script.contains(' ')
    }

    /// Whether a line that is not an answer's first is surely no part of it.
    fn is_prose(&self, line: &str, next: &str) -> bool {
        // A word such as `はい` may be an answer, unless it leads into a formula.
        let is_phrase =
            line.chars().count() > MAX_JAPANESE_WORD || next.starts_with(|c: char| c.is_ascii());
        if is_sentence(line) || (is_japanese(line) && is_phrase) {
            return true;
        }
        // One plain token with numbers below it is no start of a sentence, whatever else it is.
        let is_label =
            line.is_ascii() && !line.contains(' ') && !next.is_empty() && is_numbers(next);
        if self.speaks_for(line) || is_japanese(line) || is_label {
            return false;
        }
        let is_foreign = |c: char| !self.known.iter().any(|known| known.contains(c));
        let has_formula =
            line.contains(|c: char| (!c.is_ascii() || "=,{".contains(c)) && is_foreign(c));
        let mut all_words = line.split(|c: char| !c.is_ascii_alphabetic());
        has_formula
            || (begins_as_sentence(line) && words(line) > 1)
            || all_words.any(|word| self.is_strange(word))
    }

    /// An answer's words come from the statement or the input. `Language`, which opens the form for
    /// submitting, is in neither.
    fn is_strange(&self, word: &str) -> bool {
        begins_as_sentence(word)
            && self.output_section.is_some()
            && !self.statement.contains(word)
            && !self.is_in_input(word)
    }
}

/// Old tasks also explain an input. But an input may be sentences, so only Japanese is sure.
pub fn input<'a>(section: &'a [&'a str]) -> Data<'a> {
    let is_explanation = |line: &&str| is_japanese(line) && is_sentence(line);
    let end = section.iter().position(is_explanation);
    let lines = &section[..end.unwrap_or(section.len())];
    let has_sentences = lines.first().is_some_and(|first| is_sentence(first));
    let last = lines.iter().skip(1).copied().rfind(|line| !line.is_empty());
    Data {
        lines,
        doubt: last.filter(|line| !has_sentences && is_sentence(line) && line.ends_with('.')),
    }
}
