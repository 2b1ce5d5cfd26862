//! The README and the manual say only what is so.

use crate::sandbox::{Background, Output, Sandbox, repository};
use std::fs;

/// The fenced blocks of one language in a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

/// A page with the input format of the README's task.
const PAGE: &str = "Time Limit: 2 sec / Memory Limit: 1024 MB\nConstraints\n1≤N,Q≤100\n0≤A_i,x≤100\n1≤k≤N\n\
    Input\nN\nA_1 … A_N\nQ\nquery_1 … query_Q\nThe queries are:\n1 k x\n2 k\n\
    Sample Input 1\n2\n3 4\n2\n1 1 7\n2 1\nSample Output 1\n7\n";

/// Does what the README leaves to its reader.
fn write_the_algorithm(sandbox: &Sandbox) {
    let file = "src/bin/abc283_b.rs";
    assert_eq!(sandbox.read(file), blocks("README.md", "rust")[0]);
    sandbox
        .edit(file, " a: ", " mut a: ")
        .edit(file, "x: i64 }", "x: i64 } a[k - 1] = x;")
        .edit(
            file,
            "{ k: usize }",
            "{ k: usize } println!(\"{}\", a[k - 1]);",
        );
}

#[test]
fn the_readmes_commands_work_in_order() {
    let sandbox = Sandbox::tested_checkout();
    let path = sandbox.path_with_clipboard();
    sandbox
        .script("bin/pbpaste", "cat clipboard")
        .write("clipboard", PAGE);
    let script = blocks("README.md", "sh").concat();
    assert!(script.lines().count() > 8, "{script}");
    for line in script
        .lines()
        .map(|line| line.split(" #").next().unwrap().trim())
    {
        // These would start this very test, or build the tool once more. The scripts run them.
        if let Some((_, script)) = [
            ("cargo test --workspace", ".ci/run"),
            ("cargo install", "scripts/install"),
        ]
        .iter()
        .find(|(start, _)| line.starts_with(start))
        {
            let runs_it = |own: &str| own.trim().trim_start_matches("build ") == line;
            assert!(
                sandbox.read(script).lines().any(runs_it),
                "{script} does not run `{line}`"
            );
            continue;
        }
        // The rest runs in the checkout, which has its crates built.
        if let Some(folder) = line.strip_prefix("cd ") {
            assert!(sandbox.has(&format!("{folder}/Cargo.toml")));
            continue;
        }
        let line = line.replace("kyopro listen", "kyopro listen --port 0");
        let mut command = sandbox.command("sh", "-c");
        command.arg(format!("exec {line}")).env("PATH", &path);
        match [("listen", "listening on"), ("--watch", "watching")]
            .iter()
            .find(|(word, _)| line.contains(word))
        {
            Some((_, ready)) => drop(Background::of(command).until(ready)),
            None => drop(Output::of(&mut command).exits(0)),
        }
        if line.ends_with("--paste") {
            write_the_algorithm(&sandbox);
        }
    }
    assert!(sandbox.read("clipboard").contains("mod _proconio"));
}

#[test]
fn the_transcripts_are_what_the_tool_prints() {
    let sandbox = Sandbox::checkout();
    sandbox.solution("maze", "println!(\"5\");");
    let best = "proconio::input! { n: usize, a: [i64; n] } println!(\"{}\", a.into_iter().fold(START, i64::max));";
    sandbox
        .solution("best", &best.replace("START", "0"))
        .helper("best-brute", &best.replace("START", "i64::MIN"));
    sandbox.kyopro("new best --with brute").exits(0);
    sandbox.case("best/1", "3\n-1 5 2", "5").write(
        "samples/best/constraints.txt",
        "1 <= N <= 2e5\n|A_i| <= 1e9\n",
    );
    let without_measures = |text: &str| {
        let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
        for at in 1..words.len() {
            if ["ms", "MiB"].contains(&&*words[at]) {
                words[at - 1].clear();
            }
        }
        words
    };
    let transcripts = [
        blocks("README.md", "console"),
        blocks("docs/commands.md", "console"),
    ]
    .concat();
    assert_eq!(transcripts.len(), 2);
    for transcript in transcripts {
        let (command, shown) = transcript
            .strip_prefix("$ kyopro ")
            .unwrap()
            .split_once('\n')
            .unwrap();
        let printed = sandbox.spawn(command).finish().exits(1).stdout;
        let printed = String::from_iter(
            printed
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("building")),
        );
        assert_eq!(
            without_measures(&printed),
            without_measures(shown),
            "{printed}"
        );
    }
}

#[test]
fn every_toml_block_is_a_valid_problem_toml() {
    let sandbox = Sandbox::problem("println!(\"1.0000001\")", "", "1");
    sandbox.kyopro("test").exits(1); // So each block's tolerance is seen to apply.
    let settings = blocks("docs/commands.md", "toml");
    assert!(!settings.is_empty());
    for text in settings {
        sandbox.settings(&text).kyopro("test").exits(0);
    }
}

#[test]
fn every_line_that_the_manual_offers_to_type_is_understood() {
    let sandbox = Sandbox::bare();
    let reading = "proconio::input! { n: usize, k: usize, a: [i64; n], p: [usize; n], s: Chars, uv: [(usize, usize); n - 1] }
        for _ in 0..n { proconio::input! { t: u8 } match t { 1 => { proconio::input! { x: usize } } _ => { proconio::input! { y: usize } } } }";
    let lines = &blocks("docs/constraints.md", "text")[1];
    let rules = sandbox
        .solution(
            "a",
            &format!("proconio::input! {{ tests: usize }} for _ in 0..tests {{ {reading} }}"),
        )
        .write("samples/a/constraints.txt", lines)
        .kyopro("gen a --rules")
        .exits(0)
        .lacks("→");
    let stated = rules.stdout.lines().filter(|line| !line.contains("//"));
    assert_eq!(stated.count(), lines.lines().count());
}

#[test]
fn the_manual_has_every_command_and_flag() {
    let (sandbox, manual) = (
        Sandbox::empty(),
        fs::read_to_string(repository().join("docs/commands.md")).unwrap(),
    );
    let help = sandbox.kyopro("--help").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|command| *command != "help")
        .collect();
    assert!(commands.contains(&"stress"), "{help}");
    for command in commands {
        let section = manual
            .split("\n## ")
            .find(|section| section.lines().next() == Some(command))
            .expect(command);
        let words: Vec<_> = section
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .collect();
        let help = sandbox.kyopro(&format!("{command} --help")).exits(0).stdout;
        let flags = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'));
        for flag in flags.filter_map(|line| {
            line.split_whitespace()
                .find(|word| word.starts_with("--") && *word != "--help")
        }) {
            assert!(words.contains(&flag), "{command} {flag}");
        }
    }
}
