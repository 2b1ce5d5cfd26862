//! Keeps apart the values that a rule says are distinct.
//!
//! A *key* is what has to differ between rows: a number, a pair such as `(u_i, v_i)`, or a word.
//! Each key that is taken goes into a log, so that a row that fails can give its own keys back.

use crate::input::rule::{Distinct, Plan, Pool};
use crate::input::shape::{Point, RepeatId, Scope, Shape};

#[derive(Debug, Default)]
pub struct TakenKeys<'a> {
    keys: Vec<PooledKey<'a>>,
    /// For each of the plan's rules of distinctness, the hashes of the keys that are taken.
    pools: Vec<Pool>,
    /// The pool and the hash of each taken key, oldest first.
    log: Vec<(usize, u64)>,
}

/// One of the keys of a rule. "All A_i and B_i are distinct" has two, which share a pool.
#[derive(Debug)]
struct PooledKey<'a> {
    rule: &'a Distinct,
    /// The index of this key among the keys of `rule`.
    index: usize,
    pool: usize,
    /// The moment at which the key is complete: for the pair `(u, v)`, just after `v`.
    point: Point,
}

impl<'a> TakenKeys<'a> {
    pub fn new(shape: &Shape, plan: &'a Plan) -> Self {
        let mut taken = Self::default();
        for (pool, rule) in plan.pools.iter().enumerate() {
            taken.pools.push(Pool::default());
            for (index, point) in rule.points(shape).into_iter().enumerate() {
                taken.keys.push(PooledKey {
                    rule,
                    index,
                    pool,
                    point,
                });
            }
        }
        taken
    }

    /// Frees the keys that have to differ only within one run of `repeat`. Each test case may use
    /// the edge (1, 2) again.
    pub fn enter(&mut self, repeat: RepeatId) {
        for key in &self.keys {
            if key.rule.over == repeat {
                self.pools[key.pool] = Pool::default();
            }
        }
    }

    pub fn has_key_at(&self, point: Point) -> bool {
        self.keys.iter().any(|key| key.point == point)
    }

    /// Whether the keys that the values in `scope` complete at `point` are all still free.
    pub fn are_free(&self, point: Point, scope: &Scope) -> bool {
        let mut keys = self.keys.iter().filter(|key| key.point == point);
        keys.all(|key| {
            let hash = key.rule.hash(key.index, scope);
            self.pools[key.pool].is_free(key.rule, key.index, hash)
        })
    }

    /// Takes the keys that the values in `scope` complete at `point`.
    pub fn take(&mut self, point: Point, scope: &Scope) {
        for key in &self.keys {
            if key.point == point {
                let hash = key.rule.hash(key.index, scope);
                self.pools[key.pool].take(key.index, hash);
                self.log.push((key.pool, hash));
            }
        }
    }

    /// How many keys have been taken so far.
    pub fn count(&self) -> usize {
        self.log.len()
    }

    /// Gives back every key but the first `count` that were taken.
    pub fn truncate(&mut self, count: usize) {
        for (pool, hash) in self.log.drain(count..) {
            self.pools[pool].give_back(hash);
        }
    }
}
