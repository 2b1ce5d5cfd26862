//! What a bundle goes through before it is handed over.

pub mod behaviour;
pub mod compile;
pub mod remarks;
