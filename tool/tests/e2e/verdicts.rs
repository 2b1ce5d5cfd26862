//! Each verdict, from a program that earns it.

use crate::sandbox::{ECHO, Sandbox};

const RECURSE: &str = "fn down(n: u64) -> u64 { if n == 0 { 0 } else { black_box(&[n; 32]); black_box(down(n - 1)) + 1 } }";

#[test]
fn tokens_decide_and_stderr_does_not() {
    let sandbox = Sandbox::problem(
        "eprintln!(\"debug\"); print!(\"{} \\r\\n\\n\", read().trim());",
        "1 2",
        "1 2",
    );
    sandbox
        .case("a/2", "1\n2", "1 2")
        .case("a/3", "1 3", "1 2")
        .case("a/4", "1", "1 2")
        .case("a/5", "1 2 3", "1 2");
    sandbox
        .kyopro("test --json")
        .exits(1)
        .verdicts("AC AC WA WA WA");
    let output = sandbox
        .kyopro("test a")
        .has("the line breaks differ")
        .has("line 1, token 2: expected `2`, got `3`");
    output
        .has("expected `2`, but the output ends")
        .has("expected no more, got `3`");
}

#[test]
fn a_tolerance_covers_decimals_only() {
    let sandbox = Sandbox::problem(ECHO, "0.3333334", "0.3333333");
    sandbox
        .case("a/2", "1000000008", "1000000007")
        .case("a/3", "NaN", "0.5");
    sandbox
        .kyopro("test --json")
        .verdicts("WA WA WA")
        .has("put `tolerance = 1e-6` in problem.toml");
    sandbox
        .settings("tolerance = 1e-6")
        .kyopro("test --json")
        .verdicts("AC WA WA");
}

#[test]
fn the_time_limit_counts_sleep_as_it_counts_work() {
    let body = "match &*line() {
        \"loop\" => loop {},
        \"nap\" => sleep(20),
        \"sleep\" => sleep(1000),
        \"doze\" => (0..500).for_each(|_| sleep(2)),
        _ => std::thread::spawn(|| loop { std::thread::park() }).join().unwrap(),
    }";
    let sandbox = Sandbox::problem(body, "loop", "");
    for (case, input) in [(2, "nap"), (3, "sleep"), (4, "doze"), (5, "deadlock")] {
        sandbox.case(&format!("a/{case}"), input, "");
    }
    let output = sandbox
        .settings("time_limit_ms = 400")
        .kyopro("test --json");
    output.exits(1).verdicts("TLE AC TLE TLE TLE");
    sandbox
        .kyopro("test --case 3")
        .has("the time limit of 400 ms; asleep or blocked for");
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_is_that_of_the_problems_judge() {
    let body = format!("{RECURSE} black_box(down(line().parse().unwrap()));");
    // Each call takes at least 256 bytes, so this is over 300 MiB.
    let sandbox = Sandbox::problem(&body, "1300000", "");
    let on = |url: &str| sandbox.settings(&format!("url = '{url}'\ntime_limit_ms = 20000"));
    on("https://atcoder.jp/contests/abc1/tasks/abc1_a")
        .kyopro("test --json")
        .verdicts("AC");
    on("https://codeforces.com/contest/2/problem/A")
        .kyopro("test --json")
        .verdicts("RE")
        .has("stack overflow, with a stack of 256 MiB");
    sandbox.kyopro_on("run a", "samples/a/1.in").exits(1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_near_miss_is_measured_again_alone() {
    // It is too slow only the first time, as if a neighbour had held it up.
    let body = r#"
        let slow = std::fs::File::create_new("ran").is_ok();
        let nanos = || std::fs::read_to_string("/proc/self/schedstat").unwrap().split(' ').next().unwrap().parse::<u64>().unwrap();
        while slow && nanos() < 550_000_000 {}"#;
    Sandbox::problem(body, "", "")
        .settings("time_limit_ms = 500")
        .kyopro("test --json")
        .verdicts("AC");
}

#[test]
fn memory_is_the_resident_peak() {
    let body = "let touched: usize = line().parse().unwrap();
        let (mut used, _untouched) = (vec![0u8; touched << 20], black_box(vec![0u8; 1 << 30]));
        used.fill(1); black_box(&used);";
    let sandbox = Sandbox::problem(body, "80", "");
    sandbox
        .case("a/2", "40", "")
        .case("a/3", "0", "")
        .settings("memory_limit_mib = 64");
    let output = sandbox.kyopro("test --json").exits(1).verdicts("MLE AC AC");
    let mib: Vec<_> = output
        .records()
        .iter()
        .map(|record| record["memory_kib"].as_u64().unwrap() / 1024)
        .collect();
    assert!(
        (80..90).contains(&mib[0]) && (40..50).contains(&mib[1]) && mib[2] < 10,
        "{mib:?}"
    );
}

#[test]
fn endless_allocation_is_stopped() {
    let sandbox = Sandbox::problem("loop { black_box(vec![1u8; 1 << 20].leak()); }", "", "");
    let output = sandbox
        .settings("memory_limit_mib = 64")
        .kyopro("test --json")
        .verdicts("MLE");
    assert!(output.records()[0]["memory_kib"].as_u64().unwrap() < 1 << 20);
}

#[test]
fn endless_output_is_stopped() {
    let sandbox = Sandbox::problem(
        "loop { std::io::stdout().write_all(&[b'\\n'; 1 << 16]).unwrap(); }",
        "",
        "",
    );
    sandbox
        .settings("time_limit_ms = 30000")
        .kyopro("test --json")
        .exits(1)
        .verdicts("OLE")
        .has("more than 256 MiB");
}

#[test]
fn a_crash_is_named_even_after_the_right_output() {
    let body = "println!(\"ok\");\nmatch &*line() { \"1\" => exit(3), \"2\" => panic!(\"no way\"), _ => std::process::abort() }";
    let sandbox = Sandbox::problem(body, "1", "ok");
    sandbox
        .case("a/2", "2", "ok")
        .case("a/3", "3", "ok")
        .kyopro("test --json")
        .exits(1)
        .verdicts("RE RE RE");
    let output = sandbox
        .kyopro("test")
        .has("exit status 3")
        .has("panicked at src/bin/a.rs:4:")
        .has(": no way");
    if cfg!(unix) {
        output.has("killed by SIGABRT");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn deep_recursion_passes_and_endless_recursion_is_named() {
    let sandbox = Sandbox::problem(
        &format!("{RECURSE} println!(\"{{}}\", down(line().parse().unwrap()));"),
        "1000000",
        "1000000",
    );
    sandbox
        .case("a/2", "99999999999", "0")
        .settings("time_limit_ms = 20000");
    sandbox
        .kyopro("test --json")
        .verdicts("AC RE")
        .has("a::2: stack overflow");
    sandbox
        .kyopro_on("run a", "samples/a/1.in")
        .exits(0)
        .has("1000000");
}

#[test]
fn a_thread_with_a_big_stack_passes() {
    let body = format!(
        "{RECURSE} std::thread::Builder::new().stack_size(1 << 30).spawn(|| down(1000)).unwrap().join().unwrap();"
    );
    Sandbox::problem(&body, "", "")
        .settings("memory_limit_mib = 64")
        .kyopro("test")
        .exits(0);
}

#[test]
fn overflow_is_caught_unless_built_as_the_judge_does() {
    let sandbox = Sandbox::problem(
        "println!(\"{}\", line().parse::<u8>().unwrap() + 1);",
        "255",
        "0",
    );
    sandbox
        .kyopro("test --json")
        .verdicts("RE")
        .has("attempt to add with overflow");
    sandbox.kyopro("test --json --release").verdicts("AC");
}

#[test]
fn a_compile_error_is_shown_and_the_old_binary_is_not_run() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .solution("a-other", ECHO)
        .kyopro("test --json")
        .exits(0)
        .verdicts("AC AC");
    let output = sandbox
        .solution("a", "nonsense();")
        .kyopro("test --json")
        .exits(1)
        .verdicts("CE AC");
    assert!(output.has("cannot find function `nonsense`").records()[0]["time_ms"].is_null());
    sandbox
        .write("src/lib.rs", "broken")
        .kyopro("test a-other --json")
        .exits(1)
        .verdicts("CE")
        .has("src/lib.rs");
}

#[cfg(unix)]
#[test]
fn an_older_file_moved_into_place_is_rebuilt() {
    let sandbox = Sandbox::bare();
    sandbox
        .solution("first_try", "println!(\"wrong\");")
        .solution("a", ECHO)
        .case("a/1", "1", "1");
    sandbox.kyopro("test a").exits(0);
    std::fs::rename(
        sandbox.root.join("src/bin/first_try.rs"),
        sandbox.root.join("src/bin/a.rs"),
    )
    .unwrap();
    sandbox.kyopro("test a --json").verdicts("WA");
}

#[cfg(unix)]
#[test]
fn an_older_library_module_moved_into_place_is_rebuilt() {
    let sandbox = Sandbox::problem("println!(\"{}\", mine::value::N);", "", "1");
    sandbox
        .write("older.rs", "pub const N: u8 = 2;")
        .write("src/value.rs", "pub const N: u8 = 1;");
    sandbox
        .write("src/lib.rs", "pub mod value;")
        .kyopro("test")
        .exits(0);
    std::fs::rename(
        sandbox.root.join("older.rs"),
        sandbox.root.join("src/value.rs"),
    )
    .unwrap();
    sandbox.kyopro("test --json").verdicts("WA");
}

#[test]
fn a_missing_output_is_not_the_solutions_fault() {
    let sandbox = Sandbox::problem(ECHO, "1", "1");
    sandbox
        .write("samples/a/2.in", "")
        .kyopro("test --json")
        .exits(2)
        .verdicts("AC IE")
        .has("samples/a/2.out is missing");
}

#[test]
fn a_checker_gets_input_actual_and_expected() {
    let sandbox = Sandbox::problem("println!(\"{}!\", line());", "yes", "reference");
    let checker = r#"
        assert_eq!((file(2), file(3)), (file(1).replace('\n', "!\n"), "reference\n".into()));
        match file(1).trim() { "yes" => {} "no" => { eprintln!("not a path"); exit(1) } "hang" => sleep(1000000), _ => panic!("my bug") }"#;
    sandbox
        .helper("a-checker", checker)
        .settings("time_limit_ms = 300");
    sandbox
        .case("a/2", "no", "reference")
        .kyopro("test --json")
        .exits(1)
        .verdicts("AC WA")
        .has("the checker rejects it: not a path");
    sandbox
        .case("a/2", "crash", "reference")
        .case("a/3", "hang", "reference");
    sandbox
        .kyopro("test --json")
        .exits(2)
        .verdicts("AC IE IE")
        .has("the checker failed: panicked")
        .has("my bug");
    sandbox
        .helper("a-checker", "nonsense")
        .kyopro("test --json")
        .exits(2)
        .verdicts("IE IE IE")
        .has("a-checker does not compile");
}

#[test]
fn unread_input_and_flooded_stderr_change_nothing() {
    let body = "for _ in 0..5000 { std::io::stderr().write_all(&[b'x'; 1 << 16]).unwrap(); } println!(\"done\");";
    let sandbox = Sandbox::problem(body, "1 ".repeat(1 << 20), "done");
    sandbox
        .settings("time_limit_ms = 30000")
        .kyopro("test --json")
        .verdicts("AC");
}

#[test]
fn run_passes_the_streams_through_and_measures() {
    let sandbox = Sandbox::problem(
        "let text = read(); print!(\"{text:?}\"); assert!(text != \"crash\\n\");",
        b"\xff\xfe1\0\r\0\n\0",
        "",
    );
    let output = sandbox
        .kyopro_on("run a", "samples/a/1.in")
        .exits(0)
        .has(" ms ")
        .has(" MiB");
    assert_eq!(output.stdout, "\"1\\n\"");
    sandbox
        .write("crash.txt", "crash")
        .kyopro_on("run src/bin/a.rs", "crash.txt")
        .exits(1)
        .has("RE  a: exit status 101");
    sandbox
        .solution("a", "nonsense")
        .kyopro("run a")
        .exits(1)
        .has("CE  a");
}
