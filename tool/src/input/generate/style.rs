//! The kinds of largest input: those that break solutions.

use crate::input::expr::{Expr, Int, Op};
use crate::input::rules::fact::WALL;
use crate::input::rules::plan::Plan;
use crate::input::shape::{FieldId, Kind, Shape};
use crate::input::value::as_char;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Random,
    Largest,
    Smallest,
    Sorted,
    Reversed,
    Alternating,
    ShortPeriod,
    WidestRanges,
    Path,
    Star,
    Caterpillar,
    BinaryTree,
    OpenGrid,
    Serpentine,
    /// Of two sides whose product is limited, the first is as long as it can be.
    Tall,
    Wide,
    /// Every query has the kind at this place among the kinds.
    OneKind(FieldId, usize),
    ManyTests,
}

impl Style {
    /// Those that apply to a problem.
    pub fn all(shape: &Shape, plan: &Plan) -> Vec<Self> {
        let fields = || 0..shape.fields.len();
        let arrays = || fields().filter(|&field| !shape.dimensions(field).is_empty());
        let letters = || arrays().filter(|&field| shape.fields[field].kind == Kind::Letter);
        let is_grid = |field| {
            shape.dimensions(field).len() > 1
                && plan.domains[field]
                    .options
                    .iter()
                    .flatten()
                    .any(|&letter| letter == WALL)
        };
        let is_free = |field| {
            !is_end(shape, plan, field) && !plan.is_parent(shape, field) && !shape.is_tag(field)
        };
        let groups: [(bool, &[Self]); 8] = [
            (true, &[Self::Random, Self::Largest, Self::Smallest]),
            (
                fields().any(|field| is_end(shape, plan, field) || plan.is_parent(shape, field)),
                &[Self::Path, Self::Star, Self::Caterpillar, Self::BinaryTree],
            ),
            (
                arrays().any(|field| is_left_end(plan, field) && is_free(field)),
                &[Self::WidestRanges],
            ),
            (
                arrays().any(|field| {
                    is_free(field) && shape.fields[field].kind != Kind::Length && !is_grid(field)
                }),
                &[Self::Sorted, Self::Reversed, Self::Alternating],
            ),
            (letters().any(|field| !is_grid(field)), &[Self::ShortPeriod]),
            (letters().any(is_grid), &[Self::OpenGrid, Self::Serpentine]),
            (
                fields().any(|field| is_first_side(plan, field)),
                &[Self::Tall, Self::Wide],
            ),
            (shape.tests().is_some(), &[Self::ManyTests]),
        ];
        let mut styles: Vec<_> = groups
            .into_iter()
            .filter(|(applies, _)| *applies)
            .flat_map(|(_, styles)| styles)
            .copied()
            .collect();
        if let Some((tag, kinds)) =
            arrays().find_map(|field| Some((field, kinds(shape, plan, field)?)))
        {
            styles.extend((0..kinds.len()).map(|kind| Self::OneKind(tag, kind)));
        }
        styles
    }

    pub fn name(self, shape: &Shape, plan: &Plan) -> String {
        match self {
            Self::Random => "random",
            Self::Largest => "all largest",
            Self::Smallest => "all smallest",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::Alternating => "alternating",
            Self::ShortPeriod => "short period",
            Self::WidestRanges => "widest ranges",
            Self::Path => "path",
            Self::Star => "star",
            Self::Caterpillar => "caterpillar",
            Self::BinaryTree => "binary tree",
            Self::OpenGrid => "open grid",
            Self::Serpentine => "serpentine",
            Self::Tall => "tall",
            Self::Wide => "wide",
            Self::ManyTests => "many tests",
            Self::OneKind(tag, kind) => {
                return format!(
                    "only kind {}",
                    kinds(shape, plan, tag).unwrap_or_default()[kind]
                );
            }
        }
        .into()
    }

    pub fn is_tree(self) -> bool {
        matches!(
            self,
            Self::Path | Self::Star | Self::Caterpillar | Self::BinaryTree
        )
    }

    /// The parent of a vertex in a tree of this style. Both count from 0.
    pub fn parent(self, vertex: Int, vertices: Int) -> Option<Int> {
        match self {
            Self::Path => Some(vertex - 1),
            Self::Star => Some(0),
            Self::Caterpillar => Some(if vertex > vertices / 2 {
                vertex - vertices / 2 - 1
            } else {
                vertex - 1
            }),
            Self::BinaryTree => Some((vertex - 1) / 2),
            _ => None,
        }
    }
}

/// The kinds of query, if a field tells them.
fn kinds(shape: &Shape, plan: &Plan, field: FieldId) -> Option<Vec<String>> {
    let (domain, repeat) = (
        &plan.domains[field],
        &shape.repeats[shape.fields[field].within],
    );
    let is_word = shape.fields[field].kind == Kind::Length;
    let leads_row = repeat.fields.start == field
        && repeat.body.len() > 2
        && (domain.options.is_some() || domain.words.is_some() || domain.range[1] <= 4);
    if !shape.is_tag(field + usize::from(is_word)) && !leads_row {
        return None;
    }
    let show = |value: Int| {
        if shape.fields[field].kind == Kind::Letter {
            as_char(value).into()
        } else {
            value.to_string()
        }
    };
    let kinds: Vec<_> = match (&domain.words, &domain.options) {
        (Some(words), _) => words.clone(),
        (_, Some(options)) => options.iter().copied().map(show).collect(),
        _ => (domain.range[0]..=domain.range[1])
            .take(10)
            .map(show)
            .collect(),
    };
    (2..10).contains(&kinds.len()).then_some(kinds)
}

/// The two ends of the edges in a repeat: of a connected graph, or of one with no edge twice.
pub fn edges(shape: &Shape, plan: &Plan) -> Vec<[FieldId; 2]> {
    let simple = plan
        .distincts()
        .filter_map(|distinct| match distinct.keys[0][..] {
            [Expr::Field(u), Expr::Field(v)]
                if plan.labels(shape, u).is_some()
                    && plan.labels(shape, u) == plan.labels(shape, v) =>
            {
                Some([u, v])
            }
            _ => None,
        });
    plan.graphs()
        .map(|graph| graph.ends)
        .chain(simple)
        .collect()
}

fn is_end(shape: &Shape, plan: &Plan, field: FieldId) -> bool {
    edges(shape, plan).iter().any(|ends| ends.contains(&field))
}

/// Whether some later field is at least this one, as R is at least L.
pub fn is_left_end(plan: &Plan, field: FieldId) -> bool {
    let follows =
        |part: &Expr| matches!(part, Expr::Field(own) | Expr::At(own, _) if *own == field);
    plan.domains[field + 1..]
        .iter()
        .flat_map(|domain| &domain.lower)
        .any(|limit| limit.value.parts().into_iter().any(follows))
}

/// Whether a rule limits its product with a later field.
pub fn is_first_side(plan: &Plan, field: FieldId) -> bool {
    let limited = plan
        .domains
        .iter()
        .enumerate()
        .skip(field + 1)
        .flat_map(|(other, domain)| {
            domain
                .checks
                .iter()
                .filter_map(move |check| Some((other, check.sides(Op::Le)?.0)))
        });
    limited.into_iter().any(|(other, product)| {
        product.parts().iter().any(|part| {
            part.sides(Op::Mul).is_some() && part.mentions(field) && part.mentions(other)
        })
    })
}
