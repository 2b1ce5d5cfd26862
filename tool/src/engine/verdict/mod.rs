//! Judges one run of one solution. `cargo test`, `test`, `stress` and `bundle` all end here.

mod compare;
mod conversation;
mod ending;
mod excerpt;
mod grader;
mod interactor;
mod judgement;
mod named_files;
mod ruling;
mod tokens;

pub use ending::fault;
pub use excerpt::{Detail, Excerpt, Line, Subject};
pub use grader::Grader;
pub use judgement::{Failure, Judgement, Verdict};
#[cfg(feature = "cli")]
pub use {compare::identical, named_files::NamedFiles, ruling::helper_fault};
