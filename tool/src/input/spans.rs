//! The least and the greatest value that each field has had in some inputs.
//!
//! A stress test that passes reports them, as in "n from 1 to 20", to show what it has covered.

use super::shape::{FieldId, Input, Int, Interval, ROOT, Scope, Shape, Step, walk};
use std::collections::BTreeMap;

/// The range of each number and each word's length. Letters are left out.
#[derive(Debug, Default)]
pub struct Spans(BTreeMap<FieldId, Interval>);

impl Spans {
    pub fn of(shape: &Shape, input: &Input) -> Self {
        let mut spans = Self::default();
        walk(&mut Scope::new(shape), ROOT, input, &mut |_, step| {
            if let Step::Value(field, value) = step
                && !shape.is_letter(field)
            {
                spans.include(field, Interval::new(value, value));
            }
            true
        });
        spans
    }

    fn include(&mut self, field: FieldId, values: Interval) {
        let span = self.0.entry(field).or_insert(values);
        *span = span.hull(values);
    }

    pub fn extend(&mut self, other: &Self) {
        for (&field, &values) in &other.0 {
            self.include(field, values);
        }
    }

    /// How far from zero each field has been, the furthest first.
    pub(super) fn magnitudes(&self) -> Vec<(FieldId, Int)> {
        let all = self
            .0
            .iter()
            .map(|(&field, span)| (field, span.most.max(span.least.saturating_neg())));
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|&(_, magnitude)| -magnitude);
        all
    }

    /// A phrase for each field, such as `k = 3` or `n from 1 to 20`.
    pub(super) fn describe(&self, shape: &Shape) -> Vec<String> {
        let mut phrases = vec![];
        for (&field, span) in &self.0 {
            let name = shape.value_name(field);
            let [least, most] = [span.least, span.most].map(|end| shape.number(field, end));
            phrases.push(if least == most {
                format!("{name} = {most}")
            } else {
                format!("{name} from {least} to {most}")
            });
        }
        phrases
    }
}
