//! `kyopro stress`.

use crate::sandbox::{Output, Sandbox};

const GENERATOR: &str =
    "for i in 0..arg(2) { println!(\"{}\", (arg(1) * 31 + i * 7919).pow(2) % 101); }";

/// The problem `a`, to sum some numbers, with `bug` planted in its solution.
pub fn sum_problem(bug: &str) -> Sandbox {
    let sum = |bug| {
        format!(
            "let numbers: Vec<u64> = read().lines().map(|line| line.parse().unwrap()).collect();
             let mut sum: u64 = numbers.iter().sum(); {bug} println!(\"{{sum}}\");"
        )
    };
    let sandbox = Sandbox::problem(&sum(bug), "", "0");
    sandbox
        .helper("a-gen", GENERATOR)
        .helper("a-brute", &sum(""));
    sandbox
}

#[test]
fn a_late_failure_is_shrunk_and_saved_without_overwriting() {
    let sandbox = sum_problem("if numbers.len() >= 3 { sum += 1 }");
    sandbox.write("samples/a/stress-1.out", "mine");
    sandbox
        .kyopro("stress a --seed 3 --runs 1 --max-size 500")
        .exits(1)
        .has("size 3")
        .has("saved as samples/a/stress-2.in");
    let sum: u64 = sandbox
        .read("samples/a/stress-2.in")
        .lines()
        .map(|line| line.parse::<u64>().unwrap())
        .sum();
    assert_eq!(
        [
            sandbox.read("samples/a/stress-1.out"),
            sandbox.read("samples/a/stress-2.out")
        ],
        ["mine".into(), format!("{sum}\n")]
    );
    sandbox
        .kyopro("stress a --seed 3 --runs 1 --max-size 500")
        .exits(1)
        .has("already saved as samples/a/stress-2.in");
}

#[test]
fn the_problems_tolerance_and_checker_apply() {
    let sandbox = sum_problem("let sum = sum as f64 + 1e-9;");
    sandbox
        .settings("tolerance = 1e-6")
        .kyopro("stress a --runs 20")
        .exits(0)
        .has("20 runs passed");
    sandbox
        .helper("a-checker", "exit(file(2).contains('.').into())")
        .kyopro("stress a --runs 20")
        .exits(1)
        .has("the checker rejects");
    sandbox
        .helper("a-checker", "exit(7)")
        .kyopro("stress a --runs 20")
        .exits(2)
        .has("a-checker (seed");
}

#[test]
fn a_checker_needs_no_reference() {
    let sandbox = sum_problem("");
    sandbox.helper("a-checker", "exit((file(1).lines().count() == 2).into())");
    sandbox
        .kyopro("stress a --against a")
        .exits(1)
        .has("the checker rejects")
        .has("unanswered/stress-1.in")
        .has("rerun: kyopro test a --case stress-1 --cases=samples/a/unanswered");
    sandbox
        .kyopro("test a --case stress-1 --cases=samples/a/unanswered")
        .exits(1)
        .has("the checker rejects");
}

#[test]
fn a_reference_that_fails_a_sample_is_not_believed() {
    let sandbox = sum_problem("");
    sandbox
        .helper("a-brute", "println!(\"-1\");")
        .kyopro("stress a")
        .exits(2)
        .has("WA  a-brute::1");
    assert_eq!(sandbox.list("samples/a"), ["1.in", "1.out"]);
}

#[test]
fn a_reference_that_crashes_on_every_sample_shows_a_failure_and_makes_no_case() {
    let sandbox = sum_problem("");
    sandbox.helper("a-brute", "assert!(read() != \"\"); println!(\"-1\");");
    sandbox
        .kyopro("stress a")
        .exits(1)
        .has("WA  a")
        .has("passes no sample");
    assert_eq!(sandbox.list("samples/a"), ["1.in", "1.out", "unanswered"]);
}

#[test]
fn against_names_another_solution() {
    let sandbox = sum_problem("");
    sandbox
        .solution("a-zero", "println!(\"0\");")
        .kyopro("stress a-zero --against a --seed 1")
        .exits(1)
        .has("a-zero against a:");
}

#[test]
fn with_no_reference_it_finds_crashes_and_keeps_the_samples_passing() {
    let sandbox = sum_problem("assert!(numbers.len() < 4);");
    std::fs::remove_file(sandbox.root.join("tests/support/src/bin/a-brute.rs")).unwrap();
    let output = sandbox
        .kyopro("stress a --seed 1")
        .exits(1)
        .has("nothing to compare against")
        .has("RE ");
    output.has("samples/a/unanswered/stress-1.in");
    assert_eq!(
        sandbox
            .read("samples/a/unanswered/stress-1.in")
            .lines()
            .count(),
        4
    );
    sandbox.kyopro("test").exits(0);
}

#[test]
fn a_time_limit_is_found_at_the_largest_size() {
    let sandbox = sum_problem("while numbers.len() == 50 {}");
    sandbox
        .settings("time_limit_ms = 200")
        .kyopro("stress a --against a --runs 1 --max-size 50")
        .exits(1)
        .has("TLE a");
}

#[test]
fn an_interactor_needs_no_reference() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution(
            "a",
            "println!(\"{}\", line().parse::<u64>().unwrap().min(4));",
        )
        .helper("a-gen", "println!(\"{}\", arg(1) % 9);");
    sandbox.helper(
        "a-interactor",
        "print!(\"{}\", file(1)); exit((line() != file(1).trim()).into())",
    );
    sandbox
        .kyopro("stress a --seed 1")
        .exits(1)
        .lacks("nothing to compare")
        .has("samples/a/stress-1.in");
    sandbox.kyopro("test --json").verdicts("WA");
}

#[test]
fn a_broken_helper_is_named_as_the_culprit() {
    let sandbox = Sandbox::problem("", "", "");
    sandbox
        .settings("time_limit_ms = 100")
        .kyopro("stress a")
        .exits(2)
        .has("the generator a-gen is missing")
        .has("new a --with gen");
    sandbox
        .helper("a-gen", GENERATOR)
        .kyopro("stress a --against a-brute")
        .exits(2)
        .has("a-brute");
    let blames = |culprit: &str, output: Output| output.exits(2).has("IE  ").has(culprit);
    for fault in ["panic!()", "sleep(1000000)", "nonsense"] {
        blames(
            "a-brute",
            sandbox
                .helper("a-gen", GENERATOR)
                .helper("a-brute", fault)
                .kyopro("stress a"),
        );
        blames(
            "a-gen",
            sandbox
                .helper("a-gen", fault)
                .helper("a-brute", "")
                .kyopro("stress a"),
        );
    }
    assert_eq!(sandbox.list("samples/a"), ["1.in", "1.out", "problem.toml"]);
}

#[test]
fn a_generator_that_ignores_its_seed_gets_a_warning() {
    let sandbox = sum_problem("");
    sandbox
        .kyopro("stress a --runs 3")
        .exits(0)
        .lacks("warning");
    sandbox
        .helper("a-gen", "println!(\"{}\", arg(2));")
        .kyopro("stress a --runs 3")
        .exits(0)
        .has("every seed gave the same input");
    sandbox
        .helper("a-gen", "println!(\"{}\", std::process::id());")
        .kyopro("stress a --runs 3")
        .has("one seed gave two inputs");
}
