//! Lowers claims to rules: gives each name its field, and each index its repeat.
//!
//! `likeness`, `names`, `parts` and `position` settle what the names of a whole file mean. Then
//! `lower` hands each claim to a `Binder`, which is built up in layers. Each of these files uses only
//! those before it: `binder` finds an element's value, `number` a term's, and `place` the row in
//! which a rule is checked; `comparison`, `distinct`, `property` and `graph` make the rules.

mod binder;
mod comparison;
mod distinct;
mod graph;
mod likeness;
mod lower;
mod names;
mod number;
mod parts;
mod place;
mod position;
mod property;
mod ratio;

pub use lower::{Evidence, Refusal};
pub use names::{Key, Names};
pub use parts::{write_out_parts, write_out_products};
pub use position::match_by_position;
