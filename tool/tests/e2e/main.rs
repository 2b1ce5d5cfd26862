//! End-to-end tests: the real command and real programs, in temporary workspaces.

mod bundle;
mod compete;
mod contest;
mod derived;
mod doc_examples;
mod files;
mod freshness;
mod grids;
mod harness;
mod interactive;
mod languages;
mod listen;
#[cfg(unix)]
mod manual;
mod new;
#[cfg(target_os = "linux")]
mod processes;
mod reports;
mod same_program;
mod sandbox;
mod solutions;
mod stress;
mod verdicts;
mod watch;
