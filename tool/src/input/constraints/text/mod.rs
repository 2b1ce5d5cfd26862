//! Brings constraints into one notation, from wherever they were pasted, and into sentences.

mod doubled;
mod flat;
mod katex;
mod lines;
mod notation;
mod sentence;
mod token;

pub use sentence::{Sentence, sentences};
pub use token::{Class, Token, closing, lex, render};
