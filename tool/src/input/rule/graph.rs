//! Trees and connected graphs, given as a list of edges.

use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Point, Scope, Shape};
use fastrand::Rng;

/// The rule that the edges in the rows of a repeat connect all the vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    /// The two fields that hold an edge's ends.
    pub ends: [FieldId; 2],
    /// The field that holds the number of vertices.
    pub vertices: FieldId,
    /// The number of the first vertex, which is usually 1 or 0.
    pub first: Int,
    /// Whether the graph is a tree, and so has exactly one edge fewer than it has vertices.
    pub is_tree: bool,
}

/// A union–find structure over the vertices from 0 on. The least vertex of each set is its leader.
#[derive(Debug)]
pub struct Forest(Vec<usize>);

impl Forest {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn leader(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Merges the sets of an edge's two ends. Returns whether they were different sets.
    pub fn join(&mut self, ends: [usize; 2]) -> bool {
        let [u, v] = ends.map(|end| self.leader(end));
        self.0[u.max(v)] = u.min(v);
        u != v
    }
}

impl Graph {
    /// The edges of a tree on the vertices `labels`. `parent` maps each index in `labels` to an
    /// earlier index, or to `None` for a random one: `i - 1` makes a path, and 0 a star.
    pub fn spanning_tree(
        labels: &[Int],
        rng: &mut Rng,
        parent: impl Fn(Int) -> Option<Int>,
    ) -> Vec<[Int; 2]> {
        let edge = |child| {
            let parent = match parent(child as Int) {
                Some(chosen) => chosen as usize,
                None => rng.usize(..child),
            };
            [labels[parent], labels[child]]
        };
        (1..labels.len()).map(edge).collect()
    }
}

impl RuleKind for Graph {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of_array(self.ends[1])]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let [us, vs] = self.ends.map(|end| &scope.columns[end]);
        let vertices = scope.last(self.vertices).unwrap_or(0);
        let most_vertices = vs.len() as Int + 1;
        if !(1..=most_vertices).contains(&vertices) || (self.is_tree && vertices < most_vertices) {
            return false;
        }
        let mut forest = Forest::new(vertices as usize);
        let mut parts = vertices;
        for (u, v) in us.iter().zip(vs) {
            let ends = [u, v].map(|end| end.saturating_sub(self.first));
            if !ends.iter().all(|end| (0..vertices).contains(end)) {
                return false;
            }
            parts -= Int::from(forest.join(ends.map(|end| end as usize)));
        }
        parts == 1
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        for end in self.ends {
            planner.require_within(
                end,
                self.first,
                Expr::from(self.vertices) + (self.first - 1),
            )?;
        }
        let needed = Expr::from(self.vertices) - 1;
        let edges = planner.shape.array_of(self.ends[1]).count.clone();
        match edges.excess_over(&needed) {
            Some(0) => Ok(()),
            _ if self.is_tree => planner.require(needed.equals(edges)),
            _ => planner.require(needed.at_most(edges)),
        }
    }
}
