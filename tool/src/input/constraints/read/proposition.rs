//! What a statement says of its terms, such as `1 ≤ A_i` or "the graph is a tree".
//!
//! The constructors spell shorthand out: `1 ≤ A, B ≤ N` becomes four comparisons.

use super::dots::{chain_links, rolled};
use super::term::{Function, Grouping, Relation, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::Int;
use Proposition::{And, Aside, Compare, Count, EachRow, Graph, If, Is, Or, ReadAs};
use Term::{Group, Run, Span};

/// A clause that makes more claims than this is refused, since binding them would take too long.
pub const MAX_CLAIMS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Proposition {
    /// `a > b` is stored as `b < a`. After `In` and `NotIn` come the options.
    Compare(Term, Relation, Term),
    /// With no parts it says nothing, as "there are no further constraints" does.
    And(Vec<Proposition>),
    Or(Vec<Proposition>),
    /// A condition, and what holds under it. "For each i such that …" is a condition too.
    If(Box<Proposition>, Box<Proposition>),
    /// A proposition, and the brackets that follow it, as in `1 ≤ A_i (1 ≤ i ≤ N)`.
    Aside(Box<Proposition>, Box<Proposition>),
    /// "For each i": a condition that every row meets.
    EachRow,
    /// The number of rows that meet a condition is at least, at most or exactly the term.
    Count(Box<Proposition>, Counted, Term),
    Is(Property, Term),
    /// The pair of columns that hold the edges, if the sentence names them, and what the graph is.
    Graph(Option<Term>, Vec<Quality>),
    /// "All values in the input are integers."
    AllIntegers,
    /// "All points are distinct."
    DistinctPoints,
    /// "N is read as len": the statement's name, and the solution's.
    ReadAs(Term, Term),
}

/// How a number of rows compares with a bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counted {
    AtLeast,
    AtMost,
    Exactly,
    /// The bound is the remainder by 2: "an even number of" is 0.
    Parity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Integer,
    Prime,
    /// A decimal has at most this many places.
    Places(Int),
    /// "A_i are distinct". With several arrays it is unclear which values it compares.
    Distinct,
    /// "All A_i and B_i are distinct": no value of these arrays equals any other.
    Pooled,
    /// "A_i and B_i are different": the values of one row differ.
    Differ,
    /// Each value stands in this relation to the next: "increasing" is `Less`.
    Sorted(Relation),
    /// It has each of these values once, or of those from 1 to its length.
    Permutation(Option<Term>),
    /// Each value that occurs does so this many times.
    Balanced(Term),
    /// A word's round brackets match.
    Matched,
    /// In a grid, a path leads from the first of these letters to the second.
    Reachable([Term; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Tree,
    Connected,
    Directed,
    Simple,
    Loopless,
    /// No edge comes twice. In a directed graph, (u, v) and (v, u) are two edges.
    SingleEdges,
    /// No two vertices have two edges between them, whichever way those point.
    SinglePairs,
    /// No vertex has more edges than this.
    Degree(Int),
}

/// One of the things that a sentence is about, and the rows that it is limited to:
/// `A_i (1 ≤ i ≤ N)`, or "each A_i".
#[derive(Clone, Debug)]
pub struct Subject {
    pub term: Term,
    pub rows: Option<Proposition>,
}

impl Subject {
    /// A subject for each member of a list.
    pub fn each_of(list: &Term, rows: Option<Proposition>) -> Vec<Self> {
        let subject = |term: &Term| Self {
            term: term.clone(),
            rows: rows.clone(),
        };
        list.items().iter().map(subject).collect()
    }

    /// The subjects, with `A_1, …, A_N` as one. The rows that are said to be meant, as in
    /// `A_{i,1}, …, A_{i,N} (1 ≤ i ≤ M)`, stand after the last of them.
    pub fn rolled(subjects: Vec<Self>) -> Vec<Self> {
        let terms = Vec::from_iter(subjects.iter().map(|subject| subject.term.clone()));
        let list = rolled(&Term::list(&terms));
        match subjects.last() {
            Some(last) if list.items() != terms => Self::each_of(&list, last.rows.clone()),
            _ => subjects,
        }
    }
}

impl Proposition {
    pub const NOTHING: Self = And(vec![]);

    pub fn only_if(self, condition: Self) -> Self {
        If(condition.into(), self.into())
    }

    /// The comparisons in a chain such as `1 ≤ L, R < N`, which has a relation between each two sides.
    pub fn chain(sides: &[Term], relations: &[Relation]) -> Result<Self, Why> {
        let sides = Vec::from_iter(sides.iter().map(rolled));
        let mut comparisons = vec![];
        for (lefts, mut relation, rights) in chain_links(&sides, relations)? {
            // `x = 1, 2` and `x = 1, …, 9` list options.
            if relation == Relation::Equal && matches!(rights, Group(Grouping::List, _) | Span(..))
            {
                relation = Relation::In;
            }
            let rights = match relation {
                Relation::In | Relation::NotIn => std::slice::from_ref(&rights),
                _ => rights.items(),
            };
            for left in lefts.items() {
                for right in rights {
                    comparisons.push(Self::compare(left.clone(), relation, right.clone())?);
                    require(comparisons.len() <= MAX_CLAIMS, Why::TooLong)?;
                }
            }
        }
        Ok(And(comparisons))
    }

    fn compare(left: Term, relation: Relation, right: Term) -> Result<Self, Why> {
        use Relation::{AtLeast, AtMost, Equal, Greater, In, Less, NotIn, Unequal};
        Ok(match (left, relation, right) {
            (left, Greater, right) => Compare(right, Less, left),
            (left, AtLeast, right) => Compare(right, AtMost, left),
            (left, Unequal, right @ Span(..)) if is_sequence(&left) => not_identity(left, &right)?,
            (left, Unequal, right) if is_sequence(&left) && is_sequence(&right) => {
                return Err(Why::WholeArrays);
            }
            (Group(Grouping::Tuple, lefts), Equal | Unequal, Group(Grouping::Tuple, rights)) => {
                require(lefts.len() == rights.len(), Why::Mistyped)?;
                let pairs = lefts.into_iter().zip(rights);
                let columns = pairs.map(|(a, b)| Compare(a, relation, b)).collect();
                if relation == Equal {
                    And(columns)
                } else {
                    Or(columns)
                }
            }
            (left, In, Span(least, most)) if !matches!(*least, Term::Text(_)) => And(vec![
                Compare(*least, AtMost, left.clone()),
                Compare(left, AtMost, *most),
            ]),
            (left, In | NotIn, Group(Grouping::Set, options)) => {
                Compare(left, relation, Term::list(&options))
            }
            (_, In | NotIn, Group(Grouping::Tuple, _)) => return Err(Why::RoundBrackets),
            (left, _, right) => Compare(left, relation, right),
        })
    }

    /// "This or that". `x = 1 or x = 2` becomes `x ∈ {1, 2}`, which can be drawn from directly.
    pub fn either(first: Self, second: Self) -> Result<Self, Why> {
        let mut alternatives = vec![];
        for alternative in [first, second] {
            let conditions = alternative.conditions()?;
            match &conditions[..] {
                [Or(several)] => alternatives.extend_from_slice(several),
                [one] => alternatives.push(one.clone()),
                _ => alternatives.push(And(conditions)),
            }
        }
        Ok(as_options(&alternatives).unwrap_or(Or(alternatives)))
    }

    /// What this property says of each of some subjects.
    pub fn about(&self, subjects: &[Subject]) -> Result<Self, Why> {
        // In "the sum of A and B", "the sum of" may be meant for B too.
        let is_measured = |subject: &Subject| {
            use Function::{Each, Length, Sum, Total};
            matches!(
                subject.term,
                Term::Apply(Sum | Total | Length | Each, _) | Term::Letter(..)
            )
        };
        let is_mixed = subjects.iter().any(is_measured) && !subjects.iter().all(is_measured);
        require(!is_mixed, Why::Reach)?;
        let mut parts = vec![];
        for Subject { term, rows } in subjects {
            let part = self.said_of(term)?;
            parts.push(match rows {
                Some(rows) => part.only_if(rows.clone()),
                None => part,
            });
        }
        Ok(And(parts))
    }

    fn said_of(&self, subject: &Term) -> Result<Self, Why> {
        if let And(parts) = self {
            let parts = parts.iter().map(|part| part.said_of(subject));
            return parts.collect::<Result<_, _>>().map(And);
        }
        let mut said = self.clone();
        for term in said.terms_mut() {
            term.substitute(&Term::It, subject);
        }
        match said {
            // The subject may be a tuple or a run, which is compared in a way of its own.
            Compare(left, relation, right) => Self::compare(left, relation, right),
            _ => Ok(said),
        }
    }

    /// The parts that all have to hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            EachRow => vec![],
            _ => vec![self],
        }
    }

    /// The conjuncts, if each can be tested on one row. "If all A_i are even" cannot.
    pub fn conditions(&self) -> Result<Vec<Self>, Why> {
        let conjuncts = self.conjuncts();
        let are_comparisons = conjuncts
            .iter()
            .all(|part| matches!(part, Compare(..) | Or(_)));
        let is_on_all = self.has(|part| matches!(part, Term::Apply(Function::Each, _)));
        require(are_comparisons && !is_on_all, Why::Reach)?;
        Ok(conjuncts.into_iter().cloned().collect())
    }

    /// The two sides of `(A_i, B_i) ≠ (A_j, B_j)`, column by column.
    pub fn differing_sides(&self) -> Option<[Vec<Term>; 2]> {
        match self {
            Compare(left, Relation::Unequal | Relation::NotIn, right) => {
                Some([left, right].map(|side| side.columns().to_vec()))
            }
            Or(parts) => {
                let [mut lefts, mut rights] = [vec![], vec![]];
                for part in parts {
                    let [left, right] = part.differing_sides()?;
                    lefts.extend(left);
                    rights.extend(right);
                }
                Some([lefts, rights])
            }
            _ => None,
        }
    }

    /// Whether some part of one of its terms is wanted.
    pub fn has(&self, is_wanted: impl Fn(&Term) -> bool) -> bool {
        self.terms().iter().any(|term| term.has(&is_wanted))
    }

    /// Its outermost terms, in reading order.
    pub fn terms(&self) -> Vec<&Term> {
        use Property::{Balanced, Permutation};
        match self {
            Compare(a, _, b) | ReadAs(a, b) | Is(Balanced(b) | Permutation(Some(b)), a) => {
                vec![a, b]
            }
            Is(_, term) | Graph(Some(term), _) => vec![term],
            And(parts) | Or(parts) => parts.iter().flat_map(Self::terms).collect(),
            If(a, b) | Aside(a, b) => [a.terms(), b.terms()].concat(),
            Count(condition, _, bound) => [condition.terms(), vec![bound]].concat(),
            _ => vec![],
        }
    }

    /// The terms of a property or of a claim, neither of which has an `If` or an `Aside` in it.
    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        use Property::{Balanced, Permutation};
        match self {
            Compare(a, _, b) | ReadAs(a, b) | Is(Balanced(b) | Permutation(Some(b)), a) => {
                vec![a, b]
            }
            Is(_, term) | Graph(Some(term), _) => vec![term],
            And(parts) | Or(parts) => parts.iter_mut().flat_map(Self::terms_mut).collect(),
            Count(condition, _, bound) => {
                condition.terms_mut().into_iter().chain([bound]).collect()
            }
            _ => vec![],
        }
    }

    /// The two sides of each `=`, `≠`, `∈` and `∉`. There, a letter may stand for itself.
    pub fn equations_mut(&mut self) -> Vec<(&mut Term, Relation, &mut Term)> {
        match self {
            Compare(left, relation, right) if !relation.is_order() => {
                vec![(left, *relation, right)]
            }
            And(parts) | Or(parts) => parts.iter_mut().flat_map(Self::equations_mut).collect(),
            Count(condition, ..) => condition.equations_mut(),
            _ => vec![],
        }
    }
}

/// Whether a term is written like `(A_1, …, A_N)`.
fn is_sequence(term: &Term) -> bool {
    term.has(Term::is_run) && !term.has(Term::is_sum)
}

/// `(P_1, …, P_N) ≠ (1, …, N)` says that at least one `P_i` is not i.
fn not_identity(array: Term, span: &Term) -> Result<Proposition, Why> {
    match array.subscripts() {
        [row @ Run(_, first, last)] if *span == Span(first.clone(), last.clone()) => {
            let differs = Compare(array.clone(), Relation::Unequal, row.clone());
            Ok(Count(differs.into(), Counted::AtLeast, 1.into()))
        }
        _ => Err(Why::WholeArrays),
    }
}

/// One comparison with all the options, if each alternative gives some for the same term.
fn as_options(alternatives: &[Proposition]) -> Option<Proposition> {
    let subject = *alternatives[0].terms().first()?;
    let mut options = vec![];
    for alternative in alternatives {
        match alternative {
            Compare(own, Relation::Equal | Relation::In, option) if own == subject => {
                options.push(option.clone())
            }
            _ => return None,
        }
    }
    Some(Compare(subject.clone(), Relation::In, Term::list(&options)))
}
