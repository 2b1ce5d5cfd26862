//! Lists the kinds of largest input that suit a problem, such as "path, increasing".
//!
//! Choices that exclude one another, such as the shapes of a tree, form an *axis*. Trying every
//! combination of the axes would take too long, so the kinds are a pairwise covering: any two
//! choices from different axes occur together in some kind. Making no choice on an axis counts as
//! one of its options.

use super::aim::Choice::{self, *};
use super::aim::{Extreme, GRID_LAYOUTS, LETTER_PATTERNS, NUMBER_PATTERNS, SHARINGS, TREES};
use super::draft::Draft;
use super::pairwise::pairwise_covering;
use crate::input::roles::{MAX_KINDS, Role};
use crate::input::shape::{FieldId, Int, as_char};

/// At most this many values outside arrays, such as K, are tried at both ends of their range.
const MAX_SCALARS: usize = 12;

#[derive(Debug)]
pub struct Extremes {
    /// The kinds of largest input. The first one makes no choice, and so is random.
    pub kinds: Vec<Extreme>,
    /// The choices that suit the shape, but for which no valid input was found.
    pub left_out: Vec<Choice>,
}

impl Extremes {
    /// Only the shape, the rules and the roles of `draft` matter here.
    pub fn of(draft: &Draft, is_possible: impl Fn(&Choice) -> bool) -> Self {
        let mut axes = vec![
            [TREES, &[Dense]].concat(),
            NUMBER_PATTERNS.to_vec(),
            vec![WidestRanges],
            LETTER_PATTERNS.to_vec(),
            GRID_LAYOUTS.to_vec(),
            SHARINGS.to_vec(),
            vec![HalfAsLong],
            vec![ManyTests],
        ];
        axes.extend(pinning_axes(draft));
        let mut left_out = vec![];
        for axis in &mut axes {
            axis.retain(|choice| {
                draft
                    .shape
                    .fields
                    .ids()
                    .any(|field| suits(choice, field, draft))
            });
            left_out.extend(axis.extract_if(.., |choice| !is_possible(choice)));
        }
        // Option 0 of an axis is to make no choice.
        let option_counts = Vec::from_iter(axes.iter().map(|axis| axis.len() + 1));
        let mut kinds = vec![];
        for options in pairwise_covering(&option_counts) {
            let picks = axes.iter().zip(options);
            let choices = picks.filter_map(|(axis, option)| axis.get(option.checked_sub(1)?));
            kinds.push(Extreme(choices.cloned().collect()));
        }
        Self { kinds, left_out }
    }
}

/// Whether `field` gives a reason to try a choice, as the end of an edge does for "star".
fn suits(choice: &Choice, field: FieldId, draft: &Draft) -> bool {
    let Draft { shape, roles, .. } = draft;
    let usage = draft.usage(field);
    let domain = draft.domain(field);
    let is_end = roles.edges.as_flattened().contains(&field);
    let is_element = matches!(roles[field], Role::Element | Role::Key) && !is_end;
    let is_number = is_element && !shape.is_letter(field);
    let is_sorted = domain
        .column
        .as_ref()
        .is_some_and(|column| column.direction.is_some());
    let has_total = domain
        .upper
        .iter()
        .any(|limit| limit.premises.shared.is_some());
    match choice {
        Path | Star | Caterpillar | BinaryTree => is_end || roles[field] == Role::Parent,
        Dense => matches!(roles[field], Role::EdgeCount { .. }),
        Largest | Smallest => is_number,
        Increasing | Decreasing | Alternating => is_number && !is_sorted,
        WidestRanges => is_number && usage.is_left_end,
        OneLetter | SortedLetters | AlternatingLetters | ShortPeriod => {
            is_element && !is_number && usage.wall.is_none()
        }
        OpenGrid | Serpentine => usage.wall.is_some(),
        AllOnFirst | AllOnLast => {
            has_total
                || matches!(
                    roles[field],
                    Role::Size {
                        competitor: Some(_)
                    }
                )
        }
        HalfAndHalf | SquareRoot => has_total,
        HalfAsLong => usage.is_shorter && matches!(roles[field], Role::Size { .. }),
        ManyTests => shape.tests().is_some(),
        Pinned { .. } => true,
    }
}

/// An axis that makes all queries of one kind, and an axis for each value outside arrays, which
/// puts that value at an end of its range.
fn pinning_axes(draft: &Draft) -> Vec<Vec<Choice>> {
    let shape = draft.shape;
    let mut axes = Vec::from_iter(shape.tokens().find_map(|field| kind_axis(draft, field)));
    let scalars = shape
        .tokens()
        .filter(|&field| draft.roles[field] == Role::Scalar);
    for field in scalars.take(MAX_SCALARS) {
        let ends = [("largest", Int::MAX), ("smallest", 0)].map(|(end, place)| Pinned {
            field,
            place,
            description: format!("{end} {}", shape.spelling(field)),
        });
        axes.push(ends.to_vec());
    }
    axes
}

/// A choice such as "only kind 2" for each kind of query, if `field` holds the kind.
fn kind_axis(draft: &Draft, field: FieldId) -> Option<Vec<Choice>> {
    if draft.roles[field] != Role::Kind || draft.shape.is_scalar(field) {
        return None;
    }
    let domain = draft.domain(field);
    let names = match &domain.words {
        Some(words) => words.clone(),
        None if draft.shape.is_letter(field) => Vec::from_iter(
            domain
                .few_values(MAX_KINDS)?
                .into_iter()
                .map(|kind| as_char(kind).into()),
        ),
        None => Vec::from_iter(domain.few_values(MAX_KINDS)?.iter().map(Int::to_string)),
    };
    let choices = names.iter().zip(0..).map(|(name, place)| Pinned {
        field,
        place,
        description: format!("only kind {name}"),
    });
    (2..=MAX_KINDS)
        .contains(&names.len())
        .then(|| choices.collect())
}
