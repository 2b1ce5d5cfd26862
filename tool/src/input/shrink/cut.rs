//! The one edit behind every drop: a size falls, each array of that size loses some rows, and the
//! labels that point into those arrays close up.
//!
//! A *label* is a value that names a position, as a vertex does or the L of a query. Cutting the
//! second of N = 4 elements makes N = 3, and turns a query on element 4 into one on element 3.

use super::site::Site;
use crate::input::generate::Generator;
use crate::input::roles::Role;
use crate::input::rule::Forest;
use crate::input::shape::{FieldId, Input, Int, Node, Op, RepeatId, Value};
use std::ops::Range;

/// A cut reaches only this many positions. No array is longer, and a size such as 10^9 has too many
/// labels to renumber.
pub const MAX_SIZE: Int = 1 << 24;

#[derive(Debug)]
pub struct Cut<'a> {
    pub generator: &'a Generator,
    /// The site of the size that falls.
    pub site: &'a Site,
    /// The rows that each array of that size loses.
    pub rows: Range<usize>,
    /// The rows that an array of that size loses if it is inside another, as in an N by N grid.
    pub columns: Range<usize>,
    pub labels: Labels,
}

/// What a cut does to labels. The rules do not say whether a value up to N really is a label, so
/// the shrinker tries each treatment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labels {
    /// Labels are left as they are, like any other value.
    Stay,
    /// Labels are positions in the cut arrays, so those after the cut move down.
    Follow,
    /// The labels that the cut rows of this array hold disappear. Cutting the edge (2, 5) merges
    /// vertex 5 into vertex 2, and cutting the 3 from a permutation moves 4 and above down.
    GoWithRowsOf(RepeatId),
}

/// A repeat's number of rows, as `rows_each × size - skipped`.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub size: FieldId,
    rows_each: usize,
    /// How many of the first labels have no row. The parents `P_2 … P_N` skip one.
    skipped: usize,
}

impl Length {
    /// Returns `None` for a repeat whose number of rows has another form, such as 2^N.
    pub fn of(generator: &Generator, repeat: RepeatId) -> Option<Self> {
        let Generator { shape, plan, .. } = generator;
        // With the rule `|S| = N`, it is N that counts the letters of S.
        let tied = shape[repeat]
            .word
            .and_then(|word| plan.domains[word].tied_to());
        let count = tied.unwrap_or(&shape[repeat].count);
        let size = shape.point(count).field;
        let (factor @ 1.., rest) = count.linear_in(&size.into())? else {
            return None;
        };
        Some(Self {
            size,
            rows_each: factor.try_into().ok()?,
            skipped: rest.op(Op::Min, 0).constant().unwrap_or(0).unsigned_abs() as usize,
        })
    }
}

/// The fields whose values are labels up to `size`, as the ends of edges are for N.
pub fn label_fields(generator: &Generator, size: FieldId) -> Vec<FieldId> {
    let sizes = &generator.roles.points_into;
    sizes
        .ids()
        .filter(|&field| sizes[field] == Some(size))
        .collect()
}

/// The size that the first label in a row of `array` points into: N, for an array of M edges.
pub fn labelled_size(
    Generator { shape, roles, .. }: &Generator,
    array: RepeatId,
) -> Option<FieldId> {
    shape
        .columns(array)
        .find_map(|field| roles.points_into[field])
}

/// How a cut renumbers the labels that point into one size. Labels count from 0 here. The default
/// renumbers nothing.
#[derive(Debug, Default)]
struct Relabelling {
    size: Option<FieldId>,
    /// The fields that hold such labels.
    fields: Vec<FieldId>,
    is_gone: Vec<bool>,
    /// The new number of each old label.
    becomes: Vec<usize>,
}

impl Cut<'_> {
    /// Edits the row that holds the size, which is the whole input or one test case.
    pub fn apply(&self, input: &mut Input) {
        let Site {
            field,
            value,
            index,
            ..
        } = *self.site;
        let within = self.generator.shape[field].within;
        let body = &self.generator.shape[within].body;
        let rows = self.site.rows(input);
        let Some(row) = rows.and_then(|rows| rows.chunks_mut(body.len()).nth(index / body.len()))
        else {
            return;
        };
        let relabelling = match self.labels {
            Labels::Stay => Relabelling::default(),
            Labels::Follow => {
                let count = value.min(MAX_SIZE) as usize;
                let is_gone = (0..count).map(|label| self.rows.contains(&label)).collect();
                self.relabelling(field, Forest::new(count), is_gone)
            }
            Labels::GoWithRowsOf(array) => self.contract(body, row, array).unwrap_or_default(),
        };
        self.edit(within, row, &relabelling, &self.rows);
    }

    /// Numbers the labels that remain. A label that is `merged` with an earlier one gets that one's
    /// number, and a label that is gone gets the number of the one before it.
    fn relabelling(
        &self,
        size: FieldId,
        mut merged: Forest,
        mut is_gone: Vec<bool>,
    ) -> Relabelling {
        let mut becomes = vec![];
        let mut kept = 0usize;
        for (label, is_gone) in is_gone.iter_mut().enumerate() {
            let leader = merged.leader(label);
            *is_gone |= leader != label;
            kept += usize::from(!*is_gone);
            becomes.push(*becomes.get(leader).unwrap_or(&kept.saturating_sub(1)));
        }
        Relabelling {
            size: Some(size),
            fields: label_fields(self.generator, size),
            is_gone,
            becomes,
        }
    }

    /// Whether the labels of a field start at 0 or at 1.
    fn first_label(&self, field: FieldId) -> Int {
        self.generator.plan.domains[field].range.least.clamp(0, 1)
    }

    /// The relabelling for [`Labels::GoWithRowsOf`]. `row`, whose nodes are `body`, has to hold
    /// both `array` and the size that the array's labels point into.
    fn contract(&self, body: &[Node], row: &[Value], array: RepeatId) -> Option<Relabelling> {
        let Generator { shape, roles, .. } = self.generator;
        let size = labelled_size(self.generator, array)?;
        let mut ends = label_fields(self.generator, size);
        ends.retain(|&field| shape[field].within == array);
        let Value::Rows(rows) = value_of(Node::Repeat(array), body, row)? else {
            return None;
        };
        let &Value::Int(count @ 0..=MAX_SIZE) = value_of(Node::Field(size), body, row)? else {
            return None;
        };
        let mut merged = Forest::new(count as usize);
        let mut is_gone = vec![false; count as usize];
        let body = &shape[array].body;
        for (row, index) in rows
            .chunks(body.len())
            .skip(self.rows.start)
            .zip(self.rows.clone())
        {
            let mut labels = vec![];
            for &end in &ends {
                if let Value::Int(label) = value_of(Node::Field(end), body, row)? {
                    labels.extend(usize::try_from(
                        label.saturating_sub(self.first_label(ends[0])),
                    ));
                }
            }
            // In an array of parents, the other end of each edge is the row's own vertex.
            if roles[ends[0]] == Role::Parent {
                labels.push(index + 1);
            }
            labels.retain(|&label| label < is_gone.len());
            match labels[..] {
                [u, v, ..] => drop(merged.join([u, v])),
                [only] if ends.len() == 1 => is_gone[only] = true,
                _ => {}
            }
        }
        Some(self.relabelling(size, merged, is_gone))
    }

    /// Lowers the sizes, renumbers the labels and shortens the arrays in the rows of the repeat
    /// `id`. `lost` are the rows that an array of the cut's size loses at this depth.
    fn edit(&self, id: RepeatId, rows: &mut [Value], new: &Relabelling, lost: &Range<usize>) {
        for (&node, value) in self.generator.shape[id].body.iter().cycle().zip(rows) {
            match (node, value) {
                (Node::Field(field), Value::Int(value)) => {
                    if field == self.site.field {
                        *value -= self.rows.len() as Int;
                    } else if new.size == Some(field) {
                        *value -= new.is_gone.iter().filter(|is_gone| **is_gone).count() as Int;
                    } else if new.fields.contains(&field)
                        && let first = self.first_label(field)
                        && let Ok(label) = usize::try_from(value.saturating_sub(first))
                        && let Some(&label) = new.becomes.get(label)
                    {
                        *value = first + label as Int;
                    }
                }
                (Node::Repeat(inner), Value::Rows(rows)) => {
                    let mut lost_inside = lost;
                    if let Some(length) = Length::of(self.generator, inner) {
                        self.remove_rows(inner, length, rows, new, lost);
                        if length.size == self.site.field {
                            lost_inside = &self.columns;
                        }
                    }
                    self.edit(inner, rows, new, lost_inside);
                }
                _ => {}
            }
        }
    }

    /// Removes the rows that the cut takes from one array. When an edge is contracted, an array of
    /// edges loses the rows in `lost`, but an array of vertices loses the vertex that is gone.
    fn remove_rows(
        &self,
        id: RepeatId,
        length: Length,
        rows: &mut Vec<Value>,
        new: &Relabelling,
        lost: &Range<usize>,
    ) {
        let shape = &self.generator.shape;
        let is_like_edges = matches!(self.labels, Labels::GoWithRowsOf(array) if shape[array].count == shape[id].count);
        let mut index = 0;
        rows.retain(|_| {
            let position = index / shape[id].body.len() / length.rows_each;
            index += 1;
            if new.size == Some(length.size) && !is_like_edges {
                new.is_gone.get(position.saturating_add(length.skipped)) != Some(&true)
            } else {
                length.size != self.site.field || !lost.contains(&position)
            }
        });
    }
}

/// The value that `node` has in a row whose nodes are `body`.
fn value_of<'v>(node: Node, body: &[Node], row: &'v [Value]) -> Option<&'v Value> {
    row.get(body.iter().position(|&other| other == node)?)
}
