//! Finds the last free pairs where nearly all are taken, as the edges of a dense graph are.
//!
//! Drawing at random until a free one comes would take ever longer. A shuffled deck of all pairs
//! offers each of them once.

use super::builder::Builder;
use crate::input::shape::{Expr, Int, Node, RepeatId, Value};

/// With more pairs than this for each row, a free one is soon drawn at random.
const MAX_CARDS_PER_ROW: Int = 8;

/// Gives the wishes for one row at a time.
#[derive(Debug, Default)]
pub struct Deck {
    cards: Vec<[i32; 2]>,
    /// The places in a row of the pair's two fields, and the least value of each.
    slots: [(usize, Int); 2],
}

impl Iterator for Deck {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        let card = self.cards.pop()?;
        let mut wishes = vec![Value::Absent; self.slots[0].0.max(self.slots[1].0) + 1];
        for ((slot, least), place) in self.slots.into_iter().zip(card) {
            wishes[slot] = Value::Int(least + Int::from(place));
        }
        Some(wishes)
    }
}

impl Builder<'_> {
    /// It is empty unless the repeat's rows have to differ in a pair, and need most of the pairs.
    pub fn deck(&mut self, id: RepeatId) -> Deck {
        let pools = self
            .plan
            .pools
            .iter()
            .filter(|pool| pool.over == id && !self.follows_wishes());
        let mut keys = pools.flat_map(|pool| &pool.keys);
        let mut deck = keys
            .find_map(|key| self.all_pairs(id, key))
            .unwrap_or_default();
        self.rng.shuffle(&mut deck.cards);
        deck
    }

    fn all_pairs(&self, id: RepeatId, key: &[Expr]) -> Option<Deck> {
        let [Expr::Field(u), Expr::Field(v)] = *key else {
            return None;
        };
        let slot = |field| {
            self.shape[id]
                .body
                .iter()
                .position(|&node| node == Node::Field(field))
        };
        let [of_u, of_v] = [u, v].map(|field| self.early_range(field));
        let [height, width] =
            [of_u, of_v].map(|range| i32::try_from(range.most - range.least + 1).ok());
        let [height, width] = [height?, width?];
        if Int::from(height) * Int::from(width) > MAX_CARDS_PER_ROW * self.scope.rows[id].count {
            return None;
        }
        Some(Deck {
            slots: [(slot(u)?, of_u.least), (slot(v)?, of_v.least)],
            cards: (0..height)
                .flat_map(|y| (0..width).map(move |x| [y, x]))
                .collect(),
        })
    }
}
