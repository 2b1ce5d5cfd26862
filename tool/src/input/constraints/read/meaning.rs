//! Works out what a phrase means, from the right side of its template and the meanings of its slots.
//!
//! In `at most {quantity} => it ≤ X`, a row of `templates.txt`, `X` is what fills the first slot and
//! `it` is the sentence's subject. Every function that a row may call is an arm of a `match` here.

use super::dots::rolled;
use super::proposition::{Counted, Property, Proposition, Quality, Subject};
use super::term::{Function, Relation, Term, Unnamed};
use crate::input::constraints::text::{Class, Token};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::{Int, Op};
use Proposition::{AllIntegers, And, Aside, Count, DistinctPoints, EachRow, Graph, Is, ReadAs};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Meaning {
    Term(Term),
    /// Terms, of which some are limited to certain rows: "N and A_i (2 ≤ i ≤ N)".
    Subjects(Vec<Subject>),
    Proposition(Proposition),
    /// How many there are, as in "at least 2".
    Amount(Counted, Term),
    Qualities(Vec<Quality>),
}

/// A phrase may be made of known words and still have no one meaning, as "all … or all …" has.
pub type Meant = Result<Meaning, Why>;

/// Evaluates the right side of a row. `slots` are X, Y, Z and W.
pub fn meaning(tokens: &[Token], slots: &[Rc<Meant>]) -> Meant {
    Evaluator { tokens, slots }.chain()
}

impl Meaning {
    /// The term that is meant. "Each A_i" is `A_i` where only a term will do.
    pub fn term(self) -> Result<Term, Why> {
        let mut terms = vec![];
        for subject in self.subjects()? {
            require(
                subject.rows.is_none_or(|rows| rows == EachRow),
                Why::SomeRows,
            )?;
            terms.push(subject.term);
        }
        Ok(Term::list(&terms))
    }

    fn subjects(self) -> Result<Vec<Subject>, Why> {
        match self {
            Self::Subjects(subjects) => Ok(subjects),
            Self::Term(list) => Ok(Subject::each_of(&list, None)),
            _ => Err(Why::Mistyped),
        }
    }

    pub fn proposition(self) -> Result<Proposition, Why> {
        match self {
            Self::Proposition(proposition) => Ok(proposition),
            _ => Err(Why::Mistyped),
        }
    }
}

struct Evaluator<'a> {
    /// What is left of the row's right side.
    tokens: &'a [Token],
    slots: &'a [Rc<Meant>],
}

impl Evaluator<'_> {
    /// One operand, or several with relations between them.
    fn chain(&mut self) -> Meant {
        let first = self.operand()?;
        let mut sides = vec![];
        let mut relations = vec![];
        while let Some(relation) = self
            .tokens
            .first()
            .and_then(|sign| Relation::of(&sign.text))
        {
            self.tokens = &self.tokens[1..];
            relations.push(relation);
            sides.push(self.operand()?.term()?);
        }
        if relations.is_empty() {
            return Ok(first);
        }
        sides.insert(0, first.term()?);
        Proposition::chain(&sides, &relations).map(Meaning::Proposition)
    }

    fn operand(&mut self) -> Meant {
        let Token { class, text, .. } = &self.tokens[0];
        self.tokens = &self.tokens[1..];
        if *class == Class::Quoted {
            return Ok(Meaning::Term(Term::Text(text.clone())));
        }
        if let Ok(number) = text.parse::<Int>() {
            return Ok(Meaning::Term(number.into()));
        }
        if let Some(slot) = ["X", "Y", "Z", "W"].iter().position(|slot| slot == text) {
            return (*self.slots[slot]).clone();
        }
        let has_arguments = self.tokens.first().is_some_and(|next| next.is("("));
        let meaning = self.call(text)?;
        if has_arguments {
            self.tokens = &self.tokens[1..];
        }
        Ok(meaning)
    }

    /// The next argument, which follows a bracket or a comma.
    fn argument(&mut self) -> Meant {
        self.tokens = &self.tokens[1..];
        self.chain()
    }

    fn term(&mut self) -> Result<Term, Why> {
        Ok(rolled(&self.argument()?.term()?))
    }

    fn integer(&mut self) -> Result<Int, Why> {
        self.term()?.integer().ok_or(Why::Arithmetic)
    }

    fn proposition(&mut self) -> Result<Proposition, Why> {
        self.argument()?.proposition()
    }

    /// A word such as "weighted" is no quality that matters, and means nothing.
    fn qualities(&mut self) -> Result<Vec<Quality>, Why> {
        match self.argument()? {
            Meaning::Qualities(qualities) => Ok(qualities),
            _ => Ok(vec![]),
        }
    }

    /// Calls the functions that make a list, an amount or a graph's qualities.
    fn call(&mut self, function: &str) -> Meant {
        let quality = |quality| Meaning::Qualities(vec![quality]);
        Ok(match function {
            "list" => match [self.argument()?, self.argument()?] {
                [Meaning::Term(a), Meaning::Term(b)] => Meaning::Term(Term::list(&[a, b])),
                [a, b] => Meaning::Subjects([a.subjects()?, b.subjects()?].concat()),
            },
            "where" => {
                Meaning::Subjects(Subject::each_of(&self.term()?, Some(self.proposition()?)))
            }
            "every" => {
                let mut subjects = self.argument()?.subjects()?;
                for subject in &mut subjects {
                    subject.rows.get_or_insert(EachRow);
                }
                Meaning::Subjects(subjects)
            }
            "exactly" => Meaning::Amount(Counted::Exactly, self.term()?),
            "atLeast" => Meaning::Amount(Counted::AtLeast, self.term()?),
            "atMost" => Meaning::Amount(Counted::AtMost, self.term()?),
            "parity" => Meaning::Amount(Counted::Parity, self.term()?),
            "both" => Meaning::Qualities([self.qualities()?, self.qualities()?].concat()),
            "tree" => quality(Quality::Tree),
            "connected" => quality(Quality::Connected),
            "directed" => quality(Quality::Directed),
            "simple" => quality(Quality::Simple),
            "loopless" => quality(Quality::Loopless),
            "singleEdges" => quality(Quality::SingleEdges),
            "singlePairs" => quality(Quality::SinglePairs),
            "degree" => quality(Quality::Degree(self.integer()?)),
            _ => return self.call_for_term(function),
        })
    }

    fn call_for_term(&mut self, function: &str) -> Meant {
        Ok(Meaning::Term(match function {
            "it" => Term::It,
            "i" => Term::named("i"),
            "dots" => Term::Dots,
            "kind" => Term::Unnamed(Unnamed::Kind),
            "grid" => Term::Unnamed(Unnamed::Grid),
            "array" => Term::Unnamed(Unnamed::Array),
            "word" => Term::Unnamed(Unnamed::Word),
            "words" => Term::Unnamed(Unnamed::Words),
            "each" => Function::Each.of(self.term()?),
            "length" => Function::Length.of(self.term()?),
            "sum" => Function::Sum.of(self.term()?),
            "total" => Function::Total.of(self.term()?),
            "letter" => Term::Letter(self.term()?.into(), self.term()?.into()),
            "span" => Term::Span(self.term()?.into(), self.term()?.into()),
            "minus" => self.term()?.op(Op::Sub, self.term()?),
            "mod" => self.term()?.op(Op::Rem, self.term()?),
            "gcd" => self.term()?.op(Op::Gcd, self.term()?),
            _ => {
                return self
                    .call_for_proposition(function)
                    .map(Meaning::Proposition);
            }
        }))
    }

    fn call_for_proposition(&mut self, function: &str) -> Result<Proposition, Why> {
        Ok(match function {
            "nothing" => Proposition::NOTHING,
            "eachRow" => EachRow,
            "allIntegers" => AllIntegers,
            "distinctPoints" => DistinctPoints,
            "all" => And(vec![self.proposition()?, self.proposition()?]),
            "any" => Proposition::either(self.proposition()?, self.proposition()?)?,
            "if" => Proposition::If(self.proposition()?.into(), self.proposition()?.into()),
            "aside" => Aside(self.proposition()?.into(), self.proposition()?.into()),
            "about" => {
                let subjects = Subject::rolled(self.argument()?.subjects()?);
                self.proposition()?.about(&subjects)?
            }
            "count" => match (self.proposition()?, self.argument()?) {
                (condition, Meaning::Amount(counted, bound)) => {
                    Count(condition.into(), counted, bound)
                }
                _ => return Err(Why::Mistyped),
            },
            "over" => counted_over(self.argument()?, self.proposition()?)?,
            "graph" => Graph(None, self.qualities()?),
            "graphOf" => Graph(Some(self.term()?), self.qualities()?),
            "readAs" => ReadAs(self.term()?, self.term()?),
            _ => {
                let subject = self.term()?;
                Is(self.property(function)?, subject)
            }
        })
    }

    /// The property of this name. Its subject, the first argument, has been read.
    fn property(&mut self, function: &str) -> Result<Property, Why> {
        Ok(match function {
            "integer" => Property::Integer,
            "prime" => Property::Prime,
            "places" => Property::Places(self.integer()?),
            "distinct" => Property::Distinct,
            "pooled" => Property::Pooled,
            "differ" => Property::Differ,
            "increasing" => Property::Sorted(Relation::Less),
            "nonDecreasing" => Property::Sorted(Relation::AtMost),
            "decreasing" => Property::Sorted(Relation::Greater),
            "nonIncreasing" => Property::Sorted(Relation::AtLeast),
            "permutation" => Property::Permutation(None),
            "permutationOf" => Property::Permutation(Some(self.term()?)),
            "balanced" => Property::Balanced(self.term()?),
            "matched" => Property::Matched,
            "reachable" => Property::Reachable([self.term()?, self.term()?]),
            _ => panic!("templates.txt calls `{function}`, which is no function"),
        })
    }
}

/// The condition of "there is an i (1 ≤ i ≤ N) such that …", with the range of its indices.
///
/// The phrase has to name every index of the condition. "There is a j such that A_{i,j} = 1" is
/// said of each i by itself, and a count runs over all rows together.
fn counted_over(indices: Meaning, condition: Proposition) -> Result<Proposition, Why> {
    let mut named = vec![];
    let mut ranges = vec![];
    if let Meaning::Proposition(range) = indices {
        ranges.push(range);
    } else {
        for subject in indices.subjects()? {
            named.push(subject.term);
            ranges.extend(subject.rows);
        }
    }
    named.extend(ranges.iter().flat_map(Proposition::terms).cloned());
    for name in condition
        .terms()
        .into_iter()
        .flat_map(Term::subscript_names)
    {
        let is_named = |term: &Term| term.has(|part| part.bare_name() == Some(name));
        require(named.iter().any(is_named), Why::Table)?;
    }
    Ok(And(vec![condition, And(ranges)]))
}
