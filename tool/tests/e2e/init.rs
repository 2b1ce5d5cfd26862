//! A workspace of one's own, whose `cargo test` runs the installed command.

use crate::sandbox::{ECHO, KYOPRO, Output, Sandbox, repository};
use std::env;
use std::path::Path;

/// Runs `cargo test` as a user does who has installed the command.
fn cargo_test(sandbox: &Sandbox, arguments: &str) -> Output {
    let installed = Path::new(KYOPRO).with_file_name("");
    let path = env::join_paths(
        [installed]
            .into_iter()
            .chain(env::split_paths(env!("PATH"))),
    );
    let mut cargo = sandbox.command(env!("CARGO"), &format!("test {arguments}"));
    Output::of(cargo.env("PATH", path.unwrap()))
}

/// Takes the crates out again, so that no test has to fetch and compile them.
fn drop_crates(sandbox: &Sandbox) {
    let mut manifest: toml::Table = sandbox.read("Cargo.toml").parse().unwrap();
    manifest.remove("dependencies").unwrap();
    sandbox.write("Cargo.toml", manifest.to_string());
}

#[test]
fn cargo_test_judges_every_sample_and_own_test_beside_a_half_written_solution() {
    let sandbox = Sandbox::empty();
    sandbox.kyopro("init").exits(0);
    drop_crates(&sandbox);
    for name in ["echo", "half"] {
        sandbox.kyopro(&format!("new {name}")).exits(0);
    }
    let own_test = "\n#[test]\nfn adds() { assert_eq!(1 + 1, 3) }\n";
    sandbox.solution("echo", ECHO);
    sandbox
        .write(
            "src/bin/echo.rs",
            sandbox.read("src/bin/echo.rs") + own_test,
        )
        .write("src/bin/half.rs", "fn main( {")
        .case("echo/1", "1", "1")
        .case("echo/2", "2", "3")
        .case("half/1", "1", "1");
    cargo_test(&sandbox, "")
        .exits(101)
        .has("1 passed; 3 failed")
        .has("rerun: kyopro test echo --case 2")
        .has("echo::adds")
        .has("CE  half");
    cargo_test(&sandbox, "echo::1")
        .exits(0)
        .has("1 passed; 0 failed");

    let has_command =
        |dir: &std::path::PathBuf| dir.join(Path::new(KYOPRO).file_name().unwrap()).exists();
    let path = env::join_paths(env::split_paths(env!("PATH")).filter(|dir| !has_command(dir)));
    Output::of(
        sandbox
            .command(env!("CARGO"), "test")
            .env("PATH", path.unwrap()),
    )
    .exits(101)
    .has("`kyopro` could not be run");
}

#[test]
fn a_new_workspace_has_atcoders_crates_and_nothing_of_the_tool() {
    let sandbox = Sandbox::empty();
    sandbox.kyopro("init my/contests").exits(0);
    let files = [".cargo", ".gitignore", "Cargo.toml", "target", "tests"];
    assert_eq!(sandbox.list("my/contests"), files);

    let manifest: toml::Table = sandbox.read("my/contests/Cargo.toml").parse().unwrap();
    let judges = std::fs::read_to_string(repository().join("tool/judges.toml")).unwrap();
    let crates = manifest["dependencies"].as_table().unwrap();
    assert_eq!(crates.len(), 3);
    for (name, entry) in crates {
        let version = entry["version"]
            .as_str()
            .unwrap()
            .strip_prefix('=')
            .unwrap();
        assert!(
            judges.contains(&format!("\n{name} = \"{version}\"\n")),
            "{name}"
        );
    }
}

#[test]
fn a_package_gets_only_what_it_lacks_however_often_it_is_asked() {
    let sandbox = Sandbox::problem(ECHO, "1", "2");
    let before = sandbox.read("Cargo.toml") + "[dependencies]\nproconio = \"0.4\"";
    sandbox
        .write("Cargo.toml", &before)
        .write(".gitignore", "/target")
        .write(".cargo/config.toml", "[alias]\r\nt = \"test\"\r\n")
        .write("src/bin/half.rs", "fn main( {")
        .kyopro("init")
        .exits(0);
    let after = sandbox.read("Cargo.toml");
    let added = after.strip_prefix(&before).unwrap();
    assert!(
        added.contains("itertools") && !added.contains("proconio"),
        "{added}"
    );
    assert_eq!(sandbox.read(".gitignore"), "/target");
    assert!(
        sandbox
            .read(".cargo/config.toml")
            .starts_with("[alias]\r\nt = \"test\"\r\n\r\n# Windows")
    );

    sandbox.kyopro("init").exits(0).has("nothing was missing");
    assert_eq!(sandbox.read("Cargo.toml"), after);
    drop_crates(&sandbox);
    cargo_test(&sandbox, "").exits(101).has("WA  a::1");
}

#[test]
fn a_manifest_that_cannot_be_added_to_is_left_as_it_was() {
    let sandbox = Sandbox::bare();
    let manifest = format!("example = []\n{}", sandbox.read("Cargo.toml"));
    sandbox
        .write("Cargo.toml", &manifest)
        .kyopro("init")
        .exits(2)
        .has("[[example]]");
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
    assert!(!sandbox.has("tests"));
}
