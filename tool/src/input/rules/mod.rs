//! What an input has to obey: the rules of `constraints.txt`, and guesses for the rest.
//!
//! ```text
//! paste → words, formula → prose → claim → names, bind, indices → fact → plan
//! ```

mod bind;
mod claim;
pub mod fact;
mod formula;
mod indices;
mod names;
mod observe;
mod paste;
pub mod plan;
mod prose;
mod stated;
#[cfg(test)]
mod tests;
mod words;

use super::shape::{FieldId, Shape};
use super::value::Input;
use crate::engine::text::{clip, visible};
use anyhow::{Result, anyhow, ensure};
use fact::Fact;
use names::Names;
use plan::{Contradiction, Plan};
use std::fmt;

const MAX_LINE: usize = 1000;

#[derive(Clone)]
pub struct Rule {
    /// As a line of `constraints.txt`.
    pub text: String,
    pub origin: Origin,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// On this line of the file.
    Stated(usize),
    Guessed,
}

/// What the user should know about a line of the file.
pub struct Remark {
    pub line: usize,
    pub text: String,
    pub trouble: Trouble,
}

pub enum Trouble {
    NotUnderstood,
    /// The solution has no such name. `free` are its names that no rule has.
    Unmatched {
        name: String,
        free: Vec<String>,
    },
    BrokenBy(String),
    /// It is in force, as this.
    ReadAs(String),
}

pub struct Sample {
    pub name: String,
    pub input: Input,
    /// It is the user's or the judge's, and so a stated rule that it breaks was misread.
    pub trusted: bool,
}

pub struct Rules {
    pub in_force: Vec<Rule>,
    pub remarks: Vec<Remark>,
    /// The names that no stated rule bounds from above.
    pub unbounded: Vec<String>,
    pub plan: Plan,
}

impl Rules {
    pub fn new(shape: &Shape, file: &str, samples: &[Sample]) -> Result<Self> {
        ensure!(
            file.lines().all(|line| line.len() <= MAX_LINE),
            "it has a line of over {MAX_LINE} bytes; paste only the constraints"
        );
        let trusted = Vec::from_iter(samples.iter().filter(|sample| sample.trusted));
        let stated::Stated {
            mut rules,
            broken,
            remarks,
        } = stated::read(shape, file, &trusted);
        let mut all = [&rules[..], &broken].concat();
        all.sort_by_key(|rule| rule.origin);
        plan(shape, &all)?;

        let words = remarks
            .iter()
            .filter(|remark| !remark.is_in_force())
            .flat_map(|remark| remark.text.split(|c: char| !c.is_ascii_alphanumeric()));
        let names = Names {
            shape,
            aliases: Default::default(),
        };
        let doubtful: Vec<FieldId> = words
            .filter(|word| *word != "a")
            .flat_map(|word| names.resolve(word, &[]).0)
            .collect();
        let observed = observe::observe(
            shape,
            &Vec::from_iter(samples),
            &rules,
            &plan(shape, &rules)?,
            &doubtful,
        );
        rules.extend(observed.rules);
        let unbounded = observed
            .unbounded
            .into_iter()
            .map(|field| Names::spelling(shape, field))
            .collect();
        Ok(Self {
            plan: plan(shape, &rules)?,
            in_force: rules,
            remarks,
            unbounded,
        })
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        self.in_force
            .iter()
            .filter(|rule| rule.origin == Origin::Guessed)
            .map(|rule| rule.text.as_str())
    }

    /// These rules, one a line, for a message.
    pub fn quote(&self, indices: impl IntoIterator<Item = usize>) -> String {
        quote(&self.in_force, indices)
    }
}

/// How many constraints a file has, and how many of them can be read without a solution.
#[cfg(test)]
pub fn count_readable(file: &str) -> (usize, usize) {
    let lines = paste::lines(file);
    (
        lines.len(),
        lines
            .iter()
            .filter(|(_, line)| prose::read(line, &[]).is_some())
            .count(),
    )
}

fn quote(rules: &[Rule], indices: impl IntoIterator<Item = usize>) -> String {
    let line = |rule: &Rule| match rule.origin {
        Origin::Stated(line) => format!("\n  line {line}: {}", clip(&rule.text, 100)),
        Origin::Guessed => format!("\n  guessed: {}", clip(&rule.text, 100)),
    };
    indices
        .into_iter()
        .map(|index| line(&rules[index]))
        .collect()
}

fn plan(shape: &Shape, rules: &[Rule]) -> Result<Plan> {
    Plan::new(shape, rules).map_err(|Contradiction(sources)| {
        anyhow!("no input can obey these rules:{}", quote(rules, sources))
    })
}

impl Remark {
    pub fn is_in_force(&self) -> bool {
        matches!(self.trouble, Trouble::ReadAs(_))
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {} ", self.line)?;
        match &self.trouble {
            Trouble::NotUnderstood => write!(f, "is not understood"),
            Trouble::Unmatched { name, free } if free.is_empty() => {
                write!(f, "has `{name}`, which the solution does not read")
            }
            Trouble::Unmatched { name, free } => write!(
                f,
                "has `{name}`, which the solution calls something else (write {})",
                free.join(" or ")
            ),
            Trouble::BrokenBy(sample) => {
                write!(f, "is not used, because {sample} breaks it as it was read")
            }
            Trouble::ReadAs(text) => {
                write!(f, "seems to have lost its exponents, and is read as {text}")
            }
        }?;
        write!(f, ": {}", clip(&self.text, 100))
    }
}

/// In the form that `constraints.txt` accepts.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for rule in &self.in_force {
            writeln!(
                f,
                "{}{}",
                visible(&rule.text),
                if rule.origin == Origin::Guessed {
                    "  // guessed"
                } else {
                    ""
                }
            )?;
        }
        self.remarks
            .iter()
            .try_for_each(|remark| writeln!(f, "// {}", visible(remark.to_string())))
    }
}
