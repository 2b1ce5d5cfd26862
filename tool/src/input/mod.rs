//! Inputs without a generator. The solution's `input!` gives their shape, `constraints.txt`
//! and the samples give their rules, and from those they are made and shrunk.
//!
//! Nothing here runs a process or reads a file.

#[cfg(test)]
mod corpus;
mod expr;
mod generate;
mod rules;
mod shape;
mod shrink;
#[cfg(test)]
mod tests;
mod value;

pub use generate::Style;
pub use rules::Rules;
pub use value::Input;

use anyhow::{Context, Result, anyhow, bail};
use generate::{Failure, MAX_VALUES, Manner};
use rules::Sample;
use shape::Shape;
use value::Format;

/// How often a small input is begun anew before the rules are given up on.
const ATTEMPTS: u64 = 400;

/// What a problem's inputs are like.
pub struct Model {
    shape: Shape,
    format: Format,
    pub rules: Rules,
}

/// An input to learn from.
pub struct Example {
    pub name: String,
    pub text: String,
    /// It is a sample, and not a generator's output.
    pub trusted: bool,
}

/// A solution's shape, once it has read every example to its last token.
pub struct Reading {
    shape: Shape,
    format: Format,
    samples: Vec<Sample>,
}

/// Where each test case of an input begins, if the solution reads it as several.
pub fn test_cases(source: &str, input: &str) -> Option<Vec<usize>> {
    let shape = Shape::read(source)
        .ok()
        .filter(|shape| shape.tests().is_some())?;
    Some(Format::default().parse_with_tests(&shape, input).ok()?.1)
        .filter(|starts| starts.len() > 1)
}

impl Reading {
    /// The most bytes that `constraints.txt` may have.
    pub const MAX_CONSTRAINTS: u64 = 16 << 10;

    /// `file` names the source in an error.
    pub fn new(file: &str, source: &str, examples: &[Example]) -> Result<Self> {
        let shape = Shape::read(source)
            .map_err(|error| anyhow!("{file}:{}: {}", error.line, error.reason))?;
        let (mut format, mut samples) = (Format::default(), vec![]);
        for Example {
            name,
            text,
            trusted,
        } in examples
        {
            let input = format.parse(&shape, text).with_context(|| {
                format!("{file} does not seem to read {name} with `input!` alone")
            })?;
            samples.push(Sample {
                name: name.clone(),
                input,
                trusted: *trusted,
            });
        }
        Ok(Self {
            shape,
            format,
            samples,
        })
    }

    pub fn with_rules(self, constraints: &str) -> Result<Model> {
        let rules = Rules::new(&self.shape, constraints, &self.samples)?;
        Ok(Model {
            shape: self.shape,
            format: self.format,
            rules,
        })
    }
}

impl Model {
    pub fn parse(&self, text: &str) -> Result<Input> {
        Format::default().parse(&self.shape, text)
    }

    pub fn print(&self, input: &Input) -> String {
        self.format.print(&self.shape, input)
    }

    /// The first rule in force that an input breaks.
    pub fn broken_rule(&self, input: &Input) -> Option<&str> {
        let mut rules = self.rules.in_force.iter();
        rules
            .find(|rule| !rules::fact::obeys(&self.shape, &Vec::from_iter(&rule.facts), input))
            .map(|rule| rule.text.as_str())
    }

    /// Whether this seed's values go up to their limits, as those of every fourth do.
    pub fn is_wide(seed: u64) -> bool {
        seed % 4 == 3
    }

    /// An input whose arrays have up to `size` rows, or as few more as the rules allow.
    pub fn small(&self, seed: u64, size: u32) -> Result<String> {
        let (size, mut failure) = (i128::from(size), Failure::Invalid);
        for attempt in 0..ATTEMPTS {
            // A length such as 2^N makes a small size a large input. Some rules need more room.
            let budget = if attempt < ATTEMPTS / 2 {
                (size + 10).pow(3).min(MAX_VALUES)
            } else {
                MAX_VALUES
            };
            let size = if matches!(failure, Failure::TooLarge(_)) {
                1 + (size - 1) / (1 + i128::from(attempt))
            } else {
                size + i128::from(attempt / 8)
            };
            let manner = Manner::Small {
                size,
                wide: Self::is_wide(seed),
            };
            match generate::build(
                &self.shape,
                &self.rules.plan,
                manner,
                expr::hash([seed.into(), attempt.into()]) as u64,
                &[],
                budget,
            ) {
                Ok(input) => return Ok(self.print(&input)),
                Err(again) => failure = again,
            }
        }
        Err(self.explain(&failure))
    }

    /// The kinds of largest input that the problem has.
    pub fn styles(&self) -> Vec<Style> {
        Style::all(&self.shape, &self.rules.plan)
    }

    pub fn style_name(&self, style: Style) -> String {
        style.name(&self.shape, &self.rules.plan)
    }

    /// A largest input, unless the rules do not allow one of this style.
    pub fn largest(&self, style: Style, seed: u64) -> Result<Option<String>> {
        // Some rules leave no room when every size is at its limit.
        for (attempt, slack) in (0..).zip([0, 0, 1, 8, 9]) {
            match generate::build(
                &self.shape,
                &self.rules.plan,
                Manner::Largest(style, slack),
                expr::hash([seed.into(), attempt]) as u64,
                &[],
                MAX_VALUES,
            ) {
                Ok(input) => return Ok(Some(self.print(&input))),
                Err(failure @ Failure::TooLarge(_)) => bail!(self.explain(&failure)),
                Err(Failure::Stuck(_) | Failure::Invalid) => {}
            }
        }
        Ok(None)
    }

    fn explain(&self, failure: &Failure) -> anyhow::Error {
        let (shape, rules) = (&self.shape, &self.rules);
        let limits_of = |field: usize| {
            rules.plan.domains[field]
                .upper
                .iter()
                .flat_map(|limit| limit.sources.iter().copied())
        };
        match *failure {
            Failure::TooLarge(repeat) => {
                let nest = shape.nest(shape.repeats[repeat].fields.start);
                let mut sizes: Vec<_> = (0..shape.fields.len())
                    .filter(|&field| {
                        nest.iter()
                            .any(|&around| shape.repeats[around].count.mentions(field))
                    })
                    .collect();
                sizes.extend(sizes.clone().into_iter().flat_map(|size| {
                    rules.plan.domains[size]
                        .upper
                        .iter()
                        .filter_map(|limit| Some(limit.value.as_offset()?.0))
                }));
                let sources =
                    std::collections::BTreeSet::from_iter(sizes.into_iter().flat_map(limits_of));
                anyhow!(
                    "these rules allow an input of more than {} million values, which is the limit; is a bound on a sum missing?{}",
                    MAX_VALUES / 1_000_000,
                    rules.quote(sources)
                )
            }
            Failure::Stuck(field) => {
                let is_about = |index: &usize| {
                    rules.in_force[*index]
                        .facts
                        .iter()
                        .any(|fact| fact.is_about(field))
                };
                anyhow!(
                    "found no value of `{}` that obeys these rules:{}",
                    shape.fields[field].name,
                    rules.quote((0..rules.in_force.len()).filter(is_about))
                )
            }
            Failure::Invalid => anyhow!(
                "found no input that obeys all these rules:{}",
                rules.quote(0..rules.in_force.len())
            ),
        }
    }
}
