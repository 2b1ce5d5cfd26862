//! One test for each sample of each solution, found on disk: `maze::3` pipes
//! `samples/maze/3.in` through `maze` and compares its output with `3.out`.
//! A solution's own `#[test]`s run here too.

#[path = "../tool/src/cli/libtest.rs"]
mod libtest;

use clap::Parser;
use kyopro::{Error, Harness};
use std::process::ExitCode;

fn main() -> Result<ExitCode, Error> {
    libtest::run(libtest::Flags::parse())
}
