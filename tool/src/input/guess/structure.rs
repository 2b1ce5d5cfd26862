//! Trees, permutations and the kinds of a query: the guesses that say all about a field of integers.

use super::guesser::{ENOUGH, Guesser, between, guess};
use crate::input::roles::{MAX_KINDS, Role};
use crate::input::rule::{Domain, Graph, OneOf, Permutation, Rule};
use crate::input::shape::{Expr, FieldId, Int, Op};

/// A few values with gaps between them are taken for options only if they are this close together.
const MAX_SPREAD: Int = 100;

impl Guesser<'_> {
    pub fn structure(&mut self, field: FieldId) {
        if self.explained.contains(&field) {
            return;
        }
        let has_structure = self.is_array(field)
            && (self.graph(field) || self.permutation(field) || self.parents(field));
        if has_structure || self.options(field) {
            self.explained.insert(field);
        }
    }

    /// Whether a field's array has N - 1 rows, as a tree's has.
    fn is_one_short(&self, field: FieldId) -> bool {
        matches!(self.shape.array_of(field).count.as_offset(), Some((_, -1)))
    }

    /// Guesses that the pairs which begin with `u` form a tree, or else a connected graph.
    fn graph(&mut self, u: FieldId) -> bool {
        let Some(v) = self.second_of_pair(u) else {
            return false;
        };
        let has_graph = self
            .plan
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Graph(_)));
        // Bounds alone do not rule a tree out: often only the statement's story says that it is one.
        if has_graph || !(self.is_open(v) || self.is_one_short(v)) {
            return false;
        }
        let ends = [u, v];
        let edges = format!("({}, {})", self.name(u), self.name(v));
        let mut trees = vec![];
        let mut graphs = vec![];
        for vertices in self.scalars(u) {
            for first in [1, 0] {
                let rule = |is_tree| {
                    Rule::Graph(Graph {
                        ends,
                        vertices,
                        first,
                        is_tree,
                    })
                };
                trees.push(guess(format!("{edges} form a tree"), rule(true)));
                // Small graphs are often connected by chance, but their ends do stay vertices.
                let last = Expr::from(vertices).op(Op::Add, first - 1);
                let bounds = ends
                    .into_iter()
                    .flat_map(|end| between(first, end, last.clone()));
                graphs.push(
                    guess(format!("{edges} form a connected graph"), rule(false))
                        .weak(bounds.map(Rule::from)),
                );
            }
        }
        let is_graph = self.keep(trees) || self.keep(graphs);
        if is_graph {
            self.explained.insert(v);
        }
        is_graph
    }

    /// One column of a short table, such as `1 2 3`, is too often a permutation by chance.
    fn permutation(&mut self, field: FieldId) -> bool {
        let text = format!("{} is a permutation", self.name(field));
        let guesses = [1, 0].map(|first| {
            let rule = Rule::Permutation(Permutation { field, first });
            self.weak_if_unsupported(field, guess(text.clone(), rule))
        });
        let is_telling = self.shape.is_alone(field) || self.observed.neighbours(field) >= ENOUGH;
        self.is_open(field) && is_telling && self.keep(guesses)
    }

    /// Guesses `1 ≤ p_i ≤ i` for an array of N - 1: each vertex's parent comes before it.
    fn parents(&mut self, field: FieldId) -> bool {
        let guesses = [(1, "≤"), (0, "<")].map(|(first, sign)| {
            let last = Expr::Index(self.shape[field].within).op(Op::Add, first - 1);
            let text = format!("{first} ≤ {} {sign} i", self.name(field));
            self.formula(field, text, between(first, field, last))
        });
        self.is_open(field)
            && self.shape.is_alone(field)
            && self.is_one_short(field)
            && self.keep(guesses)
    }

    /// Guesses the kinds of a query, or a few values with gaps between them, such as -1 and 1.
    fn options(&mut self, field: FieldId) -> bool {
        let shape = self.shape;
        let mut options = self.observed.different_values(field);
        let spread = match (options.first(), options.last()) {
            (Some(first), Some(last)) => last.saturating_sub(*first),
            _ => 0,
        };
        let has_gaps = (2..=3).contains(&options.len())
            && (options.len() as Int..=MAX_SPREAD).contains(&spread)
            && self.observed.values(field).len() >= ENOUGH;
        let is_choice = self.roles[field] == Role::Kind
            || (shape.is_branched_on(field) && !shape.is_count(field));
        if self.stated[field].range.is_bounded()
            || !(has_gaps || (is_choice && options.len() <= MAX_KINDS))
        {
            return false;
        }
        // With constraints at hand, a kind that they name or that the solution tests for can be made
        // although no example has it.
        if self.has_stated_rules() {
            let branches = shape.fields.iter().filter_map(|other| other.when.last());
            let limits = self.stated.iter().flat_map(Domain::limits);
            for branch in branches.chain(limits.flat_map(|limit| &limit.premises.guard)) {
                if let Some((kind_field, Expr::Const(kind))) = branch.sides(Op::Eq)
                    && *kind_field == field.into()
                {
                    options.insert(*kind);
                }
            }
        }
        let listed = Vec::from_iter(options.iter().map(Int::to_string)).join(", ");
        let text = format!("{} ∈ {{{listed}}}", self.name(field));
        if options.is_empty() {
            return false;
        }
        let choice = guess(text, Rule::OneOf(OneOf::new(field, options)));
        self.keep([self.weak_if_unsupported(field, choice)])
    }
}
