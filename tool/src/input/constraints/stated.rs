//! The rules of a whole file: read, bound to the solution's names and held against the samples.

use super::bind::{
    Evidence, Key, Names, Refusal, match_by_position, write_out_parts, write_out_products,
};
use super::read::{Claim, Clause, Grammar, TEMPLATES, Term, clauses};
use super::remark::{Remark, Trouble};
use super::why::Why;
use crate::input::observed::Observed;
use crate::input::roles::Roles;
use crate::input::rule::{Entry, Example, Origin, Plan, Rule};
use crate::input::shape::{FieldId, Shape};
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
    /// The roles that the fields have before any rule is known.
    pub roles: Roles,
}

pub fn read(shape: &Shape, file: &str, examples: &[Example], observed: &Observed) -> Stated {
    static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(TEMPLATES));
    let mut clauses = if file.trim().is_empty() {
        vec![]
    } else {
        clauses(&GRAMMAR, file, shape)
    };
    let mut parts = Clause::all_claims(&clauses)
        .into_iter()
        .flat_map(Claim::parts);
    let mut stated = Stated {
        roles: Roles::new(shape, observed, parts.any(Term::is_kind)),
        ..Stated::default()
    };
    write_out_products(shape, &mut clauses);
    for part in write_out_parts(shape, &stated.roles, &mut clauses) {
        stated.note_guessed_name(&part.key, &part.text);
    }
    stated.bind(shape, &clauses, examples, observed);
    stated
}

/// What each clause claims, by any table of templates.
#[cfg(test)]
pub fn read_with(grammar: &Grammar, shape: &Shape, file: &str) -> Vec<Result<Vec<Claim>, Why>> {
    let clauses = clauses(grammar, file, shape).into_iter();
    clauses.map(|clause| clause.claims).collect()
}

/// The rules of all of a clause's claims, or of none.
fn lower(names: &Names, clause: &Clause, evidence: Evidence) -> Result<Vec<Rule>, Refusal> {
    let mut rules = vec![];
    for claim in &clause.claims.clone()? {
        rules.extend(names.lower(claim, evidence)?);
    }
    Ok(rules)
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
    /// Puts each clause in force, or else says why it is not.
    fn bind(
        &mut self,
        shape: &Shape,
        clauses: &[Clause],
        examples: &[Example],
        observed: &Observed,
    ) {
        let samples = Vec::from_iter(examples.iter().filter(|example| example.is_sample));
        let mut evidence = Evidence {
            samples: &samples[..samples.len().min(SAMPLES_FOR_NAMES)],
            observed,
            others: None,
        };
        let mut names = Names::new(shape, &self.roles, clauses);
        for (key, field) in match_by_position(&mut names, clauses, evidence) {
            self.note_guessed_name(&key, &shape.spelling(field));
        }

        // Which pairs are a graph's edges shows in their bounds, so the other claims are planned first.
        let claims = Clause::all_claims(clauses).into_iter();
        let others = Vec::from_iter(claims.flat_map(|claim| names.lower(claim, evidence)));
        let plan = Plan::new(shape, others.iter().map(Vec::as_slice))
            .unwrap_or_else(|_| Plan::free(shape));
        let roles = self.roles.under(shape, &plan);
        evidence.samples = &samples;
        evidence.others = Some((&plan, &roles));

        for clause in clauses {
            let why = match lower(&names, clause, evidence) {
                Ok(rules) => {
                    self.entries.push(entry(clause, rules));
                    self.remarks
                        .extend(clause.note.clone().map(|note| remark(clause, note)));
                    continue;
                }
                Err(Refusal::Because(why)) => why,
                Err(Refusal::Unknown(key)) => unmatched(&names, &key),
                Err(Refusal::Refuted(sample, rules)) => {
                    self.broken.push(entry(clause, rules));
                    Why::BrokenBy(sample)
                }
            };
            self.doubtful.extend(names.mentioned_in(&clause.text));
            self.remarks.push(remark(clause, Trouble::NotUsed(why)));
        }
    }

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
