//! Makes whole inputs, by as many attempts as that takes.

use super::aim::{Aim, Extreme, Slack};
use super::builder::{Builder, Failure, MAX_VALUES};
use super::extremes;
use super::purpose::Survey;
use crate::input::rule::Plan;
use crate::input::shape::{Input, Int, Shape, Value, hash};

/// How often a small input is begun anew before the rules are given up on, and how many values
/// all those attempts may try: a fraction of a second's worth.
const ATTEMPTS: u64 = 400;
const MAX_WORK: u64 = 2_000_000;

const SLACKS: [Slack; 5] = [
    Slack::None,
    Slack::None,
    Slack::LaterSizes(1),
    Slack::LaterSizes(8),
    Slack::AllSizes,
];

#[derive(Debug)]
pub struct Generator {
    pub shape: Shape,
    pub plan: Plan,
    survey: Survey,
}

impl Generator {
    pub fn new(shape: Shape, plan: Plan) -> Self {
        let survey = Survey::of(&shape, &plan);
        Self {
            shape,
            plan,
            survey,
        }
    }

    fn builder<'a>(&'a self, aim: Aim<'a>, seed: u64, attempt: u64) -> Builder<'a> {
        let seed = hash([seed.into(), attempt.into()]) as u64;
        Builder::new(&self.shape, &self.plan, &self.survey, aim, seed)
    }

    /// An input whose arrays have up to `size` rows, or as few more as the rules allow.
    pub fn small(&self, seed: u64, size: Int, is_wide: bool) -> Result<Input, Failure> {
        let mut failure = Failure::Invalid;
        let mut work = 0;
        for attempt in 0..ATTEMPTS {
            // A length such as 2^N makes a small size a large input. Some rules need more room.
            let own_size = match failure {
                Failure::TooLarge(_) => 1 + (size - 1) / (1 + Int::from(attempt)),
                _ => size + Int::from(attempt / 8),
            };
            let mut builder = self.builder(
                Aim::Small {
                    size: own_size,
                    is_wide,
                },
                seed,
                attempt,
            );
            if attempt < ATTEMPTS / 2 {
                builder.budget = (size + 10).pow(3).min(MAX_VALUES);
            }
            failure = match builder.input(&[]) {
                Ok(input) => return Ok(input),
                Err(failure) => failure,
            };
            work += builder.work;
            if work > MAX_WORK || matches!(failure, Failure::Interrupted) {
                break;
            }
        }
        Err(failure)
    }

    pub fn extremes(&self) -> Vec<Extreme> {
        extremes::all(&self.shape, &self.plan, &self.survey)
    }

    pub fn largest(&self, extreme: &Extreme, seed: u64) -> Result<Input, Failure> {
        let mut result = Err(Failure::Invalid);
        for (slack, attempt) in SLACKS.into_iter().zip(0..) {
            result = self
                .builder(Aim::Largest { extreme, slack }, seed, attempt)
                .input(&[]);
            if !matches!(result, Err(Failure::Stuck(_) | Failure::Invalid)) {
                break;
            }
        }
        result
    }

    /// The input that is nearest to these wishes, unless that breaks a rule.
    pub fn nearest(&self, wishes: &[Value]) -> Option<Input> {
        self.builder(Aim::Wishes, 0, 0).input(wishes).ok()
    }
}
