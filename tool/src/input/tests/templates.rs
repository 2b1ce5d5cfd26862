//! Each row's example is its test.

use crate::input::constraints::{TEMPLATES, read_with};
use crate::input::shape;

/// It has every name that the examples use.
const SOURCE: &str = "fn main() {
    input! { n: usize, m: usize, k: i64, x: f64, a: [i64; n], b: [i64; n], s: Chars, t: Chars, c: [Chars; n], uv: [(usize, usize); m], q: usize }
    for _ in 0..q {
        input! { kind: u8 }
        if kind == 1 { input! { l: usize, r: usize } } else { input! { y: i64 } }
    }
}";

#[test]
fn every_example_needs_its_row() {
    let shape = shape::read(SOURCE).unwrap();
    let lines = Vec::from_iter(TEMPLATES.lines());
    let mut failures = vec![];
    for (at, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.starts_with('#'))
    {
        let Some((_, example)) = line.split_once(" // ") else {
            continue;
        };
        let example = example.replace(" ⏎ ", "\n");
        let with_row = read_with(TEMPLATES, &shape, &example);
        // The section stays, though this may be its only row.
        let others = [&lines[..at], &["¤ // ¤"], &lines[at + 1..]]
            .concat()
            .join("\n");
        let section = lines[..at]
            .iter()
            .rfind(|line| line.ends_with(':') && !line.starts_with('#'))
            .unwrap();
        let is_a_refusal = ["guarantee:", "hedge:", "watched:"].contains(section);
        if with_row.iter().any(|claims| claims.is_err()) != is_a_refusal
            || with_row == read_with(&others, &shape, &example)
        {
            failures.push(format!("{line}\n    {with_row:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
