//! The samples of an AtCoder page, which may have each of them in two languages.

use super::answer::{self, Evidence};
use crate::import::draft::Sample;
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;

const LABELS: [(&str, Part); 4] = [
    ("入力例", Part::Input),
    ("出力例", Part::Output),
    ("Sample Input", Part::Input),
    ("Sample Output", Part::Output),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    part: Part,
    /// Some old pages have one sample, with no number.
    number: Option<usize>,
}

/// The lines under the two headings of a sample.
#[derive(Debug)]
struct Sections<'a> {
    number: usize,
    input: &'a [&'a str],
    output: &'a [&'a str],
}

pub fn heading(line: &str) -> Option<Heading> {
    let (rest, part) = LABELS
        .iter()
        .find_map(|&(label, part)| Some((line.trim().strip_prefix(label)?, part)))?;
    let digit = |c: char| {
        c.to_digit(10)
            .or_else(|| ('０'..='９').position(|wide| wide == c)?.try_into().ok())
    };
    let digits: Vec<u32> = rest
        .replace("Copy", "")
        .trim()
        .chars()
        .map(digit)
        .collect::<Option<_>>()?;
    let number = digits.iter().try_fold(0usize, |number, &digit| {
        number.checked_mul(10)?.checked_add(digit as usize)
    })?;
    Some(Heading {
        part,
        number: (!digits.is_empty()).then_some(number),
    })
}

pub fn samples(lines: &[&str]) -> Result<Vec<Sample>> {
    let all = sections(lines)?;
    let outputs = Vec::from_iter(all.iter().map(|sections| sections.output));
    let inputs = Vec::from_iter(all.iter().map(|sections| sections.input));
    let above = lines.split(|line| heading(line).is_some()).next();
    let evidence = Evidence::new(above.unwrap_or(lines), &inputs, &outputs);
    let mut samples = BTreeMap::<usize, Sample>::new();
    for sections in &all {
        let input = answer::input(sections.input);
        let output = evidence.answer(sections.output);
        let sample = Sample {
            doubt: input.doubt.or(output.doubt).map(str::to_owned),
            ..Sample::new(sections.number, input.lines, output.lines)
        };
        let sample = match samples.remove(&sections.number) {
            Some(first) => reconcile(first, sample)?,
            None => sample,
        };
        samples.insert(sections.number, sample);
    }
    Ok(samples.into_values().collect())
}

/// One sample from its readings in two languages.
fn reconcile(first: Sample, second: Sample) -> Result<Sample> {
    let is_same = |a: &str, b: &str| a.split_whitespace().eq(b.split_whitespace());
    let is_sure = [&first, &second].map(|sample| sample.doubt.is_none());
    let has_same_input = is_same(&first.input, &second.input);
    ensure!(
        has_same_input || is_sure != [true; 2],
        "it has two different inputs for sample {}; copy one task at a time",
        first.name
    );
    let last_line = |sample: &Sample| sample.output.lines().last().unwrap_or_default().to_owned();
    Ok(match is_sure {
        [true, true] if !is_same(&first.output, &second.output) => Sample {
            doubt: Some(last_line(&second)),
            ..first
        },
        [false, true] => second,
        _ => first,
    })
}

fn sections<'a>(lines: &'a [&'a str]) -> Result<Vec<Sections<'a>>> {
    // An explanation may begin with a heading's words, and have its number on the next line.
    let is_numbered = lines
        .iter()
        .any(|line| heading(line).is_some_and(|heading| heading.number.is_some()));
    let own_heading =
        |line: &&str| heading(line).filter(|heading| heading.number.is_some() == is_numbered);
    let headings = lines.iter().filter_map(own_heading);
    let bodies = lines
        .split(|line| own_heading(line).is_some())
        .skip(1)
        .map(past_buttons);
    let mut parts = headings.zip(bodies);
    let mut all = vec![];
    while let Some((opening, input)) = parts.next() {
        let number = opening.number.unwrap_or(1);
        ensure!(
            opening.part == Part::Input,
            "sample output {number} has no sample input {number}"
        );
        let closing = Heading {
            part: Part::Output,
            ..opening
        };
        let Some((_, output)) = parts.next().filter(|(next, _)| *next == closing) else {
            bail!("sample input {number} has no sample output {number}");
        };
        all.push(Sections {
            number,
            input,
            output,
        });
    }
    Ok(all)
}

fn past_buttons<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let skipped = lines
        .iter()
        .take_while(|line| ["", "Copy", "CopyCopy"].contains(&line.trim()));
    &lines[skipped.count()..]
}
