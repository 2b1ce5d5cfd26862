//! Makes a failing input smaller, until no element can go and no value can fall.
//!
//! An edit need not be valid. It is handed to the generator as wishes, so that lengths follow
//! and values stay within their limits, and it counts only if the result obeys every rule.
//!
//! A pass tries its edits in a fixed order, keeps each that is smaller and still fails, and
//! returns whether it kept any.

mod cut;
mod drop;
mod lower;
mod passes;
mod rearrange;
mod shrinker;
mod site;

pub use passes::shrink;
