//! The ways out when a constraint is missed. Each test does what a message says.

use crate::derived::{add, lines};
use crate::sandbox::{KYOPRO, Output, Sandbox};

/// Pushes a number or pops one. Its bug is an overflow on a large number.
const STACK: &str = "input! { q: usize } let mut stack = vec![];
    for _ in 0..q {
        input! { t: u8 }
        if t == 1 { input! { x: u32 } stack.push(if BUG { x * 5 / 5 } else { x }); }
        else { println!(\"{}\", stack.pop().unwrap()); }
    }";
const STACK_RULES: &str =
    "1 <= Q <= 500\n1 <= x <= 1e9\nThe stack is not empty when it is popped.\n";

fn stack_problem() -> Sandbox {
    let sandbox = Sandbox::with_crates();
    add(&sandbox, "a", STACK, STACK_RULES, ["2/1 5/2", "5"]);
    sandbox
}

fn with_rule(sandbox: &Sandbox, arguments: &str, rule: &str) -> Output {
    Output::of(sandbox.command(KYOPRO, arguments).args(["--where", rule]))
}

#[test]
fn an_assert_in_the_brute_force_drops_the_largest_inputs_that_are_invalid() {
    let sandbox = stack_problem();
    sandbox
        .kyopro("test a-right --max")
        .exits(1)
        .has("the input may break a constraint: line 3")
        .has("new a-right --with brute");
    assert_eq!(
        sandbox.list("samples/a"),
        ["1.in", "1.out", "constraints.txt", "unanswered"]
    );

    let brute = STACK.replace("BUG", "false").replace(
        "else { println",
        "else { assert!(!stack.is_empty()); println",
    );
    sandbox.helper("a-brute", &format!("use proconio::input; {brute}"));
    let pass = sandbox
        .kyopro("stress a-right --max")
        .exits(0)
        .has("dropped as invalid")
        .has("the slowest");
    assert!(pass.all().lines().count() <= 10, "{}", pass.all());
    sandbox
        .kyopro("stress a --max")
        .exits(1)
        .has("overflow")
        .has("858993460");

    // With pops alone, every input is dropped.
    with_rule(&sandbox, "stress a-right --max", "t = 2")
        .exits(2)
        .has("found no valid largest input");
}

#[test]
fn a_generator_gives_the_largest_inputs_beside_an_unread_clause() {
    let sandbox = stack_problem();
    sandbox.helper(
        "a-gen",
        "println!(\"{}\", arg(2));
         for i in 0..arg(2) { if i % 2 == 0 { println!(\"1 {}\", 1 + (arg(1) + i) % 9 * i * 250_000) } else { println!(\"2\") } }",
    );
    sandbox
        .kyopro("test a-right --max")
        .exits(0)
        .has("a-gen at size 500")
        .has("4 largest inputs passed");
    sandbox.kyopro("stress a --max").exits(1).has("overflow");
    sandbox
        .kyopro("stress a --max --max-size 20")
        .exits(0)
        .has("at size 20");
    with_rule(&sandbox, "stress a", "q <= 3")
        .exits(2)
        .has("these come from a-gen");
}

#[test]
fn a_search_that_skips_nearly_everything_does_not_pass_and_a_rule_mends_it() {
    let sandbox = Sandbox::with_crates();
    let main =
        "input! { n: u32, k: u32 } assert!(BUG || n == 777 + k); println!(\"{}\", BUG && k == 6);";
    add(
        &sandbox,
        "a",
        main,
        "1 <= N <= 1e9\n1 <= K <= 1e9",
        ["778 1", "false"],
    );
    let stress = "stress a --against a-right --seed 1 --runs 100";
    sandbox
        .kyopro(stress)
        .exits(2)
        .has("next to nothing was tried")
        .has("--where");
    with_rule(&sandbox, stress, "N = 777 + K")
        .exits(1)
        .has("saved as samples/a/stress-1.in");
    assert_eq!(sandbox.read("samples/a/stress-1.in"), lines("783 6"));

    // The sample breaks this one.
    let input = with_rule(&sandbox, "gen a --max --where -5<=k<=1", "N <= 4")
        .exits(0)
        .stdout;
    assert!(
        ["1 1\n", "2 1\n", "3 1\n", "4 1\n"].contains(&input.as_str()),
        "{input}"
    );
    with_rule(&sandbox, "gen a", "N is lucky")
        .exits(2)
        .has("--where `N is lucky` is not understood");
}

#[test]
fn a_slow_brute_force_gets_smaller_values_of_the_one_that_it_is_slow_in() {
    let sandbox = Sandbox::with_crates();
    let main = "input! { n: usize, l: u32, a: [u64; n] }
        if !BUG { for step in 0..26u64.saturating_pow(l) { black_box(step); } }
        println!(\"{}\", BUG && n > 10 && l == 3 && a.iter().any(|&a| a > 100_000_000));";
    add(
        &sandbox,
        "a",
        main,
        "1 <= N, L <= 100\n1 <= A_i <= 1e9",
        ["1 2/5", "false"],
    );
    sandbox
        .kyopro("stress a --against a-right --seed 1")
        .exits(1);
    assert!(sandbox.read("samples/a/stress-1.in").starts_with("11 3\n"));
}

#[test]
fn a_short_counterexample_has_a_short_report() {
    let sandbox = Sandbox::with_crates();
    let main = "input! { n: usize, a: [u64; n] } println!(\"{}\", BUG && n > 1);";
    let constraints = String::from("1 <= N <= 9\n") + &"Some riddle holds.\n".repeat(8);
    add(&sandbox, "a", main, &constraints, ["1/5", "false"]);
    let report = sandbox
        .kyopro("stress a --against a-right --seed 1")
        .exits(1)
        .lacks("several answers")
        .all();
    assert!(report.lines().count() <= 20, "{report}");
    assert!(report.contains("and 5 more"), "{report}");
    let pass = sandbox
        .write("samples/a/constraints.txt", constraints + "1 <= a_i <= 9")
        .kyopro("stress a --max")
        .exits(0)
        .all();
    assert!(pass.lines().count() <= 10, "{pass}");
}

#[test]
fn copied_constraints_are_stored_tidy_and_a_line_at_their_end_works() {
    let sandbox = Sandbox::with_crates();
    let main = "input! { q: usize } for _ in 0..q { input! { t: u8, x: u32 } }";
    add(&sandbox, "a", main, "", ["2/1 700/2 1", ""]);
    let copy = "1≤Q≤10 \n2\n \nFor queries of type \n2:\n1≤x≤Q\nx is lucky.\n";
    sandbox
        .write("copy", copy)
        .kyopro("new a --statement copy")
        .exits(0)
        .has("line 3 is not understood at `lucky`");
    let stored = sandbox.read("samples/a/constraints.txt");
    assert_eq!(
        stored,
        "1≤Q≤10^{2}\nFor queries of type 2, 1≤x≤Q\nFor queries of type 2, x is lucky\n"
    );

    sandbox
        .kyopro("gen a --max")
        .exits(2)
        .has("such as `x_i <= 200000`");
    sandbox.write("samples/a/constraints.txt", stored + "x_i <= 200000\n");
    assert!(
        sandbox
            .kyopro("gen a --max")
            .exits(0)
            .stdout
            .starts_with("100\n")
    );
    sandbox.kyopro("new a --statement copy").exits(0);
}
