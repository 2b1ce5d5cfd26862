//! What each field is for: a count of test cases, a size, the kind of a query, a vertex.
//!
//! This is the only place that decides it. Binding, guessing, generating and shrinking all read
//! this table. It is made from the shape and the examples, and rules then sharpen it: only
//! `1 ≤ u_i ≤ N` shows that `u` is a vertex, and `1 ≤ t_i ≤ 10^9` that `t` is no kind after all.

use super::observed::Observed;
use super::rule::{Plan, Rule};
use super::shape::{Expr, FieldId, FieldType, Int, Op, Shape, Table};
use std::ops::Index;

/// A field with more values than this is no query's kind.
pub const MAX_KINDS: usize = 9;
/// Where nothing else speaks for it, a field is a kind only if no value is above this.
const USUAL_LAST_KIND: Int = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    TestCount,
    /// The M of a graph with N vertices and M edges.
    EdgeCount {
        vertices: FieldId,
    },
    /// It counts rows or vertices, or limits what does. In `H × W ≤ 10^5`, W is the competitor of H:
    /// a later size that has less room the more this one takes.
    Size {
        competitor: Option<FieldId>,
    },
    /// Any other value that a test case has just one of.
    Scalar,
    /// It says which kind a query is.
    Kind,
    /// The parent of the vertex whose row it is in, as `1 ≤ P_i < i` shows.
    Parent,
    /// It has to differ from row to row.
    Key,
    /// Any other value in an array.
    Element,
}

#[derive(Clone, Debug, Default)]
pub struct Roles {
    roles: Table<FieldId, Role>,
    /// For a vertex or a position, the size that it points into: N for `1 ≤ u_i ≤ N`.
    pub points_into: Table<FieldId, Option<FieldId>>,
    /// Each two neighbouring columns of integers. They may be edges, points or ranges.
    pub pairs: Vec<[FieldId; 2]>,
    /// The pairs that the rules make the edges of a graph.
    pub edges: Vec<[FieldId; 2]>,
    /// The fields that look like kinds in the examples.
    likely_kinds: Vec<FieldId>,
}

impl Index<FieldId> for Roles {
    type Output = Role;

    fn index(&self, field: FieldId) -> &Role {
        &self.roles[field]
    }
}

impl Roles {
    /// The roles before any rule is known. The text `has_kinds` if it says "queries of type 1".
    pub fn new(shape: &Shape, observed: &Observed, has_kinds: bool) -> Self {
        let mut likely_kinds = vec![];
        let mut last_possible = None;
        for field in shape
            .tokens()
            .filter(|&field| leads_row(shape, field) && shape.is_integer(field))
        {
            let is_up_to = |last| {
                observed
                    .values(field)
                    .iter()
                    .all(|kind| (0..=last).contains(kind))
            };
            if is_up_to(USUAL_LAST_KIND) && is_named_like_kind(shape, field) {
                likely_kinds.push(field);
            }
            if has_kinds && is_up_to(MAX_KINDS as Int) {
                last_possible = Some(field);
            }
        }
        // Queries come last in an input. So that is where the kinds are, if the source shows none.
        if !shape.tokens().any(|field| shape.is_branched_on(field)) {
            likely_kinds.extend(last_possible);
        }
        let roles = Self {
            likely_kinds,
            ..Self::default()
        };
        roles.under(shape, &Plan::free(shape))
    }

    /// The roles once these rules are known.
    pub fn under(&self, shape: &Shape, plan: &Plan) -> Self {
        let mut roles = Self {
            points_into: shape
                .fields
                .map(|field| size_pointed_into(shape, plan, field)),
            ..self.clone()
        };
        roles.edges = plan
            .rules
            .iter()
            .filter_map(|rule| roles.edges_of(rule))
            .collect();
        roles.roles = shape.fields.map(|field| roles.role(shape, plan, field));
        let neighbours = shape.tokens().filter_map(|u| Some([u, shape.after(u)?]));
        roles.pairs = neighbours
            .filter(|&pair| roles.is_pair(shape, pair))
            .collect();
        roles
    }

    /// The kind of the query that a field is in. For the kind itself, that is the same field.
    pub fn kind_of(&self, shape: &Shape, field: FieldId) -> Option<FieldId> {
        let first = shape.array_of(field).fields.start;
        (self[first] == Role::Kind && shape[first].within == shape[field].within).then_some(first)
    }

    fn role(&self, shape: &Shape, plan: &Plan, field: FieldId) -> Role {
        let competitor = competitor(shape, plan, field);
        let is_key = plan
            .pools
            .iter()
            .flat_map(|pool| pool.points(shape))
            .any(|point| point.field == field);
        if shape
            .tests()
            .is_some_and(|tests| shape[tests].count.mentions(field))
        {
            Role::TestCount
        } else if let Some(vertices) = self.vertices_beside(shape, field) {
            Role::EdgeCount { vertices }
        } else if self.is_kind(shape, plan, field) {
            Role::Kind
        } else if self.is_size(shape, plan, field) || competitor.is_some() {
            Role::Size { competitor }
        } else if shape.is_scalar(field) {
            Role::Scalar
        } else if is_parent(shape, plan, field) {
            Role::Parent
        } else if is_key {
            Role::Key
        } else {
            Role::Element
        }
    }

    /// A kind is what the solution branches on, or else the first of a row if it has few values.
    fn is_kind(&self, shape: &Shape, plan: &Plan, field: FieldId) -> bool {
        let domain = &plan.domains[field];
        if let Some(words) = &domain.words {
            return shape.is_branched_on(field)
                || (leads_row(shape, field) && words.len() <= MAX_KINDS);
        }
        // The k of `k a_1 … a_k` has few values too.
        if shape.is_scalar(field) || shape.is_count(field) {
            return false;
        }
        let is_likely = self.likely_kinds.contains(&field);
        match domain.few_values(MAX_KINDS) {
            _ if shape.is_branched_on(field) => true,
            Some(values) if values.len() > 1 && leads_row(shape, field) => {
                is_likely || domain.options.is_some() || domain.range.most <= USUAL_LAST_KIND
            }
            Some(_) => is_likely,
            None => is_likely && !domain.range.is_bounded(),
        }
    }

    /// Whether a field counts rows or vertices, or limits what counts rows, as the N of `K ≤ N` may.
    fn is_size(&self, shape: &Shape, plan: &Plan, field: FieldId) -> bool {
        let limits_count = |count: FieldId| {
            let mut limits = plan.domains[count].upper.iter();
            shape.is_count(count)
                && limits
                    .any(|limit| limit.value.mentions(field) && limit.premises.shared.is_none())
        };
        shape.is_count(field)
            || self.points_into.contains(&Some(field))
            || shape.fields.ids().any(limits_count)
    }

    /// The number of vertices of the graph whose edges a field counts.
    fn vertices_beside(&self, shape: &Shape, count: FieldId) -> Option<FieldId> {
        let counted = self
            .edges
            .iter()
            .filter(|[_, v]| shape.array_of(*v).count.mentions(count));
        counted
            .filter_map(|[_, v]| self.points_into[*v])
            .find(|&vertices| vertices < count)
    }

    /// Pairs are edges if they have to connect a graph, or are distinct and point into one size.
    fn edges_of(&self, rule: &Rule) -> Option<[FieldId; 2]> {
        match rule {
            Rule::Graph(graph) => Some(graph.ends),
            Rule::Distinct(distinct) => match distinct.keys[0][..] {
                [Expr::Field(u), Expr::Field(v)]
                    if self.points_into[u]? == self.points_into[v]? =>
                {
                    Some([u, v])
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn is_pair(&self, shape: &Shape, [u, v]: [FieldId; 2]) -> bool {
        let is_column = |field: FieldId| {
            shape.is_integer(field)
                && !shape.is_scalar(field)
                && shape.is_in_every_row(field)
                && self[field] != Role::Kind
        };
        is_column(u) && is_column(v) && shape.are_beside(u, v)
    }
}

/// Whether a field is the number of test cases or of queries. An input can always have just one.
pub fn counts_queries(shape: &Shape, field: FieldId) -> bool {
    let mut counted = Vec::from_iter(shape.repeats.ids());
    counted.retain(|&repeat| shape[repeat].count == field.into());
    let is_named_so = shape[field].name.starts_with(['q', 'Q']);
    let holds_queries = |&repeat| {
        is_named_so
            || shape.tests() == Some(repeat)
            || shape.is_branched_on(shape[repeat].fields.start)
    };
    !counted.is_empty() && counted.iter().all(holds_queries)
}

/// Whether a field is the first of several in the rows of an array.
fn leads_row(shape: &Shape, field: FieldId) -> bool {
    !shape.is_scalar(field) && shape.array_of(field).fields.start == field && !shape.is_alone(field)
}

/// Whether the names suggest a kind: there are `q` rows, or the field is called something like `t`,
/// `kind`, `op` or `query`. A row of two values needs both, since `lr: [(usize, usize); q]` may well
/// begin with small numbers too.
fn is_named_like_kind(shape: &Shape, field: FieldId) -> bool {
    let array = shape.array_of(field);
    let has_queries = array
        .count
        .as_offset()
        .is_some_and(|(count, _)| counts_queries(shape, count));
    let name = &shape[field].name;
    if array.body.len() > 2 {
        has_queries || name.starts_with(['t', 'k', 'o'])
    } else {
        has_queries && name.starts_with(['t', 'k', 'o', 'q'])
    }
}

/// Whether a field is limited by the number of its own row.
fn is_parent(shape: &Shape, plan: &Plan, field: FieldId) -> bool {
    let row = Expr::Index(shape[field].within);
    plan.domains[field]
        .upper
        .iter()
        .any(|limit| *limit.value.split_offset().0 == row)
}

/// The N of `u_i ≤ N`, `u_i < N` or `u_i ≤ N - 2`. A parent points into the N of its N - 1 rows.
fn size_pointed_into(shape: &Shape, plan: &Plan, field: FieldId) -> Option<FieldId> {
    if is_parent(shape, plan, field) {
        return Some(shape.array_of(field).count.as_offset()?.0);
    }
    plan.domains[field].upper.iter().find_map(|limit| {
        let (size, offset) = limit.value.as_offset()?;
        // In `L_i ≤ R_i`, R is a value of the same row, and no size.
        let is_size = shape[size].within != shape[field].within || shape.is_count(size);
        (is_size && (-2..=0).contains(&offset) && shape[size].kind != FieldType::Decimal)
            .then_some(size)
    })
}

/// A later size that shares a limit with this one, as in `N + M ≤ 10^5` or `H × W ≤ 10^5`.
fn competitor(shape: &Shape, plan: &Plan, field: FieldId) -> Option<FieldId> {
    let mut later = shape
        .columns(shape[field].within)
        .filter(|&other| other > field);
    later.find(|&other| {
        let domain = &plan.domains[other];
        let mut slopes = domain
            .upper
            .iter()
            .filter_map(|limit| limit.value.linear_in(&field.into()));
        let mut products = domain
            .checks
            .iter()
            .filter_map(|(check, _)| check.holds.sides(Op::Le));
        (shape.is_count(other) && slopes.any(|(slope, _)| slope < 0))
            || (shape.is_scalar(field)
                && products.any(|(left, _)| left.mentions(field) && left.mentions(other)))
    })
}
