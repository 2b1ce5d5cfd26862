//! Tests of the way from a source and a text to inputs.

mod fixture;
mod guesses;
mod mending;
mod mutation;
mod pastes;
mod printer;
mod reading;
mod refusals;
mod roles;
mod search;
mod shapes;
mod templates;
mod validity;
mod writing;

use super::{Caps, Example, Model, Reading};

/// The model of a solution whose `main` has this body.
fn model(body: &str, constraints: &str, samples: &[&str]) -> anyhow::Result<Model> {
    model_where(body, constraints, &[], samples)
}

/// The same, with rules of `--where`.
fn model_where(
    body: &str,
    constraints: &str,
    flags: &[&str],
    samples: &[&str],
) -> anyhow::Result<Model> {
    let flags = Vec::from_iter(flags.iter().map(ToString::to_string));
    let example = |text: &&str| Example {
        name: "the sample".into(),
        input: (*text).into(),
        is_sample: true,
    };
    let examples = Vec::from_iter(samples.iter().map(example));
    Reading::new("a.rs", &format!("fn main() {{ {body} }}"), &examples)?
        .with_rules(constraints, &flags)
}

/// The stated rules, whatever they were called.
fn stated(model: &Model) -> Vec<&super::rule::Rule> {
    let entries = model.rules.in_force.iter();
    entries
        .filter(|entry| entry.origin != super::rule::Origin::Guessed)
        .flat_map(|entry| &entry.rules)
        .collect()
}

fn small(model: &Model, seed: u64, size: u32) -> String {
    model.small(seed, size, &Caps::default()).unwrap().text
}
