//! The three things that each kind of rule does: check an input, inform the plan, and repair.
//!
//! Most rules are met by planning, which narrows each value before it is drawn. A rule on a whole
//! array, such as "exactly one cell is `S`", is met by repairing the array afterwards.

use super::domain::{Domains, Premises};
use super::formula::Formula;
use super::planner::{Planned, Planner};
use super::pool::Pool;
use crate::input::shape::{FieldId, Int, Point, RepeatId, Scope, Shape, Value};
use fastrand::Rng;

pub trait RuleKind {
    /// The moments in reading an input at which the checker calls [`Self::holds`].
    fn checkpoints(&self, shape: &Shape) -> Vec<Point>;

    /// Whether the rule holds so far. `checkpoint` is an index into [`Self::checkpoints`].
    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool;

    /// Tells the planner what the rule means for single values, as "P is prime" means `2 ≤ P`.
    fn constrain(&self, _: &mut Planner) -> Planned {
        Ok(())
    }

    /// Tells the planner which sizes leave room for the rule: N distinct values from 1 to M need
    /// `N ≤ M`. The planner calls this for each field from the last to the first, once that
    /// field's limits are complete.
    fn make_room(&self, _: FieldId, _: &mut Planner) -> Planned {
        Ok(())
    }

    /// Changes a few values of a finished repeat, so that the rule holds.
    fn repair(&self, _: &mut Finished) {}
}

impl RuleKind for Formula {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![self.point(shape)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        self.is_met(scope)
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let premises = Premises {
            guard: self.when.clone(),
            ..planner.premises()
        };
        planner.add(&self.holds, &premises)
    }
}

/// What one rule remembers from checkpoint to checkpoint. Each kind uses at most one field.
#[derive(Debug, Default)]
pub struct Memory {
    pub pool: Pool,
    pub grid: Vec<Vec<Int>>,
    pub count: Int,
}

/// A repeat whose rows have just been made, and all that a rule needs to repair them.
#[derive(Debug)]
pub struct Finished<'a> {
    pub repeat: RepeatId,
    pub rows: &'a mut [Value],
    pub scope: &'a Scope<'a>,
    pub domains: &'a Domains,
    pub rng: &'a mut Rng,
    /// Whether this is a grid whose walls form a pattern, such as a maze. A repair then keeps the
    /// walls, and puts marks such as `S` and `G` far apart.
    pub is_laid_out: bool,
}

impl Finished<'_> {
    /// Values other than `except` that a repair can write without upsetting a count. Of `.#SG` with
    /// one `S` and one `G`, those are `.` and `#`. If every value is counted, any will have to do.
    pub fn plain_values(&self, field: FieldId, except: Int) -> Vec<Int> {
        let domain = &self.domains[field];
        let mut all = match &domain.options {
            Some(options) => options.clone(),
            None => (domain.range.least..=domain.range.most).take(8).collect(),
        };
        all.retain(|&value| value != except);
        let mut plain = all.clone();
        plain.retain(|&value| domain.counted.iter().all(|counted| counted.0 != value));
        if plain.is_empty() { all } else { plain }
    }
}
