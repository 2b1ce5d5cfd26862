//! Files as people save them, and workspaces as people lay them out.

use crate::sandbox::{ECHO, KYOPRO, Output, Sandbox};

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

#[test]
fn the_program_is_fed_utf8_with_lf_however_a_case_was_saved() {
    let sandbox = Sandbox::problem(
        "assert_eq!(read(), \"迷 1\\n2\\n\"); println!(\"路\");",
        "迷 1\n2\n",
        "路\n",
    );
    sandbox.case("a/crlf", "迷 1\r\n2\r\n", "路\r\n").case(
        "a/bom",
        "\u{feff}迷 1\n2\n",
        "\u{feff}路\n",
    );
    sandbox.case(
        "a/le",
        utf16("迷 1\r\n2\r\n", u16::to_le_bytes),
        utf16("路\r\n", u16::to_le_bytes),
    );
    sandbox.case(
        "a/be",
        utf16("迷 1\n2", u16::to_be_bytes),
        utf16("路", u16::to_be_bytes),
    );
    sandbox
        .case("a/例 1.v2", "迷 1\n2", "路")
        .write("samples/a/UP.IN", "迷 1\n2")
        .write("samples/a/UP.Out", "路");
    sandbox
        .write("samples/a/._1.in", "what macOS leaves")
        .write("samples/a/notes.txt", "");
    sandbox.write(
        "samples/a/problem.toml",
        utf16("time_limit_ms = 3000\r\n", u16::to_le_bytes),
    );
    sandbox
        .kyopro("test --json")
        .exits(0)
        .verdicts("AC AC AC AC AC AC AC");
}

#[test]
fn an_empty_input_and_an_empty_output_are_a_case() {
    let sandbox = Sandbox::problem(
        "print!(\"{}\", read().replace('\\n', \"newline\"));",
        "",
        "",
    );
    sandbox
        .case("a/2", "x", "")
        .kyopro("test --json")
        .verdicts("AC WA");
}

#[test]
fn an_unknown_encoding_is_named_and_not_guessed() {
    let sandbox = Sandbox::problem(ECHO, b"\x96\xc0\x98H", "迷路");
    sandbox
        .case("a/2", "1", b"1\0\n\0")
        .kyopro("test --json")
        .exits(2)
        .verdicts("IE IE")
        .has("1.in: it is neither UTF-8 nor");
}

#[test]
fn cases_come_in_natural_order() {
    let sandbox = Sandbox::problem(ECHO, "", "");
    for name in ["sample-10", "10", "sample-2", "2"] {
        sandbox.case(&format!("a/{name}"), "", "");
    }
    let records = sandbox.kyopro("test --json").records();
    let names: Vec<_> = records
        .iter()
        .map(|record| record["case"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["1", "2", "10", "sample-2", "sample-10"]);
}

#[test]
fn bad_settings_name_the_file_and_key_and_hurt_only_their_problem() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox.solution("b", ECHO).case("b/1", "1", "1");
    for line in [
        "time_limit = 2",
        "time_limit_ms = \"2\"",
        "memory_limit_mib = 0",
        "tolerance = -1",
        "tolerance = nan",
        "url = ",
    ] {
        let output = sandbox
            .settings(&format!("# mine\n{line}\n"))
            .kyopro("test --json")
            .exits(2)
            .verdicts("IE AC");
        output.has(&format!("samples/a/problem.toml:2: `{}`", line.trim()));
    }
    sandbox.kyopro("test b").exits(0);
}

#[test]
fn a_suffix_shares_the_samples_unless_it_has_its_own() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .solution("a-shared", ECHO)
        .solution("a-own", ECHO)
        .case("a-own/1", "1", "2");
    sandbox
        .kyopro("test a-shared a-own --json")
        .verdicts("AC WA");
}

#[test]
fn binaries_are_found_as_cargo_finds_them() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("folder/main", ECHO)
        .case("folder/1", "1", "1")
        .solution("x", ECHO)
        .case("renamed/1", "1", "1");
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[[bin]]\nname = \"renamed\"\npath = \"src/bin/x.rs\"\n",
    );
    let mut from_below = sandbox.command(KYOPRO, "test --json");
    Output::of(from_below.current_dir(sandbox.root.join("src/bin/folder")))
        .exits(0)
        .verdicts("AC AC")
        .lacks("skipped");
}

#[test]
fn outside_a_workspace_it_explains_itself() {
    Sandbox::empty()
        .kyopro("test")
        .exits(2)
        .has("is not inside a Cargo package")
        .has("samples/<problem>/");
    Sandbox::bare()
        .kyopro("test")
        .exits(2)
        .has("there are no solutions in src/bin");
}

#[test]
fn a_failing_pair_under_other_names_is_judged() {
    let sandbox = Sandbox::problem("println!(\"1.0000001\")", "", "1");
    sandbox.write("samples/a/problem.TOML", "tolerance = 1e-6");
    for (input, output) in [
        ("2.in.txt", "2.out"),
        ("input2.txt", "output2.txt"),
        ("入力例2.txt", "出力例2.txt"),
    ] {
        sandbox
            .write(&format!("samples/a/{input}"), "")
            .write(&format!("samples/a/{output}"), "2");
    }
    sandbox
        .kyopro("test a --json")
        .exits(1)
        .verdicts("AC WA WA WA");
}

#[test]
fn what_may_hide_a_failure_is_named_and_never_exits_0() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    for file in [
        "a/3.out",
        "a/1.ans",
        "a/test2.txt",
        "a/deep/test2_result.txt",
        "a/problem.toml.txt",
        "a2.in",
        "unsolved/case.dat",
    ] {
        let path = format!("samples/{file}");
        sandbox.write(&path, "2").kyopro("test").exits(2).has(&path);
        std::fs::remove_file(sandbox.root.join(path)).unwrap();
    }
    sandbox
        .write("samples/a/test2.txt", "")
        .kyopro("bundle a --judge aoj")
        .exits(2)
        .has("looks like a case");
}

#[test]
fn a_harmless_file_or_a_doubtful_tolerance_is_named_and_fails_nothing() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .write("samples/a/notes.md", "")
        .settings("tolerance = 1e6");
    sandbox
        .kyopro("test")
        .exits(0)
        .has("samples/a/notes.md is not used")
        .has("a tolerance of 1e6");
    sandbox
        .write("data/1.in", "")
        .write("data/1.out", "")
        .write("data/check.cpp", "");
    sandbox
        .kyopro("test a --cases data")
        .exits(0)
        .has("data/check.cpp is not used: it is not the checker");
}

#[test]
fn downloaded_test_data_is_judged_in_the_problems_folder_or_elsewhere() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    for (input, output) in [
        ("in/x.txt", "out/x.txt"),
        ("secret/g/y.in", "secret/g/y.ans"),
        ("01", "01.a"),
    ] {
        sandbox
            .write(&format!("samples/a/{input}"), "1")
            .write(&format!("samples/a/{output}"), "2");
    }
    sandbox
        .write("samples/a/unanswered/z.in", "")
        .kyopro("test a")
        .exits(1)
        .has("1 of 4 cases passed");
    for case in 0..30 {
        sandbox.write(&format!("data/in/{case}.txt"), "1").write(
            &format!("data/out/{case}.txt"),
            if case % 20 == 7 { "2" } else { "1" },
        );
    }
    sandbox
        .kyopro("test a --cases data")
        .exits(1)
        .has("28 of 30")
        .has("failed: a::7, a::27")
        .has("test a --case 7 --cases=data");
    sandbox
        .kyopro("test a --cases src")
        .exits(2)
        .has("no cases in src");
}
