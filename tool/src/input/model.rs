//! What the rest of the tool asks of a problem's inputs, in terms of text.

use super::generate::{BuildError, Caps, Extreme, Extremes, Generator, MAX_VALUES};
use super::rule::{Entry, Example, Plan, Rule, Sources, obeys};
use super::rules::{Rules, quote};
use super::shape::{self, FieldId, FieldType, Format, Input, Int, RepeatId, Shape};
use super::shrink::shrink;
use super::spans::Spans;
use crate::engine::process::interrupt;
use anyhow::{Context, Result, anyhow};

/// How many inputs are drawn in search of one that breaks a loosened guess.
const TRIES_TO_BREAK: u64 = 8;
/// The caps with which a field is tried to see if a reference is slow in it. The first that the rules
/// allow is taken: 20 distinct values do not fit below 3.
const TRIAL_CAPS: [Int; 3] = [3, 50, 1000];
/// The bound that is suggested for a field that has none, unless an example is above it.
const USUAL_BOUND: Int = 200_000;

/// A solution's shape, once it has read every example to its last token.
#[derive(Debug)]
pub struct Reading {
    shape: Shape,
    format: Format,
    examples: Vec<Example>,
}

/// What a problem's inputs are like.
#[derive(Debug)]
pub struct Model {
    pub(super) generator: Generator,
    format: Format,
    pub rules: Rules,
    /// Guesses that this model's inputs break on purpose, in case they are too strict.
    to_break: Vec<Rule>,
}

/// A small input, and the range of each field in it.
#[derive(Debug)]
pub struct Drawn {
    pub text: String,
    pub spans: Spans,
}

/// Where each test case of an input begins, if the solution reads it as several.
pub fn test_cases(source: &str, input: &str) -> Option<Vec<usize>> {
    let shape = shape::read(source)
        .ok()
        .filter(|shape| shape.tests().is_some())?;
    let (_, starts) = Format::default().parse_with_tests(&shape, input).ok()?;
    (starts.len() > 1).then_some(starts)
}

impl Reading {
    /// The most bytes that `constraints.txt` may have.
    pub const MAX_CONSTRAINTS: u64 = 16 << 10;

    /// `file` names the source in an error.
    pub fn new(file: &str, source: &str, texts: &[Example<String>]) -> Result<Self> {
        let shape = shape::read(source)
            .map_err(|error| anyhow!("{file}:{}: {}", error.line, error.reason))?;
        let mut reading = Self {
            shape,
            format: Format::default(),
            examples: vec![],
        };
        for example in texts {
            reading.learn(example).with_context(|| {
                format!(
                    "{file} does not seem to read {} with `input!` alone",
                    example.name
                )
            })?;
        }
        Ok(reading)
    }

    /// Takes in one more example, which has to be read to its last token too.
    pub fn learn(&mut self, example: &Example<String>) -> Result<()> {
        self.examples.push(Example {
            name: example.name.clone(),
            input: self.format.parse(&self.shape, &example.input)?,
            is_sample: example.is_sample,
        });
        Ok(())
    }

    /// `flags` are the rules of `--where`.
    pub fn with_rules(self, constraints: &str, flags: &[String]) -> Result<Model> {
        let (rules, roles) = Rules::new(&self.shape, constraints, flags, &self.examples)?;
        let plan = rules.plan(&self.shape)?;
        Ok(Model {
            generator: Generator::new(self.shape.into(), plan, &roles),
            format: self.format,
            rules,
            to_break: vec![],
        })
    }
}

impl Model {
    pub(super) fn parse(&self, text: &str) -> Result<Input> {
        Format::default().parse(&self.generator.shape, text)
    }

    pub(super) fn print(&self, input: &Input) -> String {
        self.format.print(&self.generator.shape, input)
    }

    /// The rules in force that an input breaks.
    pub fn broken_rules(&self, text: &str) -> Result<Vec<&Entry>> {
        let input = self.parse(text)?;
        let is_broken = |entry: &&Entry| !obeys(&self.generator.shape, &entry.rules, &input);
        Ok(self.rules.in_force.iter().filter(is_broken).collect())
    }

    /// A model for each weak guess, whose inputs break it, and one in which all are loosened.
    pub fn loosened(&self) -> Vec<Self> {
        let entries = &self.rules.in_force;
        let weak =
            Vec::from_iter((0..entries.len()).filter(|&place| entries[place].looser.is_some()));
        let all = (weak.len() > 1).then_some(&weak[..]);
        let without = |places: &[usize]| {
            let rules = self.rules.loosened(places);
            let shape = self.generator.shape.clone();
            let plan = Plan::of(&shape, &rules.in_force).ok()?;
            let to_break = places
                .iter()
                .flat_map(|&place| entries[place].rules.clone());
            Some(Self {
                generator: Generator::new(shape, plan, &self.generator.roles),
                format: self.format.clone(),
                rules,
                to_break: to_break.collect(),
            })
        };
        weak.chunks(1).chain(all).filter_map(without).collect()
    }

    /// An input of this size and within the caps, or as little larger as the rules allow.
    pub fn small(&self, seed: u64, size: u32, caps: &Caps) -> Result<Drawn> {
        let shape = &self.generator.shape;
        let draw = |attempt: u64| {
            self.generator
                .small(seed ^ (attempt << 48), size, caps)
                .map_err(|failure| self.explain(failure))
        };
        let mut input = draw(0)?;
        for attempt in 1..TRIES_TO_BREAK {
            if self.to_break.is_empty() || !obeys(shape, &self.to_break, &input) {
                break;
            }
            input = draw(attempt)?;
        }
        Ok(Drawn {
            text: self.print(&input),
            spans: Spans::of(shape, &input),
        })
    }

    /// The caps for an input on which any reference should be quick.
    pub fn tiny(&self) -> Caps {
        let shape = &self.generator.shape;
        let fields = shape
            .tokens()
            .filter(|&field| shape.is_integer(field) || shape.is_word(field));
        Caps(fields.map(|field| (field, TRIAL_CAPS[0])).collect())
    }

    /// A cap on the field that makes a reference slow on this input, a step below its value there.
    ///
    /// One field after another is made tiny, the largest first, until the reference is quick. With
    /// N = 20, L = 7 and A_i up to 10^9, a reference that takes 26^L steps stays slow until L is tiny.
    pub fn cap_for(
        &self,
        text: &str,
        is_slow: impl Fn(&str) -> Result<bool>,
    ) -> Result<Option<Caps>> {
        let shape = &self.generator.shape;
        let input = self.parse(text)?;
        let mut tiny = Caps::default();
        for (field, magnitude) in Spans::of(shape, &input).magnitudes() {
            let mut caps = TRIAL_CAPS
                .into_iter()
                .filter(|&cap| cap < magnitude && shape[field].kind != FieldType::Decimal);
            let trial = caps.find_map(|cap| {
                let caps = Caps([(field, cap)].into()).and(&tiny);
                Some((self.generator.nearest(&input, caps.clone())?, caps))
            });
            let Some((smaller, caps)) = trial else {
                continue;
            };
            if !is_slow(&self.print(&smaller))? {
                // This takes 10^9 down to 7 × 10^7, 100 to 56, and 5 to 4.
                let cap = (magnitude as f64).powf(0.875) as Int;
                return Ok(Some(Caps([(field, cap)].into())));
            }
            tiny = caps;
        }
        Ok(None)
    }

    /// For each field that lacks a stated upper bound, its name and a line that would give it one.
    pub fn unbounded(&self) -> Vec<(String, String)> {
        let Generator { shape, plan, .. } = &self.generator;
        let mut all = vec![];
        for &field in &self.rules.unbounded {
            let name = shape.value_name(field);
            let bound = plan.domains[field].range.most.max(USUAL_BOUND);
            let line = format!("{name} <= {}", shape.number(field, bound));
            all.push((name, line));
        }
        all
    }

    /// The stated upper bound of the first value that counts rows or letters.
    pub fn first_count(&self) -> Option<u32> {
        let Generator { shape, plan, .. } = &self.generator;
        let count = shape.tokens().find(|&field| shape.is_count(field))?;
        if self.rules.unbounded.contains(&count) {
            return None;
        }
        plan.domains[count].range.most.try_into().ok()
    }

    /// Such as "n from 1 to 20", for each number and length.
    pub fn describe(&self, spans: &Spans) -> Vec<String> {
        spans.describe(&self.generator.shape)
    }

    /// The kinds of largest input that the problem has.
    pub fn extremes(&self) -> Extremes {
        self.generator.extremes()
    }

    /// A largest input, unless the rules do not allow one of this kind.
    pub fn largest(&self, extreme: &Extreme, seed: u64) -> Result<Option<String>> {
        match self.generator.largest(extreme, seed) {
            Ok(input) => Ok(Some(self.print(&input))),
            Err(BuildError::Stuck(_) | BuildError::Invalid) => Ok(None),
            Err(BuildError::TooLarge(_)) if *extreme != Extreme::default() => Ok(None),
            Err(failure) => Err(self.explain(failure)),
        }
    }

    /// Offers `fails` ever smaller inputs, until none fails or `check` gives an error.
    pub fn shrink(
        &self,
        text: &str,
        fails: &mut dyn FnMut(&str) -> Result<bool>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        shrink(
            &self.generator,
            &mut self.parse(text)?,
            &mut |input| fails(&self.print(input)),
            check,
        )
    }

    /// The rules that bound the number of rows in a repeat.
    fn bounds_of(&self, repeat: RepeatId) -> Sources {
        let Generator { shape, plan, .. } = &self.generator;
        let nest = shape.nest(shape[repeat].fields.start);
        let limits = |field: FieldId| &plan.domains[field].upper;
        let sizes = shape.fields.ids().filter(|&field| {
            nest.iter()
                .any(|&around| shape[around].count.mentions(field))
        });
        let their_sizes = sizes
            .clone()
            .flat_map(limits)
            .filter_map(|limit| Some(limit.value.as_offset()?.0));
        sizes
            .chain(their_sizes)
            .flat_map(limits)
            .flat_map(|limit| limit.premises.sources.clone())
            .collect()
    }

    fn explain(&self, failure: BuildError) -> anyhow::Error {
        let shape = &self.generator.shape;
        let entries = &self.rules.in_force;
        let all = 0..entries.len();
        match failure {
            BuildError::TooLarge(repeat) => anyhow!(
                "these rules allow an input of more than {} million values, which is the limit; is a bound on a sum missing?{}",
                MAX_VALUES / 1_000_000,
                quote(entries, self.bounds_of(repeat))
            ),
            BuildError::Stuck(field) => {
                let about_it = all.filter(|&index| {
                    entries[index]
                        .rules
                        .iter()
                        .any(|rule| rule.is_due_at(shape, field))
                });
                anyhow!(
                    "found no value of `{}` that obeys these rules:{}",
                    shape[field].name,
                    quote(entries, about_it)
                )
            }
            BuildError::Invalid => anyhow!(
                "found no input that obeys all these rules:{}",
                quote(entries, all)
            ),
            BuildError::Interrupted => {
                interrupt::check().map_or_else(anyhow::Error::from, |()| anyhow!("interrupted"))
            }
        }
    }
}
