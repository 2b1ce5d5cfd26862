//! Derives rules for the earlier fields, so that a value that is drawn leaves room for the rest.
//!
//! This is Fourier–Motzkin elimination. From the last field to the first, every lower limit is set
//! against every upper one: from `1 ≤ L < R ≤ N` follow `L ≤ N - 1` and `2 ≤ N`.

use super::domain::{Limit, Premises, Sources};
use super::planner::{Planned, Planner, Side, solve};
use crate::input::shape::{Expr, FieldId, Int, Op, RepeatId};

/// A derived rule with more operators and operands than this is dropped, since evaluating it for
/// every value would cost more than the few retries that it saves.
const MAX_PARTS: usize = 40;

impl Planner<'_> {
    /// Requires of the earlier fields that each lower limit of `field` is at most each upper one.
    pub fn eliminate(&mut self, field: FieldId) -> Planned {
        let domain = self.domains[field].clone();
        for low in &domain.lower {
            for high in &domain.upper {
                self.derive(field, low, high)?;
            }
        }
        Ok(())
    }

    /// Adds the rule `low ≤ high`, under the guards of both, if it is plain arithmetic on fields.
    fn derive(&mut self, field: FieldId, low: &Limit, high: &Limit) -> Planned {
        let within = self.shape[field].within;
        let rule = low.value.clone().at_most(high.value.clone());
        let is_on_own_row = self.shape.fields_in(within).any(|own| rule.mentions(own));
        // A rule on the matching row of an earlier array, or on that array's maximum, is put on
        // each of its elements: from `A_i ≤ B_i ≤ 9` or `max(A) ≤ K ≤ 9` follows `A_i ≤ 9`.
        let rule = rule.replace(&|part| match part {
            Expr::At(other, row) if !is_on_own_row && **row == Expr::Index(within) => {
                Some((*other).into())
            }
            Expr::Extreme(_, other) => Some((*other).into()),
            _ => None,
        });
        let mut guards = Vec::from_iter(
            [low, high]
                .into_iter()
                .flat_map(|limit| limit.premises.guard.clone()),
        );
        guards.dedup();
        guards.extend(self.conditions_for_reading(field, self.shape.point(&rule).field));
        let guard = guards.into_iter().reduce(|a, b| a.op(Op::And, b));
        let whole = match guard.clone() {
            Some(guard) => rule.clone().op(Op::And, guard),
            None => rule.clone(),
        };
        let is_plain =
            !whole.has(|part| !matches!(part, Expr::Const(_) | Expr::Field(_) | Expr::Binary(..)));
        if !is_plain || whole.parts().len() > MAX_PARTS || !self.shape.can_evaluate(&whole) {
            return Ok(());
        }
        let premises = Premises {
            guard,
            shared: None,
            sources: &low.premises.sources | &high.premises.sources,
        };
        self.add(&rule, &premises)
    }

    /// What has to hold, once `earlier` is read, for `field` to be read at all. `1 ≤ u_i < v_i ≤ N`
    /// needs `2 ≤ N` only if there is an edge, and M may be 0.
    fn conditions_for_reading(&self, field: FieldId, earlier: FieldId) -> Vec<Expr> {
        let shape = self.shape;
        let mut conditions = shape[field].when.clone();
        conditions.retain(|branch| !shape[earlier].when.contains(branch));
        for repeat in shape.nest(field) {
            let count = &shape[repeat].count;
            let may_be_empty = self.domains.interval(shape, count).least == 0;
            if may_be_empty && !shape[repeat].fields.contains(&earlier) {
                conditions.push(Expr::Const(1).at_most(count.clone()));
            }
        }
        conditions
    }

    /// Turns a rule on a sum into rules on its terms and on the number of rows. If N values of at
    /// least 1 add up to at most 100, then `N ≤ 100`, and each value has to leave 1 for every row
    /// that is still to come. A lower limit on a sum is treated likewise.
    pub fn limit_terms(&mut self, rule: &Expr, premises: &Premises) -> Planned {
        let shape = self.shape;
        let (None, Some((left, right))) = (&premises.guard, rule.sides(Op::Le)) else {
            return Ok(());
        };
        for total in rule.parts() {
            let (Expr::Sum(term, over), Some((side, limit))) = (total, solve(left, right, total))
            else {
                continue;
            };
            // In `sum(A) ≤ sum(B)`, only the array that is read later can be limited by the other.
            if shape.point(&limit) >= shape.point(total) {
                continue;
            }
            let shared = Premises {
                shared: Some(*over),
                ..premises.clone()
            };
            for field in shape.fields_in(*over) {
                if term.mentions(field) {
                    let [own, later] = self.still_to_add(term, *over, field, side);
                    self.add(
                        &rule.with(total.clone(), total.clone() + own + later),
                        &shared,
                    )?;
                }
            }
            let is_per_row = shape[shape.point(term).field].within == *over;
            if is_per_row && !limit.has(|part| matches!(part, Expr::Sum(..))) {
                let all_rows = shape[*over].count.clone() * self.mildest(term, side);
                self.add(&rule.with(total.clone(), all_rows), premises)?;
            }
        }
        Ok(())
    }

    /// The value of an expression that is furthest from breaking a limit on this side: its least
    /// value for an upper limit, and its greatest for a lower one.
    fn mildest(&self, expr: &Expr, side: Side) -> Expr {
        let interval = self.domains.interval(self.shape, expr);
        Expr::Const(match side {
            Side::Upper => interval.least,
            Side::Lower => interval.most,
        })
    }

    /// What is still to be added to a sum when `field` is drawn, if all that is drawn after it is
    /// as mild as it can be. The result is the current row's term, and the total of the later rows.
    /// For a sum of `H × W` with `2 ≤ H, W`, at H these are `H × 2`, and 4 for each row.
    fn still_to_add(&self, term: &Expr, over: RepeatId, field: FieldId, side: Side) -> [Expr; 2] {
        let own = term.replace(&|part| match part {
            Expr::Field(later) if *later > field => Some(self.mildest(part, side)),
            _ => None,
        });
        // A term such as `N²` cannot be solved for N, so nothing would keep the first row from
        // using up the whole sum. Each later row is then assumed to need as much as this one.
        let each = match (own.linear_in(&field.into()), side) {
            (None, Side::Upper) => own.clone(),
            _ => self.mildest(term, side),
        };
        let mut rows_left = Expr::Const(0);
        for repeat in self.shape.nest(field) {
            if repeat >= over {
                rows_left = rows_left + Expr::Rest(repeat);
            }
        }
        [own, rows_left * each]
    }

    /// A formula for how many values a field can take, by the limits that are known before the
    /// repeat `over` begins, and the rules that it rests on. `1 ≤ A_i ≤ M` gives M.
    pub fn count_values(&self, field: FieldId, over: RepeatId) -> Option<(Expr, Sources)> {
        let domain = &self.domains[field];
        let start = self.shape[over].fields.start;
        let mut sources = Sources::from([self.source]);
        let mut tightest = |limits: &[Limit], pick| {
            let mut values = vec![];
            for Limit { value, premises } in limits {
                if premises.guard.is_none() && self.shape.is_known_before(value, start) {
                    sources.extend(&premises.sources);
                    values.push(value.clone());
                }
            }
            values.into_iter().reduce(|a, b| a.op(pick, b))
        };
        let least = tightest(&domain.lower, Op::Max);
        let most = tightest(&domain.upper, Op::Min);
        let count = match &domain.options {
            Some(options) => Expr::Const(options.len() as Int),
            None => most? - least? + 1,
        };
        Some((count, sources))
    }

    /// Requires `needed ≤ room`, such as that N distinct rows fit into M values. The rule is
    /// dropped if the two are never known at the same moment.
    pub fn require_room(&mut self, needed: Expr, room: Expr, sources: Sources) -> Planned {
        let rule = needed.at_most(room);
        if !self.shape.can_evaluate(&rule) {
            return Ok(());
        }
        self.add(&rule, &Premises::of(sources))
    }
}
