//! The command line: it parses the arguments, calls a workflow and prints its events.

#[macro_use]
mod console;

mod activity;
mod add;
mod build;
mod bundle;
mod command;
mod completions;
mod generate;
mod imported;
mod init;
mod libtest;
mod listen;
mod new;
mod run;
mod stress;
mod test;

pub use command::run_command;
