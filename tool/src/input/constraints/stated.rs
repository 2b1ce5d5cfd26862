//! The rules of a whole file: read, bound to the solution's names and held against the samples.

use super::bind::{
    Evidence, Key, Names, Refusal, match_by_position, write_out_parts, write_out_products,
};
use super::read::{Clause, Grammar, TEMPLATES, clauses};
use super::remark::{Remark, Trouble};
use super::why::Why;
use crate::input::rule::{Entry, Example, Origin, Plan, Rule};
use crate::input::shape::{FieldId, Input, Int, ROOT, Shape, cells};
use std::sync::LazyLock;

/// Names are matched by position on this many samples, the smallest first.
const SAMPLES_FOR_NAMES: usize = 5;

#[derive(Debug, Default)]
pub struct Stated {
    pub entries: Vec<Entry>,
    /// The clauses that a sample breaks, with the rules that they were read as.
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
    bind(shape, clauses(&GRAMMAR, file, shape), examples)
}

/// What each clause claims, by any table of templates.
#[cfg(test)]
pub fn read_with(
    grammar: &Grammar,
    shape: &Shape,
    file: &str,
) -> Vec<Result<Vec<super::read::Claim>, Why>> {
    let clauses = clauses(grammar, file, shape).into_iter();
    clauses.map(|clause| clause.claims).collect()
}

fn bind(shape: &Shape, mut clauses: Vec<Clause>, examples: &[Example]) -> Stated {
    let mut stated = Stated::default();
    write_out_products(shape, &mut clauses);
    for part in write_out_parts(shape, &mut clauses) {
        stated.note_guessed_name(&part.key, &part.text);
    }

    let samples = Vec::from_iter(examples.iter().filter(|example| example.is_sample));
    let inputs = Vec::from_iter(samples.iter().map(|sample| &sample.input));
    let mut evidence = Evidence {
        samples: &inputs[..inputs.len().min(SAMPLES_FOR_NAMES)],
        plan: None,
    };
    let claims = Clause::all_claims(&clauses);
    let mut names = Names::new(shape, &clauses, |field| {
        values(shape, evidence.samples, field)
    });
    let unread = clauses.iter().filter(|clause| clause.claims.is_err());
    let mentioned = Vec::from_iter(unread.flat_map(|clause| names.mentioned_in(&clause.text)));
    for (key, field) in match_by_position(&mut names, &claims, &mentioned, evidence) {
        stated.note_guessed_name(&key, &shape.spelling(field));
    }

    // Which pairs are a graph's edges shows in their bounds, so the other claims are planned first.
    let others = Vec::from_iter(claims.iter().flat_map(|claim| names.lower(claim, evidence)));
    let plan = Plan::new(shape, others.iter().map(Vec::as_slice)).or_else(|_| Plan::new(shape, []));
    evidence.samples = &inputs;
    evidence.plan = plan.as_ref().ok();

    for clause in &clauses {
        let why = match lower(&names, clause, evidence) {
            Ok(rules) => {
                stated.entries.push(entry(clause, rules));
                stated
                    .remarks
                    .extend(clause.note.clone().map(|note| remark(clause, note)));
                continue;
            }
            Err(Refusal::Because(why)) => why,
            Err(Refusal::Unknown(key)) => unmatched(&names, &key),
            Err(Refusal::Refuted(sample, rules)) => {
                stated.broken.push(entry(clause, rules));
                Why::BrokenBy(samples[sample].name.clone())
            }
        };
        stated.doubtful.extend(names.mentioned_in(&clause.text));
        stated.remarks.push(remark(clause, Trouble::NotUsed(why)));
    }
    stated
}

/// The rules of all of a clause's claims, or of none.
fn lower(names: &Names, clause: &Clause, evidence: Evidence) -> Result<Vec<Rule>, Refusal> {
    let mut rules = vec![];
    for claim in &clause.claims.clone()? {
        rules.extend(names.lower(claim, evidence)?);
    }
    Ok(rules)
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

fn unmatched(names: &Names, key: &Key) -> Why {
    let mut free = names.free_fields(&[]);
    free.retain(|&field| names.fits(key, field) || !key.is_indexed);
    Why::Unmatched {
        name: key.to_string(),
        free: free
            .iter()
            .map(|&field| names.shape.spelling(field))
            .collect(),
    }
}

fn entry(clause: &Clause, rules: Vec<Rule>) -> Entry {
    // Saved as `N ≤ 105`, the line would look like a copy, and be read as 10^5 the next time.
    let text = match clause.note {
        Some(Trouble::Literal) => clause.text.replace('≤', "<="),
        _ => clause.text.clone(),
    };
    Entry::new(text, Origin::Stated(clause.line), rules)
}

fn remark(clause: &Clause, trouble: Trouble) -> Remark {
    Remark {
        line: clause.line,
        text: clause.text.clone(),
        trouble,
    }
}

impl Stated {
    /// Lists a guess at a name as the line that would say the same.
    fn note_guessed_name(&mut self, key: &Key, meaning: &str) {
        let mut text = format!("{key} is read as {meaning}");
        if !key.kinds.is_empty() {
            let kinds = Vec::from_iter(key.kinds.iter().map(ToString::to_string)).join(" and ");
            text = format!("For queries of type {kinds}, {text}");
        }
        self.entries.push(Entry::new(text, Origin::Guessed, vec![]));
    }
}
