//! Chooses each value's type.
//!
//! The samples show what cannot be a number. They cannot show what is one, since the string `1101`
//! looks like one too, nor how large it may be. The constraints say both.

use super::outline::{Outline, Type};
use crate::input::constraints;
use crate::input::observed::Observed;
use crate::input::rule::{Domain, Domains, Example, Plan};
use crate::input::shape::{self, FieldId, Format, Int, Shape, as_char};
use anyhow::{Context, Result, anyhow, ensure};

/// No array is longer, so a value above this is no size and no index.
const MAX_SIZE: Int = 20_000_000;
/// Statements keep these names for sizes, even where the input has no array of that length, as for
/// the vertices of a graph.
const SIZE_NAMES: [&str; 4] = ["n", "m", "h", "w"];
const WORDS_FOR_STRING: [&str; 4] = ["string", "文字列", "digits", "桁"];

/// An outline's code, once it has read every sample whole.
pub struct Trial {
    shape: Shape,
    /// The field of each of the outline's values.
    fields: Vec<FieldId>,
    examples: Vec<Example>,
    observed: Observed,
}

/// What the constraints say of a trial's fields.
struct Understood {
    domains: Domains,
    /// The clauses that could not be used.
    unused: Vec<String>,
    /// The fields that those clauses name.
    doubtful: Vec<FieldId>,
}

impl Understood {
    /// Whether a field that looks like a number is a string: more clauses can be used if it is read
    /// as one, or it has no bound and a clause that cannot be used speaks of a string.
    fn is_better_as_string(&self, as_number: &Self, field: FieldId) -> bool {
        let speaks_of_string =
            |clause: &String| WORDS_FOR_STRING.iter().any(|word| clause.contains(word));
        let has_bound = as_number.domains[field].range.has_ceiling();
        self.unused.len() < as_number.unused.len()
            || (!has_bound && as_number.unused.iter().any(speaks_of_string))
    }
}

impl Trial {
    pub fn of(outline: &Outline, samples: &[&str]) -> Result<Self> {
        let shape = shape::read(&outline.program()).map_err(|error| anyhow!(error.reason))?;
        let fields = Vec::from_iter(shape.tokens());
        ensure!(
            fields.len() == outline.values.len(),
            "its format is not understood"
        );
        let mut examples = vec![];
        for (sample, number) in samples.iter().zip(1..) {
            let name = format!("sample {number}");
            let input = Format::default().parse(&shape, sample).ok();
            examples.push(Example {
                input: input.with_context(|| format!("{name} does not fit its format as read"))?,
                name,
                is_sample: true,
            });
        }
        Ok(Self {
            observed: Observed::new(&shape, &examples),
            shape,
            fields,
            examples,
        })
    }

    /// The numbers that the samples have for one of the outline's values.
    pub fn numbers(&self, value: usize) -> Vec<Int> {
        self.observed.values(self.fields[value])
    }

    /// The narrowest type that holds a value's tokens in the samples. `007` is no number.
    fn sampled_type(&self, value: usize) -> Type {
        let Some(letters) = self.shape.letters_of(self.fields[value]) else {
            return Type::Chars;
        };
        let words = self.observed.runs[letters].iter();
        let words =
            Vec::from_iter(words.map(|word| String::from_iter(word.iter().copied().map(as_char))));
        let is_integer = |word: &String| {
            word.parse()
                .is_ok_and(|number: Int| number.to_string() == *word)
        };
        let is_decimal = |word: &String| word.contains('.') && word.parse::<f64>().is_ok();
        if !words
            .iter()
            .all(|word| is_integer(word) || is_decimal(word))
        {
            Type::Chars
        } else if words.iter().any(is_decimal) {
            Type::Decimal
        } else if words.iter().all(|word| word.parse::<i64>().is_ok()) {
            Type::Signed
        } else if words.iter().all(|word| word.parse::<u64>().is_ok()) {
            Type::Unsigned
        } else {
            Type::Chars
        }
    }

    fn understand(&self, text: &str) -> Result<Understood> {
        let stated = constraints::read(&self.shape, text, &[], &self.examples, &self.observed)?;
        let plan =
            Plan::of(&self.shape, &stated.entries).unwrap_or_else(|_| Plan::free(&self.shape));
        let unused = stated
            .remarks
            .into_iter()
            .filter(|remark| !remark.is_in_force());
        Ok(Understood {
            domains: plan.domains,
            doubtful: stated.doubtful,
            unused: unused.map(|remark| remark.text).collect(),
        })
    }

    fn is_size(&self, field: FieldId) -> bool {
        let name = self.shape[field].name.to_lowercase();
        self.shape.is_count(field)
            || self.shape.is_word(field)
            || (self.shape.is_scalar(field) && SIZE_NAMES.contains(&name.as_str()))
    }

    /// An index is at most a size, as in `1 ≤ L ≤ R ≤ N`, or at most the length of its own array.
    fn integer_type(&self, field: FieldId, domain: &Domain, sampled: Type) -> Type {
        let is_index = self.fields.iter().any(|&size| {
            self.is_size(size) && domain.upper.iter().any(|limit| limit.value.mentions(size))
        });
        let range = domain.range;
        let is_index = is_index
            || (range.least == 1
                && self.shape.array_of(field).count.constant() == Some(range.most));
        let is_stated = domain.limits().any(|limit| {
            limit
                .value
                .constant()
                .is_some_and(|bound| bound.abs() > i64::MAX.into())
        });
        if (is_index || self.is_size(field)) && range.least >= 0 && range.most <= MAX_SIZE {
            Type::Size
        } else if !is_stated || (range.least >= i64::MIN.into() && range.most <= i64::MAX.into()) {
            sampled
        } else if range.least >= 0 && range.most <= u64::MAX.into() {
            Type::Unsigned
        } else {
            Type::Chars
        }
    }
}

fn text_type(domain: &Domain) -> Type {
    match &domain.words {
        Some(words) if words.iter().all(|word| word.len() == 1) => Type::Letter,
        Some(_) => Type::Choice,
        None if domain.range.most == 1 => Type::Letter,
        None => Type::Chars,
    }
}

/// Gives every open value of an outline its type. Returns the names of the integers that no
/// constraint bounds.
pub fn choose(outline: &mut Outline, samples: &[&str], constraints: &str) -> Result<Vec<String>> {
    let as_words = Trial::of(outline, samples)?;
    let values = 0..outline.values.len();
    let open =
        Vec::from_iter(values.filter(|&value| outline.values[value].rust_type == Type::Open));
    for &value in &open {
        outline.values[value].rust_type = as_words.sampled_type(value);
    }
    let as_numbers = Trial::of(outline, samples)?;
    let understood = as_numbers.understand(constraints)?;
    for &value in &open {
        let field = as_numbers.fields[value];
        if as_numbers.shape.is_word(field) || !understood.doubtful.contains(&field) {
            continue;
        }
        let mut other = outline.clone();
        other.values[value].rust_type = Type::Chars;
        if Trial::of(&other, samples)?
            .understand(constraints)?
            .is_better_as_string(&understood, field)
        {
            outline.values[value].rust_type = Type::Chars;
        }
    }

    let trial = Trial::of(outline, samples)?;
    let domains = trial.understand(constraints)?.domains;
    let mut unbounded = vec![];
    for value in open {
        let field = trial.fields[value];
        let own = &mut outline.values[value];
        own.rust_type = match own.rust_type {
            Type::Chars => text_type(&domains[field]),
            Type::Decimal => Type::Decimal,
            sampled => trial.integer_type(field, &domains[field], sampled),
        };
        let is_guessed = own.rust_type == Type::Signed && !domains[field].range.has_ceiling();
        if is_guessed && !unbounded.contains(&own.name) {
            unbounded.push(own.name.clone());
        }
    }
    Trial::of(outline, samples)?;
    Ok(unbounded)
}
