//! What is judged is what is on disk, however it got there.

use crate::sandbox::{KYOPRO, Output, Sandbox};
use std::fs;
use std::time::Duration;

/// Puts a file in place as `mv` does, with a modification time from long ago.
fn move_in(sandbox: &Sandbox, path: &str, content: &str) {
    sandbox
        .write("draft", content)
        .backdate("draft", Duration::from_secs(86_400));
    fs::rename(sandbox.root.join("draft"), sandbox.root.join(path)).unwrap();
}

fn library(answer: u8) -> String {
    format!("pub fn answer() -> u8 {{ {answer} }}")
}

#[test]
fn a_library_that_is_moved_in_is_built_whatever_else_changed() {
    let sandbox = Sandbox::problem("println!(\"{}\", mine::answer());", "", "1");
    sandbox
        .write("src/lib.rs", library(1))
        .kyopro("test a --json")
        .verdicts("AC");
    move_in(&sandbox, "src/lib.rs", &library(2));
    sandbox
        .edit("src/bin/a.rs", "fn main", "\nfn main")
        .kyopro("test a --json")
        .verdicts("WA");
    // The library is built here, although the solution is not.
    sandbox
        .write("src/lib.rs", library(1))
        .edit("src/bin/a.rs", "fn main", "fn oops")
        .kyopro("test a --json")
        .verdicts("CE");
    move_in(&sandbox, "src/lib.rs", &library(2));
    sandbox
        .edit("src/bin/a.rs", "fn oops", "fn main")
        .kyopro("test a --json")
        .verdicts("WA");
}

#[test]
fn a_swapped_folder_is_built_and_its_files_are_not_touched() {
    let sandbox = Sandbox::problem("println!(include_str!(\"data/answer\"));", "", "1");
    sandbox
        .write("other/answer", "2")
        .write("src/bin/data/answer", "1")
        .kyopro("test a --json")
        .verdicts("AC");
    let path = |path: &str| sandbox.root.join(path);
    fs::remove_dir_all(path("src/bin/data")).unwrap();
    fs::rename(path("other"), path("src/bin/data")).unwrap();
    let times = || {
        ["src/bin/a.rs", "src/bin/data/answer"]
            .map(|file| path(file).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    sandbox.kyopro("test a --json").verdicts("WA");
    assert_eq!(times(), before);
}

#[test]
fn packages_that_share_a_target_folder_each_get_their_own_binary() {
    let target = Sandbox::empty();
    let sandboxes = [("mine", "1"), ("mine", "2"), ("yours", "3")].map(|(package, answer)| {
        let sandbox = Sandbox::problem(&format!("println!(\"{answer}\");"), "", answer);
        sandbox.edit("Cargo.toml", "mine", package);
        sandbox
    });
    let test = |sandbox: &Sandbox| {
        drop(
            Output::of(
                sandbox
                    .command(KYOPRO, "test a")
                    .env("CARGO_TARGET_DIR", &target.root),
            )
            .exits(0),
        )
    };
    sandboxes.iter().chain(&sandboxes).for_each(test);
    std::thread::scope(|scope| {
        for sandbox in &sandboxes[1..] {
            scope.spawn(|| (0..8).for_each(|_| test(sandbox)));
        }
    });
}

#[test]
fn a_rebuild_does_not_change_a_run_that_is_under_way() {
    let wait = "std::fs::write(\"started\", \"\").unwrap(); while !std::path::Path::new(\"go\").exists() { sleep(5) }";
    let sandbox = Sandbox::problem(&format!("{wait} println!(\"old\");"), "", "old");
    for case in 2..40 {
        sandbox.case(&format!("a/{case}"), "", "old");
    }
    let running = sandbox.settings("time_limit_ms = 100000").spawn("test a");
    sandbox.await_file("started");
    sandbox
        .solution("a", "println!(\"new\");")
        .kyopro("test a --case 1")
        .exits(1);
    sandbox.write("go", "");
    running.finish().exits(0).has("39 of 39");
    assert!(
        !sandbox
            .list("target/kyopro")
            .iter()
            .any(|name| name.starts_with(".run-"))
    );
}

#[test]
fn a_path_means_that_file_or_is_an_error() {
    let sandbox = Sandbox::problem("", "", "");
    sandbox.write("draft/a.rs", "fn main() {}");
    sandbox
        .kyopro("test draft/a.rs")
        .exits(2)
        .has("draft/a.rs is not the file of a solution");
    sandbox
        .kyopro("bundle no/such/a.rs --judge aoj")
        .exits(2)
        .has("there is no file no/such/a.rs");
    sandbox
        .kyopro("test draft/../src/bin/a.rs")
        .exits(0)
        .lacks("taking");
    sandbox
        .kyopro("test a.rs")
        .exits(0)
        .has("taking a: its file is src/bin/a.rs");
}

#[test]
fn the_users_release_profile_does_not_turn_checks_on() {
    let sandbox = Sandbox::problem("debug_assert!(false);", "", "");
    sandbox.edit(
        "Cargo.toml",
        "[package]",
        "[profile.release]\ndebug-assertions = true\n[package]",
    );
    sandbox.kyopro("test a").exits(0);
    sandbox.kyopro("test a --release").exits(0);
}

#[test]
fn a_build_script_that_is_moved_in_is_run() {
    let script =
        |answer: u8| format!("fn main() {{ println!(\"cargo:rustc-env=ANSWER={answer}\"); }}");
    let sandbox = Sandbox::problem("println!(env!(\"ANSWER\"));", "", "1");
    sandbox
        .write("build.rs", script(1))
        .kyopro("test a --json")
        .verdicts("AC");
    move_in(&sandbox, "build.rs", &script(2));
    sandbox.kyopro("test a --json").verdicts("WA");
}

#[cfg(unix)]
#[test]
fn a_linked_solution_is_judged_by_where_the_link_leads_now() {
    let sandbox = Sandbox::problem("", "", "");
    sandbox
        .write("drafts/right.rs", "fn main() { println!(\"1\") }")
        .write("drafts/wrong.rs", "fn main() { println!(\"2\") }")
        .case("b/1", "", "1");
    let link = sandbox.root.join("src/bin/b.rs");
    for (draft, verdict) in [
        ("right", "AC"),
        ("right", "AC"),
        ("wrong", "WA"),
        ("right", "AC"),
    ] {
        let _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(format!("../../drafts/{draft}.rs"), &link).unwrap();
        sandbox.kyopro("test b --json").verdicts(verdict);
    }
}

#[test]
fn no_setting_of_the_users_lets_an_overflow_pass() {
    let body = "let n: u8 = line().parse().unwrap(); println!(\"{}\", if n == 255 { n + 1 } else { snippets::add_two(n) });";
    let sandbox = Sandbox::problem(body, "255", "0");
    sandbox
        .case("a/2", "254", "0")
        .write(
            "snippets/Cargo.toml",
            "[package]\nname = \"snippets\"\nedition = \"2024\"",
        )
        .write(
            "snippets/src/lib.rs",
            "#[inline(never)] pub fn add_two(n: u8) -> u8 { n + 2 }",
        );
    let manifest = sandbox.read("Cargo.toml") + "[dependencies]\nsnippets.path = \"snippets\"\n";
    let unchecked =
        |package| format!("[profile.release.package.{package}]\noverflow-checks = false\n");
    sandbox
        .write("Cargo.toml", manifest + &unchecked("mine"))
        .write(".cargo/config.toml", unchecked("'*'"));
    sandbox.kyopro("test --json").verdicts("RE RE");
    sandbox.kyopro("test --json --release").verdicts("AC AC");
    sandbox.write(
        ".cargo/config.toml",
        "build.rustflags = ['-C', 'overflow-checks=off']",
    );
    sandbox
        .kyopro("test")
        .exits(2)
        .has("your rustflags turn overflow-checks off");
    sandbox.write(
        ".cargo/config.toml",
        "build.rustflags = ['-C', 'opt-level=3']",
    );
    sandbox
        .kyopro("test --debug")
        .exits(2)
        .has("your rustflags turn");
    sandbox
        .write(".cargo/config.toml", "include = ['fast.toml']")
        .write(
            ".cargo/fast.toml",
            "build.rustflags = ['-Coverflow-checks=no']",
        );
    sandbox.kyopro("test").exits(2).has("your rustflags turn");
    sandbox.write(
        ".cargo/config.toml",
        "target.wasm32-wasip1.rustflags = ['-Coverflow-checks=no']",
    );
    sandbox.kyopro("test --json").verdicts("RE RE");
}

#[test]
fn solutions_that_do_not_compile_stop_no_other() {
    let sandbox = Sandbox::problem("", "", "");
    for (number, body) in (1..).zip(["oops", "", "oops", "oops", "oops", ""]) {
        sandbox.solution(&format!("a-{number}"), body);
    }
    sandbox
        .kyopro("test --json")
        .verdicts("AC CE AC CE CE CE AC");
}
