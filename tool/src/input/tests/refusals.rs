//! What is not read, and how the user is told so.

use super::fixture::{check, lines};
use super::printer::outcome;
use super::{Model, model, stated};
use anyhow::{Result, ensure};
use expect_test::expect_file;

/// What `gen --rules` would print: the rules with their remarks, or an error.
fn report(model: Result<Model>) -> String {
    match model {
        Ok(model) => model.rules.to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_clause_is_read_whole_or_not_at_all() {
    check(expect_file!["fixtures/unread.txt"], |case| {
        let model = case.model(case.get("text"))?;
        let rules = &model.rules;
        ensure!(stated(&model).is_empty(), "it gives a rule:\n{rules}");
        ensure!(rules.unread().count() > 0, "it is passed over in silence");
        Ok(outcome(&model))
    });
}

#[test]
fn a_clause_that_may_mean_other_values_is_not_read() {
    check(expect_file!["fixtures/other_values.txt"], |case| {
        let model = case.model(case.get("text"))?;
        let rules = &model.rules;
        ensure!(stated(&model).is_empty(), "it gives a rule:\n{rules}");
        ensure!(rules.unread().count() == 1, "not one remark:\n{rules}");
        Ok(outcome(&model))
    });
}

#[test]
fn trouble_is_named_by_its_line() {
    check(expect_file!["fixtures/trouble.txt"], |case| {
        let said = report(case.model(case.get("text")));
        ensure!(said.contains(case.get("says")), "it says:\n{said}");
        Ok(lines(&said))
    });
}

#[test]
fn a_line_that_is_too_deep_or_too_long_is_refused() {
    let nested = format!("N ≤ {}5{}", "(".repeat(40), ")".repeat(40));
    for (text, message) in [
        ("(".repeat(900), "line 1 is not understood"),
        (nested, "line 1 is not understood"),
        ("1".repeat(1001), "a line of over 1000 bytes"),
    ] {
        let said = report(model("input! { n: usize, a: [u8; n] }", &text, &["2 1 2"]));
        assert!(said.contains(message), "{text}: {said}");
    }
}
