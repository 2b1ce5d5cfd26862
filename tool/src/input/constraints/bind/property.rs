//! The rules for what is said of one subject in words, such as "A is a permutation".

use super::binder::{Binder, Convention};
use crate::input::constraints::read::{Property, Relation, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::rule::{
    Balanced, Brackets, Direction, Distinct, OneOf, Permutation, Prime, Reachable, Rule, Sorted,
    places,
};
use crate::input::shape::{FieldId, FieldType, Int, Op, ROOT};
use std::collections::BTreeSet;

impl<'a> Binder<'a> {
    pub fn property(&self, property: &Property, subject: &'a Term) -> Result<Vec<Rule>, Why> {
        let shape = self.shape;
        let rule = match property {
            Property::Distinct | Property::Pooled | Property::Differ => {
                return self.distinct(property, subject.items());
            }
            Property::Permutation(values) => return self.permutation(subject, values.as_ref()),
            Property::Sorted(relation) => {
                let field = self.whole_array(subject)?;
                require(!shape.is_text(field), Why::Mistyped)?;
                require(shape.is_in_every_row(field), Why::SomeRows)?;
                Rule::Sorted(Sorted {
                    field,
                    follows: field,
                    direction: if relation.is_rising() {
                        Direction::Ascending
                    } else {
                        Direction::Descending
                    },
                    gap: matches!(relation, Relation::Less | Relation::Greater).into(),
                })
            }
            Property::Matched => Rule::Brackets(Brackets(self.letters(subject)?)),
            Property::Prime => Rule::Prime(Prime(self.of_type(subject, FieldType::Integer)?)),
            Property::Places(count) => {
                places(self.of_type(subject, FieldType::Decimal)?, *count).ok_or(Why::Arithmetic)?
            }
            Property::Balanced(times) => {
                let field = self.whole_array(subject)?;
                let times = self.integer(times)?;
                require(!shape.is_word(field), Why::Mistyped)?;
                require(shape.is_known_before(&times, field), Why::Apart)?;
                Rule::Balanced(Balanced { field, times })
            }
            Property::Reachable([from, to]) => {
                let cell = self.letters(subject)?;
                require(shape.array_of(cell).within != ROOT, Why::Subscripts)?;
                let marks = [self.mark(cell, from)?, self.mark(cell, to)?];
                Rule::Reachable(Reachable { cell, marks })
            }
            Property::Integer => return Ok(vec![]),
        };
        Ok(vec![rule])
    }

    /// Where a permutation's values and a graph's vertices begin, if the text does not say.
    pub fn first_label(&self) -> Int {
        Int::from(self.convention != Convention::LabelsFromZero)
    }

    fn of_type(&self, subject: &'a Term, kind: FieldType) -> Result<FieldId, Why> {
        let field = self.in_all_rows(subject)?;
        require(self.shape[field].kind == kind, Why::Mistyped)?;
        Ok(field)
    }

    /// The letters of a subject that is a word.
    fn letters(&self, subject: &Term) -> Result<FieldId, Why> {
        let word = self.whole_element(subject).ok_or(Why::Mistyped)?;
        self.shape.letters_of(word.field).ok_or(Why::Mistyped)
    }

    fn mark(&self, cell: FieldId, letter: &Term) -> Result<Int, Why> {
        match self.options(cell, letter).as_deref() {
            Some(&[mark]) => Ok(mark),
            _ => Err(Why::Mistyped),
        }
    }

    fn permutation(&self, subject: &'a Term, values: Option<&Term>) -> Result<Vec<Rule>, Why> {
        let shape = self.shape;
        if let (Ok(letter), Some(values)) = (self.letters(subject), values) {
            return self.anagram(letter, values);
        }
        let field = self.whole_array(subject)?;
        require(shape.is_integer(field), Why::Mistyped)?;
        require(shape.is_in_every_row(field), Why::SomeRows)?;
        let length = shape.array_of(field).count.clone();
        let (first, count) = match values {
            None => (self.first_label(), length.clone()),
            Some(Term::Span(first, last)) => {
                let first = first.integer().and_then(|first| i64::try_from(first).ok());
                let first = Int::from(first.ok_or(Why::Arithmetic)?);
                (first, self.integer(last)?.op(Op::Add, 1 - first))
            }
            // "B is a permutation of A" compares two whole arrays.
            Some(_) => return Err(Why::Apart),
        };
        let mut rules = vec![Rule::Permutation(Permutation { field, first })];
        // An array of M rows that is a permutation of 1 to N needs M = N.
        if !count.is_same(&length) {
            let is_as_long = length.equals(count);
            require(shape.can_evaluate(&is_as_long), Why::Apart)?;
            rules.push(is_as_long.into());
        }
        Ok(rules)
    }

    /// The rules that a word has each of these letters once, and no other.
    fn anagram(&self, letter: FieldId, letters: &Term) -> Result<Vec<Rule>, Why> {
        let letters = self.options(letter, letters).ok_or(Why::Mistyped)?;
        require(
            BTreeSet::from_iter(&letters).len() == letters.len(),
            Why::Apart,
        )?;
        let length = self.shape.array_of(letter).count.clone();
        Ok(vec![
            length.equals(letters.len() as Int).into(),
            Rule::OneOf(OneOf::new(letter, letters)),
            Rule::Distinct(Distinct::of(vec![letter.into()], self.shape[letter].within)),
        ])
    }
}
