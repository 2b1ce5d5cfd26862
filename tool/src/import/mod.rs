//! Adds problems to the workspace. It creates files, appends to them, and fills in a template that
//! nobody has edited. An import that fails leaves nothing.
//!
//! A `draft` comes from a copied `page`, or from the browser extension by way of `server` and
//! `companion`. `target` says which problem it is for, and `add` stores it
//! there, if it finds no `conflict` with what is there.

mod add;
mod brute;
pub mod companion;
mod conflict;
mod draft;
mod init;
mod name;
pub mod page;
mod program;
pub mod server;
mod settings;
mod solution;
pub mod target;
mod write;

pub use add::{Added, add, foreign, share_crates};
pub use draft::{Draft, plain};
pub use init::init;
pub use write::Change;
