//! Draws the values of a largest input, as its choices say.

use super::aim::{Choice, Slack, TREES};
use super::builder::Builder;
use super::purpose::Purpose;
use super::values::Steps;
use crate::input::rule::last_where;
use crate::input::shape::{FieldId, FieldType, Int, RepeatId};

/// How far above their floors the sizes of a miniature are.
const MINIATURE: Int = 24;

impl Builder<'_> {
    pub fn laid_out_cell(&self, field: FieldId) -> Option<usize> {
        let wall = self.analysis.usages[field].wall?;
        let layout = self.aim.among(&[Choice::OpenGrid, Choice::Serpentine])?;
        let x = self.scope.rows[self.shape[field].within];
        let y = self.scope.rows[self.shape.array_of(field).within].index;
        let gap = if y % 4 == 2 { x.count } else { 1 };
        if *layout == Choice::Serpentine && y % 2 == 0 && x.index != gap {
            return Some(wall);
        }
        self.palettes[field]
            .iter()
            .copied()
            .find(|&place| place != wall)
    }

    pub fn draw_largest(&mut self, field: FieldId, steps: Steps, slack: Slack) -> Int {
        let usage = &self.analysis.usages[field];
        let row = self.scope.rows[self.shape[field].within];
        let has_widest_ranges = self.aim.has(Choice::WidestRanges);
        match (usage.purpose, self.aim.among(&TREES)) {
            (Purpose::EdgeCount { vertices }, Some(_)) => {
                steps.place_of(self.scope.last(vertices).unwrap_or(1) - 1)
            }
            (Purpose::TestCount | Purpose::Size { .. } | Purpose::EdgeCount { .. }, _) => {
                let place = self.largest_size(field, steps);
                self.slackened(field, place, slack)
            }
            (Purpose::Parent, Some(tree)) => tree.parent(row.index, row.count + 1).unwrap_or(0),
            (Purpose::Tag | Purpose::Scalar, _) => self
                .chosen_place(field, steps)
                .unwrap_or_else(|| self.rng.i128(0..=steps.last)),
            (Purpose::Parent | Purpose::Key, _) => self.rng.i128(0..=steps.last),
            _ if usage.is_left_end && has_widest_ranges => 0,
            _ if usage.is_right_end && has_widest_ranges => steps.last,
            _ => self.patterned(field, steps.last),
        }
    }

    fn largest_size(&mut self, field: FieldId, steps: Steps) -> Int {
        let is_its_graph = |edges: &FieldId| {
            self.analysis.usages[*edges].purpose == Purpose::EdgeCount { vertices: field }
        };
        let edges = self
            .shape
            .fields
            .ids()
            .find(is_its_graph)
            .filter(|_| self.aim.has(Choice::Dense));
        match (self.analysis.usages[field].purpose, edges) {
            (Purpose::TestCount, _) if self.aim.has(Choice::ManyTests) => steps.last,
            (_, Some(edges)) => self.fewest_vertices(field, edges, steps),
            (
                Purpose::Size {
                    competitor: Some(competitor),
                },
                _,
            ) => self.contested_size(field, competitor, steps),
            _ => self
                .rows_to_share(field)
                .map_or(steps.last, |rows| steps.place_of(rows)),
        }
    }

    /// The least size of a graph that may have as many edges as the greatest.
    fn fewest_vertices(&mut self, vertices: FieldId, edges: FieldId, steps: Steps) -> Int {
        let mut most_edges = |place| {
            let size = steps.at(place);
            let pairs = size.saturating_mul(size - 1) / 2;
            self.supposing(vertices, size, |builder| {
                builder.range(edges).most.min(pairs)
            })
        };
        let most = most_edges(steps.last);
        last_where(steps.last, -1, |place| most_edges(place) >= most)
    }

    fn patterned(&mut self, field: FieldId, last: Int) -> Int {
        use Choice::*;
        let row = self.scope.rows[self.shape[field].within];
        let patterns: &[_] = match self.shape[field].kind {
            FieldType::Letter => &[OneLetter, SortedLetters, AlternatingLetters, ShortPeriod],
            _ => &[Largest, Smallest, Increasing, Decreasing, Alternating],
        };

        match self.aim.among(patterns) {
            Some(Smallest | OneLetter) => 0,
            Some(Largest) => last,

            Some(Increasing | SortedLetters) => spread(row.index - 1, row.count, last),
            Some(Decreasing) => spread(row.count - row.index, row.count, last),
            Some(Alternating | AlternatingLetters) => last * (1 - row.index % 2),
            Some(_) => Int::from(row.index % 3 == 0),
            None => self.rng.i128(0..=last),
        }
    }

    /// The place that a choice gives this very field.
    fn chosen_place(&self, own: FieldId, steps: Steps) -> Option<Int> {
        self.aim.choices().iter().find_map(|choice| match *choice {
            Choice::OnlyKind { tag, place, .. } if tag == own => Some(place as Int),
            Choice::Scalar {
                field, is_largest, ..
            } if field == own => Some(if is_largest { steps.last } else { 0 }),
            _ => None,
        })
    }

    /// How many rows are to share a budget, if `count` counts them and they are not to be as many
    /// as can be.
    fn rows_to_share(&self, count: FieldId) -> Option<Int> {
        let is_tests = self.analysis.usages[count].purpose == Purpose::TestCount;
        let mut counted = self
            .shape
            .repeats
            .ids()
            .filter(|&repeat| self.shape[repeat].count.mentions(count));
        let Some((total, fewest)) = counted.find_map(|repeat| self.budget_over(repeat)) else {
            return is_tests.then_some(1);
        };
        match self
            .aim
            .among(&[Choice::AllOnFirst, Choice::HalfAndHalf, Choice::SquareRoot])
        {
            Some(Choice::HalfAndHalf) => Some(fewest.max(2)),
            Some(Choice::SquareRoot) => Some(fewest.max(total.isqrt())),
            Some(_) => Some(fewest),
            None => is_tests.then_some(fewest),
        }
    }

    /// A total that the rows of a repeat share, and the fewest rows that can use it up.
    fn budget_over(&self, repeat: RepeatId) -> Option<(Int, Int)> {
        let budget = |field: FieldId| {
            let domain = &self.plan.domains[field];
            let totals = domain
                .upper
                .iter()
                .filter(|limit| limit.premises.shared == Some(repeat));
            let total = totals
                .map(|limit| self.plan.domains.interval(self.shape, &limit.value).most)
                .min()?
                .max(1);
            Some((total, total.checked_div(domain.range.most)?.max(1)))
        };
        let own_fields = self
            .shape
            .fields_in(repeat)
            .filter(|&field| self.shape[field].within == repeat);
        own_fields
            .filter_map(budget)
            .min_by_key(|&(_, fewest)| fewest)
    }

    fn slackened(&self, field: FieldId, place: Int, slack: Slack) -> Int {
        let is_earlier_size = |other: FieldId| {
            other < field && matches!(self.analysis.usages[other].purpose, Purpose::Size { .. })
        };
        match slack {
            Slack::Miniature => place.min(MINIATURE),
            Slack::AllSizes => place / 2,
            Slack::LaterSizes(sixteenths) if self.shape.fields.ids().any(is_earlier_size) => {
                place - place / 16 * sixteenths - 1
            }
            _ => place,
        }
    }

    /// Unless one is to take all, the largest size that leaves its competitor as much.
    fn contested_size(&mut self, field: FieldId, competitor: FieldId, steps: Steps) -> Int {
        match self.aim.among(&[Choice::AllOnFirst, Choice::AllOnLast]) {
            Some(Choice::AllOnFirst) => steps.last,
            Some(_) => 0,
            None => {
                let most =
                    self.supposing(field, steps.first, |builder| builder.range(competitor).most);
                last_where(0, steps.last + 1, |place| {
                    let size = steps.at(place);
                    self.supposing(field, size, |builder| {
                        builder.range(competitor).most >= size.min(most)
                    })
                })
            }
        }
    }
}

/// The place of the row `at` of `rows`, when they are spread evenly from 0 to `last`.
fn spread(at: Int, rows: Int, last: Int) -> Int {
    let gaps = (rows - 1).max(1);
    if last < rows {
        at * (last + 1) / rows
    } else {
        last / gaps * at + last % gaps * at / gaps
    }
}
