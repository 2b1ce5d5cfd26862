//! A *site* is where one value stands in an input. A pass finds sites in the best input so far,
//! and then uses them to edit copies of that input.

use crate::input::shape::{FieldId, Input, Int, Node, RepeatId, Shape, Value};

#[derive(Clone, Debug)]
pub struct Site {
    pub field: FieldId,
    /// The value that stood here when the site was found.
    pub value: Int,
    /// The indices that lead from the whole input, through the nested repeats, to the innermost
    /// repeat that holds the value.
    pub path: Vec<usize>,
    /// The index of the value in the innermost repeat, whose rows lie end to end.
    pub index: usize,
}

impl Site {
    /// The rows of the repeat that holds this site, unless an edit has taken that repeat away.
    pub fn rows<'v>(&self, input: &'v mut Input) -> Option<&'v mut Vec<Value>> {
        self.path
            .iter()
            .try_fold(input, |rows, &index| match rows.get_mut(index)? {
                Value::Rows(inner) => Some(inner),
                _ => None,
            })
    }

    /// Writes `value` at this site, unless an edit has taken the site away.
    pub fn set(&self, input: &mut Input, value: Int) {
        self.replace(input, 0, Value::Int(value));
    }

    /// Replaces what stands `offset` places after this site, if the input still has that place.
    pub fn replace(&self, input: &mut Input, offset: usize, value: Value) {
        if let Some(rows) = self.rows(input)
            && let Some(slot) = rows.get_mut(self.index + offset)
        {
            *slot = value;
        }
    }
}

/// The sites of the `wanted` fields among `rows`, in reading order. `rows` are the rows of the
/// repeat `id`, to which `path` leads.
pub fn sites_in(
    shape: &Shape,
    wanted: &[FieldId],
    id: RepeatId,
    rows: &[Value],
    path: &[usize],
) -> Vec<Site> {
    let mut sites = vec![];
    if !wanted.iter().any(|field| shape[id].fields.contains(field)) {
        return sites;
    }
    for (index, (node, value)) in shape[id].body.iter().cycle().zip(rows).enumerate() {
        match (*node, value) {
            (Node::Field(field), &Value::Int(value)) if wanted.contains(&field) => {
                sites.push(Site {
                    field,
                    value,
                    path: path.to_vec(),
                    index,
                })
            }
            (Node::Repeat(inner), Value::Rows(rows)) => {
                sites.extend(sites_in(
                    shape,
                    wanted,
                    inner,
                    rows,
                    &[path, &[index]].concat(),
                ));
            }
            _ => {}
        }
    }
    sites
}
