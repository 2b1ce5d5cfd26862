//! The samples of a Codeforces page. Their explanations are under a heading of their own.

use super::answer::Evidence;
use crate::engine::layout::FileName;
use crate::import::draft::Sample;
use anyhow::{Context, Result, ensure};

/// How a line of a page in Russian may begin, and the English that takes its place.
const RUSSIAN: [(&str, &str); 12] = [
    ("ограничение по времени на тест", "time limit per test"),
    ("ограничение по памяти на тест", "memory limit per test"),
    ("ввод", "input"),
    ("вывод", "output"),
    ("Входные данные", "Input"),
    ("входные данные", "input"),
    ("Выходные данные", "Output"),
    ("выходные данные", "output"),
    ("Примечание", "Note"),
    ("Примеры", "Examples"),
    ("Пример", "Example"),
    ("Это интерактивная", "This is an interactive"),
];

/// The page with English headings, so that one in Russian is read like any other.
pub fn with_english_headings(page: &str) -> String {
    let mut page = page.replace("Скопировать", "Copy");
    for (russian, english) in RUSSIAN {
        page = page.replace(&format!("\n{russian}"), &format!("\n{english}"));
    }
    page
}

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
    let note = examples.iter().position(|line| line.trim() == "Note");
    let examples = &examples[..note.unwrap_or(examples.len())];
    // Where the boxes have buttons, a bare `input` is a line of a sample.
    let has_buttons = examples
        .iter()
        .any(|line| line.trim().eq_ignore_ascii_case("inputCopy"));
    let is_heading =
        |line: &str, name| is_box(line, name) && (!has_buttons || line.trim().ends_with("Copy"));
    let mut inputs = vec![];
    let mut outputs = vec![];
    for both in examples.split(|line| is_heading(line, "input")).skip(1) {
        let number = inputs.len() + 1;
        let middle = both.iter().position(|line| is_heading(line, "output"));
        let middle = middle
            .with_context(|| format!("sample input {number} has no sample output {number}"))?;
        inputs.push(content(&both[..middle]));
        outputs.push(content(&both[middle + 1..]));
    }
    let mut samples = vec![];
    for (place, &output) in outputs.iter().enumerate() {
        let number = place + 1;
        if note.is_some() || number < outputs.len() {
            samples.push(Sample::new(number, inputs[place], output));
            continue;
        }
        // With no Note, no heading ends the last answer. The side bar or the footer follows it.
        let last = Evidence::new(&lines[..start], &inputs, &outputs).answer(output);
        samples.push(Sample {
            doubt: last.doubt.map(str::to_owned),
            ..Sample::new(number, inputs[place], last.lines)
        });
    }
    Ok(samples)
}

fn is_box(line: &str, name: &str) -> bool {
    line.trim()
        .trim_end_matches("Copy")
        .trim_end()
        .eq_ignore_ascii_case(name)
}

fn content<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let skipped = lines
        .iter()
        .take_while(|line| ["", "Copy"].contains(&line.trim()));
    &lines[skipped.count()..]
}

/// The file of a line such as `inputinput.txt` in the page's heading. Some copies have the
/// name on the next line.
pub fn file(lines: &[&str], stream: &str) -> Option<FileName> {
    let limit = lines
        .iter()
        .position(|line| line.starts_with("memory limit per test"))?;
    let filled = lines[limit..].iter().filter(|line| !line.trim().is_empty());
    let mut heading = filled.take(6).map(|line| line.trim());
    let name = match heading.find_map(|line| line.strip_prefix(stream))? {
        "" => heading.next()?,
        rest => rest,
    };
    let is_file = name.contains('.') && !name.trim().contains(' ');
    is_file.then(|| name.trim().to_owned().try_into().ok())?
}
