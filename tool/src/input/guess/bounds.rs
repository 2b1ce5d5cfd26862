//! Gives each number and each length the floor and the ceiling that it lacks.

use super::guesser::{ENOUGH, Guesser, Rows, between, guess, widened};
use crate::input::roles::{Role, counts_queries};
use crate::input::rule::{Entry, Limit, Plan, places};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Interval, Op, PLACES, UNIT};

/// A floor that has been guessed, and its place among the entries.
type Floor = (Int, usize);

impl Guesser<'_> {
    /// Guesses the fewest decimal places that the examples need.
    pub fn decimal_places(&mut self, field: FieldId) {
        if self.plan.domains[field].residue.is_some() {
            return;
        }
        let name = self.name(field);
        self.keep((0..=PLACES).filter_map(|count| {
            Some(guess(
                format!("{name} has {count} decimal places"),
                places(field, count.into())?,
            ))
        }));
    }

    /// Returns the fields whose ceiling is only the greatest value in the examples.
    pub fn bounds(&mut self) -> Vec<FieldId> {
        let shape = self.shape;
        let numbers = shape.tokens().filter(|&field| !shape.is_letter(field));
        let all_rows = Vec::from_iter(numbers.clone().flat_map(|field| self.rows_of(field)));
        let are_positions = Vec::from_iter(all_rows.iter().map(|&rows| self.bound_by_size(rows)));
        // All floors come first, since `H × W ≤ 60` gives H a ceiling only once W has a floor.
        let mut floors = vec![];
        for (&rows, is_position) in all_rows.iter().zip(are_positions) {
            floors.push(self.floor(rows, is_position));
        }
        let mut unbounded = vec![];
        for (rows, floor) in all_rows.into_iter().zip(floors) {
            let field = rows.field;
            if self.range(rows).has_ceiling() {
                continue;
            }
            self.ceiling(rows, floor);
            // The examples show the kinds of query well enough.
            if self.roles[field] != Role::Kind && !self.is_partly_bounded(field) {
                unbounded.push(field);
            }
        }
        numbers.for_each(|field| self.fit_type(field));
        unbounded.dedup();
        unbounded
    }

    /// What the rules so far allow in these rows.
    fn range(&self, rows: Rows) -> Interval {
        if let Some(is_kind) = rows.condition()
            && let Ok(plan) = Plan::of(
                self.shape,
                self.entries
                    .iter()
                    .chain([&guess(String::new(), is_kind.into())]),
            )
        {
            return plan.domains[rows.field].range;
        }
        self.plan.domains[rows.field].range
    }

    /// The limits that are stated for some rows only, as in `A_N ≤ 9`. A guess must not narrow them.
    fn ends_of_some_rows(&self, field: FieldId) -> Vec<Int> {
        let by_row = |limit: &Limit| {
            let is_by_row = limit
                .premises
                .guard
                .as_ref()?
                .has(|part| matches!(part, Expr::Index(_)));
            is_by_row.then(|| self.stated.interval(self.shape, &limit.value))
        };
        let floors = self.stated[field]
            .lower
            .iter()
            .filter_map(by_row)
            .map(|values| values.least);
        let ceilings = self.stated[field]
            .upper
            .iter()
            .filter_map(by_row)
            .map(|values| values.most);
        floors
            .chain(ceilings)
            .filter(|&end| Interval::new(end, end).is_bounded())
            .collect()
    }

    /// Whether a stated limit lets some of a field's rows be larger than the examples show.
    fn is_partly_bounded(&self, field: FieldId) -> bool {
        self.ends_of_some_rows(field).iter().max() > self.observed.values(field).iter().max()
    }

    /// The range of the examples. A query of a kind that no example has is given the value 1.
    fn seen(&self, rows: Rows) -> Interval {
        let values = [self.values(rows), self.ends_of_some_rows(rows.field)].concat();
        let one = match self.shape[rows.field].kind {
            FieldType::Decimal => UNIT,
            _ => 1,
        };
        Interval::around(values).unwrap_or(Interval::new(one, one))
    }

    /// The guess that the values stay `gap` below a size.
    fn below(&self, rows: Rows, size: FieldId, gap: Int) -> Entry {
        let sign = if gap == 0 { "≤" } else { "<" };
        let text = format!("{} {sign} {}", self.name(rows.field), self.name(size));
        self.formula(
            rows,
            text,
            [Expr::from(rows.field).op(Op::Add, gap).at_most(size)],
        )
    }

    /// Guesses `u_i ≤ n`, and returns whether the values do seem to be vertices or positions.
    fn bound_by_size(&mut self, rows: Rows) -> bool {
        let shape = self.shape;
        let field = rows.field;
        let seen = self.seen(rows);
        let count = self.values(rows).len();
        let are_bits = seen.most <= 1 && count >= ENOUGH;
        let is_known = self.explained.contains(&field)
            || self.range(rows).has_ceiling()
            || self.is_partly_bounded(field);
        if count == 0 || are_bits || is_known || !shape.is_integer(field) || shape.is_scalar(field)
        {
            return false;
        }
        // Values that start at 0 end at n - 1.
        let gap = Int::from(seen.least < 1);
        // The l of `l ≤ r` need not reach n itself, if r does.
        let mut witnesses = vec![rows];
        if let Some(next) = shape.after(field)
            && shape.is_integer(next)
            && shape[next].within == shape[field].within
            && self.holds(&self.below(rows, next, 0))
        {
            witnesses.push(Rows {
                field: next,
                ..rows
            });
        }
        // A size counts only if some value reaches it: `1 2 3` is below n = 100 by chance.
        let mut sizes = self.scalars(field);
        sizes.retain(|&size| {
            witnesses.iter().any(|&rows| {
                self.holds(&self.below(rows, size, 0))
                    && !self.holds(&self.below(rows, size, gap + 1))
            })
        });
        for &size in &sizes {
            self.keep(
                [gap, 0].map(|gap| self.weak_if_unsupported(field, self.below(rows, size, gap))),
            );
        }
        !sizes.is_empty()
    }

    /// Adopts a bound by the examples, with the wider one that holds while it is broken on purpose.
    fn adopt_bound(&mut self, rows: Rows, text: String, [seen, wider]: [Expr; 2]) {
        let looser = self.formula(rows, String::new(), [wider]).rules;
        self.adopt(self.formula(rows, text, [seen]).weak(looser));
    }

    /// Guesses a floor where there is none. A position and a count of queries can always be 1.
    fn floor(&mut self, rows: Rows, is_position: bool) -> Option<Floor> {
        let field = rows.field;
        let range = self.range(rows);
        // A word's length has the floor 1 without any rule, which is no reason to allow it.
        let is_free_word = self.shape.is_word(field)
            && !range.has_ceiling()
            && self.plan.domains[field].lower.is_empty();
        if range.has_floor() && !is_free_word {
            return None;
        }
        let mut least = self.seen(rows).least.min(range.most);
        if is_position || counts_queries(self.shape, field) {
            least = least.min(1);
        }
        let lowest = if least < 0 {
            self.shape[field].capacity.least.max(-widened(-least))
        } else {
            least.min(1)
        };
        let text = format!("{} ≤ {}", self.shape.number(field, least), self.name(field));
        let place = self.entries.len();
        self.adopt_bound(
            rows,
            text,
            [least, lowest].map(|floor| Expr::from(floor).at_most(field)),
        );
        (self.entries.len() > place).then_some((least, place))
    }

    /// Guesses a ceiling. It joins the line of a guessed floor, as in `1 ≤ n ≤ 20`.
    fn ceiling(&mut self, rows: Rows, floor: Option<Floor>) {
        let field = rows.field;
        let most = self.seen(rows).most.max(self.range(rows).least);
        let highest = widened(most).min(self.shape[field].capacity.most);
        let name = self.name(field);
        let ceiling = self.shape.number(field, most);
        let text = match floor {
            Some((least, _)) if least == most => format!("{name} = {ceiling}"),
            Some((least, _)) => format!("{} ≤ {name} ≤ {ceiling}", self.shape.number(field, least)),
            None => format!("{name} ≤ {ceiling}"),
        };
        let count = self.entries.len();
        self.adopt_bound(
            rows,
            text,
            [most, highest].map(|ceiling| Expr::from(field).at_most(ceiling)),
        );
        if let Some((_, place)) = floor
            && self.entries.len() > count
        {
            let both = self.entries.remove(count);
            let line = &mut self.entries[place];
            line.text = both.text;
            line.rules.extend(both.rules);
            if let Some(looser) = &mut line.looser {
                looser.extend(both.looser.into_iter().flatten());
            }
        }
    }

    /// Keeps a field within its type, so that a `u8` is never given 256.
    fn fit_type(&mut self, field: FieldId) {
        let range = self.plan.domains[field].range;
        let capacity = self.shape[field].capacity;
        let fitting = Interval::new(
            range.least.max(capacity.least),
            range.most.min(capacity.most),
        );
        if fitting != range {
            let [least, most] =
                [fitting.least, fitting.most].map(|end| self.shape.number(field, end));
            let text = format!("{least} ≤ {} ≤ {most}", self.name(field));
            self.entries.push(self.formula(
                field,
                text,
                between(fitting.least, field, fitting.most),
            ));
        }
    }
}
