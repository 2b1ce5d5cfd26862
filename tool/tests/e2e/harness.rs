//! `cargo test`, on solutions that are really wrong.

use crate::sandbox::{ECHO, Output, Sandbox, cargo_executables};
use std::path::PathBuf;
use std::sync::LazyLock;

/// The harness judges the workspace around its current folder, so one build serves all.
pub static HARNESS: LazyLock<PathBuf> =
    LazyLock::new(|| cargo_executables("test --no-run --package=harness").remove(0));

fn harness(sandbox: &Sandbox, arguments: &str) -> Output {
    Output::of(&mut sandbox.command(&*HARNESS, arguments))
}

#[test]
fn a_failure_shows_the_input_and_both_outputs() {
    let sandbox = Sandbox::problem("println!(\"wrong\");", "question", "right");
    let output = harness(&sandbox, "")
        .exits(101)
        .has("test a::1 ... FAILED")
        .lacks("\x1b");
    output
        .has("1 │ question")
        .has("- 1 │ right")
        .has("+ 1 │ wrong");
}

#[test]
fn a_looping_solution_is_stopped() {
    let sandbox = Sandbox::problem("loop {}", "", "");
    harness(sandbox.settings("time_limit_ms = 100"), "")
        .exits(101)
        .has("TLE a::1");
}

#[test]
fn what_cannot_be_judged_never_passes() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .write("samples/a/lonely.in", "")
        .case("orphan/1", "", "")
        .solution("unsampled", ECHO);
    let output = harness(&sandbox, "")
        .exits(101)
        .has("1 passed; 2 failed; 1 ignored");
    output
        .has("lonely.out is missing")
        .has("orphan has no solution")
        .has("no cases in samples/unsampled");
}

#[test]
fn tests_are_listed_and_filtered_by_name_from_any_folder() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .case("a/10", "1", "2")
        .case("a/2", "1", "1")
        .solution("b", "this does not compile");
    assert_eq!(
        harness(&sandbox, "--list --format terse").stdout,
        "a::1: test\na::2: test\na::10: test\nb: test\n"
    );
    assert_eq!(
        harness(&sandbox, "--list --format terse --ignored").stdout,
        "b: test\n"
    );
    assert!(!sandbox.has("target"), "listing builds nothing");
    let mut from_below = sandbox.command(&*HARNESS, "a::1 --exact");
    Output::of(from_below.current_dir(sandbox.root.join("samples/a")))
        .exits(0)
        .has("1 passed; 0 failed");
}
