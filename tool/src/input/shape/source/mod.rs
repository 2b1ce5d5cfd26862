//! Reads a shape from a solution's source, by following it from `main` to each `input!`.
//!
//! The `interpreter` runs the solution symbolically: its `variables` hold `symbolic` values, which
//! are formulas over the input. Each `declaration` that it meets adds fields to the `builder`.

mod builder;
mod declaration;
mod interpreter;
mod items;
mod nesting;
mod read;
mod symbolic;
mod syntax;
mod variables;

pub use declaration::INPUT_MACROS;
pub use read::read;
