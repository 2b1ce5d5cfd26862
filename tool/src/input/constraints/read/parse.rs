//! Matches the templates against a sentence, as a memoised chart parser.
//!
//! The chart holds, for a section and a start, every end at which a phrase of that section can
//! stop. So each section is tried once at each place, however many rows ask for it there. Of several
//! readings of the same tokens, the first row's counts.

use super::formula::Cursor;
use super::grammar::{Grammar, Piece};
use super::meaning::{Meaning, Meant, meaning};
use super::proposition::Proposition;
use super::term::Term;
use crate::engine::text::clip;
use crate::input::constraints::text::{Class, Token, closing, render};
use crate::input::constraints::why::Why;
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

/// The most tokens that one match may span.
const MAX_TOKENS: usize = 200;
/// The steps that all the sentences of a file may take together: a tenth of a second's worth.
const MAX_STEPS: usize = 1_500_000;
/// An unknown word of up to this many letters is a name, such as `NM`. A longer one is a noun.
const MAX_NAME_LETTERS: usize = 3;
/// This much of a word is quoted to show where reading it stopped.
const SHOWN_CHARACTERS: usize = 16;

/// Where a phrase ends, and what it means.
pub type Match = (usize, Rc<Meant>);
/// Where the first pieces of a pattern end, and what their slots mean.
type Partial = (usize, Vec<Rc<Meant>>);

/// The words that all the sentences of a file are read with.
#[derive(Debug)]
pub struct Lexicon<'a> {
    pub grammar: &'a Grammar,
    /// The solution's names for its values.
    pub labels: &'a [String],
    /// The solution's string literals. With `"add"` among them, "add" may be a word of the input.
    pub literals: &'a [String],
    pub steps: Cell<usize>,
}

/// The chart of one sentence.
#[derive(Debug)]
pub struct Chart<'a> {
    lexicon: &'a Lexicon<'a>,
    tokens: &'a [Token],
    matches: HashMap<(&'a str, usize), Rc<[Match]>>,
    /// The first token that nothing has taken, which is the one to blame for a failure.
    furthest: usize,
}

impl<'a> Lexicon<'a> {
    pub fn chart(&'a self, tokens: &'a [Token]) -> Chart<'a> {
        Chart {
            lexicon: self,
            tokens: &tokens[..tokens.len().min(MAX_TOKENS)],
            matches: HashMap::new(),
            furthest: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    /// What a sentence says. Of the two sides of "that is", only one has to be understood.
    pub fn sentence(&self, tokens: &[Token]) -> Result<Proposition, Why> {
        let Some([said, restated]) = self.split_at_restatement(tokens) else {
            return self.whole("sentence", tokens);
        };
        // In "A and B, that is, C" the restatement may be of B alone.
        let is_one_claim = !said.iter().any(|token| token.is_any(&["and", "かつ"]));
        match self.whole("sentence", said) {
            Err(why) if is_one_claim => self.whole("sentence", restated).or(Err(why)),
            result => result,
        }
    }

    /// What stands before and after words such as "that is", in a last bracket or after a comma.
    fn split_at_restatement<'t>(&self, tokens: &'t [Token]) -> Option<[&'t [Token]; 2]> {
        let mut chart = self.chart(tokens);
        let mut at = 1;
        while let Some(token) = tokens.get(at) {
            let bracket_end = closing(tokens, at);
            let is_last_bracket = bracket_end == Some(tokens.len() - 1);
            if (is_last_bracket || token.is_any(&[",", ";"]))
                && let Some((start, _)) = chart.longest("restating", at + 1)
            {
                let end = bracket_end.unwrap_or(tokens.len());
                return Some([&tokens[..at], tokens.get(start..end)?]);
            }
            at = bracket_end.unwrap_or(at) + 1;
        }
        None
    }

    /// What all of these tokens say as one phrase of a section.
    pub fn whole(&self, section: &str, tokens: &[Token]) -> Result<Proposition, Why> {
        let mut chart = self.chart(tokens);
        match chart.longest(section, 0) {
            _ if self.is_exhausted() => Err(Why::TooLong),
            Some((end, meant)) if end == tokens.len() => proposition(&meant),
            _ => Err(blame(tokens, chart.furthest)),
        }
    }

    /// Where a phrase of a section first starts. The "sum" of `sum_i` is a name, and starts none.
    pub fn find(&self, section: &str, tokens: &[Token]) -> Option<usize> {
        let mut chart = self.chart(tokens);
        (0..tokens.len()).find(|&at| {
            let is_name = matches!(&tokens[at..], [word, next, ..] if word.text.len() > 1 && next.is("_") && !next.is_spaced);
            !is_name && chart.starts(section, at)
        })
    }

    pub fn has(&self, section: &str, tokens: &[Token]) -> bool {
        self.find(section, tokens).is_some()
    }

    fn is_known_word(&self, word: &Token) -> bool {
        let known = self.grammar.vocabulary.get(&word.text.to_lowercase());
        known.is_some_and(|known| word.is(known))
    }

    fn is_label(&self, word: &Token) -> bool {
        let mut labels = self.labels.iter();
        labels.any(|label| label.eq_ignore_ascii_case(&word.text))
    }

    fn may_be_name(&self, word: &Token) -> bool {
        let is_short = word.text.len() <= MAX_NAME_LETTERS && !self.is_known_word(word);
        is_short || self.is_label(word) || word.text.contains('_')
    }

    /// Whether a token is a word that no template has, such as "islands".
    fn is_noun(&self, word: &Token) -> bool {
        word.class == Class::Word && !self.may_be_name(word) && !self.is_known_word(word)
    }
}

pub fn proposition(meant: &Meant) -> Result<Proposition, Why> {
    meant.clone()?.proposition()
}

/// Why a sentence is not understood, given the first token that nothing takes.
pub fn blame(tokens: &[Token], at: usize) -> Why {
    if let Some(at) = tokens
        .iter()
        .position(|token| token.class == Class::Doubtful)
    {
        return match tokens[at].text.as_str() {
            ":" => Why::Condition(render(&tokens[..at])),
            number => Why::Flattened(number.to_owned()),
        };
    }
    if at >= tokens.len() {
        return Why::Unfinished;
    }
    // One token alone, such as the `th` of "j-th" or a Japanese character, would not show the place.
    let is_glued = |token: &&Token| !token.is_spaced && !token.is(",");
    let before = tokens[..=at]
        .iter()
        .rev()
        .take_while(|token| is_glued(token) && token.text.is_ascii());
    let after = tokens[at + 1..].iter().take_while(is_glued);
    let word = &tokens[at.saturating_sub(before.count())..=at + after.count()];
    Why::Word(clip(&render(word), SHOWN_CHARACTERS))
}

impl<'a> Chart<'a> {
    pub fn longest(&mut self, section: &'a str, start: usize) -> Option<Match> {
        let matches = self.section(section, start);
        matches.iter().max_by_key(|(end, _)| *end).cloned()
    }

    /// Whether a phrase of a section starts here.
    pub fn starts(&mut self, section: &'a str, start: usize) -> bool {
        !self.section(section, start).is_empty()
    }

    fn section(&mut self, name: &'a str, start: usize) -> Rc<[Match]> {
        if let Some(matches) = self.matches.get(&(name, start)) {
            return matches.clone();
        }
        let matches: Rc<[Match]> = match name {
            "formula" | "term" | "literal" | "noun" => self.built_in(name, start),
            _ => self.templates(name, start),
        }
        .into();
        for &(end, _) in matches.iter() {
            self.lexicon.spend(end - start);
            // A noun is taken only for being unknown, so it is still the word to blame.
            if name != "noun" {
                self.furthest = self.furthest.max(end);
            }
        }
        self.matches.insert((name, start), matches.clone());
        matches
    }

    fn built_in(&self, section: &str, start: usize) -> Vec<Match> {
        let Some(first) = self.tokens.get(start) else {
            return vec![];
        };
        let may_be_name = |word: &Token| self.lexicon.may_be_name(word);
        let mut cursor = Cursor::new(self.tokens, start, &may_be_name);
        let terms = match section {
            "formula" => {
                let chains = cursor.chains().into_iter();
                return chains
                    .map(|(end, chain)| (end, chain.map(Meaning::Proposition).into()))
                    .collect();
            }
            "term" => Vec::from_iter(cursor.item().map(|term| (cursor.at, term))),
            "literal" => self.literals(start),
            _ if self.lexicon.is_noun(first) => vec![(start + 1, Term::Text(first.text.clone()))],
            _ => vec![],
        };
        let terms = terms.into_iter();
        terms
            .map(|(end, term)| (end, Ok(Meaning::Term(term)).into()))
            .collect()
    }

    fn templates(&mut self, section: &str, start: usize) -> Vec<Match> {
        let mut matches = vec![];
        for template in &self.lexicon.grammar.sections[section] {
            for (end, slots) in self.sequence(&template.pattern, start) {
                if is_new_end(&matches, end) {
                    matches.push((end, meaning(&template.meaning, &slots).into()));
                }
            }
        }
        matches
    }

    /// Each place at which a pattern can end, with the first meanings of its slots that lead there.
    fn sequence(&mut self, pattern: &'a [Piece], start: usize) -> Vec<Partial> {
        // Nearly every attempt fails at its first word, and should cost no more than that.
        if matches!(pattern.first(), Some(Piece::Token(text)) if !self.has_at(start, text)) {
            return vec![];
        }
        let mut partials = vec![(start, vec![])];
        for piece in pattern {
            let mut longer = vec![];
            for (at, slots) in partials {
                for (end, slot) in self.piece(piece, at) {
                    self.lexicon.spend(1);
                    if is_new_end(&longer, end) {
                        longer.push((end, slots.iter().cloned().chain(slot).collect()));
                    }
                }
            }
            partials = longer;
            if partials.is_empty() {
                break;
            }
        }
        partials
    }

    fn has_at(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    /// Each place at which one piece can end, with its meaning if it is a slot.
    fn piece(&mut self, piece: &'a Piece, at: usize) -> Vec<(usize, Option<Rc<Meant>>)> {
        self.lexicon.spend(1);
        let mut ends = vec![];
        match piece {
            _ if self.lexicon.is_exhausted() => {}
            Piece::Token(text) => {
                if self.has_at(at, text) {
                    self.furthest = self.furthest.max(at + 1);
                    ends.push((at + 1, None));
                }
            }
            Piece::Slot(section) => {
                for (end, meant) in self.section(section, at).iter() {
                    ends.push((*end, Some(meant.clone())));
                }
            }
            Piece::Choice(options) => {
                for option in options {
                    ends.extend(
                        self.sequence(option, at)
                            .iter()
                            .map(|(end, _)| (*end, None)),
                    );
                }
            }
        }
        ends
    }

    /// The letters and words that may stand for themselves here, the longest first: what is in
    /// quotes, or else any start of the tokens up to the next space or comma, as in `#.` and `AC`.
    fn literals(&self, start: usize) -> Vec<(usize, Term)> {
        let first = &self.tokens[start];
        if first.class == Class::Quoted {
            return vec![(start + 1, Term::Text(first.text.clone()))];
        }
        let is_punctuation = start > 0 && !first.is_spaced && first.is_any(&[",", ";", ":"]);
        if is_punctuation || first.class == Class::Doubtful || !first.text.is_ascii() {
            return vec![];
        }
        let mut literals = vec![];
        let mut text = String::new();
        for (end, token) in (start + 1..).zip(&self.tokens[start..]) {
            let breaks = token.is_spaced
                || token.class == Class::Quoted
                || !token.text.is_ascii()
                || token.is_any(&[",", "_", "="]);
            if !text.is_empty() && (breaks || first.is("=")) {
                break;
            }
            text += &token.text;
            // "of" is a known word, and a small "lucky" may be an adjective. `AC` is neither.
            let is_prose = self.tokens[start..end].iter().any(|word| {
                let is_long = word.class == Class::Word && word.text.len() > 1;
                is_long && (self.lexicon.is_known_word(word) || !text.contains(char::is_uppercase))
            });
            if !is_prose || self.lexicon.literals.contains(&text) {
                literals.insert(0, (end, Term::Text(text.clone())));
            }
        }
        literals
    }
}

fn is_new_end<T>(known: &[(usize, T)], end: usize) -> bool {
    known.iter().all(|(other, _)| *other != end)
}
