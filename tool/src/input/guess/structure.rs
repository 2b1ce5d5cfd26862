//! Trees, permutations and the kinds of a query: what says all about a field of integers.

use super::guesser::{ENOUGH, Guesser, entry};
use crate::input::rule::{Graph, OneOf, Permutation, Rule};
use crate::input::shape::{Expr, FieldId, Int, Node, Op};

/// A field with more values than this is no query's kind.
const MAX_KINDS: usize = 9;

impl Guesser<'_> {
    pub fn structure(&mut self, field: FieldId) {
        let is_array = !self.shape.is_scalar(field)
            && self.neighbours(field) >= 2
            && self.shape.is_in_every_row(field);
        if self.settled.contains(&field) {
            return;
        }
        if (is_array && (self.graph(field) || self.permutation(field) || self.parents(field)))
            || self.options(field)
        {
            self.settled.insert(field);
        }
    }

    /// Whether its array has one row fewer than some size, as a tree's has.
    fn is_short_by_one(&self, field: FieldId) -> bool {
        matches!(self.shape.array_of(field).count.as_offset(), Some((_, -1)))
    }

    /// `u` is the first of a row that may be an edge.
    fn graph(&mut self, u: FieldId) -> bool {
        let [Node::Field(first), Node::Field(v), ..] = self.shape.array_of(u).body[..] else {
            return false;
        };
        let has_graph = self
            .plan
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Graph(_)));
        if first != u
            || !self.shape.is_integer(v)
            || has_graph
            || self.tag_of(u).is_some()
            || !(self.is_open(v) || self.is_short_by_one(v))
        {
            return false;
        }
        let edges = format!("({}, {})", self.name(u), self.name(v));
        let mut guesses = vec![];
        for (is_tree, noun) in [(true, "tree"), (false, "connected graph")] {
            for vertices in self.scalars(u) {
                let guess = |first: Int| {
                    let graph = Graph {
                        ends: [u, v],
                        vertices,
                        first,
                        is_tree,
                    };
                    let last = Expr::from(vertices).op(Op::Add, first - 1);
                    let labels = [u, v].map(|end| {
                        [
                            Expr::from(first).at_most(end),
                            Expr::from(end).at_most(last.clone()),
                        ]
                    });
                    let guess = entry(format!("{edges} form a {noun}"), [Rule::Graph(graph)]);
                    // Small graphs are often connected by chance.
                    if is_tree {
                        guess
                    } else {
                        guess.weak(labels.into_iter().flatten().map(Rule::from))
                    }
                };
                guesses.extend([1, 0].map(guess));
            }
        }
        let is_graph = self.keep(guesses);
        self.settled.extend(is_graph.then_some(v));
        is_graph
    }

    fn permutation(&mut self, field: FieldId) -> bool {
        let text = format!("{} is a permutation", self.name(field));
        let guesses = [1, 0].map(|first| {
            entry(
                text.clone(),
                [Rule::Permutation(Permutation { field, first })],
            )
        });
        self.is_open(field)
            && (self.shape.is_alone(field) || self.neighbours(field) >= ENOUGH)
            && self.keep(guesses)
    }

    /// The parent of each vertex but the first, which comes before it.
    fn parents(&mut self, field: FieldId) -> bool {
        let name = self.name(field);
        let row = Expr::Index(self.shape[field].within);
        let guesses = [(1, "≤"), (0, "<")].map(|(first, sign): (Int, _)| {
            let last = row.clone().op(Op::Add, first - 1);
            self.formula(
                field,
                format!("{first} ≤ {name} {sign} i"),
                [
                    Expr::from(first).at_most(field),
                    Expr::from(field).at_most(last),
                ],
            )
        });
        self.is_open(field)
            && self.shape.is_alone(field)
            && self.is_short_by_one(field)
            && self.keep(guesses)
    }

    /// The kinds of a query, or a few values with gaps between them, such as -1 and 1.
    fn options(&mut self, field: FieldId) -> bool {
        let shape = self.shape;
        let mut options = self.different_values(field);
        let spread = options
            .last()
            .zip(options.first())
            .map_or(0, |(last, first)| last.saturating_sub(*first));
        let is_gapped = (2..=3).contains(&options.len())
            && self.values(field).len() >= ENOUGH
            && (options.len() as Int..=100).contains(&spread);
        let is_tag = (shape.is_tag(field) && !shape.is_count(field) && options.len() <= MAX_KINDS)
            || self.tag_of(field) == Some(field);
        // With constraints at hand, a kind that no example has can be made too.
        if self.has_stated_rules() {
            let branches = shape
                .fields
                .iter()
                .filter_map(|other| other.when.last()?.sides(Op::Eq));
            options.extend(
                branches
                    .filter(|(tag, _)| **tag == field.into())
                    .filter_map(|(_, kind)| kind.constant()),
            );
        }
        let listed = Vec::from_iter(options.iter().map(Int::to_string)).join(", ");
        let guess = entry(
            format!("{} ∈ {{{listed}}}", self.name(field)),
            [Rule::OneOf(OneOf::new(field, options))],
        );
        (is_tag || is_gapped) && !listed.is_empty() && !self.is_bounded(field) && self.keep([guess])
    }
}
