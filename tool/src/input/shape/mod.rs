//! What an input consists of, as a solution's `input!` calls say.
//!
//! An array, a loop and a word are each a *repeat*, and all that is read at one place in
//! the source is one *field*. A word is a hidden length and a repeat of letters, so that a
//! grid needs no rules of its own.

mod control;
mod declaration;
mod nesting;
mod terms;
#[cfg(test)]
mod tests;

use super::expr::Expr;
use std::ops::Range;

/// Fields are numbered in reading order.
pub type FieldId = usize;
/// A repeat's number is lower than those of the repeats in it.
pub type RepeatId = usize;

/// The whole input, as a repeat of one row.
pub const ROOT: RepeatId = 0;

#[derive(Default)]
pub struct Shape {
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    /// The string literals of the source.
    pub literals: Vec<String>,
}

pub struct Field {
    /// As in the source: `n`, or `edges.0` for a column of tuples.
    pub name: String,
    /// The name, made unique: two that are called `x` are `x@1` and `x@2`.
    pub label: String,
    pub kind: Kind,
    pub within: RepeatId,
    /// The conditions of the branches that it is read in.
    pub when: Vec<Expr>,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    Decimal,
    Letter,
    /// The length of a word, whose letters are the next field.
    Length,
}

pub struct Repeat {
    pub count: Expr,
    /// What a row holds.
    pub body: Vec<Node>,
    pub within: RepeatId,
    pub when: Vec<Expr>,
    /// Its fields, at any depth.
    pub fields: Range<FieldId>,
    pub is_word: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Field(FieldId),
    Repeat(RepeatId),
}

impl Shape {
    pub fn conditions(&self, node: Node) -> &[Expr] {
        match node {
            Node::Field(field) => &self.fields[field].when,
            Node::Repeat(repeat) => &self.repeats[repeat].when,
        }
    }

    /// The repeats around a field, outermost first, less the root.
    pub fn nest(&self, field: FieldId) -> Vec<RepeatId> {
        let around = |&id: &RepeatId| self.repeats[id].fields.contains(&field);
        (1..self.repeats.len()).filter(around).collect()
    }

    /// The same, less the loop over test cases.
    pub fn dimensions(&self, field: FieldId) -> Vec<RepeatId> {
        let mut nest = self.nest(field);
        nest.retain(|&repeat| Some(repeat) != self.tests());
        nest
    }

    /// The loop over test cases, if the input is only their number and that loop.
    pub fn tests(&self) -> Option<RepeatId> {
        let [Node::Field(count), Node::Repeat(tests)] = self.repeats[ROOT].body[..] else {
            return None;
        };
        let name = self.fields[count]
            .name
            .trim_start_matches('_')
            .to_lowercase();
        let has_arrays = self.repeats[tests + 1..].iter().any(|inner| !inner.is_word);
        let is_named_so = name.starts_with('t')
            || name.contains("test")
            || name.contains("case")
            || (name == "q" && has_arrays);
        (is_named_so && !self.repeats[tests].is_word).then_some(tests)
    }

    /// Whether a field is a letter of a word, and not a token of its own.
    pub fn in_word(&self, field: FieldId) -> bool {
        self.repeats[self.fields[field].within].is_word
    }

    /// Whether some branch depends on it, as on the kind of a query.
    pub fn is_tag(&self, field: FieldId) -> bool {
        let mut conditions = self.fields.iter().flat_map(|other| &other.when);
        conditions.any(|condition| {
            condition.mentions(field) || condition.parts().contains(&&Expr::Word(field))
        })
    }

    /// Whether some repeat's length depends on it.
    pub fn is_count(&self, field: FieldId) -> bool {
        let reads =
            |part: &Expr| matches!(*part, Expr::Field(read) | Expr::At(read, _) if read == field);
        self.repeats
            .iter()
            .any(|repeat| repeat.count.parts().into_iter().any(reads))
    }

    /// Whether `earlier` has just one value for each value of `later`.
    pub fn sees(&self, later: FieldId, earlier: FieldId) -> bool {
        let [a, b] = [earlier, later].map(|field| &self.fields[field]);
        earlier <= later
            && self.repeats[a.within].fields.contains(&later)
            && b.when.starts_with(&a.when)
    }

    /// Whether two fields are arrays of one length, side by side.
    pub fn are_parallel(&self, a: FieldId, b: FieldId) -> bool {
        let [a, b] = [a, b].map(|field| &self.repeats[self.fields[field].within]);
        a.fields != b.fields && (a.within, &a.count, &a.when) == (b.within, &b.count, &b.when)
    }

    /// The field of a repeat's own rows, if that is all they hold.
    pub fn sole_field(&self, repeat: RepeatId) -> Option<FieldId> {
        if let [Node::Field(field)] = self.repeats[repeat].body[..] {
            Some(field)
        } else {
            None
        }
    }
}
