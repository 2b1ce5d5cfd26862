//! What an input consists of, as a solution's `input!` calls say, and inputs as values of it.

mod expr;
mod format;
mod ids;
mod scope;
mod source;
mod tree;
mod value;

pub use expr::{Expr, Int, Interval, Op, PLACES, UNIT, hash, letters};
pub use format::{Format, as_char};
pub use ids::{FieldId, ROOT, RepeatId, Table};
pub use scope::Scope;
pub use source::{INPUT_MACROS, read};
pub use tree::{FieldType, Node, Point, Shape};
pub use value::{Input, Step, Value, cells, walk};
