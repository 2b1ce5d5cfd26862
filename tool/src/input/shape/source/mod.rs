//! Reads a shape from a solution's source, by following it from `main` to each `input!`.

mod binding;
mod control;
mod declaration;
mod expression;
mod fields;
mod items;
mod nesting;
mod read;
mod reader;
mod terms;

pub use declaration::INPUT_MACROS;
pub use read::read;
