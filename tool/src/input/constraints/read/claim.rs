//! The single things that a clause says, each with the conditions under which it does.

use super::indices::{Indices, is_on_indices, is_usual_index, ranged_names, subscript_names};
use super::logic::{Logic, about};
use super::term::{Head, Name, Relation, Term};
use super::{runs, scope};
use crate::input::shape::Int;

/// A clause that says more is not worth the wait.
const MAX_CLAIMS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub statement: Statement,
    pub conditions: Vec<Logic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Holds(Logic),
    /// The number of rows in which `logic` holds is at least, at most or exactly `bound`.
    Tally {
        logic: Logic,
        relation: Relation,
        bound: Term,
        /// It is the number's remainder by this that is compared.
        modulus: Option<Int>,
    },
    /// Such as `prime(P)`.
    Property(Head, Vec<Term>),
}

impl Claim {
    /// There are none if the sentence joins its parts in a way that no claim can.
    pub fn all_of(meaning: &Term) -> Option<Vec<Self>> {
        let mut claims = vec![];
        let plain = runs::rolled(&scope::without_quantifiers(meaning))?;
        if meaning.has(scope::is_unclear_as_written) || plain.has(scope::is_unclear) {
            return None;
        }
        gather(&plain, &[], &mut claims)?;
        Some(claims)
    }

    fn new(statement: Statement, conditions: &[Logic]) -> Self {
        let mut claim = Self {
            statement,
            conditions: conditions.to_vec(),
        };
        let sums = claim
            .statement
            .terms()
            .into_iter()
            .flat_map(Term::parts)
            .filter_map(|part| part.arguments(Head::Sum)?.get(1));
        claim
            .conditions
            .extend(sums.filter_map(Logic::of).flat_map(Logic::conjuncts));
        let indices = Indices::take(&claim.statement.terms(), &mut claim.conditions);
        let indexed = claim.replace(&|term| indices.apply(term));
        // In "if t_i = 3, then 1 ≤ i ≤ n" the second `i` is a value of the input.
        let has_elements = claim
            .statement
            .terms()
            .into_iter()
            .any(|term| !subscript_names(term).is_empty());
        if has_elements {
            indexed
        } else {
            Self {
                statement: claim.statement,
                ..indexed
            }
        }
    }

    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = self.statement.terms();
        terms.extend(self.conditions.iter().flat_map(Logic::terms));
        terms
    }

    /// The same, with each of its terms replaced.
    pub fn replace(&self, new: &dyn Fn(&Term) -> Term) -> Self {
        let mut claim =
            self.map(&|left, relation, right| Logic::Compare(new(left), relation, new(right)));
        match &mut claim.statement {
            Statement::Property(_, arguments) => *arguments = arguments.iter().map(new).collect(),
            Statement::Tally { bound, .. } => *bound = new(bound),
            Statement::Holds(_) => {}
        }
        claim
    }

    /// The same, with each of its comparisons replaced.
    pub fn map(&self, new: &dyn Fn(&Term, Relation, &Term) -> Logic) -> Self {
        let mut statement = self.statement.clone();
        if let Statement::Holds(logic) | Statement::Tally { logic, .. } = &mut statement {
            *logic = logic.map(new);
        }
        Self {
            statement,
            conditions: self
                .conditions
                .iter()
                .map(|condition| condition.map(new))
                .collect(),
        }
    }

    pub fn is_on_graph(&self) -> bool {
        matches!(self.statement, Statement::Property(Head::Graph, _))
    }

    /// The kinds of query that it is about, if it is only about some.
    pub fn kinds(&self) -> Vec<Int> {
        let options = self
            .conditions
            .iter()
            .filter_map(Logic::as_kinds)
            .flat_map(Term::items);
        options.filter_map(|kind| kind.integer()).collect()
    }
}

impl Logic {
    pub fn as_kinds(&self) -> Option<&Term> {
        match self {
            Self::Compare(Term::Name(Name::Kind, _), Relation::In, kinds) => Some(kinds),
            _ => None,
        }
    }
}

impl Statement {
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Holds(logic) => logic.terms(),
            Self::Tally { logic, bound, .. } => [logic.terms(), vec![bound]].concat(),
            Self::Property(_, arguments) => arguments.iter().collect(),
        }
    }
}

/// The conditions that `term` is, if it only says over which rows the indices of `of` run.
fn as_range(term: &Term, of: &Term) -> Option<Vec<Logic>> {
    let conditions = Logic::of(term)?.conjuncts();
    let ranged = ranged_names(&Vec::from_iter(&conditions));
    let is_index = |name: &str| {
        ranged.contains(&name) && subscript_names(of).iter().any(|(used, _)| *used == name)
    };
    let is_on_index = |condition: &Logic| {
        condition
            .terms()
            .into_iter()
            .flat_map(|side| {
                side.arguments(Head::Tuple)
                    .unwrap_or(std::slice::from_ref(side))
            })
            .filter_map(Term::bare_name)
            .any(is_index)
    };
    let is_on_element = |condition: &Logic| {
        condition
            .terms()
            .iter()
            .any(|side| of.has(|part| part == *side && !subscript_names(part).is_empty()))
    };
    conditions
        .iter()
        .all(|condition| is_on_index(condition) && !is_on_element(condition))
        .then_some(conditions)
}

fn gather(term: &Term, conditions: &[Logic], claims: &mut Vec<Claim>) -> Option<()> {
    let with = |more: Vec<Logic>| [conditions, &more].concat();
    match (term, term.children()) {
        _ if claims.len() > MAX_CLAIMS => return None,
        (Term::Apply(Head::Nothing, _), _) => {}
        (Term::Apply(Head::If, _), [condition, then]) => {
            gather(then, &with(Logic::of(condition)?.conjuncts()), claims)?
        }
        (Term::Apply(head @ (Head::All | Head::Aside), _), [first, second]) => {
            let is_usual = |range: &Vec<Logic>| {
                *head == Head::Aside
                    || ranged_names(&Vec::from_iter(range))
                        .into_iter()
                        .all(is_usual_index)
            };
            let restates = || second.has(|part| part.arguments(Head::Sum).is_some());
            match [as_range(second, first), as_range(first, second)]
                .map(|range| range.filter(is_usual))
            {
                [Some(range), _] => gather(first, &with(range), claims)?,
                [_, Some(range)] => gather(second, &with(range), claims)?,
                // Brackets may hold a condition as well as a claim, unless they only name rows.
                _ if *head == Head::Aside && !restates() => {
                    gather(first, conditions, claims).filter(|()| is_on_indices(second))?
                }
                _ => [first, second]
                    .into_iter()
                    .try_for_each(|part| gather(part, conditions, claims))?,
            }
        }
        (Term::Apply(Head::About, _), [subjects, property]) => about(subjects, property)
            .iter()
            .try_for_each(|part| gather(part, conditions, claims))?,
        (Term::Chain(..) | Term::Apply(Head::Any, _), _) => {
            for logic in Logic::of(term)?.conjuncts() {
                claims.push(of_logic(logic, conditions)?);
            }
        }
        // That N / 2 is an integer says more than that the input has integers.
        (Term::Apply(Head::Integer, _), [Term::Apply(Head::Divide | Head::Multiply, _)]) => {
            return None;
        }
        (Term::Apply(head, _), arguments) if *head != Head::Ambiguous => claims.push(Claim::new(
            Statement::Property(*head, arguments.to_vec()),
            conditions,
        )),
        _ => return None,
    }
    Some(())
}

fn of_logic(logic: Logic, conditions: &[Logic]) -> Option<Claim> {
    let mut modulus = None;
    let (tally, relation, bound) = match &logic {
        Logic::Compare(Term::Apply(Head::Mod, parts), Relation::Equal, remainder)
            if parts[0].arguments(Head::Tally).is_some() =>
        {
            modulus = Some(parts[1].integer()?);
            (parts[0].children(), Relation::Equal, remainder)
        }
        Logic::Compare(Term::Apply(Head::Tally, tally), relation, bound) => {
            (&tally[..], *relation, bound)
        }
        Logic::Compare(bound, Relation::AtMost, Term::Apply(Head::Tally, tally)) => {
            (&tally[..], Relation::AtLeast, bound)
        }
        _ => return Some(Claim::new(Statement::Holds(logic), conditions)),
    };
    // "There is an i such that" must bind every index, or else it is said of each of the others.
    let binds_all = |bound_names: &Term| {
        subscript_names(&tally[0])
            .iter()
            .all(|(name, _)| bound_names.has(|part| part.bare_name() == Some(name)))
    };
    if !tally.get(1).is_none_or(binds_all) {
        return None;
    }
    let mut parts = Logic::of(&tally[0])?.conjuncts();
    if let Some([_, range]) = tally
        .get(1)
        .and_then(|indices| indices.arguments(Head::Where))
    {
        parts.extend(Logic::of(range)?.conjuncts());
    }
    let terms = Vec::from_iter(parts.iter().flat_map(Logic::terms).cloned());
    let indices = Indices::take(
        &Vec::from_iter(terms.iter().filter(|term| term.bare_name().is_none())),
        &mut parts,
    );
    let logic = Logic::All(parts).map(&|left, relation, right| {
        Logic::Compare(indices.apply(left), relation, indices.apply(right))
    });
    Some(Claim::new(
        Statement::Tally {
            logic,
            relation,
            bound: bound.clone(),
            modulus,
        },
        conditions,
    ))
}
