//! The subcommands, and the exit status that one comes to.

use super::{
    add, bundle, completions, console, generate, init, libtest, listen, new, run, stress, test,
};
use crate::engine::process::interrupt;
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// Judges, stresses, imports and bundles competitive programming solutions
#[derive(Debug, Parser)]
#[command(name = "kyopro", version)]
#[command(
    after_help = "Exit status: 0 all passed; 1 a solution failed; 2 the question could not be answered"
)]
enum Command {
    /// Build solutions and judge them on their samples
    Test(test::Arguments),
    /// Run a solution on stdin with a judge's stack, and show its time and memory
    Run(run::Arguments),
    /// Look for a small failing input, and save it as a case
    Stress(stress::Arguments),
    /// Store an input as a new case, with the brute force's answer, and judge it
    Add(add::Arguments),
    /// Print an input, from the problem's generator or derived from the solution's `input!`
    Gen(generate::Arguments),
    /// Add a problem, or add helpers to one
    New(new::Arguments),
    /// Add the problems that the Competitive Companion browser extension sends
    Listen(listen::Arguments),
    /// Print one checked file that holds a solution and the library code its judge lacks
    Bundle(bundle::Arguments),
    /// Make a workspace of your own, or add to a package what it lacks
    Init(init::Arguments),
    /// What `cargo test` runs in a workspace that `init` made
    #[command(hide = true)]
    Harness(libtest::Flags),
    /// Print shell completions
    Completions(completions::Arguments),
}

/// Runs the command that this process's arguments name.
pub fn run_command() -> ExitCode {
    let result = match Command::parse() {
        Command::Test(arguments) => test::test(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Stress(arguments) => stress::stress(&arguments),
        Command::Add(arguments) => add::add(&arguments),
        Command::Gen(arguments) => generate::generate(&arguments),
        Command::New(arguments) => new::new(&arguments),
        Command::Listen(arguments) => listen::listen(&arguments),
        Command::Bundle(arguments) => bundle::bundle(&arguments),
        Command::Init(arguments) => init::init(&arguments),
        Command::Harness(flags) => match libtest::run(flags) {
            Ok(code) => return code,
            Err(error) => Err(error.into()),
        },
        Command::Completions(arguments) => completions::completions(&arguments, Command::command()),
    };
    let result = result.and_then(|status| match console::STDOUT_ERROR.get() {
        Some(error) => Err(anyhow::anyhow!("cannot write to stdout: {error}")),
        None => Ok(status),
    });
    let status = result.unwrap_or_else(|error| console::fail(&error));
    interrupt::exit_status().unwrap_or(status as u8).into()
}
