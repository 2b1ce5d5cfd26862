//! The shape of an input.
//!
//! An array, a loop and a word are each a *repeat*, and all that is read at one place in
//! the source is one *field*. A word is a length and a repeat of letters, so that a grid needs
//! no rules of its own.

use super::expr::{Expr, Int, Interval, decimal};
use super::ids::{FieldId, ROOT, RepeatId, Table};
use std::cmp::Reverse;
use std::ops::{Index, Range};

#[derive(Debug, Default)]
pub struct Shape {
    pub fields: Table<FieldId, Field>,
    pub repeats: Table<RepeatId, Repeat>,
    /// The string literals of the source.
    pub literals: Vec<String>,
    /// Its integer literals, such as a modulus.
    pub numbers: Vec<Int>,
}

#[derive(Debug)]
pub struct Field {
    /// As in the source: `n`, or `edges.0` for a column of tuples.
    pub name: String,
    /// The name, made unique: two that are called `x` are `x@1` and `x@2`.
    pub label: String,
    pub kind: FieldType,
    /// What its type in the source can hold.
    pub capacity: Interval,
    pub within: RepeatId,
    /// The conditions of the branches that it is read in.
    pub when: Vec<Expr>,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Integer,
    Decimal,
    Letter,
    /// Its value is the word's length.
    Word {
        letters: FieldId,
    },
}

#[derive(Debug)]
pub struct Repeat {
    pub count: Expr,
    /// What a row holds.
    pub body: Vec<Node>,
    pub within: RepeatId,
    pub when: Vec<Expr>,
    /// Its fields, at any depth.
    pub fields: Range<FieldId>,
    /// The word whose letters it holds, if it does.
    pub word: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Field(FieldId),
    Repeat(RepeatId),
}

/// A moment in reading an input: just after a field, or at the end of a repeat whose last
/// field that is. Later moments are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub field: FieldId,
    pub end: Option<Reverse<RepeatId>>,
}

impl Point {
    pub fn after(field: FieldId) -> Self {
        Self { field, end: None }
    }

    /// What has just been read.
    pub fn node(self) -> Node {
        self.end
            .map_or(Node::Field(self.field), |end| Node::Repeat(end.0))
    }
}

impl Index<FieldId> for Shape {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}

impl Index<RepeatId> for Shape {
    type Output = Repeat;

    fn index(&self, id: RepeatId) -> &Repeat {
        &self.repeats[id]
    }
}

impl Shape {
    pub fn conditions(&self, node: Node) -> &[Expr] {
        match node {
            Node::Field(field) => &self[field].when,
            Node::Repeat(repeat) => &self[repeat].when,
        }
    }

    /// The repeat in whose own rows a field is.
    pub fn array_of(&self, field: FieldId) -> &Repeat {
        &self[self[field].within]
    }

    /// The fields of a repeat, at any depth.
    pub fn fields_in(&self, repeat: RepeatId) -> impl DoubleEndedIterator<Item = FieldId> {
        self.fields
            .ids()
            .filter(move |field| self[repeat].fields.contains(field))
    }

    /// The fields that are tokens of their own, and not a word's letters.
    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = FieldId> + Clone {
        self.fields
            .ids()
            .filter(|&field| self.word_of(field).is_none())
    }

    /// The repeats around a field, outermost first, less the root.
    pub fn nest(&self, field: FieldId) -> Vec<RepeatId> {
        let is_around = |&repeat: &RepeatId| repeat != ROOT && self[repeat].fields.contains(&field);
        self.repeats.ids().filter(is_around).collect()
    }

    /// The same, less the loop over test cases.
    pub fn dimensions(&self, field: FieldId) -> Vec<RepeatId> {
        let tests = self.tests();
        let mut nest = self.nest(field);
        nest.retain(|&repeat| Some(repeat) != tests);
        nest
    }

    pub fn is_scalar(&self, field: FieldId) -> bool {
        self.dimensions(field).is_empty()
    }

    /// The loop over test cases, if the input is only their number and that loop.
    pub fn tests(&self) -> Option<RepeatId> {
        let [Node::Field(count), Node::Repeat(tests)] = self[ROOT].body[..] else {
            return None;
        };
        let name = self[count].name.trim_start_matches('_').to_lowercase();
        let has_arrays = self
            .repeats
            .iter()
            .any(|inner| inner.within == tests && inner.word.is_none());
        let is_named_so = name.starts_with('t')
            || name.contains("test")
            || name.contains("case")
            || (name == "q" && has_arrays);
        (is_named_so && self[tests].word.is_none()).then_some(tests)
    }

    pub fn is_integer(&self, field: FieldId) -> bool {
        self[field].kind == FieldType::Integer
    }

    pub fn is_letter(&self, field: FieldId) -> bool {
        self[field].kind == FieldType::Letter
    }

    pub fn is_word(&self, field: FieldId) -> bool {
        self.letters_of(field).is_some()
    }

    pub fn letters_of(&self, word: FieldId) -> Option<FieldId> {
        match self[word].kind {
            FieldType::Word { letters } => Some(letters),
            _ => None,
        }
    }

    pub fn word_of(&self, letter: FieldId) -> Option<FieldId> {
        self.array_of(letter).word
    }

    /// Whether some branch depends on it, as on the kind of a query.
    pub fn is_tag(&self, field: FieldId) -> bool {
        let value = self
            .letters_of(field)
            .map_or(Expr::Field(field), Expr::Word);
        let mut conditions = self.fields.iter().flat_map(|other| &other.when);
        conditions.any(|condition| condition.has(|part| *part == value))
    }

    /// Whether some repeat's length depends on it.
    pub fn is_count(&self, field: FieldId) -> bool {
        let reads =
            |part: &Expr| matches!(*part, Expr::Field(read) | Expr::At(read, _) if read == field);
        self.repeats.iter().any(|repeat| repeat.count.has(reads))
    }

    /// Whether `earlier` has just one value for each value of `later`.
    pub fn sees(&self, later: FieldId, earlier: FieldId) -> bool {
        earlier <= later
            && self.array_of(earlier).fields.contains(&later)
            && self[later].when.starts_with(&self[earlier].when)
    }

    /// Whether two fields are arrays of one length, side by side.
    pub fn are_parallel(&self, a: FieldId, b: FieldId) -> bool {
        let [a, b] = [a, b].map(|field| self.array_of(field));
        a.fields != b.fields && a.within == b.within && a.count == b.count && a.when == b.when
    }

    /// Whether a field is all that its array's rows hold.
    pub fn is_alone(&self, field: FieldId) -> bool {
        self.array_of(field).body == [Node::Field(field)]
    }

    /// Whether every row of its repeat has the field, whichever branch the row takes.
    pub fn is_in_every_row(&self, field: FieldId) -> bool {
        self[field].when == self.array_of(field).when
    }

    /// The token that is read next.
    pub fn after(&self, field: FieldId) -> Option<FieldId> {
        self.tokens().find(|&other| other > field)
    }

    pub fn end_of(&self, repeat: RepeatId) -> Point {
        Point {
            field: self.fields_in(repeat).next_back().unwrap_or_default(),
            end: Some(Reverse(repeat)),
        }
    }

    /// Whether an expression has its value before a field is read. A constant has it even
    /// before the first.
    pub fn is_known_before(&self, expr: &Expr, field: FieldId) -> bool {
        expr.constant().is_some() || self.point(expr).field < field
    }

    /// The first moment at which all that an expression needs has been read.
    pub fn point(&self, expr: &Expr) -> Point {
        let point = |part: &Expr| match *part {
            Expr::Field(field) | Expr::At(field, _) => Point::after(field),
            Expr::Word(field) | Expr::Extreme(_, field) => self.end_of(self[field].within),
            Expr::Index(repeat) | Expr::Rest(repeat) => Point::after(self[repeat].fields.start),
            Expr::Sum(_, repeat) => self.end_of(repeat),
            Expr::Const(_) | Expr::Binary(..) => Point::default(),
        };
        expr.parts()
            .into_iter()
            .map(point)
            .max()
            .unwrap_or_default()
    }

    /// Whether at that moment each of its parts has the one value that it is meant to have: no
    /// loop that it is in has ended, and no branch that it is in has been left.
    pub fn can_evaluate(&self, expr: &Expr) -> bool {
        let point = self.point(expr);
        let place = point
            .end
            .map_or(self[point.field].within, |end| self[end.0].within);
        let is_open =
            |repeat: RepeatId| repeat <= place && self[repeat].fields.contains(&point.field);
        let is_taken = |branch: &[Expr]| self.conditions(point.node()).starts_with(branch);
        let is_at_hand = |array: &Repeat| is_open(array.within) && is_taken(&array.when);
        !expr.has(|part| {
            let is_known = match *part {
                Expr::Field(field) => is_open(self[field].within) && is_taken(&self[field].when),
                Expr::At(field, _) | Expr::Word(field) | Expr::Extreme(_, field) => {
                    is_at_hand(self.array_of(field)) && self.is_in_every_row(field)
                }
                Expr::Index(repeat) | Expr::Rest(repeat) => is_open(repeat),
                Expr::Sum(ref term, over) => {
                    let due = self.point(term);
                    is_at_hand(&self[over])
                        && self.can_evaluate(term)
                        && due.end.is_none()
                        && self[over].fields.contains(&due.field)
                }
                Expr::Const(_) | Expr::Binary(..) => true,
            };
            !is_known
        })
    }

    /// How a formula writes a field's value, which for a word is its length.
    pub fn value_name(&self, field: FieldId) -> String {
        match self[field].kind {
            FieldType::Word { .. } => format!("|{}|", self.spelling(field)),
            _ => self.spelling(field),
        }
    }

    /// How a formula writes one of a field's values.
    pub fn number(&self, field: FieldId, value: Int) -> String {
        match self[field].kind {
            FieldType::Decimal => decimal(value, 0),
            _ => value.to_string(),
        }
    }

    /// How to write a field in a rule: with a subscript for each dimension.
    pub fn spelling(&self, field: FieldId) -> String {
        let label = &self[field].label;
        match &["i", "j", "k", "l"][..self.dimensions(field).len().min(4)] {
            [] => label.clone(),
            [index] => format!("{label}_{index}"),
            indices => format!("{label}_{{{}}}", indices.join(",")),
        }
    }
}
