//! What a line claims, in the statement's own names, and how a formula becomes claims.

use super::formula::{Chain, Relation, Term};
use crate::input::expr::Op;

#[derive(Clone)]
pub struct Comparison(pub Term, pub Relation, pub Term);

#[derive(Clone)]
pub enum Says {
    /// At least one of these is true.
    Any(Vec<Comparison>),
    /// It is one of these or, with `letters`, is made of them.
    Choice {
        subject: Term,
        options: Vec<String>,
        letters: bool,
    },
    /// The elements of these arrays all differ. A set is a pair in either order.
    Distinct(Vec<Term>),
    /// With its lowest value, if that is given.
    Permutation(Term, Option<Term>),
    Graph(Property, Option<Term>),
    Prime(Term),
    Places(Term, u32),
    Balanced(Term, Term),
    Symmetric(Term),
    Reachable([char; 2]),
    /// The solution has the second name for the first.
    Alias(Term, Term),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Tree,
    Connected,
    NoLoops,
    NoMultiEdges,
}

#[derive(Clone)]
pub struct Claim {
    pub says: Says,
    pub when: Vec<Comparison>,
}

/// The claims of one sentence, and what they share.
#[derive(Clone, Default)]
pub struct Sentence {
    pub claims: Vec<Claim>,
    pub when: Vec<Comparison>,
    /// An index variable, and its first and last value.
    pub ranges: Vec<(String, Term, Term)>,
    /// It is about the queries of this kind.
    pub kind: Option<i128>,
    /// Its sums are over the test cases.
    pub over_tests: bool,
    /// The names that are index variables.
    pub indices: Vec<String>,
}

/// The name of the only grid, for a sentence that does not give one.
pub const GRID: &str = "▦";

impl Claim {
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = match &self.says {
            Says::Any(comparisons) => comparisons
                .iter()
                .flat_map(|Comparison(a, _, b)| [a, b])
                .collect(),
            Says::Distinct(terms) => terms.iter().collect(),
            Says::Graph(_, ends) => ends.iter().collect(),
            Says::Balanced(subject, times) => vec![subject, times],
            Says::Choice { subject, .. }
            | Says::Permutation(subject, _)
            | Says::Prime(subject)
            | Says::Places(subject, _)
            | Says::Symmetric(subject) => vec![subject],
            Says::Reachable(_) | Says::Alias(..) => vec![],
        };
        terms.extend(self.when.iter().flat_map(|Comparison(a, _, b)| [a, b]));
        terms
    }
}

impl Sentence {
    pub fn say(&mut self, says: Says) {
        self.claims.push(Claim { says, when: vec![] });
    }

    pub fn compare(&mut self, left: Term, relation: Relation, right: Term) {
        let comparison = Comparison(left, relation, right);
        let says = self.between_rows(std::slice::from_ref(&comparison));
        self.say(says.unwrap_or(Says::Any(vec![comparison])));
    }

    /// Each claim, with all the conditions on it.
    pub fn conditional_claims(&self) -> impl Iterator<Item = Claim> {
        self.claims.iter().map(|claim| Claim {
            says: claim.says.clone(),
            when: [&self.when[..], &claim.when].concat(),
        })
    }

    pub fn is_index(&self, name: &str) -> bool {
        name == "ι" || self.indices.iter().any(|index| index == name)
    }

    fn is_on_indices(&self, chain: &Chain) -> bool {
        let is_index = |term: &Term| {
            !term.names().is_empty() && term.names().iter().all(|(name, _)| self.is_index(name))
        };
        let terms = || chain.lists.iter().flatten();
        terms().any(is_index)
            && terms()
                .flat_map(Term::names)
                .all(|(name, subscripts)| subscripts.is_empty() || self.is_index(name))
    }

    /// Takes in chains that say when the sentence applies.
    pub fn assume(&mut self, chains: &[Chain]) -> Option<()> {
        for chain in chains {
            let conditions = self.conditions(chain)?;
            self.when.extend(conditions);
        }
        Some(())
    }

    /// Notes a range of indices, and returns any other comparisons.
    fn conditions(&mut self, chain: &Chain) -> Option<Vec<Comparison>> {
        if !self.is_on_indices(chain) {
            return if chain.alternative {
                None
            } else {
                Some(comparisons(chain))
            };
        }
        let (indices, from, to) = match (&chain.lists[..], &chain.relations[..]) {
            ([from, indices, to], [Relation::Le, Relation::Le]) => {
                (indices, from[0].clone(), to[0].clone())
            }
            ([from, indices, to], [Relation::Le, Relation::Lt]) => (
                indices,
                from[0].clone(),
                to[0].clone().op(Op::Sub, Term::int(1)),
            ),
            ([indices, values], [Relation::Eq]) if values.len() > 1 => {
                (indices, values[0].clone(), values.last()?.clone())
            }
            _ => {
                let is_index =
                    |term: &Term| term.names().iter().any(|(name, _)| self.is_index(name));
                let mut comparisons = comparisons(chain);
                comparisons.retain(|Comparison(a, _, b)| {
                    chain.lists.len() == 2 || (is_index(a) && is_index(b))
                });
                return Some(comparisons);
            }
        };
        let ranges = indices
            .iter()
            .filter_map(|index| Some((index.as_literal()?, from.clone(), to.clone())));
        self.ranges.extend(ranges);
        Some(vec![])
    }

    /// Takes in a formula.
    pub fn assert(&mut self, chains: &[Chain]) -> Option<()> {
        // The claims of the last chain that made any begin here.
        let mut last = self.claims.len();
        for (index, chain) in chains.iter().enumerate() {
            if self.is_on_indices(chain) {
                let conditions = self.conditions(chain)?;
                match &mut self.claims[last..] {
                    claims @ [_, ..] if chain.aside => claims
                        .iter_mut()
                        .for_each(|claim| claim.when.extend(conditions.clone())),
                    _ => self.when.extend(conditions),
                }
            } else if !chain.alternative {
                last = self.claims.len();
                let others = chains[index + 1..]
                    .iter()
                    .take_while(|other| other.alternative);
                let any: Vec<_> = [chain].into_iter().chain(others).map(comparisons).collect();
                match any.len() {
                    1 => self.chain(chain)?,
                    count if any.iter().all(|one| one.len() == 1) && count > 1 => {
                        self.say(self.alternatives(any.concat()))
                    }
                    _ => return None,
                }
            }
        }
        Some(())
    }

    fn alternatives(&self, any: Vec<Comparison>) -> Says {
        let option = |Comparison(subject, relation, value): &Comparison| {
            (*subject == any[0].0 && *relation == Relation::Eq).then(|| value.as_literal())?
        };
        match any.iter().map(option).collect() {
            Some(options) => Says::Choice {
                subject: any[0].0.clone(),
                options,
                letters: false,
            },
            None => self.between_rows(&any).unwrap_or(Says::Any(any)),
        }
    }

    fn chain(&mut self, chain: &Chain) -> Option<()> {
        let options = match (&chain.lists[..], &chain.relations[..]) {
            (_, []) => return None,
            ([_, values], [Relation::Eq]) if values.len() > 1 => values.iter().collect(),
            ([_, set], [Relation::In]) => set.first()?.children(),
            _ => {
                for Comparison(left, relation, right) in comparisons(chain) {
                    self.compare(left, relation, right);
                }
                return Some(());
            }
        };
        for subject in chain.lists[0].iter().cloned() {
            let is_interval = matches!(&chain.lists[1][0], Term::Tuple(ends) if ends.len() == 2);
            if is_interval || options.contains(&&Term::Dots) {
                self.compare(options[0].clone(), Relation::Le, subject.clone());
                self.compare(subject, Relation::Le, (*options.last()?).clone());
            } else {
                let options = options
                    .iter()
                    .map(|option| option.as_literal())
                    .collect::<Option<_>>()?;
                self.say(Says::Choice {
                    subject,
                    options,
                    letters: false,
                });
            }
        }
        Some(())
    }

    /// What it means that one of these holds between the rows i and j, if they are such.
    fn between_rows(&self, any: &[Comparison]) -> Option<Says> {
        let columns = |term: &Term| {
            if let Term::Tuple(parts) | Term::Set(parts) = term {
                parts.clone()
            } else {
                vec![term.clone()]
            }
        };
        let left: Vec<_> = any
            .iter()
            .flat_map(|comparison| columns(&comparison.0))
            .collect();
        let mut right: Vec<_> = any
            .iter()
            .flat_map(|comparison| columns(&comparison.2))
            .collect();
        let base = |term: &Term| term.names().first().map(|(name, _)| (*name).to_owned());
        let swapped = left.len() == 2 && base(&left[0]) != base(&right[0]);
        if swapped {
            right.reverse();
        }
        let mut key = vec![];
        for (left, right) in left.iter().zip(&right) {
            let (Term::Name(name, ours), Term::Name(other, theirs)) = (left, right) else {
                return None;
            };
            let is_index =
                |subscript: &Term| matches!(subscript, Term::Name(name, _) if self.is_index(name));
            if name != other
                || ours == theirs
                || ours.len() != theirs.len()
                || !ours.iter().chain(theirs).all(is_index)
            {
                return None;
            }
            if ours.iter().rev().eq(theirs) {
                return (any[0].1 == Relation::Eq).then(|| Says::Symmetric(left.clone()));
            }
            let subscripts = ours.iter().zip(theirs).map(|(a, b)| {
                if a == b {
                    a.clone()
                } else {
                    Term::fresh_index()
                }
            });
            key.push(Term::Name(name.clone(), subscripts.collect()));
        }
        if let [
            Comparison(row, order @ (Relation::Lt | Relation::Le | Relation::Gt | Relation::Ge), _),
        ] = any
        {
            return Some(Says::Any(vec![sorted(row, *order)]));
        }
        let unordered = swapped || matches!(any[0].0, Term::Set(_));
        let key = if unordered {
            Term::Set(key)
        } else {
            Term::Tuple(key)
        };
        any.iter()
            .all(|comparison| comparison.1 == Relation::Ne)
            .then(|| Says::Distinct(vec![key]))
    }
}

/// That each element stands in `order` to the next.
pub fn sorted(element: &Term, order: Relation) -> Comparison {
    let at = |index: Term| match element {
        Term::Name(name, subscripts) if subscripts.is_empty() => {
            Term::Name(name.clone(), vec![index])
        }
        _ => element.general(&index),
    };
    Comparison(
        at(Term::fresh_index()),
        order,
        at(Term::fresh_index().op(Op::Add, Term::int(1))),
    )
}

/// Each comparison between neighbours in a chain.
fn comparisons(chain: &Chain) -> Vec<Comparison> {
    let dots = chain.lists.iter().position(|list| list == &[Term::Dots]);
    let mut comparisons = vec![];
    for (at, (pair, &relation)) in chain.lists.windows(2).zip(&chain.relations).enumerate() {
        for (left, right) in pair[0]
            .iter()
            .flat_map(|left| pair[1].iter().map(move |right| (left, right)))
        {
            let Some(dots) = dots else {
                comparisons.push(Comparison(left.clone(), relation, right.clone()));
                continue;
            };
            // In `1 ≤ x_1 < x_2 < … < x_N ≤ C`, the terms before the dots give the pattern.
            let row = |term: &Term| {
                term.names()
                    .first()
                    .and_then(|(_, subscripts)| subscripts.last().cloned())
            };
            let index = Term::fresh_index();
            comparisons.push(match (row(left), row(right)) {
                (Some(_), None)
                    if *right == Term::Dots
                        && chain.lists[..dots]
                            .iter()
                            .filter(|list| row(&list[0]).is_some())
                            .count()
                            == 1 =>
                {
                    sorted(left, relation)
                }
                _ if *left == Term::Dots || *right == Term::Dots => continue,
                (Some(a), Some(b)) if at < dots && a != b => Comparison(
                    left.general(&index),
                    relation,
                    right.general(&index.clone().op(Op::Add, Term::int(1))),
                ),
                (Some(_), Some(_)) if at > dots => continue,
                _ => Comparison(left.general(&index), relation, right.general(&index)),
            });
        }
    }
    comparisons
}
