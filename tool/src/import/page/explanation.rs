//! Where a sample ends and its explanation begins.
//!
//! In Chromium's copy no blank line parts the two, and the line breaks before every formula and
//! around every subscript. So an explanation may start with a line such as `Because `, `A ` or
//! `f(2)=1`. The first line of an output is data, and shows what this problem's data looks like.

/// The lines of a sample, and the line at which its end is in doubt.
#[derive(Debug)]
pub struct Data<'a> {
    pub lines: &'a [&'a str],
    pub doubt: Option<&'a str>,
}

/// Reads the outputs of one page.
#[derive(Debug)]
pub struct Reader<'a> {
    /// Each with its explanation.
    outputs: &'a [&'a [&'a str]],
    first_lines: Vec<&'a str>,
    /// In this copy a blank line follows each sample.
    is_spaced: bool,
    /// It has each formula twice, first with a symbol a line.
    is_doubled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Numbers,
    Words,
    Other,
}

impl<'a> Reader<'a> {
    pub fn new(page: &[&str], outputs: &'a [&'a [&'a str]], is_spaced: bool) -> Self {
        let first_lines = outputs
            .iter()
            .filter(|output| !is_empty_output(output))
            .map(|output| output[0]);
        let is_doubled = page
            .windows(2)
            .filter(|pair| pair[1] == "≤" && !pair[0].ends_with(' '))
            .count()
            > 1;
        Self {
            outputs,
            first_lines: first_lines.collect(),
            is_spaced,
            is_doubled,
        }
    }

    pub fn output(&self, place: usize) -> Data<'a> {
        let section = self.outputs[place];
        let lines = self.data(section);
        let next = section[lines.len()..]
            .iter()
            .copied()
            .find(|line| !line.is_empty());
        let doubt = match *lines {
            // Some problems print a sentence.
            [] => next.filter(|line| line.is_ascii() && !line.ends_with([' ', '.'])),
            [first] => Some(first).filter(|line| {
                is_sentence(line)
                    && self
                        .first_lines
                        .iter()
                        .filter(|own| is_sentence(own))
                        .count()
                        < 2
            }),
            [.., last] => {
                let may_be_figure = self.is_spaced && lines.contains(&"") && next.is_some();
                let may_be_symbol =
                    self.is_doubled && next.is_some() && !section[lines.len()].is_empty();
                (may_be_figure || may_be_symbol || self.is_unlike_data(place, last)).then_some(last)
            }
        };
        Data { lines, doubt }
    }

    fn data(&self, section: &'a [&'a str]) -> &'a [&'a str] {
        if is_empty_output(section) {
            return &[];
        }
        let start = (1..section.len()).find_map(|at| self.explanation_at(section, at));
        let lines = &section[..start.unwrap_or(section.len()).max(1)];
        &lines[..lines
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1)]
    }

    /// Where the explanation starts, if the line at this place shows that it has.
    fn explanation_at(&self, section: &[&str], at: usize) -> Option<usize> {
        let line = section[at];
        // This follows the two parts of a fraction, or a name and its subscript.
        if line == "\u{200b}" || line == "\t" {
            return Some(at.saturating_sub(2));
        }
        let is_foreign = |c: char| !self.first_lines.iter().any(|first| first.contains(c));
        let has_formula =
            line.contains(|c: char| (!c.is_ascii() || "=,{".contains(c)) && is_foreign(c));
        let goes_on = section.get(at + 1).is_some_and(|next| !next.is_empty());
        let is_padded_row = section[0].ends_with(' ')
            || (class(line) == Class::Numbers && line.trim().contains(' '));
        let is_broken = line.ends_with(' ') && goes_on && !is_padded_row;
        let is_prose = is_sentence(line) && !self.first_lines.contains(&line);
        (has_formula || is_broken || is_prose).then_some(at)
    }

    /// Whether no other line of any output is of this line's class.
    fn is_unlike_data(&self, place: usize, last: &str) -> bool {
        let own = self.data(self.outputs[place]);
        let others = self
            .outputs
            .iter()
            .filter(|output| self.data(output) != own)
            .flat_map(|output| self.data(output));
        let mut known = others.chain(&own[..own.len() - 1]);
        class(last) != Class::Numbers && !known.any(|line| class(line) == class(last))
    }
}

/// Old tasks also explain an input. But an input may be sentences, so only Japanese is sure.
pub fn input<'a>(section: &'a [&'a str]) -> Data<'a> {
    let is_japanese_sentence =
        |line: &&str| is_japanese(line) && line.contains(['。', '、', '，', '．']);
    let lines = &section[..section
        .iter()
        .position(is_japanese_sentence)
        .unwrap_or(section.len())];
    let has_sentences = lines.first().is_some_and(|first| is_sentence(first));
    let last = lines.iter().skip(1).copied().rfind(|line| !line.is_empty());
    Data {
        lines,
        doubt: last.filter(|line| !has_sentences && is_sentence(line) && line.ends_with('.')),
    }
}

/// An empty output leaves its explanation in first place.
fn is_empty_output(section: &[&str]) -> bool {
    section.first().is_none_or(|first| {
        is_japanese(first) || (words(first) >= 3 && first.ends_with([' ', '.']))
    })
}

fn is_japanese(line: &str) -> bool {
    line.contains(|c| matches!(c, '、'..='ヿ' | '一'..='鿿' | '，' | '．'))
}

fn is_sentence(line: &str) -> bool {
    let is_closed = line.trim_end().ends_with(['.', ':', ',', '!']);
    let is_caption = words(line) == 1 && line.ends_with(':');
    let has_small_word = line
        .split(' ')
        .any(|word| ["is", "the", "The", "are", "of", "we"].contains(&word));
    is_japanese(line)
        || is_caption
        || (words(line) >= 2 && is_closed)
        || (words(line) >= 3 && has_small_word)
}

fn words(line: &str) -> usize {
    let is_word = |token: &&str| token.chars().filter(char::is_ascii_alphabetic).count() >= 2;
    line.split_whitespace().filter(is_word).count()
}

fn class(line: &str) -> Class {
    if line
        .split_whitespace()
        .all(|token| token.parse::<f64>().is_ok())
    {
        Class::Numbers
    } else if line.contains(|c: char| c.is_ascii_alphabetic()) && !line.trim().contains(' ') {
        Class::Words
    } else {
        Class::Other
    }
}
