//! The rules for "the graph", whose edges a sentence seldom names.

use super::binder::{Binder, Convention};
use crate::input::constraints::read::{Grouping, Quality, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::roles::{Role, Roles};
use crate::input::rule::{Distinct, Domains, Graph, Rule};
use crate::input::shape::{Expr, FieldId, Op};

impl<'a> Binder<'a> {
    /// The rules for a graph, once for each size that may be its number of vertices, the likeliest
    /// first. There are none until the other claims' bounds can tell the edges from other pairs.
    pub fn graph(
        &self,
        named: Option<&'a Term>,
        qualities: &[Quality],
    ) -> Result<Vec<Vec<Rule>>, Why> {
        use Quality::{Connected, Directed, Tree};
        let shape = self.shape;
        let Some((plan, roles)) = self.others else {
            return Ok(vec![vec![]]);
        };
        let domains = &plan.domains;
        let is_tree = qualities.contains(&Tree);
        let likely = self.edges(domains, roles, is_tree);
        // With `1 ≤ P_i < i`, the parents form a tree whatever they are.
        let has_parents = shape.tokens().any(|field| roles[field] == Role::Parent);
        if has_parents
            && qualities == [Tree]
            && !likely.is_some_and(|ends| self.are_one_short(ends))
        {
            return Ok(vec![vec![]]);
        }
        let ends = match named {
            Some(Term::Group(Grouping::Tuple, ends)) if ends.len() == 2 => {
                [self.whole_array(&ends[0])?, self.whole_array(&ends[1])?]
            }
            Some(_) => return Err(Why::NoEdges),
            None => likely.ok_or(Why::NoEdges)?,
        };
        let [u, v] = ends;
        let are_integers = shape.is_integer(u) && shape.is_integer(v);
        require(
            u < v && are_integers && shape.are_beside(u, v),
            Why::NoEdges,
        )?;

        let rules = self.edge_rules(ends, qualities)?;
        if !is_tree && !qualities.contains(&Connected) {
            return Ok(vec![rules]);
        }
        require(!qualities.contains(&Directed), Why::Direction)?;
        let first = match domains[u].range.least.min(domains[v].range.least) {
            stated @ (0 | 1) => stated,
            _ => self.first_label(),
        };
        let with_size = |vertices| {
            let graph = Graph {
                ends,
                vertices,
                first,
                is_tree,
            };
            [&rules[..], &[Rule::Graph(graph)]].concat()
        };
        Ok(self.sizes(ends, roles).into_iter().map(with_size).collect())
    }

    /// The rules on loops, degrees and repeated edges.
    fn edge_rules(&self, [u, v]: [FieldId; 2], qualities: &[Quality]) -> Result<Vec<Rule>, Why> {
        use Quality::{Degree, Directed, Loopless, Simple, SingleEdges, SinglePairs};
        let has = |quality| qualities.contains(&quality);
        let rows = self.shape[v].within;
        let from = self.shape.in_row_of(u, v);
        let mut rules = vec![];
        if has(Simple) || has(Loopless) {
            rules.push(from.clone().op(Op::Ne, v).into());
        }
        if let [Degree(most), ..] = *qualities {
            require(self.shape[u].within == rows, Why::Apart)?;
            rules.push(Rule::Distinct(Distinct {
                keys: vec![vec![u.into()], vec![v.into()]],
                times: u32::try_from(most)
                    .ok()
                    .filter(|times| *times > 0)
                    .ok_or(Why::Arithmetic)?,
                ..Distinct::of(vec![], rows)
            }));
        }
        if has(Simple) || has(SingleEdges) || has(SinglePairs) {
            let is_ordered = has(Directed) && !has(SinglePairs);
            let mut distinct = Distinct::of(vec![from, Expr::from(v)], rows);
            distinct.is_unordered = !is_ordered && self.convention != Convention::Directed;
            rules.push(Rule::Distinct(distinct));
        }
        Ok(rules)
    }

    /// The pair that is likeliest to hold the edges. Its columns have about the same ceiling. Of
    /// several, a tree's has N - 1 rows; then it counts that the values point into a size, that they
    /// share a row, and that they have names such as u and v.
    fn edges(&self, domains: &Domains, roles: &Roles, is_tree: bool) -> Option<[FieldId; 2]> {
        let mut pairs = roles.pairs.clone();
        pairs.retain(|&[u, v]| domains[u].range.most.abs_diff(domains[v].range.most) <= 1);
        pairs.into_iter().min_by_key(|&[u, v]| {
            (
                !(is_tree && self.are_one_short([u, v])),
                roles.points_into[v].is_none(),
                self.shape[u].within != self.shape[v].within,
                !self.have_successive_names([u, v]),
            )
        })
    }

    /// Whether the statement's names for two fields are like `u` and `v`, or `A` and `B`.
    fn have_successive_names(&self, ends: [FieldId; 2]) -> bool {
        let initial = |end: FieldId| {
            let mut keys = self.names.in_order.iter();
            let key = keys.find(|key| self.names.fields(key).contains(&end))?;
            key.name.to_lowercase().bytes().next()
        };
        matches!(ends.map(initial), [Some(first), Some(second)] if first.abs_diff(second) <= 1)
    }

    /// Whether there are N - 1 edges, for some N.
    fn are_one_short(&self, [_, v]: [FieldId; 2]) -> bool {
        self.shape.array_of(v).count.split_offset().1 == -1
    }

    /// The sizes that may count a graph's vertices. First comes the one that bounds its ends, or else
    /// the N of its N - 1 edges.
    fn sizes(&self, [u, v]: [FieldId; 2], roles: &Roles) -> Vec<FieldId> {
        let shape = self.shape;
        let by_count = shape
            .array_of(v)
            .count
            .as_offset()
            .filter(|(_, offset)| *offset == -1);
        let by_bound = roles.points_into[v].or(roles.points_into[u]);
        let mut sizes = Vec::from_iter(by_bound.or(by_count.map(|(size, _)| size)));
        for size in shape.tokens() {
            let is_in_test = shape
                .tests()
                .is_none_or(|tests| shape[size].within == tests);
            if shape.sees(v, size) && shape.is_scalar(size) && shape.is_integer(size) && is_in_test
            {
                sizes.push(size);
            }
        }
        sizes.retain(|&size| size < u);
        sizes
    }
}
