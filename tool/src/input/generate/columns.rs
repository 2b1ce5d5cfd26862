//! Makes the columns of a repeat whose rows depend on one another: as wishes.

use super::style::{self, Style};
use super::{Builder, Manner};
use crate::input::expr::{Expr, Int};
use crate::input::rules::fact::Fact;
use crate::input::shape::{FieldId, Node, RepeatId};
use crate::input::value::Value;

impl Builder<'_> {
    /// Rows in which only those columns are filled in, or none if there are no such columns.
    pub(super) fn columns(&mut self, id: RepeatId, count: usize) -> Vec<Value> {
        let (body, mut rows) = (&self.shape.repeats[id].body, vec![]);
        let mut fill = |field: FieldId, column: Vec<Int>| {
            rows.resize(count * body.len(), Value::Absent);
            let slots = rows
                .iter_mut()
                .skip(
                    body.iter()
                        .position(|node| *node == Node::Field(field))
                        .unwrap_or(0),
                )
                .step_by(body.len());
            slots
                .zip(column)
                .for_each(|(slot, value)| *slot = Value::Int(value));
        };
        for &node in body {
            if let Node::Field(field) = node
                && count > 1
                && let Some(column) = self.column(field, count)
            {
                fill(field, column);
            }
        }
        for ends @ [_, v] in style::edges(self.shape, self.plan)
            .into_iter()
            .filter(|ends| ends.iter().any(|end| body.contains(&Node::Field(*end))))
            .take(1)
        {
            let is_connected = self.plan.graphs().any(|graph| graph.ends == ends);
            if is_connected || matches!(self.manner, Manner::Largest(style, _) if style.is_tree()) {
                let edges = if body.contains(&Node::Field(ends[0])) {
                    self.tree(ends, self.plan.labels(self.shape, v))
                } else {
                    std::mem::take(&mut self.tree)
                };
                for side in (0..2).filter(|&side| body.contains(&Node::Field(ends[side]))) {
                    fill(ends[side], edges.iter().map(|edge| edge[side]).collect());
                }
            }
        }
        rows
    }

    fn column(&mut self, field: FieldId, count: usize) -> Option<Vec<Int>> {
        let (shape, within) = (self.shape, self.shape.fields[field].within);
        let order = self.plan.order(shape, field);
        let is_distinct = self
            .plan
            .distincts()
            .any(|distinct| distinct.over == within && distinct.keys == [[Expr::Field(field)]]);
        let times = self.facts().find_map(|fact| {
            if let Fact::Balanced(own, times) = fact
                && *own == field
            {
                self.scope.eval(times)
            } else {
                None
            }
        });
        if order.is_none() && !is_distinct && times.is_none() {
            return None;
        }
        let options = self.plan.domains[field].options.as_ref();
        let ends = self.limits(field, |limit| {
            limit.value.constant().is_some()
                || limit.value.point(shape).field < shape.repeats[within].fields.start
        });
        let [first, step, last] = options.map_or_else(
            || self.progression(field, ends),
            |options| Some([0, 1, options.len() as Int - 1]),
        )?;
        let gap = order
            .map_or(0, |(_, gap)| (gap + step - 1) / step)
            .max(is_distinct.into());
        let times = times.unwrap_or(1).clamp(1, count as Int) as usize;
        let gap = gap.max((times > 1).into());
        let mut places = self.places(field, count.div_ceil(times), gap, [first, step, last])?;
        places = places
            .into_iter()
            .flat_map(|place| std::iter::repeat_n(place, times))
            .collect();
        match (order, self.manner) {
            (Some((-1, _)), _) | (None, Manner::Largest(Style::Reversed, _)) => places.reverse(),
            (Some(_), _) | (None, Manner::Largest(Style::Sorted, _)) => {}
            (None, Manner::Largest(Style::Alternating, _)) => {
                places = (0..count)
                    .map(|at| {
                        places[if at % 2 == 0 {
                            at / 2
                        } else {
                            count - 1 - at / 2
                        }]
                    })
                    .collect()
            }
            (None, _) => self.rng.shuffle(&mut places),
        }
        Some(
            places
                .into_iter()
                .map(|place| {
                    options.map_or(first + place * step, |options| options[place as usize])
                })
                .collect(),
        )
    }

    /// `count` places in ascending order, at least `gap` apart.
    fn places(
        &mut self,
        field: FieldId,
        count: usize,
        gap: Int,
        [first, step, last]: [Int; 3],
    ) -> Option<Vec<Int>> {
        let room = last
            .checked_sub(gap.checked_mul(count as Int - 1)?)
            .filter(|room| *room >= 0)?;
        let draw = |builder: &mut Self| match builder.manner {
            Manner::Largest(Style::Largest, _) => room,
            Manner::Largest(Style::Smallest, _) => 0,
            Manner::Largest(..) => builder.rng.i128(0..=room),
            _ => builder.draw(field, [first, step, room]),
        };
        let mut places: Vec<_> = (0..count).map(|_| draw(self)).collect();
        places.sort_unstable();
        Some(
            places
                .into_iter()
                .zip(0..)
                .map(|(place, before)| place + gap * before)
                .collect(),
        )
    }

    /// The edges of a tree on all the vertices.
    fn tree(&mut self, [u, v]: [FieldId; 2], vertices: Option<FieldId>) -> Vec<[Int; 2]> {
        let count = vertices
            .and_then(|vertices| self.scope.columns[vertices].last().copied())
            .unwrap_or(0)
            .min(self.scope.rows[self.shape.fields[u].within].1 + 1);
        let first = self.plan.domains[u].range[0].min(self.plan.domains[v].range[0]);
        let styles = [
            Style::Random,
            Style::Random,
            Style::Random,
            Style::Path,
            Style::Star,
            Style::Caterpillar,
        ];
        let style = if let Manner::Largest(style, _) = self.manner {
            style
        } else {
            styles[self.rng.usize(..styles.len())]
        };
        let mut labels: Vec<_> = (first..first + count).collect();
        // A path from the usual root is the deepest. An order among the ends may also be required.
        let is_ordered = style::is_left_end(self.plan, u);
        let keeps_labels = style.is_tree() && matches!(self.manner, Manner::Largest(..))
            || self.plan.domains[v]
                .lower
                .iter()
                .chain(&self.plan.domains[u].upper)
                .any(|limit| {
                    limit
                        .value
                        .parts()
                        .iter()
                        .any(|part| matches!(part, Expr::Index(_)))
                });
        if !keeps_labels {
            self.rng.shuffle(&mut labels);
        }
        let mut edges = vec![];
        for child in 1..count {
            let parent = style
                .parent(child, count)
                .unwrap_or_else(|| self.rng.i128(0..child));
            let mut edge = [labels[parent as usize], labels[child as usize]];
            if is_ordered {
                edge.sort_unstable();
            } else if self.plan.domains[v]
                .upper
                .iter()
                .any(|limit| limit.value.mentions(u))
            {
                edge = [edge[0].max(edge[1]), edge[0].min(edge[1])];
            } else if !keeps_labels && self.rng.bool() {
                edge.reverse();
            }
            edges.push(edge);
        }
        if !keeps_labels {
            self.rng.shuffle(&mut edges);
        }
        if self.shape.fields[u].within != self.shape.fields[v].within {
            self.tree.clone_from(&edges);
        }
        edges
    }
}
