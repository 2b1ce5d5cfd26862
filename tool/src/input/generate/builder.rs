//! Makes one attempt at an input, row by row in reading order.
//!
//! Each value starts from its hint or from a random draw, and moves to the nearest value that the
//! rules accept. If no value is accepted, the row is taken back and made again. If that keeps
//! failing, the row around it is made again, as a test case is around an edge.

use super::aim::{GRID_LAYOUTS, Mode};
use super::budget::Budget;
use super::columns::ColumnMaker;
use super::deck::Deck;
use super::draft::Draft;
use super::draw::Drawer;
use super::keys::TakenKeys;
use super::tree::Trees;
use crate::engine::process::interrupt;
use crate::input::rule::{Finished, is_prime, obeys};
use crate::input::shape::{FieldId, Input, Int, Node, Point, ROOT, RepeatId, Value, letters};

/// A row that fails is retried up to this many times the number of rows in its repeat. The last of
/// N distinct values may have only one free value left, which takes about N draws to find.
const RETRIES_PER_ROW: Int = 20;

/// How many values around a hint or a draw are tried before the row fails.
const PROBES: Int = 24;
/// How many values are tried for a key of a largest input. The neighbours of a taken key are
/// mostly taken too, so drawing the row again is quicker than looking further.
const KEY_PROBES: Int = 4;
/// How many values are tried for a prime. No gap between two 64-bit primes is as long as this.
const PRIME_PROBES: Int = 1600;

/// Why an attempt gave no input.
#[derive(Clone, Copy, Debug)]
pub enum BuildError {
    /// No value of this field was found that obeys the rules.
    Stuck(FieldId),
    /// This repeat would give the input more values than its budget allows.
    TooLarge(RepeatId),
    /// The finished input breaks a rule that could not be checked value by value.
    Invalid,
    Interrupted,
}

#[derive(Debug)]
pub struct Builder<'a> {
    pub draft: Draft<'a>,
    drawer: Drawer,
    keys: TakenKeys<'a>,
    trees: Trees,
    budget: Budget,
}

impl<'a> Builder<'a> {
    pub fn new(mut draft: Draft<'a>, max_values: Int) -> Self {
        Self {
            drawer: Drawer::new(&mut draft),
            keys: TakenKeys::new(draft.shape, draft.plan),
            trees: Trees::default(),
            budget: Budget::new(max_values),
            draft,
        }
    }

    pub fn input(&mut self, hints: &[Value]) -> Result<Input, BuildError> {
        let input = self.repeat(ROOT, hints, Mode::FirstTry)?;
        if obeys(self.draft.shape, &self.draft.plan.rules, &input) {
            Ok(input)
        } else {
            Err(BuildError::Invalid)
        }
    }

    /// Makes all the rows of a repeat. `hints` are laid out as the result is, but may end early.
    fn repeat(
        &mut self,
        id: RepeatId,
        hints: &[Value],
        mode: Mode,
    ) -> Result<Vec<Value>, BuildError> {
        let Draft { shape, aim, .. } = self.draft;
        let width = shape[id].body.len();
        let count = self.enter(id, mode)?;
        let hints = if hints.is_empty() && !aim.is_nearest() {
            &self.column_hints(id, count, mode)
        } else {
            hints
        };
        let mut rows = Vec::with_capacity(count * width);
        let mut deck = None;
        for index in 0..count {
            self.draft.scope.rows[id].index += 1;
            let row_hints = hints.get(index * width..).unwrap_or_default();
            if let Err(error) = self.row(id, row_hints, mode, &mut rows) {
                if aim.is_nearest() || id == ROOT {
                    return Err(error);
                }
                let deck = deck.get_or_insert_with(|| Deck::new(&mut self.draft, id));
                if !deck.any(|card| self.row(id, &card, Mode::Deal, &mut rows).is_ok()) {
                    self.retry_row(id, error, &mut rows)?;
                }
            }
        }
        if !aim.is_nearest() {
            self.repair(id, &mut rows);
        }
        // A word is a key only once all its letters are known.
        if shape[id].word.is_some() {
            let end = shape.end_of(id);
            if !self.keys.are_free(end, &self.draft.scope) {
                return Err(BuildError::Stuck(end.field));
            }
            self.keys.take(end, &self.draft.scope);
        }
        Ok(rows)
    }

    /// Begins a run of a repeat, if the budget allows it, and returns its number of rows.
    fn enter(&mut self, id: RepeatId, mode: Mode) -> Result<usize, BuildError> {
        let repeat = &self.draft.shape[id];
        let scope = &mut self.draft.scope;
        let Some(count @ 0..) = scope.eval(&repeat.count) else {
            return Err(BuildError::Stuck(repeat.fields.start));
        };
        // In a largest input, the first two test cases may take all of a shared total. From the
        // third on, each is a fair guide to the size of those that follow.
        let around = scope.rows[repeat.within];
        let forecast = if self.draft.aim.is_largest() && around.index > 2 {
            around.count - around.index + 1
        } else {
            1
        };
        let values = count.saturating_mul(repeat.body.len() as Int);
        if !self.budget.take_values(values, forecast) {
            return Err(BuildError::TooLarge(id));
        }
        // A retry that earned further retries could go on for ever.
        if mode != Mode::Retry {
            self.budget.grant_retries(count);
        }
        scope.enter(id, count);
        self.keys.enter(id);
        Ok(count as usize)
    }

    /// Hints for the columns of a repeat that have to be made whole, such as a sorted one.
    fn column_hints(&mut self, id: RepeatId, count: usize, mode: Mode) -> Vec<Value> {
        let maker = ColumnMaker {
            draft: &mut self.draft,
            drawer: &mut self.drawer,
            mode,
            id,
            count,
            hints: vec![],
        };
        maker.make(&mut self.trees)
    }

    /// Draws a row again, without hints, after it has failed with `error`.
    fn retry_row(
        &mut self,
        id: RepeatId,
        mut error: BuildError,
        rows: &mut Vec<Value>,
    ) -> Result<(), BuildError> {
        for _ in 0..RETRIES_PER_ROW * self.draft.scope.rows[id].count.max(3) {
            if !matches!(error, BuildError::Stuck(_)) || !self.budget.take_retry() {
                break;
            }
            match self.row(id, &[], Mode::Retry, rows) {
                Ok(()) => return Ok(()),
                Err(again) => error = again,
            }
        }
        Err(error)
    }

    /// Appends one row to `rows`. If the row fails, its values and its keys are taken back.
    fn row(
        &mut self,
        id: RepeatId,
        hints: &[Value],
        mode: Mode,
        rows: &mut Vec<Value>,
    ) -> Result<(), BuildError> {
        interrupt::check().map_err(|_| BuildError::Interrupted)?;
        let start = rows.len();
        let keys = self.keys.count();
        let totals = self.draft.scope.totals();
        let body = &self.draft.shape[id].body;
        let result = self.append_values(body, hints, mode, rows);
        if result.is_err() {
            for (node, value) in body.iter().zip(rows.drain(start..)) {
                if let (Node::Field(field), Value::Int(_)) = (node, value) {
                    self.draft.scope.columns[*field].pop();
                }
            }
            self.keys.truncate(keys);
            self.draft.scope.restore_totals(&totals);
        }
        result
    }

    /// Appends a value for each node of `body`, and stops at the first node that fails.
    fn append_values(
        &mut self,
        body: &[Node],
        hints: &[Value],
        mode: Mode,
        rows: &mut Vec<Value>,
    ) -> Result<(), BuildError> {
        // A word is two nodes: its length, and then its letters. A word from a list, such as `Yes`
        // or `No`, is chosen at the first node, and its spelling is the hint for the second.
        let mut spelling = None;
        for (slot, &node) in body.iter().enumerate() {
            let hint = hints.get(slot);
            rows.push(match node {
                _ if !self.draft.scope.meets(self.draft.shape.conditions(node)) => Value::Absent,
                Node::Repeat(inner) => match spelling.take().as_ref().or(hint) {
                    Some(Value::Rows(hints)) => Value::Rows(self.repeat(inner, hints, mode)?),
                    _ => Value::Rows(self.repeat(inner, &[], mode)?),
                },
                Node::Field(field) => match (&self.draft.domain(field).words, hint) {
                    (Some(words), _) => {
                        let word = self.choose_word(field, words, hints.get(slot + 1), mode);
                        spelling = Some(spell(word));
                        self.field(field, Some(letters(word).count() as Int), mode)?
                    }
                    (_, Some(&Value::Int(hint))) => self.field(field, Some(hint), mode)?,
                    _ => {
                        let twin = self.twin(field);
                        let length = twin.as_ref().map(|letters| letters.len() as Int);
                        spelling = twin.map(Value::Rows);
                        self.field(field, length, mode)?
                    }
                },
            });
        }
        Ok(())
    }

    /// The letters of an earlier word to copy, since two random words are never equal. Some words
    /// are still drawn, as the rule may have another way to hold.
    fn twin(&mut self, word: FieldId) -> Option<Vec<Value>> {
        let twins = &self.draft.usage(word).twins;
        if twins.is_empty() {
            return None;
        }
        let twin = *twins.get(self.draft.rng.usize(..=twins.len()))?;
        Some(
            self.draft.scope.columns[twin]
                .iter()
                .copied()
                .map(Value::Int)
                .collect(),
        )
    }

    /// Chooses a field's value, and records it for the rules on later values.
    fn field(
        &mut self,
        field: FieldId,
        hint: Option<Int>,
        mode: Mode,
    ) -> Result<Value, BuildError> {
        let value = self
            .choose(field, hint, mode)
            .ok_or(BuildError::Stuck(field))?;
        self.draft.scope.push(field, value);
        self.keys.take(Point::after(field), &self.draft.scope);
        Ok(Value::Int(value))
    }

    /// The one of `words` that `hint` spells, or else one that is drawn.
    fn choose_word(
        &mut self,
        field: FieldId,
        words: &'a [String],
        hint: Option<&Value>,
        mode: Mode,
    ) -> &'a str {
        match words.iter().find(|word| hint == Some(&spell(word))) {
            Some(word) => word,
            None => {
                &words[self
                    .drawer
                    .option(&mut self.draft, field, words.len(), mode)]
            }
        }
    }

    /// A value that the rules accept, as near as can be to `hint` or, without one, to a draw.
    fn choose(&mut self, field: FieldId, hint: Option<Int>, mode: Mode) -> Option<Int> {
        let draft = &mut self.draft;
        let domain = draft.domain(field);
        // A letter with no alphabet belongs to a word that was chosen from a list.
        if draft.shape.word_of(field).is_some()
            && domain.options.is_none()
            && !domain.range.is_bounded()
        {
            return hint;
        }
        let range = draft.range(field);
        if let Some(options) = &domain.options {
            let start = match hint.map(|hint| options.binary_search(&hint)) {
                Some(Ok(place)) => place,
                _ => self.drawer.option(draft, field, options.len(), mode),
            };
            let mut options = options[start..].iter().chain(&options[..start]).copied();
            return options.find(|&option| range.contains(option) && self.accepts(field, option));
        }
        let candidates = draft.candidates(field, range)?;
        let mut place = match hint {
            Some(hint) => candidates.place_of(hint),
            None => self.drawer.place(draft, field, candidates, mode),
        };
        let probes = if mode == Mode::Deal {
            1
        } else if domain.is_prime {
            PRIME_PROBES
        } else if draft.aim.is_largest() && self.keys.has_key_at(Point::after(field)) {
            KEY_PROBES
        } else {
            PROBES
        };
        // The search zigzags outwards: from place 10, it tries 10, 9, 11, 8, 12 and so on.
        for probe in 0..probes {
            place += if probe % 2 == 0 { probe } else { -probe };
            if (0..=candidates.last).contains(&place) && self.accepts(field, candidates.at(place)) {
                return Some(candidates.at(place));
            }
        }
        None
    }

    /// Whether a value obeys the rules that a range cannot express, such as `u ≠ v`.
    fn accepts(&mut self, field: FieldId, value: Int) -> bool {
        let domain = self.draft.domain(field);
        self.draft.supposing(field, value, |Draft { scope, .. }| {
            domain.checks.iter().all(|(check, _)| check.is_met(scope))
                && self.keys.are_free(Point::after(field), scope)
                && (!domain.is_prime || is_prime(value))
        })
    }

    /// Lets each rule change a few values of a finished repeat. "Exactly one cell is `S`" is met
    /// by writing the `S` into a grid that was drawn without it.
    fn repair(&mut self, repeat: RepeatId, rows: &mut [Value]) {
        let draft = &mut self.draft;
        let mut finished = Finished {
            repeat,
            rows,
            scope: &draft.scope,
            domains: &draft.plan.domains,
            rng: &mut draft.rng,
            is_laid_out: draft.aim.among(GRID_LAYOUTS).is_some(),
        };
        for rule in &draft.plan.rules {
            rule.repair(&mut finished);
        }
    }
}

/// The letters of a word, as an input holds them.
pub fn spell(word: &str) -> Value {
    Value::Rows(letters(word).map(Value::Int).collect())
}
