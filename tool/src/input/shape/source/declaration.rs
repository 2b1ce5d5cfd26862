//! The syntax of proconio's macros.

use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Pat, Token, token};

/// Those that declare variables.
pub const INPUT_MACROS: [&str; 3] = ["input", "input_interactive", "input_once"];
/// Those that give one value.
pub const VALUE_MACROS: [&str; 3] = ["read_value", "read_value_interactive", "read_value_once"];

/// What `input!` is asked for.
#[derive(Clone, Debug)]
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
            let name = last_name(&path);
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

pub fn last_name(path: &syn::Path) -> String {
    path.segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default()
}

/// Another source is taken for stdin. If it is not, the samples will not fit.
fn skip_source(input: ParseStream) -> syn::Result<()> {
    let word = input.fork().parse::<syn::Ident>();
    if word.is_ok_and(|word| word == "from" || word == "source") && !input.peek2(Token![:]) {
        input.parse::<syn::Ident>()?;
        input.parse::<Option<Token![=]>>()?;
        input.parse::<syn::Expr>()?;
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}

/// The type that one `read_value!` asks for.
pub fn value_type(input: ParseStream) -> syn::Result<Type> {
    skip_source(input)?;
    Type::parse(input)
}

/// The patterns and types of one `input!`.
pub fn declarations(input: ParseStream) -> syn::Result<Vec<(Pat, Type)>> {
    skip_source(input)?;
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
