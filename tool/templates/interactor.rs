// Gets `<input>` as a path, and talks to the solution over stdin and stdout. Exits 0 to
// accept and 1 to reject. A panic counts as the interactor's own fault.
//
// As written, the input is a secret number. `? x` is answered with how the secret
// compares to x (`<`, `=` or `>`), and `! x` ends the game.

use std::process::ExitCode;

const MAX_QUERIES: usize = 64;

fn interact(input: &str) -> Result<(), String> {
    let secret: i64 = input.trim().parse().expect("the input is one number");
    for line in std::io::stdin().lines().take(MAX_QUERIES + 1) {
        let line = line.map_err(|error| error.to_string())?;
        let (kind, x) = line.trim().split_once(' ').unwrap_or_default();
        match (kind, x.parse::<i64>()) {
            ("?", Ok(x)) if secret < x => println!("<"),
            ("?", Ok(x)) if secret > x => println!(">"),
            ("?", Ok(_)) => println!("="),
            ("!", Ok(x)) if secret == x => return Ok(()),
            ("!", Ok(x)) => return Err(format!("the secret is {secret}, not {x}")),
            _ => return Err(format!("{line:?} is neither `? x` nor `! x`")),
        }
    }
    Err(format!("no answer within {MAX_QUERIES} queries"))
}

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1).expect("a path");
    match interact(&std::fs::read_to_string(path).unwrap()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
