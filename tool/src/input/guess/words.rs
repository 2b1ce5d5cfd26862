//! Alphabets, the lengths of words, and the marks in a grid.

use super::guesser::{ENOUGH, Guesser, guess, quoted, quoted_letters};
use crate::input::rule::{Count, Distinct, Entry, Formula, OneOf, Reachable, Rule, WALL, Words};
use crate::input::shape::{Expr, FieldId, Int, Op, as_char};
use std::collections::BTreeSet;

/// In a text of more letters than this, many occur once by chance.
const MAX_MARKED_ALPHABET: usize = 8;
/// Words such as `AC` and `WA` are taken for the only ones if there are no more than this, and each
/// occurs three times on average.
const MAX_RECURRING_WORDS: usize = 5;

impl Guesser<'_> {
    pub fn word(&mut self, word: FieldId, letters: FieldId) {
        if self.plan.domains[word].words.is_some() || self.word_options(word, letters) {
            self.explained.insert(word);
            return;
        }
        self.tie_length(word);
        self.alphabet(letters);
    }

    /// Guesses that a word is one of those in the examples, if the solution tests for them or they recur.
    fn word_options(&mut self, word: FieldId, letters: FieldId) -> bool {
        let spellings = &self.observed.runs[letters];
        let words = BTreeSet::<String>::from_iter(
            spellings
                .iter()
                .map(|word| word.iter().copied().map(as_char).collect()),
        );
        // Beside stated rules, one word that the source has too is too little to go by.
        let are_in_source = words.iter().all(|word| self.shape.literals.contains(word))
            && (words.len() > 1 || !self.has_stated_rules());
        let recur = words.len() <= MAX_RECURRING_WORDS
            && spellings.len() >= 3 * words.len()
            && words
                .iter()
                .all(|word| word.chars().all(char::is_alphabetic));
        let is_likely = self.shape.is_branched_on(word) || are_in_source || recur;
        if !is_likely || words.is_empty() || self.stated[letters].options.is_some() {
            return false;
        }
        let text = format!("{} is {}", self.shape.spelling(word), quoted(words.clone()));
        let options = Vec::from_iter(words);
        self.keep([guess(text, Rule::Words(Words { word, options }))])
    }

    /// Guesses that a word's length is a size, as in `|s| = n`, or a simple formula in the sizes.
    fn tie_length(&mut self, word: FieldId) {
        let stated = &self.stated[word];
        // A bound on the total length of all words says nothing of each.
        let is_stated = !stated.lower.is_empty()
            || stated
                .upper
                .iter()
                .any(|limit| limit.premises.shared.is_none());
        if stated.tied_to().is_some()
            || self.observed.runs[word].is_empty()
            || (is_stated && !self.is_open(word))
        {
            return;
        }
        // A grid's width is not the size that counts its lines, even where the examples are square.
        let mut sizes = self.scalars(word);
        sizes.sort_by_key(|&size| self.shape.array_of(word).count == size.into());
        let mut lengths = Vec::from_iter(sizes.iter().map(|&size| (self.name(size), size.into())));
        // If all examples have one length, some formula would fit it by chance.
        if self.observed.different_values(word).len() > 1 {
            lengths.extend(self.formulas_in(&sizes));
        }
        let mut guesses = vec![];
        for (text, length) in lengths {
            let text = format!("{} = {text}", self.name(word));
            guesses.push(guess(text, Expr::from(word).equals(length).into()));
        }
        self.keep(guesses);
    }

    /// The formulas in these sizes that a word's length often is, each with its text.
    fn formulas_in(&self, sizes: &[FieldId]) -> Vec<(String, Expr)> {
        let mut lengths = vec![];
        for (place, &size) in sizes.iter().enumerate() {
            let name = self.name(size);
            let value = || Expr::from(size);
            lengths.extend([
                (format!("{name} - 1"), value().op(Op::Sub, 1)),
                (format!("{name} + 1"), value().op(Op::Add, 1)),
                (format!("2 × {name}"), value().op(Op::Mul, 2)),
                (format!("3 × {name}"), value().op(Op::Mul, 3)),
                (format!("2^{name}"), Expr::from(2).op(Op::Pow, size)),
                (format!("{name}^2"), value().op(Op::Pow, 2)),
            ]);
            for &other in &sizes[..place] {
                for (sign, op) in [("+", Op::Add), ("×", Op::Mul)] {
                    lengths.push((
                        format!("{} {sign} {name}", self.name(other)),
                        value().op(op, other),
                    ));
                }
            }
        }
        lengths
    }

    /// Guesses that only the letters of the examples occur. With no example, that is `a`.
    pub fn alphabet(&mut self, letter: FieldId) {
        let domain = &self.plan.domains[letter];
        if domain.options.is_some() || domain.range.is_bounded() {
            return;
        }
        let mut seen = self.observed.different_values(letter);
        if seen.is_empty() {
            seen.insert(b'a'.into());
        }
        let name = self
            .shape
            .spelling(self.shape.word_of(letter).unwrap_or(letter));
        let text = format!("{name} consists of {}", quoted_letters(seen.clone()));
        self.adopt(guess(text, Rule::OneOf(OneOf::new(letter, seen))));
    }

    /// Whether the stated rules may leave something unsaid about a letter, or about its word.
    fn is_open_letter(&self, letter: FieldId) -> bool {
        let word = self.shape.word_of(letter).unwrap_or(letter);
        self.is_open(letter) || self.doubtful.contains(&word)
    }

    pub fn word_patterns(&mut self, word: FieldId, letters: FieldId) {
        let shape = self.shape;
        if self.explained.contains(&word) {
            return;
        }
        self.marks(letters);
        if !self.is_open_letter(letters) {
            return;
        }
        let name = shape.spelling(word);
        // Names are often distinct. The lines of a grid, whose length is a size, need not be.
        if !shape.is_scalar(word)
            && self.observed.neighbours(word) >= 2
            && self.plan.domains[word].tied_to().is_none()
        {
            let distinct = Distinct::of(vec![Expr::Word(letters)], shape[word].within);
            self.keep([guess(format!("{name} are distinct"), Rule::Distinct(distinct)).weak([])]);
        }
        // `120` is a number with no leading zero, and `110` may be a string of bits.
        let seen = self.observed.different_values(letters);
        if seen.iter().all(|&letter| as_char(letter).is_ascii_digit())
            && seen.last() > Some(&b'1'.into())
        {
            let formula = Formula {
                when: Some(Expr::Index(shape[letters].within).equals(1)),
                holds: Expr::from(letters).op(Op::Ne, Int::from(b'0')),
            };
            self.keep([guess(
                format!("{name} does not begin with `0`"),
                Rule::Formula(formula),
            )]);
        }
        if shape.is_scalar(word) && self.observed.neighbours(letters) >= 2 * ENOUGH {
            let distinct = Distinct::of(vec![letters.into()], shape[letters].within);
            self.keep([guess(format!("{name}_i are distinct"), Rule::Distinct(distinct)).weak([])]);
        }
    }

    /// Guesses which letters occur just once, as a maze's start and goal do, and that a path joins two.
    pub fn marks(&mut self, letter: FieldId) {
        let seen = self.observed.different_values(letter);
        let mut marks = Vec::from_iter(seen.clone());
        marks.retain(|&mark| {
            self.may_be_mark(letter, as_char(mark), seen.len())
                && self.keep(self.occurs_once(letter, mark))
        });
        // A goal that may be out of reach is usual too, so stated rules that do not say so are believed.
        let may_be_unsaid = self.is_open_letter(letter) || !self.doubtful.is_empty();
        let is_stated = self
            .plan
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Reachable(_)));
        let is_maze = self.shape.dimensions(letter).len() > 1 && seen.contains(&WALL);
        if let [from, to] = marks[..]
            && is_maze
            && may_be_unsaid
            && !is_stated
        {
            let text = format!(
                "{} is reachable from {}",
                quoted_letters([to]),
                quoted_letters([from])
            );
            self.keep([guess(
                text,
                Rule::Reachable(Reachable {
                    cell: letter,
                    marks: [from, to],
                }),
            )]);
        }
    }

    /// A grid's `S` and `G` occur once even where only the statement's story says so. Any other letter
    /// has to be one of a few, and outside a grid it has to stand out, as a capital or a sign does.
    fn may_be_mark(&self, letter: FieldId, mark: char, alphabet_size: usize) -> bool {
        let is_grid = self.shape.dimensions(letter).len() > 1;
        let is_open = self.is_open_letter(letter);
        let is_one_of_few = (2..=MAX_MARKED_ALPHABET).contains(&alphabet_size);
        match mark {
            '#' | '.' => false,
            'S' | 'G' if is_grid => true,
            's' | 'g' if is_grid => is_one_of_few,
            _ if is_grid => is_one_of_few && is_open,
            _ => is_one_of_few && is_open && self.examples.len() > 1 && !mark.is_lowercase(),
        }
    }

    fn occurs_once(&self, field: FieldId, value: Int) -> Option<Entry> {
        let count = Count {
            field,
            value,
            over: *self.shape.dimensions(field).first()?,
            least: Some(1.into()),
            most: Some(1.into()),
        };
        let text = format!(
            "{} contains exactly one {}",
            self.shape[field].label,
            quoted_letters([value])
        );
        Some(guess(text, Rule::Count(count)))
    }
}
