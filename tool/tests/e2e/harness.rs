//! `cargo test`, on solutions that are really wrong.

use crate::sandbox::{ECHO, Output, Sandbox, cargo_executables};
use std::path::PathBuf;
use std::sync::LazyLock;

/// The harness judges the workspace around its current folder, so one build serves all.
pub static HARNESS: LazyLock<PathBuf> =
    LazyLock::new(|| cargo_executables("test --no-run").remove(0));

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

const OWN_TESTS: &str = "
#[cfg(test)]
mod tests {
    #[test] fn passes() { assert!(std::path::Path::new(\"Cargo.toml\").exists()) }
    #[test] fn fails() { println!(\"my trace\"); debug_assert_eq!(1, 2) }
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] #[ignore] fn slow() { panic!() }
}";

#[test]
fn a_solutions_own_tests_run_beside_its_samples() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox.write("src/bin/a.rs", sandbox.read("src/bin/a.rs") + OWN_TESTS);
    let entry = "[[bin]]\nname = 'a'\npath = 'src/bin/a.rs'\ntest = false";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + entry);
    harness(&sandbox, "")
        .exits(101)
        .has("3 passed; 1 failed; 1 ignored")
        .has("a::tests::fails")
        .has("my trace");
    harness(&sandbox, "passes")
        .exits(0)
        .has("1 passed; 0 failed");
    harness(sandbox.solution("fails", ECHO), "fails")
        .exits(101)
        .has("a::tests::fails");
    std::fs::remove_file(sandbox.root.join("src/bin/fails.rs")).unwrap();
    harness(&sandbox, "--test-threads=0")
        .exits(101)
        .has("must not be 0");
    harness(&sandbox, "--ignored")
        .exits(101)
        .has("0 passed; 1 failed");
    sandbox
        .kyopro("test a")
        .exits(0)
        .has("the #[test]s in a are not run here");

    sandbox.edit("src/bin/a.rs", "debug_assert_eq", "no_such_macro");
    harness(&sandbox, "")
        .exits(101)
        .has("CE  a::tests")
        .has("1 passed; 1 failed");
    sandbox
        .solution("a", ECHO)
        .write("src/bin/more/m.rs", OWN_TESTS);
    sandbox.edit(
        "src/bin/a.rs",
        "fn main",
        "#[path = \"more/m.rs\"] mod m;\nfn main",
    );
    harness(&sandbox, "fails")
        .exits(101)
        .has("a::m::tests::fails");
}

#[test]
fn what_is_ignored_does_not_pass_when_it_is_run() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .solution("b", "this does not compile")
        .write("samples/a/notes.md", "");
    harness(&sandbox, "")
        .exits(0)
        .has("1 passed; 0 failed; 2 ignored")
        .has("notes.md is not used");
    // This is how nextest runs an ignored test.
    harness(&sandbox, "--exact b --nocapture --ignored").exits(101);
    harness(&sandbox, "--include-ignored")
        .exits(101)
        .has("2 passed; 1 failed");
    harness(sandbox.write("samples/a/test2.txt", ""), "a::")
        .exits(101)
        .has("IE  a::test2.txt");
}

#[test]
fn it_takes_the_flags_of_any_other_cargo_test() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox.case("a/2", "1", "1").case("a/3", "1", "2");
    for flags in [
        "a::1 a::2",
        "--no-capture --skip 3",
        "1 --nocapture 2 3 --skip ::3",
        "--exact a::1 a::2 a -q --test-threads=1",
    ] {
        harness(&sandbox, flags).exits(0).has("2 passed; 0 failed");
    }
    let json = harness(
        &sandbox,
        "-Zunstable-options --format=json --show-output --report-time",
    )
    .exits(101);
    let records = json.records();
    let report = records
        .iter()
        .find_map(|record| record["stdout"].as_str())
        .unwrap();
    assert!(
        report.contains("WA  a::3") && !report.contains('\x1b'),
        "{report}"
    );
}
