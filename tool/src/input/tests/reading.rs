//! What a text means, shown by an input that obeys it and one that does not.

use super::fixture::check;
use super::printer::outcome;
use super::{model, stated};
use crate::input::rule::obeys;
use anyhow::ensure;
use expect_test::expect_file;

#[test]
fn lines_mean_what_they_say() {
    check(expect_file!["fixtures/reading.txt"], |case| {
        let model = model(case.get("solution"), case.get("text"), &[case.get("good")])?;
        let rules = &model.rules;
        ensure!(rules.unread().count() == 0, "not used whole:\n{rules}");

        let shape = &model.generator.shape;
        let good = model.parse(case.get("good"))?;
        let bad = model.parse(case.get("bad"))?;
        ensure!(
            obeys(shape, stated(&model), &good),
            "`good` breaks:\n{rules}"
        );
        ensure!(!obeys(shape, stated(&model), &bad), "`bad` obeys:\n{rules}");
        Ok(outcome(&model))
    });
}
