//! Draws the numbers of a small input.
//!
//! Bugs show where values coincide, and uniform draws up to 10^9 never do. So half of the inputs
//! have only values about as small as their sizes. In the other half, most fields share one
//! distribution at one scale, so that an A near 10^6 meets a K near 10^6.

use super::aim::Mode;
use super::draft::{Draft, Progression};
use crate::input::roles::Role;
use crate::input::shape::{FieldId, Int, Table};

/// No value is drawn further from zero than this, so that a sum of a few cannot overflow.
const MAX_REACH: Int = 1 << 124;

/// How the numbers of one small input are drawn.
#[derive(Debug, Default)]
pub struct SmallNumbers {
    /// About how many rows an array has at most.
    size: Int,
    distributions: Table<FieldId, Distribution>,
    /// How many values in four are worked out from earlier ones, as a sum or a copy is.
    related_share: u8,
    /// How far from zero a value that is worked out may be, whatever its field's distribution.
    reach: Int,
    /// The values that have been drawn so far.
    drawn: Vec<Int>,
}

#[derive(Clone, Copy, Debug)]
struct Distribution {
    spread: Spread,
    /// How many places a value may be from the allowed value that is nearest to zero.
    span: Int,
}

/// Where in its span a distribution puts its values.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spread {
    /// Values are uniform, in a span about as small as the input's sizes.
    Small,
    Uniform,
    /// A value of one digit is about as likely as a value of nine.
    EveryScale,
    /// Values are within two of zero or of an end of the span, where off-by-one errors show.
    NearEnds,
    MultiplesOf(Int),
}

impl SmallNumbers {
    pub fn new(draft: &mut Draft, size: Int) -> Self {
        let mut furthest = 1;
        for field in draft.shape.fields.ids() {
            if draft.usage(field).may_be_wide {
                let range = draft.caps.narrow(field, draft.domain(field).range);
                furthest = range.most.max(-range.least).max(furthest);
            }
        }
        let reach = furthest.min(MAX_REACH);
        // A stated limit such as 10^9 is worth reaching. A cap is not: it was set because the
        // reference is slow, and is where that is slowest.
        let is_stated = draft.caps.is_empty();
        let is_wide = draft.rng.bool();
        let shared = wide_distribution(draft, reach, is_stated);
        let distributions = draft.shape.fields.map(|field| match draft.rng.u8(..8) {
            0..5 if is_wide => shared,
            5..7 if is_wide => wide_distribution(draft, reach, is_stated),
            _ => small_distribution(draft, field, size, reach),
        });
        Self {
            size,
            distributions,
            related_share: draft.pick(&[0, 0, 1, 2]),
            reach: if is_wide { reach } else { 0 },
            drawn: vec![],
        }
    }

    /// Draws the place of one of `candidates`.
    pub fn draw(
        &mut self,
        draft: &mut Draft,
        field: FieldId,
        candidates: Progression,
        mode: Mode,
    ) -> Int {
        let usage = draft.usage(field);
        let is_wide = usage.may_be_wide && self.distributions[field].spread != Spread::Small;
        let most = match draft.roles[field] {
            Role::TestCount => 1 + self.size / 4,
            Role::EdgeCount { .. } => self.size * draft.pick(&[1, 1, 2]),
            Role::Size { .. } if !is_wide => self.size,
            Role::Kind | Role::Parent => return draft.rng.i128(0..=candidates.last),
            _ => return self.draw_value(draft, field, candidates, mode),
        };
        // A size with a high floor still varies: where N ≥ 100 and `most` is 9, N goes up to 104.
        let top = candidates
            .place_of(most)
            .max((most - 1) / 2)
            .min(candidates.last);
        if draft.rng.u8(..3) == 0 {
            top
        } else {
            draft.rng.i128(0..=top)
        }
    }

    /// Draws the place of an ordinary value, which does not decide how long the input is.
    fn draw_value(
        &mut self,
        draft: &mut Draft,
        field: FieldId,
        candidates: Progression,
        mode: Mode,
    ) -> Int {
        let mut distribution = self.distributions[field];
        // A field with few values is likely an index, such as a vertex from 1 to N. A span of 9
        // would never reach the last vertices of 15.
        let is_index = candidates.last <= 2 * self.size && distribution.span > 3;
        if is_index || mode == Mode::Retry {
            distribution.span = distribution.span.max(4 * self.size);
        }
        if mode == Mode::Retry {
            distribution.spread = Spread::Uniform;
        }
        let reach = self.reach.max(2 * distribution.span);
        let place = if draft.shape.is_integer(field)
            && draft.rng.u8(..4) < self.related_share
            && let value = self.related_value(draft, reach)
            && value.saturating_abs() <= reach
            && (candidates.first..=candidates.at(candidates.last)).contains(&value)
        {
            candidates.place_of(value)
        } else {
            sample(draft, distribution, candidates)
        };
        self.drawn.push(candidates.at(place));
        place
    }

    /// A value that is simply related to earlier ones, or misses that by one. A task that asks
    /// whether A_i + A_j = K would otherwise nearly always have the answer "No".
    fn related_value(&self, draft: &mut Draft, reach: Int) -> Int {
        let earlier = [draft.rng.choice(&self.drawn), draft.rng.choice(&self.drawn)];
        let notable = notable(draft, reach);
        let [a, b] = earlier.map(|value| *value.unwrap_or(&notable));
        let product = a.saturating_mul(b);
        let miss = draft.pick(&[0, 0, 0, 0, 1, -1]);
        let value = draft.pick(&[a, a, a, -a, 2 * a, a / 2, a + b, a - b, product, notable]);
        value.saturating_add(miss)
    }
}

/// A distribution of values about as small as `size`. A lone value, such as K, is often compared
/// with a sum of elements, so its span may be as large as such a sum.
fn small_distribution(draft: &mut Draft, field: FieldId, size: Int, reach: Int) -> Distribution {
    let square = size * size;
    let spans = match draft.roles[field] {
        Role::Scalar => [size, size, square, 2 * square],
        _ => [
            draft.rng.i128(1..=3),
            size.max(3),
            size.max(9),
            square.max(30),
        ],
    };
    Distribution {
        spread: Spread::Small,
        span: draft.pick(&spans).min(reach.max(size)),
    }
}

/// A distribution at some scale up to `reach`. If `reach` is a limit that the problem states, one
/// distribution in three goes all the way to it.
fn wide_distribution(draft: &mut Draft, reach: Int, is_stated: bool) -> Distribution {
    let span = if is_stated && draft.rng.u8(..3) == 0 {
        reach
    } else {
        log_uniform(draft, reach).max(1)
    };
    let spread = match draft.rng.u8(..8) {
        0..3 => Spread::Uniform,
        3 => Spread::EveryScale,
        4 | 5 => Spread::NearEnds,
        6 => Spread::MultiplesOf(log_uniform(draft, span).max(1)),
        _ => Spread::MultiplesOf(notable(draft, span).clamp(1, span)),
    };
    Distribution { spread, span }
}

/// A number from 0 to `most`, for which each length in bits is about equally likely.
fn log_uniform(draft: &mut Draft, most: Int) -> Int {
    draft.rng.i128(most / 2..=most) >> draft.rng.u32(0..=most.max(1).ilog2())
}

/// A number up to `most` that a solution may treat specially: a literal of its source, such as
/// 998244353, or else a power of two, a power of ten or a square.
fn notable(draft: &mut Draft, most: Int) -> Int {
    let mut literals = draft.shape.numbers.clone();
    literals.retain(|number| (3..=most).contains(number));
    let literal = draft.rng.choice(literals);
    let near = log_uniform(draft, most).max(1);
    match literal {
        Some(literal) if draft.rng.bool() => literal,
        _ => draft.pick(&[
            1 << near.ilog2(),
            Int::pow(10, near.ilog10()),
            near.isqrt().pow(2),
        ]),
    }
}

/// Draws the place of one of `candidates` from a distribution.
fn sample(
    draft: &mut Draft,
    Distribution { spread, span }: Distribution,
    candidates: Progression,
) -> Int {
    let zero = candidates.place_of(0);
    let low = (zero - span).max(0);
    let high = (zero + span).min(candidates.last);
    let any = draft.rng.i128(low..=high);
    let sign = if any < zero { -1 } else { 1 };
    let place = match spread {
        Spread::Small | Spread::Uniform => any,
        Spread::EveryScale => zero + sign * log_uniform(draft, (any - zero).abs()),
        Spread::NearEnds => {
            draft.pick(&[low, zero, high, high, high]) + draft.pick(&[0, 0, 0, 0, 1, -1, -2])
        }
        Spread::MultiplesOf(base) => {
            candidates.place_of(sign * base * draft.rng.i128(1..=(span / base).min(6)))
        }
    };
    place.clamp(low, high)
}
