//! Tests of what a fresh clone holds: the three problems, and the manual that shows them.

mod checkout;
mod commands;
mod grids;
#[cfg(unix)]
mod manual;
#[path = "../../../../tool/tests/e2e/sandbox.rs"]
#[allow(dead_code, reason = "the tool's tests use the rest")]
mod sandbox;
mod solutions;

const KYOPRO: &str = env!("CARGO_BIN_EXE_kyopro-under-test");
