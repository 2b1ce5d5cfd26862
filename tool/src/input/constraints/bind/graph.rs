//! The rules for "the graph", whose edges a sentence seldom names.

use super::binder::Binder;
use crate::input::constraints::read::{Head, Term};
use crate::input::rule::{Distinct, Domains, Graph, Rule};
use crate::input::shape::{Expr, FieldId, Op};

impl Binder<'_> {
    /// `domains` are those of the other rules. Their bounds tell the edges from other pairs.
    pub fn graph(
        &self,
        named_ends: &Term,
        qualities: &Term,
        domains: &Domains,
    ) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let has = |quality: Head| qualities.has(|part| part.arguments(quality).is_some());
        // Parents that come before their children form a tree, whatever they are.
        let has_parents = shape.tokens().any(|field| domains.is_parent(shape, field));
        if has_parents
            && qualities.arguments(Head::Tree).is_some()
            && !self
                .edges(domains, true)
                .is_some_and(|ends| self.are_one_short(ends))
        {
            return Some(vec![]);
        }
        let ends = match named_ends.arguments(Head::Tuple) {
            Some([u, v]) => [self.whole_array(u)?.field, self.whole_array(v)?.field],
            _ => self
                .edges(domains, has(Head::Tree))
                .filter(|_| named_ends.arguments(Head::Nothing).is_some())?,
        };
        let [u, v] = ends;
        let in_one_row = shape[u].within == shape[v].within;
        let are_integers = ends.iter().all(|&end| shape.is_integer(end));
        if u >= v || !are_integers || !(in_one_row || shape.are_parallel(u, v)) {
            return None;
        }
        let from = if in_one_row {
            Expr::Field(u)
        } else {
            Expr::At(u, Expr::Index(shape[v].within).into())
        };
        let mut rules = vec![];
        if has(Head::Simple) || has(Head::Loopless) {
            rules.push(from.clone().op(Op::Ne, v).into());
        }
        if let Some([most]) = qualities.arguments(Head::Degree) {
            rules.push(self.degree(ends, most)?);
        }
        if has(Head::Simple) || has(Head::SingleEdges) || has(Head::SinglePairs) {
            let is_ordered = has(Head::Directed) && !has(Head::SinglePairs);
            rules.push(Rule::Distinct(Distinct {
                is_unordered: !is_ordered && !self.is_second_reading,
                ..Distinct::of(vec![from, v.into()], shape[v].within)
            }));
        }
        if has(Head::Tree) || has(Head::Connected) {
            // A directed graph may be connected in several senses.
            if has(Head::Directed) {
                return None;
            }
            rules.push(self.connected(ends, has(Head::Tree), domains)?);
        }
        Some(rules)
    }

    /// No vertex is an end of more than `most` edges.
    fn degree(&self, [u, v]: [FieldId; 2], most: &Term) -> Option<Rule> {
        let shape = self.shape();
        let times = u32::try_from(most.integer()?)
            .ok()
            .filter(|times| *times > 0)?;
        let over = Some(shape[v].within).filter(|&over| over == shape[u].within)?;
        Some(Rule::Distinct(Distinct {
            keys: vec![vec![u.into()], vec![v.into()]],
            times,
            ..Distinct::of(vec![], over)
        }))
    }

    fn connected(&self, ends: [FieldId; 2], is_tree: bool, domains: &Domains) -> Option<Rule> {
        let [u, v] = ends;
        let stated_first = Some(domains[u].range.least.min(domains[v].range.least))
            .filter(|first| (0..=1).contains(first));
        Some(Rule::Graph(Graph {
            ends,
            vertices: self.vertices(ends, domains)?,
            first: stated_first.unwrap_or(if self.is_second_reading { 0 } else { 1 }),
            is_tree,
        }))
    }

    /// The first two neighbouring columns that may hold vertices: for a tree, in N - 1 rows if
    /// there are such, in one row sooner than in two arrays, and by names such as u and v.
    fn edges(&self, domains: &Domains, is_tree: bool) -> Option<[FieldId; 2]> {
        let shape = self.shape();
        let is_end = |field: FieldId| {
            shape.is_integer(field)
                && !shape.is_scalar(field)
                && shape[field].when.is_empty()
                && !shape.is_tag(field)
        };
        let are_alike = |[u, v]: &[FieldId; 2]| {
            let is_beside = shape[*u].within == shape[*v].within || shape.are_parallel(*u, *v);
            is_end(*u)
                && is_end(*v)
                && is_beside
                && domains[*u].range.most.abs_diff(domains[*v].range.most) <= 1
        };
        let pairs = shape
            .tokens()
            .filter_map(|u| Some([u, shape.after(u)?]))
            .filter(are_alike);
        pairs.min_by_key(|&[u, v]| {
            (
                !(is_tree && self.are_one_short([u, v])),
                domains.labels(shape, v).is_none(),
                shape[u].within != shape[v].within,
                !self.have_successive_names([u, v]),
            )
        })
    }

    fn have_successive_names(&self, ends: [FieldId; 2]) -> bool {
        let initial = |end: FieldId| {
            let mut keys = self.names.in_order.iter();
            let key = keys.find(|key| self.names.fields(key).contains(&end))?;
            key.name.to_lowercase().bytes().next()
        };
        matches!(ends.map(initial), [Some(first), Some(second)] if first.abs_diff(second) <= 1)
    }

    fn are_one_short(&self, [_, v]: [FieldId; 2]) -> bool {
        self.shape().array_of(v).count.split_offset().1 == -1
    }

    /// The size that bounds the ends comes first, and then the one that counts a tree's edges.
    fn vertices(&self, [u, v]: [FieldId; 2], domains: &Domains) -> Option<FieldId> {
        let shape = self.shape();
        let by_count = shape
            .array_of(v)
            .count
            .as_offset()
            .filter(|(_, offset)| *offset == -1)
            .map(|(size, _)| size);
        let is_in_test = |size: FieldId| {
            shape
                .tests()
                .is_none_or(|tests| shape[size].within == tests)
        };
        let is_size = |&size: &FieldId| {
            shape.sees(v, size)
                && shape.is_scalar(size)
                && shape.is_integer(size)
                && is_in_test(size)
        };
        let likely = domains
            .labels(shape, v)
            .or(domains.labels(shape, u))
            .or(by_count);
        let others = shape
            .tokens()
            .filter(is_size)
            .filter(|&size| Some(size) != likely);
        likely
            .into_iter()
            .chain(others)
            .filter(|&size| size < u)
            .nth(self.size_choice)
    }
}
