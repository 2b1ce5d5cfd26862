//! The one edit behind every drop: a size falls, each array of that size loses some rows, and
//! the labels that point into them close up.

use super::site::Site;
use crate::input::generate::Generator;
use crate::input::rule::Forest;
use crate::input::shape::{FieldId, Input, Int, Node, Op, RepeatId, Value};
use std::ops::Range;

/// A larger size has no arrays, and its labels are not followed.
pub const MAX_SIZE: Int = 1 << 24;

#[derive(Debug)]
pub struct Cut<'a> {
    pub generator: &'a Generator,
    pub size: FieldId,
    pub rows: Range<usize>,
    /// The same, for an array inside an array of that size.
    pub columns: Range<usize>,
    pub labels: Labels,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labels {
    /// They are values, which stay as they are.
    Stay,
    /// They are positions in the arrays.
    Follow,
    /// Those in the dropped rows of this array go: an edge is contracted, or a permutation loses
    /// a value.
    GoWithRowsOf(RepeatId),
}

/// What a cut does to the labels that point into one size. They count from 0 here.
#[derive(Debug)]
struct Relabelling {
    size: FieldId,
    is_gone: Vec<bool>,
    becomes: Vec<usize>,
}

/// A repeat's length as `rows_each × field - skipped`.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub field: FieldId,
    rows_each: usize,
    /// An array that is one short, as of parents, begins at the second label.
    skipped: usize,
}

pub fn size_of(generator: &Generator, repeat: RepeatId) -> Option<Size> {
    let repeat = &generator.shape[repeat];
    let tied = repeat
        .word
        .and_then(|word| generator.plan.domains[word].tied_to());
    let count = tied.unwrap_or(&repeat.count);
    let field = generator.shape.point(count).field;
    let (factor, rest) = count.linear_in(&field.into())?;
    let skipped = rest.op(Op::Min, 0).constant().unwrap_or(0).unsigned_abs() as usize;
    Some(Size {
        field,
        rows_each: usize::try_from(factor).ok().filter(|factor| *factor > 0)?,
        skipped,
    })
}

/// The fields of a repeat's rows that point into the first size that any does, and their slots.
pub fn label_columns(generator: &Generator, repeat: RepeatId) -> Vec<(usize, FieldId)> {
    let shape = &generator.shape;
    let size = |field| generator.plan.domains.labels(shape, field);
    let mut columns = Vec::from_iter(shape[repeat].body.iter().enumerate().filter_map(
        |(slot, node)| match *node {
            Node::Field(field) if size(field).is_some() => Some((slot, field)),
            _ => None,
        },
    ));
    let first_size = columns.first().and_then(|&(_, field)| size(field));
    columns.retain(|&(_, field)| size(field) == first_size);
    columns
}

impl Relabelling {
    /// A label that is joined to an earlier one becomes that, and one that is removed becomes the
    /// one before it.
    fn new(size: FieldId, mut joined: Forest, mut is_gone: Vec<bool>) -> Self {
        let mut becomes: Vec<usize> = vec![];
        let mut kept = 0usize;
        for (label, is_gone) in is_gone.iter_mut().enumerate() {
            let leader = joined.leader(label);
            *is_gone |= leader != label;
            kept += usize::from(!*is_gone);
            becomes.push(
                becomes
                    .get(leader)
                    .copied()
                    .unwrap_or(kept.saturating_sub(1)),
            );
        }
        Self {
            size,
            is_gone,
            becomes,
        }
    }
}

impl Cut<'_> {
    pub fn apply(&self, input: &mut Input, site: &Site) {
        let within = self.generator.shape[self.size].within;
        let body = &self.generator.shape[within].body;
        let start = site.index - site.index % body.len();
        let Some(row) = site
            .rows(input)
            .and_then(|rows| rows.get_mut(start..start + body.len()))
        else {
            return;
        };
        let relabelling = match self.labels {
            Labels::Stay => None,
            Labels::Follow => {
                let count = site.value.min(MAX_SIZE) as usize;
                let is_gone = (0..count).map(|label| self.rows.contains(&label)).collect();
                Some(Relabelling::new(self.size, Forest::new(count), is_gone))
            }
            Labels::GoWithRowsOf(pivot) => self.contract(body, row, pivot),
        };
        self.edit(within, row, relabelling.as_ref(), &self.rows);
    }

    fn first_label(&self, field: FieldId) -> Int {
        self.generator.plan.domains[field].range.least.clamp(0, 1)
    }

    /// `row` holds both the array and the size that its labels point into.
    fn contract(&self, body: &[Node], row: &[Value], pivot: RepeatId) -> Option<Relabelling> {
        let Generator { shape, plan, .. } = self.generator;
        let columns = label_columns(self.generator, pivot);
        let &(_, first) = columns.first()?;
        let size = plan.domains.labels(shape, first)?;
        let value = |node| {
            body.iter()
                .position(|own| *own == node)
                .map(|slot| &row[slot])
        };
        let (Value::Rows(rows), &Value::Int(count @ 0..=MAX_SIZE)) =
            (value(Node::Repeat(pivot))?, value(Node::Field(size))?)
        else {
            return None;
        };
        let is_parent = plan.domains.is_parent(shape, first);
        let mut joined = Forest::new(count as usize);
        let mut is_gone = vec![false; count as usize];
        let all_rows = rows.chunks(shape[pivot].body.len()).enumerate();
        for (index, row) in all_rows.filter(|(index, _)| self.rows.contains(index)) {
            let labels = columns.iter().filter_map(|&(slot, _)| match row[slot] {
                Value::Int(label) => {
                    usize::try_from(label.saturating_sub(self.first_label(first))).ok()
                }
                _ => None,
            });
            let child = is_parent.then_some(index + 1);
            match Vec::from_iter(labels.chain(child).filter(|&label| label < is_gone.len()))[..] {
                [u, v, ..] => drop(joined.join([u, v])),
                [only] if columns.len() == 1 => is_gone[only] = true,
                _ => {}
            }
        }
        Some(Relabelling::new(size, joined, is_gone))
    }

    /// `lost` are the rows that an array of the cut's size loses at this depth.
    fn edit(
        &self,
        id: RepeatId,
        rows: &mut [Value],
        relabelling: Option<&Relabelling>,
        lost: &Range<usize>,
    ) {
        let Generator { shape, plan, .. } = self.generator;
        let is_label = |node: &Node| match (*node, relabelling) {
            (Node::Field(field), Some(new)) => plan.domains.labels(shape, field) == Some(new.size),
            _ => false,
        };
        let body = Vec::from_iter(shape[id].body.iter().map(|node| (*node, is_label(node))));
        for (&(node, is_label), value) in body.iter().cycle().zip(rows) {
            match (node, value, relabelling) {
                (Node::Field(field), Value::Int(size), _) if field == self.size => {
                    *size -= self.rows.len() as Int
                }
                (Node::Field(field), Value::Int(size), Some(new)) if field == new.size => {
                    *size -= new.is_gone.iter().filter(|is_gone| **is_gone).count() as Int;
                }
                (Node::Field(field), Value::Int(label), Some(new)) if is_label => {
                    let first = self.first_label(field);
                    let place = usize::try_from(label.saturating_sub(first)).ok();
                    *label = place
                        .and_then(|place| new.becomes.get(place))
                        .map_or(*label, |&place| place as Int + first);
                }
                (Node::Repeat(inner), Value::Rows(rows), _) => {
                    let size = size_of(self.generator, inner);
                    if let Some(size) = size {
                        self.remove_rows(inner, size, rows, relabelling, lost);
                    }
                    let is_cut = size.is_some_and(|size| size.field == self.size);
                    self.edit(
                        inner,
                        rows,
                        relabelling,
                        if is_cut { &self.columns } else { lost },
                    );
                }
                _ => {}
            }
        }
    }

    fn remove_rows(
        &self,
        id: RepeatId,
        size: Size,
        rows: &mut Vec<Value>,
        relabelling: Option<&Relabelling>,
        lost: &Range<usize>,
    ) {
        let shape = &self.generator.shape;
        let is_like_pivot = match self.labels {
            Labels::GoWithRowsOf(pivot) => shape[pivot].count == shape[id].count,
            Labels::Stay | Labels::Follow => false,
        };
        let by_label = relabelling.filter(|new| new.size == size.field && !is_like_pivot);
        let is_lost = |position: usize| match by_label {
            Some(new) => new.is_gone.get(position.saturating_add(size.skipped)) == Some(&true),
            None => size.field == self.size && lost.contains(&position),
        };
        let mut positions = (0..).map(|index| index / shape[id].body.len() / size.rows_each);
        rows.retain(|_| !positions.next().is_some_and(is_lost));
    }
}
