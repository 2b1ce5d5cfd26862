//! Hands `cargo test` over to the installed `kyopro`, which makes a test of each sample and runs
//! each solution's own `#[test]`s.

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let mut kyopro = Command::new("kyopro");
    kyopro.arg("harness").args(std::env::args_os().skip(1));
    // With this variable set, the commands in a report would begin with `cargo kyopro`.
    kyopro.env_remove("CARGO");
    match kyopro.status() {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(101),
        Err(error) => {
            eprintln!("error: no sample was judged, since `kyopro` could not be run: {error}");
            eprintln!("Install it, or add its folder to PATH.");
            ExitCode::from(101)
        }
    }
}
