//! Comparisons, joined by "and" and "or".

use super::chain;
use super::term::{Head, Relation, Term};

#[derive(Clone, Debug, PartialEq)]
pub enum Logic {
    /// The relation is never `Greater` or `AtLeast`. After `In` and `NotIn` comes a list.
    Compare(Term, Relation, Term),
    All(Vec<Logic>),
    Any(Vec<Logic>),
}

/// What a property says of each of some subjects.
pub fn about(subjects: &Term, property: &Term) -> Vec<Term> {
    let of = |subject: Term| match subject.arguments(Head::Where) {
        Some([subject, condition]) => {
            Head::If.of([condition.clone(), with_subject(property, subject)])
        }
        _ => with_subject(property, &subject),
    };
    subjects.items().into_iter().map(of).collect()
}

fn with_subject(property: &Term, subject: &Term) -> Term {
    property.replace(&|part| match part.arguments(Head::About) {
        // The inner property has a subject of its own.
        Some([inner, own]) => Some(Head::About.of([with_subject(inner, subject), own.clone()])),
        _ => (*part == Term::Subject).then(|| subject.clone()),
    })
}

impl Logic {
    pub fn of(term: &Term) -> Option<Self> {
        let each = |terms: &[Term]| terms.iter().map(Self::of).collect::<Option<Vec<_>>>();
        match term {
            Term::Chain(sides, relations) => Self::of_chain(sides, relations),
            Term::Apply(Head::Nothing | Head::EachRow | Head::All | Head::Aside, parts) => {
                Some(Self::All(each(parts)?))
            }
            Term::Apply(Head::Any, parts) => Some(Self::any(each(parts)?)),
            Term::Apply(Head::About, parts) => Some(Self::All(each(&about(&parts[0], &parts[1]))?)),
            _ => None,
        }
    }

    fn of_chain(sides: &[Term], relations: &[Relation]) -> Option<Self> {
        let mut links = vec![];
        if sides.contains(&Term::Dots) {
            links = chain::comparisons(sides, relations)?;
        } else {
            for (at, &relation) in relations.iter().enumerate() {
                // In `A_1 = A_N = 0` each equals the last, which may be the only one that is known.
                let equals = relations[at..]
                    .iter()
                    .take_while(|next| **next == Relation::Equal)
                    .count();
                links.push((
                    sides[at].clone(),
                    relation,
                    sides[at + equals.max(1)].clone(),
                ));
            }
        }
        let mut all = vec![];
        for (lefts, relation, rights) in links {
            let is_listed = rights
                .arguments(Head::List)
                .or(rights.arguments(Head::Span))
                .is_some();
            let relation = if relation == Relation::Equal && is_listed {
                Relation::In
            } else {
                relation
            };
            let rights = if matches!(relation, Relation::In | Relation::NotIn) {
                vec![rights]
            } else {
                rights.items()
            };
            for left in lefts.items() {
                for right in &rights {
                    all.push(Self::compare(left.clone(), relation, right.clone())?);
                }
            }
        }
        Some(Self::All(all))
    }

    fn compare(left: Term, relation: Relation, right: Term) -> Option<Self> {
        let in_turn = |a: &[Term], b: &[Term]| {
            (a.len() == b.len()).then(|| {
                a.iter()
                    .zip(b)
                    .map(|(a, b)| Self::Compare(a.clone(), relation, b.clone()))
                    .collect()
            })
        };
        let is_run =
            |side: &Term| side.has(|part| matches!(part, Term::Index(index) if index.is_run()));
        Some(match (&left, relation, &right) {
            // Two arrays differ if they do in some row.
            (_, Relation::Unequal, _)
                if is_run(&left) && is_run(&right) && right.as_index().is_none() =>
            {
                return None;
            }
            (Term::Name(_, row), Relation::Unequal, Term::Apply(Head::Span, ends))
                if is_run(&left) =>
            {
                let [Term::Index(index)] = &row[..] else {
                    return None;
                };
                [index.first.clone()?, index.last.clone()?]
                    .eq(&ends[..])
                    .then_some(())?;
                let differs = Term::Chain([left.clone(), row[0].clone()].into(), vec![relation]);
                Self::Compare(1.into(), Relation::AtMost, Head::Tally.of([differs]))
            }
            (_, Relation::Greater, _) => Self::Compare(right, Relation::Less, left),
            (_, Relation::AtLeast, _) => Self::Compare(right, Relation::AtMost, left),
            (Term::Apply(Head::Tuple, a), Relation::Equal, Term::Apply(Head::Tuple, b)) => {
                Self::All(in_turn(a, b)?)
            }
            (Term::Apply(Head::Tuple, a), Relation::Unequal, Term::Apply(Head::Tuple, b)) => {
                Self::Any(in_turn(a, b)?)
            }
            (_, Relation::In, Term::Apply(Head::Span, ends))
                if !matches!(ends[0], Term::Text(_)) =>
            {
                let [least, most] = [0, 1].map(|end| ends[end].clone());
                Self::All(vec![
                    Self::Compare(least, Relation::AtMost, left.clone()),
                    Self::Compare(left, Relation::AtMost, most),
                ])
            }
            (_, Relation::In | Relation::NotIn, Term::Apply(Head::Set, options)) => {
                Self::Compare(left, relation, Head::List.of(options.clone()))
            }
            // A pair in round brackets is an open interval to some, and a list to others.
            (_, Relation::In | Relation::NotIn, Term::Apply(Head::Tuple, _)) => return None,
            _ => Self::Compare(left, relation, right),
        })
    }

    /// The two sides of "they differ in some column".
    pub fn differing_sides(&self) -> Option<[Vec<&Term>; 2]> {
        match self {
            Self::Compare(left, Relation::Unequal | Relation::NotIn, right) => {
                Some([left.columns(), right.columns()])
            }
            Self::Any(parts) => {
                let sides: Vec<_> = parts
                    .iter()
                    .map(Self::differing_sides)
                    .collect::<Option<_>>()?;
                Some([0, 1].map(|side| sides.iter().flat_map(|pair| pair[side].clone()).collect()))
            }
            _ => None,
        }
    }

    /// `x = 1 or x = 2` is `x ∈ {1, 2}`.
    fn any(alternatives: Vec<Self>) -> Self {
        let alternatives =
            Vec::from_iter(
                alternatives
                    .into_iter()
                    .flat_map(|one| match one.simplified() {
                        Self::Any(several) => several,
                        one => vec![one],
                    }),
            );
        let option = |alternative: &Self| match (alternative, &alternatives[0]) {
            (
                Self::Compare(subject, Relation::Equal | Relation::In, option),
                Self::Compare(first, ..),
            ) if subject == first => Some(option.clone()),
            _ => None,
        };
        match (
            alternatives.iter().map(option).collect::<Option<Vec<_>>>(),
            &alternatives[0],
        ) {
            (Some(options), Self::Compare(subject, ..)) => {
                Self::Compare(subject.clone(), Relation::In, Head::List.of(options))
            }
            _ => Self::Any(alternatives),
        }
    }

    fn simplified(self) -> Self {
        let mut conjuncts = self.conjuncts();
        if conjuncts.len() == 1 {
            conjuncts.remove(0)
        } else {
            Self::All(conjuncts)
        }
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            one => vec![one],
        }
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// The same, with each comparison replaced by what `new` makes of it.
    pub fn map(&self, new: &dyn Fn(&Term, Relation, &Term) -> Self) -> Self {
        match self {
            Self::Compare(left, relation, right) => new(left, *relation, right),
            Self::All(parts) => Self::All(parts.iter().map(|part| part.map(new)).collect()),
            Self::Any(parts) => Self::Any(parts.iter().map(|part| part.map(new)).collect()),
        }
    }
}
