//! Tries the readings of a claim, and takes the one that the samples do not refute.

use super::binder::Binder;
use super::names::{Key, Names, names_in};
use crate::input::constraints::read::{Claim, Head, Logic, Name, Relation, Statement, Term};
use crate::input::rule::{Domains, Rule, obeys, places};
use crate::input::shape::{Expr, FieldId, FieldType, Input, Op};

/// A claim whose names can be combined in more ways than this is not read.
const MAX_INSTANCES: usize = 64;
/// So many sizes are tried as the number of a graph's vertices.
const MAX_SIZES: usize = 6;
/// No query has more kinds than this.
const MAX_KINDS: i128 = 100;

/// What a reading is held against.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub samples: &'a [&'a Input],
    /// What the other rules allow. Until that is known, graphs are left out.
    pub domains: Option<&'a Domains>,
}

#[derive(Debug)]
pub enum Failure {
    Unknown(Key),
    Inexpressible,
    /// By the sample at this place, as these rules.
    Refuted(usize, Vec<Rule>),
}

/// A name as it is written, one of its fields, and the number of subscripts that it keeps.
type Meaning<'t> = (&'t Term, FieldId, usize);

impl Names<'_> {
    pub fn bind_all(&self, claims: &[Claim], evidence: Evidence) -> Result<Vec<Rule>, Failure> {
        let mut rules = vec![];
        for claim in claims {
            rules.extend(self.bind(claim, evidence)?);
        }
        Ok(rules)
    }

    pub fn bind(&self, claim: &Claim, evidence: Evidence) -> Result<Vec<Rule>, Failure> {
        let claim = &self.with_literals(claim);
        // Where some kind is 0, "the first kind" may be that or 1.
        let is_ordinal = |pair: &[&Term]| {
            pair[0].is_kind()
                && pair[1]
                    .items()
                    .iter()
                    .all(|kind| matches!(kind, Term::Number(..)))
        };
        if self.has_kind_zero && claim.terms().windows(2).any(is_ordinal) {
            return Err(Failure::Inexpressible);
        }
        let instances = match &claim.statement {
            Statement::Property(Head::Alias, _) => return Ok(vec![]),
            Statement::Property(Head::Graph, _) if evidence.domains.is_none() => return Ok(vec![]),
            Statement::Property(Head::Integer, _) => {
                let decimals = self.whole_decimals(claim).into_iter();
                let rules = decimals.filter_map(|field| places(field, 0));
                return self.verified(rules.collect(), evidence);
            }
            _ => self.instances(claim)?,
        };
        let results = instances
            .iter()
            .filter_map(|meanings| self.first_reading(claim, meanings, evidence));
        let results = Vec::from_iter(results);
        let is_one_of_several = names_in(claim)
            .iter()
            .any(|name| matches!(name, Term::Name(Name::Array | Name::Word | Name::Grid, _)));
        if is_one_of_several && results.len() > 1 {
            let survivors = Vec::from_iter(results.into_iter().flatten());
            return <[_; 1]>::try_from(survivors)
                .map(|[only]| only)
                .map_err(|_| Failure::Inexpressible);
        }
        if results.is_empty() {
            return Err(Failure::Inexpressible);
        }
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The fields that the solution reads as decimals, and that a claim says are integers.
    pub fn whole_decimals(&self, claim: &Claim) -> Vec<FieldId> {
        let Statement::Property(Head::Integer, subjects) = &claim.statement else {
            return vec![];
        };
        let mut fields = match &subjects[0] {
            Term::Name(Name::Written(name), subscripts) => {
                self.fields(&self.key(name, subscripts, &claim.kinds()).0)
            }
            Term::Apply(Head::Nothing, _) => self.shape.tokens().collect(),
            _ => vec![],
        };
        fields.retain(|&field| self.shape[field].kind == FieldType::Decimal);
        fields
    }

    fn verified(&self, rules: Vec<Rule>, evidence: Evidence) -> Result<Vec<Rule>, Failure> {
        match evidence
            .samples
            .iter()
            .position(|sample| !rules.is_empty() && !obeys(self.shape, &rules, sample))
        {
            Some(sample) => Err(Failure::Refuted(sample, rules)),
            None => Ok(rules),
        }
    }

    fn fields_of<'t>(&self, term: &'t Term, claim: &Claim) -> Result<Vec<Meaning<'t>>, Failure> {
        let (fields, kept) = match term {
            Term::Name(Name::Written(name), subscripts) => {
                let (key, kept) = self.key(name, subscripts, &claim.kinds());
                // A claim on all columns together, such as on their sum, is none on each.
                let is_summed = claim.terms().iter().any(|term| {
                    term.has(|part| matches!(part, Term::Apply(Head::Sum | Head::Total, _)))
                });
                if key.name.ends_with('.')
                    && (is_summed || !matches!(claim.statement, Statement::Holds(_)))
                {
                    return Err(Failure::Inexpressible);
                }
                let fields = Some(self.fields(&key)).filter(|fields| !fields.is_empty());
                (fields.ok_or(Failure::Unknown(key))?, kept)
            }
            Term::Name(name, subscripts) => (self.unnamed(name), &subscripts[..]),
            _ => (vec![], &[][..]),
        };
        // The index of `A_i` may run over a1, a2 and a3.
        let is_family = fields.len() > 1
            && fields
                .iter()
                .all(|&field| self.shape.nest(field).is_empty() && !self.shape.is_word(field));
        let absorbed = usize::from(is_family && matches!(kept, [Term::Index(_)]));
        Ok(fields
            .into_iter()
            .map(|field| (term, field, kept.len() - absorbed))
            .collect())
    }

    /// Each way to give every name one of its fields. Several have a name if they are read in
    /// different branches.
    fn instances<'t>(&self, claim: &'t Claim) -> Result<Vec<Vec<Meaning<'t>>>, Failure> {
        let mut instances: Vec<Vec<Meaning>> = vec![vec![]];
        let mut parts_of_names: Vec<&Term> = vec![];
        for term in names_in(claim) {
            if parts_of_names.contains(&term) {
                continue;
            }
            let meanings = self.fields_of(term, claim)?;
            parts_of_names.extend(
                term.children()
                    .iter()
                    .filter(|_| meanings.iter().any(|&(.., kept)| kept == 0)),
            );
            let is_namesake = |other: &Term| {
                other.with_children([]) == term.with_children([])
                    && other.children().is_empty() == term.children().is_empty()
            };
            let mut longer = vec![];
            for instance in &instances {
                let earlier = instance.iter().find(|&&(other, field, _)| {
                    is_namesake(other) && meanings.iter().any(|meaning| meaning.1 == field)
                });
                let fitting = meanings
                    .iter()
                    .filter(|meaning| earlier.is_none_or(|earlier| earlier.1 == meaning.1));
                longer.extend(fitting.map(|&meaning| [&instance[..], &[meaning]].concat()));
            }
            instances = Some(longer)
                .filter(|longer| longer.len() <= MAX_INSTANCES)
                .ok_or(Failure::Inexpressible)?;
        }
        Ok(instances)
    }

    /// A name that is compared with a letter or a word, and is none itself, stands for itself.
    fn with_literals(&self, claim: &Claim) -> Claim {
        let is_text = |term: &Term| {
            let name = term
                .parts()
                .into_iter()
                .find(|part| matches!(part, Term::Name(..)));
            let fields = name
                .and_then(|name| self.fields_of(name, claim).ok())
                .unwrap_or_default();
            let is_element = matches!(
                term,
                Term::Name(..) | Term::Apply(Head::Each | Head::Letter, _)
            );
            is_element
                && fields.iter().any(|&(_, field, _)| {
                    matches!(
                        self.shape[field].kind,
                        FieldType::Letter | FieldType::Word { .. }
                    )
                })
        };
        claim.map(&|left, relation, right| {
            let literal = |part: &Term| {
                let name = part
                    .bare_name()
                    .filter(|name| name.len() == 1 || name.contains(char::is_uppercase))?;
                let is_other_word =
                    is_text(part) && left.bare_name().is_some() && relation != Relation::In;
                (!is_other_word).then(|| Term::Text(name.to_owned()))
            };
            let options = Vec::from_iter(
                right
                    .items()
                    .iter()
                    .map(|option| literal(option).unwrap_or(option.clone())),
            );
            match &options[..] {
                _ if relation.is_order() || !is_text(left) => {
                    Logic::Compare(left.clone(), relation, right.clone())
                }
                [only] => Logic::Compare(left.clone(), relation, only.clone()),
                _ => Logic::Compare(left.clone(), relation, Head::List.of(options)),
            }
        })
    }

    /// There is none if this instance cannot be expressed.
    fn first_reading(
        &self,
        claim: &Claim,
        meanings: &[Meaning],
        evidence: Evidence,
    ) -> Option<Result<Vec<Rule>, Failure>> {
        let read = |(size_choice, is_second_reading)| {
            let mut binder = Binder {
                names: self,
                meanings,
                is_second_reading,
                size_choice,
                variables: vec![],
                anchor: None,
                pinned: vec![],
            };
            let rules = binder
                .rules(claim, evidence.domains)
                .filter(|rules| !rules.iter().any(|rule| self.misreads_kind(rule)))?;
            Some(self.verified(rules, evidence))
        };
        let sizes = 0..if claim.is_on_graph() { MAX_SIZES } else { 1 };
        let mut readings = sizes.flat_map(|size| [(size, false), (size, true)]);
        match read(readings.next()?)? {
            Err(refutation) => Some(
                readings
                    .find_map(|reading| read(reading)?.ok())
                    .ok_or(refutation),
            ),
            rules => Some(rules),
        }
    }

    /// Whether a rule lets the kind of a query be as large as only a value is.
    fn misreads_kind(&self, rule: &Rule) -> bool {
        let (Rule::Formula(formula), Some(kind)) =
            (rule, self.kind.filter(|&kind| self.shape.is_tag(kind)))
        else {
            return false;
        };
        let Some((left, Expr::Const(most))) = formula.holds.sides(Op::Le) else {
            return false;
        };
        *left == Expr::Field(kind) && *most > MAX_KINDS
    }
}

impl Binder<'_> {
    fn rules(&mut self, claim: &Claim, domains: Option<&Domains>) -> Option<Vec<Rule>> {
        let conditions = Vec::from_iter(
            claim
                .conditions
                .iter()
                .filter(|condition| !self.is_needless(condition, claim))
                .cloned(),
        );
        match (&claim.statement, &conditions[..]) {
            (Statement::Holds(logic), _) => self
                .between_rows(logic, &conditions)
                .or_else(|| self.holds(logic, &conditions)),
            (
                Statement::Tally {
                    logic,
                    relation,
                    bound,
                    modulus,
                },
                [],
            ) => self.tally(logic, *relation, bound, *modulus),
            (Statement::Property(Head::Graph, parts), []) => {
                self.graph(&parts[0], &parts[1], domains?)
            }
            (Statement::Property(Head::DistinctPoints, _), []) => self.distinct_points(),
            (Statement::Property(head, arguments), []) => self.property(*head, arguments),
            _ => None,
        }
    }

    /// A condition on the kind of a query adds nothing where the claim is about no query's value,
    /// or about one that only those kinds have.
    fn is_needless(&self, condition: &Logic, claim: &Claim) -> bool {
        let (Some(_), Some(kind)) = (condition.as_kinds(), self.names.kind) else {
            return false;
        };
        let shape = self.shape();
        let named = self.meanings.iter().filter(|(name, ..)| !name.is_kind());
        let in_query = Vec::from_iter(
            named
                .map(|&(_, field, _)| field)
                .filter(|&field| shape.sees(field, kind)),
        );
        let others = Vec::from_iter((0..10).filter(|other| !claim.kinds().contains(other)));
        in_query.is_empty()
            || in_query
                .iter()
                .any(|&field| !self.names.is_read_for(field, &others))
    }
}
