//! The order of the guesses. Each may rely on those before it.

use super::guesser::Guesser;
use crate::input::rule::{Entry, Example, Plan};
use crate::input::shape::{FieldId, FieldType, Shape};

#[derive(Debug)]
pub struct Guessed {
    /// The stated ones, and then the guesses.
    pub entries: Vec<Entry>,
    /// The fields whose greatest value is only the greatest in the examples.
    pub unbounded: Vec<FieldId>,
}

/// `plan` is that of the `stated` rules.
pub fn guess(
    shape: &Shape,
    stated: Vec<Entry>,
    plan: Plan,
    examples: &[Example],
    doubtful: &[FieldId],
    are_ranges_weak: bool,
) -> Guessed {
    let mut guesser = Guesser::new(shape, stated, plan, examples, doubtful, are_ranges_weak);
    for field in shape.tokens() {
        match shape[field].kind {
            FieldType::Integer => guesser.structure(field),
            FieldType::Decimal => guesser.decimal_places(field),
            FieldType::Letter => guesser.alphabet(field),
            FieldType::Word { letters } => guesser.word(field, letters),
        }
    }
    let unbounded = guesser.bounds();
    for field in shape.tokens() {
        match shape[field].kind {
            FieldType::Integer | FieldType::Decimal => guesser.number_patterns(field),
            FieldType::Letter => guesser.letter_patterns(field),
            FieldType::Word { letters } => guesser.word_patterns(field, letters),
        }
    }
    Guessed {
        entries: guesser.entries,
        unbounded,
    }
}
