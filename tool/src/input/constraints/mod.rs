//! From the text of `constraints.txt` to rules, in three passes.
//!
//! ```text
//! text: a paste      → sentences of tokens
//! read: sentences    → clauses of claims, in the statement's names
//! bind: claims       → rules, on the fields that the solution reads
//! ```
//!
//! A clause is used whole or not at all. One that is not used has a `Why`, which tells the user
//! what to type.

mod bind;
mod read;
mod remark;
mod stated;
mod text;
mod tidy;
mod why;

pub use read::{Cursor, Term};
pub use remark::{Remark, Trouble, legend};
pub use stated::{Stated, read};
pub use text::{Token, pieces, unpadded};
pub use tidy::{Tidy, tidy};
#[cfg(test)]
pub use {
    read::{Grammar, TEMPLATES},
    stated::read_with,
};
