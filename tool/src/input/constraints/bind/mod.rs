//! Turns claims into rules: gives each name its field, and each index its repeat.

mod binder;
mod comparison;
mod graph;
mod names;
mod number;
mod pairs;
mod parts;
mod position;
mod property;
mod ratio;
mod readings;

pub use names::{Key, Names};
pub use parts::write_out_parts;
pub use position::match_by_position;
pub use readings::{Evidence, Failure};
