//! The places of values in an input.

use crate::input::shape::{FieldId, Input, Int, Node, ROOT, Shape, Value};

#[derive(Clone, Debug)]
pub struct Site {
    pub field: FieldId,
    pub value: Int,
    /// The index of each repeat on the way to it, among the rows around that repeat.
    path: Vec<usize>,
    /// Its index among the rows of its own repeat.
    pub index: usize,
}

/// The sites of the fields that are wanted, in reading order.
pub fn all(shape: &Shape, input: &Input, is_wanted: impl Fn(FieldId) -> bool) -> Vec<Site> {
    let wanted_fields = shape.fields.map(is_wanted);
    let wanted_repeats = shape
        .repeats
        .map(|repeat| shape.fields_in(repeat).any(|field| wanted_fields[field]));
    let mut sites = vec![];
    let mut stack = vec![(ROOT, input, vec![])];
    while let Some((repeat, rows, path)) = stack.pop() {
        for (index, (node, value)) in shape[repeat].body.iter().cycle().zip(rows).enumerate() {
            match (*node, value) {
                (Node::Field(field), &Value::Int(value)) if wanted_fields[field] => {
                    sites.push(Site {
                        field,
                        value,
                        path: path.clone(),
                        index,
                    })
                }
                (Node::Repeat(inner), Value::Rows(rows)) if wanted_repeats[inner] => {
                    stack.push((inner, rows, [&path[..], &[index]].concat()))
                }
                _ => {}
            }
        }
    }
    sites.sort_by(|a, b| {
        a.path
            .iter()
            .chain([&a.index])
            .cmp(b.path.iter().chain([&b.index]))
    });
    sites
}

impl Site {
    /// The rows of the repeat that it is in, unless an edit has taken them away.
    pub fn rows<'v>(&self, input: &'v mut Input) -> Option<&'v mut Vec<Value>> {
        self.path
            .iter()
            .try_fold(input, |rows, &index| match rows.get_mut(index)? {
                Value::Rows(inner) => Some(inner),
                _ => None,
            })
    }

    /// Whether both are in the same rows.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.path == other.path
    }

    pub fn set(&self, input: &mut Input, value: Value) {
        if let Some(slot) = self.rows(input).and_then(|rows| rows.get_mut(self.index)) {
            *slot = value;
        }
    }

    /// What follows it in its row: for a word's length, its letters.
    pub fn next(&self) -> Self {
        Self {
            index: self.index + 1,
            ..self.clone()
        }
    }
}
