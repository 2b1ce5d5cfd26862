//! Gives each number and each length the floor and the ceiling that it lacks.

use super::guesser::{ENOUGH, Guesser, Rows, entry};
use crate::input::rule::{Entry, Limit, Plan, places};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Interval, Op, PLACES, UNIT};

/// How many times as wide a guessed range is while it is broken on purpose. Much more would
/// mostly find the limits that the statement really has.
const WIDENING: Int = 100;
const MAX_KIND: Int = 4;
const USUAL_CEILING: Int = 1_000_000_000;

impl Guesser<'_> {
    pub fn decimal_places(&mut self, field: FieldId) {
        let name = self.name(field);
        let guesses = (0..=PLACES).map(|count| {
            entry(
                format!("{name} has {count} decimal places"),
                places(field, count.into()),
            )
        });
        if self.plan.domains[field].residue.is_none() {
            self.keep(guesses);
        }
    }

    /// Returns the fields whose ceiling is only the greatest value in the examples.
    pub fn bounds(&mut self) -> Vec<FieldId> {
        let shape = self.shape;
        let numbers = shape.tokens().filter(|&field| !shape.is_letter(field));
        let all_rows = Vec::from_iter(numbers.clone().flat_map(|field| self.rows_of(field)));
        let is_sized = Vec::from_iter(all_rows.iter().map(|&rows| self.bound_by_size(rows)));
        // A stated rule such as H × W ≤ 60 gives ceilings only once there are floors.
        let floors = Vec::from_iter(
            all_rows
                .iter()
                .zip(is_sized)
                .map(|(&rows, is_sized)| self.floor(rows, is_sized)),
        );
        let mut unbounded = vec![];
        for (rows, floor) in all_rows.into_iter().zip(floors) {
            // The examples show the kinds of query well enough.
            let is_known = self.is_kind_of_query(rows.field) || self.is_partly_bounded(rows.field);
            if self.ceiling(rows, floor) && !is_known && !unbounded.contains(&rows.field) {
                unbounded.push(rows.field);
            }
        }
        numbers.for_each(|field| self.fit_type(field));
        unbounded
    }

    pub fn is_kind_of_query(&self, field: FieldId) -> bool {
        let array = self.shape.array_of(field);
        let is_in_queries = array
            .count
            .as_offset()
            .is_some_and(|(count, _)| self.counts_queries(count));
        let leads_row = array.fields.start == field && array.body.len() > 1;
        let has_few_values = self
            .values(field)
            .iter()
            .all(|kind| (0..=MAX_KIND).contains(kind));
        is_in_queries
            && leads_row
            && has_few_values
            && self.shape.tests() != Some(self.shape[field].within)
    }

    /// Those of each kind of query, if the field is in one.
    pub fn rows_of(&self, field: FieldId) -> Vec<Rows> {
        let tag = self
            .tag_of(field)
            .filter(|&tag| tag != field && self.shape[field].when == self.shape[tag].when);
        match tag.and_then(|tag| Some((tag, self.plan.domains[tag].few_values(5)?))) {
            Some((tag, kinds)) if kinds.len() > 1 => kinds
                .into_iter()
                .map(|kind| Rows {
                    field,
                    kind: Some((tag, kind)),
                })
                .collect(),
            _ => vec![field.into()],
        }
    }

    fn range(&self, rows: Rows) -> Interval {
        let only_kind = rows
            .condition()
            .map(|condition| entry(String::new(), [condition.into()]));
        let plan = only_kind.and_then(|only_kind| {
            Plan::of(self.shape, self.entries.iter().chain([&only_kind])).ok()
        });
        plan.as_ref().unwrap_or(&self.plan).domains[rows.field].range
    }

    /// The limits that are stated for some rows only, as in `A_N ≤ 9`. A guess must not narrow them.
    fn ends_of_some_rows(&self, field: FieldId) -> Vec<Int> {
        let is_by_row = |limit: &&Limit| {
            let guard = limit.premises.guard.as_ref();
            guard.is_some_and(|guard| guard.has(|part| matches!(part, Expr::Index(_))))
        };
        let values = |limit: &Limit| self.stated.interval(self.shape, &limit.value);
        let [lower, upper] = [&self.stated[field].lower, &self.stated[field].upper]
            .map(|limits| limits.iter().filter(is_by_row).map(values));
        let floors = lower
            .filter(|values| values.has_floor())
            .map(|values| values.least);
        let ceilings = upper
            .filter(|values| values.has_ceiling())
            .map(|values| values.most);
        floors.chain(ceilings).collect()
    }

    /// Whether some of its rows may be larger than the examples show, by a stated limit.
    fn is_partly_bounded(&self, field: FieldId) -> bool {
        self.ends_of_some_rows(field).iter().max() > self.values(field).iter().max()
    }

    /// A query of a kind that no example has is given the value 1.
    fn seen(&self, rows: Rows) -> Interval {
        let one = if self.shape[rows.field].kind == FieldType::Decimal {
            UNIT
        } else {
            1
        };
        Interval::around(
            self.values(rows)
                .into_iter()
                .chain(self.ends_of_some_rows(rows.field)),
        )
        .unwrap_or(Interval::new(one, one))
    }

    /// That the values stay `gap` below a size.
    fn below(&self, rows: Rows, size: FieldId, gap: Int) -> Entry {
        let sign = if gap == 0 { "≤" } else { "<" };
        let text = format!("{} {sign} {}", self.name(rows.field), self.name(size));
        self.formula(
            rows,
            text,
            [Expr::from(rows.field).op(Op::Add, gap).at_most(size)],
        )
    }

    /// Returns whether its values seem to be places in something, as vertices or indices are.
    fn bound_by_size(&mut self, rows: Rows) -> bool {
        let shape = self.shape;
        let field = rows.field;
        let seen = self.seen(rows);
        let count = self.values(rows).len();
        let is_bit = seen.most <= 1 && count >= ENOUGH;
        if count == 0
            || is_bit
            || !shape.is_integer(field)
            || shape.is_scalar(field)
            || self.settled.contains(&field)
            || self.range(rows).has_ceiling()
            || self.is_partly_bounded(field)
        {
            return false;
        }
        // A size that some value reaches is likelier to be a bound than one that none comes near.
        let gap = Int::from(seen.least < 1);
        let is_reached = |rows: Rows, size| {
            self.holds(&self.below(rows, size, 0)) && !self.holds(&self.below(rows, size, gap + 1))
        };
        // The left end of a range has the size that its right end has.
        let right_end = shape
            .after(field)
            .filter(|&next| shape.is_integer(next) && shape[next].within == shape[field].within);
        let right_end = right_end
            .filter(|&next| self.holds(&self.below(rows, next, 0)))
            .map(|field| Rows { field, ..rows });
        let mut sizes = self.scalars(field);
        sizes.retain(|&size| {
            is_reached(rows, size) || right_end.is_some_and(|rows| is_reached(rows, size))
        });
        for &size in &sizes {
            self.keep([self.below(rows, size, gap), self.below(rows, size, 0)]);
        }
        !sizes.is_empty()
    }

    /// A bound by the examples, with the wider one that holds while it is broken.
    fn bound(&self, rows: Rows, text: String, [seen, wider]: [Expr; 2]) -> Entry {
        let guess = self.formula(rows, text, [seen]);
        if self.are_ranges_weak {
            guess.weak(self.formula(rows, String::new(), [wider]).rules)
        } else {
            guess
        }
    }

    /// Returns the floor that it has added, and its place among the entries.
    fn floor(&mut self, rows: Rows, is_sized: bool) -> Option<(Int, usize)> {
        let field = rows.field;
        let range = self.range(rows);
        // A word has the floor 1 without any rule.
        let is_free_word = self.shape.is_word(field)
            && !range.has_ceiling()
            && self.plan.domains[field].lower.is_empty();
        if range.has_floor() && !is_free_word {
            return None;
        }
        let mut least = self.seen(rows).least.min(range.most);
        if is_sized || self.counts_queries(field) {
            least = least.min(1);
        }
        let text = format!("{} ≤ {}", self.shape.number(field, least), self.name(field));
        let place = self.entries.len();
        let lowest = if least < 0 {
            least
                .saturating_mul(WIDENING)
                .max(least.min(-USUAL_CEILING))
                .max(self.shape[field].capacity.least)
        } else {
            least.min(1)
        };
        self.adopt(self.bound(
            rows,
            text,
            [least, lowest].map(|floor| Expr::from(floor).at_most(field)),
        ));
        (self.entries.len() > place).then_some((least, place))
    }

    /// Returns whether it lacked one.
    fn ceiling(&mut self, rows: Rows, floor: Option<(Int, usize)>) -> bool {
        let field = rows.field;
        let range = self.range(rows);
        if range.has_ceiling() {
            return false;
        }
        let most = self.seen(rows).most.max(range.least);
        let name = self.name(field);
        let ceiling = self.shape.number(field, most);
        let text = match floor {
            Some((least, _)) if least == most => format!("{name} = {ceiling}"),
            Some((least, _)) => format!("{} ≤ {name} ≤ {ceiling}", self.shape.number(field, least)),
            None => format!("{name} ≤ {ceiling}"),
        };
        let count = self.entries.len();
        let highest = most
            .saturating_mul(WIDENING)
            .min(most.max(USUAL_CEILING))
            .max(most);
        let highest = highest.min(self.shape[field].capacity.most);
        self.adopt(self.bound(
            rows,
            text,
            [most, highest].map(|ceiling| Expr::from(field).at_most(ceiling)),
        ));
        // The floor and the ceiling share a line.
        if let Some((_, place)) = floor
            && let Some(both) = self.entries.get(count).cloned()
        {
            self.entries.pop();
            let line = &mut self.entries[place];
            line.text = both.text;
            line.rules.extend(both.rules);
            if let Some(looser) = &mut line.looser {
                looser.extend(both.looser.into_iter().flatten());
            }
        }
        true
    }

    /// No input may fail to parse as the solution's own types.
    fn fit_type(&mut self, field: FieldId) {
        let range = self.plan.domains[field].range;
        let capacity = self.shape[field].capacity;
        if capacity.contains(range.least) && capacity.contains(range.most) {
            return;
        }
        let least = range.least.max(capacity.least);
        let most = range.most.min(capacity.most);
        let text = format!(
            "{} ≤ {} ≤ {}",
            self.shape.number(field, least),
            self.name(field),
            self.shape.number(field, most)
        );
        let rules = [
            Expr::from(least).at_most(field),
            Expr::from(field).at_most(most),
        ]
        .map(Into::into);
        self.entries.push(entry(text, rules));
    }
}
