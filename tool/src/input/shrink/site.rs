//! The places of values in an input.

use crate::input::expr::Int;
use crate::input::shape::{FieldId, Node, ROOT, RepeatId, Shape};
use crate::input::value::{Input, Value};

#[derive(Clone)]
pub struct Site {
    pub field: FieldId,
    pub value: Int,
    /// The index of each repeat's rows on the way to it, and then its own.
    pub path: Vec<usize>,
}

/// The sites of the fields that are `wanted`, in reading order.
pub fn all(shape: &Shape, input: &Input, wanted: &dyn Fn(FieldId) -> bool) -> Vec<Site> {
    fn gather(
        shape: &Shape,
        id: RepeatId,
        rows: &[Value],
        path: &[usize],
        wanted: &[bool],
        sites: &mut Vec<Site>,
    ) {
        for (index, (node, value)) in shape.repeats[id].body.iter().cycle().zip(rows).enumerate() {
            match (*node, value) {
                (Node::Field(field), &Value::Int(value)) if wanted[field] => sites.push(Site {
                    field,
                    value,
                    path: [path, &[index]].concat(),
                }),
                (Node::Repeat(inner), Value::Rows(rows))
                    if wanted[shape.repeats[inner].fields.clone()].contains(&true) =>
                {
                    gather(
                        shape,
                        inner,
                        rows,
                        &[path, &[index]].concat(),
                        wanted,
                        sites,
                    )
                }
                _ => {}
            }
        }
    }
    let mut sites = vec![];
    gather(
        shape,
        ROOT,
        input,
        &[],
        &Vec::from_iter((0..shape.fields.len()).map(wanted)),
        &mut sites,
    );
    sites
}

impl Site {
    /// The rows of the repeat that it is in, unless an edit has taken them away.
    pub fn rows<'v>(&self, input: &'v mut Input) -> Option<&'v mut Vec<Value>> {
        self.path[..self.path.len() - 1]
            .iter()
            .try_fold(input, |rows, &index| {
                if let Value::Rows(inner) = rows.get_mut(index)? {
                    Some(inner)
                } else {
                    None
                }
            })
    }

    pub fn index(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// Whether both are in the same rows.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.path[..self.path.len() - 1] == other.path[..other.path.len() - 1]
    }

    pub fn set(&self, input: &mut Input, value: Value) {
        if let Some(slot) = self.rows(input).and_then(|rows| rows.get_mut(self.index())) {
            *slot = value;
        }
    }

    /// What follows it in its row: for a length, the word.
    pub fn next(&self) -> Self {
        Self {
            path: [&self.path[..self.path.len() - 1], &[self.index() + 1]].concat(),
            ..*self
        }
    }
}
