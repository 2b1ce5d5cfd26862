//! The syntax of proconio's macros.

use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Pat, Path, Result, Token, token};

/// The macros of proconio that declare variables, as in `input! { n: usize }`.
pub const INPUT_MACROS: [&str; 3] = ["input", "input_interactive", "input_once"];
/// The macros of proconio that return one value, as in `read_value!(usize)`.
pub const VALUE_MACROS: [&str; 3] = ["read_value", "read_value_interactive", "read_value_once"];

/// A type as `input!` writes it, such as `[(Usize1, i64); n]`.
#[derive(Clone, Debug)]
pub enum ReadType {
    Named(String),
    Tuple(Vec<ReadType>),
    /// An element type and a length. Where there is no length, as in `[u8]`, the input gives it
    /// just before the elements.
    Array(Box<ReadType>, Option<Box<Expr>>),
}

impl ReadType {
    pub fn parse(input: ParseStream) -> Result<Self> {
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
            let columns = inside.parse_terminated(Self::parse, Token![,])?;
            Ok(Self::Tuple(Vec::from_iter(columns)))
        } else {
            let path: Path = input.parse()?;
            let name = last_name(&path);
            if name == "with" {
                return Err(Error::new(path.span(), "`with` reads in a way of its own"));
            }
            Ok(Self::Named(name))
        }
    }
}

/// The last word of a path, such as `Chars` in `proconio::marker::Chars`.
pub fn last_name(path: &Path) -> String {
    path.segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default()
}

/// Skips the `from source,` that may open a macro. That source is assumed to wrap stdin; if it
/// does not, the samples will not fit the shape.
fn skip_source(input: ParseStream) -> Result<()> {
    let word = input.fork().parse::<Ident>();
    if word.is_ok_and(|word| word == "from" || word == "source") && !input.peek2(Token![:]) {
        input.parse::<Ident>()?;
        input.parse::<Option<Token![=]>>()?;
        input.parse::<Expr>()?;
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}

/// The type that one `read_value!` asks for.
pub fn value_type(input: ParseStream) -> Result<ReadType> {
    skip_source(input)?;
    ReadType::parse(input)
}

/// The patterns and types of one `input!`.
pub fn declarations(input: ParseStream) -> Result<Vec<(Pat, ReadType)>> {
    skip_source(input)?;
    let mut declarations = vec![];
    loop {
        while input.parse::<Option<Token![,]>>()?.is_some() {}
        if input.is_empty() {
            return Ok(declarations);
        }
        let pattern = Pat::parse_single(input)?;
        input.parse::<Token![:]>()?;
        declarations.push((pattern, ReadType::parse(input)?));
    }
}
