//! The values that each field has in a problem's examples.

use super::rule::Example;
use super::shape::{FieldId, Int, ROOT, Scope, Shape, Step, Table, walk};
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Observed {
    /// For each field, its values in each run of its repeat: one list for each array, or each word.
    pub runs: Table<FieldId, Vec<Vec<Int>>>,
}

impl Observed {
    pub fn new(shape: &Shape, examples: &[Example]) -> Self {
        let mut runs = shape.fields.map(|_| vec![]);
        for example in examples {
            walk(
                &mut Scope::new(shape),
                ROOT,
                &example.input,
                &mut |scope, step| {
                    if let Step::Leave(repeat) = step {
                        for field in shape.columns(repeat) {
                            runs[field].push(scope.columns[field].clone());
                        }
                    }
                    true
                },
            );
        }
        Self { runs }
    }

    pub fn values(&self, field: FieldId) -> Vec<Int> {
        self.runs[field].concat()
    }

    pub fn different_values(&self, field: FieldId) -> BTreeSet<Int> {
        BTreeSet::from_iter(self.values(field))
    }

    /// How many values follow another in the same array. `3 1 2` and `5 4` have three.
    pub fn neighbours(&self, field: FieldId) -> usize {
        self.runs[field]
            .iter()
            .map(|run| run.len().saturating_sub(1))
            .sum()
    }
}
