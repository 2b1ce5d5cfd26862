//! Trees and connected graphs.

use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Op, Point, Scope, Shape};
use fastrand::Rng;

/// The edges of a repeat join all the vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub ends: [FieldId; 2],
    pub vertices: FieldId,
    /// The lowest label.
    pub first: Int,
    /// It has no more edges than that takes.
    pub is_tree: bool,
}

/// Disjoint sets of vertices, which are numbered from 0. The least vertex leads its set.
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

    /// Returns whether they were apart.
    pub fn join(&mut self, ends: [usize; 2]) -> bool {
        let [u, v] = ends.map(|end| self.leader(end));
        self.0[u.max(v)] = u.min(v);
        u != v
    }
}

impl Graph {
    /// The edges of a tree on these labels. `parent` gives each place among them an earlier one,
    /// or leaves that to chance.
    pub fn spanning_tree(
        labels: &[Int],
        rng: &mut Rng,
        parent: impl Fn(Int) -> Option<Int>,
    ) -> Vec<[Int; 2]> {
        let edge = |child: usize| {
            let parent =
                parent(child as Int).map_or_else(|| rng.usize(..child), |parent| parent as usize);
            [labels[parent], labels[child]]
        };
        (1..labels.len()).map(edge).collect()
    }
}

impl RuleKind for Graph {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of(shape[self.ends[1]].within)]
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
                Expr::from(self.vertices).op(Op::Add, self.first - 1),
            )?;
        }
        let needed = Expr::from(self.vertices).op(Op::Sub, 1);
        let edges = planner.shape.array_of(self.ends[1]).count.clone();
        match edges.excess_over(&needed) {
            Some(0) => Ok(()),
            _ => planner.require(needed.op(if self.is_tree { Op::Eq } else { Op::Le }, edges)),
        }
    }
}
