//! The doc examples of itertools and proconio, read from Cargo's copies, as solutions to bundle.

use crate::sandbox::{Sandbox, in_halves};
use std::fs;
use std::path::{Path, PathBuf};

struct Example {
    place: String,
    source: String,
    panics: bool,
}

fn rust_files(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(dir)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| {
            if path.is_dir() {
                rust_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The examples that rustdoc would run.
fn examples_in(file: &Path) -> Vec<Example> {
    let mut examples = vec![];
    let text = fs::read_to_string(file).unwrap();
    let mut docs = text
        .lines()
        .map(str::trim)
        .map(|line| {
            line.strip_prefix("///")
                .or(line.strip_prefix("//!"))
                .map(str::trim)
        })
        .zip(1..);
    while let Some((tags, number)) =
        docs.find_map(|(line, number)| Some((line?.strip_prefix("```")?, number)))
    {
        // A fence that is left open ends with its comment.
        let lines = docs
            .by_ref()
            .map_while(|(line, _)| line)
            .take_while(|line| !line.starts_with("```"));
        let lines: Vec<_> = lines
            .map(|line| {
                line.strip_prefix("# ")
                    .unwrap_or(if line == "#" { "" } else { line })
            })
            .collect();
        // `derive_readable` is refused by name, as another test shows.
        if !["", "rust", "should_panic"].contains(&tags)
            || lines.concat().contains("derive_readable")
        {
            continue;
        }
        // proconio puts the examples of its procedural macros in a block under a `cfg`.
        let lines = match &lines[..] {
            ["#[cfg(feature = \"derive\")]", "{", inside @ .., "}"] => inside,
            whole => whole,
        };
        let (root, rest): (Vec<_>, Vec<_>) = lines
            .iter()
            .copied()
            .partition(|line| line.contains("extern crate") || *line == "#[macro_use]");
        let (root, rest) = (root.join("\n"), rest.join("\n"));
        let source = if rest.contains("fn main") {
            format!("{root}\n{rest}")
        } else {
            format!("{root}\nfn main() {{\n{rest}\n}}")
        };
        examples.push(Example {
            place: format!("{}:{number}", file.display()),
            source,
            panics: tags == "should_panic",
        });
    }
    examples
}

fn examples(sandbox: &Sandbox, package: &str) -> Vec<Example> {
    let metadata = sandbox
        .cargo("metadata --format-version 1")
        .exits(0)
        .records()
        .remove(0);
    let about = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|about| about["name"] == package)
        .unwrap();
    let dir = Path::new(about["manifest_path"].as_str().unwrap()).with_file_name("src");
    rust_files(&dir)
        .iter()
        .flat_map(|file| examples_in(file))
        .collect()
}

/// Bundles at most `share` examples of each crate, chosen by a fixed seed, at both editions.
fn bundle_examples(share: usize) {
    let sandbox = Sandbox::with_crates();
    let mut chosen = vec![];
    for (package, at_least) in [("itertools", 180), ("proconio", 15)] {
        let mut examples = examples(&sandbox, package);
        assert!(
            examples.len() >= at_least,
            "only {} examples in {package}",
            examples.len()
        );
        fastrand::Rng::with_seed(1).shuffle(&mut examples);
        examples.truncate(share);
        println!("{} examples of {package}", examples.len());
        chosen.extend(examples);
    }
    let check = |sandbox: &Sandbox, example: &Example| {
        // The bundle has to print what the example does with the real crates.
        let original = sandbox
            .write("src/bin/a.rs", &example.source)
            .kyopro("run a");
        sandbox.case("a/1", "", &original.stdout);
        let bundles = ["codeforces", "kattis"]
            .map(|judge| sandbox.kyopro(&format!("bundle a --judge {judge}")));
        // One panics only by an overflow check, and a judge builds without those.
        let panics = example.panics && sandbox.kyopro("run a --release").code != Some(0);
        let expected = if panics {
            "RE  bundled a::1: panicked"
        } else {
            "1 sample passed"
        };
        let failed = bundles
            .into_iter()
            .find(|output| !output.stderr.contains(expected));
        failed.map(|output| format!("{}\n{}", example.place, output.stderr))
    };
    let failures = in_halves(&chosen, |half| {
        let sandbox = Sandbox::with_crates();
        half.iter()
            .filter_map(|example| check(&sandbox, example))
            .collect()
    });
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn a_seeded_share_bundles_and_passes() {
    bundle_examples(2);
}

#[test]
#[ignore = "takes several minutes"]
fn all_bundle_and_pass() {
    bundle_examples(usize::MAX);
}
