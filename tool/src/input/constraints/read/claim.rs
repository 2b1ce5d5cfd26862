//! Splits a proposition into single claims, and gives each its quantifier.
//!
//! Statements leave most quantifiers out. `1 ≤ A_i ≤ N (2 ≤ i ≤ N)` is two claims, and each holds
//! for all i from 2 to N. This pass is the one place that decides which names are indices and how
//! far a condition reaches. Where that is unclear, it refuses the clause.

use super::proposition::{MAX_CLAIMS, Property, Proposition, Quality};
use super::term::{Function, Index, Relation, Term, Unnamed};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::{Int, Op};
use Proposition::{And, Aside, Compare, Count, EachRow, Graph, If, Is};
use std::collections::BTreeMap;

/// For all these indices, when these conditions hold, so does the body.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// A sum, a count and a property such as "distinct" take the rows of an index together.
    pub for_all: BTreeMap<Index, IndexRange>,
    pub when: Vec<Proposition>,
    /// It is no `And`, `If` or `Aside`.
    pub body: Proposition,
}

/// The values of an index. An end that the text does not give is the array's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IndexRange {
    pub first: Option<Term>,
    pub last: Option<Term>,
}

/// What a whole file shows about the way in which each of its sentences is meant.
#[derive(Debug, Default)]
pub struct Conventions {
    /// The letters beside `i` and `j` that the file uses only as indices, such as `k`.
    pub index_letters: Vec<String>,
    /// Each name that the text defines, as in "Let N be the sum of n", with its line.
    pub definitions: Vec<(Term, usize)>,
    pub edges: Edges,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edges {
    #[default]
    Undirected,
    Directed,
    /// Some are one-way and some two-way, so "the graph" may be either, or both.
    Mixed,
}

impl Claim {
    /// The terms of the body and of the conditions, and then the ends of the ranges.
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = self.body.terms();
        terms.extend(self.when.iter().flat_map(Proposition::terms));
        for range in self.for_all.values() {
            terms.extend(range.first.iter().chain(&range.last));
        }
        terms
    }

    pub fn parts(&self) -> Vec<&Term> {
        self.terms().into_iter().flat_map(Term::parts).collect()
    }

    pub fn replace(&mut self, new: &mut dyn FnMut(&Term) -> Option<Term>) {
        let mut terms = self.body.terms_mut();
        terms.extend(self.when.iter_mut().flat_map(Proposition::terms_mut));
        for range in self.for_all.values_mut() {
            terms.extend(range.first.iter_mut().chain(&mut range.last));
        }
        for term in terms {
            term.replace(new);
        }
    }

    pub fn equations_mut(&mut self) -> Vec<(&mut Term, Relation, &mut Term)> {
        let parts = self.when.iter_mut().chain([&mut self.body]);
        parts.flat_map(Proposition::equations_mut).collect()
    }

    pub fn range(&self, index: &Index) -> IndexRange {
        self.for_all.get(index).cloned().unwrap_or_default()
    }

    /// Whether the claim is a constant lower bound, such as `1 ≤ N`.
    pub fn is_floor(&self) -> bool {
        matches!(&self.body, Compare(low, Relation::Less | Relation::AtMost, _) if low.is_constant())
    }

    /// The kinds of query that the claim is limited to. It is empty if there is no such limit.
    pub fn kinds(&self) -> Vec<Int> {
        let mut kinds = vec![];
        for condition in &self.when {
            if let Compare(Term::Unnamed(Unnamed::Kind), _, options) = condition {
                kinds.extend(options.items().iter().filter_map(Term::integer));
            }
        }
        kinds
    }

    /// Moves each run's first and last row into the quantifier.
    fn lift_runs(&mut self) -> Result<(), Why> {
        let mut runs = vec![];
        self.replace(&mut |part| {
            let Term::Run(index, first, last) = part else {
                return None;
            };
            let range = IndexRange {
                first: Some(*first.clone()),
                last: Some(*last.clone()),
            };
            runs.push((index.clone(), range));
            Some(Term::Index(index.clone()))
        });
        if runs.is_empty() {
            return require(!self.parts().contains(&&Term::Dots), Why::Dots);
        }
        for (index, range) in runs {
            // In `A_1 + … + A_K ≤ A_{K+1} + … + A_N` one index would need two ranges.
            require(
                *self.for_all.entry(index).or_insert(range.clone()) == range,
                Why::Dots,
            )?;
        }
        // The end of one run may have another in it, as in `Σ_{i=1}^N Σ_{j=1}^{K_i}`.
        self.lift_runs()
    }
}

impl Conventions {
    pub fn claims(&self, proposition: &Proposition) -> Result<Vec<Claim>, Why> {
        let mut claims = vec![];
        self.gather(proposition, &[], &mut claims)?;
        for (name, line) in &self.definitions {
            let has_name = claims.iter().any(|claim| claim.parts().contains(&name));
            require(!has_name, Why::Defined(*line))?;
        }
        Ok(claims)
    }

    /// Adds the claims that a proposition makes under the conditions `when`.
    fn gather(
        &self,
        proposition: &Proposition,
        when: &[Proposition],
        claims: &mut Vec<Claim>,
    ) -> Result<(), Why> {
        require(claims.len() <= MAX_CLAIMS, Why::TooLong)?;
        if let Some([range, claim]) = self.split_off_range(proposition) {
            return self.gather(claim, &[when, &range.conditions()?].concat(), claims);
        }
        match proposition {
            If(condition, then) => {
                self.check_reach(condition, then)?;
                self.gather(then, &[when, &condition.conditions()?].concat(), claims)?;
            }
            And(parts) => {
                // In "A, B if C" the condition may be meant for both.
                if let [first, If(condition, _)] = &parts[..] {
                    let is_clear = matches!(first, If(..)) || self.is_on_indices(condition);
                    require(is_clear, Why::Reach)?;
                }
                for part in parts {
                    self.gather(part, when, claims)?;
                }
            }
            Aside(claim, brackets) => {
                self.gather(claim, when, claims)?;
                // Brackets with a sum are a claim of their own, as in `(A_1 + … + A_N = S)`. Any
                // others may as well be a condition, unless they only name rows.
                if brackets.has(|part| matches!(part, Term::Apply(Function::Sum, _))) {
                    self.gather(brackets, when, claims)?;
                } else {
                    require(self.is_on_indices(brackets), Why::Reach)?;
                }
            }
            _ => claims.extend(self.claim(proposition.clone(), when.to_vec())?),
        }
        Ok(())
    }

    /// The range and the claim, if a proposition is those two in either order, as in
    /// `A_i ≤ 9 (1 ≤ i ≤ N)` and `1 ≤ i ≤ N, A_i ≤ 9`.
    fn split_off_range<'p>(&self, proposition: &'p Proposition) -> Option<[&'p Proposition; 2]> {
        let (first, second, is_bracketed) = match proposition {
            Aside(first, second) => (&**first, &**second, true),
            And(parts) if parts.len() == 2 => (&parts[0], &parts[1], false),
            _ => return None,
        };
        let orders = [[second, first], [first, second]];
        orders
            .into_iter()
            .find(|[range, claim]| self.is_range_of(range, claim, is_bracketed))
    }

    fn is_range_of(&self, range: &Proposition, claim: &Proposition, is_bracketed: bool) -> bool {
        let Ok(conditions) = range.conditions() else {
            return false;
        };
        let mut indices = self.ranged_names(&conditions);
        // `1 ≤ k ≤ N, A_k = 1` may bound a value k of the input. Brackets show that k is an index.
        if !is_bracketed && !indices.iter().all(|name| self.is_index_letter(name)) {
            return false;
        }
        let subscripts = Vec::from_iter(claim.terms().into_iter().flat_map(Term::subscript_names));
        indices.retain(|name| subscripts.contains(name));
        conditions.iter().all(|condition| {
            let sides = condition.terms();
            let mut names = sides.iter().filter_map(|side| side.bare_name());
            // `P_i < i` has an index on one side, but is a claim on P.
            let is_on_element = sides.iter().any(|side| {
                side.has(Term::is_element) && (!is_bracketed || claim.has(|part| part == *side))
            });
            names.any(|name| indices.contains(&name)) && !is_on_element
        })
    }

    /// Refuses a condition if it is unclear what it applies to.
    fn check_reach(&self, condition: &Proposition, then: &Proposition) -> Result<(), Why> {
        // "For each i, C_{i,j} are distinct" is said of each row of a table by itself.
        let is_per_row = *condition == EachRow || condition.has(|part| self.is_index(part));
        require(!(is_per_row && spans_table(then)), Why::Table)?;
        // In "If A, B, if C, D" the first condition may or may not reach as far as D.
        let has_second = matches!(then, And(parts) if parts.iter().skip(1).any(has_condition));
        require(condition.terms().is_empty() || !has_second, Why::Reach)
    }

    /// Whether a condition only picks rows, as `1 ≤ i < j ≤ N` does.
    pub fn is_on_indices(&self, condition: &Proposition) -> bool {
        let has_index = |part: &Proposition| part.terms().iter().any(|side| self.is_index(side));
        condition
            .conditions()
            .is_ok_and(|parts| parts.iter().all(has_index))
    }

    /// Whether a name is an index wherever it is a subscript, as `i`, `j'` and `i1` are.
    fn is_index_letter(&self, name: &str) -> bool {
        let is_usual = name.starts_with(['i', 'j']) && !name[1..].contains(char::is_alphabetic);
        is_usual || self.index_letters.iter().any(|letter| letter == name)
    }

    fn is_index(&self, term: &Term) -> bool {
        term.bare_name()
            .is_some_and(|name| self.is_index_letter(name))
    }

    /// The names that some conditions may give a range: the index letters, and any small letter
    /// between two bounds, such as the `x` of `1 ≤ x ≤ N`.
    fn ranged_names<'p>(&self, conditions: &'p [Proposition]) -> Vec<&'p str> {
        let mut below = vec![];
        let mut above = vec![];
        for condition in conditions {
            if let Compare(low, Relation::Less | Relation::AtMost, high) = condition {
                below.extend(low.bare_name());
                above.extend(high.bare_name());
            }
        }
        let terms = conditions.iter().flat_map(Proposition::terms);
        let mut names = Vec::from_iter(terms.flat_map(Term::parts).filter_map(Term::bare_name));
        names.retain(|name| {
            let is_small_letter = name.len() == 1 && name.starts_with(char::is_lowercase);
            self.is_index_letter(name)
                || (is_small_letter && below.contains(name) && above.contains(name))
        });
        names
    }

    /// The claim that a body makes under some conditions, unless it says nothing.
    fn claim(&self, mut body: Proposition, when: Vec<Proposition>) -> Result<Option<Claim>, Why> {
        match &mut body {
            EachRow | Is(Property::Integer, Term::Dots) => return Ok(None),
            // "N/2 is an integer" says that N is even, and not how it is written.
            Is(Property::Integer, Term::Binary(Op::Div | Op::Mul, ..)) => {
                return Err(Why::Arithmetic);
            }
            Graph(_, qualities) => match self.edges {
                Edges::Mixed => return Err(Why::Direction),
                // A tree is one whichever way its edges point.
                Edges::Directed if *qualities != [Quality::Tree] => {
                    qualities.push(Quality::Directed)
                }
                _ => {}
            },
            _ => {}
        }
        let mut claim = Claim {
            for_all: BTreeMap::new(),
            when,
            body,
        };
        self.quantify(&mut claim);
        claim.lift_runs()?;
        Ok(Some(claim))
    }

    /// Turns the letters that run over rows into indices, and their bounds into ranges.
    fn quantify(&self, claim: &mut Claim) {
        claim.for_all = self.indices(claim);
        // A heading may give the range of an index that this claim does not have.
        let is_foreign = |side: &Term| {
            let index = side.bare_name().map(|name| Index::Letter(name.to_owned()));
            self.is_index(side)
                && index.is_some_and(|index| !claim.for_all.contains_key(&index))
                && !claim.body.has(|part| part == side)
        };
        claim
            .when
            .retain(|condition| !condition.terms().into_iter().any(is_foreign));

        let body = claim.body.clone();
        let indices = claim.for_all.clone();
        claim.replace(&mut |part| {
            let index = Index::Letter(part.bare_name()?.to_owned());
            indices.contains_key(&index).then_some(Term::Index(index))
        });
        // In "if t_i = 3, then 1 ≤ i ≤ n" the second `i` is a value of the input.
        if !body.has(Term::is_element) {
            claim.body = body;
        }

        if let Count(condition, ..) = &mut claim.body {
            let mut parts = Vec::from_iter(condition.conjuncts().into_iter().cloned());
            parts.retain(|part| !take_as_bound(part, &mut claim.for_all));
            **condition = And(parts);
        }
        claim
            .when
            .retain(|condition| !take_as_bound(condition, &mut claim.for_all));
    }

    /// The subscripts of a claim that are indices. `K` in `A_K` is a value of the input instead.
    fn indices(&self, claim: &Claim) -> BTreeMap<Index, IndexRange> {
        let mut conditions = claim.when.clone();
        if let Count(condition, ..) = &claim.body {
            conditions.extend(condition.conjuncts().into_iter().cloned());
        }
        let ranged = self.ranged_names(&conditions);
        let mut indices = BTreeMap::new();
        for element in claim.parts().into_iter().filter(|part| part.is_element()) {
            let names = element.subscript_names();
            // The `k` of `F_{i,j,k}` is an index even where the input has a value k.
            let is_cube = element.subscripts().len() > 2
                && names.iter().any(|name| self.is_index_letter(name));
            for name in names {
                if self.is_index_letter(name)
                    || ranged.contains(&name)
                    || (is_cube && ["k", "l"].contains(&name))
                {
                    indices.insert(Index::Letter(name.to_owned()), IndexRange::default());
                }
            }
        }
        indices
    }
}

/// Makes a condition such as `2 ≤ i` or `i < N` an end of that index's range, if that end is still
/// open, and returns whether it did. `i < j` stays a condition.
fn take_as_bound(condition: &Proposition, ranges: &mut BTreeMap<Index, IndexRange>) -> bool {
    let Compare(low, relation @ (Relation::Less | Relation::AtMost), high) = condition else {
        return false;
    };
    let (end, bound, inwards) = match (low, high) {
        (Term::Index(_), Term::Index(_)) => return false,
        (Term::Index(index), _) => (&mut ranges.entry(index.clone()).or_default().last, high, -1),
        (_, Term::Index(index)) => (&mut ranges.entry(index.clone()).or_default().first, low, 1),
        _ => return false,
    };
    if end.is_some() {
        return false;
    }
    *end = Some(match relation {
        Relation::Less => bound.clone().op(Op::Add, inwards),
        _ => bound.clone(),
    });
    true
}

fn has_condition(proposition: &Proposition) -> bool {
    let mut parts = proposition.conjuncts().into_iter();
    parts.any(|part| matches!(part, If(..)))
}

/// Whether a proposition takes a table's values together without saying along which index, as
/// "the sum of C_{i,j}" does. `C_{i,1} + … + C_{i,N}` says so.
fn spans_table(proposition: &Proposition) -> bool {
    let is_table = |part: &Term| {
        *part == Term::Unnamed(Unnamed::Grid)
            || (part.subscripts().len() > 1 && !part.has(Term::is_run))
    };
    match proposition {
        And(parts) => parts.iter().any(spans_table),
        If(_, inner) | Aside(inner, _) => spans_table(inner),
        Count(..) | Is(Property::Distinct | Property::Pooled, _) => proposition.has(is_table),
        _ => proposition
            .has(|part| matches!(part, Term::Apply(Function::Sum, _)) && part.has(is_table)),
    }
}
