//! Gives each crate as one text that means at the bundle's edition what it did at its own.
//!
//! `modules` joins a crate's files, and `cfg` settles its conditions. rustc's `lints` take code up
//! an edition, and `downgrade` takes it down. What neither can keep becomes a `Doubt`.

pub mod cfg;
mod downgrade;
mod fastout;
mod guards;
mod lints;
mod modules;
mod sources;

pub use sources::{DEBUG_PRINT, Doubt, Sources};
