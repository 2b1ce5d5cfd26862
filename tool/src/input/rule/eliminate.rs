//! Derives rules for the earlier fields, so that a value that is drawn leaves room for the rest.
//!
//! From the last field to the first, every lower limit is set against every upper one: from
//! `1 ≤ L < R ≤ N` follow `L ≤ N - 1` and `2 ≤ N`.

use super::domain::{Limit, Premises, Sources};
use super::planner::{Planned, Planner, Side, solve};
use crate::input::shape::{Expr, FieldId, Int, Op, RepeatId};

/// A derived rule with more parts than this is not worth its time.
const MAX_PARTS: usize = 40;

impl Planner<'_> {
    pub fn eliminate(&mut self, field: FieldId) -> Planned {
        let domain = self.domains[field].clone();
        for low in &domain.lower {
            for high in &domain.upper {
                self.derive(field, low, high)?;
            }
        }
        Ok(())
    }

    fn derive(&mut self, field: FieldId, low: &Limit, high: &Limit) -> Planned {
        let within = self.shape[field].within;
        let rule = low.value.clone().at_most(high.value.clone());
        let is_on_own_row = self.shape.fields_in(within).any(|own| rule.mentions(own));
        // A rule on an array beside this one, or on its extreme, becomes that array's own.
        let rule = rule.replace(&|part| match part {
            Expr::At(other, row) if !is_on_own_row && **row == Expr::Index(within) => {
                Some((*other).into())
            }
            Expr::Extreme(_, other) => Some((*other).into()),
            _ => None,
        });
        let guards = low
            .premises
            .guard
            .iter()
            .chain(&high.premises.guard)
            .cloned();
        let guard = guards.reduce(|a, b| if a == b { a } else { a.op(Op::And, b) });
        let whole = guard.iter().fold(rule.clone(), |whole, guard| {
            whole.op(Op::And, guard.clone())
        });
        let is_plain =
            !whole.has(|part| !matches!(part, Expr::Const(_) | Expr::Field(_) | Expr::Binary(..)));
        if !is_plain || whole.parts().len() > MAX_PARTS || !self.shape.can_evaluate(&whole) {
            return Ok(());
        }
        let sources = &low.premises.sources | &high.premises.sources;
        self.add(
            &rule,
            &Premises {
                guard,
                shared: None,
                sources,
            },
        )
    }

    /// A rule on a total becomes one on each value: with the least that is still to come, the
    /// total must not yet be too large, nor too small with the most.
    pub fn spread_total(&mut self, rule: &Expr, premises: &Premises) -> Planned {
        let Some((left, right)) = rule.sides(Op::Le).filter(|_| premises.guard.is_none()) else {
            return Ok(());
        };
        for total in rule.parts() {
            let (Expr::Sum(term, over), Some((side, limit))) = (total, solve(left, right, total))
            else {
                continue;
            };
            // Of two totals that are compared, only the later one knows the other.
            if self.shape.point(&limit) >= self.shape.point(total) {
                continue;
            }
            let shared = Premises {
                shared: Some(*over),
                ..premises.clone()
            };
            for field in self
                .shape
                .fields_in(*over)
                .filter(|&field| term.mentions(field))
            {
                let at_best = self.total_at_best(total, term, *over, field, side);
                self.add(&rule.with(total.clone(), at_best), &shared)?;
            }
            let is_per_row = self.shape[self.shape.point(term).field].within == *over;
            if is_per_row && !limit.has(|part| matches!(part, Expr::Sum(..))) {
                let all_rows = self.shape[*over]
                    .count
                    .clone()
                    .op(Op::Mul, self.mildest(term, side));
                self.add(&rule.with(total.clone(), all_rows), premises)?;
            }
        }
        Ok(())
    }

    /// The value of an expression that is furthest from breaking a limit on this side.
    fn mildest(&self, expr: &Expr, side: Side) -> Expr {
        let interval = self.domains.interval(self.shape, expr);
        Expr::Const(if side == Side::Upper {
            interval.least
        } else {
            interval.most
        })
    }

    /// What a total comes to, once `field` is drawn, if all that follows is as mild as it can be.
    fn total_at_best(
        &self,
        total: &Expr,
        term: &Expr,
        over: RepeatId,
        field: FieldId,
        side: Side,
    ) -> Expr {
        let own = term.replace(&|part| {
            matches!(part, Expr::Field(later) if *later > field).then(|| self.mildest(part, side))
        });
        // Where the limit cannot be solved for, each row takes no more than an equal share.
        let is_solvable = own.linear_in(&field.into()).is_some();
        let each = if !is_solvable && side == Side::Upper {
            own.clone()
        } else {
            self.mildest(term, side)
        };
        let nest = self
            .shape
            .nest(field)
            .into_iter()
            .filter(|&repeat| repeat >= over);
        let rows_left = nest.fold(Expr::Const(0), |rows, repeat| {
            rows.op(Op::Add, Expr::Rest(repeat))
        });
        total
            .clone()
            .op(Op::Add, own)
            .op(Op::Add, rows_left.op(Op::Mul, each))
    }

    /// How many values a field can take, by what is known before `over` begins.
    pub fn spread(&self, field: FieldId, over: RepeatId) -> Option<(Expr, Sources)> {
        let domain = &self.domains[field];
        let start = self.shape[over].fields.start;
        let is_early = |limit: &&Limit| {
            limit.premises.guard.is_none() && self.shape.is_known_before(&limit.value, start)
        };
        let tightest = |limits: &[Limit], op| {
            limits
                .iter()
                .filter(is_early)
                .map(|limit| limit.value.clone())
                .reduce(|a, b| a.op(op, b))
        };
        let limits = domain.lower.iter().chain(&domain.upper).filter(is_early);
        let mut sources =
            Sources::from_iter(limits.flat_map(|limit| limit.premises.sources.clone()));
        sources.insert(self.source);
        let values = match &domain.options {
            Some(options) => (options.len() as Int).into(),
            None => tightest(&domain.upper, Op::Min)?
                .op(Op::Sub, tightest(&domain.lower, Op::Max)?)
                .op(Op::Add, 1),
        };
        Some((values, sources))
    }

    /// Requires that a repeat's rows, each of which needs some room, fit into the room there is.
    pub fn require_room(&mut self, needed: Expr, room: Expr, sources: Sources) -> Planned {
        let rule = needed.at_most(room);
        if !self.shape.can_evaluate(&rule) {
            return Ok(());
        }
        self.add(
            &rule,
            &Premises {
                sources,
                ..Premises::default()
            },
        )
    }
}
