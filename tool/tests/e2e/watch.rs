//! `kyopro test --watch`.

use crate::sandbox::{ECHO, Sandbox};

#[test]
fn it_judges_again_when_the_solution_or_a_sample_is_saved() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    let watch = sandbox.spawn("test a --watch");
    watch.until("AC  a::1");
    sandbox.solution("a", "nonsense");
    watch.until("CE  a::1");
    // As editors save: into another file, which then takes the place.
    sandbox.write("src/bin/.a.rs.tmp", "fn main() { println!(\"2\") }");
    std::fs::rename(
        sandbox.root.join("src/bin/.a.rs.tmp"),
        sandbox.root.join("src/bin/a.rs"),
    )
    .unwrap();
    watch.until("WA  a::1");
    sandbox.write("samples/a/1.out", "2");
    watch.until("AC  a::1");
}

#[test]
fn with_no_name_it_follows_the_last_save_and_drops_a_pointless_run() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    let watch = sandbox.spawn("test --watch");
    watch.until("watching a");
    sandbox
        .write("samples/b/problem.toml", "time_limit_ms = 1000000")
        .case("b/1", "", "")
        .case("b/2", "x", "");
    sandbox.solution("b", "if read() != \"\" { sleep(1000000) }");
    watch.until("AC  b::1");
    sandbox.solution("a", "println!(\"new\");");
    assert!(!watch.until("got `new`").contains("b::2"));
}

#[test]
fn it_follows_all_that_the_build_read_and_survives_new_folders() {
    let body = "#[path = \"../../far/m.rs\"] mod m; println!(\"{}{}\", m::N, include_str!(\"../../text\"));";
    let sandbox = Sandbox::problem(body, "", "11");
    let watch = sandbox
        .write("far/m.rs", "pub const N: u8 = 1;")
        .write("text", "1")
        .spawn("test a --watch");
    watch.until("watching a");
    sandbox.write("text", "2");
    watch.until("got `12`");
    sandbox.write("far/m.rs", "pub const N: u8 = 3;");
    watch.until("got `32`");
    std::fs::remove_dir_all(sandbox.root.join("src")).unwrap();
    watch.until("a is gone");
    sandbox.solution("a", "println!(\"4\");");
    watch.until("got `4`");
    std::fs::remove_dir_all(sandbox.root.join("samples")).unwrap();
    sandbox.case("a/new", "", "4");
    watch.until("AC  a::new");
    sandbox.helper("a-checker", "eprintln!(\"never\"); exit(1)");
    watch.until("rejects it: never");
}
