//! Inputs without a generator: `stress`, `stress --max`, `stress --case` and `gen`.

use crate::sandbox::{Sandbox, in_halves};
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(serde::Deserialize)]
struct Planted {
    main: String,
    #[serde(default)]
    constraints: String,
    sample: [String; 2],
    smallest: String,
}

static PLANTED: LazyLock<BTreeMap<String, Planted>> =
    LazyLock::new(|| toml::from_str(include_str!("planted.toml")).unwrap());

pub fn lines(text: &str) -> String {
    text.replace('/', "\n") + "\n"
}

/// Adds a problem with its bug, and the solution `<name>-right` without it.
pub fn add(sandbox: &Sandbox, name: &str, main: &str, constraints: &str, sample: [&str; 2]) {
    for (suffix, bug) in [("", true), ("-right", false)] {
        let imports = "use itertools::Itertools; use proconio::{input, marker::*};";
        sandbox.solution(
            &format!("{name}{suffix}"),
            &format!("{imports} const BUG: bool = {bug};\n{main}"),
        );
    }
    sandbox.case(&format!("{name}/1"), lines(sample[0]), lines(sample[1]));
    if !constraints.is_empty() {
        sandbox.write(&format!("samples/{name}/constraints.txt"), constraints);
    }
}

fn plant(sandbox: &Sandbox, name: &str) {
    let Planted {
        main,
        constraints,
        sample: [input, output],
        ..
    } = &PLANTED[name];
    add(sandbox, name, main, constraints, [input, output]);
}

#[test]
fn each_planted_bug_comes_out_as_its_smallest_counterexample() {
    let wrong = in_halves(&Vec::from_iter(&*PLANTED), |problems| {
        let sandbox = Sandbox::with_crates();
        let check = |&(name, planted): &(&String, &Planted)| {
            plant(&sandbox, name);
            sandbox
                .kyopro(&format!("test {name} {name}-right"))
                .exits(0);
            let stress = format!("stress {name} --against {name}-right --seed 1");
            let output = sandbox.kyopro(&stress).exits(1).lacks("warning");
            let folder = if planted.constraints.is_empty() {
                "/unanswered"
            } else {
                ""
            };
            let found = sandbox.read(&format!("samples/{name}{folder}/stress-1.in"));
            (found != lines(&planted.smallest)).then(|| output.all())
        };
        problems.iter().filter_map(check).collect()
    });
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_stored_case_and_a_generators_input_are_shrunk_too() {
    let sandbox = Sandbox::with_crates();
    plant(&sandbox, "test_cases");
    let case = |number| {
        if number == 17 {
            "4/5 80 80 912/"
        } else {
            "3/7 31 22/"
        }
    };
    let cases: String = (0..30).map(case).collect();
    sandbox.case(
        "test_cases/big",
        lines(&format!("30/{cases}")),
        "false\n".repeat(17) + "true\n" + &"false\n".repeat(12),
    );
    let shrink = |case| {
        sandbox.kyopro(&format!(
            "stress test_cases --against test_cases-right --case {case}"
        ))
    };
    shrink("big").exits(1).lacks("guessed");
    assert_eq!(
        sandbox.read("samples/test_cases/stress-1.in"),
        lines(&PLANTED["test_cases"].smallest)
    );
    shrink("1")
        .exits(2)
        .has("passes, so there is nothing to shrink");

    plant(&sandbox, "lazy_tree");
    sandbox.write(
        "tests/support/src/bin/lazy_tree-gen.rs",
        "fn main() { let mut rng = fastrand::Rng::with_seed(std::env::args().nth(1).unwrap().parse().unwrap());
         println!(\"8 17\"); for _ in 0..17 { let l = rng.u8(1..=8); let r = rng.u8(l..=8);
         if rng.bool() { println!(\"1 {l} {r} {}\", rng.u32(100_000_000..1_000_000_000)) } else { println!(\"2 {l} {r}\") } } }",
    );
    sandbox
        .kyopro("gen lazy_tree --seed 1")
        .exits(0)
        .has("8 17");
    sandbox
        .kyopro("stress lazy_tree --against lazy_tree-right --seed 1")
        .exits(1)
        .lacks("inputs follow");
    assert_eq!(
        sandbox.read("samples/lazy_tree/stress-1.in"),
        lines(&PLANTED["lazy_tree"].smallest)
    );
}

#[test]
fn guesses_are_announced_and_can_be_pasted_back() {
    let sandbox = Sandbox::with_crates();
    plant(&sandbox, "no_constraints");
    sandbox
        .kyopro("stress no_constraints --against no_constraints-right --seed 1")
        .exits(1)
        .has("only guessed: |s| = n; s consists of `o`, `x`; n = 4\n");
    sandbox
        .kyopro("stress no_constraints --max")
        .exits(2)
        .has("no upper bound is known for `n`")
        .has("samples/no_constraints/constraints.txt");
    let rules = sandbox
        .kyopro("gen no_constraints --rules")
        .exits(0)
        .has("|s| = n  // guessed")
        .stdout;
    let edited = rules.replace("n = 4", "2 ≤ n ≤ 7") + "The answer exists.\n\x1b[2J$(touch oops)";
    sandbox.write("samples/no_constraints/constraints.txt", edited);
    let largest = sandbox
        .kyopro("gen no_constraints --max")
        .exits(0)
        .has("line 4 is not understood at `answer`: The answer exists")
        .lacks("\x1b");
    assert!(
        largest.stdout.starts_with("7\n") && largest.stdout.len() == 10,
        "{}",
        largest.stdout
    );
    let [first, again, other] = [1, 1, 2].map(|seed| {
        sandbox
            .kyopro(&format!("gen no_constraints --seed {seed}"))
            .stdout
    });
    assert!(first == again && first != other, "{first} {again} {other}");
}

#[test]
fn an_input_that_crashes_the_reference_is_skipped_and_counted() {
    let sandbox = Sandbox::with_crates();
    add(
        &sandbox,
        "a",
        "input! { n: u32 } assert!(BUG || n % 3 > 0); println!(\"{n}\");",
        "1 ≤ N ≤ 99",
        ["1", "1"],
    );
    sandbox
        .kyopro("stress a --against a-right --seed 1 --runs 100")
        .exits(0)
        .has("skipped, where the reference failed")
        .has("a rule may be missing");
}

#[test]
fn the_largest_inputs_find_an_overflow_a_quadratic_loop_and_a_bad_tree() {
    let sandbox = Sandbox::with_crates();
    let array = "1 ≤ N ≤ 2×10^5\n1 ≤ A_i ≤ 10^9";
    let sum = "input! { n: usize, a: [i32; n] }
        println!(\"{}\", if BUG { a.iter().sum::<i32>().into() } else { a.iter().map(|&a| i64::from(a)).sum::<i64>() });";
    // Few enough rows that a busy machine, too, shrinks them within the time bound.
    add(
        &sandbox,
        "sum",
        sum,
        "1 <= N <= 1000\n1 <= A_i <= 1e9",
        ["2/1 2", "3"],
    );
    sandbox
        .kyopro("stress sum-right --max --full")
        .exits(0)
        .has("AC  all largest")
        .has("largest inputs passed");
    sandbox
        .kyopro("stress sum --max --full --seed 0")
        .exits(1)
        .has("RE  random")
        .has("AC  all smallest")
        .has("overflow");
    assert_eq!(
        sandbox.read("samples/sum/unanswered/stress-1.in"),
        lines("3/147483648 1000000000 1000000000")
    );

    let pairs = "input! { n: usize, a: [u32; n] }
        println!(\"{}\", (0..n).map(|i| (0..i).filter(|&j| black_box(a[j]) > a[i]).count()).sum::<usize>());";
    add(&sandbox, "pairs", pairs, array, ["2/2 1", "1"]);
    sandbox.write("samples/pairs/problem.toml", "time_limit_ms = 300");
    sandbox
        .kyopro("stress pairs --max --seed 0")
        .exits(1)
        .has("TLE random")
        .has("gen pairs --max --seed 0 | kyopro run pairs");
    assert!(!sandbox.has("samples/pairs/unanswered"));
    assert!(
        sandbox
            .kyopro("gen pairs --max --seed 0")
            .exits(0)
            .stdout
            .starts_with("200000\n")
    );

    let walk = "input! { n: usize, uv: [(Usize1, Usize1); n - 1] }
        let (mut next, mut parent, mut stack) = (vec![vec![]; n], vec![0; n], vec![0]);
        for (u, v) in uv { next[u].push(v); next[v].push(u); }
        while let Some(u) = stack.pop() { for &v in &next[u] { if v != parent[u] { parent[v] = u; stack.push(v); } } }
        let depth = |v| std::iter::successors(Some(v), |&v: &usize| (v > 0).then(|| parent[v])).count();
        println!(\"{}\", (0..n).map(depth).sum::<usize>());";
    add(
        &sandbox,
        "walk",
        walk,
        "2 ≤ N ≤ 2×10^5\n1 ≤ u_i, v_i ≤ N\nThe graph is a tree.",
        ["2/1 2", "3"],
    );
    sandbox.write("samples/walk/problem.toml", "time_limit_ms = 700");
    sandbox
        .kyopro("stress walk --max --full")
        .exits(1)
        .has("AC  random")
        .has("TLE path")
        .has("AC  star");
}

#[test]
fn what_cannot_be_derived_is_refused_with_its_lines() {
    let sandbox = Sandbox::bare();
    let refusal = |main: &str, constraints: &str, flags: &str| {
        add(&sandbox, "a", main, constraints, ["1/1", ""]);
        sandbox.kyopro(&format!("gen a {flags}")).exits(2)
    };
    refusal("loop { input! { n: usize } }", "", "")
        .has("src/bin/a.rs:4: how often this loop")
        .has("new a --with gen");
    let table = "input! { n: usize, a: [[u8; n]; n] }";
    refusal(table, "9 ≤ N\nN ≤ 3", "").has("line 1: 9 ≤ N\n  line 2: N ≤ 3");
    refusal(table, "0 ≤ A_{i,j} ≤ 9\n1 ≤ N ≤ 10^5", "--max")
        .has("more than 16 million values")
        .has("line 2: 1 ≤ N ≤ 10^5");
    refusal(table, &"1 ≤ N\n".repeat(9000), "").has("larger than 16 KiB");
}

#[test]
fn a_brute_force_starts_from_the_solution_and_has_its_library() {
    let sandbox = Sandbox::with_crates();
    sandbox
        .write("src/lib.rs", "pub fn twice(n: u32) -> u32 { 2 * n }")
        .case("a/1", "3", "6");
    sandbox.write(
        "src/bin/a.rs",
        "use proconio::input;\nuse solutions::twice;\nfn main() {\n    input! { n: u32 }\n    println!(\"{}\", twice(n.min(5)));\n}\n",
    );
    sandbox
        .write("samples/a/constraints.txt", "1 <= n <= 1e9")
        .kyopro("new a --with brute")
        .exits(0);
    sandbox.edit(
        "tests/support/src/bin/a-brute.rs",
        "input! { n: u32 }\n    todo!()",
        "input! { n: u32 } println!(\"{}\", twice(n))",
    );
    sandbox.kyopro("stress a").exits(1).has("a against a-brute");
    assert_eq!(sandbox.read("samples/a/stress-1.in"), "6\n");
}
