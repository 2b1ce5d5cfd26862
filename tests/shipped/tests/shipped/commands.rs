//! The commands, on the three problems.

use crate::sandbox::{ECHO, Output, Sandbox};

#[test]
fn cargo_test_outlives_a_broken_solution_and_finds_a_dropped_one() {
    let sandbox = Sandbox::tested_checkout();
    sandbox
        .solution("dropped", ECHO)
        .case("dropped/1", "7", "7");
    sandbox
        .cargo("test")
        .exits(0)
        .has("test dropped::1 ")
        .has("test maze::3 ")
        .has("test right_turn-sweep::1 ");

    // The binary of the run above is still there, and would still pass.
    sandbox.solution("maze", "half_written(");
    let cases = sandbox
        .list("samples/maze")
        .iter()
        .filter(|name| name.ends_with(".in"))
        .count();
    sandbox
        .cargo("test")
        .exits(101)
        .has("CE  maze::3")
        .has(&format!("passed; {cases} failed"));
    sandbox.cargo("test right_turn").exits(0);

    for file in ["src/bin/maze.rs", "src/bin/maze-fast.rs"] {
        std::fs::remove_file(sandbox.root.join(file)).unwrap();
    }
    sandbox
        .cargo("test")
        .exits(101)
        .has("maze has no solution")
        .has(&format!("passed; {cases} failed"));
}

#[test]
fn our_solutions_stay_on_top_and_compile_with_bare_rustc() {
    let sandbox = Sandbox::checkout();
    for (name, judge, edition) in [
        ("maze", "codeforces", 2024),
        ("right_turn", "kattis", 2021),
        ("right_turn-sweep", "library-checker", 2024),
        ("bit_sugoroku", "aoj", 2018),
    ] {
        assert_eq!(
            sandbox
                .kyopro(&format!("bundle {name} --judge {judge} -o out.rs"))
                .exits(0)
                .stdout,
            ""
        );
        let text = sandbox.read("out.rs");
        assert!(text.starts_with(&sandbox.read(&format!("src/bin/{name}.rs"))));
        assert!(
            text.contains("// proconio 0.5.0 (MIT OR Apache-2.0)")
                && text.contains("Copyright 2019 statiolake")
        );
        assert_eq!(
            text.contains("Permission is hereby granted"),
            name != "bit_sugoroku"
        );
        Output::of(&mut sandbox.command(
            "rustc",
            &format!("--edition {edition} --emit=metadata -Dwarnings out.rs"),
        ))
        .exits(0);
    }
}

#[test]
fn our_solutions_go_to_their_own_judges_byte_for_byte() {
    let sandbox = Sandbox::checkout();
    for name in ["maze", "bit_sugoroku"] {
        let bundle = sandbox.kyopro(&format!("bundle {name}")).exits(0).stdout;
        assert_eq!(bundle, sandbox.read(&format!("src/bin/{name}.rs")));
    }
}

/// Takes a wrong solution that the numbered examples pass, and returns the input that exposes
/// it: with the problem's generator, and without.
fn catch(problem: &str, examples: u32, source: &str) -> String {
    let sandbox = Sandbox::checkout();
    sandbox.write(&format!("src/bin/{problem}.rs"), source);
    let dir = sandbox.root.join("samples").join(problem);
    for edge_case in sandbox.list(&dir).iter().filter(|name| name.contains('_')) {
        std::fs::remove_file(dir.join(edge_case)).unwrap();
    }
    for case in 1..=examples {
        sandbox
            .kyopro(&format!("test {problem} --case {case}"))
            .exits(0);
    }
    let saved = format!("samples/{problem}/stress-1.in");
    let stress = || {
        for file in ["stress-1.in", "stress-1.out"] {
            let _ = std::fs::remove_file(dir.join(file));
        }
        sandbox
            .kyopro(&format!("stress {problem} --seed 1"))
            .exits(1)
            .has("--seed 1")
            .has("stress-1.in");
        sandbox
            .kyopro(&format!("test {problem} --case stress-1"))
            .exits(1);
        sandbox.read(&saved)
    };
    let generated = stress();
    std::fs::remove_file(
        sandbox
            .root
            .join(format!("tests/support/src/bin/{problem}-gen.rs")),
    )
    .unwrap();
    let derived = stress();
    assert_eq!(generated.len(), derived.len(), "{generated}{derived}");
    derived
}

#[test]
fn catches_a_maze_whose_search_starts_in_the_corner() {
    let input = catch("maze", 5, include_str!("wrong/maze_from_corner.rs"));
    assert!(input.starts_with("2\n"), "{input}");
}

#[test]
fn catches_a_bit_sugoroku_that_looks_for_the_goal_only_after_a_move() {
    assert_eq!(
        catch(
            "bit_sugoroku",
            3,
            include_str!("wrong/bit_sugoroku_moves_first.rs")
        ),
        "1\n"
    );
}

#[test]
fn catches_a_right_turn_that_mixes_up_rows_and_columns() {
    let input = catch("right_turn", 2, include_str!("wrong/right_turn_square.rs"));
    assert!(input.matches(['.', '#']).count() <= 10, "{input}");
}
