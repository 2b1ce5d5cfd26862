//! The test that each guess has to pass: it holds in every example, and some input can obey it.

use crate::input::observed::Observed;
use crate::input::roles::{Roles, counts_queries};
use crate::input::rule::{Domains, Entry, Example, Formula, Origin, Plan, Rule, obeys};
use crate::input::shape::{Expr, FieldId, Int, Interval, Shape, as_char};
use std::collections::BTreeSet;

/// A pattern in this many values is taken to be more than chance.
pub const ENOUGH: usize = 8;
/// The values of a query are guessed for each of its kinds, if it has no more than this.
const MAX_SPLIT_KINDS: usize = 5;
/// How many times as wide a guessed range is while it is broken on purpose: values up to 50 in the
/// samples are tried up to 5,000. Much more would mostly pass the statement's real limits.
const WIDENING: Int = 100;
/// Few statements allow more than this, so a range is not widened past it.
const USUAL_CEILING: Int = 1_000_000_000;

#[derive(Debug)]
pub struct Guesser<'a> {
    pub shape: &'a Shape,
    pub examples: &'a [Example],
    pub observed: &'a Observed,
    /// The roles of the fields, and the values that they may have, by the stated rules alone.
    pub roles: Roles,
    pub stated: Domains,
    /// The fields that a clause which is not in force seems to name.
    pub doubtful: &'a [FieldId],
    /// The stated rules and the guesses so far, and their plan.
    pub entries: Vec<Entry>,
    pub plan: Plan,
    /// The fields that a tree, a permutation or a few options say all about.
    pub explained: BTreeSet<FieldId>,
}

/// A field in all of its rows, or only in the queries of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub field: FieldId,
    /// The field that holds the kind, and its value.
    pub kind: Option<(FieldId, Int)>,
}

impl From<FieldId> for Rows {
    fn from(field: FieldId) -> Self {
        Self { field, kind: None }
    }
}

impl Rows {
    pub fn condition(self) -> Option<Expr> {
        self.kind
            .map(|(kind_field, kind)| Expr::from(kind_field).equals(kind))
    }
}

/// The bound that holds while one that is this far from zero is broken on purpose.
pub fn widened(distance: Int) -> Int {
    distance
        .saturating_mul(WIDENING)
        .min(USUAL_CEILING)
        .max(distance)
}

pub fn guess(text: String, rule: Rule) -> Entry {
    Entry::new(text, Origin::Guessed, vec![rule])
}

/// The two conditions of `least ≤ field ≤ most`.
pub fn between(least: Int, field: FieldId, most: impl Into<Expr>) -> [Expr; 2] {
    [
        Expr::from(least).at_most(field),
        Expr::from(field).at_most(most),
    ]
}

pub fn quoted(options: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(options.into_iter().map(|option| format!("`{option}`"))).join(", ")
}

pub fn quoted_letters(letters: impl IntoIterator<Item = Int>) -> String {
    quoted(letters.into_iter().map(|letter| as_char(letter).into()))
}

impl Guesser<'_> {
    /// Whether every example obeys a guess.
    pub fn holds(&self, guess: &Entry) -> bool {
        let can_evaluate = guess.rules.iter().all(|rule| match rule {
            Rule::Formula(formula) => self.shape.can_evaluate(&formula.whole()),
            _ => true,
        });
        let mut examples = self.examples.iter();
        can_evaluate && examples.all(|example| obeys(self.shape, &guess.rules, &example.input))
    }

    /// Puts a guess in force, unless no input could then obey the rules or reach a stated bound.
    pub fn adopt(&mut self, guess: Entry) -> bool {
        if guess
            .rules
            .iter()
            .all(|rule| self.plan.rules.contains(rule))
        {
            return true;
        }
        let Ok(plan) = Plan::of(self.shape, self.entries.iter().chain([&guess])) else {
            return false;
        };
        // `K ≤ N` may hold in small examples by chance. With a stated `K ≤ 10^9` and `N ≤ 100`, it
        // would cut off nearly all of K's range.
        for field in self.shape.fields.ids() {
            let is_stated = self.shape.is_integer(field) && self.stated[field].range.has_ceiling();
            if is_stated && plan.domains[field].range.most < self.plan.domains[field].range.most / 2
            {
                return false;
            }
        }
        self.entries.push(guess);
        self.plan = plan;
        true
    }

    /// Adopts the first of these guesses that the examples agree with. Returns whether there is one.
    pub fn keep(&mut self, guesses: impl IntoIterator<Item = Entry>) -> bool {
        let mut guesses = guesses.into_iter();
        guesses.any(|guess| self.holds(&guess) && self.adopt(guess))
    }

    /// The guess that some conditions hold in these rows.
    pub fn formula(
        &self,
        rows: impl Into<Rows>,
        mut text: String,
        conditions: impl IntoIterator<Item = Expr>,
    ) -> Entry {
        let rows = rows.into();
        if let Some((kind_field, kind)) = rows.kind {
            text = format!("if {} = {kind}, {text}", self.name(kind_field));
        }
        let rules = conditions.into_iter().map(|holds| {
            Rule::Formula(Formula {
                when: rows.condition(),
                holds,
            })
        });
        Entry::new(text, Origin::Guessed, rules.collect())
    }

    pub fn name(&self, field: FieldId) -> String {
        self.shape.value_name(field)
    }

    /// A field's rows for each kind of query, if all kinds read it. The second value of `1 x y` may
    /// be a position, and that of `2 x y` an amount.
    pub fn rows_of(&self, field: FieldId) -> Vec<Rows> {
        let shape = self.shape;
        if let Some(kind_field) = self.roles.kind_of(shape, field)
            && kind_field != field
            && shape.is_integer(kind_field)
            && shape.is_in_every_row(field)
            && let Some(kinds) = self.plan.domains[kind_field].few_values(MAX_SPLIT_KINDS)
            && kinds.len() > 1
        {
            return kinds
                .iter()
                .map(|&kind| Rows {
                    field,
                    kind: Some((kind_field, kind)),
                })
                .collect();
        }
        vec![field.into()]
    }

    /// The values that the examples have in these rows.
    pub fn values(&self, Rows { field, kind }: Rows) -> Vec<Int> {
        let mut values = self.observed.values(field);
        if let Some((kind_field, kind)) = kind {
            let mut kinds = self.observed.values(kind_field).into_iter();
            values.retain(|_| kinds.next() == Some(kind));
        }
        values
    }

    /// Whether a field is an array of which the examples show enough to go by.
    pub fn is_array(&self, field: FieldId) -> bool {
        !self.shape.is_scalar(field)
            && self.observed.neighbours(field) >= 2
            && self.shape.is_in_every_row(field)
    }

    /// Whether the stated rules may leave something about a field unsaid: they give it no limit, or
    /// a clause on it is not in force.
    pub fn is_open(&self, field: FieldId) -> bool {
        let stated = &self.stated[field];
        self.doubtful.contains(&field) || (stated.lower.is_empty() && stated.upper.is_empty())
    }

    pub fn has_stated_rules(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| matches!(entry.origin, Origin::Stated(_)))
    }

    /// Makes a guess on a plain array weak if the constraints do not mention the array at all. Then
    /// `1 2 3` may be a permutation by chance, and some runs have any values from 1 to 100 times as large.
    pub fn weak_if_unsupported(&self, field: FieldId, guess: Entry) -> Entry {
        let is_unmentioned = self.is_open(field) && !self.doubtful.contains(&field);
        match Interval::around(self.observed.values(field)) {
            Some(seen)
                if is_unmentioned && self.has_stated_rules() && self.shape.is_alone(field) =>
            {
                let most = widened(seen.most.max(1)).min(self.shape[field].capacity.most);
                guess.weak(between(seen.least.min(1), field, most).map(Rule::from))
            }
            _ => guess,
        }
    }

    /// The integers and lengths that are read before a field's array, and so may be its bounds.
    pub fn scalars(&self, field: FieldId) -> Vec<FieldId> {
        let shape = self.shape;
        let mut scalars = Vec::from_iter(shape.tokens());
        scalars.retain(|&other| {
            let is_earlier = other < field && shape.sees(field, other);
            let is_outside = shape[other].within != shape[field].within || shape.is_scalar(field);
            let is_number = shape.is_integer(other) || shape.is_word(other);
            is_earlier && is_outside && is_number && !counts_queries(shape, other)
        });
        scalars
    }

    /// The second column of a pair that begins its row with this field, as edges and points do.
    pub fn second_of_pair(&self, first: FieldId) -> Option<FieldId> {
        let &[_, second] = self.roles.pairs.iter().find(|pair| pair[0] == first)?;
        let row = self.shape.array_of(second);
        (row.fields.start == first).then_some(second)
    }
}
