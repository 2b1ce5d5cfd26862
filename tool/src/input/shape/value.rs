//! An input as a tree of values that mirrors its shape, and the ways to go through one.

use super::expr::Int;
use super::ids::{FieldId, RepeatId};
use super::scope::Scope;
use super::tree::{Node, Shape};

/// What an input has for one field or one repeat in one row.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing was read, since the field or the repeat is in a branch that this row did not take.
    Absent,
    Int(Int),
    /// A repeat's rows, end to end: the pairs (1, 2) and (3, 4) are the values 1, 2, 3, 4. Each row
    /// has one value for each node of the repeat's body.
    Rows(Vec<Value>),
}

/// A whole input, which is the one row of the root repeat.
pub type Input = Vec<Value>;

/// An event that [`walk`] reports as it goes through an input.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A row after the first begins.
    Next(RepeatId),
    Value(FieldId, Int),
    Leave(RepeatId),
}

/// Visits a repeat's rows in reading order, with the values so far in `scope`. Once `visit` has
/// returned false, the walk ends with that row and returns false too.
pub fn walk(
    scope: &mut Scope,
    id: RepeatId,
    rows: &[Value],
    visit: &mut dyn FnMut(&Scope, Step) -> bool,
) -> bool {
    let body = &scope.shape[id].body;
    scope.enter(id, (rows.len() / body.len()) as Int);
    for row in rows.chunks(body.len()) {
        scope.rows[id].index += 1;
        let mut goes_on = scope.rows[id].index == 1 || visit(scope, Step::Next(id));
        for (node, value) in body.iter().zip(row) {
            goes_on &= match (*node, value) {
                (Node::Field(field), Value::Int(value)) => {
                    scope.push(field, *value);
                    visit(scope, Step::Value(field, *value))
                }
                (Node::Repeat(inner), Value::Rows(rows)) => walk(scope, inner, rows, visit),
                _ => true,
            };
        }
        if !goes_on {
            return false;
        }
    }
    visit(scope, Step::Leave(id))
}

/// A field's values within the rows of the repeat `id`, for editing. They come as one line for each
/// run of the field's innermost repeat, so a grid gives its lines and a flat array gives one.
pub fn cells<'v>(
    shape: &Shape,
    id: RepeatId,
    rows: &'v mut [Value],
    field: FieldId,
) -> Vec<Vec<&'v mut Int>> {
    let mut lines = vec![];
    let mut own = vec![];
    for (&node, value) in shape[id].body.iter().cycle().zip(rows) {
        match value {
            Value::Int(value) if node == Node::Field(field) => own.push(value),
            Value::Rows(rows) => {
                if let Node::Repeat(inner) = node
                    && shape[inner].fields.contains(&field)
                {
                    lines.extend(cells(shape, inner, rows, field));
                }
            }
            _ => {}
        }
    }
    if shape[field].within == id {
        lines.push(own);
    }
    lines
}
