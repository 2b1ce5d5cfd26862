//! Guesses the rules that are not stated, from what holds in every sample.
//!
//! A guess is written as a line of constraints and read back, so that `gen --rules` can print
//! it and the user can correct it. Where the stated rules bound a field on both sides they are
//! taken to say all, and only a pattern that is unlikely to be chance is added.

use super::fact::Fact;
use super::names::Names;
use super::plan::{FAR, Limit, Plan};
use super::stated::{self, Bound};
use super::{Origin, Rule, Sample, prose};
use crate::input::expr::{Expr, Int, Op, PLACES, Scope};
use crate::input::shape::{FieldId, Kind, Node, ROOT, Shape};
use crate::input::value::{Step, as_char, decimal, walk};
use std::collections::BTreeSet;

/// This many rows make a pattern more than chance.
const ENOUGH: usize = 8;

#[derive(Default)]
pub struct Observed {
    pub rules: Vec<Rule>,
    /// The fields whose greatest value is only the greatest in the samples.
    pub unbounded: Vec<FieldId>,
}

pub struct Observer<'a> {
    names: Names<'a>,
    labels: Vec<String>,
    samples: &'a [&'a Sample],
    stated: &'a [Rule],
    plan: &'a Plan,
    /// The fields that a line which is not in force speaks of.
    doubtful: &'a [FieldId],
    /// For each field, its values in each run of its repeat.
    runs: Vec<Vec<Vec<Int>>>,
    /// The fields whose range follows from a size.
    sized: BTreeSet<FieldId>,
    observed: Observed,
}

/// Some rows of a field: all, or those of one kind of query.
#[derive(Clone, Copy)]
struct Rows {
    field: FieldId,
    kind: Option<(FieldId, Int)>,
}

pub fn observe(
    shape: &Shape,
    samples: &[&Sample],
    stated: &[Rule],
    plan: &Plan,
    doubtful: &[FieldId],
) -> Observed {
    let mut runs = vec![vec![]; shape.fields.len()];
    for sample in samples {
        walk(
            &mut Scope::new(shape),
            ROOT,
            &sample.input,
            &mut |scope, step| {
                if let Step::Leave(repeat) = step {
                    let own = shape.repeats[repeat]
                        .fields
                        .clone()
                        .filter(|&field| shape.fields[field].within == repeat);
                    own.for_each(|field| runs[field].push(scope.columns[field].clone()));
                }
                true
            },
        );
    }
    let names = Names {
        shape,
        aliases: Default::default(),
    };
    let (sized, observed) = (
        plan.graphs().flat_map(|graph| graph.ends).collect(),
        Default::default(),
    );
    let mut observer = Observer {
        names,
        labels: stated::labels(shape),
        samples,
        stated,
        plan,
        doubtful,
        runs,
        sized,
        observed,
    };
    for field in 0..shape.fields.len() {
        observer.structure(field);
    }
    for field in 0..shape.fields.len() {
        match shape.fields[field].kind {
            Kind::Length => observer.word(field),
            Kind::Letter if shape.in_word(field) => {}
            Kind::Letter => observer.alphabet(field, &Names::spelling(shape, field)),
            Kind::Integer | Kind::Decimal => observer.number(field),
        }
    }
    observer.observed
}

fn quoted(options: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(options.into_iter().map(|option| format!("`{option}`"))).join(", ")
}

impl<'a> Observer<'a> {
    fn shape(&self) -> &'a Shape {
        self.names.shape
    }

    /// The rule that a line makes, if the samples agree and it leaves the stated sizes possible.
    fn test(&self, text: String) -> Option<Rule> {
        let Bound {
            facts,
            partial: false,
            broken_by: None,
        } = stated::bind(
            &self.names,
            &prose::read(&text, &self.labels)?,
            self.samples,
        )
        else {
            return None;
        };
        let rule = Rule {
            text,
            origin: Origin::Guessed,
            facts,
        };
        if !self.stated.is_empty() {
            let plan = Plan::new(self.shape(), self.stated.iter().chain([&rule])).ok()?;
            let most = |plan: &Plan, field: FieldId| plan.domains[field].range[1];
            let shrinks = |field| {
                self.shape().is_count(field)
                    && most(self.plan, field) < FAR / 2
                    && most(&plan, field) < most(self.plan, field) / 2
            };
            if (0..plan.domains.len())
                .any(|field| self.shape().fields[field].kind != Kind::Length && shrinks(field))
            {
                return None;
            }
        }
        Some(rule)
    }

    /// Keeps the first of these lines that holds.
    fn keep<const N: usize>(&mut self, lines: [String; N]) -> bool {
        let Some(rule) = lines.into_iter().find_map(|line| self.test(line)) else {
            return false;
        };
        let is_known = |fact: &Fact| {
            self.stated
                .iter()
                .chain(&self.observed.rules)
                .any(|rule| rule.facts.contains(fact))
        };
        if !rule.facts.iter().all(is_known) {
            self.observed.rules.push(rule);
        }
        true
    }

    fn name(&self, field: FieldId) -> String {
        let name = Names::spelling(self.shape(), field);
        if self.shape().fields[field].kind == Kind::Length {
            format!("|{name}|")
        } else {
            name
        }
    }

    fn values(&self, rows: Rows) -> Vec<Int> {
        let all = self.runs[rows.field].iter().flatten();
        match rows.kind {
            Some((tag, kind)) => all
                .zip(self.runs[tag].iter().flatten())
                .filter(|(_, own)| **own == kind)
                .map(|(value, _)| *value)
                .collect(),
            None => all.copied().collect(),
        }
    }

    /// How many values follow another in the same array.
    fn neighbours(&self, field: FieldId) -> usize {
        self.runs[field]
            .iter()
            .map(|run| run.len().saturating_sub(1))
            .sum()
    }

    /// Whether a stated rule bounds these rows from below, and from above.
    fn stated_sides(&self, rows: Rows) -> [bool; 2] {
        let own_kind = rows
            .kind
            .map(|(tag, kind)| Expr::Field(tag).op(Op::Eq, kind));
        let is_firm = |limit: &Limit| {
            let is_relative = limit
                .value
                .parts()
                .iter()
                .any(|part| matches!(part, Expr::At(own, _) if *own == rows.field));
            !is_relative
                && limit.guard.as_ref().is_none_or(|guard| {
                    guard.sides(Op::Ne).is_some() || Some(guard) == own_kind.as_ref()
                })
        };
        let caps = |check: &Expr| {
            check.sides(Op::Le).is_some_and(|(left, right)| {
                left.mentions(rows.field) && !right.mentions(rows.field)
            })
        };
        let domain = &self.plan.domains[rows.field];
        let has_floor = domain
            .lower
            .iter()
            .any(|limit| is_firm(limit) && limit.shared.is_none());
        [
            has_floor,
            domain.upper.iter().any(is_firm)
                || self
                    .plan
                    .domains
                    .iter()
                    .flat_map(|domain| &domain.checks)
                    .any(caps),
        ]
    }

    fn is_open(&self, field: FieldId) -> bool {
        self.doubtful.contains(&field) || self.stated_sides(Rows { field, kind: None }) != [true; 2]
    }

    /// The integers outside its array that a field can depend on.
    fn scalars(&self, field: FieldId) -> Vec<FieldId> {
        let shape = self.shape();
        let is_number =
            |other: &FieldId| matches!(shape.fields[*other].kind, Kind::Integer | Kind::Length);
        (0..field)
            .filter(|&other| shape.sees(field, other) && !self.counts_queries(other))
            .filter(is_number)
            .filter(|&other| {
                shape.fields[other].within != shape.fields[field].within
                    || shape.dimensions(field).is_empty()
            })
            .collect()
    }

    /// Whether a field is the number of test cases or of queries, which can always be 1.
    fn counts_queries(&self, field: FieldId) -> bool {
        let shape = self.shape();
        let is_named_so = shape.fields[field].name.to_lowercase().starts_with('q');
        let mut counted = (0..shape.repeats.len())
            .filter(|&repeat| shape.repeats[repeat].count == Expr::Field(field))
            .peekable();
        counted.peek().is_some()
            && counted.all(|repeat| {
                is_named_so
                    || shape.tests() == Some(repeat)
                    || shape.is_tag(shape.repeats[repeat].fields.start)
            })
    }

    /// Trees, connected graphs and permutations.
    fn structure(&mut self, field: FieldId) {
        let shape = self.shape();
        if shape.fields[field].kind != Kind::Integer
            || shape.dimensions(field).is_empty()
            || self.neighbours(field) < 2
            || self.sized.contains(&field)
        {
            return;
        }
        let (name, repeat) = (self.name(field), &shape.repeats[shape.fields[field].within]);
        let is_short_by_one = repeat
            .count
            .as_offset()
            .is_some_and(|(_, offset)| offset == -1);
        if field == repeat.fields.start + 1 && self.plan.graphs().next().is_none() {
            let edges = format!("({}, {name})", self.name(field - 1));
            let is_tree = (is_short_by_one || self.is_open(field))
                && self.keep([format!("{edges} form a tree")]);
            if is_tree
                || (self.is_open(field) && self.keep([format!("{edges} form a connected graph")]))
            {
                self.sized.extend([field - 1, field]);
                return;
            }
        }
        let is_parent = shape.sole_field(shape.fields[field].within).is_some()
            && is_short_by_one
            && self.is_open(field);
        let is_column = shape.sole_field(shape.fields[field].within).is_none();
        if (!is_column || self.neighbours(field) >= ENOUGH)
            && (self.is_open(field) || self.neighbours(field) >= 5)
            && self.keep([format!("{name} is a permutation")])
            || (is_parent && self.keep([format!("1 ≤ {name} ≤ i"), format!("0 ≤ {name} < i")]))
        {
            self.sized.insert(field);
        }
    }

    /// The field that says what kind of query a row is, where no branch shows it.
    fn tag(&self, field: FieldId) -> Option<FieldId> {
        let (shape, repeat) = (
            self.shape(),
            &self.shape().repeats[self.shape().fields[field].within],
        );
        let (tag, (count, _)) = (repeat.fields.start, repeat.count.as_offset()?);
        let is_named_so =
            self.counts_queries(count) || shape.fields[tag].name.starts_with(['t', 'k', 'o']);
        let is_small = shape.fields[tag].kind == Kind::Integer
            && self.runs[tag]
                .iter()
                .flatten()
                .all(|kind| (0..=4).contains(kind));
        (is_named_so
            && is_small
            && repeat.body.len() > 2
            && !shape.dimensions(tag).is_empty()
            && !self.sized.contains(&tag))
        .then_some(tag)
    }

    fn number(&mut self, field: FieldId) {
        let (shape, name) = (self.shape(), self.name(field));
        let all = Rows { field, kind: None };
        let values = BTreeSet::from_iter(self.values(all));
        if shape.fields[field].kind == Kind::Decimal && self.plan.domains[field].step.is_none() {
            let places = (0..=PLACES).find(|places| {
                values
                    .iter()
                    .all(|value| value % Int::pow(10, PLACES - places) == 0)
            });
            self.keep([format!(
                "{name} has {} decimal places",
                places.unwrap_or(PLACES)
            )]);
        }
        let is_gapped = (2..=3).contains(&values.len())
            && self.values(all).len() >= ENOUGH
            && values
                .last()
                .zip(values.first())
                .is_some_and(|(last, first)| {
                    (values.len() as Int..=100).contains(&last.saturating_sub(*first))
                });
        let is_tag = shape.is_tag(field) && !shape.is_count(field) && values.len() <= 9
            || self.tag(field) == Some(field);
        if (is_tag || is_gapped)
            && shape.fields[field].kind == Kind::Integer
            && self.stated_sides(all) != [true; 2]
            && !values.is_empty()
            && !self.sized.contains(&field)
        {
            // With constraints at hand, a kind that no sample has can be made too.
            let conditions = shape
                .fields
                .iter()
                .filter(|_| !self.stated.is_empty())
                .filter_map(|other| other.when.last()?.sides(Op::Eq));
            let written = conditions
                .filter(|(tag, _)| **tag == Expr::Field(field))
                .filter_map(|(_, kind)| kind.constant());
            let options = Vec::from_iter(
                BTreeSet::from_iter(written.chain(values))
                    .into_iter()
                    .map(|option| option.to_string()),
            );
            self.keep([if let [only] = &options[..] {
                format!("{name} = {only}")
            } else {
                format!("{name} ∈ {{{}}}", options.join(", "))
            }]);
            return;
        }
        self.column(field);
        let kinds = self
            .tag(field)
            .filter(|&tag| tag != field && shape.fields[field].when.is_empty())
            .map(|tag| {
                (
                    tag,
                    BTreeSet::from_iter(self.values(Rows {
                        field: tag,
                        kind: None,
                    })),
                )
            });
        match kinds {
            Some((tag, kinds)) if kinds.len() > 1 => kinds.into_iter().for_each(|kind| {
                self.limits(Rows {
                    field,
                    kind: Some((tag, kind)),
                })
            }),
            _ => self.limits(all),
        }
    }

    /// What holds between the rows of an array.
    fn column(&mut self, field: FieldId) {
        let (shape, name) = (self.shape(), self.name(field));
        let (is_open, neighbours) = (self.is_open(field), self.neighbours(field));
        let values = self.values(Rows { field, kind: None });
        if is_open
            && values.len() >= ENOUGH
            && BTreeSet::from_iter(values.iter().copied()).len() > 3
            && shape.fields[field].kind == Kind::Integer
        {
            self.keep([format!("{name} is even"), format!("{name} is odd")]);
        }
        let large = BTreeSet::from_iter(values.iter().copied().filter(|value| *value > 7));
        if is_open && (large.len() > 2 || large.last() > Some(&1000)) && !shape.is_count(field) {
            self.keep([format!("{name} is a prime")]);
        }
        if shape.dimensions(field).is_empty()
            || neighbours < 2
            || !shape.fields[field].when.is_empty()
        {
            return;
        }
        let changes = self.runs[field]
            .iter()
            .flat_map(|run| run.windows(2))
            .filter(|pair| pair[0] != pair[1])
            .count();
        let within = &shape.repeats[shape.fields[field].within];
        let is_edge = self.sized.contains(&field) && within.body.len() > 1;
        if !is_edge && !self.sized.contains(&field) {
            let is_sorted = (changes >= if is_open { 3 } else { ENOUGH })
                && self.keep(
                    [
                        "strictly increasing",
                        "ascending",
                        "strictly decreasing",
                        "descending",
                    ]
                    .map(|order| format!("{name} is {order}")),
                );
            // Values that are drawn freely from so few would have met by now.
            let pairs: usize = self.runs[field]
                .iter()
                .map(|run| run.len() * run.len().saturating_sub(1) / 2)
                .sum();
            let span = values
                .iter()
                .max()
                .zip(values.iter().min())
                .map_or(0, |(most, least)| most.saturating_sub(*least));
            if (is_open || pairs as Int > span.saturating_mul(4)) && !is_sorted {
                let _ = self.keep([format!("{name} are distinct")])
                    || self.keep(
                        [2, 3, 4].map(|times| format!("each {name} occurs exactly {times} times")),
                    );
            }
        }
        if !is_open {
            return;
        }
        let rows = self.runs[field].len();
        for scalar in self.scalars(field).into_iter().filter(|_| rows > 1) {
            self.keep([format!("Σ {name} = {}", self.name(scalar))]);
        }
        self.square(field, &name);
        if values.len() >= ENOUGH
            && shape.sole_field(shape.fields[field].within).is_some()
            && let Some((size, 0)) = within.count.as_offset()
            && shape.dimensions(field).len() == 1
            && !self.sized.contains(&field)
            && self
                .test(format!("1 ≤ {name} ≤ {}", self.name(size)))
                .is_some()
        {
            self.keep([format!("{name} ≠ i")]);
        }
        let first = self.name(field.saturating_sub(1));
        let is_distinct = |observer: &Self, field| {
            observer.observed.rules.iter().flat_map(|rule| &rule.facts).any(|fact| matches!(fact, Fact::Distinct(own) if own.keys == [[Expr::Field(field)]]))
        };
        if field == within.fields.start + 1
            && within.body[0] == Node::Field(field - 1)
            && self.tag(field).is_none()
            && ![field - 1, field].iter().any(|&own| is_distinct(self, own))
            && !within.count.as_offset().is_some_and(|(count, offset)| {
                self.counts_queries(count) || (is_edge && offset == -1)
            })
        {
            self.keep([
                format!("{{{first}, {name}}} are distinct"),
                format!("({first}, {name}) are distinct"),
            ]);
        }
    }

    /// What holds of a square table.
    fn square(&mut self, field: FieldId, cell: &str) {
        let Some(name) = cell.strip_suffix("_{i,j}") else {
            return;
        };
        let (shape, rows) = (self.shape(), &self.runs[field]);
        let [.., outer, inner] = shape.nest(field)[..] else {
            return;
        };
        let is_square = shape.repeats[outer].count == shape.repeats[inner].count;
        let corner = rows.iter().flatten().next().copied().unwrap_or(0);
        let is_wide = rows.iter().any(|row| row.len() > 2);
        let is_symmetric = is_wide && self.keep([format!("{name}_{{i,j}} = {name}_{{j,i}}")]);
        if shape.fields[field].kind == Kind::Letter {
            if is_symmetric {
                self.keep([format!(
                    "{name}_{{i,i}} = {}",
                    quoted([as_char(corner).into()])
                )]);
            }
        } else if is_wide && is_square && self.keep([format!("{name}_{{i,i}} = {corner}")]) {
            self.keep([format!("if i ≠ j, {cell} ≠ {corner}")]);
        }
    }

    /// How a number compares with the earlier ones, and its range.
    fn limits(&mut self, rows: Rows) {
        let (shape, field, name) = (self.shape(), rows.field, self.name(rows.field));
        let given = rows.kind.map_or(String::new(), |(tag, kind)| {
            format!("if {} = {kind}, ", self.name(tag))
        });
        let (values, [has_floor, mut has_ceiling]) = (self.values(rows), self.stated_sides(rows));
        let (Some(mut least), Some(most)) =
            (values.iter().min().copied(), values.iter().max().copied())
        else {
            // Only a kind of query that no sample has reads it.
            if !has_floor || !has_ceiling {
                self.keep([format!("{given}{name} = 1")]);
            }
            return;
        };
        let is_scalar = shape.dimensions(field).is_empty();
        let is_sized = self.sized.contains(&field);
        let comparisons = |other: &str| {
            ["=", ">", "<", "≥", "≤", "≠"].map(|sign| format!("{given}{other} {sign} {name}"))
        };
        let peers = (0..field).filter(|&other| {
            shape.fields[other].kind == shape.fields[field].kind
                && Some(other) != self.tag(field)
                && !shape.is_tag(other)
        });
        let peers = peers.filter(|&other| {
            (shape.fields[other].within == shape.fields[field].within && shape.sees(field, other))
                || shape.are_parallel(other, field)
        });
        for other in Vec::from_iter(peers).into_iter().rev().take(4) {
            let is_clear = values.len() >= ENOUGH
                && !is_sized
                && other + 1 == field
                && self.plan.domains[other].range == self.plan.domains[field].range;
            let is_free = !self.counts_queries(field)
                && !self.counts_queries(other)
                && shape.fields[field].kind != Kind::Length;
            let [mut equal, less, greater, at_most, at_least, unequal] =
                comparisons(&self.name(other));
            // Where the constraints could have said so, one coincidence does not.
            if least == most && !self.stated.is_empty() {
                equal.clone_from(&less);
            }
            if is_free
                && (self.is_open(field) || self.is_open(other) || is_clear)
                && !self.keep([equal, less, greater, at_most, at_least])
                && other + 1 == field
            {
                self.keep([unequal]);
            }
        }
        let is_bit = most <= 1 && values.len() >= ENOUGH;
        let is_free = !has_ceiling
            && !is_bit
            && !is_sized
            && !self.counts_queries(field)
            && shape.fields[field].kind != Kind::Decimal;
        let sizes = self.scalars(field).into_iter().filter(|&size| {
            is_free && (!is_scalar || shape.fields[size].kind != shape.fields[field].kind)
        });
        // A bound that some value reaches is likelier to be real than one that none comes near.
        let reaches = |size: &String| {
            self.test(format!("{given}{name} < {size} - {}", Int::from(least < 1)))
                .is_none()
        };
        let bounds = sizes
            .map(|size| self.name(size))
            .filter(|size| self.test(format!("{given}{name} ≤ {size}")).is_some());
        let (reached, loose): (Vec<_>, Vec<_>) = bounds.partition(reaches);
        for size in if reached.is_empty() { &loose } else { &reached } {
            let _ = ((least < 1 || (reached.is_empty() && values.len() >= ENOUGH))
                && self.keep([format!("{given}{name} < {size}")]))
                || self.keep([format!("{given}{name} ≤ {size}")]);
        }
        // The left end of a range has the size that its right end has.
        let is_left_end = |size: &String| {
            field + 1 < shape.fields.len()
                && shape.sees(field + 1, field)
                && self
                    .test(format!("{given}{name} ≤ {} ≤ {size}", self.name(field + 1)))
                    .is_some()
        };
        if (!reached.is_empty() || loose.iter().any(is_left_end)) && !is_scalar {
            (least, has_ceiling) = (least.min(1), true);
        }
        if self.counts_queries(field) {
            least = least.min(1);
        }
        let number = |value: Int| {
            if shape.fields[field].kind == Kind::Decimal {
                decimal(value, 0)
            } else {
                value.to_string()
            }
        };
        let floor = if has_floor {
            String::new()
        } else {
            format!("{} ≤ ", number(least))
        };
        let ceiling = if has_ceiling {
            String::new()
        } else {
            format!(" ≤ {}", number(most))
        };
        if !is_sized && (!has_floor || !has_ceiling) {
            let is_fixed = !has_floor && !has_ceiling && least == most;
            self.keep([if is_fixed {
                format!("{given}{name} = {}", number(most))
            } else {
                format!("{given}{floor}{name}{ceiling}")
            }]);
            if !has_ceiling && !self.observed.unbounded.contains(&field) {
                self.observed.unbounded.push(field);
            }
        }
    }

    fn word(&mut self, length: FieldId) {
        let (shape, letter) = (self.shape(), length + 1);
        let name = Names::spelling(shape, length);
        if self.plan.domains[length].words.is_some() {
            return;
        }
        let words: BTreeSet<String> = self.runs[letter]
            .iter()
            .map(|word| word.iter().copied().map(as_char).collect())
            .collect();
        let is_written = words.iter().all(|word| shape.literals.contains(word));
        let recurs = words.len() <= 5
            && self.runs[letter].len() >= 3 * words.len()
            && words
                .iter()
                .all(|word| word.chars().all(char::is_alphabetic));
        if !words.is_empty()
            && (shape.is_tag(letter) || is_written || recurs)
            && self.plan.domains[letter].options.is_none()
            && self.keep([format!("{name} is {}", quoted(words.iter().cloned()))])
        {
            return;
        }
        let sizes = Vec::from_iter(self.scalars(length).into_iter().map(|size| self.name(size)));
        let pairs = sizes
            .iter()
            .enumerate()
            .flat_map(|(at, b)| sizes[..at].iter().map(move |a| (a, b)))
            .take(6);
        let forms = ["{}", "{} - 1", "{} + 1", "2 × {}", "3 × {}", "2^{}", "{}^2"];
        let single = forms
            .iter()
            .flat_map(|form| sizes.iter().map(move |size| form.replace("{}", size)));
        let double = pairs.flat_map(|(a, b)| {
            [
                format!("{a} + {b}"),
                format!("{a} + {b} + 1"),
                format!("{a} + {b} - 2"),
                format!("{a} × {b}"),
            ]
        });
        let is_exact = |plan: &Plan| {
            plan.domains[length].lower.iter().any(|low| {
                plan.domains[length]
                    .upper
                    .iter()
                    .any(|high| low.value == high.value)
            })
        };
        let (varies, mut forms) = (
            BTreeSet::from_iter(self.runs[length].iter().flatten().copied()).len() > 1,
            single.chain(double).enumerate(),
        );
        let is_tied = is_exact(self.plan)
            || forms.any(|(index, form)| {
                (index < sizes.len() || varies)
                    && (self.is_open(length) || !form.contains('|'))
                    && self.keep([format!("|{name}| = {form}")])
            });
        if !is_tied {
            self.limits(Rows {
                field: length,
                kind: None,
            });
        }
        let is_open =
            self.plan.domains[letter].options.is_none() || self.doubtful.contains(&length);
        self.alphabet(letter, &name);
        if is_open
            && self.neighbours(length) >= 2
            && !shape.dimensions(length).is_empty()
            && !is_tied
        {
            self.keep([format!("{name} are distinct")]);
        }
        let is_number = words
            .iter()
            .all(|word| word.bytes().all(|digit| digit.is_ascii_digit()))
            && words.iter().any(|word| word.contains(|digit| digit > '1'));
        if is_open && is_number {
            self.keep([format!("1 ≤ {name}")]);
        }
        if is_open && shape.dimensions(length).is_empty() && self.neighbours(letter) >= 2 * ENOUGH {
            self.keep([format!("{name}_i are distinct")]);
        }
    }

    /// `name` is that of the letter, or of the word that it is in.
    fn alphabet(&mut self, letter: FieldId, name: &str) {
        let shape = self.shape();
        let seen = BTreeSet::from_iter(
            self.runs[letter]
                .iter()
                .flatten()
                .map(|&letter| as_char(letter).to_string()),
        );
        let is_open = self.plan.domains[letter].options.is_none();
        if is_open {
            let alphabet = if seen.is_empty() {
                quoted(["a".into()])
            } else {
                quoted(seen.iter().cloned())
            };
            self.keep([format!("{name} consists of {alphabet}")]);
        }
        let (whole, dimensions) = (
            shape.fields[letter].label.clone(),
            shape.dimensions(letter).len(),
        );
        let is_mark = |mark: &&String| {
            dimensions > 1
                || (is_open
                    && self.samples.len() > 1
                    && seen.len() > 1
                    && mark.chars().all(|mark| !mark.is_lowercase()))
        };
        let mut marks = Vec::from_iter(
            seen.iter()
                .filter(is_mark)
                .filter(|mark| seen.len() <= 8 && dimensions > 0 && !"#.".contains(*mark)),
        );
        marks.retain(|mark| self.keep([format!("{whole} contains exactly one `{mark}`")]));
        if let ([from, to], true) = (&marks[..], is_open || !self.doubtful.is_empty())
            && seen.contains("#")
            && !self
                .plan
                .facts
                .iter()
                .any(|fact| matches!(fact, Fact::Reachable(..)))
        {
            self.keep([format!("{to} is reachable from {from}")]);
        }
        if !is_open {
            return;
        }
        self.square(
            letter,
            &format!("{whole}{}", if dimensions == 2 { "_{i,j}" } else { "" }),
        );
        for scalar in self.scalars(letter).into_iter().filter(|&scalar| {
            seen.len() <= 3 && dimensions == 1 && shape.fields[scalar].kind == Kind::Integer
        }) {
            let (cell, size) = (format!("{whole}_i"), self.name(scalar));
            if seen.len() > 1
                && shape.repeats[shape.fields[letter].within].count != Expr::Field(scalar)
                && self.keep([format!("each {cell} occurs exactly {size} times")])
            {
                continue;
            }
            for mark in seen
                .iter()
                .filter(|_| !shape.is_count(scalar) && seen.len() > 1)
            {
                self.keep([format!("{whole} contains at least {size} `{mark}`")]);
            }
        }
    }
}
