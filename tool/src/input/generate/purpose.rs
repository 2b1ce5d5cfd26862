//! What each field is for, as far as the shape and the rules show it. That decides how it is drawn.

use crate::input::rule::{Limit, Plan, Rule, WALL};
use crate::input::shape::{Expr, FieldId, Int, Op, Shape, Table, as_char};

/// A field with more values than this is no query's kind.
const MAX_KINDS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    TestCount,
    EdgeCount {
        vertices: FieldId,
    },
    /// Its competitor is a later size that has less room the more this one takes.
    Size {
        competitor: Option<FieldId>,
    },
    Scalar,
    /// The kind of a query.
    Tag,
    Parent,
    /// It has to differ from the other rows.
    Key,
    Element,
}

#[derive(Debug)]
pub struct Usage {
    pub purpose: Purpose,
    /// A large value of it does not make the input long.
    pub may_be_wide: bool,
    /// Its limits depend on no other value.
    pub has_fixed_range: bool,
    /// Some later field is at least this one, as R is at least L.
    pub is_left_end: bool,
    pub is_right_end: bool,
    /// For a cell of a grid, the place of `#` among its options.
    pub wall: Option<usize>,
}

#[derive(Debug)]
pub struct Analysis {
    pub usages: Table<FieldId, Usage>,
    /// The ends of the edges of each connected graph, and of each that has no edge twice.
    pub edges: Vec<[FieldId; 2]>,
}

impl Analysis {
    pub fn of(shape: &Shape, plan: &Plan) -> Self {
        let ends = |rule: &Rule| match rule {
            Rule::Graph(graph) => Some(graph.ends),
            Rule::Distinct(distinct) => match distinct.keys[0][..] {
                [Expr::Field(u), Expr::Field(v)] => {
                    let [of_u, of_v] = [u, v].map(|end| plan.domains.labels(shape, end));
                    (of_v.is_some() && of_u == of_v).then_some([u, v])
                }
                _ => None,
            },
            _ => None,
        };
        let edges = Vec::from_iter(plan.rules.iter().filter_map(ends));
        let is_floor_of = |left: FieldId, right: FieldId| {
            let is_it =
                |part: &Expr| matches!(part, Expr::Field(own) | Expr::At(own, _) if *own == left);
            left < right
                && shape.is_scalar(left) == shape.is_scalar(right)
                && plan.domains[right]
                    .lower
                    .iter()
                    .any(|limit| limit.value.has(is_it))
        };
        let usages = shape.fields.map(|field| {
            let domain = &plan.domains[field];
            let is_fixed =
                |limit: &Limit| limit.value.constant().is_some() && limit.premises.guard.is_none();
            let is_cell = shape.is_letter(field) && shape.dimensions(field).len() > 1;
            Usage {
                purpose: purpose(shape, plan, &edges, field),
                may_be_wide: !shape.is_letter(field) && !lengthens(shape, plan, field),
                has_fixed_range: domain.lower.iter().chain(&domain.upper).all(is_fixed),
                is_left_end: shape.fields.ids().any(|right| is_floor_of(field, right)),
                is_right_end: shape.fields.ids().any(|left| is_floor_of(left, field)),
                wall: domain
                    .options
                    .iter()
                    .flatten()
                    .position(|&option| is_cell && option == WALL),
            }
        });
        Self { usages, edges }
    }

    pub fn is_end(&self, field: FieldId) -> bool {
        self.edges.iter().any(|ends| ends.contains(&field))
    }
}

fn purpose(shape: &Shape, plan: &Plan, edges: &[[FieldId; 2]], field: FieldId) -> Purpose {
    let own_graph = edges
        .iter()
        .filter(|[_, v]| shape.array_of(*v).count.mentions(field));
    let vertices = own_graph
        .filter_map(|[_, v]| plan.domains.labels(shape, *v))
        .find(|&vertices| vertices < field);
    let is_key = plan
        .pools
        .iter()
        .any(|pool| pool.points(shape).iter().any(|point| point.field == field));
    match vertices {
        _ if shape
            .tests()
            .is_some_and(|tests| shape[tests].count.mentions(field)) =>
        {
            Purpose::TestCount
        }
        Some(vertices) => Purpose::EdgeCount { vertices },
        _ if plan.domains[field].words.is_some() && shape.is_tag(field) => Purpose::Tag,
        _ if is_size(shape, plan, field) || competitor(shape, plan, field).is_some() => {
            Purpose::Size {
                competitor: competitor(shape, plan, field),
            }
        }
        _ if shape.is_scalar(field) => Purpose::Scalar,
        _ if kinds(shape, plan, field).is_some() || shape.is_tag(field) => Purpose::Tag,
        _ if plan.domains.is_parent(shape, field) => Purpose::Parent,
        _ if is_key => Purpose::Key,
        _ => Purpose::Element,
    }
}

/// Whether it counts rows, or labels, or limits what counts rows.
fn is_size(shape: &Shape, plan: &Plan, field: FieldId) -> bool {
    let limits_it = |limit: &Limit| limit.value.mentions(field) && limit.premises.shared.is_none();
    let depends = |other: FieldId| {
        plan.domains.labels(shape, other) == Some(field)
            || (shape.is_count(other) && plan.domains[other].upper.iter().any(limits_it))
    };
    shape.is_count(field) || shape.fields.ids().any(depends)
}

/// Whether it counts rows, or is a floor for something that does.
fn lengthens(shape: &Shape, plan: &Plan, field: FieldId) -> bool {
    let is_floor_of = |count: FieldId| {
        plan.domains[count]
            .lower
            .iter()
            .any(|limit| limit.value.mentions(field))
    };
    shape
        .fields
        .ids()
        .any(|count| shape.is_count(count) && (count == field || is_floor_of(count)))
}

fn competitor(shape: &Shape, plan: &Plan, field: FieldId) -> Option<FieldId> {
    shape
        .fields
        .ids()
        .filter(|&other| other > field && shape[other].within == shape[field].within)
        .find(|&other| {
            let domain = &plan.domains[other];
            let falls = |limit: &Limit| {
                limit
                    .value
                    .linear_in(&field.into())
                    .is_some_and(|(factor, _)| factor < 0)
            };
            let mut capped = domain
                .checks
                .iter()
                .filter_map(|(check, _)| Some(check.holds.sides(Op::Le)?.0));
            (shape.is_count(other) && domain.upper.iter().any(falls))
                || capped.any(|side| {
                    shape.is_scalar(field) && side.mentions(field) && side.mentions(other)
                })
        })
}

/// The names of the kinds of query, if a field tells them.
pub fn kinds(shape: &Shape, plan: &Plan, field: FieldId) -> Option<Vec<String>> {
    let domain = &plan.domains[field];
    let array = shape.array_of(field);
    let leads_row = array.fields.start == field
        && array.body.len() > 1
        && (domain.options.is_some() || domain.words.is_some() || domain.range.most <= 4);
    if shape.is_scalar(field) || !(shape.is_tag(field) || leads_row) {
        return None;
    }
    let show = |value: Int| {
        if shape.is_letter(field) {
            as_char(value).into()
        } else {
            value.to_string()
        }
    };
    let values = || {
        Some(
            domain
                .few_values(MAX_KINDS)?
                .into_iter()
                .map(show)
                .collect(),
        )
    };
    domain
        .words
        .clone()
        .or_else(values)
        .filter(|kinds| (2..=MAX_KINDS).contains(&kinds.len()))
}
