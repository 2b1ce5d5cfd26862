//! Builds an input one value at a time, each within the limits that the earlier values leave.
//!
//! A value is drawn at random unless it has a *hint*, in which case it is the allowed value that
//! is nearest to the hint. Hints have two uses. A sorted array or a tree cannot be drawn one value
//! at a time, so it is made whole and passed on as hints. The shrinker passes an edited input as
//! hints, and gets the nearest valid input back.
//!
//! ```text
//! aim, caps, ───┬─ draft ─┬─ small, large ─ draw ─ columns ─┬─ builder ─┬─ generator
//! usage         │         └─ tree, deck ────────────────────┤           │
//!               │            keys, budget ──────────────────┘           │
//!               └─ extremes (with pairwise) ────────────────────────────┘
//! ```
//!
//! Each file imports only files that are to its left.

mod aim;
mod budget;
mod builder;
mod caps;
mod columns;
mod deck;
mod draft;
mod draw;
mod extremes;
mod generator;
mod keys;
mod large;
mod pairwise;
mod small;
mod tree;
mod usage;

pub use aim::Extreme;
pub use budget::MAX_VALUES;
pub use builder::{BuildError, spell};
pub use caps::Caps;
pub use extremes::Extremes;
pub use generator::Generator;
