//! A typed line mends what was missed, and changes nothing else.

use super::fixture::{Case, cases, check};
use super::printer::outcome;
use super::{Model, model, model_where, small, stated};
use crate::input::rule::{Entry, Origin, obeys};
use crate::input::{Basis, tidy};
use anyhow::{Context, ensure};
use expect_test::expect_file;
use fastrand::Rng;

#[test]
fn each_piece_of_advice_has_its_effect() {
    check(expect_file!["fixtures/advice.txt"], |case| {
        let message = case.model(case.get("text"))?.rules.to_string();
        ensure!(message.contains(case.get("says")), "it says:\n{message}");
        let file = match case.all("typed")[..] {
            [typed] => typed.to_owned(),
            _ => {
                let (_, offer) = message
                    .split_once("add the line `")
                    .context("no line is offered")?;
                format!("{}\n{}", case.get("text"), offer.split('`').next().unwrap())
            }
        };
        let mended = case.model(&file)?;
        ensure!(
            mended.rules.unread().count() == 0,
            "mended:\n{}",
            mended.rules
        );
        let bad = mended.parse(case.get("bad"))?;
        ensure!(
            !obeys(&mended.generator.shape, stated(&mended), &bad),
            "`bad` obeys"
        );
        Ok(outcome(&mended))
    });
}

#[test]
fn the_bound_that_is_offered_bounds_its_field() {
    let body =
        "input! { n: usize, s: Chars, e: [(u64, f64); n] } for _ in 0..n { input! { n: u32 } }";
    let mut file = String::new();
    for left in (1..=5).rev() {
        let unbounded = model(body, &file, &["1 ab 3000000000 0.5 7"])
            .unwrap()
            .unbounded();
        assert_eq!(unbounded.len(), left, "{file}");
        file += &format!("{}\n", unbounded[0].1);
    }
    assert_eq!(
        model(body, &file, &["1 ab 3000000000 0.5 7"])
            .unwrap()
            .unbounded(),
        []
    );
}

/// Every case of the fixtures that has constraints, with that text and its model.
fn every_text() -> Vec<(Case, String, Model)> {
    let files = [
        include_str!("fixtures/reading.txt"),
        include_str!("fixtures/pastes.txt"),
        include_str!("fixtures/unread.txt"),
        include_str!("fixtures/other_values.txt"),
        include_str!("fixtures/advice.txt"),
    ];
    let mut all = vec![];
    for case in files.into_iter().flat_map(cases) {
        let text = [case.all("text"), case.all("paste")].concat()[0].to_owned();
        let model = case.model(&text).unwrap();
        all.push((case, text, model));
    }
    assert!(all.len() > 400);
    all
}

#[test]
fn the_tidy_form_of_a_text_has_its_rules() {
    let mut failures = vec![];
    for (case, text, copied) in every_text() {
        let stored = tidy(&text).text;
        let tidied = case.model(&stored).unwrap();
        let [before, after] = [&copied, &tidied].map(|model| {
            (
                stated(model),
                model.rules.basis,
                model.rules.unread().count(),
            )
        });
        if before != after || stored.contains(['\u{200b}', '\t']) {
            failures.push(format!(
                "{text}\n-- is stored as\n{stored}-- and gives\n{}",
                tidied.rules
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_typed_line_leaves_the_other_lines_as_they_were() {
    let mut failures = vec![];
    for ((case, text, before), seed) in every_text().into_iter().zip(0..) {
        let mut rng = Rng::with_seed(seed);
        let shape = &before.generator.shape;
        let numbers = Vec::from_iter(shape.tokens().filter(|&field| !shape.is_letter(field)));
        let Some(field) = rng.choice(numbers) else {
            continue;
        };
        let bound = rng
            .choice(["2 * 10^18", "2e18", "2000000000000000000"])
            .unwrap();
        let typed = format!("{} <= {bound}", shape.value_name(field));
        // Only the tidy form needs no blank line before what is added.
        let file = if rng.bool() {
            format!("{text}\n\n")
        } else {
            tidy(&text).text
        };
        let before = case.model(&file).unwrap();
        let after = case.model(&format!("{file}{typed}\n")).unwrap();
        let line = Origin::Stated(file.lines().count() + 1);
        let entries = &after.rules.in_force;
        let is_kept = |old: &Entry| {
            entries
                .iter()
                .any(|new| (new.origin, &new.rules) == (old.origin, &old.rules))
        };
        let mut old = before
            .rules
            .in_force
            .iter()
            .filter(|entry| entry.origin != Origin::Guessed);
        if !old.all(is_kept) || entries.iter().all(|entry| entry.origin != line) {
            failures.push(format!(
                "{}\n{file}{typed}\n-- gives\n{}",
                case.get("solution"),
                after.rules
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn only_widths_and_names_may_be_guessed_in_a_sure_input() {
    let grid = "input! { rows: usize, w: usize, s: [Chars; rows] }";
    let queries = "input! { q: usize, qs: [(u8, usize); q] }";
    let number = "input! { n: usize }";
    let by_kind = "1 ≤ Q ≤ 9\nFor a type 1 query, 1 ≤ x ≤ 9\nFor a type 2 query, 1 ≤ y ≤ 5";
    for (body, text, sample, is_sure) in [
        (
            grid,
            "1 ≤ H, W ≤ 9\nS_i consists of `.` and `#`",
            "1 2 .#",
            true,
        ),
        (grid, "1 ≤ H, W ≤ 9", "1 2 .#", false),
        (queries, by_kind, "2 1 9 2 5", false),
        (number, "1 ≤ N", "4", false),
        (
            number,
            "The only line contains an integer n (1≤n≤109).",
            "4",
            true,
        ),
        (
            number,
            "The only line contains a lucky number n (1≤n≤109).",
            "4",
            false,
        ),
        (
            number,
            "The only line contains a square n (1≤n≤109).",
            "4",
            false,
        ),
    ] {
        let rules = model(body, text, &[sample]).unwrap().rules;
        assert_eq!(rules.basis == Basis::Constraints, is_sure, "{rules}");
    }
    let model = model(queries, by_kind, &["1 1 9"]).unwrap();
    assert!(
        model
            .rules
            .guesses()
            .any(|guess| guess == "qs.0_i ∈ {1, 2}"),
        "{}",
        model.rules
    );
}

#[test]
fn a_rule_for_one_run_narrows_the_inputs_and_makes_none_sure() {
    let body = "input! { len: usize, a: [u32; len] }";
    let sample = &["5 1 1 2 3 9"];
    let narrowed = model_where(
        body,
        "1 ≤ N ≤ 99\n1 ≤ A_i ≤ 9",
        &["N <= 2", "a_i is odd"],
        sample,
    )
    .unwrap();
    assert_eq!(narrowed.rules.basis, Basis::Constraints);
    for seed in 0..20 {
        let input = small(&narrowed, seed, 20);
        assert!(input.starts_with(['1', '2']) && input.len() <= 6, "{input}");
        assert!(!input[1..].contains(['2', '4', '6', '8']), "{input}");
    }
    let alone = model_where(body, "", &["1 <= len <= 2", "1 <= a_i <= 9"], sample).unwrap();
    assert_eq!(alone.rules.basis, Basis::Samples);
    for (rule, message) in [
        ("len is lucky", "is not understood at `lucky`"),
        ("", "has no rule"),
        ("len >= 100", "no input can obey"),
    ] {
        let error = model_where(body, "1 ≤ N ≤ 99", &[rule], sample)
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}
