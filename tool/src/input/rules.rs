//! The rules in force: those of `constraints.txt`, and guesses for the rest.

use super::constraints::{self, Remark, Stated, Trouble, legend};
use super::guess::Guesser;
use super::observed::Observed;
use super::roles::Roles;
use super::rule::{Contradiction, Entry, Example, Origin, Plan, Rule};
use super::shape::{Expr, FieldId, Op, Shape};
use crate::engine::text::{clip, visible};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeSet;
use std::fmt;

const MAX_LINE: usize = 1000;

/// What the rules rest on, and so how sure it is that an input which obeys them is valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// Every clause is in force, no word was passed over, and only names and widths were guessed.
    Constraints,
    SomeConstraints,
    Samples,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub basis: Basis,
    pub in_force: Vec<Entry>,
    pub remarks: Vec<Remark>,
    /// A word of the constraints that may say something, and is in no clause.
    pub passed_over: Option<String>,
    /// The fields that no stated rule bounds from above.
    pub(super) unbounded: Vec<FieldId>,
}

impl Rules {
    /// `flags` are the rules of `--where`.
    pub fn new(
        shape: &Shape,
        file: &str,
        flags: &[String],
        examples: &[Example],
    ) -> Result<(Self, Roles)> {
        ensure!(
            file.lines().all(|line| line.len() <= MAX_LINE),
            "it has a line of over {MAX_LINE} bytes; paste only the constraints"
        );
        let observed = Observed::new(shape, examples);
        let Stated {
            entries,
            broken,
            mut remarks,
            passed_over,
            doubtful,
            roles,
        } = constraints::read(shape, file, flags, examples, &observed)?;
        // Lines that contradict each other are named, whichever of them a sample breaks.
        let mut all = [&entries[..], &broken].concat();
        all.sort_by_key(|entry| entry.origin);
        plan(shape, &all)?;

        let of_file = Vec::from_iter(
            entries
                .iter()
                .filter(|entry| entry.origin != Origin::Flag)
                .cloned(),
        );
        let stated = plan(shape, &of_file)?;
        remarks.extend(
            shape
                .tokens()
                .filter_map(|field| beyond_type(shape, &of_file, &stated, field)),
        );
        remarks.sort_by_key(|remark| remark.line);
        let mut guesser = Guesser {
            shape,
            examples,
            observed: &observed,
            roles: roles.under(shape, &stated),
            stated: stated.domains,
            doubtful: &doubtful,
            plan: plan(shape, &entries)?,
            entries,
            explained: BTreeSet::new(),
        };
        let mut rules = Self {
            basis: Basis::SomeConstraints,
            unbounded: guesser.guess(),
            in_force: guesser.entries,
            remarks,
            passed_over,
        };
        let is_whole = rules.unread().next().is_none() && rules.passed_over.is_none();
        let guesses = rules
            .in_force
            .iter()
            .filter(|entry| entry.origin == Origin::Guessed);
        let only_widths = guesses
            .flat_map(|guess| &guess.rules)
            .all(|rule| is_width(shape, rule));
        if !flags.is_empty() {
            // A rule for one run narrows the inputs, and does not show which are valid.
            rules.basis = Self::new(shape, file, &[], examples)?.0.basis;
        } else if is_whole && stated.rules.is_empty() {
            rules.basis = Basis::Samples;
        } else if is_whole && only_widths {
            rules.basis = Basis::Constraints;
        }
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
        let mut rules = self.clone();
        for &place in places {
            let entry = &mut rules.in_force[place];
            entry.rules = entry.looser.take().unwrap_or_default();
        }
        rules
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        let guessed = self
            .in_force
            .iter()
            .filter(|entry| entry.origin == Origin::Guessed);
        guessed.map(|entry| entry.text.as_str())
    }
}

/// Whether a rule ties a word's length to the sizes, as `|s_i| = w` does.
fn is_width(shape: &Shape, rule: &Rule) -> bool {
    let Rule::Formula(formula) = rule else {
        return false;
    };
    matches!(formula.holds.sides(Op::Eq), Some((&Expr::Field(word), _)) if shape.is_word(word))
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
        Origin::Flag => format!("\n  --where: {}", clip(&entry.text, 100)),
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
            let mark = match entry.origin {
                Origin::Stated(_) => "",
                Origin::Flag => "  // --where",
                Origin::Guessed => "  // guessed",
            };
            writeln!(f, "{}{mark}", visible(&entry.text))?;
        }
        if self.in_force.iter().any(|entry| entry.text.contains('@')) {
            writeln!(f, "//{}", legend("@"))?;
        }
        if let Some(word) = &self.passed_over {
            writeln!(f, "// words such as `{word}` were passed over")?;
        }
        self.remarks
            .iter()
            .try_for_each(|remark| writeln!(f, "// {}", visible(remark.to_string())))
    }
}
