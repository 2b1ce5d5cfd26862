//! What holds between numbers, where no stated rule is known to say all about them.

use super::guesser::{ENOUGH, Guesser, Rows, entry, quoted_letters};
use crate::input::rule::{
    Balanced, Direction, Distinct, Entry, Formula, Prime, Rule, Sorted, Symmetric,
};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Node, Op};

/// A number is compared with this many of those before it.
const MAX_PEERS: usize = 4;

impl Guesser<'_> {
    pub fn number_patterns(&mut self, field: FieldId) {
        let shape = self.shape;
        if self.counts_queries(field) || shape.is_tag(field) || self.tag_of(field) == Some(field) {
            return;
        }
        for rows in self.rows_of(field) {
            self.compare_with_peers(rows);
        }
        if !self.is_open(field) || !shape.is_integer(field) {
            return;
        }
        let is_array =
            !shape.is_scalar(field) && self.neighbours(field) >= 2 && shape.is_in_every_row(field);
        if !self.settled.contains(&field) {
            self.divisors(field);
            if is_array {
                self.order(field);
                self.total(field);
                self.table(field);
            }
        }
        if is_array {
            self.pairs(field);
        }
    }

    fn compare_with_peers(&mut self, rows: Rows) {
        let shape = self.shape;
        let field = rows.field;
        let is_beside = |other: FieldId| {
            (shape[other].within == shape[field].within && shape.sees(field, other))
                || shape.are_parallel(other, field)
        };
        let is_value = |other: FieldId| {
            let is_kind = shape.is_tag(other)
                || self.is_kind_of_query(other)
                || Some(other) == self.tag_of(field);
            !is_kind && !self.counts_queries(other)
        };
        let peers = shape
            .tokens()
            .filter(|&other| other < field && shape[other].kind == shape[field].kind);
        let peers = Vec::from_iter(
            peers
                .filter(|&other| is_beside(other) && is_value(other))
                .rev()
                .take(MAX_PEERS),
        );
        let range = self.plan.domains[field].range;
        if self.values(rows).is_empty() || range.least == range.most {
            return;
        }
        for other in peers {
            if self.is_open(field) || self.is_open(other) {
                self.keep(self.comparisons(rows, other));
            }
        }
    }

    /// The ways in which a value may compare with an earlier one, the strictest first.
    fn comparisons(&self, rows: Rows, other: FieldId) -> Vec<Entry> {
        let shape = self.shape;
        let field = rows.field;
        let theirs = if shape[other].within == shape[field].within {
            other.into()
        } else {
            Expr::At(other, Expr::Index(shape[field].within).into())
        };
        let own = Expr::from(field);
        // Beside stated rules, one pair of equal values is too little to go by.
        let may_be_equal = self.different_values(field).len() > 1 || !self.has_stated_rules();
        let comparisons = [
            ("=", theirs.clone().op(Op::Eq, field), may_be_equal),
            (">", own.clone().less(theirs.clone()), true),
            ("<", theirs.clone().less(field), true),
            ("≥", own.at_most(theirs.clone()), true),
            ("≤", theirs.clone().at_most(field), true),
            (
                "≠",
                theirs.op(Op::Ne, field),
                shape.after(other) == Some(field),
            ),
        ];
        let guess = |(sign, holds, _)| {
            self.formula(
                rows,
                format!("{} {sign} {}", self.name(other), self.name(field)),
                [holds],
            )
            .weak([])
        };
        comparisons
            .into_iter()
            .filter(|(.., applies)| *applies)
            .map(guess)
            .collect()
    }

    fn divisors(&mut self, field: FieldId) {
        let name = self.name(field);
        let values = self.different_values(field);
        if self.values(field).len() >= ENOUGH && values.len() > 3 {
            let parity = |(word, remainder): (_, Int)| {
                self.formula(
                    field,
                    format!("{name} is {word}"),
                    [Expr::from(field).op(Op::Rem, 2).op(Op::Eq, remainder)],
                )
                .weak([])
            };
            self.keep([("even", 0), ("odd", 1)].map(parity));
        }
        let is_telling = values.range(8..).count() > 2 || values.last() > Some(&1000);
        if is_telling && !self.shape.is_count(field) {
            self.keep([entry(
                format!("{name} is a prime"),
                [Rule::Prime(Prime(field))],
            )]);
        }
    }

    fn order(&mut self, field: FieldId) {
        let name = self.name(field);
        let changes = self.runs[field]
            .iter()
            .flat_map(|run| run.windows(2))
            .filter(|pair| pair[0] != pair[1])
            .count();
        let orders = [
            ("strictly increasing", Direction::Ascending, true),
            ("ascending", Direction::Ascending, false),
            ("strictly decreasing", Direction::Descending, true),
            ("descending", Direction::Descending, false),
        ];
        let sorted = orders.map(|(words, direction, is_strict)| {
            entry(
                format!("{name} is {words}"),
                [Rule::Sorted(Sorted {
                    field,
                    follows: field,
                    direction,
                    is_strict,
                })],
            )
        });
        let distinct = Distinct::of(vec![field.into()], self.shape.dimensions(field)[0]);
        let distinct = entry(format!("{name} are distinct"), [Rule::Distinct(distinct)]);
        let balanced = [2, 3, 4].map(|times: Int| {
            entry(
                format!("each {name} occurs exactly {times} times"),
                [Rule::Balanced(Balanced {
                    field,
                    times: times.into(),
                })],
            )
        });
        self.keep(
            sorted
                .into_iter()
                .filter(|_| changes >= 3)
                .chain([distinct])
                .map(|guess| guess.weak([]))
                .chain(balanced),
        );
    }

    fn total(&mut self, field: FieldId) {
        let sum = Expr::Sum(Expr::from(field).into(), self.shape[field].within);
        let guess = |scalar| {
            self.formula(
                field,
                format!("Σ {} = {}", self.name(field), self.name(scalar)),
                [sum.clone().op(Op::Eq, scalar)],
            )
        };
        if self.runs[field].len() > 1 {
            self.keep(Vec::from_iter(self.scalars(field).into_iter().map(guess)));
        }
    }

    /// `v` is the second of a row, which may be an edge or a point.
    fn pairs(&mut self, v: FieldId) {
        let array = self.shape.array_of(v);
        let [Node::Field(u), Node::Field(second), ..] = array.body[..] else {
            return;
        };
        let is_query_or_tree = array.count.as_offset().is_some_and(|(count, offset)| {
            self.counts_queries(count) || (self.settled.contains(&v) && offset == -1)
        });
        let is_distinct = |end: FieldId| {
            self.plan.domains[end]
                .column
                .as_ref()
                .is_some_and(|column| column.gap > 0)
        };
        if second != v
            || !self.shape.is_integer(u)
            || self.tag_of(v).is_some()
            || is_query_or_tree
            || is_distinct(u)
            || is_distinct(v)
        {
            return;
        }
        let pair = format!("{}, {}", self.name(u), self.name(v));
        let guess = |(text, is_unordered)| {
            let distinct = Distinct {
                is_unordered,
                ..Distinct::of(vec![u.into(), v.into()], self.shape[v].within)
            };
            entry(format!("{text} are distinct"), [Rule::Distinct(distinct)]).weak([])
        };
        self.keep([(format!("{{{pair}}}"), true), (format!("({pair})"), false)].map(guess));
    }

    /// What holds of a square table.
    pub fn table(&mut self, cell: FieldId) {
        let shape = self.shape;
        let ([lines, columns], Some(line)) = (
            &shape.dimensions(cell)[..],
            self.runs[cell].iter().find(|line| line.len() > 2),
        ) else {
            return;
        };
        let corner = self.runs[cell]
            .iter()
            .flatten()
            .next()
            .copied()
            .unwrap_or(line[0]);
        let label = &shape[cell].label;
        let is_symmetric = self.keep([entry(
            format!("{label}_{{i,j}} = {label}_{{j,i}}"),
            [Rule::Symmetric(Symmetric(cell))],
        )]);
        let (written, is_telling) = match shape[cell].kind {
            FieldType::Letter => (quoted_letters([corner]), is_symmetric),
            _ => (
                corner.to_string(),
                shape[*lines].count == shape[*columns].count,
            ),
        };
        let guess = |text: String, place: Op, value: Op| -> Entry {
            let when = Some(Expr::Index(*lines).op(place, Expr::Index(*columns)));
            entry(
                text,
                [Rule::Formula(Formula {
                    when,
                    holds: Expr::from(cell).op(value, corner),
                })],
            )
        };
        let diagonal = guess(format!("{label}_{{i,i}} = {written}"), Op::Eq, Op::Eq);
        let elsewhere = guess(
            format!("if i ≠ j, {label}_{{i,j}} ≠ {written}"),
            Op::Ne,
            Op::Ne,
        );
        if is_telling && self.keep([diagonal]) {
            self.keep([elsewhere]);
        }
    }
}
