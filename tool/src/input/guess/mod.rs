//! Guesses the rules that are not stated, from what holds in every example.
//!
//! Where the stated rules bound a field they are taken to say all about it, unless a clause that
//! is not in force seems to name it. Each guess comes with the line of `constraints.txt` that
//! means the same, so that the user can correct it.

mod bounds;
mod guesser;
mod patterns;
mod structure;
mod words;

pub use guesser::Guesser;

use crate::input::shape::{FieldId, FieldType};

impl Guesser<'_> {
    /// Adds the guesses, each of which may rely on those before it: what a value is, then its bounds,
    /// then how it relates to others. Returns the fields whose ceiling is only that of the examples.
    pub fn guess(&mut self) -> Vec<FieldId> {
        let shape = self.shape;
        for field in shape.tokens() {
            match shape[field].kind {
                FieldType::Integer => self.structure(field),
                FieldType::Decimal => self.decimal_places(field),
                FieldType::Letter => self.alphabet(field),
                FieldType::Word { letters } => self.word(field, letters),
            }
        }
        let unbounded = self.bounds();
        for field in shape.tokens() {
            match shape[field].kind {
                FieldType::Integer | FieldType::Decimal => self.number_patterns(field),
                FieldType::Letter => self.marks(field),
                FieldType::Word { letters } => self.word_patterns(field, letters),
            }
        }
        unbounded
    }
}
