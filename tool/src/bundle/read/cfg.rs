//! Settles the `cfg` conditions that depend on how Cargo built a crate, and drops the
//! attributes that do not change its meaning. Conditions on the target or the profile are
//! left for the judge's compiler.
//!
//! It works on tokens because crates pass conditions to their macros as arguments.

use super::crates::Crate;
use crate::bundle::tokens::{Tokens, is_among, lex, refill};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

const INERT: &str = "allow clippy deny deprecated doc expect forbid must_use rustfmt warn";
const NEVER_SET: &str = "clippy debug_assertions doc docsrs doctest miri test";

enum Condition {
    Known(bool),
    Open(TokenStream),
}

impl Condition {
    fn into_tokens(self) -> TokenStream {
        match self {
            Self::Known(true) => lex("all()"),
            Self::Known(false) => lex("any()"),
            Self::Open(tokens) => tokens,
        }
    }
}

/// Whether a settled attribute, without its brackets, compiles its item out.
pub fn disables(attribute: &TokenStream) -> bool {
    let tokens = Tokens::from(attribute.clone());
    tokens.is_word(0, "test")
        || (tokens.is_word(0, "cfg") && attribute.to_string().replace(' ', "") == "cfg(any())")
}

pub fn settle(stream: TokenStream, krate: &Crate) -> TokenStream {
    settle_within(stream, krate, false)
}

/// Within a macro's arguments an empty attribute stands in for one that is dropped, since
/// the macro may count on it.
fn settle_within(stream: TokenStream, krate: &Crate, in_arguments: bool) -> TokenStream {
    let tokens = Tokens::from(stream);
    let mut settled = TokenStream::new();
    let (mut index, mut disabled_body) = (0, None);
    while let Some(token) = tokens.0.get(index) {
        let bang = usize::from(tokens.is_punct(index + 1, '!'));
        let attribute = tokens
            .group_in(index + 1 + bang, Delimiter::Bracket)
            .filter(|_| tokens.is_punct(index, '#'));
        let condition = tokens
            .group_in(index + 1 + bang, Delimiter::Parenthesis)
            .filter(|_| tokens.is_word(index, "cfg"));
        let head = &tokens.0[index..(index + 1 + bang).min(tokens.0.len())];
        if let Some(attribute) = attribute {
            let mut kept = settle_attribute(attribute.stream(), krate);
            if in_arguments && kept.is_empty() {
                kept.push(stand_in(attribute.stream()));
            }
            // Macros often write whole modules of tests.
            let end = tokens.item_end(index);
            if !in_arguments
                && bang == 0
                && kept.iter().any(disables)
                && (index..end).any(|at| tokens.is_word(at, "mod") || tokens.is_word(at, "fn"))
                && !(index..end).any(|at| tokens.is_punct(at, ','))
            {
                disabled_body = Some(end);
            }
            settled.extend(kept.iter().map(|content| quote!(#(#head)* [#content])));
            index += 2 + bang;
        } else if let Some(condition) = condition {
            let condition = evaluate(condition.stream(), krate).into_tokens();
            settled.extend(quote!(#(#head)* (#condition)));
            index += 2 + bang;
        } else {
            let is_arguments = tokens.is_punct(index.wrapping_sub(1), '!')
                && tokens.word(index.wrapping_sub(2)).is_some();
            let inside = |group| match disabled_body {
                Some(body) if body == index => refill(group, TokenStream::new()),
                _ => refill(
                    group,
                    settle_within(group.stream(), krate, in_arguments || is_arguments),
                ),
            };
            settled.extend([tokens.group(index).map_or_else(|| token.clone(), inside)]);
            index += 1;
        }
    }
    settled
}

/// An attribute that does nothing, and still matches a macro that asks for this one by name.
fn stand_in(content: TokenStream) -> TokenStream {
    lex(match Tokens::from(content).word(0).as_deref() {
        Some("cfg") => "cfg(all())",
        Some("cfg_attr") => "cfg_attr(any(),)",
        _ => "doc=\"\"",
    })
}

/// The attributes that take the place of one, each without its brackets.
fn settle_attribute(content: TokenStream, krate: &Crate) -> Vec<TokenStream> {
    let tokens = Tokens::from(content.clone());
    let name = tokens.word(0).unwrap_or_default();
    let arguments = tokens
        .group(1)
        .map(|group| Tokens::from(group.stream()).split_commas())
        .unwrap_or_default();
    let has_variable = || {
        content.to_string().contains('$') && !matches!(tokens.0[..], [_, _, TokenTree::Literal(_)])
    };
    match (name.as_str(), &arguments[..]) {
        _ if has_variable() => vec![settle(content, krate)],
        ("cfg", [condition]) => match evaluate(condition.clone(), krate) {
            Condition::Known(true) => vec![],
            condition => {
                let condition = condition.into_tokens();
                vec![quote!(cfg(#condition))]
            }
        },
        ("cfg_attr", [condition, attributes @ ..]) => {
            let attributes = attributes
                .iter()
                .flat_map(|attribute| settle_attribute(attribute.clone(), krate));
            match evaluate(condition.clone(), krate) {
                Condition::Known(holds) => attributes.filter(|_| holds).collect(),
                Condition::Open(condition) => attributes
                    .map(|attribute| quote!(cfg_attr(#condition, #attribute)))
                    .collect(),
            }
        }
        _ if is_among(&name, INERT) => vec![],
        _ => vec![content],
    }
}

fn evaluate(condition: TokenStream, krate: &Crate) -> Condition {
    let tokens = Tokens::from(condition.clone());
    let name = tokens.word(0).unwrap_or_default();
    let Some(operands) = tokens.group(1).filter(|_| !name.is_empty()) else {
        let text = condition.to_string().replace(' ', "");
        return match text
            .strip_prefix("feature=\"")
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(feature) => {
                Condition::Known(krate.features.iter().any(|enabled| enabled == feature))
            }
            None if krate.cfgs.contains(&text) => Condition::Known(true),
            None if is_among(&text, NEVER_SET) => Condition::Known(false),
            None => Condition::Open(condition),
        };
    };
    // One operand with this value decides the whole.
    let decisive = name != "all";
    let mut open = vec![];
    for operand in Tokens::from(operands.stream()).split_commas() {
        match evaluate(operand, krate) {
            Condition::Known(holds) if name == "not" => return Condition::Known(!holds),
            Condition::Known(holds) if holds == decisive => return Condition::Known(holds),
            Condition::Known(_) => {}
            Condition::Open(operand) => open.push(operand),
        }
    }
    let operator = &tokens.0[0];
    if open.is_empty() {
        Condition::Known(!decisive)
    } else {
        Condition::Open(quote!(#operator(#(#open),*)))
    }
}
