//! Builds a shape one token at a time, in the order in which the solution reads them.

use super::symbolic::Symbolic::{self, List, Number, Unknown};
use crate::input::shape::expr::{Expr, Interval};
use crate::input::shape::ids::{FieldId, RepeatId};
use crate::input::shape::tree::{Field, FieldType, Node, Repeat, Shape};

/// The name of a field that the source does not name, as in `read_value!(usize)`.
pub const UNNAMED: &str = "value";

/// A shape so far, and the place in it where the next field goes.
#[derive(Debug, Default)]
pub struct ShapeBuilder {
    pub shape: Shape,
    /// The innermost repeat that is open.
    within: RepeatId,
    /// The conditions of the branches that are being followed, outermost first.
    pub when: Vec<Expr>,
}

impl ShapeBuilder {
    /// Adds a token of the type that is called `type_name` in lower case. Returns the value that
    /// the solution gets from the token, which for `Usize1` is one less than is written.
    pub fn token(&mut self, name: &str, type_name: &str, line: usize) -> Symbolic {
        let field = self.field(name, type_name, line);
        let value = Expr::Field(field);
        match type_name {
            "string" | "chars" | "bytes" => {
                let repeat = self.open(value.clone());
                let letters = self.field(name, "char", line);
                self.close(repeat);
                self.shape.repeats[repeat].word = Some(field);
                self.shape.fields[field].kind = FieldType::Word { letters };
                List(value, Number(letters.into()).into())
            }
            "f32" | "f64" => Unknown,
            "usize1" | "isize1" => Number(value - 1),
            _ => Number(value),
        }
    }

    pub fn field(&mut self, name: &str, type_name: &str, line: usize) -> FieldId {
        let id = self.next_field();
        let name = name.trim_start_matches("r#").to_owned();
        let kind = match type_name {
            "char" => FieldType::Letter,
            "f32" | "f64" => FieldType::Decimal,
            // An unknown type, such as `ModInt`, is taken for an integer. If it is something
            // else, the samples will not parse.
            _ => FieldType::Integer,
        };
        self.shape.fields.push(Field {
            label: name.clone(),
            name,
            kind,
            capacity: capacity(type_name),
            within: self.within,
            when: self.when.clone(),
            line,
        });
        self.shape.repeats[self.within].body.push(Node::Field(id));
        id
    }

    /// The id that the next field will get. If it has grown over some code, that code reads.
    pub fn next_field(&self) -> FieldId {
        self.shape.fields.next_id()
    }

    /// Begins a repeat of `count` rows. What is read until it is closed goes into each row.
    pub fn open(&mut self, count: Expr) -> RepeatId {
        let id = self.shape.repeats.next_id();
        let first = self.next_field();
        self.shape.repeats.push(Repeat {
            count,
            body: vec![],
            within: self.within,
            when: self.when.clone(),
            fields: first..first,
            word: None,
        });
        self.within = id;
        id
    }

    /// Ends a repeat. One that reads nothing, as most loops of a solution do, is dropped.
    pub fn close(&mut self, id: RepeatId) {
        let repeat = &mut self.shape.repeats[id];
        repeat.fields.end = self.shape.fields.next_id();
        self.within = repeat.within;
        if repeat.fields.is_empty() {
            self.shape.repeats.pop();
        } else if id != self.within {
            self.shape.repeats[self.within].body.push(Node::Repeat(id));
        }
    }

    /// Gives `name` to the unnamed fields from `first` on, unless a field has that name already.
    /// So the field of `let n = read_value!(usize)` is called `n`.
    pub fn name_fields(&mut self, first: FieldId, name: String) {
        let fields = &mut self.shape.fields;
        if fields.iter().any(|field| field.name == name) {
            return;
        }
        for id in fields.ids() {
            if id >= first && fields[id].name == UNNAMED {
                fields[id].name.clone_from(&name);
            }
        }
    }

    /// The formula by which a value is compared. A word is compared by its hash, so that
    /// `op == "add"` is an equation of numbers.
    pub fn comparable(&self, value: Symbolic) -> Option<Expr> {
        let List(_, element) = value else {
            return value.number();
        };
        let (letter, _) = element.number()?.as_offset()?;
        self.shape.word_of(letter)?;
        Some(Expr::Word(letter))
    }
}

/// The tokens that an integer type can parse, given the type's name in lower case.
fn capacity(type_name: &str) -> Interval {
    let bits = match type_name {
        "u8" | "i8" => 8,
        "u16" | "i16" => 16,
        "u32" | "i32" => 32,
        "u64" | "i64" | "usize" | "isize" | "isize1" => 64,
        "usize1" => return Interval::new(1, u64::MAX.into()),
        "u128" => return Interval::new(0, Interval::ALL.most),
        _ => return Interval::ALL,
    };
    let values = 1 << bits;
    let least = if type_name.starts_with('u') {
        0
    } else {
        -values / 2
    };
    Interval::new(least, least + values - 1)
}
