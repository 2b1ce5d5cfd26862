//! `kyopro new`, with and without a statement.

use crate::files::utf16;
use crate::sandbox::{KYOPRO, Output, Sandbox};
use std::time::Duration;

const JAPANESE: &str = "B - 二つの和\n実行時間制限: 2.5 sec / メモリ制限: 256 MB\n\n問題文\n\n和と差を出力してください。\n\n\
    入力例 1\n\n2\n3 4\n\n出力例 1\n\n7\n-1\n\n3 と 4 の和は 7 です。\n\n入力例 2\n\n1\n0 0\n\n出力例 2\n\n0\n0\n\n";

const ENGLISH: &str = "Score : 200 points\n\nProblem Statement\n\nPrint the sum and the difference.\n\n\
    Sample Input 1\n\n2\n3 4\n\nSample Output 1\n\n7\n-1\n\nThree and four make seven.\n\nSample Input 2\n\n1\n0 0\n\nSample Output 2\n\n0\n0\n";

fn import(page: impl AsRef<[u8]>) -> (Sandbox, Output) {
    let sandbox = Sandbox::bare();
    let output = sandbox
        .write("page.txt", page)
        .kyopro("new b --statement page.txt");
    (sandbox, output)
}

#[test]
fn a_new_problem_and_all_its_skeletons_work() {
    let sandbox = Sandbox::with_crates();
    let manifest = sandbox.write("tests/samples.rs", "").read("Cargo.toml");
    sandbox
        .kyopro("new 1st")
        .exits(0)
        .has("created src/bin/1st.rs");
    assert_eq!(
        sandbox.read("Cargo.toml"),
        manifest + "\n[[bin]]\nname = \"1st\"\npath = \"src/bin/1st.rs\"\ntest = false\n"
    );
    sandbox
        .case("1st/1", "2\n3 4", "7")
        .kyopro("new 1st --with gen,brute,checker")
        .exits(0)
        .has("kept src/bin/1st.rs");
    sandbox.kyopro("test 1st").exits(0);
    sandbox
        .kyopro("stress 1st --runs 20")
        .exits(0)
        .lacks("warning");
    sandbox
        .case("1st/1", "2\n3 4", "8")
        .kyopro("test 1st")
        .exits(1)
        .has("the checker rejects");

    sandbox.kyopro("new guess --with interactor").exits(0);
    let search = "let mut x = 0; loop { println!(\"? {x}\"); if line() == \"=\" { break } x += 1 } println!(\"! {x}\");";
    sandbox
        .solution("guess", search)
        .write("samples/guess/1.in", "9")
        .write("samples/guess/2.in", "999");
    sandbox.kyopro("test guess --json").verdicts("AC WA");
}

#[test]
fn a_package_of_ones_own_gets_a_package_for_helpers() {
    let sandbox = Sandbox::bare();
    sandbox
        .kyopro("new a --with checker")
        .exits(0)
        .has("created tests/support/Cargo.toml")
        .has("`kyopro init` adds");
    sandbox
        .solution("a", "println!(\"1\");")
        .case("a/1", "", "2")
        .kyopro("test")
        .exits(1)
        .has("the checker rejects");
}

#[test]
fn the_users_template_and_manifest_style_are_kept() {
    let sandbox = Sandbox::bare();
    let manifest = "\u{feff}# mine\r\n[package]\r\nname   = 'mine' # aligned";
    sandbox
        .write("Cargo.toml", manifest)
        .write("templates/solution.rs", "\u{feff}fn main() {} // mine\r\n")
        .kyopro("new a")
        .exits(0);
    assert_eq!(sandbox.read("src/bin/a.rs"), "fn main() {} // mine\n");
    let entry = "\r\n\r\n[[bin]]\r\nname = \"a\"\r\npath = \"src/bin/a.rs\"\r\n";
    assert_eq!(sandbox.read("Cargo.toml"), format!("{manifest}{entry}"));
}

#[test]
fn a_second_solution_shares_the_samples() {
    let sandbox = Sandbox::problem("", "", "");
    sandbox
        .kyopro("new a-fast --with gen")
        .exits(0)
        .has("a-gen.rs");
    assert_eq!(sandbox.list("samples"), [".keep", "a"]);
}

#[test]
fn a_bad_name_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::problem("", "", "");
    for name in ["../up", "\x1b[2J", "A"] {
        Output::of(sandbox.command(KYOPRO, "new --").arg(name))
            .exits(2)
            .has("cannot name a problem")
            .lacks("\x1b");
    }
    assert_eq!(
        (sandbox.list("src/bin").len(), sandbox.list("samples").len()),
        (1, 2)
    );
}

#[test]
fn a_page_gives_its_samples_however_it_was_saved() {
    let both = format!("{JAPANESE}{ENGLISH}").replace('\n', "\r\n");
    for page in [
        utf16(&both, u16::to_le_bytes),
        format!("\u{feff}{both}").into(),
    ] {
        let (sandbox, output) = import(&page);
        output.exits(0).has("found 2 samples").lacks("check ");
        let files = ["1.in", "1.out", "2.in", "2.out"]
            .map(|file| sandbox.read(&format!("samples/b/{file}")));
        assert_eq!(files, ["2\n3 4\n", "7\n-1\n", "1\n0 0\n", "0\n0\n"]);
        assert_eq!(sandbox.list("samples/b").len(), 5);
    }
}

#[test]
fn limits_are_read_in_either_language_or_left_at_their_defaults() {
    for (page, limits) in [
        (
            JAPANESE.to_owned(),
            "url = \"https://atcoder.jp/\"\ntime_limit_ms = 2500\nmemory_limit_mib = 256\n",
        ),
        (
            format!("Time Limit: 3 sec / Memory Limit: 1024 MiB\n{ENGLISH}"),
            "url = \"https://atcoder.jp/\"\ntime_limit_ms = 3000\nmemory_limit_mib = 1024\n",
        ),
        (ENGLISH.to_owned(), ""),
    ] {
        let sandbox = Sandbox::bare();
        sandbox
            .write("page.txt", page)
            .kyopro_on("new b --statement -", "page.txt")
            .exits(0);
        assert_eq!(
            sandbox
                .read("samples/b/problem.toml")
                .split_once('\n')
                .unwrap()
                .1,
            limits
        );
    }
}

#[test]
fn samples_that_do_not_pair_up_write_nothing() {
    let (sandbox, output) = import(JAPANESE.replace("出力例 2", ""));
    output
        .exits(2)
        .has("sample input 2 has no sample output 2")
        .has("nothing was written");
    assert_eq!(sandbox.list(""), ["Cargo.toml", "page.txt", "samples"]);
    assert_eq!(sandbox.list("samples"), [".keep"]);
}

#[test]
fn a_sample_whose_end_is_in_doubt_is_named_and_not_judged() {
    let (sandbox, result) = import(ENGLISH.replace("Three and four make seven.", "Diagram"));
    result
        .exits(0)
        .has("sample 1 is not judged, since `Diagram`")
        .has("samples/b/unanswered/1.out");
    sandbox
        .solution("b", "println!(\"0 0\");")
        .kyopro("test b --json")
        .verdicts("AC");
}

#[test]
fn nothing_of_another_problem_is_added() {
    let (sandbox, _) = import(format!("Constraints\n1≤N≤9\nInput\n{ENGLISH}"));
    let files = sandbox.list("samples/b");
    let other = format!("{JAPANESE}入力例 3\n\n5\n\n出力例 3\n\n5\n").replace("3 4", "5 6");
    for (page, stored) in [
        (other.as_str(), "its sample 1"),
        ("1≤M≤5", "samples/b/constraints.txt"),
    ] {
        sandbox
            .write("other", page)
            .kyopro("new b --statement other --with gen")
            .exits(2)
            .has(&format!(
                "nothing was added to b: the text contradicts {stored}"
            ));
        assert_eq!(sandbox.list("samples/b"), files);
        assert!(!sandbox.has("tests") && !sandbox.read("samples/b/problem.toml").contains("2500"));
    }
}

#[cfg(unix)]
#[test]
fn the_clipboard_gives_a_page_or_the_constraints_of_the_solution_saved_last() {
    let sandbox = Sandbox::bare();
    let path = sandbox.path_with_clipboard();
    sandbox.script("bin/pbpaste", "cat clipboard");
    let paste = |arguments: &str, text: &str| {
        Output::of(
            sandbox
                .write("clipboard", text)
                .command(KYOPRO, arguments)
                .env("PATH", &path),
        )
    };
    paste("new a --paste", ENGLISH)
        .exits(0)
        .has("found 2 samples");
    sandbox.solution("a", "");
    paste("new --paste", "1≤N≤9")
        .exits(0)
        .has("found only constraints");
    assert_eq!(sandbox.read("samples/a/constraints.txt"), "1≤N≤9\n");
    paste("new b --paste", "a password")
        .exits(2)
        .lacks("password");
    assert!(!sandbox.has("src/bin/b.rs"));
}

#[test]
fn a_template_that_nobody_edited_is_not_the_solution_saved_last() {
    let sandbox = Sandbox::bare();
    sandbox.solution("abc424_f", "println!(\"solved\");");
    sandbox.backdate("src/bin/abc424_f.rs", Duration::from_secs(60));
    sandbox.kyopro("new abc424_g").exits(0);
    sandbox.kyopro("run").exits(0).has("solved");
    sandbox
        .kyopro("new f --with gen")
        .exits(0)
        .has("abc424_f-gen.rs");
    assert_eq!(sandbox.list("src/bin"), ["abc424_f.rs", "abc424_g.rs"]);
}

#[test]
fn a_brute_force_skeleton_compiles_whatever_the_solution_defines() {
    let sandbox = Sandbox::with_crates();
    let own_macro = "macro_rules! input { ($name:ident) => { let $name = 1; } }\nfn main() { input!(n); println!(\"{n}\"); }";
    let nested = "use proconio::{derive_readable, input};\n#[derive_readable] struct Point { x: u8 }\n#[derive_readable] struct Edge { from: Point }\nfn main() { input! { edge: Edge } println!(\"{}\", edge.from.x); }";
    for (name, source) in [("own", own_macro), ("nested", nested)] {
        sandbox
            .write(&format!("src/bin/{name}.rs"), source)
            .write("input", "1");
        sandbox.kyopro(&format!("new {name} --with brute")).exits(0);
        sandbox.edit(
            &format!("tests/support/src/bin/{name}-brute.rs"),
            "todo!()",
            "println!(\"1\");",
        );
        sandbox
            .kyopro(&format!("add {name} --input input"))
            .exits(0)
            .has(&format!("with the answer of {name}-brute"));
    }
}

#[test]
fn a_checker_is_suggested_and_its_skeleton_reads_tokens() {
    let sandbox = Sandbox::with_crates();
    sandbox
        .solution(
            "a",
            "proconio::input! { n: u32 } println!(\"{} {}\", n / 2, n - n / 2);",
        )
        .helper(
            "a-brute",
            "println!(\"1 {}\", line().parse::<u32>().unwrap() - 1);",
        )
        .case("a/1", "2", "1 1")
        .write("samples/a/constraints.txt", "2 <= n <= 100");
    sandbox
        .kyopro("stress a --seed 1")
        .exits(1)
        .has("new a --with checker");
    sandbox.kyopro("new a --with checker").exits(0);
    let checker = "tests/support/src/bin/a-checker.rs";
    let check = "input! { from &mut input, n: u32 } input! { from &mut actual, x: u32, y: u32 }
        if x + y == n { return Ok(()); }\n//";
    sandbox.edit(checker, "// input!", check);
    sandbox.kyopro("stress a --runs 20").exits(0);
    sandbox
        .solution("a", "println!(\"one\");")
        .kyopro("test a --case 1 --json")
        .verdicts("WA");
}

#[test]
fn importing_again_overwrites_nothing() {
    let (sandbox, _) = import(JAPANESE);
    let edited = [
        ("src/bin/b.rs", "my work"),
        ("samples/b/1.out", "my answer"),
        (
            "samples/b/problem.toml",
            "time_limit_ms = 9\nmemory_limit_mib = 9\n",
        ),
    ];
    for (path, content) in edited {
        sandbox.write(path, content);
    }
    let manifest = sandbox.read("Cargo.toml");
    sandbox
        .kyopro("new b --statement page.txt")
        .exits(2)
        .has("contradicts its sample 1");
    assert_eq!(
        edited.map(|(path, _)| sandbox.read(path)),
        edited.map(|(_, content)| content)
    );
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
}

/// The names of the manifest's binaries, sorted.
fn listed_binaries(sandbox: &Sandbox) -> Vec<String> {
    let manifest: toml::Table = sandbox.read("Cargo.toml").parse().unwrap();
    let entries = manifest["bin"].as_array().unwrap().iter();
    let mut names =
        Vec::from_iter(entries.map(|bin| format!("{}.rs", bin["name"].as_str().unwrap())));
    names.sort();
    names
}

#[test]
fn imports_at_once_each_get_their_entry() {
    let sandbox = Sandbox::bare();
    let running = Vec::from_iter((0..20).map(|number| sandbox.spawn(&format!("new p{number}"))));
    for import in running {
        import.finish().exits(0);
    }
    assert_eq!(listed_binaries(&sandbox).len(), 20);
    assert_eq!(listed_binaries(&sandbox), sandbox.list("src/bin"));
}

#[test]
fn an_import_that_is_killed_halfway_is_finished_by_the_next() {
    let sandbox = Sandbox::bare();
    let sample = |n| format!("Sample Input {n}\n{n}\nSample Output {n}\n{n}\n");
    sandbox.write("page", String::from_iter((1..=3000).map(sample)));
    let import = sandbox.spawn("new a --statement page");
    sandbox.await_file("samples/a/1.in");
    drop(import);
    assert!(
        !sandbox.has("samples/a/3000.in"),
        "it was not killed halfway"
    );
    assert_eq!(listed_binaries(&sandbox), ["a.rs"]);

    sandbox.kyopro("new a --statement page").exits(0);
    assert_eq!(listed_binaries(&sandbox), ["a.rs"]);
    for n in 1..=3000 {
        let halves = ["in", "out"].map(|half| sandbox.read(&format!("samples/a/{n}.{half}")));
        assert_eq!(halves.concat(), format!("{n}\n{n}\n"));
    }
}

#[test]
fn an_import_that_fails_part_way_leaves_nothing() {
    let sandbox = Sandbox::bare();
    let manifest = sandbox.read("Cargo.toml");
    sandbox
        .write("page", "Sample Input 1\n1\nSample Output 1\n1\n")
        .write("tests", "A file, where the helpers' folder would go.");
    sandbox.kyopro("new a --statement page --with gen").exits(2);
    assert!(!sandbox.has("src") && !sandbox.has("samples/a"));
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
}

#[test]
fn the_manifest_is_appended_to_so_that_no_edit_is_overwritten() {
    let sandbox = Sandbox::bare();
    // An editor that has the file open writes to the same one afterwards.
    let mut editor = std::fs::File::options()
        .append(true)
        .open(sandbox.root.join("Cargo.toml"))
        .unwrap();
    sandbox.kyopro("new a").exits(0);
    std::io::Write::write_all(&mut editor, b"# mine\n").unwrap();
    assert!(sandbox.read("Cargo.toml").ends_with("a.rs\"\n# mine\n"));
}

#[test]
fn settings_in_utf16_are_saved_as_utf8_and_added_to() {
    let sandbox = Sandbox::bare();
    sandbox
        .write(
            "samples/b/problem.toml",
            utf16("# 私の\r\n", u16::to_le_bytes),
        )
        .write("page", JAPANESE);
    sandbox.kyopro("new b --statement page").exits(0);
    assert_eq!(
        sandbox.read("samples/b/problem.toml"),
        "# 私の\r\nurl = \"https://atcoder.jp/\"\r\ntime_limit_ms = 2500\r\nmemory_limit_mib = 256\r\n"
    );
}
