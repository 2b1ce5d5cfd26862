//! Makes the columns of a repeat whose rows depend on one another: as wishes.

use super::aim::{Aim, Choice, TREES};
use super::builder::Builder;
use super::values::Steps;
use crate::input::rule::{Direction, Distinct, Graph, Limit, Rule};
use crate::input::shape::{Expr, FieldId, Int, Interval, Node, RepeatId, Value};

impl Builder<'_> {
    /// Rows in which only those columns are filled in, or none if there are no such columns.
    pub fn columns(&mut self, id: RepeatId, count: usize) -> Vec<Value> {
        let body = &self.shape[id].body;
        let mut columns = vec![];
        for &node in body {
            if let Node::Field(field) = node
                && count > 1
            {
                columns.extend(self.column(field, count).into_iter().flatten());
            }
        }
        for pool in self
            .plan
            .pools
            .iter()
            .filter(|pool| pool.keys.len() > 1 && !pool.may_repeat && pool.times == 1)
        {
            columns.extend(self.pooled_columns(pool, id, count).into_iter().flatten());
        }
        columns.extend(self.edge_columns(id));
        let mut rows = vec![];
        for (field, column) in columns {
            rows.resize(count * body.len(), Value::Absent);
            let slots = rows
                .iter_mut()
                .zip(body.iter().cycle())
                .filter(|(_, node)| **node == Node::Field(field));
            for ((slot, _), value) in slots.zip(column) {
                *slot = Value::Int(value);
            }
        }
        rows
    }

    /// A field's values, and those of the field that lies between them if there is one.
    fn column(&mut self, field: FieldId, count: usize) -> Option<Vec<(FieldId, Vec<Int>)>> {
        let domain = &self.plan.domains[field];
        let column = domain.column.as_ref()?;
        let range = self.early_range(field);
        let steps = match &domain.options {
            Some(options) => Steps::among(options.len()),
            None => self.steps(field, range)?,
        };
        let value = |place: Int| {
            domain
                .options
                .as_ref()
                .map_or(steps.at(place), |options| options[place as usize])
        };
        let gap = column.gap.saturating_add(steps.step - 1) / steps.step;
        if let Some((between, width)) = column.between {
            let places =
                self.sorted_places(field, 2 * count, steps, gap.checked_mul(count as Int - 1)?)?;
            let side = |side: usize| {
                places
                    .iter()
                    .skip(side)
                    .step_by(2)
                    .zip(0..)
                    .map(|(place, row)| value(place + gap * row))
            };
            return Some(vec![
                (field, side(0).collect()),
                (
                    between,
                    side(1).map(|value| value.saturating_add(width)).collect(),
                ),
            ]);
        }
        let times = column
            .times
            .as_ref()
            .and_then(|times| self.scope.eval(times));
        let times = times.unwrap_or(1).clamp(1, count as Int) as usize;
        let different = count.div_ceil(times);
        let places = self.sorted_places(
            field,
            different,
            steps,
            gap.checked_mul(different as Int - 1)?,
        )?;
        let spaced = places
            .into_iter()
            .zip(0..)
            .map(|(place, row)| value(place + gap * row));
        let mut values = Vec::from_iter(spaced.flat_map(|value| std::iter::repeat_n(value, times)));
        self.arrange(&mut values, column.direction);
        Some(vec![(field, values)])
    }

    /// Deals different values to the columns of this repeat that share a pool.
    fn pooled_columns(
        &mut self,
        pool: &Distinct,
        id: RepeatId,
        count: usize,
    ) -> Option<Vec<(FieldId, Vec<Int>)>> {
        let field_of = |key: &Vec<Expr>| match key[..] {
            [Expr::Field(field)]
                if self.shape[field].within == id && self.plan.domains[field].column.is_none() =>
            {
                Some(field)
            }
            _ => None,
        };
        let fields: Vec<FieldId> = pool.keys.iter().map(field_of).collect::<Option<_>>()?;
        let ends = Vec::from_iter(
            fields
                .iter()
                .map(|&field| self.early_range(field))
                .flat_map(|range| [range.least, range.most]),
        );
        let steps = self.steps(fields[0], Interval::around(ends)?)?;
        let total = count * fields.len();
        let places = self.sorted_places(fields[0], total, steps, total as Int - 1)?;
        let mut values = Vec::from_iter(
            places
                .into_iter()
                .zip(0..)
                .map(|(place, before)| steps.at(place + before)),
        );
        self.rng.shuffle(&mut values);
        if self.analysis.usages[fields[0]].is_left_end {
            values
                .chunks_mut(fields.len())
                .for_each(<[Int]>::sort_unstable);
        }
        let column = |slot: usize| {
            values
                .iter()
                .copied()
                .skip(slot)
                .step_by(fields.len())
                .collect()
        };
        Some(
            fields
                .iter()
                .enumerate()
                .map(|(slot, &field)| (field, column(slot)))
                .collect(),
        )
    }

    /// What a field may be by the limits that are known before its repeat begins.
    pub fn early_range(&self, field: FieldId) -> Interval {
        let start = self.shape.array_of(field).fields.start;
        self.limits(field, |limit| {
            self.shape.is_known_before(&limit.value, start)
        })
    }

    /// `count` places in ascending order, which leave `reserved` places free above them.
    fn sorted_places(
        &mut self,
        field: FieldId,
        count: usize,
        steps: Steps,
        reserved: Int,
    ) -> Option<Vec<Int>> {
        let last = steps.last.checked_sub(reserved).filter(|last| *last >= 0)?;
        // A value that a check refuses moves up, and those after it with it.
        let last = (last - self.plan.domains[field].checks.len() as Int).max(0);
        let mut draw = || match self.aim {
            aim if aim.has(Choice::Largest) => last,
            aim if aim.has(Choice::Smallest) => 0,
            Aim::Largest { .. } => self.rng.i128(0..=last),
            _ => self.draw(field, Steps { last, ..steps }),
        };
        let mut places = Vec::from_iter((0..count).map(|_| draw()));
        places.sort_unstable();
        Some(places)
    }

    /// Puts ascending values into the order that the rules or the aim ask for.
    fn arrange(&mut self, values: &mut Vec<Int>, direction: Option<Direction>) {
        let wanted = self
            .aim
            .among(&[Choice::Increasing, Choice::Decreasing, Choice::Alternating]);
        match (direction, wanted) {
            (Some(Direction::Descending), _) | (None, Some(Choice::Decreasing)) => values.reverse(),
            (Some(Direction::Ascending), _) | (None, Some(Choice::Increasing)) => {}
            (None, Some(_)) => {
                let from_both_ends = values
                    .iter()
                    .zip(values.iter().rev())
                    .flat_map(|(low, high)| [*low, *high]);
                *values = from_both_ends.take(values.len()).collect();
            }
            (None, None) => self.rng.shuffle(values),
        }
    }

    /// The first edges of a graph that has to be connected, or is to look like a tree.
    fn edge_columns(&mut self, id: RepeatId) -> Vec<(FieldId, Vec<Int>)> {
        let is_here = |end: FieldId| self.shape[end].within == id;
        let Some(&ends) = self
            .analysis
            .edges
            .iter()
            .find(|ends| ends.iter().copied().any(is_here))
        else {
            return vec![];
        };
        let is_connected = self
            .plan
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Graph(graph) if graph.ends == ends));
        if !is_connected && self.aim.among(&TREES).is_none() {
            return vec![];
        }
        let sides = Vec::from_iter((0..2).filter(|&side| is_here(ends[side])));
        if sides.contains(&0) {
            self.tree = self.tree(ends);
        }
        let column = |side: usize| {
            (
                ends[side],
                self.tree.iter().map(|edge| edge[side]).collect(),
            )
        };
        sides.into_iter().map(column).collect()
    }

    /// The edges of a tree on all the vertices, or on as many as there are rows for.
    fn tree(&mut self, [u, v]: [FieldId; 2]) -> Vec<[Int; 2]> {
        let domains = &self.plan.domains;
        let vertices = domains
            .labels(self.shape, v)
            .and_then(|vertices| self.scope.last(vertices));
        let count = vertices
            .unwrap_or(0)
            .min(self.scope.rows[self.shape[u].within].count + 1);
        let first = domains[u].range.least.min(domains[v].range.least);
        let mut labels = Vec::from_iter((0..count).map(|place| first + place));
        let chosen = self.aim.among(&TREES);
        let kind = match self.aim {
            Aim::Small(_) if self.rng.bool() => self.rng.choice(&TREES),
            _ => chosen,
        };
        // A path from the usual root is the deepest. A rule may also tie an end to its row.
        let is_by_row = |limit: &Limit| limit.value.has(|part| matches!(part, Expr::Index(_)));
        let keeps_labels = chosen.is_some()
            || domains[v]
                .lower
                .iter()
                .chain(&domains[u].upper)
                .any(is_by_row);
        if !keeps_labels {
            self.rng.shuffle(&mut labels);
        }
        let mut edges =
            Graph::spanning_tree(&labels, &mut self.rng, |child| kind?.parent(child, count));
        let is_descending = domains[v].upper.iter().any(|limit| limit.value.mentions(u));
        for edge in &mut edges {
            let is_turned = match (self.analysis.usages[u].is_left_end, is_descending) {
                (true, _) => edge[0] > edge[1],
                (_, true) => edge[0] < edge[1],
                _ => !keeps_labels && self.rng.bool(),
            };
            if is_turned {
                edge.reverse();
            }
        }
        if !keeps_labels {
            self.rng.shuffle(&mut edges);
        }
        edges
    }
}
