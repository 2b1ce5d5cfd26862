//! Lowers one claim: tries each field that its names may be, and holds the rules against the samples.

use super::binder::{Binder, Convention, Place, Referent};
use super::names::{Key, Names};
use crate::input::constraints::read::{
    Claim, Function, Property, Proposition, Relation, Term, Unnamed,
};
use crate::input::constraints::why::{Why, require};
use crate::input::observed::Observed;
use crate::input::roles::{MAX_KINDS, Roles};
use crate::input::rule::{Example, Plan, Rule, obeys, places};
use crate::input::shape::{Expr, Int, Op};
use Proposition::{AllIntegers, Compare, Count, DistinctPoints, Graph, Is, Or, ReadAs};

/// A claim whose names can be given fields in more ways than this is refused.
const MAX_COMBINATIONS: usize = 64;
/// A bound above this is meant for a value, and not for the kind of a query.
const LARGEST_KIND: Int = 100;

/// What the rules of a claim are held against.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub samples: &'a [&'a Example],
    pub observed: &'a Observed,
    /// The plan of the other claims, and the roles under it. Until those are known, a claim that
    /// needs them gives no rules.
    pub others: Option<(&'a Plan, &'a Roles)>,
}

/// Why a claim gives no rules.
#[derive(Debug)]
pub enum Refusal {
    /// No field has been found for this name.
    Unknown(Key),
    /// The sample of this name breaks these rules.
    Refuted(String, Vec<Rule>),
    Because(Why),
}

type Lowered = Result<Vec<Rule>, Refusal>;

impl From<Why> for Refusal {
    fn from(why: Why) -> Self {
        Self::Because(why)
    }
}

impl Names<'_> {
    pub fn lower(&self, claim: &Claim, evidence: Evidence) -> Lowered {
        match claim.body {
            ReadAs(_, ref theirs) => {
                let keys = theirs
                    .parts()
                    .into_iter()
                    .filter_map(|part| self.key(part, &claim.kinds()));
                return match keys.take(1).find(|(key, _)| self.by_name(key).is_empty()) {
                    Some((key, _)) => Err(Why::Unmatched {
                        name: key.to_string(),
                        aliases: vec![],
                    }
                    .into()),
                    None => Ok(vec![]),
                };
            }
            AllIntegers | Is(Property::Integer, _) => {
                let decimals = self.whole_decimals(claim).into_iter();
                return self.verified(
                    decimals.filter_map(|field| places(field, 0)).collect(),
                    evidence,
                );
            }
            _ => {}
        }
        let claim = &self.with_literals(claim.clone(), evidence)?;
        let mut misfit = Why::Unnamed;
        let mut results = vec![];
        for referents in self.combinations(claim)? {
            // `x ≤ y` fits only those fields of the two names that are read in the same branch.
            match self.first_reading(claim, &referents, evidence) {
                Err(Refusal::Because(why)) => misfit = why,
                result => results.push(result),
            }
        }
        require(!results.is_empty(), misfit)?;
        // Of several strings, "the string" is the only one that the samples allow.
        let is_one = |part: &&Term| {
            matches!(
                part,
                Term::Unnamed(Unnamed::Array | Unnamed::Word | Unnamed::Grid)
            )
        };
        if results.len() > 1 && claim.parts().iter().any(is_one) {
            results.retain(Result::is_ok);
            require(results.len() == 1, Why::Unnamed)?;
        }
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn verified(&self, rules: Vec<Rule>, evidence: Evidence) -> Lowered {
        for sample in evidence.samples {
            if !rules.is_empty() && !obeys(self.shape, &rules, &sample.input) {
                return Err(Refusal::Refuted(sample.name.clone(), rules));
            }
        }
        Ok(rules)
    }

    /// The fields that one of a claim's names may be.
    fn referents<'t>(&self, term: &'t Term, claim: &Claim) -> Result<Vec<Referent<'t>>, Refusal> {
        let (fields, mut rows) = match (term, self.key(term, &claim.kinds())) {
            (_, Some((key, rows))) => {
                // A bound on `P_{i,j}` is one on each column of the tuple. A sum of them all is not.
                let is_on_each =
                    matches!(claim.body, Compare(..) | Or(_)) && !claim.body.has(Term::is_sum);
                require(!key.is_tuple || is_on_each, Why::Table)?;
                let fields = self.fields(&key);
                if fields.is_empty() {
                    return Err(Refusal::Unknown(key));
                }
                (fields, rows)
            }
            (Term::Unnamed(what), _) => (self.unnamed(*what), &[][..]),
            _ => return Ok(vec![]),
        };
        // The index of `A_i` may run over the variables `a1`, `a2` and `a3`, and then picks no row.
        let are_numbers = fields
            .iter()
            .all(|&field| self.shape.nest(field).is_empty() && !self.shape.is_word(field));
        if fields.len() > 1 && are_numbers && matches!(rows, [Term::Index(_)]) {
            rows = &[];
        }
        let subscripts = rows.len();
        Ok(fields
            .into_iter()
            .map(|field| Referent {
                term,
                field,
                subscripts,
            })
            .collect())
    }

    /// Each way to give every name of a claim one of its fields.
    fn combinations<'t>(&self, claim: &'t Claim) -> Result<Vec<Vec<Referent<'t>>>, Refusal> {
        let mut combinations: Vec<Vec<Referent>> = vec![vec![]];
        for term in self.names_in(claim) {
            let referents = self.referents(term, claim)?;
            // In `A_i < A_{i+1}` both have to be the same one of the fields that are called `a`.
            let is_namesake = |other: &&Referent| {
                let is_alike = other.term == term
                    || (term.is_element()
                        && other.term.is_element()
                        && other.term.name() == term.name());
                is_alike && referents.iter().any(|own| own.field == other.field)
            };
            let mut longer = vec![];
            for combination in &combinations {
                let earlier = combination.iter().find(is_namesake);
                for &referent in &referents {
                    if earlier.is_none_or(|earlier| earlier.field == referent.field) {
                        longer.push([&combination[..], &[referent]].concat());
                    }
                }
            }
            require(longer.len() <= MAX_COMBINATIONS, Why::TooLong)?;
            combinations = longer;
        }
        Ok(combinations)
    }

    /// Whether a term is a word or a letter of the input.
    fn is_text(&self, term: &Term, claim: &Claim) -> bool {
        match term {
            Term::Apply(Function::Each, whole) | Term::Letter(whole, _) => {
                self.is_text(whole, claim)
            }
            _ => {
                let referents = self.referents(term, claim).unwrap_or_default();
                referents
                    .iter()
                    .any(|referent| self.shape.is_text(referent.field))
            }
        }
    }

    /// The claim, with the `o` of `S_i = o` standing for itself.
    fn with_literals(&self, mut claim: Claim, evidence: Evidence) -> Result<Claim, Why> {
        let written = claim.clone();
        for (left, relation, right) in claim.equations_mut() {
            // An ordinal such as "first" gives a number, and "type 1" gives a text.
            let is_ordinal = left.is_kind()
                && right
                    .items()
                    .iter()
                    .all(|kind| matches!(kind, Term::Number { .. }));
            if is_ordinal && let Some(kind) = self.kind {
                require(!evidence.observed.values(kind).contains(&0), Why::Ordinal)?;
            }
            if !self.is_text(left, &written) {
                continue;
            }
            // In `S ≠ T`, the T is the other word.
            let compares_words = left.bare_name().is_some() && relation != Relation::In;
            let mut options = right.items().to_vec();
            for option in &mut options {
                if let Some(name) = option.bare_name()
                    && (name.len() == 1 || name.contains(char::is_uppercase))
                    && !(compares_words && self.is_text(option, &written))
                {
                    *option = Term::Text(name.to_owned());
                }
            }
            *right = Term::list(&options);
        }
        Ok(claim)
    }

    /// The rules of the first reading that the samples allow. If there is none, the usual reading
    /// is the one that is reported.
    fn first_reading(&self, claim: &Claim, referents: &[Referent], evidence: Evidence) -> Lowered {
        use Convention::{Directed, LabelsFromZero, RowsFromTwo, Usual};
        let mut refutation = None;
        for convention in [Usual, RowsFromTwo, LabelsFromZero, Directed] {
            let binder = Binder {
                shape: self.shape,
                names: self,
                others: evidence.others,
                claim,
                referents,
                convention,
                place: Place::default(),
            };
            let readings = match binder.readings() {
                Err(why) if convention == Usual => return Err(why.into()),
                readings => readings.unwrap_or_default(),
            };
            for rules in readings {
                require(
                    !rules.iter().any(|rule| self.misreads_kind(rule)),
                    Why::Mistyped,
                )?;
                match self.verified(rules, evidence) {
                    Err(refuted) => refutation.get_or_insert(refuted),
                    lowered => return lowered,
                };
            }
        }
        Err(refutation.unwrap_or(Why::NoEdges.into()))
    }

    /// Whether a rule such as `t ≤ 10^9` bounds the kind of a query as only a value would be.
    fn misreads_kind(&self, rule: &Rule) -> bool {
        let Rule::Formula(formula) = rule else {
            return false;
        };
        match formula.holds.sides(Op::Le) {
            Some((&Expr::Field(field), &Expr::Const(most))) => {
                most > LARGEST_KIND && Some(field) == self.kind && self.shape.is_branched_on(field)
            }
            _ => false,
        }
    }
}

impl Binder<'_> {
    /// The rules that the claim may mean, the likeliest first. Only a graph has several readings.
    fn readings(&self) -> Result<Vec<Vec<Rule>>, Why> {
        let body = &self.claim.body;
        let mut when = Vec::from_iter(&self.claim.when);
        if self.is_kind_implied() {
            when.retain(|condition| !matches!(condition, Compare(left, ..) if left.is_kind()));
        }
        let rules = match body {
            Compare(..) | Or(_) => match self.between_rows(body, &when) {
                Some(rules) => rules,
                None => self.holds(body, &when)?,
            },
            _ if !when.is_empty() => return Err(Why::SomeRows),
            Graph(ends, qualities) => return self.graph(ends.as_ref(), qualities),
            Count(condition, counted, bound) => vec![self.count(condition, *counted, bound)?],
            DistinctPoints => vec![self.distinct_points()?],
            Is(property, subject) => self.property(property, subject)?,
            _ => vec![],
        };
        Ok(vec![rules])
    }

    /// "For queries of type 1" adds nothing to a claim on `N`, which is in no query, or to one on a
    /// value that the solution reads for that kind alone.
    fn is_kind_implied(&self) -> bool {
        let kinds = self.claim.kinds();
        let other_kinds =
            Vec::from_iter((0..=MAX_KINDS as Int).filter(|kind| !kinds.contains(kind)));
        let mut operands = self.referents.to_vec();
        operands
            .retain(|referent| !referent.term.is_kind() && self.names.is_in_query(referent.field));
        operands.is_empty()
            || operands
                .iter()
                .any(|operand| !self.names.is_read_for(operand.field, &other_kinds))
    }
}
