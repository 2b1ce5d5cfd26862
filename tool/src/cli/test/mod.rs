//! `kyopro test`.

mod arguments;
mod command;
mod printer;

pub use arguments::Arguments;
pub use command::test;
