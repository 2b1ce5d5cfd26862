//! Matches the templates against a sentence. Each section is tried once at each place, and of
//! several readings of the same tokens the first row's counts.

use super::formula::Cursor;
use super::grammar::{Grammar, Piece};
use super::term::Term;
use crate::input::constraints::text::{Class, Token};
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

/// The most tokens that one match may span.
const MAX_TOKENS: usize = 200;
/// The steps that all the sentences of a file may take together: a tenth of a second's worth.
const MAX_STEPS: usize = 1_500_000;

/// Each is where a match ends, and what it means.
type Matches = Rc<[(usize, Term)]>;

/// What all the sentences of a file are read with.
#[derive(Debug)]
pub struct Language<'a> {
    pub grammar: &'a Grammar,
    /// The solution's names, and the words in its string literals.
    pub labels: &'a [String],
    pub literals: &'a [String],
    /// The letters beside `i` and `j` that are indices.
    pub indices: Vec<String>,
    pub steps: Cell<usize>,
}

#[derive(Debug)]
pub struct Parser<'a> {
    language: &'a Language<'a>,
    tokens: &'a [Token],
    known: HashMap<(&'a str, usize), Matches>,
    /// The first token that nothing has taken.
    pub furthest: usize,
}

impl Language<'_> {
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    /// Where a section of the templates first matches, but for a name such as `sum_i` or `type_i`.
    pub fn find(&self, section: &'static str, tokens: &[Token]) -> Option<usize> {
        let mut parser = Parser::new(self, tokens);
        let is_name = |at: usize| {
            let has_subscript = tokens
                .get(at + 1)
                .is_some_and(|next| next.is("_") && !next.is_spaced);
            tokens[at].text.len() > 1 && has_subscript
        };
        (0..tokens.len()).find(|&at| !is_name(at) && parser.longest(section, at).is_some())
    }

    pub fn has(&self, section: &'static str, tokens: &[Token]) -> bool {
        self.find(section, tokens).is_some()
    }

    fn is_known_word(&self, word: &Token) -> bool {
        self.grammar
            .vocabulary
            .get(&word.text.to_lowercase())
            .is_some_and(|known| word.is(known))
    }

    fn is_name(&self, word: &Token) -> Option<bool> {
        let is_label = self
            .labels
            .iter()
            .any(|label| label.eq_ignore_ascii_case(&word.text));
        (is_label || self.is_known_word(word)).then_some(is_label)
    }
}

impl<'a> Parser<'a> {
    pub fn new(language: &'a Language<'a>, tokens: &'a [Token]) -> Self {
        Self {
            language,
            tokens: &tokens[..tokens.len().min(MAX_TOKENS)],
            known: HashMap::new(),
            furthest: 0,
        }
    }

    /// The meaning of the tokens from `start` up to `end`.
    pub fn exactly(&mut self, section: &'a str, start: usize, end: usize) -> Option<Term> {
        let matches = self.section(section, start);
        let (_, meaning) = matches.iter().find(|(own, _)| *own == end)?;
        (!self.language.is_exhausted()).then(|| meaning.clone())
    }

    pub fn longest(&mut self, section: &'a str, start: usize) -> Option<(usize, Term)> {
        self.section(section, start)
            .iter()
            .max_by_key(|(end, _)| *end)
            .cloned()
    }

    fn section(&mut self, name: &'a str, start: usize) -> Matches {
        if let Some(matches) = self.known.get(&(name, start)) {
            return matches.clone();
        }
        let is_name = |word: &Token| self.language.is_name(word);
        let mut cursor = Cursor::new(self.tokens, start, Some(&is_name));
        let matches = match name {
            "formula" => cursor.chains(),
            "term" => Vec::from_iter(cursor.item(false).map(|term| (cursor.at, term))),
            "literal" => self.literals(start),
            "noun" => Vec::from_iter(self.noun(start)),
            _ => self.templates(name, start),
        };
        self.spend(matches.iter().map(|(end, _)| end - start).sum());
        // A word that is taken only for being unknown is still the one to be named.
        let ends = matches.iter().filter(|_| name != "noun");
        self.furthest = ends.fold(self.furthest, |furthest, (end, _)| furthest.max(*end));
        self.known
            .entry((name, start))
            .or_insert(matches.into())
            .clone()
    }

    fn spend(&self, steps: usize) {
        self.language.steps.set(self.language.steps.get() + steps);
    }

    fn templates(&mut self, section: &str, start: usize) -> Vec<(usize, Term)> {
        let mut matches: Vec<(usize, Term)> = vec![];
        for template in &self.language.grammar.sections[section] {
            for (end, values) in self.sequence(&template.pattern, start) {
                if matches.iter().all(|(known, _)| *known != end) {
                    matches.push((end, template.fill(&values)));
                }
            }
        }
        matches
    }

    /// For each place at which the pieces can end, the first values of their slots that lead there.
    fn sequence(&mut self, pieces: &'a [Piece], start: usize) -> Vec<(usize, Vec<Term>)> {
        // Nearly every attempt fails at its first word, and should cost no more than that.
        if matches!(pieces.first(), Some(Piece::Token(text)) if !self.has_at(start, text)) {
            return vec![];
        }
        let mut ways = vec![(start, vec![])];
        for piece in pieces {
            let mut longer: Vec<(usize, Vec<Term>)> = vec![];
            for (at, values) in ways {
                for (end, value) in self.piece(piece, at) {
                    self.spend(1);
                    if longer.iter().all(|(known, _)| *known != end) {
                        longer.push((end, values.iter().cloned().chain(value).collect()));
                    }
                }
            }
            ways = longer;
            if ways.is_empty() {
                break;
            }
        }
        ways
    }

    fn has_at(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    fn piece(&mut self, piece: &'a Piece, at: usize) -> Vec<(usize, Option<Term>)> {
        self.spend(1);
        match piece {
            _ if self.language.is_exhausted() => vec![],
            Piece::Token(text) if self.has_at(at, text) => {
                self.furthest = self.furthest.max(at + 1);
                vec![(at + 1, None)]
            }
            Piece::Token(_) => vec![],
            Piece::Slot(section) => self
                .section(section, at)
                .iter()
                .map(|(end, value)| (*end, Some(value.clone())))
                .collect(),
            Piece::Choice(choices) => choices
                .iter()
                .flat_map(|pieces| self.sequence(pieces, at))
                .map(|(end, _)| (end, None))
                .collect(),
        }
    }

    /// A word that no template has, such as "islands".
    fn noun(&self, at: usize) -> Option<(usize, Term)> {
        let word = self.tokens.get(at)?;
        let is_noun = word.class == Class::Word && self.language.is_name(word).is_none();
        (is_noun && word.text.len() > 3).then(|| (at + 1, Term::Text(word.text.clone())))
    }

    /// A letter or a word as it is written: in quotes, or else up to the next space or comma.
    fn literals(&self, start: usize) -> Vec<(usize, Term)> {
        let Some(first) = self
            .tokens
            .get(start)
            .filter(|first| first.text.is_ascii() || first.class == Class::Quoted)
        else {
            return vec![];
        };
        let goes_on = |token: &&Token| {
            first.class != Class::Quoted
                && !first.is("=")
                && token.class != Class::Quoted
                && !token.is_spaced
                && token.text.is_ascii()
                && !token.is_any(&[",", "_", "="])
        };
        let most = 1 + self.tokens[start + 1..].iter().take_while(goes_on).count();
        let literal = |length: usize| {
            let text = String::from_iter(
                self.tokens[start..start + length]
                    .iter()
                    .map(|token| token.text.as_str()),
            );
            // An unknown word may as well be an adjective.
            let is_prose = |token: &Token| {
                token.class == Class::Word
                    && token.text.len() > 1
                    && (self.language.is_known_word(token) || !text.contains(char::is_uppercase))
            };
            let is_prose = self.tokens[start..start + length].iter().any(is_prose);
            let is_punctuation = start > 0 && !first.is_spaced && first.is_any(&[",", ";", ":"]);
            let is_literal = first.class != Class::Doubtful
                && !is_punctuation
                && (!is_prose || self.language.literals.contains(&text));
            is_literal.then_some((start + length, Term::Text(text)))
        };
        (1..=most).rev().filter_map(literal).collect()
    }
}
