//! Values that have to differ from row to row, and a record of those that have been used.
//!
//! The checker and the generator share this, so they agree on what a duplicate is. `distinct` has
//! what the rule means for the plan.

use crate::input::shape::{Expr, Point, RepeatId, Scope, Shape, hash};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The rule that no key has the same value twice within the repeat `over`. A key is a tuple of
/// formulas: `(A_i)` for distinct elements, and `(u_i, v_i)` for distinct edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Distinct {
    /// The keys that draw on one pool of values. "All of the A_i and B_i differ" has two.
    pub keys: Vec<Vec<Expr>>,
    /// Whether (u, v) counts as the same value as (v, u), as for undirected edges.
    pub is_unordered: bool,
    /// Whether only different keys must differ. Under `A_i ≠ B_j`, two of the A may be equal.
    pub may_repeat: bool,
    /// How often one value may occur. That is 1, or 3 for "every vertex has degree at most 3".
    pub times: u32,
    pub over: RepeatId,
}

/// The values that the keys of one [`Distinct`] rule have had so far, by their hashes.
#[derive(Debug, Default)]
pub struct Pool(HashMap<u64, Taken, BuildHasherDefault<Unchanged>>);

#[derive(Debug)]
struct Taken {
    /// The index in [`Distinct::keys`] of the first key that had this value.
    key: u32,
    times: u32,
}

/// A hasher that passes a `u64` through, since the keys of a [`Pool`] are hashes already.
#[derive(Debug, Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only a u64 is hashed")
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Distinct {
    /// The plain rule that one key never repeats.
    pub fn of(key: Vec<Expr>, over: RepeatId) -> Self {
        Self {
            keys: vec![key],
            is_unordered: false,
            may_repeat: false,
            times: 1,
            over,
        }
    }

    /// For each key, the moment at which all its parts have been read.
    pub fn points(&self, shape: &Shape) -> Vec<Point> {
        let point = |key: &Vec<Expr>| {
            key.iter()
                .map(|part| shape.point(part))
                .max()
                .unwrap_or_default()
        };
        self.keys.iter().map(point).collect()
    }

    /// The hash of the current value of the key with this index. For an unordered key, the hashes
    /// of the parts are added, so that their order does not matter. Each part is mixed twice: after
    /// one round, a complete graph on 400 vertices has two edges with the same sum.
    pub fn hash(&self, key: usize, scope: &Scope) -> u64 {
        let parts = self.keys[key]
            .iter()
            .map(|part| scope.eval(part).unwrap_or(0));
        if self.is_unordered {
            parts
                .map(|part| hash([hash([part])]) as u64)
                .fold(0, u64::wrapping_add)
        } else {
            hash(parts) as u64
        }
    }
}

impl Pool {
    /// Whether the rule allows the key with this index to have the value with this hash.
    pub fn is_free(&self, rule: &Distinct, key: usize, hash: u64) -> bool {
        self.0.get(&hash).is_none_or(|taken| {
            taken.times < rule.times || (rule.may_repeat && taken.key == key as u32)
        })
    }

    pub fn take(&mut self, key: usize, hash: u64) {
        self.0
            .entry(hash)
            .or_insert(Taken {
                key: key as u32,
                times: 0,
            })
            .times += 1;
    }

    /// Undoes one [`Self::take`], for a row that is discarded.
    pub fn give_back(&mut self, hash: u64) {
        if let Some(mut taken) = self.0.remove(&hash)
            && taken.times > 1
        {
            taken.times -= 1;
            self.0.insert(hash, taken);
        }
    }
}
