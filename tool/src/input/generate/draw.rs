//! Picks one of the values that a field may have.

use super::style::{self, Style};
use super::{Builder, Manner};
use crate::input::expr::Int;
use crate::input::rules::fact::WALL;
use crate::input::shape::{FieldId, Kind};

/// What a field is for, and how this input leans in drawing it.
pub struct Taste {
    role: Role,
    /// How far from zero a small input's values go.
    span: Int,
    /// The places among its options that are drawn from.
    palette: Vec<usize>,
    is_left_end: bool,
    /// The place among its options of a grid's wall.
    wall: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    TestCount,
    /// The number of edges of a graph with so many vertices.
    EdgeCount(FieldId),
    /// A size whose product with a later one is limited.
    FirstSide,
    Size,
    Scalar,
    Tag,
    Parent,
    /// It has to differ from the other rows.
    Key,
    Element,
}

impl Builder<'_> {
    pub(super) fn taste(&mut self, field: FieldId) -> Taste {
        let (shape, plan) = (self.shape, self.plan);
        let counts = |repeat: usize| shape.repeats[repeat].count.mentions(field);
        let edges = style::edges(shape, plan);
        let vertices = edges
            .iter()
            .filter(|[_, v]| counts(shape.fields[*v].within))
            .find_map(|[_, v]| plan.labels(shape, *v))
            .filter(|&vertices| vertices < field);
        let is_labelled =
            (field..shape.fields.len()).any(|other| plan.labels(shape, other) == Some(field));
        let limits_count = (field..shape.fields.len()).any(|other| {
            shape.is_count(other)
                && plan.domains[other]
                    .upper
                    .iter()
                    .any(|limit| limit.value.mentions(field) && limit.shared.is_none())
        });
        let role = match vertices {
            _ if shape.tests().is_some_and(counts) => Role::TestCount,
            Some(vertices) => Role::EdgeCount(vertices),
            _ if style::is_first_side(plan, field) => Role::FirstSide,
            _ if plan.domains[field].words.is_some() && shape.is_tag(field + 1) => Role::Tag,
            _ if shape.is_count(field) || is_labelled || limits_count => Role::Size,
            _ if shape.dimensions(field).is_empty() => Role::Scalar,
            _ if shape.is_tag(field) => Role::Tag,
            _ if plan.is_parent(shape, field) => Role::Parent,
            _ if plan
                .distincts()
                .flat_map(|distinct| distinct.keys.iter().flatten())
                .any(|part| part.point(shape).field == field) =>
            {
                Role::Key
            }
            _ => Role::Element,
        };
        let size = if let Manner::Small { size, .. } = self.manner {
            size
        } else {
            1
        };
        let spans = if role == Role::Scalar {
            [size, size, size * size, 2 * size * size]
        } else {
            [
                self.rng.i128(1..=3),
                size.max(3),
                size.max(9),
                (size * size).max(30),
            ]
        };

        // A letter that occurs only so often is put in afterwards.
        let options = plan.domains[field].options.as_deref().unwrap_or_default();
        let is_rare = |option: Int| {
            plan.quotas.iter().any(|quota| {
                quota.field == field
                    && quota.value == option
                    && quota
                        .most
                        .as_ref()
                        .is_some_and(|most| most.constant().is_some())
            })
        };
        let mut palette: Vec<_> = (0..options.len())
            .filter(|&at| !is_rare(options[at]))
            .collect();
        if matches!(self.manner, Manner::Small { .. }) && role != Role::Key && palette.len() > 1 {
            if palette.len() > 4 && self.rng.u8(..4) > 0 {
                let few = self.rng.usize(2..=4);
                let start = [
                    0,
                    palette.len() - few,
                    self.rng.usize(..=palette.len() - few),
                ][self.rng.usize(..3)];
                palette = palette[start..start + few].to_vec();
            }
            let favourite = palette[self.rng.usize(..palette.len())];
            palette.resize(palette.len() * [1, 1, 2, 4][self.rng.usize(..4)], favourite);
        }
        let wall = options
            .iter()
            .position(|&option| option == WALL && shape.fields[field].kind == Kind::Letter);
        Taste {
            role,
            span: spans[self.rng.usize(..4)],
            palette,
            is_left_end: style::is_left_end(plan, field),
            wall,
        }
    }

    /// A place among `count` options.
    pub(super) fn draw_option(&mut self, field: FieldId, count: usize) -> usize {
        let (taste, (row, width)) = (
            &self.tastes[field],
            self.scope.rows[self.shape.fields[field].within],
        );
        let from_palette = |builder: &Self, at: usize| {
            builder.tastes[field].palette.get(at).copied().unwrap_or(at)
        };
        let floor = taste
            .palette
            .iter()
            .copied()
            .find(|&at| Some(at) != taste.wall)
            .unwrap_or(0);
        let last = if taste.palette.is_empty() {
            count
        } else {
            taste.palette.len()
        } as Int
            - 1;
        let at = match (self.manner, taste.wall) {
            (Manner::Faithful, _) => return 0,
            (Manner::Largest(Style::OpenGrid, _), Some(_)) => return floor,
            (Manner::Largest(Style::Serpentine, _), Some(wall)) => {
                let (y, _) =
                    self.scope.rows[self.shape.repeats[self.shape.fields[field].within].within];
                return if y % 2 == 0 && row != if y % 4 == 2 { width } else { 1 } {
                    wall
                } else {
                    floor
                };
            }
            (Manner::Largest(style, _), _) if !self.retrying => {
                self.draw_largest(field, style, [0, 1, last])
            }
            _ if self.retrying => return self.rng.usize(..count),
            _ => self.rng.i128(0..=last),
        };
        from_palette(self, at as usize)
    }

    /// How many steps from `first` the value is, of at most `last`.
    pub(super) fn draw(&mut self, field: FieldId, values @ [first, step, last]: [Int; 3]) -> Int {
        let zero = (-first / step).clamp(0, last);
        let (size, wide) = match self.manner {
            Manner::Faithful => return zero,
            Manner::Largest(style, _) => return self.draw_largest(field, style, values),
            Manner::Small { size, wide } => (size, wide),
        };
        let Taste { role, span, .. } = self.tastes[field];
        let most = match role {
            Role::TestCount => 1 + size / 4,
            Role::EdgeCount(_) | Role::FirstSide | Role::Size => size,
            _ if wide => {
                return match self.rng.u8(..8) {
                    0 => 0,
                    1 | 2 => last,
                    3 => last - self.rng.i128(0..=last.min(3)),
                    4 | 5 => self.rng.i128(0..=last),
                    // Of any magnitude.
                    _ => {
                        zero + ((self.rng.i128(0..=last) - zero)
                            >> self.rng.u32(0..=last.max(1).ilog2()))
                    }
                };
            }
            _ => {
                let span = if self.retrying
                    || matches!(role, Role::Tag | Role::Parent)
                    || (last <= 2 * size && span > 3)
                {
                    span.max(4 * size)
                } else {
                    span
                };
                return self
                    .rng
                    .i128((zero - span).max(0)..=(zero + span).min(last));
            }
        };
        let top = (most.saturating_sub(first) / step)
            .max((most - 1) / 2)
            .clamp(0, last);
        if self.rng.u8(..3) == 0 {
            top
        } else {
            self.rng.i128(0..=top)
        }
    }

    fn draw_largest(&mut self, field: FieldId, style: Style, [first, _, last]: [Int; 3]) -> Int {
        let (taste, (row, rows)) = (
            &self.tastes[field],
            self.scope.rows[self.shape.fields[field].within],
        );
        let at = match (taste.role, style) {
            (_, Style::OneKind(tag, kind)) if tag == field && !self.retrying => kind as Int,
            (Role::TestCount, Style::ManyTests) | (Role::FirstSide, Style::Tall) => last,
            (Role::TestCount, _) => 1 - first,
            (Role::FirstSide, Style::Wide) => 0,
            (Role::FirstSide, _) => self.largest_square(field, first + last) - first,
            (Role::EdgeCount(vertices), _) if style.is_tree() => self.scope.columns[vertices]
                .last()
                .map_or(last, |vertices| vertices - 1 - first),
            (Role::Size | Role::EdgeCount(_), _) if !self.retrying => match self.manner {
                Manner::Largest(_, slack)
                    if self.tastes[..field]
                        .iter()
                        .any(|earlier| earlier.role == Role::Size)
                        || slack > 8 =>
                {
                    last - last.saturating_mul(slack).saturating_add(15) / 16
                }
                _ => last,
            },
            _ if self.retrying => self.rng.i128(0..=last),
            (Role::Tag | Role::Key, _) | (_, Style::Random) => self.rng.i128(0..=last),
            (Role::Parent, _) if style.is_tree() => style.parent(row, rows + 1).unwrap_or(0),
            (_, Style::Smallest) => 0,
            (_, Style::Largest) => last,
            (Role::Scalar | Role::Element, Style::WidestRanges | Style::OneKind(..))
                if taste.is_left_end =>
            {
                0
            }
            (Role::Scalar, _) | (_, Style::WidestRanges) => last,
            (_, Style::OneKind(..)) if self.tastes[field.saturating_sub(1)].is_left_end => last,
            (_, Style::Sorted) => spread(row - 1, rows, last),
            (_, Style::Reversed) => spread(rows - row, rows, last),
            (_, Style::Alternating) => last * (1 - row % 2),
            (_, Style::ShortPeriod) => Int::from(row % 3 == 0),
            _ => self.rng.i128(0..=last),
        };
        at.clamp(0, last)
    }

    /// The largest side, up to `most`, that the later side can equal.
    fn largest_square(&mut self, field: FieldId, most: Int) -> Int {
        let later = (field + 1..self.shape.fields.len())
            .find(|&other| {
                self.plan.domains[other]
                    .checks
                    .iter()
                    .any(|check| check.mentions(field))
            })
            .unwrap_or(field);
        let (mut good, mut bad) = (1, most + 1);
        while bad - good > 1 {
            let side = good.midpoint(bad);
            self.scope.columns[field].push(side);
            let fits = self.accepts(later, side);
            self.scope.columns[field].pop();
            *(if fits { &mut good } else { &mut bad }) = side;
        }
        good
    }
}

/// The place of the row `at` of `rows`, when they are spread evenly from 0 to `last`.
pub fn spread(at: Int, rows: Int, last: Int) -> Int {
    let gaps = (rows - 1).max(1);
    if last < rows {
        at * (last + 1) / rows
    } else {
        last / gaps * at + last % gaps * at / gaps
    }
}
