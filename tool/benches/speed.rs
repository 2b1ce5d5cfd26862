//! Every speed figure of the project, each as a ratio of whole processes timed side by side.
//!
//!     cargo bench --package kyopro -- [--cpp EXECUTABLE] [solutions|judge|stress|scale|bundle|cold]...

#[path = "../../tests/shipped/tests/shipped/checkout.rs"]
mod checkout;
#[path = "../../tests/shipped/tests/shipped/grids.rs"]
mod grids;
#[path = "../tests/e2e/sandbox.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod sandbox;

use clap::Parser;
use sandbox::{ECHO, Output, Sandbox};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const KYOPRO: &str = env!("CARGO_BIN_EXE_kyopro");
const CARGO: &str = env!("CARGO");

#[derive(Parser)]
struct Arguments {
    /// The groups to run [default: all]
    #[arg(value_parser = ["solutions", "judge", "stress", "scale", "bundle", "cold"])]
    groups: Vec<String>,
    /// The absolute path of the write-up's C++ solution to right_turn, compiled
    #[arg(long)]
    cpp: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let groups: [(&str, &dyn Fn()); 6] = [
        ("solutions", &|| solutions(arguments.cpp.as_deref())),
        ("judge", &judge),
        ("stress", &stress),
        ("scale", &scale),
        ("bundle", &bundle),
        ("cold", &cold),
    ];
    for (name, group) in groups {
        if arguments.groups.is_empty() || arguments.groups.iter().any(|chosen| chosen == name) {
            group();
        }
    }
}

fn time(command: &mut Command) -> Duration {
    let started = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    let elapsed = started.elapsed();
    assert!(status.success(), "{command:?} failed");
    elapsed
}

/// Prints the ratio of two medians. The two sides take turns, so that noise hits both alike.
fn compare(
    what: &str,
    goal: &str,
    turns: usize,
    mut first: impl FnMut() -> Duration,
    mut second: impl FnMut() -> Duration,
) {
    let (firsts, seconds): (Vec<_>, Vec<_>) = (0..turns).map(|_| (first(), second())).unzip();
    let [first, second] = [firsts, seconds].map(|mut times| {
        times.sort();
        times[turns / 2].as_secs_f64() * 1e3
    });
    println!(
        "{what:<58} {first:>9.2} ms / {second:>9.2} ms = {:>5.2}   goal: {goal}",
        first / second
    );
}

fn executable(sandbox: &Sandbox, profile: &str, name: &str) -> PathBuf {
    sandbox.root.join("target").join(profile).join(name)
}

/// The cheapest way to start a program: with no environment to copy.
fn bare(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().stdin(Stdio::null());
    command
}

/// Starts a program `count` times, one after another.
fn bare_loop(program: &Path, count: usize) -> Duration {
    let mut command = bare(program);
    (0..count).map(|_| time(&mut command)).sum()
}

fn solutions(cpp: Option<&Path>) {
    let sandbox = Sandbox::checkout();
    sandbox.write("src/bin/empty.rs", include_str!("baselines/empty.rs"));
    sandbox.write(
        "src/bin/read_rows.rs",
        include_str!("baselines/read_rows.rs"),
    );
    sandbox.write(
        "src/bin/usual_maze.rs",
        include_str!("baselines/usual_maze.rs"),
    );
    sandbox.cargo("build --release").exits(0);
    let built = |name| executable(&sandbox, "release", name);
    let run = |program: &Path, input: &str| {
        let mut command = bare(program);
        command.stdin(File::open(sandbox.root.join(input)).unwrap());
        command
    };
    let race = |what, goal, turns, programs: [&Path; 2], inputs: &[&str]| {
        let total = |program| {
            inputs
                .iter()
                .map(|input| time(&mut run(program, input)))
                .sum()
        };
        compare(
            what,
            goal,
            turns,
            || total(programs[0]),
            || total(programs[1]),
        );
    };
    let agree = |programs: [&Path; 2], inputs: &[&str]| {
        for input in inputs {
            let [first, second] =
                programs.map(|program| Output::of(&mut run(program, input)).stdout);
            assert_eq!(first.trim(), second.trim(), "{programs:?} on {input}");
        }
    };

    let right_turn = ["walls-0", "walls-10", "walls-50"];
    for (name, percent) in right_turn.iter().zip([0, 10, 50]) {
        sandbox.write(
            name,
            grids::right_turn(2000, 2000, grids::scattered(percent)),
        );
    }
    match cpp {
        Some(cpp) => {
            agree([cpp, &built("right_turn")], &right_turn);
            race(
                "the write-up's C++ / right_turn",
                "≥ 1.3",
                7,
                [cpp, &built("right_turn")],
                &right_turn,
            );
        }
        None => println!("the write-up's C++ / right_turn: not run; --cpp names it"),
    }
    race(
        "right_turn-sweep / only reading the rows",
        "≤ 1.5",
        41,
        [&built("right_turn-sweep"), &built("read_rows")],
        &right_turn,
    );
    for (name, goal) in [("right_turn", "≤ 40 MiB"), ("right_turn-sweep", "≤ 4 MiB")] {
        let usage = sandbox
            .kyopro_on(&format!("run {name} --release"), right_turn[1])
            .exits(0)
            .stderr;
        println!(
            "{:<58} {:<36} goal: {goal}",
            format!("peak memory of {name}"),
            usage.split_once("ms ").unwrap().1.trim()
        );
    }

    let maze = ["open", "walls-25", "serpentine"];
    sandbox
        .write(maze[0], grids::scattered_maze(500, 0))
        .write(maze[1], grids::scattered_maze(500, 25));
    sandbox
        .write(maze[2], grids::maze(500, grids::serpentine(500)))
        .write("board", "10000\n");
    for (what, name, goal) in [
        ("the usual solution / maze", "maze", "≥ 1.25"),
        ("the usual solution / maze-fast", "maze-fast", "about 2.7"),
    ] {
        let (usual, ours) = (built("usual_maze"), built(name));
        agree([&usual, &ours], &maze);
        race(what, goal, 201, [&usual, &ours], &maze);
    }
    race(
        "bit_sugoroku / an empty program",
        "≤ 1.25",
        501,
        [&built("bit_sugoroku"), &built("empty")],
        &["board"],
    );
}

fn judge() {
    let sandbox = Sandbox::checkout();
    sandbox.solution("a", ECHO);
    for case in 0..500 {
        sandbox.case(&format!("a/{case}"), "1 2\n", "1 2\n");
    }
    sandbox.kyopro("test a").exits(0);
    let program = executable(&sandbox, "kyopro", "a");
    let test = || time(&mut sandbox.command(KYOPRO, "test a"));
    compare(
        "kyopro test on 500 cases / 500 bare starts",
        "≤ 1.25",
        9,
        test,
        || bare_loop(&program, 500),
    );
}

fn stress() {
    let sandbox = Sandbox::checkout();
    sandbox
        .write("src/bin/empty.rs", include_str!("baselines/empty.rs"))
        .kyopro("run empty")
        .exits(0);
    sandbox.kyopro("stress maze --runs 1").exits(0);
    let empty = executable(&sandbox, "kyopro", "empty");
    let stress = || time(&mut sandbox.command(KYOPRO, "stress maze --runs 1000 --seed 1"));
    compare(
        "kyopro stress, 1000 rounds / 3000 bare starts",
        "≤ 1",
        5,
        stress,
        || bare_loop(&empty, 3000),
    );
    let sum = "proconio::input! { n: usize, a: [u64; n] } println!(\"{}\", a.iter().sum::<u64>());";
    sandbox
        .solution("sum", sum)
        .solution("sum-twin", sum)
        .case("sum/1", "2\n1 2", "3");
    // An input that has passed is not run again, so the rules have to allow many.
    sandbox.write(
        "samples/sum/constraints.txt",
        "1 <= N <= 200000\n1 <= a_i <= 1e9",
    );
    let derived =
        || time(&mut sandbox.command(KYOPRO, "stress sum --against sum-twin --runs 1000 --seed 1"));
    let _warm_up = derived();
    compare(
        "the same on derived inputs / 2000 bare starts",
        "≤ 1",
        5,
        derived,
        || bare_loop(&empty, 2000),
    );

    for (what, input, sample, rules) in [
        ("an array", "a: [u64; n]", "2\n1 2", "1 <= a_i <= 1e9"),
        (
            "a tree",
            "uv: [(usize, usize); n - 1]",
            "2\n1 2",
            "1 <= u_i, v_i <= N\nThe graph is a tree.",
        ),
    ] {
        let largest = |rows: u32| {
            let name = format!("rows{rows}");
            sandbox
                .solution(&name, &format!("proconio::input! {{ n: usize, {input} }}"))
                .case(&format!("{name}/1"), sample, "");
            sandbox.write(
                &format!("samples/{name}/constraints.txt"),
                format!("2 <= N <= {rows}\n{rules}"),
            );
            time(&mut sandbox.command(
                executable(&sandbox, "tool", "kyopro"),
                &format!("gen {name} --max --seed 0"),
            ))
        };
        sandbox.cargo("kyopro --version").exits(0);
        compare(
            &format!("gen --max of {what}, 2,000,000 rows / 200,000"),
            "about 10; the second < 200 ms",
            5,
            || largest(2_000_000),
            || largest(200_000),
        );
    }
}

/// A workspace with `count` more problems, as `kyopro new` makes them, of one case each.
fn with_problems(count: usize) -> Sandbox {
    let sandbox = Sandbox::checkout();
    sandbox.write("templates/solution.rs", "fn main() {}\n");
    for number in 0..count {
        sandbox.kyopro(&format!("new p{number}")).exits(0);
        sandbox.case(&format!("p{number}/1"), "", "");
    }
    sandbox
}

fn scale() {
    for (others, what) in [
        (0, "kyopro test maze / a no-op cargo build"),
        (1000, "the same, with 1000 other problems"),
    ] {
        let sandbox = with_problems(others);
        let test = || time(&mut sandbox.command(KYOPRO, "test maze"));
        let build = || time(&mut sandbox.command(CARGO, "build --bin maze"));
        let _warm_up = (test(), build());
        compare(what, "≤ 2", 21, test, build);
    }
    let sandboxes = [300, 30].map(with_problems);
    let [many, few] = sandboxes
        .each_ref()
        .map(|sandbox| move || time(&mut sandbox.command(CARGO, "test")));
    let _warm_up = (many(), few());
    compare("no-op cargo test, 300 problems / 30", "≤ 10", 9, many, few);
}

fn bundle() {
    let sandbox = Sandbox::checkout();
    // The harder case: an adaptor that needs a fix for the edition.
    let body = "use itertools::Itertools; proconio::input! { n: u32 } println!(\"{}\", (0..n).permutations(2).count());";
    sandbox
        .solution("permute", body)
        .case("permute/1", "3", "6");
    sandbox.cargo("kyopro --version").exits(0);
    for name in ["maze", "permute"] {
        let bundle = || {
            time(&mut sandbox.command(
                CARGO,
                &format!("kyopro bundle {name} --judge codeforces -o out.rs"),
            ))
        };
        let rustc = || time(&mut sandbox.command("rustc", "-O --edition 2024 out.rs"));
        let _warm_up = bundle();
        compare(
            &format!("cargo kyopro bundle {name} / rustc on the bundle"),
            "< 1500 ms apart",
            5,
            bundle,
            rustc,
        );
    }
}

fn cold() {
    let cold = |arguments| move || time(&mut Sandbox::fresh_clone().command(CARGO, arguments));
    compare(
        "cold cargo test / cold cargo build of the solutions",
        "≤ 4.5",
        3,
        cold("test"),
        cold("build --package solutions"),
    );
    compare(
        "cold cargo kyopro / cold cargo build of the solutions",
        "≤ 10",
        3,
        cold("kyopro --version"),
        cold("build --package solutions"),
    );
}
