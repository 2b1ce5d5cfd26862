//! What the examples show, and the test that each guess has to pass.

use crate::input::rule::{Domains, Entry, Example, Formula, Origin, Plan, Rule, obeys};
use crate::input::shape::{
    Expr, FieldId, FieldType, Int, Op, ROOT, Scope, Shape, Step, Table, as_char, walk,
};
use std::collections::BTreeSet;

/// This many values make a pattern more than chance.
pub const ENOUGH: usize = 8;

#[derive(Debug)]
pub struct Guesser<'a> {
    pub shape: &'a Shape,
    pub examples: &'a [Example],
    /// The fields that a clause which is not in force seems to name.
    pub doubtful: &'a [FieldId],
    /// Whether a guessed range is also broken on purpose.
    pub are_ranges_weak: bool,
    /// What the stated rules allow.
    pub stated: Domains,
    /// The rules so far, and their plan.
    pub entries: Vec<Entry>,
    pub plan: Plan,
    /// For each field, its values in each run of its repeat.
    pub runs: Table<FieldId, Vec<Vec<Int>>>,
    /// The fields that a tree, a permutation or a few options say all about.
    pub settled: BTreeSet<FieldId>,
}

/// The rows of a field: all, or those in which a tag has one value.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub field: FieldId,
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
            .map(|(tag, kind)| Expr::from(tag).op(Op::Eq, kind))
    }
}

pub fn entry(text: String, rules: impl IntoIterator<Item = Rule>) -> Entry {
    Entry::new(text, Origin::Guessed, rules.into_iter().collect())
}

pub fn quoted(options: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(options.into_iter().map(|option| format!("`{option}`"))).join(", ")
}

pub fn quoted_letters(letters: impl IntoIterator<Item = Int>) -> String {
    quoted(letters.into_iter().map(|letter| as_char(letter).into()))
}

impl<'a> Guesser<'a> {
    pub fn new(
        shape: &'a Shape,
        entries: Vec<Entry>,
        plan: Plan,
        examples: &'a [Example],
        doubtful: &'a [FieldId],
        are_ranges_weak: bool,
    ) -> Self {
        let mut runs = shape.fields.map(|_| vec![]);
        for example in examples {
            walk(
                &mut Scope::new(shape),
                ROOT,
                &example.input,
                &mut |scope, step| {
                    if let Step::Leave(repeat) = step {
                        for field in shape
                            .fields_in(repeat)
                            .filter(|&field| shape[field].within == repeat)
                        {
                            runs[field].push(scope.columns[field].clone());
                        }
                    }
                    true
                },
            );
        }
        Self {
            shape,
            examples,
            doubtful,
            are_ranges_weak,
            stated: plan.domains.clone(),
            entries,
            plan,
            runs,
            settled: BTreeSet::new(),
        }
    }

    pub fn holds(&self, guess: &Entry) -> bool {
        let can_evaluate = |rule: &Rule| match rule {
            Rule::Formula(formula) => self.shape.can_evaluate(&formula.whole()),
            _ => true,
        };
        guess.rules.iter().all(can_evaluate)
            && self
                .examples
                .iter()
                .all(|example| obeys(self.shape, &guess.rules, &example.input))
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
        // A coincidence in small examples must not cut the top off a stated range.
        let narrows = |field: FieldId| {
            let is_stated = self.shape.is_integer(field) && self.stated[field].range.has_ceiling();
            is_stated && plan.domains[field].range.most < self.plan.domains[field].range.most / 2
        };
        if self.shape.fields.ids().any(narrows) {
            return false;
        }
        self.entries.push(guess);
        self.plan = plan;
        true
    }

    /// Adopts the first of these that the examples agree with.
    pub fn keep(&mut self, guesses: impl IntoIterator<Item = Entry>) -> bool {
        guesses
            .into_iter()
            .any(|guess| self.holds(&guess) && self.adopt(guess))
    }

    /// A guess of some conditions on these rows.
    pub fn formula(
        &self,
        rows: impl Into<Rows>,
        text: String,
        conditions: impl IntoIterator<Item = Expr>,
    ) -> Entry {
        let rows = rows.into();
        let lead = rows
            .kind
            .map(|(tag, kind)| format!("if {} = {kind}, ", self.name(tag)));
        let rule = |holds| {
            Rule::Formula(Formula {
                when: rows.condition(),
                holds,
            })
        };
        entry(
            lead.unwrap_or_default() + &text,
            conditions.into_iter().map(rule),
        )
    }

    pub fn name(&self, field: FieldId) -> String {
        self.shape.value_name(field)
    }

    pub fn values(&self, rows: impl Into<Rows>) -> Vec<Int> {
        let Rows { field, kind } = rows.into();
        let all = |field: FieldId| self.runs[field].iter().flatten().copied();
        match kind {
            Some((tag, kind)) => all(field)
                .zip(all(tag))
                .filter(|&(_, own)| own == kind)
                .map(|(value, _)| value)
                .collect(),
            None => all(field).collect(),
        }
    }

    pub fn different_values(&self, field: FieldId) -> BTreeSet<Int> {
        self.values(field).into_iter().collect()
    }

    /// How many values follow another in the same array.
    pub fn neighbours(&self, field: FieldId) -> usize {
        self.runs[field]
            .iter()
            .map(|run| run.len().saturating_sub(1))
            .sum()
    }

    pub fn is_bounded(&self, field: FieldId) -> bool {
        let range = self.stated[field].range;
        range.has_floor() && range.has_ceiling()
    }

    /// Whether the stated rules may leave something about a field unsaid.
    pub fn is_open(&self, field: FieldId) -> bool {
        let stated = &self.stated[field];
        self.doubtful.contains(&field) || (stated.lower.is_empty() && stated.upper.is_empty())
    }

    pub fn has_stated_rules(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.origin != Origin::Guessed)
    }

    /// The integers and lengths outside its array that a field can depend on.
    pub fn scalars(&self, field: FieldId) -> Vec<FieldId> {
        let shape = self.shape;
        let is_number = |other: FieldId| {
            matches!(
                shape[other].kind,
                FieldType::Integer | FieldType::Word { .. }
            )
        };
        let is_outside =
            |other: FieldId| shape[other].within != shape[field].within || shape.is_scalar(field);
        let earlier = shape
            .tokens()
            .filter(|&other| other < field && shape.sees(field, other));
        earlier
            .filter(|&other| is_number(other) && is_outside(other) && !self.counts_queries(other))
            .collect()
    }

    /// Whether a field is the number of test cases or of queries, which can always be 1.
    pub fn counts_queries(&self, field: FieldId) -> bool {
        let shape = self.shape;
        let is_named_so = shape[field].name.starts_with(['q', 'Q']);
        let counted = Vec::from_iter(
            shape
                .repeats
                .ids()
                .filter(|&repeat| shape[repeat].count == field.into()),
        );
        let holds_queries = |&repeat| {
            is_named_so || shape.tests() == Some(repeat) || shape.is_tag(shape[repeat].fields.start)
        };
        !counted.is_empty() && counted.iter().all(holds_queries)
    }

    /// The field that says what kind of query a field's row is, where no branch shows it.
    pub fn tag_of(&self, field: FieldId) -> Option<FieldId> {
        let shape = self.shape;
        let array = shape.array_of(field);
        let tag = array.fields.start;
        let is_named_so = self.counts_queries(array.count.as_offset()?.0)
            || shape[tag].name.starts_with(['t', 'k', 'o']);
        let is_small =
            shape.is_integer(tag) && self.values(tag).iter().all(|kind| (0..=4).contains(kind));
        let has_few_kinds = self.stated[tag].few_values(5).is_some() || !self.is_bounded(tag);
        let is_first_of_row = shape[tag].within == shape[field].within
            && array.body.len() > 2
            && !shape.is_scalar(tag);
        (is_named_so && is_small && has_few_kinds && is_first_of_row).then_some(tag)
    }
}
