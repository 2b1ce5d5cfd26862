// Gets `<input> <actual> <expected>` as paths. Exits 0 to accept and 1 to reject.

use proconio::input;
use proconio::source::{Source, once::OnceSource};
use std::io::BufReader;
use std::panic::{catch_unwind, resume_unwind};
use std::process::ExitCode;

type Tokens<'a> = OnceSource<BufReader<&'a [u8]>>;

// As written, it compares the tokens. An output that cannot be read is rejected.
#[allow(unused_mut, unused_variables)]
fn check(mut input: Tokens, mut actual: Tokens, mut expected: Tokens) -> Result<(), String> {
    // input! { from &mut input, n: usize, a: [i64; n] }
    while !expected.is_empty() {
        input! { from &mut expected, right: String }
        input! { from &mut actual, given: String }
        if given != right {
            return Err(format!("expected {right}, got {given}"));
        }
    }
    if !actual.is_empty() {
        return Err("the output goes on too long".into());
    }
    Ok(())
}

fn main() -> ExitCode {
    let [input, actual, expected] = [1, 2, 3].map(|index| {
        let path = std::env::args_os().nth(index).expect("three paths");
        String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
    });
    let judge =
        |output: &str| catch_unwind(|| check(input[..].into(), output.into(), expected[..].into()));
    let reason = match judge(&actual) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(reason)) => reason,
        // If even the expected output makes it panic, the fault is the checker's.
        Err(_) => match judge(&expected) {
            Ok(_) => "the output does not have the form that the checker reads".into(),
            Err(panic) => resume_unwind(panic),
        },
    };
    eprintln!("{reason}");
    ExitCode::FAILURE
}
