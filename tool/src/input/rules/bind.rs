//! Turns a claim in the statement's names into facts about the solution's fields.
//!
//! A claim may have several readings: an array may be numbered from 0, 1 or 2, and "the
//! graph" may be any pair of columns. The samples choose among them.

use super::claim::{Claim, Comparison, GRID, Property, Says, Sentence};
use super::fact::{Distinct, Fact, Graph};
use super::formula::{Relation, Term};
use super::indices::Binder;
use super::names::Names;
use crate::input::expr::{Expr, Int, Op, PLACES, letters};
use crate::input::shape::{FieldId, Kind, RepeatId, Shape};

/// Facts that hold together.
pub type Reading = Vec<Fact>;

/// Bounds the work when several fields share a name.
const MAX_COMBINATIONS: usize = 64;

/// The readings of a claim, likeliest first: once for each set of fields that it is about.
pub fn readings(names: &Names, sentence: &Sentence, claim: &Claim) -> Vec<Vec<Reading>> {
    let mut combinations = vec![vec![]];
    let mut used = vec![];
    for (name, subscripts) in claim.terms().into_iter().flat_map(Term::names) {
        let (fields, _) = names.resolve(name, subscripts);
        if fields.len() > 1 && !used.contains(&fields) {
            let extend = |chosen: &Vec<FieldId>| {
                fields
                    .iter()
                    .map(|&field| [&chosen[..], &[field]].concat())
                    .collect::<Vec<_>>()
            };
            combinations = combinations
                .iter()
                .flat_map(extend)
                .take(MAX_COMBINATIONS)
                .collect();
            used.push(fields);
        }
    }
    let bind = |chosen: &Vec<FieldId>| {
        Context {
            names,
            sentence,
            chosen,
        }
        .readings(claim)
        .unwrap_or_default()
    };
    combinations
        .iter()
        .map(bind)
        .filter(|readings| !readings.is_empty())
        .collect()
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub names: &'a Names<'a>,
    pub sentence: &'a Sentence,
    /// Which is meant of the fields that share a name.
    chosen: &'a [FieldId],
}

impl<'a> Context<'a> {
    pub fn shape(self) -> &'a Shape {
        self.names.shape
    }

    /// The field that a name means, and its subscripts. A word is given by its length.
    pub fn field(self, term: &Term) -> Option<(FieldId, &[Term])> {
        let Term::Name(name, subscripts) = term else {
            return None;
        };
        if subscripts.is_empty() && self.sentence.is_index(name) {
            return None;
        }
        let (fields, kept) = self.names.resolve(name, subscripts);
        let field = fields
            .iter()
            .find(|field| fields.len() == 1 || self.chosen.contains(field))?;
        Some((*field, &subscripts[..kept]))
    }

    /// The same, where a word with one subscript more than it has dimensions is a letter.
    pub fn element(self, term: &Term) -> Option<(FieldId, &[Term])> {
        let (field, subscripts) = self.field(term)?;
        let is_letter = self.shape().fields[field].kind == Kind::Length
            && subscripts.len() > self.shape().dimensions(field).len();
        Some((field + usize::from(is_letter), subscripts))
    }

    /// The field of a word's letters, or else the field itself.
    pub fn letters(self, term: &Term) -> Option<FieldId> {
        let (field, _) = self.field(term)?;
        Some(field + usize::from(self.shape().fields[field].kind == Kind::Length))
    }

    /// The repeat that a statement about all of `field` ranges over, given its subscripts.
    pub fn over(self, field: FieldId, subscripts: &[Term]) -> Option<RepeatId> {
        let nest = self.shape().nest(field);
        let varying = match subscripts
            .iter()
            .position(|subscript| *subscript == Term::fresh_index())
        {
            Some(at) => subscripts.len() - at,
            None if subscripts.is_empty() => self.shape().dimensions(field).len().max(1),
            None => subscripts.len(),
        };
        nest.get(nest.len().saturating_sub(varying)).copied()
    }

    fn readings(self, claim: &Claim) -> Option<Vec<Reading>> {
        let shape = self.shape();
        let on_indices = |Comparison(a, _, b): &Comparison| {
            [a, b]
                .into_iter()
                .flat_map(Term::names)
                .any(|(name, _)| self.sentence.is_index(name) && name != "ι")
                && !a
                    .names()
                    .iter()
                    .any(|(name, rows)| !rows.is_empty() && !self.sentence.is_index(name))
        };
        let is_conditional = self.sentence.kind.is_some() || !claim.when.iter().all(on_indices);
        let one = |fact| Some(vec![vec![fact]]);
        match &claim.says {
            Says::Any(any) => self.comparisons(any, &claim.when),
            Says::Choice {
                subject, options, ..
            } if is_conditional => {
                let any = options.iter().map(|option| {
                    Comparison(
                        subject.clone(),
                        Relation::Eq,
                        option
                            .parse()
                            .map_or(Term::Quoted(option.clone()), Term::int),
                    )
                });
                self.comparisons(&Vec::from_iter(any), &claim.when)
            }
            _ if is_conditional => None,
            Says::Choice {
                subject,
                options,
                letters,
            } => self.choice(subject, options, *letters),
            Says::Distinct(pool) => one(Fact::Distinct(self.distinct(pool)?)),
            Says::Permutation(subject, lowest) => {
                let (field, subscripts) = self
                    .field(subject)
                    .filter(|(field, _)| shape.fields[*field].kind == Kind::Integer)?;
                let (distinct, over) = (
                    self.distinct(std::slice::from_ref(subject))?,
                    self.over(field, subscripts)?,
                );
                let counts = shape
                    .nest(field)
                    .into_iter()
                    .filter(|&repeat| repeat >= over)
                    .map(|repeat| shape.repeats[repeat].count.clone());
                let total = counts.reduce(|a, b| a.op(Op::Mul, b))?;
                let lowest = match lowest {
                    Some(Term::Number(lowest, 0)) => vec![*lowest],
                    Some(_) => return None,
                    None => vec![1, 0],
                };
                Some(
                    lowest
                        .into_iter()
                        .map(|lowest| {
                            [
                                within(field, lowest, &total),
                                vec![Fact::Distinct(distinct.clone())],
                            ]
                            .concat()
                        })
                        .collect(),
                )
            }
            Says::Graph(property, ends) => self.graph(*property, ends.as_ref()),
            Says::Prime(subject) => one(Fact::Prime(
                self.field(subject)
                    .filter(|(field, _)| shape.fields[*field].kind == Kind::Integer)?
                    .0,
            )),
            Says::Places(subject, places) => {
                let (field, _) = self
                    .field(subject)
                    .filter(|(field, _)| shape.fields[*field].kind == Kind::Decimal)?;
                one(Fact::Holds(
                    Expr::Field(field)
                        .op(Op::Rem, Int::pow(10, PLACES.saturating_sub(*places)))
                        .not(),
                ))
            }
            Says::Balanced(subject, times) => one(Fact::Balanced(
                self.letters(subject)?,
                Binder::new(self, 1).value(times)?,
            )),
            Says::Symmetric(subject) => one(Fact::Symmetric(
                self.letters(subject)
                    .filter(|&field| shape.nest(field).len() > 1)?,
            )),
            Says::Reachable(ends) => {
                let grid = self
                    .letters(&Term::name(GRID))
                    .filter(|&field| shape.nest(field).len() > 1)?;
                one(Fact::Reachable(grid, ends.map(|end| u32::from(end).into())))
            }
            Says::Alias(..) => Some(vec![vec![]]),
        }
    }

    fn comparisons(self, any: &[Comparison], when: &[Comparison]) -> Option<Vec<Reading>> {
        if let [only] = any
            && let Some(facts) = self.long_number(only)
        {
            return Some(vec![facts]);
        }
        let mut readings = vec![];
        for (first, ranged) in [(1, false), (2, false), (0, false), (1, true), (0, true)] {
            let reading = Binder::new(self, first)
                .rule(any, when, ranged)
                .map(|rules| Vec::from_iter(rules.into_iter().map(Fact::Holds)));
            readings.extend(reading.filter(|reading| !readings.contains(reading)));
        }
        Some(readings)
    }

    /// A bound on a number that the solution reads as a word.
    fn long_number(self, Comparison(left, relation, right): &Comparison) -> Option<Reading> {
        let (low, high) = match relation {
            Relation::Le | Relation::Lt => (left, right),
            Relation::Ge | Relation::Gt => (right, left),
            _ => return None,
        };
        let word = |term| {
            self.element(term)
                .map(|(field, _)| field)
                .filter(|&field| self.shape().fields[field].kind == Kind::Length)
        };
        if let (Term::Number(..), Some(length)) = (low, word(high)) {
            let (digit, first) = (
                length + 1,
                Expr::Index(self.shape().fields[length + 1].within).op(Op::Eq, 1),
            );
            let nonzero = Expr::from(Int::from(b'1'))
                .op(Op::Le, Expr::Field(digit))
                .given(first);
            let may_be_zero =
                *low == Term::int(0) && matches!(relation, Relation::Le | Relation::Ge);
            let nonzero = if may_be_zero {
                nonzero.given(Expr::Field(length).op(Op::Ne, 1))
            } else {
                nonzero
            };
            return Some(vec![
                Fact::OneOf(digit, letters("0123456789").collect()),
                Fact::Holds(nonzero),
            ]);
        }
        // The bound itself, a 1 and zeros, is given up.
        let digits = match high {
            Term::Binary(Op::Pow, ten, power) if **ten == Term::int(10) => {
                Binder::new(self, 1).value(power)?
            }
            Term::Number(bound @ 10.., 0) => Int::from(bound.saturating_add(1).ilog10()).into(),
            _ => return None,
        };
        Some(vec![Fact::Holds(
            Expr::Field(word(low)?).op(Op::Le, digits),
        )])
    }

    fn choice(self, subject: &Term, options: &[String], of_letters: bool) -> Option<Vec<Reading>> {
        let (shape, (field, subscripts)) = (self.shape(), self.field(subject)?);
        let is_general = |subscript: &Term| matches!(subscript, Term::Name(name, _) if self.sentence.is_index(name));
        if !subscripts.iter().all(is_general) && !of_letters {
            let any = options.iter().map(|option| {
                Comparison(
                    subject.clone(),
                    Relation::Eq,
                    option
                        .parse()
                        .map_or(Term::Quoted(option.clone()), Term::int),
                )
            });
            return self.comparisons(&Vec::from_iter(any), &[]);
        }
        let one_of = |field, mut values: Vec<Int>| {
            values.sort();
            values.dedup();
            vec![Fact::OneOf(field, values)]
        };
        let alphabet: Option<Vec<_>> = options
            .iter()
            .map(|option| {
                option
                    .parse::<char>()
                    .ok()
                    .map(|letter| u32::from(letter).into())
            })
            .collect();
        Some(match shape.fields[field].kind {
            Kind::Integer if !of_letters => vec![one_of(
                field,
                options
                    .iter()
                    .map(|option| option.parse().ok())
                    .collect::<Option<_>>()?,
            )],
            Kind::Letter => vec![one_of(field, alphabet?)],
            Kind::Length => {
                let words = (!of_letters && subscripts.len() <= shape.nest(field).len())
                    .then(|| vec![Fact::Words(field + 1, options.to_vec())]);
                words
                    .into_iter()
                    .chain(alphabet.map(|alphabet| one_of(field + 1, alphabet)))
                    .collect()
            }
            Kind::Integer | Kind::Decimal => return None,
        })
    }

    /// A field as it is seen from `last`: in the same row, or in an array beside it.
    pub fn beside(self, field: FieldId, last: FieldId) -> Option<Expr> {
        let shape = self.shape();
        match shape.fields[field].kind {
            Kind::Length if shape.sees(last.max(field), field) => Some(Expr::Word(field + 1)),
            _ if shape.sees(last, field) => Some(Expr::Field(field)),
            Kind::Integer | Kind::Decimal | Kind::Letter if shape.are_parallel(field, last) => {
                Some(Expr::At(
                    field,
                    Expr::Index(shape.fields[last].within).into(),
                ))
            }
            _ => None,
        }
    }

    fn distinct(self, pool: &[Term]) -> Option<Distinct> {
        let shape = self.shape();
        let (mut keys, mut overs) = (vec![], vec![]);
        for key in pool {
            let parts = if let Term::Tuple(parts) | Term::Set(parts) = key {
                &parts[..]
            } else {
                std::slice::from_ref(key)
            };
            let mut fields: Vec<_> = parts
                .iter()
                .map(|part| self.element(part))
                .collect::<Option<_>>()?;
            if let [(field, [])] = &mut fields[..]
                && shape.fields[*field].kind == Kind::Length
                && shape.dimensions(*field).is_empty()
            {
                *field += 1; // The letters of a lone word.
            }
            let (last, subscripts) = *fields.iter().max_by_key(|(field, _)| *field)?;
            keys.push(
                fields
                    .iter()
                    .map(|&(field, _)| self.beside(field, last))
                    .collect::<Option<_>>()?,
            );
            overs.push(self.over(last, subscripts)?);
        }
        let first = *overs.first()?;
        let over = if overs.iter().all(|&over| over == first) {
            first
        } else {
            shape.repeats[first].within
        };
        Some(Distinct {
            keys,
            unordered: matches!(pool[0], Term::Set(_)),
            over,
        })
    }

    fn graph(self, property: Property, ends: Option<&Term>) -> Option<Vec<Reading>> {
        let shape = self.shape();
        let is_integer = |field: &FieldId| shape.fields[*field].kind == Kind::Integer;
        let in_array = |field: &FieldId| is_integer(field) && !shape.dimensions(*field).is_empty();
        let pairs: Vec<[FieldId; 2]> = match ends.map(Term::children).as_deref() {
            Some(&[u, v, ..]) => vec![[self.field(u)?.0, self.field(v)?.0]],
            _ => (1..shape.fields.len())
                .map(|v| [v - 1, v])
                .filter(|pair| pair.iter().all(in_array))
                .collect(),
        };
        let mut readings = vec![];
        for unordered in [true, false] {
            for &[u, v] in &pairs {
                let (Some(from), over) = (self.beside(u, v), shape.fields[v].within) else {
                    continue;
                };
                let sizes = (0..u).filter(|n| {
                    is_integer(n)
                        && shape.sees(u, *n)
                        && shape.fields[*n].within != shape.fields[u].within
                });
                for (vertices, first) in sizes.flat_map(|vertices| [(vertices, 1), (vertices, 0)]) {
                    let n = Expr::Field(vertices);
                    let connected = Fact::Connected(Graph {
                        ends: [u, v],
                        vertices,
                        first,
                    });
                    let no_loops = Fact::Holds(from.clone().op(Op::Ne, Expr::Field(v)));
                    let own = match property {
                        Property::Tree => vec![
                            Fact::Holds(
                                shape.repeats[over]
                                    .count
                                    .clone()
                                    .op(Op::Eq, n.clone().op(Op::Sub, 1)),
                            ),
                            no_loops,
                            connected,
                        ],
                        Property::Connected => vec![connected],
                        Property::NoLoops => vec![no_loops],
                        Property::NoMultiEdges => vec![Fact::Distinct(Distinct {
                            keys: vec![vec![from.clone(), Expr::Field(v)]],
                            unordered,
                            over,
                        })],
                    };
                    readings.push([within(u, first, &n), within(v, first, &n), own].concat());
                }
            }
        }
        // A tree may also be given as each vertex's parent, which comes before it.
        for parent in (0..shape.fields.len())
            .filter(|field| property == Property::Tree && ends.is_none() && in_array(field))
        {
            let repeat = shape.fields[parent].within;
            if shape.repeats[repeat]
                .count
                .as_offset()
                .is_some_and(|(_, offset)| offset == -1)
            {
                readings.extend([1, 0].map(|first| within(parent, first, &Expr::Index(repeat))));
            }
        }
        Some(readings)
    }
}

/// That a field is one of `count` labels from `first` on.
fn within(field: FieldId, first: Int, count: &Expr) -> Reading {
    let last = count.clone().op(Op::Add, first - 1);
    vec![
        Fact::Holds(Expr::from(first).op(Op::Le, Expr::Field(field))),
        Fact::Holds(Expr::Field(field).op(Op::Le, last)),
    ]
}
