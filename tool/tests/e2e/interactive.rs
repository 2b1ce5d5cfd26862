//! Interactive problems: who is to blame, and that nothing hangs.

use crate::sandbox::{Output, Sandbox};

/// Asks for the double of the input.
const INTERACTOR: &str = r#"
    let n: u64 = file(1).trim().parse().unwrap();
    println!("{n}");
    if line() != (2 * n).to_string() { eprintln!("not the double"); exit(1) }"#;

const DOUBLE: &str = "println!(\"{}\", line().parse::<u64>().unwrap() * 2);";

fn converse(solution: &str, interactor: &str) -> Output {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("a", solution)
        .helper("a-interactor", interactor)
        .write("samples/a/1.in", "21");
    sandbox
        .settings("interactive = true\ntime_limit_ms = 400")
        .kyopro("test --json")
}

#[test]
fn a_right_answer_needs_no_expected_output() {
    converse(DOUBLE, INTERACTOR).exits(0).verdicts("AC");
}

#[test]
fn a_rejection_comes_with_a_transcript() {
    let output = converse("line(); println!(\"41\");", INTERACTOR)
        .exits(1)
        .verdicts("WA");
    output
        .has("rejects it: not the double")
        .has("judge │ 21\n    you │ 41");
}

#[test]
fn a_rejected_solution_is_not_blamed_for_what_it_does_next() {
    converse("println!(\"41\"); loop { line(); }", INTERACTOR).verdicts("WA");
    converse("println!(\"41\"); loop {}", INTERACTOR).verdicts("WA");
}

#[test]
fn ending_early_is_the_solutions_fault_though_the_interactor_dies() {
    converse("", INTERACTOR)
        .exits(1)
        .verdicts("WA")
        .has("ended while the interactor was still reading");
    converse("panic!(\"mine\")", INTERACTOR)
        .exits(1)
        .verdicts("RE")
        .has("mine");
}

#[test]
fn a_forgotten_flush_is_cut_off() {
    converse("line(); print!(\"42\"); line();", INTERACTOR)
        .exits(1)
        .verdicts("TLE")
        .has("has not flushed");
}

#[test]
fn a_loop_after_the_right_answer_is_too_slow() {
    converse(&format!("{DOUBLE} loop {{}}"), INTERACTOR).verdicts("TLE");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solutions_own_sleep_counts_in_a_conversation_too() {
    converse(&format!("sleep(1000); {DOUBLE}"), INTERACTOR).verdicts("TLE");
}

#[test]
fn a_broken_interactor_is_not_the_solutions_fault() {
    converse(DOUBLE, "panic!(\"its own bug\")")
        .exits(2)
        .verdicts("IE")
        .has("its own bug");
    converse(DOUBLE, "sleep(1000000)").exits(2).verdicts("IE");
    converse(DOUBLE, "loop {}").exits(2).verdicts("IE");
}

#[test]
fn a_long_conversation_is_not_taken_for_a_stall() {
    let interactor =
        "for i in 0..30 { sleep(45); println!(\"{i}\"); assert_eq!(line(), (2 * i).to_string()); }";
    converse(&format!("for _ in 0..30 {{ {DOUBLE} }}"), interactor).verdicts("AC");
}

#[test]
fn flooding_a_deaf_interactor_ends() {
    let output = converse(
        "loop { println!(\"{}\", \"x\".repeat(999)); }",
        "sleep(1000000)",
    );
    output.exits(2).verdicts("IE");
}

#[test]
fn without_an_interactor_the_problem_is_skipped() {
    let sandbox = Sandbox::problem(DOUBLE, "1", "2");
    sandbox
        .settings("interactive = true")
        .solution("b", DOUBLE)
        .case("b/1", "1", "2");
    sandbox
        .kyopro("test --json")
        .exits(0)
        .verdicts("AC")
        .has("skipped a: interactive");
    sandbox.kyopro("test a").exits(2);
}

#[test]
fn identical_cases_get_one_verdict_whichever_side_ends_first() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("a", "println!(\"?\"); line().parse::<u8>().unwrap();")
        .helper("a-interactor", "line(); println!(\"-1\"); exit(1)");
    for case in 0..300 {
        sandbox.write(&format!("samples/a/{case}.in"), "");
    }
    sandbox
        .kyopro("test")
        .exits(1)
        .has("0 of 300 cases passed, 300 WA");
    converse(
        "println!(\"41\"); panic!()",
        &format!("sleep(300); {INTERACTOR}"),
    )
    .verdicts("WA");
}

#[test]
fn an_interactor_that_crashes_late_is_broken_and_one_that_reads_to_the_end_is_not() {
    converse(
        DOUBLE,
        &format!("{INTERACTOR} sleep(300); panic!(\"late\")"),
    )
    .exits(2)
    .verdicts("IE")
    .has("late");
    converse(DOUBLE, &format!("{INTERACTOR} assert_eq!(read(), \"\");")).verdicts("AC");
}

#[test]
fn what_an_interactor_leaves_no_part_for_is_named() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("a", DOUBLE)
        .helper("a-interactor", INTERACTOR)
        .write("samples/a/1.in", "21");
    sandbox
        .settings("input_file = 'in.txt'")
        .kyopro("test")
        .exits(2)
        .has("input_file or output_file of a is not used");
    sandbox.settings("").helper("a-checker", "exit(1)");
    sandbox
        .kyopro("test")
        .exits(2)
        .has("the checker of a is not used");
}
