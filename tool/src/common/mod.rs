//! What several workflows share, and `cargo test` does not need.

pub mod clipboard;
pub mod parallel;
pub mod store;
