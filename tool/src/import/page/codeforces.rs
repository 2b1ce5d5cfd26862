//! The samples of a Codeforces page. Their explanations are under a heading of their own.

use crate::engine::layout::FileName;
use crate::import::draft::Sample;
use anyhow::{Context, Result, ensure};

pub fn samples(lines: &[&str]) -> Result<Vec<Sample>> {
    let is_title = |line: &&str| ["Example", "Examples"].contains(&line.trim());
    let opens = |at: usize| {
        is_title(&lines[at])
            && lines[at + 1..]
                .iter()
                .find(|line| !line.trim().is_empty())
                .is_some_and(|next| is_box(next, "input"))
    };
    let mut starts = (0..lines.len()).filter(|&at| opens(at));
    let Some(start) = starts.next() else {
        return Ok(vec![]);
    };
    ensure!(
        starts.next().is_none(),
        "it has the examples of several problems; copy one at a time"
    );

    let examples = &lines[start + 1..];
    let is_end = |line: &&str| line.trim() == "Note" || line.starts_with("Codeforces (c)");
    let examples = &examples[..examples.iter().position(is_end).unwrap_or(examples.len())];
    // Where the boxes have buttons, a bare `input` is a line of a sample.
    let has_buttons = examples
        .iter()
        .any(|line| line.trim().eq_ignore_ascii_case("inputCopy"));
    let is_heading =
        |line: &str, name| is_box(line, name) && (!has_buttons || line.trim().ends_with("Copy"));
    let sample = |(both, number): (&[&str], usize)| {
        let middle = both.iter().position(|line| is_heading(line, "output"));
        let middle = middle
            .with_context(|| format!("sample input {number} has no sample output {number}"))?;
        Ok(Sample::new(
            number,
            content(&both[..middle]),
            content(&both[middle + 1..]),
        ))
    };
    examples
        .split(|line| is_heading(line, "input"))
        .skip(1)
        .zip(1..)
        .map(sample)
        .collect()
}

fn is_box(line: &str, name: &str) -> bool {
    line.trim()
        .trim_end_matches("Copy")
        .trim_end()
        .eq_ignore_ascii_case(name)
}

fn content<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let is_button = |line: &&str| line.trim() == "Copy";
    &lines[usize::from(lines.first().is_some_and(is_button))..]
}

/// The file of a line such as `inputinput.txt` in the page's heading.
pub fn file(lines: &[&str], stream: &str) -> Option<FileName> {
    let limit = lines
        .iter()
        .position(|line| line.starts_with("memory limit per test"))?;
    let name = lines[limit + 1..]
        .iter()
        .take(2)
        .find_map(|line| line.trim().strip_prefix(stream))?;
    let is_file = name.contains('.') && !name.trim().contains(' ');
    is_file.then(|| name.trim().to_owned().try_into().ok())?
}
