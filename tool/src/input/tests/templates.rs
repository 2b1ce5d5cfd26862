//! Each row's example is its test.

use crate::input::constraints::{Grammar, TEMPLATES, read_with};
use crate::input::shape;

/// It has every name that the examples use.
const SOURCE: &str = "fn main() {
    input! { n: usize, m: usize, k: i64, x: f64, a: [i64; n], b: [i64; n], s: Chars, t: Chars, c: [Chars; n], uv: [(usize, usize); m], q: usize }
    for _ in 0..q {
        input! { kind: u8 }
        if kind == 1 { input! { l: usize, r: usize } } else { input! { y: i64 } }
    }
}";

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

#[test]
fn every_example_needs_its_row() {
    let shape = shape::read(SOURCE).unwrap();
    let mut grammar = Grammar::new(TEMPLATES);
    let mut section = "";
    let mut place = 0;
    let mut failures = vec![];
    for line in TEMPLATES.lines().filter(|line| !line.starts_with('#')) {
        let Some((_, example)) = line.split_once(" // ") else {
            section = line.trim_end_matches(':');
            place = 0;
            continue;
        };
        let example = example.replace(" ⏎ ", "\n");
        let with_row = read_with(&grammar, &shape, &example);
        let row = grammar.sections.get_mut(section).unwrap().remove(place);
        let without_row = read_with(&grammar, &shape, &example);
        grammar
            .sections
            .get_mut(section)
            .unwrap()
            .insert(place, row);
        place += 1;

        let is_refused = with_row.iter().any(|claims| claims.is_err());
        if is_refused != REFUSING.contains(&section) || with_row == without_row {
            failures.push(format!("{line}\n    {with_row:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
