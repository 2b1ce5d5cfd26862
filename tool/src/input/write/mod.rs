//! Writes the `input!` of a solution, from the Input section of an AtCoder page.
//!
//! ```text
//! symbols: the section   → N  A_1 A_N  query_1 query_Q,  then the blocks  1 x  and  2
//! outline: symbols       → a value, an array of N, and a loop of Q with two kinds
//! types:   the outline   → usize, i64, Chars, …, by the samples and the constraints
//! code:    the outline   → Rust
//! ```
//!
//! Nothing is written unless the reader of shapes finds that the code reads every sample whole.

mod code;
mod outline;
mod symbols;
mod types;
mod writer;

pub use code::Code;
pub use writer::{Statement, write};
