//! Inputs without a generator. The solution's `input!` gives their shape, `constraints.txt`
//! and the samples give their rules, and from those they are made and shrunk.
//!
//! ```text
//! shape ─ rule ─ observed ─ roles ─┬─ constraints, guess ─ rules ─┬─ model
//!                                  └─ generate ─ shrink ──────────┘
//! ```
//!
//! `write` goes the other way, from a statement to an `input!`, with `constraints` and `shape`.
//! Each imports only what is to its left. Nothing here runs a process or reads a file.

mod constraints;
mod generate;
mod guess;
mod model;
mod observed;
mod roles;
mod rule;
mod rules;
mod shape;
mod shrink;
mod spans;
#[cfg(test)]
mod tests;
mod write;

pub use constraints::{Tidy, legend, tidy, unpadded};
pub use generate::{Caps, Extreme};
pub use model::{Model, Reading, test_cases};
pub use rule::{Entry, Origin};
pub use rules::Basis;
pub use shape::INPUT_MACROS;
pub use spans::Spans;
pub use write::{Code, Statement, write};

/// An input to learn from, as text.
pub type Example = rule::Example<String>;
