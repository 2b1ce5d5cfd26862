//! Drops test cases, queries, rows, columns, elements and vertices.
//!
//! All are one edit: a size falls, each array of that size loses some rows, and the labels
//! that point into them close up.

use super::site::Site;
use super::{Shrinker, halves};
use crate::input::Model;
use crate::input::expr::{Expr, Int, Op};
use crate::input::rules::fact::leader;
use crate::input::shape::{FieldId, Kind, Node, RepeatId};
use crate::input::value::Value;
use anyhow::Result;
use std::ops::Range;

/// Up to this side, a square also loses each column with each row.
const SMALL_SQUARE: Int = 12;

#[derive(Clone, Copy, PartialEq)]
enum Labels {
    /// They are values, which stay as they are.
    Stay,
    /// They are positions in the arrays.
    Follow,
    /// Those in the dropped rows go: an edge is contracted, or a permutation loses a value.
    GoWithRows,
}

/// The loss of some rows from the arrays of one size.
struct Cut<'a> {
    model: &'a Model,
    size: FieldId,
    rows: Range<usize>,
    /// The same, for an array inside an array of that size.
    columns: Range<usize>,
    /// The size that labels refer to, and for each label from 0 what it becomes.
    labelled: Option<(FieldId, Vec<usize>)>,
    /// The labels that go, with their rows in the arrays of that size.
    gone: Vec<bool>,
    /// The array whose rows say which labels go.
    pivot: Option<RepeatId>,
}

impl Shrinker<'_> {
    pub(super) fn drop_rows(&mut self) -> Result<bool> {
        let (Model { shape, rules, .. }, mut changed) = (self.model, false);
        let is_labelled = |size| {
            (size..shape.fields.len()).any(|field| rules.plan.labels(shape, field) == Some(size))
        };
        for size in (0..shape.fields.len()).filter(|&size| {
            (shape.is_count(size) || is_labelled(size)) && rules.plan.domains[size].words.is_none()
        }) {
            let (mut sites, mut index) = (self.sites(|field| field == size), 0);
            while let Some(site) = sites.get(index).cloned() {
                if tied(self.model, size).is_none() && self.drop_from(site, is_labelled(size))? {
                    (sites, changed) = (self.sites(|field| field == size), true);
                }
                index += 1;
            }
        }
        Ok(changed)
    }

    fn drop_from(&mut self, mut site: Site, is_labelled: bool) -> Result<bool> {
        let (model, original) = (self.model, site.value);
        let shape = &model.shape;
        let arrays =
            Vec::from_iter((0..shape.repeats.len()).filter(|&repeat| {
                size_of(model, repeat).is_some_and(|(size, _)| size == site.field)
            }));
        let pivot = arrays
            .iter()
            .copied()
            .find(|&repeat| !label_columns(model, repeat).is_empty());
        let is_square = arrays
            .iter()
            .any(|&repeat| arrays.contains(&shape.repeats[repeat].within));
        let ways = [
            (Labels::Follow, is_labelled),
            (Labels::GoWithRows, pivot.is_some()),
            (Labels::Stay, true),
        ];
        // A size with no array, such as a modulus, may be huge.
        for length in halves(original.min(1 << 24)).map(|length| length as usize) {
            let mut start = 0;
            while start + length <= site.value.min(1 << 24) as usize {
                let other_columns = (0..site.value as usize).take(
                    if is_square && length == 1 && site.value <= SMALL_SQUARE {
                        usize::MAX
                    } else {
                        0
                    },
                );
                let edits = ways
                    .iter()
                    .filter(|(_, applies)| *applies)
                    .map(|&(labels, _)| (labels, start))
                    .chain(other_columns.map(|column| (Labels::Stay, column)));
                let mut dropped = false;
                for (labels, column) in edits {
                    let mut cut = Cut {
                        model,
                        size: site.field,
                        rows: start..start + length,
                        columns: column..column + length,
                        labelled: None,
                        gone: vec![],
                        pivot: None,
                    };
                    dropped =
                        dropped || self.attempt(|input| cut.apply(input, &site, labels, pivot))?;
                }
                if dropped {
                    site.value -= length as Int;
                } else if arrays.is_empty() && start >= 8 * length {
                    break;
                } else {
                    start += length;
                }
            }
        }
        Ok(site.value < original)
    }
}

/// The size that a word's length has to equal.
fn tied(model: &Model, length: FieldId) -> Option<&Expr> {
    let domain = &model.rules.plan.domains[length];
    let equal = domain.lower.iter().find(|low| {
        low.value.constant().is_none() && domain.upper.iter().any(|high| high.value == low.value)
    });
    equal
        .filter(|_| model.shape.fields[length].kind == Kind::Length)
        .map(|limit| &limit.value)
}

/// The field that a repeat's length grows with, and the rest of that length.
fn size_of(model: &Model, repeat: RepeatId) -> Option<(FieldId, (Int, Expr))> {
    let count = &model.shape.repeats[repeat].count;
    let count = count
        .as_offset()
        .and_then(|(length, _)| tied(model, length))
        .unwrap_or(count);
    let size = count.point(&model.shape).field;
    Some((
        size,
        count.linear_in(size).filter(|(factor, _)| *factor > 0)?,
    ))
}

/// The slots in a repeat's rows of the labels that point into one size, and that size.
fn label_columns(model: &Model, repeat: RepeatId) -> Vec<(usize, FieldId, FieldId)> {
    let column = |(slot, node): (usize, &Node)| {
        if let Node::Field(field) = *node {
            Some((slot, field, model.rules.plan.labels(&model.shape, field)?))
        } else {
            None
        }
    };
    let mut columns: Vec<_> = model.shape.repeats[repeat]
        .body
        .iter()
        .enumerate()
        .filter_map(column)
        .collect();
    let size = columns.first().map(|&(.., size)| size);
    columns.retain(|&(.., own)| Some(own) == size);
    columns
}

impl Cut<'_> {
    fn first_label(&self, field: FieldId) -> Int {
        self.model.rules.plan.domains[field].range[0].clamp(0, 1)
    }

    fn apply(
        &mut self,
        input: &mut Vec<Value>,
        site: &Site,
        labels: Labels,
        pivot: Option<RepeatId>,
    ) {
        let within = self.model.shape.fields[self.size].within;
        let body = &self.model.shape.repeats[within].body;
        let start = site.index() - site.index() % body.len();
        let Some(row) = site
            .rows(input)
            .and_then(|rows| rows.get_mut(start..start + body.len()))
        else {
            return;
        };
        match labels {
            Labels::Stay => {}
            Labels::Follow => self.merge(
                self.size,
                site.value.min(1 << 24) as usize,
                |leaders, rows| rows.for_each(|label| leaders[label] = usize::MAX),
            ),
            Labels::GoWithRows => drop(pivot.and_then(|pivot| self.contract(body, row, pivot))),
        }
        self.edit(within, row, false);
    }

    /// Works out what each of `count` labels becomes. `join` says which go: into another
    /// label, or into none.
    fn merge(
        &mut self,
        size: FieldId,
        count: usize,
        join: impl FnOnce(&mut [usize], Range<usize>),
    ) {
        let mut leaders: Vec<_> = (0..count).collect();
        join(
            &mut leaders,
            self.rows.start.min(count)..self.rows.end.min(count),
        );
        self.gone = leaders
            .iter()
            .enumerate()
            .map(|(label, &leader)| leader != label)
            .collect();
        let mut becomes: Vec<usize> = vec![];
        let mut kept = 0usize;
        for (label, &leader) in leaders.iter().enumerate() {
            kept += usize::from(leader == label);
            becomes.push(if leader < label {
                becomes[leader]
            } else {
                kept.saturating_sub(1)
            });
        }
        self.labelled = Some((size, becomes));
    }

    fn contract(&mut self, body: &[Node], row: &[Value], pivot: RepeatId) -> Option<()> {
        let (model, columns) = (self.model, label_columns(self.model, pivot));
        let value = |node| {
            body.iter()
                .position(|own| *own == node)
                .map(|slot| &row[slot])
        };
        let &(_, first, size) = columns.first()?;
        let (Value::Rows(rows), &Value::Int(count @ 0..=0xff_ffff)) =
            (value(Node::Repeat(pivot))?, value(Node::Field(size))?)
        else {
            return None;
        };
        let (lowest, is_parent) = (
            self.first_label(first),
            model.rules.plan.is_parent(&model.shape, first),
        );
        let dropped = rows
            .chunks(model.shape.repeats[pivot].body.len())
            .enumerate()
            .skip(self.rows.start)
            .take(self.rows.len());
        self.pivot = Some(pivot);
        self.merge(size, count as usize, |leaders, _| {
            for (index, row) in dropped {
                let labels = columns.iter().filter_map(|&(slot, ..)| {
                    if let Value::Int(label) = row[slot] {
                        usize::try_from(label - lowest).ok()
                    } else {
                        None
                    }
                });
                let labels: Vec<_> = labels
                    .chain(is_parent.then_some(index + 1))
                    .filter(|&label| label < leaders.len())
                    .collect();
                match labels[..] {
                    [u, v, ..] if columns.len() > 1 || is_parent => {
                        let [u, v] = [u, v].map(|end| leader(leaders, end));
                        leaders[u.max(v)] = u.min(v);
                    }
                    [only] if columns.len() == 1 => leaders[only] = usize::MAX,
                    _ => {}
                }
            }
        });
        Some(())
    }

    /// Whether the row at `index` of a repeat goes.
    fn loses(&self, repeat: RepeatId, index: usize, nested: bool) -> bool {
        let shape = &self.model.shape;
        let Some((size, (factor, rest))) = size_of(self.model, repeat) else {
            return false;
        };
        let is_like_pivot = self
            .pivot
            .is_some_and(|pivot| shape.repeats[pivot].count == shape.repeats[repeat].count);
        // An array that is one short, as of parents, begins at the second label.
        let position = (index / factor as usize)
            .saturating_add_signed(-rest.op(Op::Min, 0).constant().unwrap_or(0) as isize);
        match &self.labelled {
            Some((labelled, _)) if *labelled == size && !is_like_pivot => {
                self.gone.get(position) == Some(&true)
            }
            _ => {
                size == self.size
                    && if nested { &self.columns } else { &self.rows }
                        .contains(&(index / factor as usize))
            }
        }
    }

    fn edit(&self, id: RepeatId, rows: &mut [Value], nested: bool) {
        let Model { shape, rules, .. } = self.model;
        let labelled = self.labelled.as_ref();
        let relabels = |node: &Node| matches!((*node, labelled), (Node::Field(field), Some((size, _))) if rules.plan.labels(shape, field) == Some(*size));
        let body = Vec::from_iter(
            shape.repeats[id]
                .body
                .iter()
                .map(|node| (*node, relabels(node))),
        );
        for (&(node, relabels), value) in body.iter().cycle().zip(rows) {
            match (node, value, labelled) {
                (Node::Field(field), Value::Int(size), _) if field == self.size => {
                    *size -= self.rows.len() as Int
                }
                (Node::Field(field), Value::Int(size), Some((own, _))) if field == *own => {
                    *size -= self.gone.iter().filter(|gone| **gone).count() as Int
                }
                (Node::Field(field), Value::Int(label), Some((_, becomes))) if relabels => {
                    let first = self.first_label(field);
                    *label = usize::try_from(*label - first)
                        .ok()
                        .and_then(|at| becomes.get(at))
                        .map_or(*label, |&new| new as Int + first);
                }
                (Node::Repeat(inner), Value::Rows(rows), _) => {
                    let (width, mut index) = (shape.repeats[inner].body.len(), 0);
                    let size = size_of(self.model, inner).map(|(size, _)| size);
                    if size == Some(self.size) || size == labelled.map(|(size, _)| *size) {
                        rows.retain(|_| {
                            index += 1;
                            !self.loses(inner, (index - 1) / width, nested)
                        });
                    }
                    self.edit(inner, rows, nested || size == Some(self.size));
                }
                _ => {}
            }
        }
    }
}
