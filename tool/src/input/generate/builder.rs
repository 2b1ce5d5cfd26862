//! The state of one attempt at an input.

use super::aim::Aim;
use super::purpose::Analysis;
use super::small::Distributions;
use crate::input::rule::{Plan, Pool};
use crate::input::shape::{FieldId, Int, RepeatId, Scope, Shape, Table, Value};
use fastrand::Rng;

/// The most values, a word's letters included, that an input may have.
pub const MAX_VALUES: Int = 16_000_000;

/// How many rows may fail in an input, beside the allowance that each repeat brings.
const FIRST_PATIENCE: Int = 500;

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// No value of this field obeys the rules.
    Stuck(FieldId),
    /// This repeat would take the input past the limit.
    TooLarge(RepeatId),
    /// A rule that is checked only afterwards is broken.
    Invalid,
    Interrupted,
}

/// One of the keys of one of the plan's pools.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub pool: usize,
    pub index: usize,
    /// It is whole only at the end of a word.
    pub ends_word: bool,
}

#[derive(Debug)]
pub struct Builder<'a> {
    pub shape: &'a Shape,
    pub plan: &'a Plan,
    pub analysis: &'a Analysis,
    pub aim: Aim<'a>,
    pub rng: Rng,
    pub scope: Scope<'a>,
    /// For each field, the places among its options that are drawn from. A favourite is there
    /// several times.
    pub palettes: Table<FieldId, Vec<usize>>,
    pub distributions: Distributions,
    pub pools: Vec<Pool>,
    /// The keys that are whole with a field, or with the word that it is a letter of.
    pub keys: Table<FieldId, Vec<Key>>,
    /// The pools and hashes in the order in which they were taken, so that a row that fails can
    /// give its own back.
    pub taken: Vec<(usize, u64)>,
    /// The letters of a word that was chosen whole.
    pub word: Option<Vec<Value>>,
    /// The last tree, for the second of two arrays that hold its edges.
    pub tree: Vec<[Int; 2]>,
    /// How many more values it may have.
    pub budget: Int,
    /// How many more rows may fail.
    pub patience: Int,
    /// A row is being made again, and so its values are drawn at random.
    pub is_retrying: bool,
    /// A row is being made from a card, and takes no value but the card's.
    pub is_dealing: bool,
    /// How many values have been tried.
    pub work: u64,
}

impl<'a> Builder<'a> {
    pub fn new(
        shape: &'a Shape,
        plan: &'a Plan,
        analysis: &'a Analysis,
        aim: Aim<'a>,
        seed: u64,
    ) -> Self {
        let mut scope = Scope::new(shape);
        plan.sums.iter().for_each(|sum| scope.track(sum));
        let mut keys = shape.fields.map(|_| vec![]);
        for (pool, distinct) in plan.pools.iter().enumerate() {
            for (index, point) in distinct.points(shape).into_iter().enumerate() {
                keys[point.field].push(Key {
                    pool,
                    index,
                    ends_word: point.end.is_some(),
                });
            }
        }
        Self {
            shape,
            plan,
            analysis,
            aim,
            rng: Rng::with_seed(seed),
            scope,
            palettes: Table::default(),
            distributions: Distributions::default(),
            pools: plan.pools.iter().map(|_| Pool::default()).collect(),
            keys,
            taken: vec![],
            word: None,
            tree: vec![],
            budget: MAX_VALUES,
            patience: FIRST_PATIENCE,
            is_retrying: false,
            is_dealing: false,
            work: 0,
        }
    }

    pub fn follows_wishes(&self) -> bool {
        matches!(self.aim, Aim::Wishes)
    }
}
