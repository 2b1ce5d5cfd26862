//! Cases of the user's own, when they have no answer yet or do not fit.

use crate::sandbox::{ECHO, Sandbox};

#[test]
fn a_case_that_had_no_answer_gets_one_and_is_not_copied() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .write("mine", "5\n")
        .kyopro("add a --input mine")
        .exits(2);
    sandbox
        .helper("a-brute", ECHO)
        .kyopro("add a --input samples/a/added-1.in")
        .exits(0);
    assert_eq!(
        sandbox.list("samples/a"),
        ["1.in", "1.out", "added-1.in", "added-1.out"]
    );
    sandbox.kyopro("test a --json").verdicts("AC AC");
}

#[test]
fn only_a_checker_that_needs_no_answer_passes_a_case_with_none() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox.write("samples/a/added-1.in", "5\n");
    for (rejects, verdicts) in [
        ("file(1) != file(2)", "AC AC"),
        ("file(2) != file(3)", "AC IE"),
        (
            "file(2).chars().zip(file(3).chars()).any(|(a, b)| a != b)",
            "AC IE",
        ),
    ] {
        sandbox
            .helper("a-checker", &format!("if {rejects} {{ exit(1) }}"))
            .kyopro("test a --json")
            .verdicts(verdicts);
    }
}

#[cfg(unix)]
#[test]
fn a_pasted_input_has_plain_spaces_and_signs() {
    use crate::sandbox::{KYOPRO, Output};
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    let path = sandbox.path_with_clipboard();
    sandbox.script("bin/pbpaste", "echo '1\u{a0}−2'");
    Output::of(sandbox.command(KYOPRO, "add a --paste").env("PATH", path)).has("made plain");
    assert_eq!(sandbox.read("samples/a/added-1.in"), "1 -2\n");
}

#[test]
fn a_case_with_a_token_too_many_is_named_as_the_fault() {
    let sandbox = Sandbox::with_crates();
    sandbox
        .write("mine", "1\n3 4\n")
        .kyopro("add sum --input mine")
        .has("does not fit `input!`");
    sandbox
        .kyopro("stress sum")
        .exits(2)
        .has("mend or delete samples/sum/added-1.in")
        .lacks("generator");
}
