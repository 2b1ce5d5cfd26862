//! What a search covers, which failures become cases, and `add`.

use crate::derived::{add, lines};
use crate::sandbox::Sandbox;

const GRID: &str = "input! { h: usize, w: usize, s: [Chars; h] }
    let mut seen = vec![vec![0; w]; if BUG { w } else { h }];
    for y in 0..h { seen[y][0] = 1; }
    println!(\"{h}\");";

#[test]
fn a_failure_beside_an_unread_clause_becomes_a_case_only_through_add() {
    let sandbox = Sandbox::with_crates();
    let constraints = "1 ≤ H, W ≤ 50\nA path crosses the H rows and W columns.";
    add(&sandbox, "a", GRID, constraints, ["1 2/.#", "1"]);
    sandbox.kyopro("gen a --rules").has("h < w  // guessed");
    let command = "add a --input samples/a/unanswered/stress-1.in --against a-right";
    sandbox
        .kyopro("stress a --against a-right --seed 1 --runs 200")
        .exits(1)
        .has("the input may break a constraint: line 2")
        .has("the input breaks: h < w")
        .has(command);
    sandbox.kyopro("test a").exits(0);
    sandbox.kyopro(command).exits(1).has("RE  a::added-1");
    assert_eq!(sandbox.read("samples/a/added-1.out"), "2\n");
    sandbox.kyopro(command).exits(1).has("already a case");
    sandbox.kyopro("test a").exits(1).has("1 of 2 cases passed");
}

#[test]
fn from_the_samples_alone_a_failure_beyond_a_guess_is_shown_and_does_not_count() {
    let sandbox = Sandbox::with_crates();
    add(&sandbox, "a", GRID, "", ["1 2/.#", "1"]);
    sandbox
        .kyopro("stress a --against a-right --seed 1 --runs 200")
        .exits(0)
        .has("different inputs, h from 1 to")
        .has("assumed: |s_i| = w")
        .has("the input breaks: h = 1")
        .has("add a --input");
    assert!(
        sandbox
            .read("samples/a/unanswered/stress-1.in")
            .starts_with("3 2\n")
    );
    assert_eq!(sandbox.list("samples/a"), ["1.in", "1.out", "unanswered"]);
}

#[test]
fn a_pass_counts_different_inputs_and_a_slow_reference_lowers_values_by_steps() {
    let sandbox = Sandbox::with_crates();
    add(
        &sandbox,
        "a",
        "input! { n: u8 } println!(\"{n}\");",
        "1 ≤ N ≤ 3",
        ["1", "1"],
    );
    sandbox
        .kyopro("stress a --against a-right --runs 200")
        .exits(0)
        .has("200 runs passed: 3 different inputs, n from 1 to 3\n");

    let slow =
        "input! { x: u64, y: u64 } if !BUG && x.max(y) > 1_000_000 { loop { black_box(x); } }
        println!(\"{}\", BUG && (50_000..200_000).contains(&x.min(y)));";
    add(&sandbox, "b", slow, "1 ≤ X, Y ≤ 10^9", ["1 2", "false"]);
    sandbox
        .kyopro("stress b --against b-right --seed 1")
        .exits(1);
    assert_eq!(sandbox.read("samples/b/stress-1.in"), "50000 50000\n");
}

#[test]
fn a_brute_force_lends_its_shape_and_its_old_answers_are_named() {
    let sandbox = Sandbox::with_crates();
    let brute =
        |answer: &str| format!("proconio::input! {{ n: u32 }} println!(\"{{}}\", {answer});");
    sandbox
        .solution("a", "println!(\"{}\", line());")
        .helper("a-brute", &brute("n.min(5)"))
        .case("a/1", "1", "1")
        .write("samples/a/constraints.txt", "1 <= n <= 99");
    sandbox
        .kyopro("stress a")
        .exits(1)
        .has("`input!` in a-brute")
        .has("saved as samples/a/stress-1.in, which `kyopro test` runs");
    sandbox
        .helper("a-brute", &brute("n"))
        .kyopro("stress a --runs 9")
        .exits(0)
        .has("no longer gives the answer of the case stress-1");
}

#[test]
fn an_edit_of_a_generators_input_is_no_case_without_constraints() {
    let sandbox = Sandbox::with_crates();
    add(
        &sandbox,
        "a",
        "input! { x: u64, y: u64 } println!(\"{}\", BUG && x > 20);",
        "",
        ["2 4", "false"],
    );
    sandbox.helper(
        "a-gen",
        "let x = 1 + arg(1) % 40; println!(\"{x} {}\", x * x);",
    );
    sandbox
        .kyopro("stress a --against a-right --seed 1")
        .exits(1)
        .has("the generator's own input is saved as samples/a/stress-1.in");
    assert_eq!(sandbox.read("samples/a/stress-1.in"), "21 441\n");
    assert_ne!(sandbox.read("samples/a/unanswered/stress-1.in"), "21 441\n");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_while_shrinking_keeps_the_failure() {
    let sandbox = Sandbox::with_crates();
    let hangs_after_failing = "input! { n: u64 }
        if BUG && std::fs::exists(\"failed\").unwrap() && n > 50 && n != file_number() { std::fs::write(\"shrinking\", \"\"); sleep(60000); }
        if BUG && n > 50 { std::fs::write(\"failed\", n.to_string()); }
        fn file_number() -> u64 { std::fs::read_to_string(\"failed\").unwrap().parse().unwrap_or(0) }
        println!(\"{}\", BUG && n > 50);";
    add(
        &sandbox,
        "a",
        hangs_after_failing,
        "1 <= n <= 1e9",
        ["1", "false"],
    );
    sandbox
        .case("a/big", "1000", "false")
        .settings("time_limit_ms = 100000");
    let stress = sandbox.spawn("stress a --against a-right --case big");
    sandbox.await_file("shrinking");
    stress.signal("INT");
    stress
        .finish()
        .exits(130)
        .has("WA  a::big")
        .has("saved as samples/a/stress-1.in");
    assert_eq!(sandbox.read("samples/a/stress-1.out"), "false\n");
}

#[test]
fn add_takes_stdin_overwrites_nothing_and_loses_nothing() {
    let sandbox = Sandbox::problem("println!(\"{}\", line());", "1", "1");
    sandbox
        .write("typed", b"\xef\xbb\xbf7\r\n")
        .write("samples/a/added-1.in", "5\n")
        .write("samples/a/added-1.out", "5\n");
    sandbox.kyopro("add a").exits(2).has("the input is empty");
    sandbox
        .kyopro_on("add a", "typed")
        .exits(2)
        .has("samples/a/added-2.out")
        .has("1 │ 7");
    assert_eq!(sandbox.read("samples/a/added-2.in"), lines("7"));

    sandbox.helper(
        "a-brute",
        "let n = line(); assert!(n != \"9\"); println!(\"{n}\");",
    );
    sandbox
        .write("typed", "8")
        .kyopro_on("add a", "typed")
        .exits(0)
        .has("AC  a::added-3");
    sandbox
        .write("typed", "9")
        .kyopro_on("add a", "typed")
        .exits(2)
        .has("add a --input samples/a/unanswered/added-1.in");
    assert_eq!(sandbox.read("samples/a/unanswered/added-1.in"), lines("9"));
    assert!(!sandbox.has("samples/a/added-4.in"));
}
