//! Adds problems to the workspace. It only ever creates files and appends to them, and an
//! import that fails leaves nothing.
//!
//! A `draft` comes from a copied `page`, or from the browser extension by way of `server` and
//! `companion`. `add` stores it, if it finds no `conflict` with what is there.

mod add;
mod brute;
pub mod companion;
mod conflict;
mod draft;
mod name;
pub mod page;
mod program;
pub mod server;
mod settings;
mod write;

pub use add::{Added, add, foreign, share_crates};
pub use conflict::has_a_sample_of;
pub use draft::Draft;
pub use write::Change;
