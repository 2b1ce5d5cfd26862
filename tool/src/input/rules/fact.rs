//! What a rule says about an input, and whether an input agrees.

use crate::input::expr::{Expr, Int, Point, Scope, hash, letters};
use crate::input::shape::{FieldId, ROOT, RepeatId, Shape};
use crate::input::value::{Input, Step, walk};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub const WALL: Int = b'#' as Int;

#[derive(Clone, PartialEq)]
pub enum Fact {
    Holds(Expr),
    /// An alphabet, or a few numbers, in ascending order.
    OneOf(FieldId, Vec<Int>),
    /// The words that these letters may spell.
    Words(FieldId, Vec<String>),
    Prime(FieldId),
    Distinct(Distinct),
    Connected(Graph),
    /// Each value that occurs does so this many times.
    Balanced(FieldId, Expr),
    /// The cell (i, j) equals the cell (j, i).
    Symmetric(FieldId),
    /// In a grid, a path that avoids `#` joins the cells that hold these two letters.
    Reachable(FieldId, [Int; 2]),
}

/// No key occurs twice in one run of a repeat.
#[derive(Clone, PartialEq)]
pub struct Distinct {
    /// Each is a tuple of values. Several share one pool, as when no A equals any B.
    pub keys: Vec<Vec<Expr>>,
    /// (u, v) is the same as (v, u).
    pub unordered: bool,
    pub over: RepeatId,
}

#[derive(Clone, PartialEq)]
pub struct Graph {
    pub ends: [FieldId; 2],
    pub vertices: FieldId,
    /// The lowest label.
    pub first: Int,
}

/// The keys that have occurred. They are hashes already.
pub type Keys = HashSet<u64, BuildHasherDefault<Unchanged>>;

#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only a u64 is hashed")
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Distinct {
    pub fn point(key: &[Expr], shape: &Shape) -> Point {
        key.iter()
            .map(|part| part.point(shape))
            .max()
            .unwrap_or_default()
    }

    pub fn hash(&self, key: &[Expr], scope: &Scope) -> u64 {
        let parts = key.iter().map(|part| scope.eval(part).unwrap_or(0));
        if self.unordered {
            parts
                .map(|part| hash([part]) as u64)
                .fold(0, u64::wrapping_add)
        } else {
            hash(parts) as u64
        }
    }
}

impl Fact {
    pub fn is_about(&self, field: FieldId) -> bool {
        let reads = |expr: &Expr| {
            expr.parts().iter().any(|part| match part {
                Expr::Field(own) | Expr::At(own, _) | Expr::Word(own) => *own == field,
                Expr::Sum(of, _) => of.mentions(field),
                _ => false,
            })
        };
        match self {
            Self::Holds(rule) => reads(rule),
            Self::Distinct(distinct) => distinct.keys.iter().flatten().any(reads),
            Self::Connected(graph) => graph.ends.contains(&field),
            Self::OneOf(own, _)
            | Self::Words(own, _)
            | Self::Prime(own)
            | Self::Balanced(own, _)
            | Self::Symmetric(own)
            | Self::Reachable(own, _) => *own == field,
        }
    }

    /// The moments at which it has to be looked at.
    fn points(&self, shape: &Shape) -> Vec<Point> {
        let end = |field: FieldId| Point::end_of(shape.fields[field].within, shape);
        match *self {
            Self::Holds(ref rule) => vec![rule.point(shape)],
            Self::OneOf(field, _) | Self::Prime(field) => vec![Point::after(field)],
            Self::Distinct(ref distinct) => distinct
                .keys
                .iter()
                .map(|key| Distinct::point(key, shape))
                .collect(),
            Self::Connected(Graph {
                ends: [_, field], ..
            })
            | Self::Words(field, _)
            | Self::Balanced(field, _)
            | Self::Symmetric(field)
            | Self::Reachable(field, _) => vec![end(field)],
        }
    }
}

/// What a fact remembers while an input is walked.
#[derive(Default)]
struct Memory {
    keys: Keys,
    grid: Vec<Vec<Int>>,
}

/// Whether an input agrees with all of `facts`.
pub fn obeys(shape: &Shape, facts: &[&Fact], input: &Input) -> bool {
    let mut scope = Scope::new(shape);
    // For each field and then each repeat's end: the facts that are due, and which key of each.
    let mut due = vec![vec![]; shape.fields.len() + shape.repeats.len()];
    let mut pools = vec![vec![]; shape.repeats.len()];
    for (index, fact) in facts.iter().enumerate() {
        for (key, point) in fact.points(shape).into_iter().enumerate() {
            due[point
                .end
                .map_or(point.field, |end| shape.fields.len() + end.0)]
            .push((index, key));
        }
        match fact {
            Fact::Holds(rule) => scope.track(rule),
            Fact::Distinct(distinct) => pools[distinct.over].push(index),
            _ => {}
        }
    }
    let mut memories: Vec<_> = facts.iter().map(|_| Memory::default()).collect();
    walk(&mut scope, ROOT, input, &mut |scope, step| {
        let due = match step {
            Step::Enter(repeat) => {
                pools[repeat]
                    .iter()
                    .for_each(|&index| memories[index].keys.clear());
                return true;
            }
            Step::Next(_) => return true,
            Step::Value(field, _) => &due[field],
            Step::Leave(repeat) => &due[shape.fields.len() + repeat],
        };
        due.iter()
            .all(|&(index, key)| holds(facts[index], key, scope, &mut memories[index]))
    })
}

fn holds(fact: &Fact, key: usize, scope: &Scope, memory: &mut Memory) -> bool {
    let last = |field: FieldId| scope.columns[field].last().copied().unwrap_or(0);
    match fact {
        Fact::Holds(rule) => scope.allows(rule),
        Fact::OneOf(field, options) => options.binary_search(&last(*field)).is_ok(),
        Fact::Words(field, words) => words
            .iter()
            .any(|word| letters(word).eq(scope.columns[*field].iter().copied())),
        Fact::Prime(field) => is_prime(last(*field)),
        Fact::Distinct(distinct) => memory
            .keys
            .insert(distinct.hash(&distinct.keys[key], scope)),
        Fact::Connected(graph) => {
            let [u, v] = graph.ends.map(|end| &scope.columns[end]);
            is_connected(
                last(graph.vertices),
                u.iter()
                    .zip(v)
                    .map(|(u, v)| [u, v].map(|end| end.saturating_sub(graph.first))),
            )
        }
        Fact::Balanced(field, times) => {
            let mut counts = HashMap::<Int, Int>::new();
            scope.columns[*field]
                .iter()
                .for_each(|&value| *counts.entry(value).or_default() += 1);
            counts
                .into_values()
                .all(|count| Some(count) == scope.eval(times))
        }
        Fact::Symmetric(field) | Fact::Reachable(field, _) => {
            memory.grid.push(scope.columns[*field].clone());
            let (row, rows) =
                scope.rows[scope.shape.repeats[scope.shape.fields[*field].within].within];
            if row < rows {
                return true;
            }
            let grid = std::mem::take(&mut memory.grid);
            match fact {
                Fact::Reachable(_, ends) => is_reachable(&grid, *ends),
                _ => grid.iter().enumerate().all(|(y, row)| {
                    row.len() == grid.len() && (0..y).all(|x| row[x] == grid[x][y])
                }),
            }
        }
    }
}

/// By trial division, which is given up on past 10^12: a larger number only seems prime.
pub fn is_prime(number: Int) -> bool {
    let number = u64::try_from(number).unwrap_or(0);
    number >= 2 && (2..=number.isqrt().min(1_000_000)).all(|divisor| number % divisor != 0)
}

/// Vertices are numbered from 0.
fn is_connected(vertices: Int, edges: impl ExactSizeIterator<Item = [Int; 2]>) -> bool {
    if !(0..=edges.len() as Int + 1).contains(&vertices) {
        return false;
    }
    let mut leaders: Vec<_> = (0..vertices as usize).collect();
    let mut parts = vertices;
    for edge in edges {
        if !edge.iter().all(|end| (0..vertices).contains(end)) {
            return false;
        }
        let [u, v] = edge.map(|end| leader(&mut leaders, end as usize));
        leaders[u.max(v)] = u.min(v);
        parts -= Int::from(u != v);
    }
    parts <= 1
}

/// The root of a vertex's set, in a forest of disjoint sets.
pub fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}

/// The row and column of a letter's first occurrence.
pub fn find(grid: &[Vec<Int>], letter: Int) -> Option<(usize, usize)> {
    grid.iter()
        .enumerate()
        .find_map(|(y, row)| Some((y, row.iter().position(|&cell| cell == letter)?)))
}

pub fn is_reachable(grid: &[Vec<Int>], [from, to]: [Int; 2]) -> bool {
    let mut open: Vec<Vec<_>> = grid
        .iter()
        .map(|row| row.iter().map(|&cell| cell != WALL).collect())
        .collect();
    let mut stack = Vec::from_iter(find(grid, from));
    while let Some((y, x)) = stack.pop() {
        if open
            .get_mut(y)
            .and_then(|row| row.get_mut(x))
            .is_some_and(std::mem::take)
        {
            if grid[y][x] == to {
                return true;
            }
            stack.extend([
                (y.wrapping_sub(1), x),
                (y, x.wrapping_sub(1)),
                (y + 1, x),
                (y, x + 1),
            ]);
        }
    }
    false
}
