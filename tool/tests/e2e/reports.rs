//! What the user reads.

use crate::sandbox::{ECHO, KYOPRO, Output, Sandbox};

#[test]
fn one_wrong_token_in_100_000_fits_on_a_screen() {
    let numbers: Vec<_> = (1..=100_000).map(|number| number.to_string()).collect();
    let body = "for _ in 0..999 { eprintln!(\"{}\", \"noise \".repeat(99)); } print!(\"{}\", read().replace(\"77777\", \"oops\"));";
    for (separator, place) in [
        ("\n", "line 77777, token 1"),
        (" ", "line 1, token 77777"),
        ("", "line 1, token 1, byte "),
    ] {
        let text = numbers.join(separator);
        let output = Sandbox::problem(body, &text, &text)
            .kyopro("test")
            .exits(1)
            .has(place)
            .has("rerun: kyopro test a --case 1");
        let report = output.stdout.split("\n\n").nth(1).unwrap();
        assert!(
            report.lines().count() <= 24
                && report
                    .lines()
                    .skip(1)
                    .all(|line| line.chars().count() <= 80),
            "{report}"
        );
        assert!(
            report
                .lines()
                .any(|line| line.starts_with('+') && line.contains("oops")),
            "{report}"
        );
        assert!(report.contains("│ noise"), "{report}");
    }
}

#[test]
fn control_characters_and_invalid_utf8_are_shown() {
    let body = r#"std::io::stdout().write_all(b"\x1b[2J\xff\x07").unwrap(); eprint!("\x1b]0;title\x07\u{202e}");"#;
    let sandbox = Sandbox::problem(body, "\x1b[31m", "1");
    let output = Output::of(sandbox.command(KYOPRO, "test").env("CLICOLOR_FORCE", "1")).exits(1);
    output
        .has(r"\u{1b}[2J\xff\u{7}")
        .lacks("\x1b[2J")
        .lacks("\x1b]")
        .lacks("\x07")
        .lacks("\u{202e}")
        .has(r"\u{1b}[31m");
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::problem(ECHO, "1", "2");
    let with = |variables: &[&str]| {
        Output::of(
            sandbox
                .command(KYOPRO, "test")
                .envs(variables.iter().map(|name| (name, "1"))),
        )
    };
    with(&[]).lacks("\x1b");
    with(&["CLICOLOR_FORCE"]).has("\x1b[31m");
    with(&["CLICOLOR_FORCE", "NO_COLOR"]).lacks("\x1b");
}

#[test]
fn the_summary_counts_and_names_the_slowest() {
    let body = "let n: u64 = line().parse().unwrap(); for i in 0..n { black_box(i); }";
    let sandbox = Sandbox::problem(body, "0", "");
    sandbox
        .case("a/heavy", "300000000", "")
        .case("a/wrong", "0", "x")
        .settings("time_limit_ms = 20000");
    sandbox
        .kyopro("test")
        .has("2 of 3 cases passed, 1 WA; slowest: a::heavy");
}

#[test]
fn json_has_exactly_the_documented_fields() {
    let record = Sandbox::problem(ECHO, "1", "1")
        .kyopro("test --json")
        .records()
        .remove(0);
    let fields: Vec<_> = record.as_object().unwrap().keys().collect();
    assert_eq!(
        fields,
        ["case", "memory_kib", "solution", "time_ms", "verdict"]
    );
    assert!(
        record["solution"] == "a"
            && record["time_ms"].is_u64()
            && record["memory_kib"].as_u64() > Some(0),
        "{record}"
    );
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("maze", ECHO)
        .solution("right_turn", ECHO)
        .case("maze/corner", "", "");
    sandbox
        .kyopro("test mzae")
        .exits(2)
        .has("did you mean `maze`?");
    sandbox
        .kyopro("run right-turn")
        .exits(2)
        .has("did you mean `right_turn`?");
    sandbox
        .kyopro("test maze --case coner")
        .exits(2)
        .has("did you mean `corner`?");
    sandbox
        .kyopro("test right_turn")
        .exits(2)
        .has("no cases in samples/right_turn");
}

#[cfg(unix)]
#[test]
fn the_rerun_command_survives_a_shell() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    let output = sandbox
        .case("a/-it's $(touch x) 2", "1", "2")
        .kyopro("test");
    let rerun = output
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("rerun: kyopro"))
        .unwrap();
    Output::of(
        sandbox
            .command("sh", "-c")
            .arg(format!("\"$0\" {rerun}"))
            .arg(KYOPRO),
    )
    .exits(1)
    .has("0 of 1 case passed");
    assert!(!sandbox.has("x"));
}

#[test]
fn completions_need_no_workspace() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Sandbox::empty()
            .kyopro(&format!("completions {shell}"))
            .exits(0)
            .has("max-size");
    }
}
