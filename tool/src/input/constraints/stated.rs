//! The rules of a whole file: read, bound to the solution's names and held against the samples.

use super::bind::{Evidence, Failure, Key, Names, match_by_position, write_out_parts};
use super::read::{Clause, Grammar, TEMPLATES, clauses};
use super::remark::{Remark, Trouble};
use crate::input::rule::{Entry, Example, Origin, Plan, Rule};
use crate::input::shape::{FieldId, Input, Int, ROOT, Shape, cells};
use std::sync::LazyLock;

/// Names are matched by position on this many samples, the first being the smallest.
const SAMPLES_FOR_NAMES: usize = 5;

#[derive(Debug, Default)]
pub struct Stated {
    pub entries: Vec<Entry>,
    /// Those that a sample breaks, as they were read.
    pub broken: Vec<Entry>,
    pub remarks: Vec<Remark>,
    /// The fields that a clause which is not in force seems to name.
    pub doubtful: Vec<FieldId>,
}

pub fn read(shape: &Shape, file: &str, examples: &[Example]) -> Stated {
    static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(TEMPLATES));
    if file.trim().is_empty() {
        return Stated::default();
    }
    let mut clauses = clauses(&GRAMMAR, file, shape);
    let guessed_parts = write_out_parts(shape, &mut clauses);
    let mut stated = bind(shape, &clauses, examples);
    stated.entries.splice(
        ..0,
        guessed_parts
            .into_iter()
            .map(|(key, meaning)| guessed_name(&key, meaning)),
    );
    stated
}

/// What each clause claims, by any table of templates.
#[cfg(test)]
pub fn read_with(
    grammar: &Grammar,
    shape: &Shape,
    file: &str,
) -> Vec<Result<Vec<super::read::Claim>, super::read::Unread>> {
    clauses(grammar, file, shape)
        .into_iter()
        .map(|clause| clause.claims)
        .collect()
}

fn bind(shape: &Shape, clauses: &[Clause], examples: &[Example]) -> Stated {
    let samples = Vec::from_iter(examples.iter().filter(|example| example.is_sample));
    let inputs = Vec::from_iter(samples.iter().map(|sample| &sample.input));
    let claims = Clause::all_claims(clauses);
    let few = &inputs[..inputs.len().min(SAMPLES_FOR_NAMES)];
    let mut names = Names::new(shape, clauses, |field| values(shape, few, field));
    let unread = clauses.iter().filter(|clause| clause.claims.is_err());
    let mentioned = Vec::from_iter(unread.flat_map(|clause| names.mentioned_in(&clause.text)));
    let first_evidence = Evidence {
        samples: few,
        domains: None,
    };
    let (guessed, free) = match_by_position(&mut names, &claims, &mentioned, first_evidence);

    // Which pairs are a graph's edges shows in the bounds that the other clauses give them.
    let others = Vec::from_iter(
        claims
            .iter()
            .flat_map(|claim| names.bind(claim, first_evidence)),
    );
    let plan = Plan::new(shape, others.iter().map(Vec::as_slice)).or_else(|_| Plan::new(shape, []));
    let evidence = Evidence {
        samples: &inputs,
        domains: plan.as_ref().ok().map(|plan| &plan.domains),
    };

    let mut stated = Stated::default();
    for (key, field) in guessed {
        let guess = guessed_name(&key, shape.spelling(field));
        stated.entries.push(guess);
    }
    for clause in clauses {
        let trouble = match clause
            .claims
            .as_ref()
            .map(|claims| names.bind_all(claims, evidence))
        {
            Ok(Ok(rules)) => {
                stated.put_in_force(clause, rules);
                continue;
            }
            Ok(Err(Failure::Unknown(key))) => unmatched(&names, &key, &free),
            Ok(Err(Failure::Refuted(sample, rules))) => {
                stated.broken.push(entry(clause, rules));
                Trouble::BrokenBy(samples[sample].name.clone())
            }
            Ok(Err(Failure::Inexpressible)) => Trouble::Inexpressible,
            Err(why) => Trouble::Unread(why.clone()),
        };
        stated.doubtful.extend(names.mentioned_in(&clause.text));
        stated.remark(clause, trouble);
    }
    stated
}

fn values(shape: &Shape, inputs: &[&Input], field: FieldId) -> Vec<Int> {
    let mut values = vec![];
    for &input in inputs {
        let mut input = input.clone();
        let lines = cells(shape, ROOT, &mut input, field);
        values.extend(lines.into_iter().flatten().map(|value| *value));
    }
    values
}

fn guessed_name(key: &Key, meaning: String) -> Entry {
    let mut text = format!("{key} is read as {meaning}");
    if !key.kinds.is_empty() {
        let kinds = Vec::from_iter(key.kinds.iter().map(ToString::to_string)).join(" and ");
        text = format!("For queries of type {kinds}, {text}");
    }
    Entry::new(text, Origin::Guessed, vec![])
}

fn unmatched(names: &Names, key: &Key, free: &[FieldId]) -> Trouble {
    let fitting = free
        .iter()
        .filter(|&&field| names.fits(key, field) || !key.is_indexed);
    Trouble::Unmatched {
        name: key.to_string(),
        free: fitting.map(|&field| names.shape.spelling(field)).collect(),
    }
}

fn entry(clause: &Clause, rules: Vec<Rule>) -> Entry {
    // With typed signs, a number such as 105 is not taken for a power when it is read again.
    let text = if clause.is_suspect {
        clause.text.replace('≤', "<=")
    } else {
        clause.text.clone()
    };
    Entry::new(text, Origin::Stated(clause.line), rules)
}

impl Stated {
    fn put_in_force(&mut self, clause: &Clause, rules: Vec<Rule>) {
        self.entries.push(entry(clause, rules));
        if clause.is_repaired {
            self.remark(clause, Trouble::Repaired);
        } else if clause.is_suspect {
            self.remark(clause, Trouble::Literal);
        }
    }

    fn remark(&mut self, clause: &Clause, trouble: Trouble) {
        self.remarks.push(Remark {
            line: clause.line,
            text: clause.text.clone(),
            trouble,
        });
    }
}
