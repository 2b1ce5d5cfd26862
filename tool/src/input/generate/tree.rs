//! Makes the first edges of a graph a spanning tree.
//!
//! N - 1 random edges are almost never connected. So a graph that has to be connected, or that is
//! to be a path or a star, gets a tree as the hints for its first rows. Any further rows are drawn.

use super::aim::{Aim, TREES};
use super::draft::Draft;
use crate::input::rule::{Graph, Rule};
use crate::input::shape::{Expr, FieldId, Int, RepeatId};

#[derive(Debug, Default)]
pub struct Trees {
    /// The edges of the tree that was made last. An input may give all the `u` in one array and
    /// all the `v` in the next, and both arrays have to come from the same tree.
    latest: Vec<[Int; 2]>,
}

impl Trees {
    /// For each field of the repeat `id` that is an end of a tree's edges, its values.
    pub fn columns(&mut self, draft: &mut Draft, id: RepeatId) -> Vec<(FieldId, Vec<Int>)> {
        let shape = draft.shape;
        let is_here = |end: FieldId| shape[end].within == id;
        let mut graphs = draft.roles.edges.iter();
        let Some(&ends) = graphs.find(|&&[u, v]| is_here(u) || is_here(v)) else {
            return vec![];
        };
        let mut rules = draft.plan.rules.iter();
        let is_connected =
            rules.any(|rule| matches!(rule, Rule::Graph(graph) if graph.ends == ends));
        if !is_connected && draft.aim.among(TREES).is_none() {
            return vec![];
        }
        if is_here(ends[0]) {
            self.latest = spanning_tree(draft, ends);
        }
        let sides = (0..2).filter(|&side| is_here(ends[side]));
        sides
            .map(|side| {
                (
                    ends[side],
                    self.latest.iter().map(|edge| edge[side]).collect(),
                )
            })
            .collect()
    }
}

/// The edges of a tree on all the vertices, or on as many as the graph has edges for.
fn spanning_tree(draft: &mut Draft, [u, v]: [FieldId; 2]) -> Vec<[Int; 2]> {
    let [of_u, of_v] = [draft.domain(u), draft.domain(v)];
    let size = draft.roles.points_into[v];
    let vertices = size.and_then(|size| draft.scope.last(size)).unwrap_or(0);
    let vertices = vertices.min(draft.progress(u).count + 1);
    let first = of_u.range.least.min(of_v.range.least);
    let mut labels = Vec::from_iter(first..first + vertices);
    let chosen = draft.aim.among(TREES);
    // A random tree is seldom a path or a star, so half of the small inputs ask for such a shape.
    let kind = match draft.aim {
        Aim::Small(_) if draft.rng.bool() => draft.rng.choice(TREES),
        _ => chosen,
    };
    // A chosen shape keeps its labels in order, since a path is deepest when it starts at vertex 1,
    // the usual root. So does a tree whose ends are tied to their row, as by `u_i ≤ i`.
    let mut limits = of_v.lower.iter().chain(&of_u.upper);
    let is_tied_to_row = limits.any(|limit| limit.value.has(|part| matches!(part, Expr::Index(_))));
    let is_shuffled = chosen.is_none() && !is_tied_to_row;
    if is_shuffled {
        draft.rng.shuffle(&mut labels);
    }
    let mut edges = Graph::spanning_tree(&labels, &mut draft.rng, |child| {
        kind?.parent(child, vertices)
    });
    // A rule such as `u < v` or `v < u` decides which end of an edge comes first.
    let is_ascending = draft.usage(u).is_left_end;
    let is_descending = of_v.upper.iter().any(|limit| limit.value.mentions(u));
    for edge in &mut edges {
        let is_backwards = if is_ascending {
            edge[0] > edge[1]
        } else if is_descending {
            edge[0] < edge[1]
        } else {
            is_shuffled && draft.rng.bool()
        };
        if is_backwards {
            edge.reverse();
        }
    }
    if is_shuffled {
        draft.rng.shuffle(&mut edges);
    }
    edges
}
