//! Takes back the clauses that are clear alone, but not beside the rest of their file.

use super::claim::{Claim, Statement};
use super::clause::{Clause, Unread};
use super::logic::Logic;
use super::parse::{Language, Parser};
use super::term::{Head, Relation, Term};
use crate::input::constraints::text::Sentence;

/// Takes back each clause that has a doubtful claim.
fn doubt(clauses: &mut [Clause], why: Unread, is_doubtful: impl Fn(&Claim) -> bool) {
    for clause in clauses {
        if clause.claims.iter().flatten().any(&is_doubtful) {
            clause.claims = Err(why.clone());
        }
    }
}

/// Sentences on layout may give one name to the values of two kinds of query without saying so.
/// Then it has two different ceilings.
pub fn doubt_reused_names(clauses: &mut [Clause]) {
    let ceilings = |clause: &Clause| {
        let claims = clause
            .claims
            .iter()
            .flatten()
            .filter(|claim| claim.conditions.is_empty());
        let bound = |claim: &Claim| match &claim.statement {
            Statement::Holds(Logic::Compare(low, Relation::AtMost, high)) => {
                Some((low.clone(), high.clone()))
            }
            _ => None,
        };
        let bounds = Vec::from_iter(claims.filter_map(bound));
        // A name is introduced with both of its bounds.
        let is_introduced = |(name, _): &&(Term, Term)| {
            matches!(name, Term::Name(..)) && bounds.iter().any(|(_, high)| high == name)
        };
        Vec::from_iter(bounds.iter().filter(is_introduced).cloned())
    };
    let all = Vec::from_iter(clauses.iter().map(ceilings));
    for (at, own) in all.iter().enumerate() {
        let others = || {
            all.iter()
                .enumerate()
                .filter(|(other, _)| *other != at)
                .flat_map(|(_, ceilings)| ceilings)
        };
        if own
            .iter()
            .any(|(name, ceiling)| others().any(|other| other.0 == *name && other.1 != *ceiling))
        {
            clauses[at].claims = Err(Unread::Scope("one name for two values".into()));
        }
    }
}

/// After "Let N be the sum of n", `N` is no value of the input, whatever the solution calls `n`.
pub fn doubt_defined_name(language: &Language, sentence: &Sentence, clauses: &mut [Clause]) {
    let mut parser = Parser::new(language, &sentence.tokens);
    let definitions = (0..sentence.tokens.len()).filter_map(|at| parser.longest("definition", at));
    for (_, name) in definitions {
        let has_name = |claim: &Claim| {
            claim
                .terms()
                .iter()
                .any(|term| term.has(|part| *part == name))
        };
        doubt(clauses, Unread::Defined(sentence.line), has_name);
    }
}

/// Where some edges have a direction and some have none, "the graph" may be either, or both.
pub fn doubt_graph(clauses: &mut [Clause]) {
    let why = Unread::Scope("two kinds of edge".into());
    doubt(clauses, why, Claim::is_on_graph);
}

/// `(u_i, v_i) ≠ (v_j, u_j)` is checked as "no pair comes twice, either way round". That says too
/// much, unless the file also has `(u_i, v_i) ≠ (u_j, v_j)`.
pub fn doubt_lone_mirror(clauses: &mut [Clause]) {
    let claims = Clause::all_claims(clauses);
    let pairs = Vec::from_iter(claims.into_iter().filter_map(unequal_pairs));
    let is_lone_mirror = |[left, right]: [Vec<Term>; 2]| {
        let is_mirrored = left != right && left.iter().eq(right.iter().rev());
        let repeats_nothing = |[first, second]: &[Vec<Term>; 2]| *first == left && first == second;
        is_mirrored && !pairs.iter().any(repeats_nothing)
    };
    doubt(clauses, Unread::Construction, |claim| {
        unequal_pairs(claim).is_some_and(is_lone_mirror)
    });
}

/// The names, without their subscripts, in two tuples that are said to differ.
fn unequal_pairs(claim: &Claim) -> Option<[Vec<Term>; 2]> {
    let sides = match &claim.statement {
        Statement::Holds(logic) => logic.differing_sides()?,
        Statement::Property(Head::Distinct | Head::Pooled, subjects) => {
            [subjects.first()?; 2].map(Term::columns)
        }
        _ => return None,
    };
    let name = |column: &Term| column.with_children([]);
    Some(sides.map(|columns| columns.into_iter().map(name).collect()))
}
