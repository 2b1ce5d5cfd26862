//! A cargo-compete package, used in place.

use crate::sandbox::{KYOPRO, Output, Sandbox};
use std::process::Command;

const MANIFEST: &str = r#"
[package]
name = "abc400"
edition = "2021"

[package.metadata.cargo-compete.bin]
abc400-a = { alias = "a", problem = "https://atcoder.jp/contests/abc400/tasks/abc400_a" }
abc400-b = { alias = "b", problem = "https://atcoder.jp/contests/abc400/tasks/abc400_b" }
abc400-c = { alias = "c", problem = "https://atcoder.jp/contests/abc400/tasks/abc400_c" }

[[bin]]
name = "abc400-a"
path = "src/bin/a.rs"

[[bin]]
name = "abc400-b"
path = "src/bin/b.rs"

[[bin]]
name = "abc400-c"
path = "src/bin/c.rs"

[dependencies]
proconio = "=0.5.0"
"#;

fn suite(alias: &str, rest: &str) -> String {
    format!(
        "---\ntype: Batch\n{rest}\nextend:\n  - type: Text\n    path: \"./{alias}\"\n    in: /in/*.txt\n    out: /out/*.txt\n"
    )
}

/// `a` doubles, and is wrong from 5 on. `b` divides by 3. `c` has no cases, and does not compile.
fn contest() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write(
            "compete.toml",
            "test-suite = \"{{ manifest_dir }}/testcases/{{ bin_alias | kebabcase }}.yml\"\n",
        )
        .write("abc400/Cargo.toml", MANIFEST);
    sandbox.write(
        "abc400/src/bin/a.rs",
        "fn main() {\n    proconio::input! { n: u32 }\n    println!(\"{}\", n.min(4) * 2);\n}\n",
    );
    sandbox.write(
        "abc400/src/bin/b.rs",
        "fn main() { proconio::input! { n: f64 } println!(\"{}\", n / 3.0); while n == 0.0 {} }",
    );
    sandbox.write("abc400/src/bin/c.rs", "nonsense");
    sandbox.write("abc400/testcases/a.yml", suite("a", "timelimit: 2s\nmatch: Lines\ncases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      2\n  - in: 03\n    out: 6"));
    sandbox.write("abc400/testcases/b.yml", suite("b", "timelimit: 100ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-3\ncases:\n  - {name: near, in: '1', out: '0.333'}\n  - {name: far, in: '3000', out: '1000.5'}"));
    sandbox.write(
        "abc400/testcases/c.yml",
        "---\ntype: Interactive\ntimelimit: ~\n",
    );
    sandbox
}

fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(KYOPRO, arguments);
    command.current_dir(sandbox.root.join("abc400"));
    command
}

#[test]
fn every_command_works_in_place() {
    let sandbox = contest();
    let kyopro = |arguments| Output::of(&mut command(&sandbox, arguments));
    kyopro("test c")
        .exits(2)
        .has("skipped abc400-c: interactive");
    assert!(!sandbox.has("abc400/target"));
    for name in ["a", "abc400-a", "src/bin/a.rs"] {
        Output::of(command(&sandbox, "test").arg(name))
            .exits(0)
            .has("abc400-a::sample1")
            .has("2 of 2");
    }
    sandbox
        .write("abc400/testcases/b/in/zero.txt", "0")
        .write("abc400/testcases/b/out/zero.txt", "0");
    kyopro("test b --json").verdicts("AC WA TLE");
    assert_eq!(
        kyopro("bundle a").exits(0).has("for atcoder").stdout,
        sandbox.read("abc400/src/bin/a.rs")
    );

    kyopro("new d").exits(2).has("cargo-compete's");
    kyopro("listen --port 0").exits(2).has("cargo-compete's");
    kyopro("new a --with brute").exits(0);
    sandbox
        .edit(
            "abc400/testcases/a/brute.rs",
            "todo!()",
            "println!(\"{}\", n * 2);",
        )
        .write("abc400/testcases/a/constraints.txt", "1 <= N <= 100");
    kyopro("gen a --max --seed 1").exits(0);
    kyopro("stress a")
        .exits(1)
        .has("testcases/a/in/stress-1.txt");
    assert_eq!(
        ["in", "out"].map(|half| sandbox.read(&format!("abc400/testcases/a/{half}/stress-1.txt"))),
        ["5\n", "10\n"]
    );
    kyopro("new b --with gen").exits(0);
    kyopro("gen b").exits(0);

    let watch = crate::sandbox::Background::of(command(&sandbox, "test a --watch"));
    watch.until("2 of 3");
    sandbox.edit("abc400/testcases/a.yml", "out: 6", "out: 7");
    watch.until("1 of 3");
    assert_eq!(sandbox.read("abc400/Cargo.toml"), MANIFEST);
    assert_eq!(
        sandbox.list("abc400"),
        ["Cargo.lock", "Cargo.toml", "src", "target", "testcases"]
    );
}

#[test]
fn a_suite_that_cannot_be_followed_is_an_error_and_runs_nothing() {
    let sandbox = contest();
    for (rest, cause) in [
        (
            "match:\n  Checker:\n    cmd: touch ran\n    shell: Bash",
            "which is not run",
        ),
        ("timelimit: soon", "`timelimit`"),
        ("cases: 3", "testcases/a.yml"),
    ] {
        sandbox.write("abc400/testcases/a.yml", suite("a", rest));
        Output::of(&mut command(&sandbox, "test a"))
            .exits(2)
            .has(cause);
    }
}

/// A package whose `a` prints its input, and loops on `loop`.
fn echoing(suite: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let body =
        "let text = read(); while text == \"loop\\n\" {} print!(\"{}\", text.replace('$', \"\"));";
    let manifest = "[package]\nname = 'round'\nedition = '2021'\n[package.metadata.cargo-compete.bin]\n\
        a = { problem = 'https://codeforces.com/contest/1400/problem/A' }\n";
    sandbox
        .write("Cargo.toml", manifest)
        .solution("a", body)
        .write("testcases/a.yml", suite);
    sandbox
}

#[test]
fn each_match_means_what_it_does_to_cargo_compete() {
    let cases = "cases:\n  - {in: \"1 2\\n\", out: \"1 2\\n\"}\n  - {in: \"1  2 \\n\", out: \"1 2\\n\"}\n\
        \x20 - {in: \"1\\n2\\n\", out: \"1 2\\n\"}\n  - {in: \"1 2\\n\\n\", out: \"1 2\\n\"}\n  - {in: '1 ', out: '1', match: SplitWhitespace}";
    let sandbox = echoing("");
    for (matching, verdicts) in [
        ("SplitWhitespace", "AC AC AC AC AC"),
        ("{Float: {absolute_error: 0.01}}", "AC AC WA AC AC"),
        ("Lines", "AC WA WA WA AC"),
        ("Exact", "AC WA WA WA AC"),
    ] {
        sandbox.write("testcases/a.yml", format!("match: {matching}\n{cases}"));
        sandbox.kyopro("test a --json").verdicts(verdicts);
    }
    sandbox.solution("a", "print!(\"1 2\")");
    sandbox
        .kyopro("test a --case 1")
        .exits(1)
        .has("only the spaces or line breaks differ");
    sandbox
        .edit("testcases/a.yml", "Exact", "Lines")
        .kyopro("test a --case 1")
        .exits(0);
}

#[test]
fn a_time_limit_is_the_cases_own_or_is_said_to_be_assumed() {
    let sandbox = echoing(
        "timelimit: ~\ncases:\n  - {in: loop, out: ''}\n  - {in: loop, out: '', timelimit: 50ms}\n  - {in: x}",
    );
    sandbox
        .kyopro("test a --case 1")
        .has("2000 ms")
        .has("the time limit is assumed");
    sandbox
        .kyopro("test a --case 2")
        .has("of 50 ms")
        .lacks("assumed");
    sandbox
        .kyopro("test a --case 3")
        .exits(2)
        .has("this case has no `out`; add one in testcases/a.yml");
}

#[test]
fn extend_takes_gitignore_globs_and_nothing_is_saved_outside_the_package() {
    let outside = Sandbox::empty();
    for (name, answer) in [("x", "1"), ("deep/er/y", "2")] {
        outside
            .write(&format!("{name}.q"), "1")
            .write(&format!("{name}.r"), answer);
    }
    let path = toml::Value::from(outside.root.to_str().unwrap());
    let sandbox = echoing(&format!(
        "extend: [{{type: Text, path: {path}, in: '*.q', out: '*.[r]'}}]"
    ));
    sandbox.kyopro("test a --json").exits(1).verdicts("AC WA");

    std::fs::remove_dir_all(outside.root.join("deep")).unwrap();
    sandbox
        .edit("testcases/a.yml", "[r]", "r")
        .write("testcases/a/gen.py", "print('$')")
        .write("testcases/a/brute.py", "print(input())")
        .write(
            "testcases/a/problem.toml",
            "generator = 'gen.py'\nbrute = 'brute.py'",
        );
    sandbox
        .kyopro("stress a")
        .exits(1)
        .has("testcases/a/in/stress-1.txt");
    assert_eq!(outside.list(""), ["x.q", "x.r"]);
    sandbox.kyopro("test a --json").verdicts("AC WA");
}

#[test]
fn the_suite_is_where_the_named_settings_say_from_the_workspaces_root() {
    let sandbox = echoing("");
    let manifest = sandbox.read("Cargo.toml")
        + "[package.metadata.cargo-compete]\nconfig = '../conf/mine.toml'";
    sandbox
        .write("abc400/Cargo.toml", manifest)
        .write("abc400/src/bin/a.rs", sandbox.read("src/bin/a.rs"))
        .write("Cargo.toml", "[workspace]\nmembers = ['abc400']")
        .write(
            "conf/mine.toml",
            "test-suite = './suites/{{ contest }}/{{ bin_alias }}.yml'",
        )
        .write("suites/1400/a.yml", "cases: [{in: 1, out: 2}]");
    Output::of(&mut command(&sandbox, "test a --json")).verdicts("WA");
}

#[test]
fn what_is_not_supported_is_named_and_never_exits_0() {
    let sandbox = echoing("cases: [{in: 1, out: 1}]\nextend: [{type: SystemTestCases}]");
    sandbox
        .kyopro("test a --json")
        .exits(2)
        .verdicts("AC IE")
        .has("SystemTestCases is not supported");
    sandbox.write("testcases/a.yml", "cases: [{in: 1, out: 1}]");
    let example =
        "[package.metadata.cargo-compete.example]\nb = { problem = 'https://judge.example/b' }";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + example);
    for arguments in ["test", "test b"] {
        sandbox
            .kyopro(arguments)
            .exits(2)
            .has("cargo-compete.example`, which is not supported");
    }
}

#[test]
fn an_extend_that_finds_nothing_is_no_pass() {
    let sandbox = echoing(
        "cases: [{in: 1, out: 1}]\nextend: [{type: Text, path: ./hakcs, in: '*.in', out: '*.out'}]",
    );
    sandbox
        .kyopro("test a --json")
        .exits(2)
        .verdicts("AC IE")
        .has("finds no `*.in`");
}
