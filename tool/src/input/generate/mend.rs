//! Makes a finished array or grid obey the rules on the whole of it.

use super::style::Style;
use super::{Builder, Manner};
use crate::input::expr::Int;
use crate::input::rules::fact::{Fact, WALL, find, is_reachable};
use crate::input::rules::plan::Quota;
use crate::input::shape::{FieldId, Node, RepeatId, Shape};
use crate::input::value::Value;

/// Adds a field's values in `rows` to `grid`, a row for each run of its own repeat.
fn cells<'v>(
    shape: &Shape,
    id: RepeatId,
    rows: &'v mut [Value],
    field: FieldId,
    grid: &mut Vec<Vec<&'v mut Int>>,
) {
    let mut own = vec![];
    for (&node, value) in shape.repeats[id].body.iter().cycle().zip(rows) {
        match value {
            Value::Int(value) if node == Node::Field(field) => own.push(value),
            Value::Rows(rows) => {
                if let Node::Repeat(inner) = node
                    && shape.repeats[inner].fields.contains(&field)
                {
                    cells(shape, inner, rows, field, grid);
                }
            }
            _ => {}
        }
    }
    if shape.fields[field].within == id {
        grid.push(own);
    }
}

impl Builder<'_> {
    pub(super) fn mend(&mut self, id: RepeatId, rows: &mut [Value]) {
        let (shape, plan) = (self.shape, self.plan);
        for (order, quota) in plan
            .quotas
            .iter()
            .filter(|quota| quota.over == id)
            .enumerate()
        {
            let mut grid = vec![];
            cells(shape, id, rows, quota.field, &mut grid);
            self.fill(quota, grid.into_iter().flatten().collect(), order);
        }
        for fact in &plan.facts {
            let (Fact::Symmetric(field) | Fact::Reachable(field, _)) = *fact else {
                continue;
            };
            let within = shape.fields[field].within;
            if shape.repeats[within].within != id || within == id {
                continue;
            }
            let mut grid = vec![];
            cells(shape, id, rows, field, &mut grid);
            if let Fact::Reachable(_, ends) = fact {
                self.carve(field, &mut grid, *ends);
            } else if grid.iter().all(|row| row.len() == grid.len()) {
                (0..grid.len()).for_each(|y| (0..y).for_each(|x| *grid[y][x] = *grid[x][y]));
            }
        }
    }

    /// The values of a field that no quota counts, or else all but `except`.
    fn plain(&self, field: FieldId, except: Int) -> Vec<Int> {
        let domain = &self.plan.domains[field];
        let all = domain
            .options
            .clone()
            .unwrap_or_else(|| (domain.range[0]..=domain.range[1]).take(8).collect());
        let is_counted = |value: &Int| {
            self.plan
                .quotas
                .iter()
                .any(|quota| quota.field == field && quota.value == *value)
        };
        let (counted, plain): (Vec<_>, Vec<_>) = all
            .into_iter()
            .filter(|value| *value != except)
            .partition(is_counted);
        if plain.is_empty() { counted } else { plain }
    }

    /// Adds occurrences of a value, or takes some away.
    fn fill(&mut self, quota: &Quota, mut cells: Vec<&mut Int>, order: usize) {
        let count = cells.iter().filter(|cell| ***cell == quota.value).count() as Int;
        let [least, most] =
            [&quota.least, &quota.most].map(|bound| self.scope.eval(bound.as_ref()?));
        let (missing, surplus) = (
            least.map_or(0, |least| least - count),
            most.map_or(0, |most| count - most),
        );
        let plain = self.plain(quota.field, quota.value);
        if (missing <= 0 && surplus <= 0) || plain.is_empty() {
            return;
        }
        let is_path = matches!(
            self.manner,
            Manner::Largest(Style::OpenGrid | Style::Serpentine, _)
        );
        cells.retain(|cell| {
            if missing > 0 {
                plain.contains(cell) && !(is_path && **cell == WALL)
            } else {
                **cell == quota.value
            }
        });
        for _ in 0..(missing.max(surplus) as usize).min(cells.len()) {
            // A start and a goal are as far apart as can be. Each has two quotas.
            let at = if is_path {
                order / 2 % 2 * (cells.len() - 1)
            } else {
                self.rng.usize(..cells.len())
            };
            *cells.swap_remove(at) = if missing > 0 {
                quota.value
            } else {
                plain[self.rng.usize(..plain.len())]
            };
        }
    }

    /// Opens a way between two cells, if there is none.
    fn carve(&mut self, field: FieldId, grid: &mut [Vec<&mut Int>], ends: [Int; 2]) {
        let copy: Vec<Vec<_>> = grid
            .iter()
            .map(|row| row.iter().map(|cell| **cell).collect())
            .collect();
        let ([Some((mut y, mut x)), Some(goal)], Some(&floor)) = (
            ends.map(|end| find(&copy, end)),
            self.plain(field, WALL).first(),
        ) else {
            return;
        };
        if is_reachable(&copy, ends) {
            return;
        }
        while (y, x) != goal {
            let (at, to) = if x == goal.1 || (y != goal.0 && self.rng.bool()) {
                (&mut y, goal.0)
            } else {
                (&mut x, goal.1)
            };
            *at = if *at < to { *at + 1 } else { *at - 1 };
            if let Some(cell) = grid[y].get_mut(x)
                && **cell == WALL
            {
                **cell = floor;
            }
        }
    }
}
