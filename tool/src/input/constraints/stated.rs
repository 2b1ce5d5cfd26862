//! The rules of a whole file: read, bound to the solution's names and held against the samples.

use super::bind::{
    Evidence, Key, Names, Refusal, match_by_position, write_out_parts, write_out_products,
};
use super::read::{self, Author, Claim, Clause, GRAMMAR, Term};
use super::remark::{Remark, Trouble};
use super::why::Why;
use crate::input::observed::Observed;
use crate::input::roles::Roles;
use crate::input::rule::{Entry, Example, Origin, Plan, Rule};
use crate::input::shape::{FieldId, Shape};
use anyhow::{Result, bail, ensure};

/// Names are matched by position on this many samples, the smallest first.
const SAMPLES_FOR_NAMES: usize = 5;

#[derive(Debug, Default)]
pub struct Stated {
    pub entries: Vec<Entry>,
    /// The clauses that a sample breaks, with the rules that they were read as.
    pub broken: Vec<Entry>,
    pub remarks: Vec<Remark>,
    /// A word that may say something about the input, and is in no clause.
    pub passed_over: Option<String>,
    /// The fields that a clause which is not in force seems to name.
    pub doubtful: Vec<FieldId>,
    /// The roles that the fields have before any rule is known.
    pub roles: Roles,
}

/// Reads a file and the rules of `--where`. One of those that cannot be used is an error.
pub fn read(
    shape: &Shape,
    file: &str,
    flags: &[String],
    examples: &[Example],
    observed: &Observed,
) -> Result<Stated> {
    let text = read::read(&GRAMMAR, file, shape);
    let mut clauses = text.clauses;
    for flag in flags {
        let own = read::read(&GRAMMAR, flag, shape).clauses;
        ensure!(!own.is_empty(), "--where `{flag}` has no rule");
        clauses.extend(own.into_iter().map(|clause| Clause {
            author: Author::Flag,
            ..clause
        }));
    }
    let mut parts = Clause::all_claims(&clauses)
        .into_iter()
        .flat_map(Claim::parts);
    let mut stated = Stated {
        roles: Roles::new(shape, observed, parts.any(Term::is_kind)),
        passed_over: text.passed_over,
        ..Stated::default()
    };
    write_out_products(shape, &mut clauses);
    for part in write_out_parts(shape, &stated.roles, &mut clauses) {
        stated.note_guessed_name(&part.key, &part.text);
    }
    stated.bind(shape, &clauses, examples, observed)?;
    Ok(stated)
}

/// What each clause claims by any table of templates, and the word that is passed over.
#[cfg(test)]
pub fn read_with(
    grammar: &read::Grammar,
    shape: &Shape,
    file: &str,
) -> (Vec<Result<Vec<Claim>, Why>>, Option<String>) {
    let text = read::read(grammar, file, shape);
    let claims = text.clauses.into_iter().map(|clause| clause.claims);
    (claims.collect(), text.passed_over)
}

/// The rules of all of a clause's claims, or of none.
fn lower(names: &Names, clause: &Clause, mut evidence: Evidence) -> Result<Vec<Rule>, Refusal> {
    if clause.author == Author::Flag {
        evidence.samples = &[];
    }
    let mut rules = vec![];
    for claim in &clause.claims.clone()? {
        rules.extend(names.lower(claim, evidence)?);
    }
    Ok(rules)
}

/// The line that gives a name its meaning.
fn alias(key: &Key, meaning: &str) -> String {
    let line = format!("{key} is read as {meaning}");
    if key.kinds.is_empty() {
        return line;
    }
    let kinds = Vec::from_iter(key.kinds.iter().map(ToString::to_string)).join(" and ");
    format!("For queries of type {kinds}, {line}")
}

/// Offers each free field with which the clause would be used, or would get on to another name.
fn unmatched(names: &Names, key: &Key, clause: &Clause, evidence: Evidence) -> Why {
    let mut aliases = vec![];
    for field in names.free_fields(&key.kinds) {
        let mut trial = names.clone();
        trial.chosen.insert(key.clone(), Some(field));
        if let Ok(_) | Err(Refusal::Unknown(_)) = lower(&trial, clause, evidence) {
            aliases.push(alias(key, &names.shape.spelling(field)));
        }
    }
    Why::Unmatched {
        name: key.to_string(),
        aliases,
    }
}

fn entry(clause: &Clause, rules: Vec<Rule>) -> Entry {
    let origin = match clause.author {
        Author::Flag => Origin::Flag,
        _ => Origin::Stated(clause.line),
    };
    Entry::new(clause.text.clone(), origin, rules)
}

impl Stated {
    /// Puts each clause in force, or else says why it is not.
    fn bind(
        &mut self,
        shape: &Shape,
        clauses: &[Clause],
        examples: &[Example],
        observed: &Observed,
    ) -> Result<()> {
        let samples = Vec::from_iter(examples.iter().filter(|example| example.is_sample));
        let evidence = Evidence {
            samples: &samples[..samples.len().min(SAMPLES_FOR_NAMES)],
            observed,
            others: None,
        };
        let mut names = Names::new(shape, &self.roles, clauses);
        for (key, field) in match_by_position(&mut names, clauses, evidence) {
            self.note_guessed_name(&key, &shape.spelling(field));
        }

        // Which pairs are a graph's edges shows in their bounds, so the other claims are planned first.
        // What the user added counts only for a clause that cannot be used without it.
        let plans = [Author::Statement, Author::User].map(|last| {
            let heard = clauses.iter().filter(|clause| clause.author <= last);
            let claims = heard.flat_map(|clause| &clause.claims).flatten();
            let others = Vec::from_iter(claims.flat_map(|claim| names.lower(claim, evidence)));
            let plan = Plan::new(shape, others.iter().map(Vec::as_slice))
                .unwrap_or_else(|_| Plan::free(shape));
            (self.roles.under(shape, &plan), plan)
        });
        let [first, evidence] = plans.each_ref().map(|(roles, plan)| Evidence {
            samples: &samples,
            others: Some((plan, roles)),
            ..evidence
        });

        for clause in clauses {
            let why =
                match lower(&names, clause, first).or_else(|_| lower(&names, clause, evidence)) {
                    Ok(rules) => {
                        self.entries.push(entry(clause, rules));
                        if clause.author != Author::Flag {
                            self.remarks
                                .extend(clause.note.clone().map(|note| clause.remark(note)));
                        }
                        continue;
                    }
                    Err(Refusal::Because(why)) => why,
                    Err(Refusal::Unknown(key)) => unmatched(&names, &key, clause, evidence),
                    Err(Refusal::Refuted(sample, rules)) => {
                        self.broken.push(entry(clause, rules));
                        Why::BrokenBy(sample)
                    }
                };
            if clause.author == Author::Flag {
                let (reason, advice) = why.explain();
                bail!("--where `{}` {reason} → {advice}", clause.text);
            }
            self.doubtful.extend(names.mentioned_in(&clause.text));
            self.remarks.push(clause.remark(Trouble::NotUsed(why)));
        }
        Ok(())
    }

    /// Lists a guess at a name as the line that would say the same.
    fn note_guessed_name(&mut self, key: &Key, meaning: &str) {
        self.entries
            .push(Entry::new(alias(key, meaning), Origin::Guessed, vec![]));
    }
}
