//! Builds repeats row by row, and makes a row again where it runs into a rule.

use super::aim::{Aim, Choice};
use super::builder::{Builder, Failure};
use super::deck::Deck;
use crate::engine::process::interrupt;
use crate::input::rule::{Finished, Pool, obeys};
use crate::input::shape::{FieldId, Input, Int, Node, ROOT, RepeatId, Value, letters};

/// A row is tried this many times for each row of its repeat, since the last of them have the
/// fewest keys left.
const RETRIES_PER_ROW: Int = 20;

/// What has to be undone to make a row again.
#[derive(Debug)]
struct Checkpoint {
    values: usize,
    keys: usize,
    totals: Vec<Int>,
}

impl Builder<'_> {
    pub fn input(&mut self, wishes: &[Value]) -> Result<Input, Failure> {
        self.palettes = self.shape.fields.map(|field| self.palette(field));
        if let Aim::Small(scale) = self.aim {
            self.distributions = self.distributions(scale);
        }
        let input = self.repeat(ROOT, wishes)?;
        if obeys(self.shape, &self.plan.rules, &input) {
            Ok(input)
        } else {
            Err(Failure::Invalid)
        }
    }

    fn repeat(&mut self, id: RepeatId, wishes: &[Value]) -> Result<Vec<Value>, Failure> {
        let repeat = &self.shape[id];
        let width = repeat.body.len();
        let count = self.enter(id)?;
        let invents = wishes.is_empty() && !self.follows_wishes();
        let made = self
            .word
            .take()
            .or_else(|| invents.then(|| self.columns(id, count)));
        let wishes = made.as_deref().unwrap_or(wishes);
        let mut rows = Vec::with_capacity(count * width);
        let mut deck = None;
        for index in 0..count {
            self.scope.rows[id].index += 1;
            let checkpoint = Checkpoint {
                values: rows.len(),
                keys: self.taken.len(),
                totals: self.scope.totals(),
            };
            let own_wishes = wishes.get(index * width..).unwrap_or_default();
            if let Err(failure) = self.row(id, own_wishes, &mut rows) {
                let deck = deck.get_or_insert_with(|| self.deck(id));
                if !self.deal(id, &checkpoint, deck, &mut rows) {
                    self.retry(id, &checkpoint, failure, &mut rows)?;
                }
            }
        }
        if !self.follows_wishes() {
            self.repair(id, &mut rows);
        }
        if repeat.word.is_some() && !self.take_keys(repeat.fields.start, true) {
            return Err(Failure::Stuck(repeat.fields.start));
        }
        Ok(rows)
    }

    /// Returns how many rows it has.
    fn enter(&mut self, id: RepeatId) -> Result<usize, Failure> {
        let repeat = &self.shape[id];
        let count = self.scope.eval(&repeat.count).filter(|count| *count >= 0);
        let count = count.ok_or(Failure::Stuck(repeat.fields.start))?;
        let values = count.saturating_mul(repeat.body.len() as Int);
        // If the rows before this one are a guide to those to come, an input that will be too
        // large is refused before most of it is made.
        let around = self.scope.rows[repeat.within];
        let is_typical = matches!(self.aim, Aim::Largest { .. }) && around.index > 2;
        let rows_to_come = if is_typical {
            around.count - around.index + 1
        } else {
            1
        };
        if values > self.budget || values.saturating_mul(rows_to_come) > 2 * self.budget {
            return Err(Failure::TooLarge(id));
        }
        self.budget -= values;
        if !self.is_retrying {
            self.patience += 2 * count + 30 * count.min(200);
        }
        self.scope.enter(id, count);
        for (distinct, pool) in self.plan.pools.iter().zip(&mut self.pools) {
            if distinct.over == id {
                *pool = Pool::default();
            }
        }
        Ok(count as usize)
    }

    /// Makes a row again from the next card that is still free. Returns whether there was one.
    fn deal(
        &mut self,
        id: RepeatId,
        checkpoint: &Checkpoint,
        deck: &mut Deck,
        rows: &mut Vec<Value>,
    ) -> bool {
        self.is_dealing = true;
        let is_made = deck.any(|card| {
            self.undo(id, checkpoint, rows);
            self.row(id, &card, rows).is_ok()
        });
        self.is_dealing = false;
        is_made
    }

    fn retry(
        &mut self,
        id: RepeatId,
        checkpoint: &Checkpoint,
        mut failure: Failure,
        rows: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        let was_retrying = std::mem::replace(&mut self.is_retrying, true);
        for _ in 0..RETRIES_PER_ROW * self.scope.rows[id].count.max(3) {
            self.patience -= 1;
            if id == ROOT
                || self.patience < 0
                || self.follows_wishes()
                || !matches!(failure, Failure::Stuck(_))
            {
                break;
            }
            self.undo(id, checkpoint, rows);
            match self.row(id, &[], rows) {
                Ok(()) => {
                    self.is_retrying = was_retrying;
                    return Ok(());
                }
                Err(again) => failure = again,
            }
        }
        Err(failure)
    }

    fn undo(&mut self, id: RepeatId, checkpoint: &Checkpoint, rows: &mut Vec<Value>) {
        for (node, value) in self.shape[id]
            .body
            .iter()
            .zip(rows.drain(checkpoint.values..))
        {
            if let (Node::Field(field), Value::Int(_)) = (node, value) {
                self.scope.columns[*field].pop();
            }
        }
        for (pool, hash) in self.taken.drain(checkpoint.keys..) {
            self.pools[pool].give_back(hash);
        }
        self.scope.restore_totals(&checkpoint.totals);
        self.word = None;
    }

    fn row(
        &mut self,
        id: RepeatId,
        wishes: &[Value],
        rows: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        interrupt::check().map_err(|_| Failure::Interrupted)?;
        for (slot, &node) in self.shape[id].body.iter().enumerate() {
            rows.push(match (node, wishes.get(slot)) {
                _ if !self.scope.meets(self.shape.conditions(node)) => Value::Absent,
                (Node::Repeat(inner), Some(Value::Rows(wishes))) => {
                    Value::Rows(self.repeat(inner, wishes)?)
                }
                (Node::Repeat(inner), _) => Value::Rows(self.repeat(inner, &[])?),
                (Node::Field(field), _) => {
                    Value::Int(self.field(field, wishes.get(slot..).unwrap_or_default())?)
                }
            });
        }
        Ok(())
    }

    /// `wishes` begin with this field's own.
    fn field(&mut self, field: FieldId, wishes: &[Value]) -> Result<Int, Failure> {
        let wish = match (&self.plan.domains[field].words, wishes) {
            (Some(words), _) => Some(self.choose_word(field, words, wishes.get(1))),
            (None, [Value::Int(wish), ..]) => Some(*wish),
            (None, _) => None,
        };
        let value = self.choose(field, wish).ok_or(Failure::Stuck(field))?;
        self.scope.push(field, value);
        self.take_keys(field, false);
        Ok(value)
    }

    /// Sets the letters aside, and returns their number.
    fn choose_word(&mut self, field: FieldId, words: &[String], wish: Option<&Value>) -> Int {
        let spell = |word: &String| Vec::from_iter(letters(word).map(Value::Int));
        let wished = words
            .iter()
            .find(|word| wish == Some(&Value::Rows(spell(word))));
        let word = spell(wished.unwrap_or_else(|| &words[self.draw_option(field, words.len())]));
        self.word.insert(word).len() as Int
    }

    /// Takes the keys that have just become whole. Returns whether they were all free.
    fn take_keys(&mut self, field: FieldId, ends_word: bool) -> bool {
        for key in self.keys[field]
            .iter()
            .filter(|key| key.ends_word == ends_word)
        {
            let distinct = &self.plan.pools[key.pool];
            let hash = distinct.hash(key.index, &self.scope);
            if !self.pools[key.pool].is_free(distinct, key.index, hash) {
                return false;
            }
            self.pools[key.pool].take(key.index, hash);
            self.taken.push((key.pool, hash));
        }
        true
    }

    fn repair(&mut self, repeat: RepeatId, rows: &mut [Value]) {
        let mut finished = Finished {
            repeat,
            rows,
            scope: &self.scope,
            domains: &self.plan.domains,
            rng: &mut self.rng,
            is_laid_out: self
                .aim
                .among(&[Choice::OpenGrid, Choice::Serpentine])
                .is_some(),
        };
        for rule in &self.plan.rules {
            rule.repair(&mut finished);
        }
    }
}
