//! Makes whole inputs, by as many attempts as that takes.

use super::aim::{Aim, Choice, Extreme, Scale, Slack};
use super::builder::{Builder, Failure, MAX_VALUES};
use super::extremes::Extremes;
use super::purpose::Analysis;
use crate::input::rule::Plan;
use crate::input::shape::{Input, Int, Shape, Value, hash};
use std::sync::Arc;

/// How often a small input is begun anew before the rules are given up on, and how many values
/// all those attempts may try: a fraction of a second's worth.
const ATTEMPTS: u32 = 400;
const MAX_WORK: u64 = 2_000_000;

/// How often a choice is tried on a miniature before it is left out.
const MINIATURES: u32 = 8;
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
    analysis: Analysis,
}

impl Generator {
    pub fn new(shape: Arc<Shape>, plan: Plan) -> Self {
        let analysis = Analysis::of(&shape, &plan);
        Self {
            shape,
            plan,
            analysis,
        }
    }

    fn builder<'a>(&'a self, aim: Aim<'a>, seed: u64, attempt: u32) -> Builder<'a> {
        let seed = hash([seed.into(), attempt.into()]) as u64;
        Builder::new(&self.shape, &self.plan, &self.analysis, aim, seed)
    }

    /// An input of this scale, or as little larger as the rules allow.
    pub fn small(&self, seed: u64, scale: Scale) -> Result<Input, Failure> {
        let mut failure = Failure::Invalid;
        let mut work = 0;
        for attempt in 0..ATTEMPTS {
            // A length such as 2^N makes a small size a large input. Some rules need more room.
            let size = match failure {
                Failure::TooLarge(_) => 1 + (scale.size - 1) / (1 + attempt),
                _ => scale.size.saturating_add(attempt / 8),
            };
            let mut builder = self.builder(Aim::Small(Scale { size, ..scale }), seed, attempt);
            if attempt < ATTEMPTS / 2 {
                builder.budget = (Int::from(scale.size) + 10).pow(3).min(MAX_VALUES);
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

    pub fn extremes(&self) -> Extremes {
        let has_miniature = |choices: Vec<Choice>| {
            let aim = Aim::Largest {
                extreme: &Extreme(choices),
                slack: Slack::Miniature,
            };
            (0..MINIATURES).any(|attempt| self.builder(aim, 0, attempt).input(&[]).is_ok())
        };
        let are_miniatures_telling = has_miniature(vec![]);
        let is_possible =
            |choice: &Choice| !are_miniatures_telling || has_miniature(vec![choice.clone()]);
        Extremes::of(&self.shape, &self.plan, &self.analysis, is_possible)
    }

    pub fn largest(&self, extreme: &Extreme, seed: u64) -> Result<Input, Failure> {
        let mut result = Err(Failure::Invalid);
        let mut work = 0;
        for (slack, attempt) in SLACKS.into_iter().zip(0..) {
            // Bad luck is worth a second try only where a try costs little.
            if slack == Slack::None && work > MAX_WORK / 10 {
                continue;
            }
            let mut builder = self.builder(Aim::Largest { extreme, slack }, seed, attempt);
            result = builder.input(&[]);
            work += builder.work;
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
