//! What a contestant needs to find a bug, and to type little.

use crate::sandbox::{ECHO, Sandbox};
use std::time::Duration;

#[test]
fn debug_turns_assertions_on_shows_stderr_and_names_the_calling_line() {
    let sandbox = Sandbox::problem(
        "#[cfg(debug_assertions)] eprintln!(\"traced\");\nlet n = read().len();\ndebug_assert!(n < 3, \"long\");\nmine::check(n);",
        "",
        "",
    );
    sandbox
        .write("src/lib.rs", "pub fn check(n: usize) { assert!(n != 2) }")
        .case("a/2", "1", "")
        .case("a/3", "123", "");
    sandbox
        .kyopro("test a --json")
        .verdicts("AC RE AC")
        .lacks("traced")
        .has("--debug names the line");
    sandbox
        .kyopro("test a --debug --case 1")
        .exits(0)
        .has("traced");
    sandbox
        .kyopro("test a --debug --json")
        .verdicts("AC RE RE")
        .has("called from src/bin/a.rs:6")
        .has("--case 2 --debug");
    sandbox
        .kyopro("run a --debug")
        .exits(0)
        .has("traced")
        .has("for a debugger: target/kyopro-debug/a");
    sandbox
        .helper("a-gen", "println!(\"{}\", 100 + arg(1) % 9);")
        .kyopro("stress a --debug")
        .exits(1)
        .has("long");
    sandbox
        .solution("a", "loop {}")
        .settings("time_limit_ms = 50")
        .kyopro("test a --debug --case 1 --json")
        .exits(2)
        .verdicts("IE")
        .has("far slower");
}

#[test]
fn a_short_input_is_shown_whole_and_full_cuts_nothing() {
    let lines = |count: usize| {
        String::from_iter((1..=count).map(|line| {
            format!(
                "line{line}{}end\n",
                "-".repeat(if line == 2 { 90 } else { 1 })
            )
        }))
    };
    let sandbox = Sandbox::problem(ECHO, lines(18), "x");
    sandbox
        .kyopro("test a")
        .has("line18-end")
        .has(&format!("line2{}end", "-".repeat(90)));
    sandbox
        .case("a/1", lines(99), lines(98).replace("line50", "other"))
        .kyopro("test a")
        .lacks("line70")
        .has("more follows");
    let full = sandbox
        .kyopro("test a --full")
        .lacks("more follows")
        .lacks("…");
    assert_eq!(full.stdout.matches("line70").count(), 3);
}

#[test]
fn the_test_case_of_the_wrong_line_is_shown() {
    let sandbox = Sandbox::with_crates();
    let input = String::from_iter(
        (1..=60).map(|n| format!("{}\n{}\n", 1 + n % 2, format!("{n} ").repeat(1 + n % 2))),
    );
    for (print, per_case) in [
        ("println!(\"{}\", wrong(a[0]));", false),
        ("for x in a { println!(\"{}\", wrong(x)); }", true),
    ] {
        let expected = String::from_iter(
            (1..=60).map(|n| format!("{n}\n").repeat(if per_case { 1 + n % 2 } else { 1 })),
        );
        sandbox.solution("a", &format!("let wrong = |x: u8| x % 47; proconio::input! {{ t: usize }} for _ in 0..t {{ proconio::input! {{ n: usize, a: [u8; n] }} {print} }}"));
        sandbox
            .case("a/1", format!("60\n{input}"), expected)
            .kyopro("test a")
            .has("test case 47 of 60")
            .has("95 │ 47 47");
    }
}

#[test]
fn a_case_with_no_answer_shows_its_output_and_does_not_pass() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("a", "println!(\"computed\");")
        .write("samples/a/1.in", "");
    sandbox
        .kyopro("test a")
        .exits(2)
        .has("1.out is missing")
        .has("1 │ computed");
}

#[test]
fn a_short_name_or_none_takes_the_solution_saved_last_and_says_so() {
    let sandbox = Sandbox::bare();
    for (name, minutes_ago) in [("abc399_e", 3), ("abc400_e", 2), ("abc400_d", 1)] {
        sandbox.solution(name, &format!("println!(\"I am {name}\");"));
        sandbox.backdate(
            &format!("src/bin/{name}.rs"),
            Duration::from_secs(60 * minutes_ago),
        );
    }
    let ran = |arguments: &str, name: &str| {
        let output = sandbox
            .kyopro(arguments)
            .exits(0)
            .has(&format!("I am {name}"));
        assert!(
            output.stderr.starts_with(&format!("taking {name}")),
            "{}",
            output.stderr
        );
    };
    ran("run e", "abc400_e");
    ran("run", "abc400_d");
    sandbox.edit("src/bin/abc399_e.rs", "fn main", "\nfn main");
    ran("run E", "abc399_e");
    sandbox
        .kyopro("run abc400_f")
        .exits(2)
        .lacks("did you mean");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_solutions_names() {
    use crate::sandbox::{KYOPRO, Output};
    let sandbox = Sandbox::problem("", "", "");
    sandbox
        .solution("abc400_d", "")
        .solution("ab$(touch x)", "")
        .write("script", sandbox.kyopro("completions bash").stdout);
    let line = "kyopro() { \"$0\" \"$@\"; }; . ./script; COMP_WORDS=(kyopro stress ab); COMP_CWORD=2; _kyopro kyopro ab stress; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        Output::of(sandbox.command("bash", "-c").arg(line).arg(KYOPRO)).all(),
        "abc400_d\n"
    );
}

#[test]
fn letter_case_is_ignored_only_on_request() {
    let sandbox = Sandbox::problem("println!(\"Yes 1.0\");", "", "YES 1.0");
    sandbox
        .kyopro("test a")
        .exits(1)
        .has("`ignore_case = true`");
    sandbox
        .settings("ignore_case = true")
        .kyopro("test a")
        .exits(0);
    sandbox
        .settings("ignore_case = true\ntolerance = 1e-6")
        .kyopro("test a")
        .exits(0);
}

#[test]
fn a_problem_on_named_files_is_tested_stressed_and_bundled() {
    let body = "let n: u64 = std::fs::read_to_string(\"cows.in\").unwrap().trim().parse().unwrap(); std::fs::write(\"cows.out\", (n % 7).to_string()).unwrap();";
    let sandbox = Sandbox::problem(body, "1", "1");
    sandbox
        .settings("input_file = \"cows.in\"\noutput_file = \"cows.out\"")
        .case("a/2", "2", "2");
    sandbox.kyopro("test a").exits(0);
    sandbox
        .helper("a-gen", "println!(\"{}\", arg(1) % 9);")
        .helper("a-brute", ECHO);
    sandbox
        .kyopro("bundle a --judge aoj")
        .exits(0)
        .has("48 generated inputs");
    sandbox.kyopro("stress a").exits(1).has("saved as");
    assert!(!sandbox.has("cows.out"));
    sandbox
        .solution("a", "println!(\"1\");")
        .kyopro("test a --case 1")
        .exits(1)
        .has("not from stdout");
    sandbox
        .settings("output_file = \"../x\"")
        .kyopro("test a")
        .exits(2)
        .has("no folder");
}

#[test]
fn run_feeds_a_named_input_file_and_touches_none_of_the_users() {
    let body = "std::fs::copy(\"input.txt\", \"output.txt\").unwrap();";
    let sandbox = Sandbox::problem(body, "fresh", "fresh");
    sandbox
        .settings("input_file = 'input.txt'\noutput_file = 'output.txt'")
        .write("input.txt", "stale")
        .write("output.txt", "mine");
    assert_eq!(
        sandbox.kyopro_on("run a", "samples/a/1.in").exits(0).stdout,
        "fresh\n"
    );
    assert_eq!(sandbox.kyopro("run a").exits(0).stdout, "");
    assert_eq!(sandbox.read("output.txt"), "mine");
}

#[test]
fn a_source_that_is_hard_to_follow_never_costs_the_verdict() {
    let sandbox = Sandbox::problem("", "", "1");
    for body in [
        "const MAX: usize = usize::MAX; println!(\"{}\", MAX);",
        "fn f(n: u8) -> u8 { n } let f = |n| f(n); println!(\"{}\", f(2));",
        &format!("println!(\"{{}}\", {}2);", "0 + ".repeat(1200)),
    ] {
        sandbox
            .solution("a", body)
            .kyopro("test a --json")
            .exits(1)
            .verdicts("WA");
    }
}

#[test]
fn test_max_runs_the_largest_inputs_once_the_cases_pass() {
    let sandbox = Sandbox::with_crates();
    let total = |kind: &str| {
        format!(
            "proconio::input! {{ n: usize, a: [{kind}; n] }} println!(\"{{}}\", a.iter().sum::<{kind}>());"
        )
    };
    sandbox
        .solution("a", &total("u32"))
        .case("a/1", "2\n3 4", "7");
    sandbox
        .kyopro("test a --max")
        .exits(2)
        .has("1 of 1 case passed")
        .has("constraints.txt");
    sandbox.write(
        "samples/a/constraints.txt",
        "1 <= N <= 100\n1 <= A_i <= 1e9",
    );
    sandbox
        .case("a/1", "2\n3 4", "8")
        .kyopro("test a --max")
        .exits(1)
        .lacks("overflow");
    sandbox
        .case("a/1", "2\n3 4", "7")
        .kyopro("test a --max")
        .exits(1)
        .has("overflow");
    sandbox
        .solution("a", &total("u64"))
        .kyopro("test a --max")
        .exits(0);
}
