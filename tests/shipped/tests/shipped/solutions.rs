//! The solutions, beyond their samples.

use crate::grids::{self, scattered, serpentine};
use crate::sandbox::{Output, Sandbox, cargo_executables, in_halves, repository};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const MAZES: [&str; 2] = ["maze", "maze-fast"];
const RIGHT_TURNS: [&str; 2] = ["right_turn", "right_turn-sweep"];

/// With overflow checks, as the bounds on the integer types are part of what is tested.
static OPTIMISED: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    cargo_executables(
        "build --release --config=profile.release.overflow-checks=true --package=solutions --package=support",
    )
});

fn feed(mut command: Command, input: impl AsRef<[u8]>) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    Output::of(command.stdin(file.reopen().unwrap()))
}

fn optimised(name: &str) -> &'static PathBuf {
    let mut built = OPTIMISED.iter();
    built
        .find(|path| path.file_stem().unwrap() == name)
        .unwrap()
}

fn run(name: &str, input: impl AsRef<[u8]>) -> Output {
    feed(Command::new(optimised(name)), input)
}

fn answer(name: &str, input: impl AsRef<[u8]>) -> i64 {
    run(name, input).exits(0).stdout.trim().parse().unwrap()
}

#[test]
fn agree_with_their_brute_forces() {
    let sandbox = Sandbox::checkout();
    for solution in [
        "maze",
        "maze-fast",
        "bit_sugoroku --max-size 100",
        "right_turn",
        "right_turn-sweep",
    ] {
        sandbox
            .kyopro(&format!("stress {solution} --seed 1 --runs 400"))
            .exits(0)
            .has("-brute")
            .has("400 runs passed");
    }
    sandbox
        .kyopro("stress maze --seed 1 --runs 6 --max-size 500")
        .exits(0);
    sandbox
        .kyopro("stress right_turn --against right_turn-sweep --seed 1 --runs 8 --max-size 2000")
        .exits(0);
}

#[test]
fn bit_sugoroku_has_the_known_values() {
    let inputs: Vec<_> = (1..=10_000).collect();
    let answers = in_halves(&inputs, |half| {
        half.iter()
            .map(|n| answer("bit_sugoroku", n.to_string()))
            .collect()
    });
    assert_eq!([answers[0], answers[9986], answers[9999]], [1, 1612, 1610]);
    assert_eq!([9987, 10_000].map(fewest_squares_by_sweeps), [1612, 1610]);
    assert_eq!(answers.iter().max(), Some(&1612));
    assert_eq!(answers.iter().filter(|&&answer| answer == -1).count(), 4490);
}

#[test]
fn maze_solves_the_largest_inputs() {
    let dense = grids::scattered_maze(500, 35);
    for name in MAZES {
        assert_eq!(answer(name, grids::maze(500, scattered(0))), 999);
        // 249 whole rows, the gaps between them, and two cells down to the goal.
        assert_eq!(
            answer(name, grids::maze(500, serpentine(500))),
            249 * 501 + 2
        );
        assert_eq!(answer(name, &dense), answer("maze-brute", &dense));
    }
}

#[test]
fn right_turn_solutions_agree_at_full_size() {
    let thin = [
        grids::right_turn(2, 2000, scattered(1)),
        grids::right_turn(2000, 2, scattered(1)),
    ];
    let square = [1, 10, 50, 90].map(|percent| grids::right_turn(2000, 2000, scattered(percent)));
    for input in
        square
            .iter()
            .chain(&thin)
            .chain([&grids::right_turn(2000, 2000, serpentine(2000))])
    {
        assert_eq!(
            answer("right_turn", input),
            answer("right_turn-sweep", input)
        );
    }
    for name in RIGHT_TURNS {
        assert_eq!(
            answer(name, grids::right_turn(2000, 2000, scattered(0))),
            15_984_004_000_000
        );
        assert_eq!(answer(name, &thin[0]), answer("right_turn-brute", &thin[0]));
    }
}

#[test]
fn sizes_far_past_the_contest_work() {
    let open = grids::right_turn(10_000, 10_000, |_, _| false);
    for name in RIGHT_TURNS {
        // Every cell is the corner of 9999 × 9999 routes.
        assert_eq!(answer(name, &open), 10_000 * 10_000 * 9999 * 9999);
        assert_eq!(answer(name, grids::right_turn(1, 10_000, |_, _| false)), 0);
    }
    for name in MAZES {
        assert_eq!(answer(name, grids::maze(10_000, |_, _| false)), 19_999);
    }
    for goal in [9_999_999, 10_000_000] {
        assert_eq!(
            answer("bit_sugoroku", goal.to_string()),
            fewest_squares_by_sweeps(goal)
        );
    }
}

/// The answer to bit-sugoroku by relaxing every move until nothing improves. It has no queue, so
/// it shares no mistake with the solution.
fn fewest_squares_by_sweeps(goal: usize) -> i64 {
    let mut visited: Vec<Option<u32>> = vec![None; goal + 1];
    visited[1] = Some(1);
    let mut square = 1;
    while square <= goal {
        let step = square.count_ones() as usize;
        let mut resume = square + 1;
        for next in [square + step, square - step] {
            if let Some(count) = visited[square]
                && (1..=goal).contains(&next)
                && visited[next].is_none_or(|known| count + 1 < known)
            {
                visited[next] = Some(count + 1);
                resume = resume.min(next);
            }
        }
        square = resume;
    }
    visited[goal].map_or(-1, i64::from)
}

#[cfg(unix)]
#[test]
fn right_turn_fits_an_ordinary_stack() {
    let debug = cargo_executables("build --bin=right_turn").remove(0);
    for (side, stack_kib) in [(2000usize, 1024), (10_000, 8192)] {
        // A frame of open cells, along which the two recursions go as deep as they can.
        let inside = |i| (1..side - 1).contains(&i);
        let frame = grids::right_turn(side, side, |y, x| inside(y) && inside(x));
        let mut command = Command::new("sh");
        command
            .arg("-c")
            .arg(format!("ulimit -s {stack_kib} && exec \"$0\""));
        command.arg(if side == 2000 {
            &debug
        } else {
            optimised("right_turn")
        });
        let routes = feed(command, frame).exits(0).stdout;
        assert_eq!(routes, format!("{}\n", 4 * (side - 1).pow(2)));
    }
}

#[test]
fn untidy_input_gives_the_same_answer() {
    for name in MAZES.into_iter().chain(RIGHT_TURNS).chain(["bit_sugoroku"]) {
        let sample = repository()
            .join("samples")
            .join(name.split('-').next().unwrap())
            .join("1.in");
        let clean = std::fs::read_to_string(sample).unwrap();
        for untidy in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', " \t\n\n"),
            clean.trim_end().to_owned(),
            format!("\u{feff}{clean}"),
            format!("\u{feff}\r\n{clean}"),
        ] {
            assert_eq!(
                answer(name, &untidy),
                answer(name, &clean),
                "{name} on {untidy:?}"
            );
        }
    }
}

#[test]
fn malformed_input_is_named_and_not_answered() {
    // proconio names these two causes.
    let (missing, unparsable) = ("failed to get the next token", "failed to parse the input");
    let right_turn = [
        ("2 2\n..\n", missing),
        ("2 2\n..\n...\n", "row 2 does not have 2 cells"),
        ("2 2\n.x\n..\n", "row 1 is not all . and #"),
        ("0 2\n", "sides are 1 to 10000"),
        ("2 10001\n", "sides are 1 to 10000"),
        ("2", missing),
    ];
    let maze = [
        ("2\nSG\n", missing),
        ("2\nSG\n.\n", "row 2 does not have 2 cells"),
        ("2\nSG\no.\n", "row 2 is not all . # S G"),
        ("2\nSG\n．.\n", "row 2"),
        ("2\n.G\n..\n", "exactly one S"),
        ("2\nSG\n.G\n", "exactly one G"),
        ("2\nS#\n#G\n", "unreachable"),
        ("0\n", "N must be"),
        ("99999999999\n", "N must be"),
    ];
    let bit_sugoroku = [
        ("0", "N must be"),
        ("10000001", "N must be"),
        ("-3", unparsable),
        ("", missing),
    ];
    for (name, inputs) in [
        (MAZES[0], &maze[..]),
        (MAZES[1], &maze),
        ("bit_sugoroku", &bit_sugoroku),
        (RIGHT_TURNS[0], &right_turn),
        (RIGHT_TURNS[1], &right_turn),
    ] {
        for (input, cause) in inputs {
            assert_eq!(run(name, input).exits(101).has(cause).stdout, "");
        }
    }
}
