//! The shape of input that a solution's source is found to read.

use super::fixture::{check, lines};
use super::printer::layout;
use super::{Caps, model};
use crate::input::shape;
use anyhow::{Result, bail, ensure};
use expect_test::expect_file;

/// The solution's shape, provided that it prints back both its sample and a generated input.
fn round_trip(body: &str, sample: &str) -> Result<Vec<String>> {
    let model = model(body, "", &[sample])?;
    let generated = model.small(1, 5, &Caps::default())?.text;
    for text in [sample, &generated] {
        let printed = model.print(&model.parse(text)?);
        ensure!(printed == text, "{text:?} is printed as {printed:?}");
    }
    Ok(layout(&model.generator.shape))
}

#[test]
fn shapes_read_their_samples() {
    check(expect_file!["fixtures/shapes.txt"], |case| {
        round_trip(case.get("solution"), &format!("{}\n", case.get("sample")))
    });
}

#[test]
fn a_value_that_is_squared_again_and_again_is_not_expanded() {
    let squarings = "x = x * x; ".repeat(200);
    let body = format!("input! {{ n: usize }} let mut x = n; {squarings}");
    assert_eq!(round_trip(&body, "3\n").unwrap(), ["n: integer"]);
}

#[test]
fn a_solution_that_cannot_be_read_is_named_by_its_line() {
    check(expect_file!["fixtures/unreadable.txt"], |case| {
        let sample = format!("{}\n", case.get("sample"));
        let Err(error) = model(case.get("solution"), "", &[&sample]) else {
            bail!("it is read");
        };
        let said = format!("{error:#}");
        ensure!(said.contains(case.get("says")), "it says: {said}");
        Ok(lines(&said))
    });
}

#[test]
fn a_source_that_nests_too_deeply_is_refused() {
    for (open, close, depth) in [("(", ")", 50_000), ("- ", "", 50_000), ("[", "]", 1900)] {
        let nested = format!("{}n{}", open.repeat(depth), close.repeat(depth));
        let body = format!("input! {{ n: u8 }} {nested};");
        let error = format!("{:#}", model(&body, "", &["1\n"]).expect_err(open));
        assert!(error.contains("nests too deeply"), "{open}: {error}");
    }
}

#[test]
fn only_a_count_that_is_named_so_counts_test_cases() {
    let has_tests = |declarations: String| {
        let source = format!("fn main() {{ input! {{ {declarations} }} }}");
        shape::read(&source).unwrap().tests().is_some()
    };
    let numbers = |name: &str| has_tests(format!("{name}: usize, a: [u64; {name}]"));
    let arrays = |name: &str| has_tests(format!("{name}: usize, a: [[u64]; {name}]"));
    let always = "t T _t tc tt cases test_cases testcases num_tests numTests ntest case_count";
    for name in always.split(' ') {
        assert!(numbers(name) && arrays(name), "{name}");
    }
    for name in ["q", "times", "total"] {
        assert!(!numbers(name) && arrays(name), "{name}");
    }
    for name in ["n", "teams", "towns", "tents", "contests", "suitcases"] {
        assert!(!numbers(name) && !arrays(name), "{name}");
    }
    for declarations in ["t: usize, a: [u64; 3]", "t: Chars"] {
        assert!(!has_tests(declarations.into()), "{declarations}");
    }
}
