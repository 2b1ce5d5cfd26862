//! Picks the place of one of the values that a field may have.

use super::aim::{Aim, Choice, Slack, TREES};
use super::builder::{Builder, Leaning};
use super::purpose::Purpose;
use super::values::Steps;
use crate::input::rule::last_where;
use crate::input::shape::{FieldId, Int, Kind};

impl Builder<'_> {
    pub fn leaning(&mut self, field: FieldId) -> Leaning {
        let domain = &self.plan.domains[field];
        // A value that may occur only so often is put in afterwards.
        let options = domain.options.iter().flatten().enumerate();
        let common = options.filter(|&(_, &option)| !domain.counted.contains(&(option, true)));
        let mut palette = Vec::from_iter(common.map(|(place, _)| place));
        let Aim::Small { size, .. } = self.aim else {
            return Leaning { span: 0, palette };
        };
        let purpose = self.survey.usages[field].purpose;
        if purpose != Purpose::Key && palette.len() > 1 {
            self.narrow(&mut palette);
        }
        let spans = match purpose {
            Purpose::Scalar => [size, size, size * size, 2 * size * size],
            _ => [
                self.rng.i128(1..=3),
                size.max(3),
                size.max(9),
                (size * size).max(30),
            ],
        };
        Leaning {
            span: spans[self.rng.usize(..spans.len())],
            palette,
        }
    }

    /// A few letters, one of them frequent, make the repeats that bugs need.
    fn narrow(&mut self, palette: &mut Vec<usize>) {
        if palette.len() > 4 && self.rng.u8(..4) > 0 {
            let few = self.rng.usize(2..=4);
            let last_start = palette.len() - few;
            let starts = [0, last_start, self.rng.usize(..=last_start)];
            let start = starts[self.rng.usize(..starts.len())];
            *palette = palette[start..start + few].to_vec();
        }
        let favourite = palette[self.rng.usize(..palette.len())];
        let growth = [1, 1, 2, 4][self.rng.usize(..4)];
        palette.resize(palette.len() * growth, favourite);
    }

    /// A place among `count` options.
    pub fn draw_option(&mut self, field: FieldId, count: usize) -> usize {
        if let Some(place) = self.laid_out_cell(field) {
            return place;
        }
        let colours = self.leanings[field].palette.len();
        let steps = Steps::among(if colours == 0 { count } else { colours });
        let place = match self.aim {
            Aim::Wishes => return 0,
            _ if self.is_retrying => return self.rng.usize(..count),
            Aim::Largest { .. } => self.draw(field, steps),
            Aim::Small { .. } => self.rng.i128(0..=steps.last),
        } as usize;
        self.leanings[field]
            .palette
            .get(place)
            .copied()
            .unwrap_or(place)
    }

    fn laid_out_cell(&self, field: FieldId) -> Option<usize> {
        let wall = self.survey.usages[field].wall?;
        let layout = self.aim.among(&[Choice::OpenGrid, Choice::Serpentine])?;
        let x = self.scope.rows[self.shape[field].within];
        let y = self.scope.rows[self.shape.array_of(field).within].index;
        let gap = if y % 4 == 2 { x.count } else { 1 };
        if *layout == Choice::Serpentine && y % 2 == 0 && x.index != gap {
            return Some(wall);
        }
        self.leanings[field]
            .palette
            .iter()
            .copied()
            .find(|&place| place != wall)
    }

    pub fn draw(&mut self, field: FieldId, steps: Steps) -> Int {
        let place = match self.aim {
            Aim::Wishes => steps.place_of(0),
            Aim::Small { size, is_wide } => self.draw_small(field, steps, size, is_wide),
            Aim::Largest { .. } if self.is_retrying => self.rng.i128(0..=steps.last),
            Aim::Largest { slack, .. } => self.draw_largest(field, steps, slack),
        };
        place.clamp(0, steps.last)
    }

    fn draw_small(&mut self, field: FieldId, steps: Steps, size: Int, is_wide: bool) -> Int {
        let purpose = self.survey.usages[field].purpose;
        let most = match purpose {
            Purpose::TestCount => 1 + size / 4,
            Purpose::EdgeCount { .. } | Purpose::Size { .. } => size,
            _ if is_wide => return self.draw_wide(steps),
            _ => {
                let mut span = self.leanings[field].span;
                if self.is_retrying
                    || matches!(purpose, Purpose::Tag | Purpose::Parent)
                    || (steps.last <= 2 * size && span > 3)
                {
                    span = span.max(4 * size);
                }
                let zero = steps.place_of(0);
                return self
                    .rng
                    .i128((zero - span).max(0)..=(zero + span).min(steps.last));
            }
        };
        let top = steps.place_of(most).max((most - 1) / 2).min(steps.last);
        if self.rng.u8(..3) == 0 {
            top
        } else {
            self.rng.i128(0..=top)
        }
    }

    fn draw_wide(&mut self, steps: Steps) -> Int {
        let zero = steps.place_of(0);
        let any = self.rng.i128(0..=steps.last);
        match self.rng.u8(..8) {
            0 => 0,
            1 | 2 => steps.last,
            3 => steps.last - self.rng.i128(0..=3),
            4 | 5 => any,
            _ => zero + ((any - zero) >> self.rng.u32(0..=steps.last.max(1).ilog2())),
        }
    }

    fn draw_largest(&mut self, field: FieldId, steps: Steps, slack: Slack) -> Int {
        let usage = &self.survey.usages[field];
        let row = self.scope.rows[self.shape[field].within];
        let tree = self.aim.among(&TREES);
        match (usage.purpose, tree) {
            (Purpose::TestCount, _) if self.aim.has(Choice::ManyTests) => steps.last,
            (Purpose::TestCount, _) => steps.place_of(self.fewest_full_tests()),
            (Purpose::EdgeCount { vertices }, Some(_)) => {
                steps.place_of(self.scope.last(vertices).unwrap_or(1) - 1)
            }
            (Purpose::Size { rival: Some(rival) }, _) => self.contested_size(field, rival, steps),
            (Purpose::Size { .. } | Purpose::EdgeCount { .. }, _) => {
                steps.last
                    - steps.last / 16 * self.sixteenths_off(field, slack)
                    - Int::from(self.sixteenths_off(field, slack) > 0)
            }
            (Purpose::Tag, _) => self
                .only_kind(field)
                .unwrap_or_else(|| self.rng.i128(0..=steps.last)),
            (Purpose::Parent, Some(tree)) => tree.parent(row.index, row.count + 1).unwrap_or(0),
            (Purpose::Parent | Purpose::Key, _) => self.rng.i128(0..=steps.last),
            _ if usage.is_left_end && self.aim.has(Choice::WidestRanges) => 0,
            _ if usage.is_right_end && self.aim.has(Choice::WidestRanges) => steps.last,
            _ => self.patterned(field, steps.last),
        }
    }

    fn patterned(&mut self, field: FieldId, last: Int) -> Int {
        use Choice::*;
        let row = self.scope.rows[self.shape[field].within];
        let patterns: &[_] = match self.shape[field].kind {
            Kind::Letter => &[OneLetter, SortedLetters, AlternatingLetters, ShortPeriod],
            _ => &[Largest, Smallest, Increasing, Decreasing, Alternating],
        };
        let is_scalar = self.survey.usages[field].purpose == Purpose::Scalar;
        match self.aim.among(patterns) {
            Some(Smallest | OneLetter) => 0,
            Some(Largest) => last,
            Some(_) if is_scalar => last,
            Some(Increasing | SortedLetters) => spread(row.index - 1, row.count, last),
            Some(Decreasing) => spread(row.count - row.index, row.count, last),
            Some(Alternating | AlternatingLetters) => last * (1 - row.index % 2),
            Some(_) => Int::from(row.index % 3 == 0),
            None => self.rng.i128(0..=last),
        }
    }

    fn only_kind(&self, field: FieldId) -> Option<Int> {
        let Aim::Largest { extreme, .. } = self.aim else {
            return None;
        };
        extreme.0.iter().find_map(|choice| match choice {
            Choice::OnlyKind { tag, place, .. } if *tag == field => Some(*place as Int),
            _ => None,
        })
    }

    /// How many test cases of the largest size it takes to use up the totals over them.
    fn fewest_full_tests(&self) -> Int {
        let sizes = self
            .shape
            .fields
            .ids()
            .filter(|&field| self.shape.is_count(field));
        let fill = |field: FieldId| {
            let domain = &self.plan.domains[field];
            let totals = domain
                .upper
                .iter()
                .filter(|limit| limit.premises.shared == self.shape.tests());
            let total = totals
                .map(|limit| self.plan.domains.interval(self.shape, &limit.value).most)
                .min()?;
            total
                .checked_div(domain.range.most)
                .filter(|_| self.shape.is_scalar(field))
        };
        sizes.filter_map(fill).min().unwrap_or(1).max(1)
    }

    fn sixteenths_off(&self, field: FieldId, slack: Slack) -> Int {
        let is_earlier_size = |other: FieldId| {
            other < field && matches!(self.survey.usages[other].purpose, Purpose::Size { .. })
        };
        match slack {
            Slack::AllSizes => 8,
            Slack::LaterSizes(sixteenths) if self.shape.fields.ids().any(is_earlier_size) => {
                sixteenths
            }
            _ => 0,
        }
    }

    /// Unless one is to take all, the largest size that leaves its rival as much.
    fn contested_size(&mut self, field: FieldId, rival: FieldId, steps: Steps) -> Int {
        match self.aim.among(&[Choice::AllOnFirst, Choice::AllOnLast]) {
            Some(Choice::AllOnFirst) => steps.last,
            Some(_) => 0,
            None => {
                let most = self.supposing(field, steps.first, |builder| builder.range(rival).most);
                last_where(0, steps.last + 1, |place| {
                    let size = steps.at(place);
                    self.supposing(field, size, |builder| {
                        builder.range(rival).most >= size.min(most)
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
