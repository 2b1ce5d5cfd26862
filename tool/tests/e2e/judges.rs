//! What `bundle` approves compiles on the judge, means the same there, and tells no more than it must.

use crate::same_program::{same, workspace};
use crate::sandbox::{KYOPRO, Output, Sandbox};

/// Bundles where rustup has none of the judges' compilers.
fn bundle(sandbox: &Sandbox, judge: &str) -> Output {
    let mut command = sandbox.command(KYOPRO, &format!("bundle a --judge {judge}"));
    #[cfg(unix)]
    {
        if !sandbox.has("bin/rustup") {
            sandbox.script("bin/rustup", "exit 0");
        }
        command.env(
            "PATH",
            format!("{}:{}", sandbox.root.join("bin").display(), env!("PATH")),
        );
    }
    Output::of(&mut command)
}

#[track_caller]
fn refused(sandbox: &Sandbox, judge: &str, status: i32, reason: &str) {
    assert_eq!(bundle(sandbox, judge).exits(status).has(reason).stdout, "");
}

#[test]
fn a_wrong_sample_stops_the_bundle() {
    refused(
        &Sandbox::problem("println!(\"1\");", "", "2"),
        "atcoder",
        1,
        "WA  bundled a::1",
    );
}

#[test]
fn what_the_judges_compiler_or_edition_lacks_is_named() {
    let sandbox = Sandbox::problem("", "", "");
    for (judge, body, reason) in [
        (
            "cses",
            "let _: [Vec<u8>; 2] = [const { Vec::new() }; 2];",
            "an inline `const` block needs Rust 1.79",
        ),
        ("cses", "black_box(size_of::<u8>());", "size_of"),
        (
            "aoj",
            "black_box(usize::try_from(1i32).ok());",
            "(edition 2018) does not compile",
        ),
        (
            "aoj",
            "black_box([1].into_iter().count());",
            "src/bin/a.rs:3 was written for edition 2024, and may do something else at edition 2018",
        ),
    ] {
        refused(sandbox.solution("a", body), judge, 1, reason);
    }
}

#[test]
fn a_std_item_newer_than_the_judges_compiler_is_named() {
    let sandbox = Sandbox::problem("println!(\"{}\", 9u64.isqrt());", "", "3");
    if sandbox.cargo("clippy --version").code == Some(0) {
        refused(&sandbox, "aoj", 1, "with rustc 1.79");
        bundle(&sandbox, "kattis")
            .exits(0)
            .has("clippy found no")
            .has("rustup toolchain install 1.85");
    }
    #[cfg(unix)]
    {
        // A compiler that Cargo is told of, with no clippy beside it.
        sandbox
            .script(
                "bin/my-rustc",
                "echo \"$@\" >> rustc.log; exec rustc \"$@\"",
            )
            .write(".cargo/config.toml", "[build]\nrustc = \"bin/my-rustc\"\n");
        bundle(&sandbox, "aoj")
            .exits(0)
            .has("clippy is not installed");
        assert!(sandbox.read("rustc.log").contains("main.rs"));
    }
}

#[cfg(unix)]
#[test]
fn the_judges_own_compiler_has_the_last_word_where_rustup_has_it() {
    let sandbox = Sandbox::problem("", "", "");
    let answers =
        "case $1 in toolchain) echo 1.75.0-x86_64 ;; which) echo \"$PWD/bin/old\" ;; esac";
    sandbox
        .script("bin/rustup", answers)
        .script("bin/old", "exec rustc --cfg=old \"$@\"");
    bundle(&sandbox, "cses")
        .exits(0)
        .has("and with the judge's 1.75");
    sandbox.solution(
        "a",
        "#[cfg(any(old, test))] let _: u8 = compile_error!(\"too old\");",
    );
    refused(&sandbox, "cses", 1, "too old");
}

#[cfg(unix)]
#[test]
fn another_systems_calls_are_refused_unless_a_cfg_guards_them() {
    let call = "use std::os::{fd::AsRawFd}; println!(\"{}\", std::io::stdin().as_raw_fd());";
    let library = format!("pub fn f() {{ {call} }}");
    let sandbox = workspace([2024, 2024], &library, "", "lib::f();");
    refused(
        &sandbox,
        "codeforces",
        1,
        "runs Windows on x86-64, which has no `std::os::fd`",
    );
    bundle(&sandbox, "atcoder").exits(0);

    let other = "struct W; impl W { fn show(&self) { println!(\"for Windows\") } } #[cfg(windows)] pub fn f() { W.show() }";
    sandbox.write("lib/src/lib.rs", format!("#[cfg(unix)] {library} {other}"));
    bundle(&sandbox, "codeforces").exits(0).has("for Windows");
    bundle(&sandbox, "atcoder").exits(0).lacks("for Windows");
}

#[test]
fn a_crate_that_the_judge_has_only_indirectly_is_not_named() {
    let sandbox = Sandbox::with_crates();
    sandbox
        .edit(
            "Cargo.toml",
            "[dependencies]\n",
            "[dependencies]\nproconio-derive = \"0.2\"\n",
        )
        .write(
            "src/bin/a.rs",
            "use proconio_derive::fastout;\n#[fastout]\nfn main() { println!(\"1\"); }",
        )
        .case("a/1", "", "1");
    assert!(
        !bundle(&sandbox, "atcoder")
            .exits(0)
            .stdout
            .contains("proconio_derive")
    );
}

#[test]
fn what_is_chosen_at_compile_time_comes_out_as_it_was_tested() {
    let library = r#"
        #[cfg_attr(feature = "fast", path = "fast.rs")] #[cfg_attr(test, path = "slow.rs")] mod way;
        macro_rules! show { ($($t:tt)*) => { stringify!($($t)*) } }
        pub fn f() -> String {
            dbg!(1); format!("{} {} {} {}", way::N, cfg!(feature = "build"), stringify!(crate::a + [b ,c]), show!(x+y - { z }))
        }"#;
    let sandbox = workspace([2024, 2024], library, "", "println!(\"{}\", lib::f());");
    let tables = "features = [\"fast\"] }\n[build-dependencies]\nlib = { path = \"lib\", features = [\"build\"] }";
    sandbox
        .edit("Cargo.toml", "\"lib\" }", &format!("\"lib\", {tables}"))
        .edit(
            "lib/Cargo.toml",
            "[package]",
            "[features]\nfast = []\nbuild = []\n[package]",
        )
        .write("build.rs", "fn main() {}")
        .write("lib/src/fast.rs", "pub const N: u8 = 1;")
        .write("lib/src/way.rs", "pub const N: u8 = 2;");
    bundle(&sandbox, "atcoder")
        .exits(0)
        .has("`dbg!` is left at lib/src/lib.rs:5")
        .has("(`fast`) are on");
    same(sandbox.edit("lib/src/lib.rs", "dbg!(1);", ""), "atcoder");
}

#[test]
fn what_a_bundle_would_fill_in_otherwise_is_refused_by_name() {
    let sandbox = workspace([2024, 2024], "", "", "println!(\"{}\", lib::f());");
    for (value, name) in [
        ("module_path!()", "`module_path!`"),
        ("std::any::type_name::<u8>()", "`type_name`"),
        (
            "option_env!(\"CARGO_PKG_NAME\").unwrap_or(\"\")",
            "`option_env!`",
        ),
        ("env!(\"PATH\")", "`env!`"),
    ] {
        sandbox.write(
            "lib/src/lib.rs",
            format!("pub fn f() -> &'static str {{ {value} }}"),
        );
        refused(&sandbox, "atcoder", 2, name);
    }
    sandbox.write(
        "lib/src/lib.rs",
        "pub fn f() -> u8 { eprintln!(\"{}\", line!()); 1 } pub fn g() -> u32 { line!() }",
    );
    bundle(&sandbox, "atcoder").exits(0);
}

#[test]
fn dead_and_private_text_stays_out() {
    let items = "#[cfg(not(ONLINE_JUDGE))] #[path = \"../notes.rs\"] mod notes; #[path = \"../off.rs\"] mod off;";
    let library = "pub struct T; impl T { pub fn len(&self) -> &str { \"secret method\" } }
        pub fn f() -> T { #[cfg(debug_assertions)] eprintln!(\"secret print\"); T }";
    let sandbox = workspace([2024, 2024], library, items, "lib::f(); \"\".len();");
    sandbox
        .write("src/notes.rs", "// secret notes")
        .write("src/off.rs", "#![cfg(test)]\n// secret tests")
        .edit(
            "lib/Cargo.toml",
            "[package]",
            "[package]\nauthors = [\"secret@example.com\"]",
        );
    let git = |arguments: &str| {
        Output::of(&mut sandbox.command("git", &format!("-C lib {arguments}"))).exits(0)
    };
    git("init");
    git("add .");
    git(
        "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --message=first",
    );
    let url = format!("file:///{}", sandbox.root.join("lib").display())
        .replace('\\', "/")
        .replace("////", "///");
    sandbox.edit("Cargo.toml", "path = \"lib\"", &format!("git = {url:?}"));
    let mut command = sandbox.command(KYOPRO, "bundle a --judge codeforces");
    Output::of(command.env("CARGO_HOME", sandbox.tmp.join("cargo")))
        .exits(0)
        .has("with lib inlined")
        .lacks("secret");
}

#[test]
fn a_library_keeps_its_prelude_at_edition_2018() {
    let library = "pub fn f() -> Vec<u8> { Vec::from_iter(u8::try_from(7i32)) }";
    same(
        &workspace([2021, 2021], library, "", "println!(\"{:?}\", lib::f());"),
        "aoj",
    );
}
