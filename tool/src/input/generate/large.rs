//! Draws the values of a largest input.
//!
//! Sizes go to their limits. Every other value follows the aim's choices, such as "increasing" or
//! "star", and is uniformly random where no choice applies to it.

use super::aim::Choice::{self, *};
use super::aim::{LETTER_PATTERNS, NUMBER_PATTERNS, SHARINGS, Slack, TREES};
use super::draft::{Draft, Progression};
use crate::input::roles::Role;
use crate::input::rule::last_where;
use crate::input::shape::{FieldId, Int, RepeatId, RowCounter};

/// With [`Slack::Miniature`], a size is at most this far above its least value.
const MINIATURE: Int = 24;

/// Draws the place of one of `candidates`. The caller clamps a place that is beyond either end.
pub fn draw(draft: &mut Draft, field: FieldId, candidates: Progression, slack: Slack) -> Int {
    let usage = draft.usage(field);
    let RowCounter { index, count } = draft.progress(field);
    let aim = draft.aim;
    let last = candidates.last;
    let chosen = match draft.roles[field] {
        Role::EdgeCount { vertices } if aim.among(TREES).is_some() => {
            Some(candidates.place_of(draft.scope.last(vertices).unwrap_or(1) - 1))
        }
        Role::TestCount | Role::Size { .. } | Role::EdgeCount { .. } => {
            let place = largest_size(draft, field, candidates);
            Some(with_slack(draft, field, place, slack))
        }
        Role::Parent => aim
            .among(TREES)
            .and_then(|tree| tree.parent(index, count + 1)),
        Role::Kind | Role::Scalar => pinned_place(aim.choices(), field),
        Role::Key => None,
        _ if usage.is_left_end && aim.has(WidestRanges) => Some(0),
        _ if usage.is_right_end && aim.has(WidestRanges) => Some(last),
        _ => {
            let is_letter = draft.shape.is_letter(field);
            let patterns = if is_letter {
                LETTER_PATTERNS
            } else {
                NUMBER_PATTERNS
            };
            aim.among(patterns)
                .map(|pattern| patterned_place(pattern, index, count, last))
        }
    };
    chosen.unwrap_or_else(|| draft.rng.i128(0..=last))
}

/// The place that a [`Choice::Pinned`] among `choices` gives to the field `wanted`.
fn pinned_place(choices: &[Choice], wanted: FieldId) -> Option<Int> {
    choices.iter().find_map(|choice| match *choice {
        Pinned { field, place, .. } if field == wanted => Some(place),
        _ => None,
    })
}

/// The place, from 0 to `last`, that a pattern gives to one of `rows` rows. `row` counts from 1.
fn patterned_place(pattern: &Choice, row: Int, rows: Int, last: Int) -> Int {
    match pattern {
        Largest => last,
        Increasing | SortedLetters => evenly_spaced(row - 1, rows, last),
        Decreasing => evenly_spaced(rows - row, rows, last),
        Alternating | AlternatingLetters if row % 2 == 0 => last,
        ShortPeriod if row % 3 == 0 => 1,
        _ => 0,
    }
}

/// The place at `index` when `count` places rise evenly from 0 to `last`. Three places up to 10
/// are 0, 5 and 10, and four places up to 1 are 0, 0, 1 and 1.
fn evenly_spaced(index: Int, count: Int, last: Int) -> Int {
    let gaps = (count - 1).max(1);
    if last < count {
        index * (last + 1) / count
    } else {
        // This is `last × index / gaps`, split so that the product cannot overflow.
        last / gaps * index + last % gaps * index / gaps
    }
}

/// The place of a size. That is the last place, unless a smaller size makes the input harder.
fn largest_size(draft: &mut Draft, field: FieldId, candidates: Progression) -> Int {
    let role = draft.roles[field];
    if role == Role::TestCount && draft.aim.has(ManyTests) {
        return candidates.last;
    }
    if draft.usage(field).is_shorter && draft.aim.has(HalfAsLong) {
        return candidates.last / 2;
    }
    let own_edges = Role::EdgeCount { vertices: field };
    let mut fields = draft.shape.fields.ids();
    if draft.aim.has(Dense)
        && let Some(edges) = fields.find(|&other| draft.roles[other] == own_edges)
    {
        return fewest_vertices(draft, field, edges, candidates);
    }
    if let Role::Size {
        competitor: Some(competitor),
    } = role
    {
        return contested_size(draft, field, competitor, candidates);
    }
    rows_to_share(draft, field).map_or(candidates.last, |rows| candidates.place_of(rows))
}

/// The greatest value that the field `later` could have if `field` had `value`.
fn ceiling_if(draft: &mut Draft, field: FieldId, value: Int, later: FieldId) -> Int {
    draft.supposing(field, value, |draft| draft.range(later).most)
}

/// The place of the fewest vertices that can hold the most edges. For N, M ≤ 2 × 10^5, that is
/// N = 633, the first N with N(N - 1) / 2 ≥ M.
fn fewest_vertices(
    draft: &mut Draft,
    vertices: FieldId,
    edges: FieldId,
    candidates: Progression,
) -> Int {
    let mut most_edges = |place| {
        let size = candidates.at(place);
        let pairs = size.saturating_mul(size - 1) / 2;
        ceiling_if(draft, vertices, size, edges).min(pairs)
    };
    let most = most_edges(candidates.last);
    last_where(candidates.last, -1, |place| most_edges(place) >= most)
}

/// The place of a size that takes room from a later one, as H does from W in `H × W ≤ 10^6`.
/// Unless the aim gives all the room to one of them, they are balanced: 1000 by 1000.
fn contested_size(
    draft: &mut Draft,
    field: FieldId,
    competitor: FieldId,
    candidates: Progression,
) -> Int {
    match draft.aim.among(SHARINGS) {
        Some(AllOnFirst) => candidates.last,
        Some(AllOnLast) => 0,
        _ => {
            let most = ceiling_if(draft, field, candidates.first, competitor);
            last_where(0, candidates.last + 1, |place| {
                let size = candidates.at(place);
                ceiling_if(draft, field, size, competitor) >= size.min(most)
            })
        }
    }
}

/// The value for a `count` of rows that share a bounded total, or `None` for as many as can be.
/// Where the sum of N is at most 2 × 10^5 and N ≤ 10^5, two test cases are harder than 10^4.
fn rows_to_share(draft: &Draft, count: FieldId) -> Option<Int> {
    let shape = draft.shape;
    let is_tests = draft.roles[count] == Role::TestCount;
    let mut counted = shape
        .repeats
        .ids()
        .filter(|&repeat| shape[repeat].count.mentions(count));
    let Some((total, fewest)) = counted.find_map(|repeat| shared_total(draft, repeat)) else {
        return if is_tests { Some(1) } else { None };
    };
    match draft.aim.among(SHARINGS) {
        Some(HalfAndHalf) => Some(fewest.max(2)),
        Some(SquareRoot) => Some(fewest.max(total.isqrt())),
        Some(AllOnFirst) => Some(fewest),
        _ if is_tests => Some(fewest),
        _ => None,
    }
}

/// A bounded total that the rows of a repeat share, and the fewest rows that can use it up. Among
/// several totals, this returns the one that needs the fewest rows.
fn shared_total(draft: &Draft, repeat: RepeatId) -> Option<(Int, Int)> {
    let Draft { shape, plan, .. } = draft;
    let totals = shape.columns(repeat).filter_map(|field| {
        let domain = draft.domain(field);
        let limits = domain
            .upper
            .iter()
            .filter(|limit| limit.premises.shared == Some(repeat));
        let ceilings = limits.map(|limit| plan.domains.interval(shape, &limit.value).most);
        let total = ceilings.min()?.max(1);
        Some((total, total.checked_div(domain.range.most)?.max(1)))
    });
    totals.min_by_key(|&(_, fewest)| fewest)
}

/// Lowers the place of a size by as much as `slack` says.
fn with_slack(draft: &Draft, field: FieldId, place: Int, slack: Slack) -> Int {
    let mut earlier = draft.shape.fields.ids().filter(|&other| other < field);
    match slack {
        Slack::Miniature => place.min(MINIATURE),
        Slack::AllSizes => place / 2,
        Slack::LaterSizes(sixteenths)
            if earlier.any(|other| matches!(draft.roles[other], Role::Size { .. })) =>
        {
            place - place / 16 * sixteenths - 1
        }
        _ => place,
    }
}
