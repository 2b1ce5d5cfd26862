//! Alphabets, the lengths of words, and the marks in a grid.

use super::guesser::{ENOUGH, Guesser, entry, quoted, quoted_letters};
use crate::input::rule::{Count, Distinct, Entry, Formula, OneOf, Reachable, Rule, WALL, Words};
use crate::input::shape::{Expr, FieldId, Int, Op, as_char};
use std::collections::BTreeSet;

/// Where more letters than this occur, only a grid's `S` and `G` are marks.
const MAX_MARKED_ALPHABET: usize = 8;

impl Guesser<'_> {
    pub fn word(&mut self, word: FieldId, letters: FieldId) {
        if self.plan.domains[word].words.is_some() || self.word_options(word, letters) {
            self.settled.insert(word);
            return;
        }
        self.tie_length(word);
        self.alphabet(letters);
    }

    /// A word that the solution tests for, or one of a few that recur.
    fn word_options(&mut self, word: FieldId, letters: FieldId) -> bool {
        let spellings = &self.runs[letters];
        let words = BTreeSet::<String>::from_iter(
            spellings
                .iter()
                .map(|word| word.iter().copied().map(as_char).collect()),
        );
        let is_written = words.iter().all(|word| self.shape.literals.contains(word))
            && (words.len() > 1 || !self.has_stated_rules());
        let recurs = words.len() <= 5
            && spellings.len() >= 3 * words.len()
            && words
                .iter()
                .all(|word| word.chars().all(char::is_alphabetic));
        let is_likely = !words.is_empty()
            && (self.shape.is_tag(word) || is_written || recurs)
            && self.stated[letters].options.is_none();
        let text = format!(
            "{} is {}",
            self.shape.spelling(word),
            quoted(words.iter().cloned())
        );
        is_likely
            && self.keep([entry(
                text,
                [Rule::Words(Words {
                    word,
                    options: words.into_iter().collect(),
                })],
            )])
    }

    /// The formulas in these sizes that a word's length often is.
    fn lengths(&self, sizes: &[FieldId]) -> Vec<(String, Expr)> {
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
                lengths.push((
                    format!("{} + {name}", self.name(other)),
                    value().op(Op::Add, other),
                ));
                lengths.push((
                    format!("{} × {name}", self.name(other)),
                    value().op(Op::Mul, other),
                ));
            }
        }
        lengths
    }

    fn tie_length(&mut self, word: FieldId) {
        let shape = self.shape;
        let domain = &self.stated[word];
        if domain.tied_to().is_some()
            || self.runs[word].is_empty()
            || (!self.is_open(word) && self.stated_says_length(word))
        {
            return;
        }
        // A grid's width is not the size that counts its lines, even where the examples are square.
        let mut sizes = self.scalars(word);
        sizes.sort_by_key(|&size| shape.array_of(word).count == size.into());
        let mut lengths = Vec::from_iter(sizes.iter().map(|&size| (self.name(size), size.into())));
        if self.different_values(word).len() > 1 {
            lengths.extend(self.lengths(&sizes));
        }
        let guess = |(text, length): (String, Expr)| {
            self.formula(
                word,
                format!("{} = {text}", self.name(word)),
                [Expr::from(word).op(Op::Eq, length)],
            )
        };
        self.keep(Vec::from_iter(lengths.into_iter().map(guess)));
    }

    /// Whether a stated rule bounds a word's length itself, and not only through a total.
    fn stated_says_length(&self, word: FieldId) -> bool {
        self.stated[word]
            .upper
            .iter()
            .any(|limit| limit.premises.shared.is_none())
            || !self.stated[word].lower.is_empty()
    }

    pub fn alphabet(&mut self, letter: FieldId) {
        let domain = &self.plan.domains[letter];
        if domain.options.is_some() || domain.range.has_ceiling() {
            return;
        }
        let mut seen = self.different_values(letter);
        if seen.is_empty() {
            seen.insert(b'a'.into());
        }
        let name = self
            .shape
            .spelling(self.shape.word_of(letter).unwrap_or(letter));
        let text = format!(
            "{name} consists of {}",
            quoted_letters(seen.iter().copied())
        );
        self.adopt(entry(text, [Rule::OneOf(OneOf::new(letter, seen))]));
    }

    pub fn word_patterns(&mut self, word: FieldId, letters: FieldId) {
        let shape = self.shape;
        if self.settled.contains(&word) {
            return;
        }
        self.letter_patterns(letters);
        if !self.is_open(letters) && !self.doubtful.contains(&word) {
            return;
        }
        let name = shape.spelling(word);
        if !shape.is_scalar(word)
            && self.neighbours(word) >= 2
            && self.plan.domains[word].tied_to().is_none()
        {
            let distinct = Distinct::of(vec![Expr::Word(letters)], shape[word].within);
            self.keep([entry(format!("{name} are distinct"), [Rule::Distinct(distinct)]).weak([])]);
        }
        let seen = self.different_values(letters);
        let is_numeral = seen.iter().all(|&letter| as_char(letter).is_ascii_digit())
            && seen.last() > Some(&b'1'.into());
        if is_numeral {
            let when = Some(Expr::Index(shape[letters].within).op(Op::Eq, 1));
            let formula = Formula {
                when,
                holds: Expr::from(letters).op(Op::Ne, Int::from(b'0')),
            };
            self.keep([entry(
                format!("{name} does not begin with `0`"),
                [Rule::Formula(formula)],
            )]);
        }
        if shape.is_scalar(word) && self.neighbours(letters) >= 2 * ENOUGH {
            let distinct = Distinct::of(vec![letters.into()], shape[letters].within);
            self.keep([
                entry(format!("{name}_i are distinct"), [Rule::Distinct(distinct)]).weak([]),
            ]);
        }
    }

    pub fn letter_patterns(&mut self, letter: FieldId) {
        let is_open = self.is_open(letter)
            || self
                .doubtful
                .contains(&self.shape.word_of(letter).unwrap_or(letter));
        // A start and a goal occur once even where only the statement's story says so.
        let is_grid = self.shape.dimensions(letter).len() > 1;
        let seen = self.different_values(letter);
        let may_be_mark = |mark: Int| {
            !"#.".contains(as_char(mark))
                && (is_grid
                    || (is_open && self.examples.len() > 1 && !as_char(mark).is_lowercase()))
        };
        let has_few_letters = (2..=MAX_MARKED_ALPHABET).contains(&seen.len());
        let mut marks = Vec::from_iter(seen.iter().copied().filter(|&mark| may_be_mark(mark)));
        marks.retain(|&mark| {
            let is_likely = match as_char(mark) {
                'S' | 'G' => has_few_letters || is_grid,
                's' | 'g' => has_few_letters,
                _ => has_few_letters && is_open,
            };
            is_likely && self.keep(self.occurs_once(letter, mark))
        });
        if let [from, to] = marks[..]
            && is_grid
            && seen.contains(&WALL)
            && (is_open || !self.doubtful.is_empty())
            && !self
                .plan
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Reachable(_)))
        {
            let text = format!(
                "{} is reachable from {}",
                quoted_letters([to]),
                quoted_letters([from])
            );
            self.keep([entry(
                text,
                [Rule::Reachable(Reachable {
                    cell: letter,
                    marks: [from, to],
                })],
            )]);
        }
        if is_open {
            self.table(letter);
        }
    }

    fn occurs_once(&self, field: FieldId, value: Int) -> Option<Entry> {
        let over = *self.shape.dimensions(field).first()?;
        let text = format!(
            "{} contains exactly one {}",
            self.shape[field].label,
            quoted_letters([value])
        );
        Some(entry(
            text,
            [Rule::Count(Count {
                field,
                value,
                over,
                least: Some(1.into()),
                most: Some(1.into()),
            })],
        ))
    }
}
