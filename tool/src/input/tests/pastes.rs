//! A copy from a browser gives the same rules as the constraints typed by hand.

use super::fixture::check;
use super::printer::outcome;
use super::stated;
use anyhow::ensure;
use expect_test::expect_file;

#[test]
fn a_paste_means_what_was_shown() {
    check(expect_file!["fixtures/pastes.txt"], |case| {
        let pasted = case.model(case.get("paste"))?;
        let typed = case.model(case.get("typed"))?;
        let rules = &pasted.rules;
        ensure!(rules.unread().count() == 0, "not used whole:\n{rules}");
        ensure!(!stated(&typed).is_empty(), "`typed` gives no rule");
        ensure!(stated(&pasted) == stated(&typed), "`paste` gives:\n{rules}");
        Ok(outcome(&pasted))
    });
}
