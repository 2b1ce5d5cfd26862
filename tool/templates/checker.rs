// Gets `<input> <actual> <expected>` as paths. Exits 0 to accept and 1 to reject. A panic
// counts as the checker's own fault, so do not unwrap what the solution printed.

use std::process::ExitCode;

fn check(_input: &str, actual: &str, expected: &str) -> Result<(), String> {
    if !actual.split_whitespace().eq(expected.split_whitespace()) {
        return Err("the tokens differ".into());
    }
    Ok(())
}

fn main() -> ExitCode {
    let [input, actual, expected] = [1, 2, 3].map(|index| {
        let path = std::env::args_os().nth(index).expect("three paths");
        String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
    });
    match check(&input, &actual, &expected) {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
