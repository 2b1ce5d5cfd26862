//! The README and the manual say only what is so.

use crate::sandbox::{Background, KYOPRO, Output, Sandbox, repository};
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

#[test]
fn the_readmes_commands_work_in_order() {
    let sandbox = Sandbox::checkout();
    let path = sandbox.path_with_clipboard();
    let page = "Time Limit: 2 sec / Memory Limit: 1024 MB\nConstraints\n1≤N≤100\n1≤A_i≤100\nInput\nSample Input 1\n2\n3 4\nSample Output 1\n7\n";
    sandbox
        .script("bin/pbpaste", "cat clipboard")
        .write("clipboard", page);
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
        let line = line
            .replace("cargo kyopro", "kyopro")
            .replace("kyopro listen", "kyopro listen --port 0");
        let mut command = sandbox.command("sh", "-c");
        command.arg(format!("exec {line}")).env("PATH", &path);
        match [("listen", "listening on"), ("--watch", "watching")]
            .iter()
            .find(|(word, _)| line.contains(word))
        {
            Some((_, ready)) => drop(Background::of(command).until(ready)),
            None => drop(Output::of(&mut command).exits(0)),
        }
    }
    assert!(sandbox.read("clipboard").contains("mod _proconio"));
}

#[test]
fn the_readmes_transcripts_are_what_the_tool_prints() {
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
    let transcripts = blocks("README.md", "console");
    assert_eq!(transcripts.len(), 2);
    for transcript in transcripts {
        let (command, shown) = transcript
            .strip_prefix("$ cargo kyopro ")
            .unwrap()
            .split_once('\n')
            .unwrap();
        let mut command = sandbox.command(KYOPRO, command);
        command.env("CARGO", env!("CARGO"));
        let printed = Background::of(command).finish().exits(1).stdout;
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
    for page in ["README.md", "docs/commands.md"] {
        let settings = blocks(page, "toml");
        assert!(!settings.is_empty(), "{page} shows no settings");
        for text in settings {
            sandbox.settings(&text).kyopro("test").exits(0);
        }
    }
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
