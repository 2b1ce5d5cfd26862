//! The kinds of largest input that a problem has: those that break solutions.
//!
//! Each independent choice is an *axis*, whose options exclude each other. Making no choice is an
//! option too.

use super::aim::{Choice, Extreme, TREES};
use super::pairwise::combinations;
use super::purpose::{Analysis, Purpose, kinds};
use crate::input::rule::Plan;
use crate::input::shape::{FieldId, Shape};

/// So many of the values outside arrays are each taken to both ends of their range.
const MAX_SCALARS: usize = 12;

#[derive(Debug)]
pub struct Extremes {
    /// Every two choices meet in one of them. The first makes no choice.
    pub kinds: Vec<Extreme>,
    /// The choices that suit the shape, but that no input was found for.
    pub left_out: Vec<Choice>,
}

impl Extremes {
    pub fn of(
        shape: &Shape,
        plan: &Plan,
        analysis: &Analysis,
        is_possible: impl Fn(&Choice) -> bool,
    ) -> Self {
        let mut axes = fixed_axes(shape, plan, analysis);
        axes.extend(field_axes(shape, plan, analysis));
        let left_out = axes
            .iter_mut()
            .flat_map(|axis| Vec::from_iter(axis.extract_if(.., |choice| !is_possible(choice))))
            .collect();
        let option_counts = Vec::from_iter(axes.iter().map(|axis| axis.len() + 1));
        let extreme = |places: Vec<usize>| {
            let choices = axes
                .iter()
                .zip(places)
                .filter_map(|(axis, place)| axis.get(place.checked_sub(1)?));
            Extreme(choices.cloned().collect())
        };
        Self {
            kinds: combinations(&option_counts)
                .into_iter()
                .map(extreme)
                .collect(),
            left_out,
        }
    }
}

/// The axes of structure, values, letters and budgets, with the options that apply.
fn fixed_axes(shape: &Shape, plan: &Plan, analysis: &Analysis) -> Vec<Vec<Choice>> {
    use Choice::*;
    let any = |test: &dyn Fn(FieldId) -> bool| shape.fields.ids().any(test);
    let usage = |field: FieldId| &analysis.usages[field];
    let is_element = |field| {
        matches!(usage(field).purpose, Purpose::Element | Purpose::Key) && !analysis.is_end(field)
    };
    let is_letter = |field: FieldId| shape.is_letter(field);
    let is_number = |field| is_element(field) && !is_letter(field);
    let column = |field: FieldId| plan.domains[field].column.as_ref();
    let is_sorted = |field| column(field).is_some_and(|column| column.direction.is_some());
    let has_edges = any(&|field| analysis.is_end(field) || usage(field).purpose == Purpose::Parent);
    let has_edge_count = any(&|field| matches!(usage(field).purpose, Purpose::EdgeCount { .. }));
    let has_numbers = any(&is_number);
    let has_free_order = any(&|field| is_number(field) && !is_sorted(field));
    let has_ranges = any(&|field| is_number(field) && usage(field).is_left_end);
    let has_words =
        any(&|field| is_element(field) && is_letter(field) && usage(field).wall.is_none());
    let has_walls = any(&|field| usage(field).wall.is_some());
    let mut ceilings = plan.domains.iter().flat_map(|domain| &domain.upper);
    let has_total = ceilings.any(|limit| limit.premises.shared.is_some());
    let has_competitors = any(&|field| {
        matches!(
            usage(field).purpose,
            Purpose::Size {
                competitor: Some(_)
            }
        )
    });

    let when = |applies: bool, choices: &[Choice]| if applies { choices.to_vec() } else { vec![] };
    vec![
        [when(has_edges, &TREES), when(has_edge_count, &[Dense])].concat(),
        [
            when(has_numbers, &[Largest, Smallest]),
            when(has_free_order, &[Increasing, Decreasing, Alternating]),
        ]
        .concat(),
        when(has_ranges, &[WidestRanges]),
        when(
            has_words,
            &[OneLetter, SortedLetters, AlternatingLetters, ShortPeriod],
        ),
        when(has_walls, &[OpenGrid, Serpentine]),
        [
            when(has_total || has_competitors, &[AllOnFirst, AllOnLast]),
            when(has_total, &[HalfAndHalf, SquareRoot]),
        ]
        .concat(),
        when(shape.tests().is_some(), &[ManyTests]),
    ]
}

/// An axis for the kind of the queries, and one for each value that is in no array.
fn field_axes(shape: &Shape, plan: &Plan, analysis: &Analysis) -> Vec<Vec<Choice>> {
    let only_kinds = |tag: FieldId| {
        let names = kinds(shape, plan, tag)?.into_iter().enumerate();
        Some(
            names
                .map(|(place, name)| Choice::OnlyKind { tag, place, name })
                .collect(),
        )
    };
    let ends = |field: FieldId| {
        Vec::from([true, false].map(|is_largest| Choice::Scalar {
            field,
            is_largest,
            name: shape.spelling(field),
        }))
    };
    let scalars = shape
        .tokens()
        .filter(|&field| analysis.usages[field].purpose == Purpose::Scalar);
    let queries = shape.fields.ids().find_map(only_kinds);
    queries
        .into_iter()
        .chain(scalars.take(MAX_SCALARS).map(ends))
        .collect()
}
