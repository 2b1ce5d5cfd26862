//! Makes whole inputs. One attempt may run into a dead end, so each kind of input has its own way
//! of trying again: a small input changes its size, and a largest input gives up some of its size.

use super::aim::{Aim, Choice, Extreme, Slack};
use super::budget::MAX_VALUES;
use super::builder::{BuildError, Builder};
use super::caps::Caps;
use super::draft::Draft;
use super::extremes::Extremes;
use super::usage::Usage;
use crate::input::roles::Roles;
use crate::input::rule::Plan;
use crate::input::shape::{FieldId, Input, Int, Scope, Shape, Table, Value, hash};
use fastrand::Rng;
use std::sync::Arc;

/// The most attempts that are made at one small input.
const ATTEMPTS: u32 = 400;
/// The most values that all attempts at one small input may try, which takes under a second.
const MAX_WORK: u64 = 2_000_000;

/// How many tiny inputs are attempted with a choice before the choice is taken to be impossible.
const MINIATURES: u32 = 8;
/// The slack of each attempt at a largest input, in order.
const SLACKS: [Slack; 5] = [
    Slack::None,
    Slack::None,
    Slack::LaterSizes(1),
    Slack::LaterSizes(8),
    Slack::AllSizes,
];

#[derive(Debug)]
pub struct Generator {
    pub shape: Arc<Shape>,
    pub plan: Plan,
    pub roles: Roles,
    usages: Table<FieldId, Usage>,
}

impl Generator {
    pub fn new(shape: Arc<Shape>, plan: Plan, roles: &Roles) -> Self {
        Self {
            roles: roles.under(&shape, &plan),
            usages: shape.fields.map(|field| Usage::of(&shape, &plan, field)),
            shape,
            plan,
        }
    }

    fn builder<'a>(
        &'a self,
        aim: Aim<'a>,
        caps: Caps,
        seed: u64,
        attempt: u32,
        max_values: Int,
    ) -> Builder<'a> {
        let Self {
            shape,
            plan,
            roles,
            usages,
        } = self;
        let mut scope = Scope::new(shape);
        for sum in &plan.sums {
            scope.track(sum);
        }
        let draft = Draft {
            shape,
            plan,
            roles,
            usages,
            aim,
            caps,
            rng: Rng::with_seed(hash([seed.into(), attempt.into()]) as u64),
            scope,
            work: 0,
        };
        Builder::new(draft, max_values)
    }

    /// A random input of this size and within the caps, or as little larger as the rules allow.
    pub fn small(&self, seed: u64, wanted: u32, caps: &Caps) -> Result<Input, BuildError> {
        let mut error = BuildError::Invalid;
        let mut work = 0;
        for attempt in 0..ATTEMPTS {
            // An array of 2^N values needs a smaller size. Otherwise the size slowly grows, since
            // a rule such as "at least 10 distinct values" needs more room.
            let size = match error {
                BuildError::TooLarge(_) => 1 + (wanted - 1) / (1 + attempt),
                _ => wanted.saturating_add(attempt / 8),
            };
            // The first half of the attempts insist on a short input. The second half allow any
            // length, for a problem whose every input is long, such as a grid of 100 by 100.
            let mut max_values = MAX_VALUES;
            if attempt < ATTEMPTS / 2 {
                max_values = max_values.min((Int::from(wanted) + 10).pow(3));
            }
            // The caps give way too, since no multiple of 1000 lies between 1 and 3.
            let mut caps = caps.clone();
            for cap in caps.0.values_mut() {
                *cap = cap.saturating_mul(1 << (attempt / 8));
            }
            let mut builder = self.builder(Aim::Small(size), caps, seed, attempt, max_values);
            error = match builder.input(&[]) {
                Ok(input) => return Ok(input),
                Err(error) => error,
            };
            work += builder.draft.work;
            if work > MAX_WORK || matches!(error, BuildError::Interrupted) {
                break;
            }
        }
        Err(error)
    }

    /// The kinds of largest input that the problem has.
    pub fn extremes(&self) -> Extremes {
        // If the rules allow no tiny input at all, a failure says nothing against a choice.
        let can_test = self.has_miniature(vec![]);
        let problem = self.builder(Aim::Nearest, Caps::default(), 0, 0, 0).draft;
        Extremes::of(&problem, |choice| {
            !can_test || self.has_miniature(vec![choice.clone()])
        })
    }

    /// Whether a tiny input can be made with these choices.
    fn has_miniature(&self, choices: Vec<Choice>) -> bool {
        let aim = Aim::Largest {
            extreme: &Extreme(choices),
            slack: Slack::Miniature,
        };
        (0..MINIATURES).any(|attempt| {
            self.builder(aim, Caps::default(), 0, attempt, MAX_VALUES)
                .input(&[])
                .is_ok()
        })
    }

    /// A largest input of one kind, with as little slack as the rules allow.
    pub fn largest(&self, extreme: &Extreme, seed: u64) -> Result<Input, BuildError> {
        let mut result = Err(BuildError::Invalid);
        let mut work = 0;
        for (slack, attempt) in SLACKS.into_iter().zip(0..) {
            // The first failure may have been bad luck, but a second attempt at the full size is
            // worth making only if the first was quick.
            if slack == Slack::None && work > MAX_WORK / 10 {
                continue;
            }
            let aim = Aim::Largest { extreme, slack };
            let mut builder = self.builder(aim, Caps::default(), seed, attempt, MAX_VALUES);
            result = builder.input(&[]);
            work += builder.draft.work;
            if !matches!(result, Err(BuildError::Stuck(_) | BuildError::Invalid)) {
                break;
            }
        }
        result
    }

    /// The input that is nearest to `hints`, or `None` if following them leads to no valid input.
    pub fn nearest(&self, hints: &[Value], caps: Caps) -> Option<Input> {
        self.builder(Aim::Nearest, caps, 0, 0, MAX_VALUES)
            .input(hints)
            .ok()
    }
}
