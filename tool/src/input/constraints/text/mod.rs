//! Turns pasted constraints into sentences of tokens, in one notation whatever their source.
//!
//! The same bound may arrive as TeX (`A_i \leq 10^9`), as typed text (`a[i] <= 1e9`), with its
//! scripts on lines of their own (AtCoder), or with its scripts flattened (`ai≤109`, Codeforces).
//! `sentence` runs these steps in order:
//!
//! 1. `doubled` drops the second copy of each formula, if the paste has two.
//! 2. `lines` joins the lines that the copy broke, and `katex` puts their scripts back.
//! 3. `notation` replaces TeX and unusual characters by plain signs.
//! 4. `token` cuts each line into words, numbers and signs.
//! 5. `flat` restores the exponents and subscripts that the copy flattened.
//!
//! `keyboard` knows the typed lines, which need none of these repairs. `pieces` serves texts that
//! are not constraints, and takes only steps 2 to 4.

mod doubled;
mod flat;
mod katex;
mod keyboard;
mod lines;
mod notation;
mod pieces;
mod sentence;
mod token;

pub use keyboard::unpadded;
pub use pieces::pieces;
pub use sentence::{Sentence, sentences};
pub use token::{Class, Token, closing, lex, render};
