//! Reads the text that a browser copies from a problem's page, or from a part of one.
//!
//! A copy has lost its boxes. `atcoder` and `codeforces` find the samples by their headings, and
//! `answer` judges where one ends. `facts` finds the limits and the constraints.

mod answer;
mod atcoder;
mod codeforces;
mod facts;
mod line;
mod read;
#[cfg(test)]
mod tests;

pub use read::{Page, read};
