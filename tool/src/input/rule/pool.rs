//! Keys that have to differ, and the ones that have been taken.

use crate::input::shape::{Expr, Point, RepeatId, Scope, Shape, hash};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// No key occurs twice in one run of a repeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Distinct {
    /// Each is a tuple of values. Several share one pool, as when no A equals any A or B.
    pub keys: Vec<Vec<Expr>>,
    /// (u, v) is the same as (v, u).
    pub is_unordered: bool,
    /// A key may repeat itself, and only not another one, as when no A equals any B.
    pub may_repeat: bool,
    pub over: RepeatId,
}

/// The hash of each value that a key has had, with that key's place among the keys.
#[derive(Debug, Default)]
pub struct Pool(HashMap<u64, usize, BuildHasherDefault<Unchanged>>);

/// The hasher for what is a hash already.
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
    pub fn of(key: Vec<Expr>, over: RepeatId) -> Self {
        Self {
            keys: vec![key],
            is_unordered: false,
            may_repeat: false,
            over,
        }
    }

    /// The moment at which each key is whole.
    pub fn points(&self, shape: &Shape) -> Vec<Point> {
        let point = |key: &Vec<Expr>| {
            key.iter()
                .map(|part| shape.point(part))
                .max()
                .unwrap_or_default()
        };
        self.keys.iter().map(point).collect()
    }

    pub fn hash(&self, key: usize, scope: &Scope) -> u64 {
        let parts = self.keys[key]
            .iter()
            .map(|part| scope.eval(part).unwrap_or(0));
        if self.is_unordered {
            parts
                .map(|part| hash([part]) as u64)
                .fold(0, u64::wrapping_add)
        } else {
            hash(parts) as u64
        }
    }
}

impl Pool {
    pub fn is_free(&self, rule: &Distinct, key: usize, hash: u64) -> bool {
        self.0
            .get(&hash)
            .is_none_or(|&owner| rule.may_repeat && owner == key)
    }

    /// Returns whether it was not there before.
    pub fn take(&mut self, key: usize, hash: u64) -> bool {
        self.0.insert(hash, key).is_none()
    }

    pub fn give_back(&mut self, hash: u64) {
        self.0.remove(&hash);
    }
}
