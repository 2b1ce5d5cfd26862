//! Makes whole columns, where drawing one row at a time would run out of room.
//!
//! If `A_1 < A_2 < … < A_N ≤ 100` were drawn in order, A would be near 100 after a few rows. So N
//! values are drawn with repeats from a range that is N - 1 shorter, sorted, and moved apart by
//! adding 0, 1, 2 and so on. Shuffling such a column gives distinct values in any order. The
//! columns are only hints, so the builder still checks each value against the other rules.

use super::aim::{Choice, Mode, NUMBER_PATTERNS};
use super::draft::{Draft, Progression};
use super::draw::Drawer;
use super::tree::Trees;
use crate::input::rule::{Direction, Distinct};
use crate::input::shape::{Expr, FieldId, Int, Interval, Node, RepeatId, Value};
use std::iter::repeat_n;

/// Makes the hints for one run of the repeat `id`, which has `count` rows.
#[derive(Debug)]
pub struct ColumnMaker<'a, 'b> {
    pub draft: &'b mut Draft<'a>,
    pub drawer: &'b mut Drawer,
    pub mode: Mode,
    pub id: RepeatId,
    pub count: usize,
    /// The rows end to end, with `Absent` where a value has no hint. This stays empty until a
    /// column is made.
    pub hints: Vec<Value>,
}

impl ColumnMaker<'_, '_> {
    /// Returns the hints. A column for which the range has no room is left without any.
    pub fn make(mut self, trees: &mut Trees) -> Vec<Value> {
        for &node in &self.draft.shape[self.id].body {
            if let Node::Field(field) = node
                && self.count > 1
            {
                self.make_planned_column(field);
            }
        }
        for rule in &self.draft.plan.pools {
            if rule.keys.len() > 1 && !rule.may_repeat && rule.times == 1 {
                self.make_pooled_columns(rule);
            }
        }
        for (field, ends) in trees.columns(self.draft, self.id) {
            self.fill(field, ends.into_iter());
        }
        self.hints
    }

    /// Sets the hints for a field, from the first row on.
    fn fill(&mut self, field: FieldId, column: impl Iterator<Item = Int>) {
        let body = &self.draft.shape[self.id].body;
        self.hints.resize(self.count * body.len(), Value::Absent);
        if let Some(slot) = body.iter().position(|&node| node == Node::Field(field)) {
            for (row, value) in self.hints.chunks_mut(body.len()).zip(column) {
                row[slot] = Value::Int(value);
            }
        }
    }

    /// Makes the column of a field that the plan says is sorted or has distinct values.
    fn make_planned_column(&mut self, field: FieldId) -> Option<()> {
        let domain = self.draft.domain(field);
        let column = domain.column.as_ref()?;
        let candidates = match &domain.options {
            Some(options) => Progression::indices(options.len()),
            None => self
                .draft
                .candidates(field, self.draft.column_range(field))?,
        };
        let value_at = |place: Int| match &domain.options {
            Some(options) => options[place as usize],
            None => candidates.at(place),
        };
        // The plan's gap is between values, and this one is between places.
        let gap = column.gap.saturating_add(candidates.step - 1) / candidates.step;
        // For `L_1 ≤ R_1 < L_2 ≤ R_2`, one ascending sequence is dealt to L and R in turn.
        if let Some((right, width)) = column.between {
            let places = self.ascending_places(field, candidates, self.count, 2, gap)?;
            let pairs = places.chunks(2);
            self.fill(field, pairs.clone().map(|pair| value_at(pair[0])));
            self.fill(
                right,
                pairs.map(|pair| value_at(pair[1]).saturating_add(width)),
            );
            return Some(());
        }
        let times = column
            .times
            .as_ref()
            .and_then(|times| self.draft.scope.eval(times));
        let times = times.unwrap_or(1).clamp(1, self.count as Int) as usize;
        let places =
            self.ascending_places(field, candidates, self.count.div_ceil(times), 1, gap)?;
        let mut values = Vec::from_iter(
            places
                .into_iter()
                .flat_map(|place| repeat_n(value_at(place), times)),
        );
        self.arrange(&mut values, column.direction);
        self.fill(field, values.into_iter());
        Some(())
    }

    /// Deals distinct values to several columns, for a rule such as "all A_i and B_i differ".
    fn make_pooled_columns(&mut self, rule: &Distinct) -> Option<()> {
        let mut fields = vec![];
        let mut ends = vec![];
        for key in &rule.keys {
            let [Expr::Field(field)] = key[..] else {
                return None;
            };
            if self.draft.shape[field].within != self.id
                || self.draft.domain(field).column.is_some()
            {
                return None;
            }
            let range = self.draft.column_range(field);
            ends.extend([range.least, range.most]);
            fields.push(field);
        }
        let width = fields.len();
        let candidates = self.draft.candidates(fields[0], Interval::around(ends)?)?;
        let mut places = self.ascending_places(fields[0], candidates, self.count * width, 1, 1)?;
        self.draft.rng.shuffle(&mut places);
        // Where a rule says `A_i < B_i`, each row has to be in ascending order.
        if self.draft.usage(fields[0]).is_left_end {
            places.chunks_mut(width).for_each(<[Int]>::sort_unstable);
        }
        for (index, field) in fields.into_iter().enumerate() {
            self.fill(
                field,
                places.chunks(width).map(|row| candidates.at(row[index])),
            );
        }
        Some(())
    }

    /// Draws `groups` groups of `group_size` places, all in ascending order, with at least `gap`
    /// between one group and the next. Returns `None` if `candidates` are too few for that.
    fn ascending_places(
        &mut self,
        field: FieldId,
        candidates: Progression,
        groups: usize,
        group_size: usize,
        gap: Int,
    ) -> Option<Vec<Int>> {
        let all_gaps = gap.checked_mul(groups as Int - 1)?;
        if all_gaps > candidates.last {
            return None;
        }
        // A value that a check such as `A_i ≠ K` refuses moves up by one, and may push the later
        // values up too, so each check gets a spare place at the top.
        let spare = self.draft.domain(field).checks.len() as Int;
        let last = (candidates.last - all_gaps - spare).max(0);
        let shortened = Progression { last, ..candidates };
        let pattern = self.draft.aim.among(NUMBER_PATTERNS);
        let mut places = Vec::from_iter((0..groups * group_size).map(|_| match pattern {
            Some(Choice::Largest) => last,
            Some(Choice::Smallest) => 0,
            _ if self.draft.aim.is_largest() => self.draft.rng.i128(0..=last),
            _ => self.drawer.place(self.draft, field, shortened, self.mode),
        }));
        places.sort_unstable();
        for (index, place) in places.iter_mut().enumerate() {
            *place += gap * (index / group_size) as Int;
        }
        Some(places)
    }

    /// Puts ascending values into the order that a rule asks for or, failing that, the aim.
    fn arrange(&mut self, values: &mut Vec<Int>, direction: Option<Direction>) {
        match (direction, self.draft.aim.among(NUMBER_PATTERNS)) {
            (Some(Direction::Descending), _) | (None, Some(Choice::Decreasing)) => values.reverse(),
            (Some(Direction::Ascending), _) | (None, Some(Choice::Increasing)) => {}
            // The values 1 to 5 become 1, 5, 2, 4, 3.
            (None, Some(Choice::Alternating)) => {
                let pairs = values.iter().zip(values.iter().rev());
                let zigzag = pairs.flat_map(|(low, high)| [*low, *high]);
                *values = zigzag.take(values.len()).collect();
            }
            _ => self.draft.rng.shuffle(values),
        }
    }
}
