//! Keys that have to differ, and the ones that have been taken.

use crate::input::shape::{Expr, Point, RepeatId, Scope, Shape, hash};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// No key occurs twice in one run of a repeat, or more often than is allowed.
#[derive(Clone, Debug, PartialEq)]
pub struct Distinct {
    /// Each is a tuple of values. Several share one pool, as when no A equals any A or B.
    pub keys: Vec<Vec<Expr>>,
    /// (u, v) is the same as (v, u).
    pub is_unordered: bool,
    /// A key may repeat itself, and only not another one, as when no A equals any B.
    pub may_repeat: bool,
    /// How often a value may occur, as a vertex may among the ends of edges.
    pub times: u32,
    pub over: RepeatId,
}

/// The values that keys have had, by their hashes.
#[derive(Debug, Default)]
pub struct Pool(HashMap<u64, Taken, BuildHasherDefault<Unchanged>>);

#[derive(Debug)]
struct Taken {
    /// The place among the keys of the first to have it.
    key: u32,
    times: u32,
}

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
            times: 1,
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
        let allows = |taken: &Taken| {
            taken.times < rule.times || (rule.may_repeat && taken.key == key as u32)
        };
        self.0.get(&hash).is_none_or(allows)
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

    pub fn give_back(&mut self, hash: u64) {
        if let Some(taken) = self.0.remove(&hash).filter(|taken| taken.times > 1) {
            self.0.insert(
                hash,
                Taken {
                    times: taken.times - 1,
                    ..taken
                },
            );
        }
    }
}
