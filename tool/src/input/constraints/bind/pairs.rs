//! The rules that speak of any two rows: distinctness, order and symmetry.

use super::binder::{Binder, Element};
use crate::input::constraints::read::{Head, Logic, Name, Relation, Term};
use crate::input::rule::{Direction, Distinct, Rule, Sorted, Symmetric};
use crate::input::shape::{Expr, Op, ROOT, RepeatId};

fn index_name(subscript: &Term) -> Option<&str> {
    subscript
        .as_index()
        .filter(|(_, offset)| *offset == 0)
        .map(|(index, _)| index.name.as_str())
}

/// The index that all these columns end in.
fn shared_index<'a>(columns: &[&'a Term]) -> Option<&'a str> {
    let mut indices = columns
        .iter()
        .map(|column| column.children().last().and_then(index_name));
    let first = indices.next()??;
    indices.all(|index| index == Some(first)).then_some(first)
}

impl Binder<'_> {
    /// For a claim with two indices, such as `A_i ≠ A_j` or `A_i ≠ B_j`.
    pub fn between_rows(&self, logic: &Logic, conditions: &[Logic]) -> Option<Vec<Rule>> {
        let is_on_indices = |condition: &Logic| {
            condition
                .terms()
                .iter()
                .all(|term| matches!(term, Term::Index(_)))
        };
        (conditions.len() <= 1 && conditions.iter().all(is_on_indices)).then_some(())?;
        let rule = match (logic, conditions) {
            (Logic::Compare(left, Relation::Equal, right), _) => self.symmetric(left, right)?,
            (Logic::Compare(low, relation, high), [Logic::Compare(first, Relation::Less, _)])
                if relation.is_order() =>
            {
                self.pair_of_rows(low, high)?;
                self.whole_array(high)?;
                let element = self.whole_array(low)?;
                let is_ascending = index_name(low.children().last()?) == index_name(first);
                let direction = if is_ascending {
                    Direction::Ascending
                } else {
                    Direction::Descending
                };
                Rule::Sorted(Sorted {
                    field: element.field,
                    follows: element.field,
                    direction,
                    is_strict: *relation == Relation::Less,
                })
            }
            (_, [Logic::Compare(_, Relation::Equal, _)]) => return None,
            // With `i ≠ j`, `A_i` may still equal `B_i`.
            _ => Rule::Distinct(
                self.differing(logic)
                    .filter(|rule| !rule.may_repeat || conditions.is_empty())?,
            ),
        };
        Some(vec![rule])
    }

    /// The outermost repeat in which two elements of one field have different indices.
    fn pair_of_rows(&self, left: &Term, right: &Term) -> Option<RepeatId> {
        let [left, right] = [self.element(left, false)?, self.element(right, false)?];
        let mut rows = left.rows.iter().zip(&right.rows);
        let ((repeat, a), (_, b)) = rows.find(|((_, a), (_, b))| index_name(a) != index_name(b))?;
        // In `A_{i,j} ≠ A_{k,j}` each column would need a pool of its own.
        rows.all(|((_, a), (_, b))| index_name(a) != index_name(b))
            .then_some(())?;
        let all_are_indices = left
            .rows
            .iter()
            .chain(&right.rows)
            .all(|(_, row)| index_name(row).is_some());
        (left.field == right.field && all_are_indices && a != b).then_some(*repeat)
    }

    /// The element that a term is, if it runs over all of its array.
    pub fn whole_array(&self, term: &Term) -> Option<Element> {
        self.in_all_rows(term)
            .filter(|element| !self.shape().is_scalar(element.field))
    }

    /// The same, or a value that is in no array.
    pub fn in_all_rows(&self, term: &Term) -> Option<Element> {
        let mut binder = self.clone();
        binder.place(&[term])?.is_empty().then_some(())?;
        self.element(term, false)
            .filter(|element| binder.anchor == Some(element.field))
    }

    fn symmetric(&self, left: &Term, right: &Term) -> Option<Rule> {
        self.pair_of_rows(left, right)?;
        let names = |term: &Term| {
            Vec::from_iter(
                term.children()
                    .iter()
                    .map(|row| index_name(row).map(str::to_owned)),
            )
        };
        let is_mirrored =
            names(left).len() == 2 && names(left).iter().eq(names(right).iter().rev());
        is_mirrored.then(|| Some(Rule::Symmetric(Symmetric(self.whole_array(left)?.field))))?
    }

    fn differing(&self, logic: &Logic) -> Option<Distinct> {
        let [left, mut right] = logic
            .differing_sides()
            .filter(|[left, right]| left.len() == right.len())?;
        let is_paired = |right: &[&Term]| {
            left.iter()
                .zip(right)
                .map(|(a, b)| self.pair_of_rows(a, b))
                .collect::<Option<Vec<_>>>()
        };
        let is_swapped = left.len() == 2 && is_paired(&right).is_none();
        if is_swapped {
            right.reverse();
        }
        let is_unordered =
            is_swapped || matches!(logic, Logic::Compare(Term::Apply(Head::Set, _), ..));
        if let Some(repeats) = is_paired(&right) {
            let key = self.key(&right).and(self.key(&left))?;
            return Some(Distinct {
                is_unordered,
                ..Distinct::of(key, repeats.into_iter().max()?)
            });
        }
        // `A_i ≠ B_j`, or `(A_i, B_i) ≠ (C_j, D_j)`
        let [left, right] = logic.differing_sides()?;
        let is_of_sets = matches!(logic, Logic::Compare(Term::Apply(Head::Set, _), ..));
        (shared_index(&left)? != shared_index(&right)? && !is_of_sets).then_some(())?;
        Some(Distinct {
            may_repeat: true,
            ..self.pool(vec![self.key(&left)?, self.key(&right)?])
        })
    }

    /// The values of some columns in the current row, if they run over all rows.
    fn key(&self, columns: &[&Term]) -> Option<Vec<Expr>> {
        let mut binder = self.clone();
        binder.place(columns)?.is_empty().then_some(())?;
        let value = |column: &&Term| {
            binder.element(column, false).map_or_else(
                || binder.integer(column),
                |element| binder.comparable(&element),
            )
        };
        let key: Vec<Expr> = columns.iter().map(value).collect::<Option<_>>()?;
        let whole = key.iter().fold(Expr::Const(0), |whole, part| {
            whole.op(Op::Add, part.clone())
        });
        self.shape().can_evaluate(&whole).then_some(key)
    }

    /// Keys that share a pool, in the innermost repeat that has all their rows.
    fn pool(&self, keys: Vec<Vec<Expr>>) -> Distinct {
        Distinct {
            keys,
            is_unordered: false,
            may_repeat: false,
            times: 1,
            over: self.shape().tests().unwrap_or(ROOT),
        }
    }

    fn is_fixed(&self, key: &Term) -> bool {
        let is_single = |column: &Term| {
            self.element(column, false).is_none_or(|element| {
                self.shape().dimensions(element.field).len()
                    <= element
                        .rows
                        .iter()
                        .filter(|(_, row)| row.as_index().is_none())
                        .count()
            })
        };
        key.columns().into_iter().all(is_single)
    }

    /// "A, B and C are distinct", where each may be a value, an array or a tuple of either.
    pub fn distinct(&self, head: Head, subjects: &[Term]) -> Option<Vec<Rule>> {
        let is_in_one_row = head == Head::Differ
            || (subjects.len() > 1
                && subjects
                    .iter()
                    .all(|subject| subject.bare_name().is_some() && !self.names.is_array(subject)));
        let (single, arrays): (Vec<_>, Vec<_>) = subjects
            .iter()
            .partition(|subject| is_in_one_row || self.is_fixed(subject));
        let mut rules = vec![];
        for (at, value) in single.iter().enumerate() {
            for other in single[at + 1..].iter().chain(&arrays) {
                let differs = |(a, b): (&Term, &Term)| {
                    Logic::Compare(b.clone(), Relation::Unequal, a.clone())
                };
                let logic = Logic::Any(
                    value
                        .columns()
                        .into_iter()
                        .zip(other.columns())
                        .map(differs)
                        .collect(),
                );
                rules.extend(self.clone().holds(&logic, &[])?);
            }
        }
        let keys: Vec<_> = arrays
            .iter()
            .map(|array| self.key(&array.columns()))
            .collect::<Option<_>>()?;
        let are_runs = arrays
            .iter()
            .all(|array| array.has(|part| matches!(part, Term::Index(index) if index.is_run())));
        rules.extend(
            match arrays[..] {
                [] => single.get(1).map(|_| None)?,
                // "A_i and K are distinct" may or may not keep the rows apart.
                [_] if single.len() == 1 && head == Head::Distinct && !are_runs => return None,
                [only] => Some(Distinct {
                    is_unordered: only.arguments(Head::Set).is_some(),
                    ..Distinct::of(keys.concat(), self.varying(only)?)
                }),
                // "A_i and B_i are distinct" may be said of each row, or of each array.
                _ => Some(
                    (head == Head::Pooled || are_runs || !single.is_empty())
                        .then(|| self.pool(keys))?,
                ),
            }
            .map(Rule::Distinct),
        );
        Some(rules)
    }

    /// "All points are distinct", if just one array has rows, and they are pairs of integers. A third
    /// column may be a weight as well as a coordinate.
    pub fn distinct_points(&self) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let in_arrays = Vec::from_iter(shape.tokens().filter(|&field| !shape.is_scalar(field)));
        let [x, y] = in_arrays[..] else {
            return None;
        };
        let is_point = shape[x].within == shape[y].within && !self.is_text(x) && !self.is_text(y);
        let distinct = Distinct::of(vec![x.into(), y.into()], shape[y].within);
        (is_point && shape.dimensions(y).len() == 1).then(|| vec![Rule::Distinct(distinct)])
    }

    /// The repeat over which a key varies: that of its dots, or else of its first subscript.
    fn varying(&self, key: &Term) -> Option<RepeatId> {
        let element = key
            .columns()
            .into_iter()
            .filter_map(|column| self.element(column, false))
            .max_by_key(|element| element.field)?;
        let is_run = |row: &Term| matches!(row, Term::Index(index) if index.is_run());
        let mut from_run = element.rows.iter().skip_while(|(_, row)| !is_run(row));
        match from_run.next() {
            // The pool of a column, as in `A_{1,j}, …, A_{N,j}`, would be shared by all columns.
            Some((repeat, _)) => from_run
                .all(|(_, row)| is_run(row) || row.as_index().is_none())
                .then_some(*repeat),
            // What a sentence on layout does not name is one line.
            None if matches!(key, Term::Name(Name::Array, _)) => {
                Some(self.shape()[element.field].within)
            }
            None => element.rows.first().map(|(repeat, _)| *repeat).or(self
                .shape()
                .dimensions(element.field)
                .first()
                .copied()),
        }
    }
}
