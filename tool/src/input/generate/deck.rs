//! Finds the last free pairs where nearly all are taken, as the edges of a dense graph are.
//!
//! Drawing at random until a free pair comes up would take ever longer. A shuffled deck, with one
//! card for each pair, offers every pair just once.

use super::draft::Draft;
use crate::input::shape::{Expr, Int, Node, RepeatId, Value};

/// No deck is made if there are more than this many pairs for each row, since a free pair is then
/// soon drawn at random.
const MAX_CARDS_PER_ROW: Int = 8;

/// An iterator over the cards, each as the hints for one row.
#[derive(Debug, Default)]
pub struct Deck {
    /// Each card says how far the two values of a pair are above their least values.
    cards: Vec<[i32; 2]>,
    /// For each of the pair's two fields, its index in a row and its least value.
    slots: [(usize, Int); 2],
}

impl Deck {
    /// The deck for a repeat. It has no cards unless a rule says that the rows differ in a pair of
    /// fields, and the rows need a large part of all pairs.
    pub fn new(draft: &mut Draft, id: RepeatId) -> Self {
        let rules = draft.plan.pools.iter().filter(|rule| rule.over == id);
        let mut keys = rules.flat_map(|rule| &rule.keys);
        let mut deck = keys
            .find_map(|key| Self::of_key(draft, id, key))
            .unwrap_or_default();
        draft.rng.shuffle(&mut deck.cards);
        deck
    }

    /// The unshuffled deck for a key, if the key is a pair that has few enough values.
    fn of_key(draft: &Draft, id: RepeatId, key: &[Expr]) -> Option<Self> {
        let [Expr::Field(u), Expr::Field(v)] = *key else {
            return None;
        };
        let mut deck = Self::default();
        let mut counts = [0; 2];
        for (side, field) in [u, v].into_iter().enumerate() {
            let slot = draft.shape[id]
                .body
                .iter()
                .position(|&node| node == Node::Field(field))?;
            let range = draft.column_range(field);
            deck.slots[side] = (slot, range.least);
            counts[side] = i32::try_from(range.most - range.least + 1).ok()?;
        }
        let [height, width] = counts;
        if Int::from(height) * Int::from(width) > MAX_CARDS_PER_ROW * draft.scope.rows[id].count {
            return None;
        }
        for y in 0..height {
            deck.cards.extend((0..width).map(|x| [y, x]));
        }
        Some(deck)
    }
}

impl Iterator for Deck {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        let card = self.cards.pop()?;
        let mut hints = vec![Value::Absent; self.slots[0].0.max(self.slots[1].0) + 1];
        for ((slot, least), offset) in self.slots.into_iter().zip(card) {
            hints[slot] = Value::Int(least + Int::from(offset));
        }
        Some(hints)
    }
}
