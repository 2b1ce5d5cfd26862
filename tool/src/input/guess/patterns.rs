//! What holds between numbers, where the stated rules may not say all about them.
//!
//! Small examples are often sorted or distinct by chance. So nearly all of these guesses are weak:
//! they hold in the first half of a search, and are then broken on purpose.

use super::guesser::{Guesser, Rows, guess};
use crate::input::roles::{Role, counts_queries};
use crate::input::rule::{Balanced, Direction, Distinct, Entry, Rule, Sorted};
use crate::input::shape::{Expr, FieldId, Int, Op};

/// A number is compared with this many of those before it.
const MAX_PEERS: usize = 4;
/// An order counts only if the value changes this often from one row to the next: `1 1 2` shows none.
const CHANGES_FOR_ORDER: usize = 3;

impl Guesser<'_> {
    pub fn number_patterns(&mut self, field: FieldId) {
        if !self.is_comparable(field) {
            return;
        }
        for rows in self.rows_of(field) {
            self.compare_with_peers(rows);
        }
        if self.is_open(field) && self.shape.is_integer(field) && self.is_array(field) {
            if !self.explained.contains(&field) {
                self.order(field);
            }
            self.distinct_pairs(field);
        }
    }

    /// A query's kind and the number of queries have nothing to do with other values.
    fn is_comparable(&self, field: FieldId) -> bool {
        self.roles[field] != Role::Kind
            && !self.shape.is_branched_on(field)
            && !counts_queries(self.shape, field)
    }

    /// Guesses `l_i ≤ r_i` and the like, for the values that are read just before in the same row.
    fn compare_with_peers(&mut self, rows: Rows) {
        let shape = self.shape;
        let field = rows.field;
        let range = self.plan.domains[field].range;
        if self.values(rows).is_empty() || range.least == range.most {
            return;
        }
        let mut peers = Vec::from_iter(shape.tokens().rev());
        peers.retain(|&other| {
            let is_in_row = shape[other].within == shape[field].within && shape.sees(field, other);
            let is_alike = shape[other].kind == shape[field].kind && self.is_comparable(other);
            other < field && is_alike && (is_in_row || shape.are_parallel(other, field))
        });
        for other in peers.into_iter().take(MAX_PEERS) {
            if self.is_open(field) || self.is_open(other) {
                self.keep(self.comparisons(rows, other));
            }
        }
    }

    /// The ways in which a value may compare with an earlier one, the strictest first.
    fn comparisons(&self, rows: Rows, other: FieldId) -> Vec<Entry> {
        let field = rows.field;
        let theirs = self.shape.in_row_of(other, field);
        let mut guesses = vec![];
        let mut add = |sign: &str, holds: Expr| {
            let text = format!("{} {sign} {}", self.name(other), self.name(field));
            guesses.push(self.formula(rows, text, [holds]).weak([]));
        };
        // Beside stated rules, one pair of equal values is too little to go by.
        if self.observed.different_values(field).len() > 1 || !self.has_stated_rules() {
            add("=", theirs.clone().equals(field));
        }
        add(">", Expr::from(field).less(theirs.clone()));
        add("<", theirs.clone().less(field));
        add("≥", Expr::from(field).at_most(theirs.clone()));
        add("≤", theirs.clone().at_most(field));
        // Most values differ by chance, so that is guessed only of neighbours, such as an edge's ends.
        if self.shape.after(other) == Some(field) {
            add("≠", theirs.op(Op::Ne, field));
        }
        guesses
    }

    /// Guesses that an array is sorted, or else distinct, or else has each value equally often.
    fn order(&mut self, field: FieldId) {
        let name = self.name(field);
        let neighbours = self.observed.runs[field]
            .iter()
            .flat_map(|run| run.windows(2));
        let mut guesses = vec![];
        if neighbours.filter(|pair| pair[0] != pair[1]).count() >= CHANGES_FOR_ORDER {
            for (words, direction, gap) in [
                ("strictly increasing", Direction::Ascending, 1),
                ("ascending", Direction::Ascending, 0),
                ("strictly decreasing", Direction::Descending, 1),
                ("descending", Direction::Descending, 0),
            ] {
                let sorted = Sorted {
                    field,
                    follows: field,
                    direction,
                    gap,
                };
                guesses.push(guess(format!("{name} is {words}"), Rule::Sorted(sorted)).weak([]));
            }
        }
        let distinct = Distinct::of(vec![field.into()], self.shape.dimensions(field)[0]);
        guesses.push(guess(format!("{name} are distinct"), Rule::Distinct(distinct)).weak([]));
        for times in [2, 3, 4 as Int] {
            let balanced = Balanced {
                field,
                times: times.into(),
            };
            guesses.push(guess(
                format!("each {name} occurs exactly {times} times"),
                Rule::Balanced(balanced),
            ));
        }
        self.keep(guesses);
    }

    /// Guesses that no edge or point comes twice, if `v` is the second of its row.
    fn distinct_pairs(&mut self, v: FieldId) {
        let array = self.shape.array_of(v);
        let u = array.fields.start;
        // Queries may repeat. A tree's edges cannot, and nor can pairs with a distinct column.
        let is_query_or_tree = array.count.as_offset().is_some_and(|(count, offset)| {
            counts_queries(self.shape, count) || (self.explained.contains(&v) && offset == -1)
        });
        let mut columns = [u, v]
            .into_iter()
            .flat_map(|end| &self.plan.domains[end].column);
        if self.second_of_pair(u) != Some(v)
            || is_query_or_tree
            || columns.any(|column| column.gap > 0)
        {
            return;
        }
        let pair = format!("{}, {}", self.name(u), self.name(v));
        let rows = self.shape[v].within;
        self.keep(
            [(format!("{{{pair}}}"), true), (format!("({pair})"), false)].map(
                |(text, is_unordered)| {
                    let mut distinct = Distinct::of(vec![u.into(), v.into()], rows);
                    distinct.is_unordered = is_unordered;
                    guess(format!("{text} are distinct"), Rule::Distinct(distinct)).weak([])
                },
            ),
        );
    }
}
