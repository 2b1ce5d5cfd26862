//! Draws the numbers of a small input.
//!
//! Half of the inputs have only values about as small as their sizes, since those collide. In the
//! others the fields mostly share one distribution at one scale, so that their values still meet.

use super::aim::Scale;
use super::builder::Builder;
use super::purpose::Purpose;
use super::values::Steps;
use crate::input::shape::{FieldId, Int, Table};

/// How the numbers of one input are drawn.
#[derive(Debug, Default)]
pub struct Distributions {
    fields: Table<FieldId, Distribution>,
    /// Out of four values, how many are worked out from others.
    related_share: u8,
    /// No value that is worked out is further from zero.
    reach: Int,
    drawn: Vec<Int>,
}

#[derive(Clone, Copy, Debug)]
struct Distribution {
    pattern: Pattern,
    /// How many places from zero its values go.
    span: Int,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pattern {
    Small,
    Uniform,
    /// Each value has a number of digits of its own.
    EveryScale,
    NearEnds,
    MultiplesOf(Int),
}

impl Builder<'_> {
    pub fn distributions(&mut self, scale: Scale) -> Distributions {
        let ranges = self
            .plan
            .domains
            .iter()
            .zip(self.analysis.usages.iter())
            .filter(|(_, usage)| usage.may_be_wide);
        let furthest = ranges
            .map(|(domain, _)| domain.range.most.max(-domain.range.least))
            .max();
        let reach = furthest.unwrap_or(0).clamp(1, 1 << scale.bits);
        // Where a slow reference has lowered the reach, its very end is the slowest.
        let has_true_limits = reach < 1 << scale.bits;
        let is_wide = scale.bits > Scale::FEW_BITS && self.rng.bool();
        let shared = self.wide_distribution(reach, has_true_limits);
        let fields = self.shape.fields.map(|field| match self.rng.u8(..8) {
            0..5 if is_wide => shared,
            5..7 if is_wide => self.wide_distribution(reach, has_true_limits),
            _ => self.small_distribution(field, scale.size.into(), reach),
        });
        Distributions {
            fields,
            related_share: self.pick(&[0, 0, 1, 2]),
            reach: if is_wide { reach } else { 0 },
            drawn: vec![],
        }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn small_distribution(&mut self, field: FieldId, size: Int, reach: Int) -> Distribution {
        let spans = match self.analysis.usages[field].purpose {
            Purpose::Scalar => [size, size, size * size, 2 * size * size],
            _ => [
                self.rng.i128(1..=3),
                size.max(3),
                size.max(9),
                (size * size).max(30),
            ],
        };
        Distribution {
            pattern: Pattern::Small,
            span: self.pick(&spans).min(reach.max(size)),
        }
    }

    fn wide_distribution(&mut self, reach: Int, has_true_limits: bool) -> Distribution {
        let span = if has_true_limits && self.rng.u8(..3) == 0 {
            reach
        } else {
            self.of_any_scale(reach).max(1)
        };
        let pattern = match self.rng.u8(..8) {
            0..3 => Pattern::Uniform,
            3 => Pattern::EveryScale,
            4 | 5 => Pattern::NearEnds,
            6 => Pattern::MultiplesOf(self.of_any_scale(span).max(1)),
            _ => Pattern::MultiplesOf(self.notable(span).clamp(1, span)),
        };
        Distribution { pattern, span }
    }

    /// A number up to `most`, whose every number of bits is as likely.
    fn of_any_scale(&mut self, most: Int) -> Int {
        self.rng.i128(most / 2..=most) >> self.rng.u32(0..=most.max(1).ilog2())
    }

    /// A number that the source names, or a power. It is seldom over `most`.
    fn notable(&mut self, most: Int) -> Int {
        let named = self
            .shape
            .numbers
            .iter()
            .filter(|number| (3..=most).contains(number));
        let named = self.rng.choice(Vec::from_iter(named.copied()));
        let near = self.of_any_scale(most).max(1);
        let powers = [
            1 << near.ilog2(),
            Int::pow(10, near.ilog10()),
            near.isqrt().pow(2),
        ];
        named
            .filter(|_| self.rng.bool())
            .unwrap_or_else(|| self.pick(&powers))
    }

    pub fn draw_small(&mut self, field: FieldId, steps: Steps, size: Int) -> Int {
        let usage = &self.analysis.usages[field];
        let distribution = self.distributions.fields[field];
        let is_wide = usage.may_be_wide && distribution.pattern != Pattern::Small;
        let most = match usage.purpose {
            Purpose::TestCount => 1 + size / 4,
            Purpose::EdgeCount { .. } => size * self.pick(&[1, 1, 2]),
            Purpose::Size { .. } if !is_wide => size,
            Purpose::Tag | Purpose::Parent => return self.rng.i128(0..=steps.last),
            _ => return self.draw_value(field, steps, size),
        };
        let top = steps.place_of(most).max((most - 1) / 2).min(steps.last);
        if self.rng.u8(..3) == 0 {
            top
        } else {
            self.rng.i128(0..=top)
        }
    }

    fn draw_value(&mut self, field: FieldId, steps: Steps, size: Int) -> Int {
        let mut distribution = self.distributions.fields[field];
        // Values that point into the input, as vertices do, are to reach all of it.
        if self.is_retrying || (steps.last <= 2 * size && distribution.span > 3) {
            distribution.span = distribution.span.max(4 * size);
        }
        let is_related =
            self.shape.is_integer(field) && self.rng.u8(..4) < self.distributions.related_share;
        let reach = self.distributions.reach.max(2 * distribution.span);
        let related_value = is_related.then(|| self.related_value(reach)).flatten();
        let place = match related_value
            .filter(|related_value| (steps.first..=steps.at(steps.last)).contains(related_value))
        {
            Some(value) => steps.place_of(value),
            None => self.sample(distribution, steps),
        };
        self.distributions.drawn.push(steps.at(place));
        place
    }

    /// A value that stands in a simple relation to earlier ones, or misses that by one.
    fn related_value(&mut self, reach: Int) -> Option<Int> {
        let [a, b] = [(); 2].map(|()| self.rng.choice(&self.distributions.drawn).copied());
        let notable = self.notable(reach);
        let a = a.unwrap_or(notable);
        let b = b.unwrap_or(notable);
        let related = [
            a,
            a,
            a,
            -a,
            2 * a,
            a / 2,
            a + b,
            a - b,
            a.saturating_mul(b),
            notable,
        ];
        let miss = self.pick(&[0, 0, 0, 0, 1, -1]);
        Some(self.pick(&related).saturating_add(miss))
            .filter(|value| value.saturating_abs() <= reach)
    }

    fn sample(&mut self, Distribution { pattern, span }: Distribution, steps: Steps) -> Int {
        let zero = steps.place_of(0);
        let low = (zero - span).max(0);
        let high = (zero + span).min(steps.last);
        let any = self.rng.i128(low..=high);
        let sign = if any < zero { -1 } else { 1 };
        let place = match pattern {
            _ if self.is_retrying => any,
            Pattern::Small | Pattern::Uniform => any,
            Pattern::EveryScale => zero + sign * self.of_any_scale((any - zero).abs()),
            Pattern::NearEnds => {
                self.pick(&[low, zero, high, high, high]) + self.pick(&[0, 0, 0, 0, 1, -1, -2])
            }
            Pattern::MultiplesOf(base) => {
                steps.place_of(sign * base * self.rng.i128(1..=(span / base).min(6)))
            }
        };
        place.clamp(low, high)
    }
}
