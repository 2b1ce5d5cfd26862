//! Makes a failing input smaller, until no row can be dropped and no value can be lowered.
//!
//! An edit need not be valid. The edited input goes to the generator as hints, and the generator
//! returns the nearest input that obeys every rule: if N falls from 5 to 3, a vertex 5 becomes 3.
//!
//! A *pass* tries one family of edits in a fixed order. It keeps each result that is smaller and
//! still fails, and returns whether it kept any.

mod cut;
mod drop;
mod lower;
mod passes;
mod rearrange;
mod shrinker;
mod site;

pub use passes::shrink;
