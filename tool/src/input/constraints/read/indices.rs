//! Finds the names that run over rows, and their ranges.

use super::logic::Logic;
use super::term::{Index, Relation, Term};
use crate::input::constraints::text::{Class, Sentence, Token};
use std::collections::BTreeMap;

/// The indices of a claim, by name.
#[derive(Debug, Default)]
pub struct Indices(BTreeMap<String, Index>);

/// Such as `i`, `j'` and `i1`.
pub fn is_usual_index(name: &str) -> bool {
    name.starts_with(['i', 'j']) && !name[1..].contains(char::is_alphabetic)
}

/// Whether a condition only picks rows, as `1 ≤ i ≤ N` does.
pub fn is_on_indices(term: &Term) -> bool {
    let is_on_index = |condition: &Logic| {
        condition
            .terms()
            .into_iter()
            .filter_map(Term::bare_name)
            .any(is_usual_index)
    };
    Logic::of(term).is_some_and(|logic| logic.conjuncts().iter().all(is_on_index))
}

/// The letters that a file uses as others use `i`: in no sentence but beside a subscript that has
/// them, and not for a value that the solution reads.
pub fn other_indices(sentences: &[Sentence], labels: &[String]) -> Vec<String> {
    let is_subscript = |tokens: &[Token], at: usize| {
        let mut before = tokens[..at]
            .iter()
            .rev()
            .skip_while(|token| token.is_any(&["{", ",", "i", "j"]));
        before.next().is_some_and(|token| token.is("_"))
    };
    let is_index = |letter: &String| {
        let is_it = |token: &Token| token.class == Class::Word && token.text == *letter;
        let mut users = sentences
            .iter()
            .map(|sentence| &sentence.tokens)
            .filter(|tokens| tokens.iter().any(is_it));
        let mut tokens = sentences.iter().flat_map(|sentence| &sentence.tokens);
        let is_free =
            !labels.contains(letter) || tokens.any(|token| token.text == letter.to_uppercase());
        is_free
            && users.all(|tokens| {
                (0..tokens.len()).any(|at| is_it(&tokens[at]) && is_subscript(tokens, at))
            })
    };
    ["k", "l", "q", "t"]
        .map(String::from)
        .into_iter()
        .filter(is_index)
        .collect()
}

/// The same, with a name that is like `j` for each of these letters.
pub fn with_usual_indices(meaning: &Term, letters: &[String]) -> Term {
    meaning.replace(&|part| {
        let place = letters
            .iter()
            .position(|letter| part.bare_name() == Some(letter))?;
        Some(Term::named(format!("j.{place}")))
    })
}

/// The names that stand in subscripts, each with whether `i` or `j` stands beside it.
pub fn subscript_names(term: &Term) -> Vec<(&str, bool)> {
    let mut names = vec![];
    for part in term
        .parts()
        .into_iter()
        .filter(|part| matches!(part, Term::Name(..)))
    {
        let own = Vec::from_iter(
            part.children()
                .iter()
                .flat_map(Term::parts)
                .filter_map(Term::bare_name),
        );
        let is_beside_usual = part.children().len() > 2 && own.iter().copied().any(is_usual_index);
        names.extend(own.into_iter().map(|name| (name, is_beside_usual)));
    }
    names
}

/// The names that a condition gives a range: those between two others, and all the usual ones.
pub fn ranged_names<'a>(conditions: &[&'a Logic]) -> Vec<&'a str> {
    let sides = |side: usize| {
        conditions
            .iter()
            .filter_map(move |condition| match condition {
                Logic::Compare(low, relation, high) if relation.is_order() => {
                    [low, high][side].bare_name()
                }
                _ => None,
            })
    };
    let between = sides(0).filter(|name| {
        name.len() == 1
            && name.starts_with(char::is_lowercase)
            && sides(1).any(|other| other == *name)
    });
    let all = conditions
        .iter()
        .flat_map(|condition| condition.terms())
        .flat_map(Term::parts)
        .filter_map(Term::bare_name);
    between
        .chain(all.filter(|name| is_usual_index(name)))
        .collect()
}

impl Indices {
    /// Those of `terms`. The conditions that give their ranges are taken out, and so are those on
    /// an index that the claim does not have.
    pub fn take(terms: &[&Term], conditions: &mut Vec<Logic>) -> Self {
        let ranged = Vec::from_iter(
            ranged_names(&Vec::from_iter(&*conditions))
                .into_iter()
                .map(str::to_owned),
        );
        let in_conditions = conditions.iter().flat_map(Logic::terms);
        let used = terms
            .iter()
            .copied()
            .chain(in_conditions)
            .flat_map(subscript_names);
        let is_index = |&(name, is_beside_usual): &(&str, bool)| {
            is_usual_index(name)
                || ranged.iter().any(|own| own == name)
                || (is_beside_usual && ["k", "l"].contains(&name))
        };
        let index = |(name, _): (&str, bool)| {
            (
                name.to_owned(),
                Index {
                    name: name.to_owned(),
                    ..Index::default()
                },
            )
        };
        let mut indices = Self(used.filter(is_index).map(index).collect());
        let is_foreign = |term: &Term| {
            term.bare_name().is_some_and(|name| {
                is_usual_index(name)
                    && !indices.0.contains_key(name)
                    && !terms.iter().any(|own| own.has(|part| part == term))
            })
        };
        conditions.retain(|condition| !condition.terms().into_iter().any(is_foreign));
        conditions.retain(|condition| !indices.take_bound(condition));
        indices
    }

    fn take_bound(&mut self, condition: &Logic) -> bool {
        let Logic::Compare(low, relation @ (Relation::Less | Relation::AtMost), high) = condition
        else {
            return false;
        };
        let gap = i128::from(*relation == Relation::Less);
        let index = |term: &Term| {
            term.bare_name()
                .filter(|name| self.0.contains_key(*name))
                .map(str::to_owned)
        };
        let (name, bound, is_last) = match (index(low), index(high)) {
            (Some(name), None) => (name, self.apply(high).plus(-gap), true),
            (None, Some(name)) => (name, self.apply(low).plus(gap), false),
            _ => return false,
        };
        let own = self.0.get_mut(&name).expect("it was just found");
        let end = if is_last {
            &mut own.last
        } else {
            &mut own.first
        };
        end.is_none().then(|| *end = Some(bound)).is_some()
    }

    pub fn apply(&self, term: &Term) -> Term {
        term.replace(&|part| Some(Term::Index(self.0.get(part.bare_name()?)?.clone().into())))
    }
}
