//! Guesses the rules that are not stated, from what holds in every example.
//!
//! Where the stated rules bound a field they are taken to say all about it, unless
//! a clause that is not in force seems to name it. Each guess comes with the line of
//! `constraints.txt` that means the same, so that the user can correct it.

mod bounds;
mod guesser;
mod order;
mod patterns;
mod structure;
mod words;

pub use order::guess;
