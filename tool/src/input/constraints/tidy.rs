//! The form in which constraints are stored: one clause a line, with nothing invisible.
//!
//! It gives the same rules as the copy that it is made from. A sentence on layout stays whole, since
//! its prose shows the order of the names, and whether any word is passed over.

use super::read::{GRAMMAR, read};
use super::remark::{Remark, Trouble};
use crate::engine::text::visible_lines;
use crate::input::shape::Shape;

#[derive(Debug)]
pub struct Tidy {
    pub text: String,
    /// Whether the copy had flattened exponents, which the text has back.
    pub is_repaired: bool,
    /// What is wrong with the text, as far as that shows without a solution.
    pub remarks: Vec<Remark>,
}

pub fn tidy(copy: &str) -> Tidy {
    let no_solution = Shape::default();
    let original = read(&GRAMMAR, copy, &no_solution);
    let text = visible_lines(original.tidy.lines()) + "\n";
    let mut remarks = vec![];
    for clause in read(&GRAMMAR, &text, &no_solution).clauses {
        // The stored text may have a real power by now, and so no longer put `240` in doubt.
        let twin = original
            .clauses
            .iter()
            .find(|twin| twin.text == clause.text);
        match (&clause.claims, twin.and_then(|twin| twin.note.as_ref())) {
            (Err(why), _) => remarks.push(clause.remark(Trouble::NotUsed(why.clone()))),
            (_, Some(Trouble::Literal)) => remarks.push(clause.remark(Trouble::Literal)),
            _ => {}
        }
    }
    let mut notes = original.clauses.iter().map(|clause| &clause.note);
    Tidy {
        is_repaired: notes.any(|note| matches!(note, Some(Trouble::Repaired))),
        text,
        remarks,
    }
}
