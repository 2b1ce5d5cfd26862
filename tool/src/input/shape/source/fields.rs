//! Turns what an `input!` asks for into fields and repeats.

use super::binding::Binding;
use super::declaration::Type;
use super::reader::Reader;
use crate::input::shape::expr::{Expr, Interval, Op};
use crate::input::shape::ids::{FieldId, RepeatId};
use crate::input::shape::tree::{Field, FieldType, Node, Repeat};
use syn::Pat;
use syn::spanned::Spanned;

/// An alias may lead to another, or in a circle.
const MAX_ALIASES: usize = 8;

impl Reader<'_> {
    /// Adds what reads a value of type `kind`, and binds `pattern` to it.
    pub fn declare(&mut self, pattern: &Pat, kind: &Type) -> syn::Result<()> {
        let name = match (pattern, self.expand(kind)) {
            (Pat::Tuple(names), Type::Tuple(kinds)) => {
                return names
                    .elems
                    .iter()
                    .zip(&kinds)
                    .try_for_each(|(name, kind)| self.declare(name, kind));
            }
            (Pat::Ident(name), _) => name.ident.to_string(),
            _ => "value".into(),
        };
        let binding = self.read(&name, kind, pattern.span().start().line)?;
        self.bind(pattern, binding);
        Ok(())
    }

    fn expand(&self, kind: &Type) -> Type {
        let meaning = |kind: &&Type| match kind {
            Type::Named(name) => self.items.types.get(name),
            _ => None,
        };
        let meanings = std::iter::successors(Some(kind), meaning);
        meanings.take(MAX_ALIASES).last().unwrap_or(kind).clone()
    }

    pub fn read(&mut self, name: &str, kind: &Type, line: usize) -> syn::Result<Binding> {
        self.descend(|reader| reader.read_parts(name, kind, line))
    }

    fn read_parts(&mut self, name: &str, kind: &Type, line: usize) -> syn::Result<Binding> {
        Ok(match self.expand(kind) {
            Type::Tuple(parts) => {
                let part = |(index, kind)| self.read(&format!("{name}.{index}"), kind, line);
                Binding::Tuple(
                    parts
                        .iter()
                        .enumerate()
                        .map(part)
                        .collect::<Result<_, _>>()?,
                )
            }
            Type::Array(element, length) => {
                let count = match length {
                    Some(length) => self.count(&length)?,
                    None => self
                        .field(&format!("{name}.len"), FieldType::Integer, "usize", line)
                        .into(),
                };
                let repeat = self.open(count.clone(), None);
                let element = self.read(name, &element, line)?;
                self.close(repeat);
                Binding::List(count, element.into())
            }
            Type::Named(kind) => self.read_token(name, &kind.to_lowercase(), line),
        })
    }

    fn read_token(&mut self, name: &str, type_name: &str, line: usize) -> Binding {
        let kind = match type_name {
            "char" => FieldType::Letter,
            "f32" | "f64" => FieldType::Decimal,
            // Also a modular or a big integer, with which the samples have to agree.
            _ => FieldType::Integer,
        };
        let field = self.field(name, kind, type_name, line);
        match type_name {
            "string" | "chars" | "bytes" => {
                let repeat = self.open(field.into(), Some(field));
                let letters = self.field(name, FieldType::Letter, "char", line);
                self.close(repeat);
                self.shape.fields[field].kind = FieldType::Word { letters };
                Binding::List(field.into(), Binding::Number(letters.into()).into())
            }
            "f32" | "f64" => Binding::Unknown,
            "usize1" | "isize1" => Binding::Number(Expr::from(field).op(Op::Sub, 1)),
            _ => Binding::Number(field.into()),
        }
    }

    fn field(&mut self, name: &str, kind: FieldType, type_name: &str, line: usize) -> FieldId {
        let id = self.shape.fields.next_id();
        let name = name.trim_start_matches("r#").to_owned();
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

    /// Begins a repeat. What is read until it is closed goes into its rows.
    pub fn open(&mut self, count: Expr, word: Option<FieldId>) -> RepeatId {
        let id = self.shape.repeats.next_id();
        let first = self.shape.fields.next_id();
        self.shape.repeats.push(Repeat {
            count,
            body: vec![],
            within: self.within,
            when: self.when.clone(),
            fields: first..first,
            word,
        });
        self.within = id;
        id
    }

    /// Ends it, and forgets it if it reads nothing.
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
}

/// The tokens that an integer type parses. Its name is in lower case.
fn capacity(name: &str) -> Interval {
    let unsigned = |bits: u32| Interval::new(0, (1 << bits) - 1);
    let signed = |bits: u32| Interval::new(-(1 << (bits - 1)), (1 << (bits - 1)) - 1);
    match name {
        "u8" => unsigned(8),
        "u16" => unsigned(16),
        "u32" => unsigned(32),
        "u64" | "usize" => unsigned(64),
        "u128" => Interval {
            least: 0,
            ..Interval::ALL
        },
        "usize1" => Interval {
            least: 1,
            ..unsigned(64)
        },
        "i8" => signed(8),
        "i16" => signed(16),
        "i32" => signed(32),
        "i64" | "isize" | "isize1" => signed(64),
        _ => Interval::ALL,
    }
}
