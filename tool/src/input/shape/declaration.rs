//! Reads the inside of an `input!` into fields and repeats.

use super::control::Reader;
use super::terms::Binding;
use super::{Field, Kind, Node, Repeat, RepeatId};
use crate::input::expr::{Expr, Op};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Pat, Token, token};

/// What `input!` is asked for.
#[derive(Clone)]
pub enum Type {
    Named(String),
    Tuple(Vec<Type>),
    /// With no length, the input gives it first.
    Array(Box<Type>, Option<Box<syn::Expr>>),
}

impl Type {
    pub fn parse(input: ParseStream) -> syn::Result<Self> {
        let inside;
        if input.peek(token::Bracket) {
            syn::bracketed!(inside in input);
            let element = Self::parse(&inside)?.into();
            let length = match inside.parse::<Option<Token![;]>>()? {
                Some(_) => Some(inside.parse()?),
                None => None,
            };
            Ok(Self::Array(element, length))
        } else if input.peek(token::Paren) {
            syn::parenthesized!(inside in input);
            Ok(Self::Tuple(
                inside
                    .parse_terminated(Self::parse, Token![,])?
                    .into_iter()
                    .collect(),
            ))
        } else {
            let path: syn::Path = input.parse()?;
            let name = super::terms::last_name(&path);
            if name == "with" {
                return Err(syn::Error::new(
                    path.span(),
                    "`with` reads in a way of its own",
                ));
            }
            Ok(Self::Named(name))
        }
    }
}

/// The patterns and types of one `input!`.
pub fn declarations(input: ParseStream) -> syn::Result<Vec<(Pat, Type)>> {
    let word = input.fork().parse::<syn::Ident>();
    // Another source is taken for stdin. If it is not, the samples will not fit.
    if word.is_ok_and(|word| word == "from" || word == "source") && !input.peek2(Token![:]) {
        input.parse::<syn::Ident>()?;
        input.parse::<Option<Token![=]>>()?;
        input.parse::<syn::Expr>()?;
    }
    let mut declarations = vec![];
    loop {
        while input.parse::<Option<Token![,]>>()?.is_some() {}
        if input.is_empty() {
            return Ok(declarations);
        }
        let pattern = Pat::parse_single(input)?;
        input.parse::<Token![:]>()?;
        declarations.push((pattern, Type::parse(input)?));
    }
}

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
        match kind {
            Type::Named(name) => self.items.types.get(name).unwrap_or(kind).clone(),
            _ => kind.clone(),
        }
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
                    None => self.field(&format!("{name}.len"), Kind::Integer, line),
                };
                let repeat = self.open(count.clone(), false);
                let element = self.read(name, &element, line)?;
                self.close(repeat);
                Binding::List(count, element.into())
            }
            Type::Named(kind) => match kind.to_lowercase().as_str() {
                "string" | "chars" | "bytes" => {
                    let length = self.field(name, Kind::Length, line);
                    let repeat = self.open(length.clone(), true);
                    let letter = self.field(name, Kind::Letter, line);
                    self.close(repeat);
                    Binding::List(length, Binding::Number(letter).into())
                }
                "char" => Binding::Number(self.field(name, Kind::Letter, line)),
                "f32" | "f64" => {
                    self.field(name, Kind::Decimal, line);
                    Binding::Unknown
                }
                "usize1" | "isize1" => {
                    Binding::Number(self.field(name, Kind::Integer, line).op(Op::Sub, 1))
                }
                // Also a modular or a big integer. The samples have to agree.
                _ => Binding::Number(self.field(name, Kind::Integer, line)),
            },
        })
    }

    fn field(&mut self, name: &str, kind: Kind, line: usize) -> Expr {
        let (id, within) = (self.shape.fields.len(), self.within);
        let name = name.trim_start_matches("r#").to_owned();
        self.shape.fields.push(Field {
            label: name.clone(),
            name,
            kind,
            within,
            when: self.when.clone(),
            line,
        });
        self.shape.repeats[within].body.push(Node::Field(id));
        Expr::Field(id)
    }

    /// Begins a repeat. What is read until it is closed goes into its rows.
    pub fn open(&mut self, count: Expr, is_word: bool) -> RepeatId {
        let (id, first) = (self.shape.repeats.len(), self.shape.fields.len());
        self.shape.repeats.push(Repeat {
            count,
            body: vec![],
            within: self.within,
            when: self.when.clone(),
            fields: first..first,
            is_word,
        });
        self.within = id;
        id
    }

    /// Ends it, and forgets it if it reads nothing.
    pub fn close(&mut self, id: RepeatId) {
        let repeat = &mut self.shape.repeats[id];
        repeat.fields.end = self.shape.fields.len();
        self.within = repeat.within;
        if repeat.fields.is_empty() {
            self.shape.repeats.truncate(id);
        } else if id != self.within {
            self.shape.repeats[self.within].body.push(Node::Repeat(id));
        }
    }
}
