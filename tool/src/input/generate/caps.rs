//! Keeps single fields small, for a reference that is too slow on their larger values.

use crate::input::shape::{FieldId, Int, Interval};
use std::collections::BTreeMap;

/// For some fields, how far from zero their values should stay. A cap yields to the rules: under
/// `100 ≤ N`, a cap of 3 gives 100.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caps(pub(in crate::input) BTreeMap<FieldId, Int>);

impl Caps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These caps, with each of the others that is lower.
    pub fn and(mut self, others: &Self) -> Self {
        for (&field, &cap) in &others.0 {
            let own = self.0.entry(field).or_insert(cap);
            *own = cap.min(*own);
        }
        self
    }

    /// The part of a range that is within a field's cap, or else the end that is nearest to it.
    pub(super) fn narrow(&self, field: FieldId, range: Interval) -> Interval {
        match self.0.get(&field) {
            Some(&cap) if range.least <= range.most => Interval::new(
                (-cap).clamp(range.least, range.most),
                cap.clamp(range.least, range.most),
            ),
            _ => range,
        }
    }
}
