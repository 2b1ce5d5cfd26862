//! The rules in force: those of `constraints.txt`, and guesses for the rest.

use super::constraints::{self, Remark, Stated, Trouble};
use super::guess::Guesser;
use super::observed::Observed;
use super::roles::Roles;
use super::rule::{Contradiction, Entry, Example, Origin, Plan};
use super::shape::{FieldId, Shape};
use crate::engine::text::{clip, visible};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeSet;
use std::fmt;

const MAX_LINE: usize = 1000;

/// What the rules rest on, and so how sure it is that an input which obeys them is valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// Every clause of the constraints is in force.
    Constraints,
    SomeConstraints,
    Samples,
}

#[derive(Debug)]
pub struct Rules {
    pub basis: Basis,
    pub in_force: Vec<Entry>,
    pub remarks: Vec<Remark>,
    /// The names that no stated rule bounds from above.
    pub unbounded: Vec<String>,
}

impl Rules {
    pub fn new(shape: &Shape, file: &str, examples: &[Example]) -> Result<(Self, Roles)> {
        ensure!(
            file.lines().all(|line| line.len() <= MAX_LINE),
            "it has a line of over {MAX_LINE} bytes; paste only the constraints"
        );
        let observed = Observed::new(shape, examples);
        let Stated {
            entries,
            broken,
            mut remarks,
            doubtful,
            roles,
        } = constraints::read(shape, file, examples, &observed);
        // Lines that contradict each other are named, whichever of them a sample breaks.
        let mut all = [&entries[..], &broken].concat();
        all.sort_by_key(|entry| entry.origin);
        plan(shape, &all)?;

        let stated = plan(shape, &entries)?;
        remarks.extend(
            shape
                .tokens()
                .filter_map(|field| beyond_type(shape, &entries, &stated, field)),
        );
        remarks.sort_by_key(|remark| remark.line);
        let basis = if remarks.iter().any(|remark| !remark.is_in_force()) {
            Basis::SomeConstraints
        } else if stated.rules.is_empty() {
            Basis::Samples
        } else {
            Basis::Constraints
        };
        let mut guesser = Guesser {
            shape,
            examples,
            observed: &observed,
            roles: roles.under(shape, &stated),
            stated: stated.domains.clone(),
            doubtful: &doubtful,
            are_ranges_weak: basis != Basis::Constraints,
            entries,
            plan: stated,
            explained: BTreeSet::new(),
        };
        let unbounded = guesser
            .guess()
            .into_iter()
            .map(|field| shape.value_name(field));
        let rules = Self {
            basis,
            unbounded: unbounded.collect(),
            in_force: guesser.entries,
            remarks,
        };
        Ok((rules, roles))
    }

    /// The plan of all the rules in force, or an error that quotes those which contradict each other.
    pub fn plan(&self, shape: &Shape) -> Result<Plan> {
        plan(shape, &self.in_force)
    }

    /// The clauses of the constraints that are not in force.
    pub fn unread(&self) -> impl Iterator<Item = &Remark> {
        self.remarks.iter().filter(|remark| !remark.is_in_force())
    }

    /// The guesses that every derived input obeys, since they have no looser form to try.
    pub fn assumptions(&self) -> impl Iterator<Item = &str> {
        let is_firm = |entry: &&Entry| entry.origin == Origin::Guessed && entry.looser.is_none();
        self.in_force
            .iter()
            .filter(is_firm)
            .map(|entry| entry.text.as_str())
    }

    /// The same rules, with the weak guesses at these places loosened.
    pub fn loosened(&self, places: &[usize]) -> Self {
        let mut in_force = self.in_force.clone();
        for &place in places {
            in_force[place].rules = in_force[place].looser.take().unwrap_or_default();
        }
        Self {
            basis: self.basis,
            in_force,
            remarks: vec![],
            unbounded: vec![],
        }
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        let guessed = self
            .in_force
            .iter()
            .filter(|entry| entry.origin == Origin::Guessed);
        guessed.map(|entry| entry.text.as_str())
    }
}

/// A remark on the line that allows more than the solution's type for a field can hold.
fn beyond_type(shape: &Shape, entries: &[Entry], plan: &Plan, field: FieldId) -> Option<Remark> {
    let domain = &plan.domains[field];
    let capacity = shape[field].capacity;
    let limits = match domain.range {
        range if range.has_ceiling() && range.most > capacity.most => &domain.upper,
        range if range.has_floor() && range.least < capacity.least => &domain.lower,
        _ => return None,
    };
    // A limit that follows from other fields' is as loose as theirs are, and says nothing itself.
    let limits = Vec::from_iter(
        limits
            .iter()
            .filter(|limit| limit.value.constant().is_some() && limit.premises.sources.len() == 1),
    );
    let entry = &entries[*limits.first()?.premises.sources.first()?];
    let Origin::Stated(line) = entry.origin else {
        return None;
    };
    Some(Remark {
        line,
        text: entry.text.clone(),
        trouble: Trouble::BeyondType(shape[field].name.clone()),
    })
}

/// These entries, one a line, for a message.
pub fn quote(entries: &[Entry], indices: impl IntoIterator<Item = usize>) -> String {
    let line = |entry: &Entry| match entry.origin {
        Origin::Stated(line) => format!("\n  line {line}: {}", clip(&entry.text, 100)),
        Origin::Guessed => format!("\n  guessed: {}", clip(&entry.text, 100)),
    };
    indices
        .into_iter()
        .map(|index| line(&entries[index]))
        .collect()
}

fn plan(shape: &Shape, entries: &[Entry]) -> Result<Plan> {
    Plan::of(shape, entries).map_err(|Contradiction(sources)| {
        anyhow!("no input can obey these rules:{}", quote(entries, sources))
    })
}

/// In the form that `constraints.txt` accepts.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for entry in &self.in_force {
            let mark = if entry.origin == Origin::Guessed {
                "  // guessed"
            } else {
                ""
            };
            writeln!(f, "{}{mark}", visible(&entry.text))?;
        }
        self.remarks
            .iter()
            .try_for_each(|remark| writeln!(f, "// {}", visible(remark.to_string())))
    }
}
