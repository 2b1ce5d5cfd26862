//! What the tool uses and leaves behind, as Linux's `/proc` shows it.

use crate::harness::HARNESS;
use crate::sandbox::{Background, ECHO, KYOPRO, Output, PATIENCE, Sandbox, await_event};
use std::fs;
use std::os::unix::process::CommandExt;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Starts a child, and one that leaves the process group, and writes down all three pids.
const BREED: &str = r#"
    use std::{os::unix::process::CommandExt, process::Command};
    let child = Command::new("sleep").arg("1000").spawn().unwrap().id();
    let stray = Command::new("sleep").arg("1000").process_group(0).spawn().unwrap().id();
    std::fs::write("draft", format!("{} {child} {stray}", std::process::id())).unwrap();
    std::fs::rename("draft", "pids").unwrap();"#;

#[track_caller]
fn assert_nothing_is_left(sandbox: &Sandbox) {
    for pid in sandbox.read("pids").split(' ') {
        assert!(
            !fs::exists(format!("/proc/{pid}")).unwrap(),
            "process {pid} lives"
        );
    }
    assert_eq!(sandbox.list(&sandbox.tmp), [""; 0]);
    fs::remove_file(sandbox.root.join("pids")).unwrap();
}

#[test]
fn children_neither_delay_a_verdict_nor_outlive_it() {
    let sandbox = Sandbox::problem(BREED, "", "");
    sandbox.kyopro("test --json").verdicts("AC");
    assert_nothing_is_left(&sandbox);
    sandbox
        .solution("a", &format!("{BREED} loop {{}}"))
        .settings("time_limit_ms = 200")
        .kyopro("test --json")
        .verdicts("TLE");
    assert_nothing_is_left(&sandbox);
}

#[test]
fn a_signal_leaves_no_process_and_no_file() {
    let sandbox = Sandbox::problem(&format!("{BREED} sleep(1000000);"), "", "");
    sandbox
        .settings("time_limit_ms = 1000000")
        .helper("a-gen", "println!(\"{}\", arg(1));");
    let commands = [
        "test",
        "test --watch",
        "run a",
        "stress a --runs 1",
        "bundle a --judge aoj",
    ];
    let commands = commands
        .map(|arguments| sandbox.command(KYOPRO, arguments))
        .into_iter()
        .chain([sandbox.command(&*HARNESS, "")]);
    for (command, (signal, status)) in commands.zip(
        [
            ("INT", 130),
            ("TERM", 143),
            ("HUP", 129),
            ("QUIT", 131),
            ("USR1", 138),
        ]
        .into_iter()
        .cycle(),
    ) {
        let running = Background::of(command);
        sandbox.await_file("pids");
        running.signal(signal);
        running.finish().exits(status).lacks("RE ");
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
fn a_child_that_allocates_without_end_is_stopped() {
    let body = r#"
        if std::env::args().len() > 1 { loop { black_box(vec![1u8; 1 << 20].leak()); } }
        std::process::Command::new(std::env::current_exe().unwrap()).arg("child").status();"#;
    Sandbox::problem(body, "", "")
        .settings("memory_limit_mib = 64")
        .kyopro("test --json")
        .verdicts("MLE");
}

#[test]
fn a_hundred_megabytes_in_and_out_keep_the_tool_small() {
    let body = "std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();";
    let (tokens, one_token) = ("123456789\r\n".repeat(10_000_000), "x".repeat(100_000_000));
    let sandbox = Sandbox::problem(body, &tokens, &tokens);
    sandbox
        .case("a/2", &one_token, one_token.clone() + "y")
        .settings("time_limit_ms = 30000\nmemory_limit_mib = 16");
    let mut running = sandbox.spawn("test");
    let mut peak_kib = 0;
    while running.child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", running.child.id())).unwrap();
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kib = line.map_or(peak_kib, |kib| kib.trim().parse().unwrap());
        sleep(Duration::from_millis(5));
    }
    running
        .finish()
        .exits(1)
        .has("AC  a::1")
        .has("WA  a::2")
        .has("byte 100000001");
    assert!((1..64 << 10).contains(&peak_kib), "{peak_kib} KiB");
}

#[test]
fn one_core_and_many_give_the_same_counterexample() {
    let found = ["0", "0-1023"].map(|cores| {
        let sandbox =
            crate::stress::sum_problem("if numbers.len() > 2 && sum % 17 == 3 { sum += 1 }");
        Output::of(
            sandbox
                .command("taskset", "-c")
                .args([cores, KYOPRO, "stress", "a", "--seed", "5"]),
        )
        .exits(1);
        sandbox.read("samples/a/stress-1.in")
    });
    assert_eq!(found[0], found[1]);
}

fn state(pid: &str) -> char {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.chars().next().unwrap()
}

#[test]
fn ctrl_z_pauses_the_solution_and_changes_no_verdict() {
    let announce = "std::fs::write(\"draft\", std::process::id().to_string()).unwrap(); std::fs::rename(\"draft\", \"pid\").unwrap();";
    let sandbox = Sandbox::problem(&format!("{announce} line(); println!(\"done\");"), "", "");
    sandbox
        .helper(
            "a-interactor",
            "while !std::path::Path::new(\"go\").exists() {} println!(); line();",
        )
        .settings("time_limit_ms = 500");
    let running = sandbox.spawn("test a");
    sandbox.await_file("pid");
    running.signal("TSTP");
    await_event("the solution's pause", || {
        state(&sandbox.read("pid")) == 'T'
    });
    // The pause has to outlast the time limit. A longer one only makes the test stricter.
    sleep(Duration::from_secs(2));
    sandbox.write("go", "");
    running.signal("CONT");
    running.finish().exits(0);
}

#[test]
fn ctrl_z_while_programs_are_starting_leaves_none_stuck() {
    let sandbox = Sandbox::problem(ECHO, "", "");
    sandbox
        .helper("a-gen", "println!(\"{}\", arg(1));")
        .helper("a-brute", ECHO);
    let mut command = sandbox.command(KYOPRO, "stress a --runs 1000 --seed 1");
    command.process_group(0);
    let mut running = Background::of(command);
    running.until("--seed 1");
    let (pid, deadline) = (running.child.id(), Instant::now() + PATIENCE);
    // SAFETY: `killpg` takes no pointers. A terminal, too, signals the whole group.
    let tell = |signal| unsafe { libc::killpg(pid as libc::pid_t, signal) };
    while running.child.try_wait().unwrap().is_none() {
        assert!(Instant::now() < deadline, "it hangs");
        for signal in [libc::SIGTSTP, libc::SIGCONT] {
            tell(signal);
            sleep(Duration::from_millis(3));
        }
    }
    running.finish().exits(0).has("1000 runs passed");
}

#[test]
fn memory_is_the_solutions_own_whatever_the_tool_holds() {
    let sandbox = Sandbox::problem("", "", "");
    let kib = || {
        sandbox.kyopro("test a --case 1 --json").exits(0).records()[0]["memory_kib"]
            .as_u64()
            .unwrap()
    };
    let alone = kib();
    sandbox.settings(&format!("title = \"{}\"", "x".repeat(20 << 20)));
    assert!(kib() < alone + 1024, "{alone}");
}

#[test]
fn what_the_machine_refuses_is_never_the_solutions_failure() {
    let sandbox = Sandbox::problem(
        "println!(\"{}\", \"1 \".repeat(read().trim().parse().unwrap()));",
        "1",
        "1",
    );
    sandbox
        .helper("a-gen", "println!(\"{}\", 9000000 + arg(1) % 9);")
        .helper(
            "a-brute",
            "println!(\"{}\", \"1 \".repeat(read().trim().parse().unwrap()));",
        );
    sandbox.kyopro("stress a --runs 1").exits(0);
    // A limit on a file's size stands in for a full disk.
    let shell = |line: &str| Output::of(sandbox.command("sh", "-c").arg(line).arg(KYOPRO));
    shell("ulimit -f 8000; \"$0\" stress a")
        .exits(2)
        .has("cannot write a temporary file");
    assert_eq!(sandbox.list("samples/a"), ["1.in", "1.out"]);
    sandbox.case("a/1", "9000000", "1");
    shell("ulimit -f 8000; \"$0\" test a --json")
        .exits(2)
        .verdicts("IE");
    sandbox.solution("a", ECHO).case("a/1", "1", "1");
    shell("\"$0\" test a > /dev/full")
        .exits(2)
        .has("cannot write to stdout")
        .lacks("panicked");
    shell("mkfifo samples/a/f.in; \"$0\" test a --json")
        .exits(2)
        .verdicts("AC IE")
        .has("f.in: it is not a regular file");
}
