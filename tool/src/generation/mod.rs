//! Where inputs come from: the problem's generator, or else the solution's `input!`.

mod derive;
mod inputs;

pub use derive::Derived;
pub use inputs::{Inputs, Round};
