//! What is guessed from samples, and what is not.

use super::fixture::{check, lines};
use super::{Model, small, stated};
use anyhow::{Result, ensure};
use expect_test::expect_file;

/// Fails unless the inputs that `maker` draws obey the rules of `judge`.
fn ensure_accepted(maker: &Model, judge: &Model) -> Result<()> {
    for seed in 0..20 {
        let input = small(maker, seed, 4);
        let broken = judge.broken_rules(&input)?;
        ensure!(broken.is_empty(), "{input}breaks {}", broken[0].text);
    }
    Ok(())
}

#[test]
fn what_is_not_stated_is_guessed_and_means_the_same_when_saved() {
    check(expect_file!["fixtures/guesses.txt"], |case| {
        let guessed = case.model("")?;
        let text = guessed.rules.to_string();
        let is_guessed = guessed.rules.guesses().any(|own| own == case.get("guess"));
        ensure!(is_guessed, "the guesses are:\n{text}");

        let saved = case.model(&text)?;
        let is_read_back = saved.rules.remarks.is_empty() && !stated(&saved).is_empty();
        ensure!(is_read_back, "saved, they are read as:\n{}", saved.rules);
        ensure_accepted(&guessed, &saved)?;
        ensure_accepted(&saved, &guessed)?;
        Ok(lines(&text))
    });
}

#[test]
fn constraints_that_are_read_whole_are_not_narrowed() {
    check(expect_file!["fixtures/not_narrowed.txt"], |case| {
        let rules = case.model(case.get("text"))?.rules;
        let are_names = rules.guesses().all(|guess| guess.contains("is read as"));
        ensure!(are_names, "more than names is guessed:\n{rules}");
        Ok(lines(&rules.to_string()))
    });
}
