//! Finds what a solution does not use of its libraries. `keep` has the rule.

mod calls;
mod dead;
mod impls;
pub mod itertools;
mod keep;
mod outline;
mod parse;
mod resolve;
pub mod rule;
#[cfg(test)]
mod tests;
pub mod tree;
mod words;

pub use dead::Dead;
pub use keep::{Kept, Need, Policy, keep};
pub use resolve::{Meaning, Resolver};
pub use words::Usage;
