//! The rules of `constraints.txt`: read, matched with the solution's names, and held against
//! the samples.

use super::bind::{self, Reading};
use super::claim::{GRID, Says, Sentence};
use super::fact::obeys;
use super::formula::Term;
use super::names::{self, Key, Names};
use super::{Origin, Remark, Rule, Sample, Trouble, paste, prose};
use crate::input::shape::{FieldId, Kind, Shape};

/// Bounds the search for the fields that unknown names mean.
const MAX_ASSIGNMENTS: usize = 400;

pub struct Line {
    pub number: usize,
    pub text: String,
    pub sentences: Option<Vec<Sentence>>,
}

#[derive(Default)]
pub struct Stated {
    pub rules: Vec<Rule>,
    /// Those that a sample breaks, as they were first read.
    pub broken: Vec<Rule>,
    pub remarks: Vec<Remark>,
}

/// What a line comes to.
#[derive(Default)]
pub struct Bound {
    pub facts: Reading,
    /// Some claim of it could not be bound.
    pub partial: bool,
    /// The sample that breaks it.
    pub broken_by: Option<String>,
}

pub fn labels(shape: &Shape) -> Vec<String> {
    shape
        .fields
        .iter()
        .flat_map(|field| [field.name.clone(), field.label.clone()])
        .collect()
}

/// Takes the first reading of each claim that all the samples agree with.
pub fn bind(names: &Names, sentences: &[Sentence], samples: &[&Sample]) -> Bound {
    let mut bound = Bound::default();
    let breaker = |reading: &Reading| {
        samples
            .iter()
            .find(|sample| !obeys(names.shape, &Vec::from_iter(reading), &sample.input))
    };
    for sentence in sentences {
        for claim in sentence.conditional_claims() {
            let instances = bind::readings(names, sentence, &claim);
            bound.partial |= instances.is_empty();
            for readings in &instances {
                let reading = readings
                    .iter()
                    .find(|reading| breaker(reading).is_none())
                    .unwrap_or_else(|| {
                        bound.broken_by = breaker(&readings[0]).map(|sample| sample.name.clone());
                        &readings[0]
                    });
                bound.facts.extend(reading.iter().cloned());
            }
        }
    }
    bound
}

pub fn read(shape: &Shape, file: &str, samples: &[&Sample]) -> Stated {
    let (labels, mut stated) = (labels(shape), Stated::default());
    let pasted = paste::lines(file);
    let has_powers = pasted
        .iter()
        .any(|(_, text)| text.contains('^') || text.contains("e5") || text.contains("e9"));
    let mut lines = vec![];
    for (number, mut text) in pasted {
        let restored = with_exponents(&text);
        if !has_powers && restored != text {
            stated.remarks.push(Remark {
                line: number,
                text,
                trouble: Trouble::ReadAs(restored.clone()),
            });
            text = restored;
        }
        lines.push(Line {
            number,
            sentences: prose::read(&text, &labels),
            text,
        });
    }

    let mut names = Names {
        shape,
        aliases: Default::default(),
    };
    for claim in lines
        .iter()
        .flat_map(|line| line.sentences.iter().flatten())
        .flat_map(|sentence| &sentence.claims)
    {
        if let Says::Alias(Term::Name(ours, subscripts), Term::Name(theirs, rows)) = &claim.says
            && let Some(&field) = names.resolve(theirs, rows).0.first()
        {
            names.aliases.insert(names::key(ours, subscripts), field);
        }
    }
    for is_array in [false, true] {
        stated
            .rules
            .extend(match_by_position(&mut names, &lines, samples, is_array));
    }
    let free = free_fields(&names, &lines);
    for line in &lines {
        let remark = |trouble| Remark {
            line: line.number,
            text: line.text.clone(),
            trouble,
        };
        let Some(sentences) = &line.sentences else {
            stated.remarks.push(remark(Trouble::NotUnderstood));
            continue;
        };
        let Bound {
            facts,
            partial,
            broken_by,
        } = bind(&names, sentences, samples);
        let rule = Rule {
            text: line.text.clone(),
            origin: Origin::Stated(line.number),
            facts,
        };
        if let Some(sample) = broken_by {
            stated.remarks.push(remark(Trouble::BrokenBy(sample)));
            stated.broken.push(rule);
            continue;
        }
        if partial {
            stated.remarks.push(remark(
                match unknown_names(&names, std::slice::from_ref(line))
                    .into_iter()
                    .next()
                {
                    Some((_, name)) => Trouble::Unmatched {
                        name,
                        free: free
                            .iter()
                            .map(|&field| Names::spelling(shape, field))
                            .collect(),
                    },
                    None => Trouble::NotUnderstood,
                },
            ));
        }
        if !partial || !rule.facts.is_empty() {
            stated.rules.push(rule);
        }
    }
    stated
}

/// Some judges' pages are copied with `10^5` as `105`.
fn with_exponents(line: &str) -> String {
    let runs = line
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut text = String::new();
    for run in runs.map(String::from_utf8_lossy) {
        let power = run
            .strip_prefix("10")
            .filter(|power| !power.starts_with('0'))
            .and_then(|power| power.parse::<u32>().ok());
        let in_number = text
            .trim_end_matches([',', '.', ' '])
            .ends_with(|c: char| c.is_ascii_digit());
        match power {
            Some(power @ 2..=18) if !in_number => text += &format!("10^{power}"),
            _ => text += &run,
        }
    }
    text
}

/// Calls `visit` with each name of the lines that is no index variable.
fn each_name(lines: &[Line], mut visit: impl FnMut(&str, &[Term])) {
    for sentence in lines
        .iter()
        .flat_map(|line| line.sentences.iter().flatten())
    {
        for claim in sentence.conditional_claims() {
            let names = claim.terms().into_iter().flat_map(Term::names);
            names
                .filter(|(name, _)| !sentence.is_index(name) && *name != GRID)
                .for_each(|(name, subscripts)| visit(name, subscripts));
        }
    }
}

/// The names that mean no field, in the order of their first use, each as it is written.
fn unknown_names(names: &Names, lines: &[Line]) -> Vec<(Key, String)> {
    let mut unknown: Vec<(Key, String)> = vec![];
    each_name(lines, |name, subscripts| {
        let is_known = |name: &str, subscripts| !names.resolve(name, subscripts).0.is_empty();
        let is_product = subscripts.is_empty()
            && name
                .chars()
                .all(|letter| is_known(&letter.to_string(), &[]));
        let is_prose = (name.len() > 3 || name == "th") && subscripts.is_empty();
        let key = names::key(name, subscripts);
        if !is_known(name, subscripts)
            && !is_product
            && !is_prose
            && unknown.iter().all(|(other, _)| *other != key)
        {
            unknown.push((
                key,
                if subscripts.is_empty() {
                    name.to_owned()
                } else {
                    format!("{name}_i")
                },
            ));
        }
    });
    unknown
}

/// The fields that no name means. A query's kind seldom has one.
fn free_fields(names: &Names, lines: &[Line]) -> Vec<FieldId> {
    let mut free: Vec<_> = names
        .nameable()
        .filter(|&field| !names.shape.is_tag(field))
        .collect();
    each_name(lines, |name, subscripts| {
        let (fields, _) = names.resolve(name, subscripts);
        free.retain(|field| !fields.contains(field));
    });
    free
}

/// Gives the unknown names of scalars, or of arrays, the free fields that the samples allow.
/// Where they allow several ways, the order of the names decides, if it can.
fn match_by_position(
    names: &mut Names,
    lines: &[Line],
    samples: &[&Sample],
    is_array: bool,
) -> Vec<Rule> {
    let shape = names.shape;
    let mut unknown = unknown_names(names, lines);
    let free = free_fields(names, lines);
    let has_scalars = free.iter().any(|&field| shape.dimensions(field).is_empty());
    unknown.retain(|((_, subscripted), _)| is_array == (*subscripted || !has_scalars));
    let fits = |names: &Names, key: &Key| {
        let is_about = |line: &&Line| {
            let mut found = false;
            each_name(std::slice::from_ref(line), |name, subscripts| {
                found |= names::key(name, subscripts) == *key
            });
            found
        };
        let bounds: Vec<_> = lines
            .iter()
            .filter(is_about)
            .filter_map(|line| Some((line, bind(names, line.sentences.as_ref()?, samples))))
            .collect();
        let binds = |(line, bound): &(&Line, Bound)| {
            !bound.partial || !unknown_names(names, std::slice::from_ref(line)).is_empty()
        };
        bounds.iter().all(|(_, bound)| bound.broken_by.is_none()) && bounds.iter().any(binds)
    };
    let mut ways: Vec<Vec<(usize, FieldId)>> = vec![vec![]];
    for (index, (key, _)) in unknown.iter().enumerate() {
        let mut longer = vec![];
        for way in &ways {
            let is_of_its_kind = |field: &&FieldId| {
                is_array != shape.dimensions(**field).is_empty()
                    || (key.1 && shape.fields[**field].kind == Kind::Length)
            };
            for &field in free
                .iter()
                .filter(is_of_its_kind)
                .filter(|field| way.iter().all(|(_, taken)| taken != *field))
            {
                let way = [&way[..], &[(index, field)]].concat();
                let mut trial = names.clone();
                trial.aliases.extend(
                    way.iter()
                        .map(|&(name, field)| (unknown[name].0.clone(), field)),
                );
                if fits(&trial, key) {
                    longer.push(way);
                }
            }
        }
        if longer.len() > MAX_ASSIGNMENTS {
            return vec![];
        } else if !longer.is_empty() {
            ways = longer;
        }
    }
    let in_order: Vec<_> = ways
        .iter()
        .filter(|way| way.is_sorted_by_key(|&(_, field)| field))
        .collect();
    let certain = match in_order[..] {
        [only] => only.clone(),
        _ => ways[0]
            .iter()
            .copied()
            .filter(|pair| ways.iter().all(|way| way.contains(pair)))
            .collect(),
    };
    let rule = |(name, field): (usize, FieldId)| {
        names.aliases.insert(unknown[name].0.clone(), field);
        Rule {
            text: format!(
                "{} is read as {}",
                unknown[name].1,
                Names::spelling(shape, field)
            ),
            origin: Origin::Guessed,
            facts: vec![],
        }
    };
    certain.into_iter().map(rule).collect()
}
