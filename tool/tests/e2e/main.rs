//! End-to-end tests: the real command and real programs, in temporary workspaces.

mod add;
mod bundle;
#[cfg(unix)]
mod clipboard;
mod compete;
mod contest;
mod derived;
mod doc_examples;
mod files;
mod freshness;
mod harness;
mod init;
mod interactive;
mod judges;
mod languages;
mod listen;
mod mending;
mod new;
mod pages;
#[cfg(target_os = "linux")]
mod processes;
mod reports;
mod same_program;
mod sandbox;
mod search;
mod stress;
mod verdicts;
mod watch;

const KYOPRO: &str = env!("CARGO_BIN_EXE_kyopro");
