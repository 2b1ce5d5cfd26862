//! Builds an input one value at a time, each within the limits that the earlier ones leave.
//!
//! A value may be *wished for*. Whole columns are, where drawing one at a time would not do, as
//! for a sorted array or a tree. So is an edited input, which the shrinker has mended here.

mod aim;
mod builder;
mod columns;
mod deck;
mod draw;
mod extremes;
mod generator;
mod large;
mod pairwise;
mod purpose;
mod rows;
mod small;
mod values;

pub use aim::{Extreme, Scale};
pub use builder::{Failure, MAX_VALUES};
pub use extremes::Extremes;
pub use generator::Generator;
