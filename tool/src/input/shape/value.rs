//! An input as values.

use super::expr::Int;
use super::ids::{FieldId, RepeatId};
use super::scope::Scope;
use super::tree::{Node, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// It belongs to a branch that was not taken.
    Absent,
    Int(Int),
    /// A repeat's rows, end to end. Each has a value for each node of the repeat's body.
    Rows(Vec<Value>),
}

/// The one row of the root.
pub type Input = Vec<Value>;

/// What [`walk`] meets.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A row after the first begins.
    Next(RepeatId),
    Value(FieldId, Int),
    Leave(RepeatId),
}

/// Visits an input in reading order, with the values so far in `scope`, until `visit`
/// returns false.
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

/// A field's values among the rows of a repeat: a line for each run of the field's own repeat.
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
            Value::Int(value) => own.extend((node == Node::Field(field)).then_some(value)),
            Value::Rows(rows) => match node {
                Node::Repeat(inner) if shape[inner].fields.contains(&field) => {
                    lines.extend(cells(shape, inner, rows, field))
                }
                _ => {}
            },
            Value::Absent => {}
        }
    }
    if shape[field].within == id {
        lines.push(own);
    }
    lines
}
