//! What a bundle goes through before it is handed over.
//!
//! `refusals` looks for what cannot be the same on the judge. A `submission` is compiled with the
//! judge's flags, and again by the `judges_compiler`; where that is missing, clippy and a table of
//! newer `syntax` stand in. `platform` looks for another system's calls, and `behaviour` runs it.

mod behaviour;
mod judges_compiler;
pub mod platform;
pub mod probe;
pub mod refusals;
pub mod remarks;
mod submission;
pub mod syntax;

pub use behaviour::{Evidence, OtherInputs, Pair};
pub use judges_compiler::Assurance;
pub use submission::Submission;
