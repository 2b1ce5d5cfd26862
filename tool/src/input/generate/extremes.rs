//! The kinds of largest input that a problem has: those that break solutions.

use super::aim::{Choice, Extreme, TREES};
use super::purpose::{Purpose, Survey, kinds};
use crate::input::rule::Plan;
use crate::input::shape::{FieldId, Kind, Shape};

pub fn all(shape: &Shape, plan: &Plan, survey: &Survey) -> Vec<Extreme> {
    let choices = axes(shape, plan, survey).into_iter().flatten();
    [Extreme::default()]
        .into_iter()
        .chain(choices.map(|choice| Extreme(vec![choice])))
        .collect()
}

/// The choices that apply to a problem. Those of one axis exclude each other.
fn axes(shape: &Shape, plan: &Plan, survey: &Survey) -> Vec<Vec<Choice>> {
    use Choice::*;
    let any = |test: &dyn Fn(FieldId) -> bool| shape.fields.ids().any(test);
    let usage = |field: FieldId| &survey.usages[field];
    let is_free = |field| {
        matches!(
            usage(field).purpose,
            Purpose::Scalar | Purpose::Element | Purpose::Key
        ) && !survey.is_end(field)
    };
    let is_letter = |field: FieldId| shape[field].kind == Kind::Letter;
    let is_number = |field| is_free(field) && !is_letter(field);
    let is_unsorted = |field: FieldId| {
        plan.domains[field]
            .column
            .as_ref()
            .is_none_or(|column| column.direction.is_none())
    };
    let has_total = any(&|field| {
        plan.domains[field]
            .upper
            .iter()
            .any(|limit| limit.premises.shared.is_some())
    });
    let has_rivals = any(&|field| matches!(usage(field).purpose, Purpose::Size { rival: Some(_) }));
    let has_array = any(&|field| is_number(field) && !shape.is_scalar(field) && is_unsorted(field));
    let groups: [(bool, &[Choice]); 7] = [
        (
            any(&is_number),
            &[Largest, Smallest, Increasing, Decreasing, Alternating]
                [..if has_array { 5 } else { 2 }],
        ),
        (
            any(&|field| survey.is_end(field) || usage(field).purpose == Purpose::Parent),
            &TREES,
        ),
        (
            any(&|field| is_number(field) && usage(field).is_left_end),
            &[WidestRanges],
        ),
        (
            any(&|field| is_free(field) && is_letter(field) && usage(field).wall.is_none()),
            &[OneLetter, SortedLetters, AlternatingLetters, ShortPeriod],
        ),
        (
            any(&|field| usage(field).wall.is_some()),
            &[OpenGrid, Serpentine],
        ),
        (
            has_total || has_rivals,
            &[AllOnFirst, AllOnLast, HalfAndHalf][..if has_total { 3 } else { 2 }],
        ),
        (shape.tests().is_some(), &[ManyTests]),
    ];
    let mut axes = Vec::from_iter(
        groups
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, choices)| choices.to_vec()),
    );
    if let Some((tag, names)) = shape
        .fields
        .ids()
        .find_map(|field| Some((field, kinds(shape, plan, field)?)))
    {
        axes.push(
            names
                .into_iter()
                .enumerate()
                .map(|(place, name)| OnlyKind { tag, place, name })
                .collect(),
        );
    }
    axes
}
