//! Reads the cases in `fixtures/`, and keeps each case's whole result beside its input.
//!
//! A case is a paragraph of `key: value` lines, and a line that begins with `|` continues a value.
//! A case that has no `solution` has that of the case before it.
//!
//! ```text
//! solution: input! { n: usize, m: usize }
//! text: 1 ≤ N
//!     | M is even
//! good: 1 2
//! bad: 1 3
//! => 1 ≤ n
//! => m mod 2 = 0
//! ```
//!
//! The `=>` lines are a snapshot, which running the tests with `UPDATE_EXPECT=1` rewrites. The other
//! lines are never rewritten, so an update cannot hide that `bad` obeys the rules.
//!
//! Nothing in a fixture is invisible: `␣` is a space at the edge of a line, and `<U+200B>` is the
//! character with that code.

use super::{Model, model};
use anyhow::Result;
use expect_test::ExpectFile;

const KEYS: [&str; 12] = [
    "solution", "text", "paste", "typed", "sample", "good", "bad", "guess", "says", "format",
    "story", "template",
];

pub struct Case {
    values: Vec<(String, String)>,
}

/// Runs `test` on each case of a file. It returns the lines of the result, or why the case fails.
pub fn check(file: ExpectFile, test: impl Fn(&Case) -> Result<Vec<String>>) {
    let mut paragraphs = vec![];
    let mut failures = vec![];
    for (mut lines, case) in parse(&file.data()) {
        match case.as_ref().map(&test) {
            Some(Ok(result)) => lines.extend(
                result
                    .iter()
                    .map(|line| format!("=> {line}").trim_end().to_owned()),
            ),
            Some(Err(error)) => failures.push(format!("{}\n{error:#}", lines.join("\n"))),
            None => {}
        }
        paragraphs.push(lines.join("\n") + "\n");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    file.assert_eq(&paragraphs.join("\n"));
}

pub fn cases(file: &str) -> Vec<Case> {
    parse(file)
        .into_iter()
        .filter_map(|(_, case)| case)
        .collect()
}

/// Each paragraph of a file, without its snapshot, and its case if it is one.
fn parse(file: &str) -> Vec<(Vec<String>, Option<Case>)> {
    let mut paragraphs = vec![];
    let mut solution = None;
    for paragraph in file.trim_end().split("\n\n") {
        let mut lines = Vec::from_iter(paragraph.lines().map(str::to_owned));
        lines.retain(|line| !line.starts_with("=>"));
        let mut case = Case::parse(&lines);
        if let Some(case) = &mut case {
            if let Some(own) = case.all("solution").first() {
                solution = Some((*own).to_owned());
            } else if let Some(inherited) = solution.clone() {
                case.values.push(("solution".into(), inherited));
            }
        }
        paragraphs.push((lines, case));
    }
    assert!(
        paragraphs.iter().any(|(_, case)| case.is_some()),
        "the file has no case"
    );
    paragraphs
}

/// A text of several lines as the result of a case.
pub fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

impl Case {
    /// A paragraph that has only `#` comments is no case.
    fn parse(lines: &[String]) -> Option<Self> {
        let mut values: Vec<(String, String)> = vec![];
        for line in lines.iter().filter(|line| !line.starts_with('#')) {
            if let Some(more) = line.trim_start().strip_prefix('|') {
                let (_, value) = values.last_mut().expect("`|` follows a value");
                value.push('\n');
                value.push_str(&unescaped(more));
            } else {
                let (key, value) = line.split_once(':').unwrap_or((line, ""));
                assert!(KEYS.contains(&key), "no such key: {line}");
                values.push((key.to_owned(), unescaped(value)));
            }
        }
        if values.is_empty() {
            return None;
        }
        Some(Self { values })
    }

    /// The values of a key that a case may have any number of, such as `sample`.
    pub fn all(&self, key: &str) -> Vec<&str> {
        let own = self.values.iter().filter(|(own, _)| own == key);
        own.map(|(_, value)| value.as_str()).collect()
    }

    pub fn get(&self, key: &str) -> &str {
        match self.all(key)[..] {
            [value] => value,
            _ => panic!("a case needs exactly one `{key}`: {:?}", self.values),
        }
    }

    /// The model of the case's solution and samples, with these constraints.
    pub fn model(&self, constraints: &str) -> Result<Model> {
        model(self.get("solution"), constraints, &self.all("sample"))
    }
}

fn unescaped(value: &str) -> String {
    let value = value.trim().replace('␣', " ");
    let mut parts = value.split("<U+");
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (code, rest) = part.split_once('>').unwrap();
        text.push(char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap());
        text.push_str(rest);
    }
    text
}
