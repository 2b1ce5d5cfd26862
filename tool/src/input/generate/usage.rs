//! What the generator needs to know about a field beyond its role, worked out once for all inputs.

use crate::input::rule::{Limit, Plan, Rule, WALL};
use crate::input::shape::{Expr, FieldId, Op, Shape};

#[derive(Debug)]
pub struct Usage {
    /// Whether a large value leaves the input short. That is true of K, but not of an array's N.
    pub may_be_wide: bool,
    /// Whether the field's limits are plain numbers, as in `1 ≤ A_i ≤ 9` but not `1 ≤ A_i ≤ N`.
    pub has_fixed_range: bool,
    /// Whether the field is the L, or the R, of some `L ≤ R`.
    pub is_left_end: bool,
    pub is_right_end: bool,
    /// Whether the field counts rows or letters, and may be less than another count that limits it.
    pub is_shorter: bool,
    /// For a word, the letters of each earlier word that a rule such as `S = U or T = U` equates it with.
    pub twins: Vec<FieldId>,
    /// For a cell of a grid, the index of `#` among the letters that it may have.
    pub wall: Option<usize>,
}

impl Usage {
    pub fn of(shape: &Shape, plan: &Plan, field: FieldId) -> Self {
        let domain = &plan.domains[field];
        let is_fixed =
            |limit: &Limit| limit.value.constant().is_some() && limit.premises.guard.is_none();
        let is_cell = shape.is_letter(field) && shape.dimensions(field).len() > 1;
        let mut options = domain.options.iter().flatten();
        Self {
            may_be_wide: !shape.is_letter(field) && !lengthens(shape, plan, field),
            has_fixed_range: domain.limits().all(is_fixed),
            is_left_end: shape
                .fields
                .ids()
                .any(|right| are_ends(shape, plan, field, right)),
            is_right_end: shape
                .fields
                .ids()
                .any(|left| are_ends(shape, plan, left, field)),
            is_shorter: shape
                .fields
                .ids()
                .any(|other| is_shorter(shape, plan, field, other)),
            twins: shape
                .letters_of(field)
                .map_or(vec![], |letters| twins(plan, letters)),
            wall: options.position(|&option| is_cell && option == WALL),
        }
    }
}

/// Whether two fields are like the ends of a range: the later one is at least the earlier one.
fn are_ends(shape: &Shape, plan: &Plan, left: FieldId, right: FieldId) -> bool {
    let is_left = |part: &Expr| matches!(*part, Expr::Field(own) | Expr::At(own, _) if own == left);
    let mut floors = plan.domains[right].lower.iter();
    left < right
        && shape.is_scalar(left) == shape.is_scalar(right)
        && floors.any(|floor| floor.value.has(is_left))
}

fn twins(plan: &Plan, letters: FieldId) -> Vec<FieldId> {
    let mut twins = vec![];
    for rule in &plan.rules {
        if let Rule::Formula(formula) = rule {
            for part in formula.holds.parts() {
                if let Some((&Expr::Word(a), &Expr::Word(b))) = part.sides(Op::Eq)
                    && a.max(b) == letters
                {
                    twins.push(a.min(b));
                }
            }
        }
    }
    twins
}

/// Whether two counts are like those of `|T| ≤ |S|`, whichever is read first.
fn is_shorter(shape: &Shape, plan: &Plan, short: FieldId, long: FieldId) -> bool {
    let has =
        |limits: &[Limit], field| limits.iter().any(|limit| limit.value == Expr::Field(field));
    let is_below =
        |a: FieldId, b: FieldId| has(&plan.domains[a].upper, b) || has(&plan.domains[b].lower, a);
    shape.is_count(short) && shape.is_count(long) && is_below(short, long) && !is_below(long, short)
}

/// Whether a field counts rows, or is a floor for one that does, as the K of `K ≤ N` may be.
fn lengthens(shape: &Shape, plan: &Plan, field: FieldId) -> bool {
    let mut counts = shape.fields.ids().filter(|&count| shape.is_count(count));
    counts.any(|count| {
        let mut floors = plan.domains[count].lower.iter();
        count == field || floors.any(|floor| floor.value.mentions(field))
    })
}
