//! Finds what a solution does not use of its libraries.
//!
//! `parse` cuts the code into a `tree` of units, and `keep` chooses among them by the `words` that
//! they write. `resolve`, `impls`, `calls` and `outline` tell it what an import, an impl or a macro
//! call is about. `bodies` then empties the functions that rustc has found dead, and `keep` chooses
//! again.

pub mod bodies;
mod calls;
mod header;
mod impls;
mod keep;
mod needed;
mod outline;
mod parse;
mod resolve;
mod rule;
#[cfg(test)]
mod tests;
pub mod tree;
mod words;

pub use keep::{Kept, Need};
pub use needed::keep;
pub use resolve::{Meaning, Resolver};
pub use words::Usage;
