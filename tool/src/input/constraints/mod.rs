//! From the text of `constraints.txt` to rules.
//!
//! ```text
//! text: paste ─ sentences of tokens
//! read: templates ─ terms ─ clauses of claims, in the statement's names
//! bind: names ─ rules, on the shape's fields
//! ```
//!
//! A clause is used whole or not at all.

mod bind;
mod read;
mod remark;
mod stated;
mod text;

pub use remark::{Remark, Trouble};
pub use stated::{Stated, read};
#[cfg(test)]
pub use {
    read::{Grammar, TEMPLATES},
    stated::read_with,
};
