//! Helpers that are not Cargo binaries. These need Python and a C++ compiler.

use crate::sandbox::{KYOPRO, Output, Sandbox};

/// It is wrong from 5 on.
fn doubling() -> Sandbox {
    Sandbox::problem(
        "println!(\"{}\", line().parse::<u8>().unwrap().min(4) * 2);",
        "1",
        "2",
    )
}

const GENERATOR: &str = "import sys\nprint(int(sys.argv[1]) % 9)\n";
#[cfg(unix)]
const CPP: &str = "#include <cstdio>\n#include \"factor.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * FACTOR); }\n";

#[test]
fn python_helpers_are_found_by_key_or_by_name_and_the_unused_are_named() {
    let sandbox = doubling();
    sandbox.write("samples/a/gen.py", GENERATOR).write(
        "tests/support/src/bin/a-brute.py",
        "print(int(input()) * 2)\n",
    );
    sandbox.write("tests/support/src/bin/a-checker.rb", "");
    sandbox
        .kyopro("stress a")
        .exits(2)
        .has("gen.py is not used")
        .has("a-checker.rb is not used");
    sandbox
        .settings("generator = \"gen.py\"")
        .kyopro("stress a --seed 1")
        .exits(1)
        .has("against a-brute.py")
        .lacks("gen.py is not used");
    assert_eq!(sandbox.read("samples/a/stress-1.out").trim(), "10");
    Output::of(sandbox.command(KYOPRO, "gen a").env("PYTHON", "no-python"))
        .exits(2)
        .has("needs no-python, which is not installed");
}

#[test]
fn a_python_checkers_exception_is_its_own_fault() {
    let sandbox = doubling();
    sandbox
        .settings("checker = \"check.py\"")
        .write("samples/a/beside.py", "");
    for (source, verdict) in [
        ("", "AC"),
        ("raise SystemExit(1)", "WA"),
        ("1 / 0", "IE"),
        ("not python", "IE"),
        ("if", "IE"),
        (
            "import sys; print('  File \"x\" differs', file=sys.stderr); exit(1)",
            "WA",
        ),
        (
            "import sys, beside; assert __name__ == '__main__' and len(sys.argv) == 4",
            "AC",
        ),
        ("raise SystemExit(2)", "IE"),
    ] {
        sandbox
            .write("samples/a/check.py", source)
            .kyopro("test a --json")
            .verdicts(verdict);
    }
    let unstartable = crate::files::utf16("print()", u16::to_le_bytes);
    sandbox
        .write("samples/a/check.py", unstartable)
        .kyopro("test a --json")
        .verdicts("IE");
    sandbox
        .settings("checker = \"gone.py\"")
        .kyopro("test a")
        .exits(2)
        .has("gone.py is missing");
}

#[cfg(unix)]
#[test]
fn a_reference_may_be_cpp_compiled_once_rust_or_an_executable() {
    let sandbox = doubling();
    sandbox
        .write("samples/a/g.py", GENERATOR)
        .settings("generator = \"g.py\"");
    sandbox
        .write("friend.cpp", CPP)
        .write("factor.h", "#define FACTOR 2\n")
        .script("cxx", "echo \"$@\" >> cxx.log; exec g++ \"$@\"");
    let against = |file: &str, compiler: &str| {
        Output::of(
            sandbox
                .command(
                    KYOPRO,
                    &format!("stress a --seed 1 --runs 4 --against {file}"),
                )
                .env("CXX", compiler),
        )
    };
    let compilations = || sandbox.read("cxx.log").matches("friend.cpp").count();
    against("friend.cpp", "./cxx").exits(0);
    sandbox.write("friend.cpp", CPP);
    against("friend.cpp", "./cxx").exits(0);
    assert_eq!(compilations(), 1);
    sandbox.write("factor.h", "#define FACTOR 3\n");
    against("friend.cpp", "./cxx")
        .exits(2)
        .has("itself fails this sample");
    against("friend.cpp", "no-g++")
        .exits(2)
        .has("needs no-g++, which is not installed");
    sandbox.write("bad.cpp", "int main() { oops }");
    against("bad.cpp", "g++")
        .exits(2)
        .has("bad.cpp does not compile")
        .has("oops");

    sandbox.script("twice", "read n; echo $((n * 2))");
    against("twice", "").exits(0).has("against twice");
    sandbox.write("src/lib.rs", "pub const TWO: u8 = 2;");
    sandbox.write("old/a.rs", "fn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap().parse::<u8>().unwrap() * mine::TWO) }");
    against("old/a.rs", "").exits(0).has("against a.rs");
    sandbox.write("src/lib.rs", "pub const TWO: u8 = 3;");
    against("old/a.rs", "")
        .exits(2)
        .has("itself fails this sample");
}

/// As much of testlib's conduct as matters here: its words and its exit statuses.
const LIKE_TESTLIB: &str = r#"
#include <cstdio>
int quit(int code) {
    const char* words[] = {"ok ", "wrong answer ", "wrong output format ", "FAIL ", "points 1", "partially correct (0) "};
    int statuses[] = {0, 1, 2, 3, 7, 0};
    fputs(words[code], stderr);
    return statuses[code];
}
int number(FILE* file) { int n = -1; fscanf(file, "%d", &n); return n; }
int number(const char* path) { return number(fopen(path, "r")); }
"#;

#[test]
fn a_testlib_checkers_word_is_understood() {
    let sandbox = Sandbox::problem("println!(\"{}\", line());", "0", "0");
    let checker = "int main(int, char** v) { return quit(number(v[2])); }";
    sandbox
        .write("samples/a/c.cpp", [LIKE_TESTLIB, checker].concat())
        .settings("checker = 'c.cpp'");
    for code in 1..6 {
        sandbox.case(&format!("a/s{code}"), code.to_string(), "0");
    }
    sandbox
        .kyopro("test a --json")
        .verdicts("AC WA WA IE IE WA");
    sandbox
        .kyopro("test a --case s4")
        .has("scores are not judged");
}

#[test]
fn a_testlib_interactors_log_is_judged_or_the_case_does_not_pass() {
    let sandbox = Sandbox::problem("println!(\"{}\", line());", "5", "5");
    sandbox.case("a/2", "5", "6").write("samples/a/3.in", "5");
    let interactor = r#"int main(int, char** v) {
        printf("%d\n", number(v[1]));
        fflush(stdout);
        fprintf(fopen(v[2], "w"), "%d", number(stdin));
        return quit(0);
    }"#;
    let with_checker = |test: &str| {
        let checker = format!("{LIKE_TESTLIB} int main(int, char** v) {{ return quit({test}); }}");
        sandbox
            .write("samples/a/c.cpp", checker)
            .kyopro("test a --json")
    };
    sandbox
        .write("samples/a/i.cpp", [LIKE_TESTLIB, interactor].concat())
        .settings("checker = 'c.cpp'\ninteractor = 'i.cpp'");
    with_checker("number(v[2]) != number(v[3])").verdicts("AC WA IE");
    with_checker("number(v[2]) != number(v[1])").verdicts("AC AC AC");
    with_checker("number(v[2]) == number(v[1])").verdicts("WA WA WA");
    sandbox
        .settings("interactor = 'i.cpp'")
        .kyopro("test a --json")
        .verdicts("AC IE IE")
        .has("wrote a result for a checker");
}

#[test]
fn a_kattis_validator_is_refused_by_name() {
    let sandbox = doubling();
    for validator in [
        "exit(42)",
        "import sys; open(sys.argv[3] + '/judgemessage.txt', 'w')",
    ] {
        sandbox.write("samples/a/v.py", validator);
        for key in ["checker", "interactor"] {
            sandbox
                .settings(&format!("{key} = 'v.py'"))
                .kyopro("test a")
                .exits(2)
                .has("is a Kattis validator");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_cpp_helper_follows_its_headers_in_any_folder_and_cxx_may_have_flags() {
    let sandbox = doubling();
    let checker =
        |extra: &str| format!("#include \"status.h\"\nint main() {{ return STATUS{extra}; }}");
    sandbox.settings("checker = '../../CF #900 $1/check.cpp'");
    for (extra, status, verdict) in [("", 0, "AC"), ("", 1, "WA"), (" - 1", 1, "AC")] {
        sandbox
            .write("CF #900 $1/check.cpp", checker(extra))
            .write("common #2/status.h", format!("#define STATUS {status}"));
        let mut test = sandbox.command(KYOPRO, "test a --json");
        Output::of(test.env("CXX", "g++ '-Icommon #2'")).verdicts(verdict);
    }
}

#[cfg(unix)]
#[test]
fn a_rust_file_gets_the_configured_compiler_and_any_kind_of_library() {
    let sandbox = doubling();
    sandbox
        .script("my-rustc", "echo \"$@\" >> \"$0.log\"; exec rustc \"$@\"")
        .write(".cargo/config.toml", "build.rustc = './my-rustc'")
        .write(
            "Cargo.toml",
            sandbox.read("Cargo.toml") + "[lib]\ncrate-type = ['rlib']",
        )
        .write("src/lib.rs", "pub const REJECTED: i32 = 1;")
        .write(
            "samples/a/check.rs",
            "fn main() { std::process::exit(mine::REJECTED) }",
        )
        .settings("checker = 'check.rs'");
    sandbox.kyopro("test a --json").verdicts("WA");
    assert!(sandbox.read("my-rustc.log").contains("check.rs"));
}
