//! The rules for what is said of one subject in words.

use super::binder::Binder;
use crate::input::constraints::read::{Head, Term};
use crate::input::rule::{
    Balanced, Brackets, Direction, Distinct, OneOf, Permutation, Prime, Reachable, Rule, Sorted,
    places,
};
use crate::input::shape::{FieldId, FieldType, Int, Op, ROOT};
use std::collections::BTreeSet;

impl Binder<'_> {
    pub fn property(&self, head: Head, arguments: &[Term]) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let subject = arguments.first()?;
        let of_kind = |kind: FieldType| {
            Some(self.in_all_rows(subject)?.field).filter(|&field| shape[field].kind == kind)
        };
        let sorted = |direction, is_strict| {
            let field = self.whole_array(subject)?.field;
            (!self.is_text(field) && shape.is_in_every_row(field)).then_some(Rule::Sorted(Sorted {
                field,
                follows: field,
                direction,
                is_strict,
            }))
        };
        let rule = match (head, &arguments[1..]) {
            (Head::Distinct | Head::Pooled | Head::Differ, []) => {
                return self.distinct(head, &subject.items());
            }
            (Head::Permutation, span) => return self.permutation(subject, span.first()),
            (Head::Increasing, []) => sorted(Direction::Ascending, true)?,
            (Head::NonDecreasing, []) => sorted(Direction::Ascending, false)?,
            (Head::Decreasing, []) => sorted(Direction::Descending, true)?,
            (Head::NonIncreasing, []) => sorted(Direction::Descending, false)?,
            (Head::Matched, []) => Rule::Brackets(Brackets(
                shape.letters_of(self.element(subject, true)?.field)?,
            )),
            (Head::Prime, []) => Rule::Prime(Prime(of_kind(FieldType::Integer)?)),
            (Head::Places, [count]) => places(of_kind(FieldType::Decimal)?, count.integer()?)?,
            (Head::Balanced, [times]) => {
                let field = self.whole_array(subject)?.field;
                let times = self
                    .integer(times)
                    .filter(|times| shape.is_known_before(times, field) && !shape.is_word(field))?;
                Rule::Balanced(Balanced { field, times })
            }
            (Head::Reachable, [from, to]) => {
                let cell = shape
                    .letters_of(self.element(subject, true)?.field)
                    .filter(|&cell| shape.array_of(cell).within != ROOT)?;
                let [from, to] =
                    [from, to].map(|mark| <[Int; 1]>::try_from(self.options(cell, mark)?).ok());
                Rule::Reachable(Reachable {
                    cell,
                    marks: [from?[0], to?[0]],
                })
            }
            _ => return None,
        };
        Some(vec![rule])
    }

    /// A word has each of these letters once, and no other.
    fn anagram(&self, letter: FieldId, letters: &Term) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let letters = self
            .options(letter, letters)
            .filter(|letters| BTreeSet::from_iter(letters).len() == letters.len())?;
        Some(vec![
            shape
                .array_of(letter)
                .count
                .clone()
                .op(Op::Eq, letters.len() as Int)
                .into(),
            Rule::OneOf(OneOf::new(letter, letters)),
            Rule::Distinct(Distinct::of(vec![letter.into()], shape[letter].within)),
        ])
    }

    fn permutation(&self, subject: &Term, span: Option<&Term>) -> Option<Vec<Rule>> {
        let shape = self.shape();
        if let Some(letter) = shape.letters_of(self.element(subject, true)?.field) {
            return self.anagram(letter, span?);
        }
        let field = self.whole_array(subject)?.field;
        let array = shape.array_of(field);
        (shape.is_integer(field) && shape[field].when == array.when).then_some(())?;
        let Some(span) = span else {
            let first = if self.is_second_reading { 0 } else { 1 };
            return Some(vec![Rule::Permutation(Permutation { field, first })]);
        };
        let ends = span.arguments(Head::Span)?;
        let first = ends[0]
            .integer()
            .filter(|first| first.unsigned_abs() < 1 << 64)?;
        let count = self.integer(&ends[1])?.op(Op::Add, 1 - first);
        let mut rules = vec![Rule::Permutation(Permutation { field, first })];
        if count.excess_over(&array.count) != Some(0) {
            rules.push(
                Some(array.count.clone().op(Op::Eq, count))
                    .filter(|rule| shape.can_evaluate(rule))?
                    .into(),
            );
        }
        Some(rules)
    }
}
