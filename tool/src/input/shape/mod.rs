//! The shape of an input: which tokens it has, and how many of each.
//!
//! `source` derives a shape from a solution's `input!` calls, and `tree` is that shape. An input
//! is a `value` of it, which `format` parses and prints. Lengths and conditions are an `expr`,
//! which is evaluated in the `scope` of the values that have been read so far.

mod expr;
mod format;
mod ids;
mod polynomial;
mod scope;
mod source;
mod tree;
mod value;

pub use expr::{Expr, Int, Interval, Op, PLACES, UNIT, hash, letters};
pub use format::{Format, as_char};
pub use ids::{FieldId, ROOT, RepeatId, Table};
pub use scope::{RowCounter, Scope};
pub use source::{INPUT_MACROS, read};
pub use tree::{FieldType, Node, Point, Shape};
pub use value::{Input, Step, Value, cells, walk};
