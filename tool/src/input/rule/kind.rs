//! What every kind of rule has to say about itself.

use super::domain::Domains;
use super::planner::{Planned, Planner};
use super::pool::Pool;
use crate::input::shape::{FieldId, Int, Point, RepeatId, Scope, Shape, Value};
use fastrand::Rng;

pub trait RuleKind {
    /// The moments in reading an input at which it is to be checked.
    fn checkpoints(&self, shape: &Shape) -> Vec<Point>;

    /// Whether it holds at the checkpoint with this index.
    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool;

    /// Tells the planner what follows from it for single values.
    fn constrain(&self, _: &mut Planner) -> Planned {
        Ok(())
    }

    /// Tells the planner what sizes leave room for it. It is called for each field from the last
    /// to the first, once that field's limits are complete.
    fn make_room(&self, _: FieldId, _: &mut Planner) -> Planned {
        Ok(())
    }

    /// Changes a few values of a finished repeat, so that it holds.
    fn repair(&self, _: &mut Finished) {}
}

/// What a rule remembers while an input is checked.
#[derive(Debug, Default)]
pub struct Memory {
    pub pool: Pool,
    pub grid: Vec<Vec<Int>>,
    pub count: Int,
}

/// A repeat whose rows have just been made.
#[derive(Debug)]
pub struct Finished<'a> {
    pub repeat: RepeatId,
    pub rows: &'a mut [Value],
    pub scope: &'a Scope<'a>,
    pub domains: &'a Domains,
    pub rng: &'a mut Rng,
    /// Its walls are laid out on purpose, and its marks are to be far apart.
    pub is_laid_out: bool,
}

impl Finished<'_> {
    /// The values of a field that no rule counts or, if there are none, all but `except`.
    pub fn plain_values(&self, field: FieldId, except: Int) -> Vec<Int> {
        let domain = &self.domains[field];
        let some = || (domain.range.least..=domain.range.most).take(8).collect();
        let all = domain.options.clone().unwrap_or_else(some).into_iter();
        let is_counted = |value: &Int| domain.counted.iter().any(|(counted, _)| counted == value);
        let (counted, plain): (Vec<_>, Vec<_>) =
            all.filter(|&value| value != except).partition(is_counted);
        if plain.is_empty() { counted } else { plain }
    }
}
