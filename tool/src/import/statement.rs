//! Finds the samples and limits in the text of an AtCoder task page.
//!
//! A copied page has lost its boxes. A sample starts at its heading, and where an output
//! ends and its explanation begins has to be judged from the text.

use super::draft::{Draft, Sample};
use crate::engine::layout::Settings;
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

/// A page has a few hundred.
const MAX_LINES: usize = 1_000_000;

#[derive(Default)]
pub struct Statement {
    pub draft: Draft,
    pub doubts: Vec<Doubt>,
    /// The page seems to accept numbers within an error.
    pub allows_error: bool,
}

/// A line that may be data or explanation.
pub struct Doubt {
    pub sample: String,
    pub line: String,
    pub part: Part,
    /// Whether it was taken as data.
    pub kept: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Input,
    Output,
}

/// A heading and the lines up to the next one.
struct Section<'a> {
    part: Part,
    number: u32,
    lines: Vec<&'a str>,
    /// A line that was taken for the page's, and may be the sample's.
    cut_at: Option<&'a str>,
}

pub fn parse(page: &str) -> Result<Statement> {
    ensure!(
        page.lines().nth(MAX_LINES).is_none(),
        "it has more than {MAX_LINES} lines"
    );
    let page = page.replace('\u{a0}', " ");
    let sections = sections(&page);
    ensure!(
        !sections.is_empty(),
        "it has no samples: no line is a heading such as 入力例 1 or Sample Input 1"
    );

    let mut samples = BTreeMap::<u32, (Sample, Option<Doubt>)>::new();
    for pair in sections.chunks(2) {
        let number = pair[0].number;
        let (input, output) = match pair {
            [input, output]
                if (input.part, output.part, output.number)
                    == (Part::Input, Part::Output, number) =>
            {
                (input, output)
            }
            [first, ..] if first.part == Part::Input => {
                bail!("sample input {number} has no sample output {number}")
            }
            _ => bail!("sample output {number} has no sample input {number}"),
        };
        let (sample, doubt) = read_sample(number, &input.lines, &output.lines, output.cut_at);
        // The page has each sample once in each language. The reading with less doubt wins.
        match samples.get_mut(&number) {
            Some((first, _)) if !same_tokens(&first.input, &sample.input) => {
                bail!("it has two different inputs for sample {number}; copy one task at a time")
            }
            Some((first, first_doubt @ None))
                if doubt.is_none() && !same_tokens(&first.output, &sample.output) =>
            {
                let line = sample.output.lines().last().unwrap_or_default().to_owned();
                *first_doubt = Some(Doubt {
                    sample: sample.name,
                    line,
                    part: Part::Output,
                    kept: false,
                });
            }
            Some((_, first_doubt)) if first_doubt.is_none() || doubt.is_some() => {}
            _ => drop(samples.insert(number, (sample, doubt))),
        }
    }
    let (samples, doubts): (Vec<_>, Vec<_>) = samples.into_values().unzip();
    let settings = Settings {
        time_limit_ms: limit(
            &page,
            &["実行時間制限", "Time Limit"],
            &[("ms", 1.0), ("ミリ秒", 1.0), ("s", 1e3), ("秒", 1e3)],
        ),
        memory_limit_mib: limit(
            &page,
            &["メモリ制限", "Memory Limit"],
            &[("K", 1.0 / 1024.0), ("M", 1.0), ("G", 1024.0)],
        ),
        ..Settings::default()
    };
    Ok(Statement {
        draft: Draft {
            settings,
            constraints: constraints(&page),
            samples,
        },
        doubts: doubts.into_iter().flatten().collect(),
        allows_error: ["誤差", "relative error", "absolute error"]
            .iter()
            .any(|words| page.contains(words)),
    })
}

/// The lines under the heading of the constraints, as they are. The English ones are preferred.
fn constraints(page: &str) -> Option<String> {
    const NEXT: [&str; 16] = [
        "入力",
        "出力",
        "入出力",
        "部分点",
        "小課題",
        "配点",
        "注意",
        "Input",
        "Output",
        "Input and Output",
        "Partial Score",
        "Partial Scores",
        "Subtasks",
        "Scoring",
        "Score",
        "Notes",
    ];
    let under = |title: &str| {
        let lines = page.lines().skip_while(|line| line.trim() != title).skip(1);
        let lines =
            lines.take_while(|line| !NEXT.contains(&line.trim()) && heading(line).is_none());
        let text: String = lines.take(1000).flat_map(|line| [line, "\n"]).collect();
        Some(text.trim_matches('\n').to_owned() + "\n").filter(|text| !text.trim().is_empty())
    };
    under("Constraints").or_else(|| under("制約"))
}

fn sections(page: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = vec![];
    let mut open = false;
    for line in page.lines() {
        if let Some((part, number)) = heading(line) {
            sections.push(Section {
                part,
                number,
                lines: vec![],
                cut_at: None,
            });
            open = true;
        } else if ends_samples(line.trim())
            && sections
                .last()
                .is_none_or(|last| last.part == Part::Output && !last.lines.is_empty())
        {
            // With no blank line before it, the word may be the output's own.
            if open
                && let Some(section) = sections
                    .last_mut()
                    .filter(|last| !line.contains(':') && !last.lines.contains(&""))
            {
                section.cut_at = Some(line);
            }
            open = false;
        } else if open && let Some(section) = sections.last_mut() {
            // Blank lines and the labels of up to two buttons come before the sample.
            if !(section.lines.is_empty() && ["", "Copy", "CopyCopy"].contains(&line.trim())) {
                section.lines.push(line.trim_end());
            }
        }
    }
    sections
}

/// Whether the English half or the submission form begins here.
fn ends_samples(line: &str) -> bool {
    let is_score = line.starts_with("Score") && line.contains(':') && line.contains(" p");
    is_score || ["Problem Statement", "Language", "言語"].contains(&line)
}

fn heading(line: &str) -> Option<(Part, u32)> {
    let labels = [
        ("入力例", Part::Input),
        ("出力例", Part::Output),
        ("Sample Input", Part::Input),
        ("Sample Output", Part::Output),
    ];
    let (rest, part) = labels
        .iter()
        .find_map(|&(label, part)| Some((line.trim().strip_prefix(label)?, part)))?;
    let ascii = |c: char| {
        if ('０'..='９').contains(&c) {
            char::from(b'0' + (c as u32 - '０' as u32) as u8)
        } else {
            c
        }
    };
    let digits: String = rest.replace("Copy", "").trim().chars().map(ascii).collect();
    Some((
        part,
        if digits.is_empty() {
            1
        } else {
            digits.parse().ok()?
        },
    ))
}

fn read_sample(
    number: u32,
    input: &[&str],
    output: &[&str],
    cut_at: Option<&str>,
) -> (Sample, Option<Doubt>) {
    // The output is the first paragraph, up to any line after its first that reads as prose.
    let mut end = output
        .iter()
        .skip(1)
        .position(|line| line.is_empty() || is_prose(line))
        .map_or(output.len(), |at| at + 1);
    let next = output[end..].iter().find(|line| !line.is_empty());
    let doubt = match (output.first(), next) {
        // An empty output leaves its explanation in first place.
        (Some(first), _) if is_prose(first) => {
            end = if is_japanese(first) { 0 } else { end };
            Some((*first, end > 0))
        }
        // More output after a blank line, or a sentence that the program has to print.
        (_, Some(next))
            if !is_prose(next) || (!output[end].is_empty() && !is_japanese_sentence(next)) =>
        {
            Some((*next, false))
        }
        // With no blank line before the prose, the explanation may have begun earlier: a
        // formula is copied as a line for each of its parts.
        (_, Some(_)) if !output[end].is_empty() && end > 1 => Some((output[end - 1], true)),
        _ => output[..end]
            .iter()
            .skip(1)
            .find(|line| may_be_prose(line))
            .map(|line| (*line, true)),
    };
    let doubt = doubt
        .or(cut_at.map(|line| (line, false)))
        .map(|(line, kept)| (line, Part::Output, kept));
    // Old tasks also explain an input. But an input may be sentences, so only Japanese is sure.
    let input_end = input
        .windows(2)
        .position(|pair| pair[0].is_empty() && is_prose(pair[1]));
    let input_doubt = match input_end {
        Some(end) => Some((input[end + 1], Part::Input, false))
            .filter(|(line, ..)| !is_japanese_sentence(line)),
        None => input
            .iter()
            .skip(1)
            .rfind(|line| !line.is_empty())
            .filter(|line| is_prose(line))
            .map(|line| (*line, Part::Input, true)),
    };
    let text = |lines: &[&str]| lines.join("\n").trim_end().to_owned();
    let name = number.to_string();
    let doubt = input_doubt.or(doubt).map(|(line, part, kept)| Doubt {
        part,
        sample: name.clone(),
        line: line.to_owned(),
        kept,
    });
    (
        Sample {
            name,
            input: text(&input[..input_end.unwrap_or(input.len())]),
            output: text(&output[..end]),
        },
        doubt,
    )
}

fn is_japanese(line: &str) -> bool {
    line.contains(|c| matches!(c, '、'..='ヿ' | '一'..='鿿' | '，' | '．'))
}

fn is_japanese_sentence(line: &str) -> bool {
    is_japanese(line) && line.contains(['。', '、', '，', '．', '.', ','])
}

/// Whether a line reads as a sentence or a caption.
fn is_prose(line: &str) -> bool {
    let ends_sentence = words(line) >= 2 && line.ends_with(['.', ':', ',']);
    let is_caption = line
        .strip_suffix(':')
        .is_some_and(|word| ["Figure", "Note", "Notes", "Explanation", "Hint"].contains(&word))
        || line.starts_with("Figure ");
    // A zero-width space comes with a copied subscript.
    is_japanese(line)
        || is_caption
        || ends_sentence
        || words(line) >= 3 && line.contains(" the ")
        || line.contains(['•', '\u{200b}'])
}

fn may_be_prose(line: &str) -> bool {
    words(line) >= 2
        || (words(line) == 1 && line.ends_with([':', '.']))
        || !line.is_ascii()
        || line.contains('=') && line.contains(|c: char| c.is_ascii_digit())
}

fn words(line: &str) -> usize {
    let is_word = |token: &&str| token.chars().filter(char::is_ascii_alphabetic).count() >= 2;
    line.split_whitespace().filter(is_word).count()
}

fn same_tokens(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// The number after one of `labels`, times the factor of the unit that follows it.
fn limit(page: &str, labels: &[&str], units: &[(&str, f64)]) -> Option<NonZeroU32> {
    labels
        .iter()
        .flat_map(|label| page.split(label).skip(1))
        .find_map(|rest| {
            let rest = rest.trim_start_matches([':', '：', ' ', '\t']);
            let (number, unit) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
            let (_, factor) = units
                .iter()
                .find(|(name, _)| unit.trim_start().starts_with(name))?;
            NonZeroU32::new((number.parse::<f64>().ok()? * factor).round() as u32)
        })
}

#[cfg(test)]
mod tests;
