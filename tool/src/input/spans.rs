//! The least and the greatest value that each field has had.

use super::shape::{FieldId, Input, Interval, ROOT, Scope, Shape, Step, walk};
use std::collections::BTreeMap;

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
        span.least = span.least.min(values.least);
        span.most = span.most.max(values.most);
    }

    pub fn extend(&mut self, other: &Self) {
        for (&field, &values) in &other.0 {
            self.include(field, values);
        }
    }

    /// How many bits the value that is furthest from zero has.
    pub fn bits(&self) -> u32 {
        let ends = self.0.values().flat_map(|span| [span.least, span.most]);
        ends.map(|end| u128::BITS - end.unsigned_abs().leading_zeros())
            .max()
            .unwrap_or(0)
    }

    pub(super) fn describe(&self, shape: &Shape) -> Vec<String> {
        let describe = |(&field, span): (&FieldId, &Interval)| {
            let name = shape.value_name(field);
            let [least, most] = [span.least, span.most].map(|end| shape.number(field, end));
            if least == most {
                format!("{name} = {most}")
            } else {
                format!("{name} from {least} to {most}")
            }
        };
        self.0.iter().map(describe).collect()
    }
}
