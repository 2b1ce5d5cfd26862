//! Each row of `templates.txt` is tested by its example.
//!
//! `fixtures/meanings.txt` keeps the rules that each example is lowered to, so a row whose
//! meaning changes fails a test. After adding a row, run the tests with `UPDATE_EXPECT=1`, and
//! read what that adds to the file.

use super::printer::outcome;
use super::{Model, model};
use crate::input::constraints::{Grammar, TEMPLATES, read_with};
use crate::input::shape;
use expect_test::expect_file;
use std::fmt::Write;

/// A solution that examples are read for.
#[derive(Clone, Copy)]
struct Solution {
    name: &'static str,
    body: &'static str,
}

/// This solution has every name that the examples use.
const GENERAL: Solution = Solution {
    name: "general",
    body: "input! { n: usize, m: usize, k: i64, x: f64, a: [i64; n], b: [i64; n], s: Chars, t: Chars, c: [Chars; n], uv: [(usize, usize); m], q: usize }
        for _ in 0..q {
            input! { kind: u8 }
            if kind == 1 { input! { l: usize, r: usize } } else { input! { y: i64 } }
        }",
};

/// Every kind of query has every value here, so a rule has to say which kinds it is about.
const QUERIES: Solution = Solution {
    name: "queries",
    body: "input! { q: usize } for _ in 0..q { input! { kind: u8, l: usize, r: usize, y: i64, n: usize } }",
};

/// A sum over the test cases differs here from a sum over one array.
const TEST_CASES: Solution = Solution {
    name: "test cases",
    body: "input! { t: usize } for _ in 0..t { input! { n: usize, m: usize, a: [i64; n] } }",
};

/// For examples that do not name their subject: "the string" needs a solution with only one.
const SMALL: [Solution; 4] = [
    Solution {
        name: "string",
        body: "input! { n: usize, s: Chars }",
    },
    Solution {
        name: "grid",
        body: "input! { n: usize, m: usize, c: [Chars; n] }",
    },
    Solution {
        name: "points",
        body: "input! { n: usize, xy: [(i64, i64); n] }",
    },
    Solution {
        name: "sets",
        body: "input! { n: usize } for _ in 0..n { input! { k: usize, a: [i64; k] } }",
    },
];

/// The sections whose rows keep a clause from being read.
const REFUSING: [&str; 7] = [
    "definition",
    "guarantee",
    "hedge",
    "purpose",
    "story_end",
    "structural",
    "watched",
];

/// A row of `templates.txt`.
struct Row {
    section: &'static str,
    /// How many rows of its section come before it.
    place: usize,
    /// As the table has it, with ` ⏎ ` for a line break.
    example: &'static str,
}

impl Row {
    fn all() -> Vec<Self> {
        let mut rows = vec![];
        let mut section = "";
        let mut place = 0;
        for line in TEMPLATES.lines().filter(|line| !line.starts_with('#')) {
            if let Some((_, example)) = line.split_once(" // ") {
                rows.push(Self {
                    section,
                    place,
                    example,
                });
                place += 1;
            } else {
                section = line.trim_end_matches(':');
                place = 0;
            }
        }
        rows
    }

    fn text(&self) -> String {
        self.example.replace(" ⏎ ", "\n")
    }

    fn is_refusing(&self) -> bool {
        REFUSING.contains(&self.section)
    }

    fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.example.contains(word))
    }

    /// The solutions to try, beginning with the one that shows most of the example's meaning.
    fn solutions(&self) -> Vec<Solution> {
        let mut solutions = if self.mentions(&["quer", "operation", "クエリ", "1 l r"]) {
            vec![QUERIES, GENERAL]
        } else if self.mentions(&["test", "テスト", "sum of A", "A_i の総和"]) {
            vec![TEST_CASES, GENERAL]
        } else {
            vec![GENERAL, TEST_CASES]
        };
        solutions.extend(SMALL);
        solutions
    }

    /// The example's model when edges have a direction. Only then does "no edge comes twice" differ
    /// from "no two edges join the same vertices".
    fn in_directed_graph(&self, solution: Solution) -> Model {
        let text = format!("{}\nThe graph is directed", self.text());
        model(solution.body, &text, &[]).unwrap()
    }

    /// The first solution for which the example is used whole, or else the general one.
    fn lowered(&self) -> (Solution, Model) {
        if !self.is_refusing() {
            for solution in self.solutions() {
                if let Ok(model) = model(solution.body, &self.text(), &[])
                    && model.rules.unread().count() == 0
                {
                    return (solution, model);
                }
            }
        }
        (GENERAL, model(GENERAL.body, &self.text(), &[]).unwrap())
    }
}

#[test]
fn every_example_means_what_its_snapshot_says() {
    let mut snapshot = String::from("# Written by tests/templates.rs, which has the solutions.\n");
    let mut failures = vec![];
    for row in Row::all() {
        let (solution, model) = row.lowered();
        writeln!(snapshot, "\n{}: {}", row.section, row.example).unwrap();
        if solution.name != GENERAL.name {
            writeln!(snapshot, "solution: {}", solution.name).unwrap();
        }
        let lines = outcome(&model);
        for line in &lines {
            writeln!(snapshot, "=> {line}").unwrap();
        }
        if lines.iter().any(|line| line.ends_with("unordered")) {
            for line in outcome(&row.in_directed_graph(solution)) {
                writeln!(snapshot, "=> when directed: {line}").unwrap();
            }
        }
        let is_refused = model.rules.unread().count() > 0;
        if is_refused != row.is_refusing() {
            failures.push(row.example);
        }
    }
    expect_file!["fixtures/meanings.txt"].assert_eq(&snapshot);
    assert!(
        failures.is_empty(),
        "these are wrongly refused or wrongly used: {failures:#?}"
    );
}

#[test]
fn every_example_needs_its_row() {
    let shape = shape::read(&format!("fn main() {{ {} }}", GENERAL.body)).unwrap();
    let mut grammar = Grammar::new(TEMPLATES);
    let mut failures = vec![];
    for row in Row::all() {
        let with_row = read_with(&grammar, &shape, &row.text());
        let section = grammar.sections.get_mut(row.section).unwrap();
        let template = section.remove(row.place);
        let without_row = read_with(&grammar, &shape, &row.text());
        let section = grammar.sections.get_mut(row.section).unwrap();
        section.insert(row.place, template);

        let is_refused = with_row.0.iter().any(|claims| claims.is_err());
        if is_refused != row.is_refusing() || with_row == without_row {
            failures.push(format!("{}\n    {with_row:?}", row.example));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
