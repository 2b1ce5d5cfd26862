//! The ids of fields and repeats, and tables that only their own kind of id can index.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

/// Names a field of a shape. Ids follow the reading order, so a lower one is read earlier.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId(usize);

/// Names a repeat of a shape. A repeat's id is lower than those of the repeats inside it.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct RepeatId(usize);

/// The whole input, as a repeat of one row.
pub const ROOT: RepeatId = RepeatId(0);

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Id for FieldId {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

impl Id for RepeatId {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

/// A vector with one item for each id. A field's id cannot index a table of repeats by mistake.
#[derive(Clone, Debug)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Makes another table with the same ids, by calling `item` on each id.
    pub fn map<U>(&self, item: impl FnMut(I) -> U) -> Table<I, U> {
        Table(self.ids().map(item).collect(), PhantomData)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(vec![], PhantomData)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
