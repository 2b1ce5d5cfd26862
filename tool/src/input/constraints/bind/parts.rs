//! Names that mean only a part of what the solution reads: `N` for the length of `s`, or `B` for
//! the second value of `abc: [u8; 3]`. They are written out before the claims are bound.

use super::names::{Key, Names};
use crate::input::constraints::read::{Claim, Clause, Head, Logic, Relation, Statement, Term};
use crate::input::shape::{FieldId, Int, Shape};

#[derive(Debug)]
struct Part {
    name: Term,
    meaning: Term,
}

/// With the two sides of the "is read as" line that says the same.
type GuessedPart = (Part, Key, String);

/// Returns those that it has guessed, each with what it is read as.
pub fn write_out_parts(shape: &Shape, clauses: &mut [Clause]) -> Vec<(Key, String)> {
    let stated = Clause::all_claims(clauses)
        .into_iter()
        .filter_map(Part::stated);
    for part in Vec::from_iter(stated) {
        part.write_out(clauses);
    }
    let names = Names::new(shape, clauses, |_| vec![]);
    let guessed = names.guess_parts(&Clause::all_claims(clauses));
    let adopt = |(part, key, text): GuessedPart| {
        part.write_out(clauses);
        (key, text)
    };
    guessed.into_iter().map(adopt).collect()
}

impl Part {
    /// The one that a line such as "B is read as abc_2" gives.
    fn stated(claim: &Claim) -> Option<Self> {
        let Statement::Property(Head::Alias, pair) = &claim.statement else {
            return None;
        };
        let [name, meaning] = [0, 1].map(|side| pair[side].clone());
        let is_part = meaning.children().last()?.as_index().is_none();
        is_part.then_some(Self { name, meaning })
    }

    fn write_out(&self, clauses: &mut [Clause]) {
        Clause::change_claims(clauses, |claim| claim.replace(&|term| self.in_term(term)));
    }

    fn in_term(&self, term: &Term) -> Term {
        term.replace(&|own| {
            let rows = || self.name.children().iter().zip(own.children());
            let is_it = own.with_children([]) == self.name.with_children([])
                && own.children().len() == self.name.children().len()
                && rows().all(|(row, own)| row.integer().is_none() || row == own);
            let own_row = |part: &Term| Some(rows().find(|(row, _)| *row == part)?.1.clone());
            is_it.then(|| self.meaning.replace(&own_row))
        })
    }
}

impl Names<'_> {
    /// Finds parts for the names that no field is left for.
    fn guess_parts(&self, claims: &[&Claim]) -> Vec<GuessedPart> {
        let mut keys = self.in_order.clone();
        let free = self.free_fields(&[]);
        keys.retain(|key| {
            let is_plain = |&field: &FieldId| {
                self.shape.dimensions(field).len() == usize::from(key.is_indexed)
            };
            !self.fields(key).is_empty() || !free.iter().any(is_plain)
        });
        let elements = self
            .shape
            .tokens()
            .find_map(|array| self.elements(array, keys.clone()));
        keys.retain(|key| self.fields(key).is_empty());
        elements
            .unwrap_or_else(|| Vec::from_iter(claims.iter().find_map(|claim| length(claim, &keys))))
    }

    /// As many names as an array has values: in the order of the array's own name if that spells
    /// them, from `A` on if there is one, and else in that of the text.
    fn elements(&self, array: FieldId, mut keys: Vec<Key>) -> Option<Vec<GuessedPart>> {
        // The array is often called after the first of them.
        keys.retain(|key| self.fields(key).iter().all(|&field| field == array));
        let label = &self.shape[array].label;
        let place = |key: &Key| label.find(&key.name.to_lowercase());
        if keys.iter().all(|key| place(key).is_some()) {
            keys.sort_by_key(place);
        } else if keys.iter().any(|key| key.name.eq_ignore_ascii_case("a")) {
            keys.sort_by_key(|key| key.name.clone());
        }
        let dimensions = self.shape.dimensions(array).len();
        let fits = |key: &Key| key.name.len() == 1 && dimensions == 1 + usize::from(key.is_indexed);
        let has_as_many = self.shape.array_of(array).count.constant() == Some(keys.len() as Int);
        let element = |(key, place): (Key, Int)| {
            let row = key.is_indexed.then(|| Term::named("i"));
            let part = Part {
                name: Term::named(&key.name).with_children(row.clone()),
                meaning: Term::named(label).with_children(row.into_iter().chain([place.into()])),
            };
            let text = format!(
                "{label}_{{{}{place}}}",
                if key.is_indexed { "i," } else { "" }
            );
            (part, key, text)
        };
        (has_as_many && keys.iter().all(fits))
            .then(|| keys.into_iter().zip(1..).map(element).collect())
    }
}

/// `N`, if the claim is `|S| = N` and the solution reads only `S`.
fn length(claim: &Claim, unknown: &[Key]) -> Option<GuessedPart> {
    let Statement::Holds(Logic::Compare(left, Relation::Equal, right)) = &claim.statement else {
        return None;
    };
    let part = |[name, length]: [&Term; 2]| {
        let key = unknown
            .iter()
            .find(|key| name.bare_name() == Some(&key.name))?;
        let word = length
            .arguments(Head::Bars)
            .or(length.arguments(Head::Length))?;
        let text = format!("|{}|", word[0].bare_name()?);
        let part = Part {
            name: name.clone(),
            meaning: length.clone(),
        };
        Some((part, key.clone(), text))
    };
    part([left, right])
        .or_else(|| part([right, left]))
        .filter(|_| claim.conditions.is_empty())
}
