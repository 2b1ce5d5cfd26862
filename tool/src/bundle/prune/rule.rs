//! Takes a rule of `macro_rules!` apart.

use super::outline::Header;
use crate::bundle::read::crates::CrateId;
use crate::bundle::tokens::{self, Tokens, refill};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// What stands in a rule for each of its methods.
const SLOT: &str = "__kyopro_method";

/// A function in a trait's impl that a rule writes.
pub struct Method {
    pub name: String,
    pub header: Header,
    pub code: TokenStream,
}

/// The words that a call must spell out to match: not `$name`, its `:kind` or a lifetime, and nothing
/// in a group, which may be optional.
pub fn literals(matcher: TokenStream) -> Vec<String> {
    let tokens = Tokens::from(matcher);
    let is_variable = |at: usize| {
        tokens.is_punct(at.wrapping_sub(1), '$')
            || (tokens.is_punct(at.wrapping_sub(3), '$') && tokens.is_punct(at - 1, ':'))
    };
    (0..tokens.0.len())
        .filter(|&at| !is_variable(at) && !tokens.is_punct(at.wrapping_sub(1), '\''))
        .filter_map(|at| tokens.word(at))
        .collect()
}

/// A rule's body with a slot for each method. `within` is the impl whose braces hold `code`.
pub fn take_methods(
    code: TokenStream,
    krate: CrateId,
    within: Option<&Header>,
    methods: &mut Vec<Method>,
) -> TokenStream {
    let (tokens, mut rest, mut index) = (Tokens::from(code), TokenStream::new(), 0);
    let mut body_of_impl = None;
    while let Some(token) = tokens.0.get(index) {
        let keyword = (index..)
            .step_by(2)
            .find(|&at| tokens.attribute(at).is_none())
            .unwrap_or(index);
        let starts_item = index == 0 || tokens.item_end(index - 1) == index - 1;
        if let Some(header) = within.filter(|_| starts_item && tokens.is_word(keyword, "fn"))
            && let (Some(name), Some(code)) = (
                tokens.word(keyword + 1),
                tokens.0.get(index..=tokens.item_end(keyword)),
            )
        {
            methods.push(Method {
                name,
                header: header.clone(),
                code: code.iter().cloned().collect(),
            });
            rest.extend(tokens::lex(SLOT));
            index += code.len();
            continue;
        }
        if tokens.is_word(index, "impl") {
            body_of_impl = Some((tokens.item_end(index), Header::at(&tokens, index, krate)))
                .filter(|(_, header)| !header.is_inherent);
        }
        // A macro that is handed an impl may count on its parts.
        let header = body_of_impl
            .as_ref()
            .filter(|(body, _)| *body == index)
            .map(|(_, header)| header);
        let is_repetition = tokens.is_punct(index.wrapping_sub(1), '$')
            && tokens.group_in(index, Delimiter::Parenthesis).is_some();
        rest.extend([
            match tokens
                .group(index)
                .filter(|_| header.is_some() || is_repetition)
            {
                Some(group) => refill(group, take_methods(group.stream(), krate, header, methods)),
                None => token.clone(),
            },
        ]);
        index += 1;
    }
    rest
}

/// A rule with its slots filled in order.
pub fn put_methods(
    code: TokenStream,
    methods: &mut dyn Iterator<Item = TokenStream>,
) -> TokenStream {
    let fill = |token: TokenTree| match &token {
        TokenTree::Ident(ident) if ident == SLOT => methods.next().unwrap_or_default(),
        TokenTree::Group(group) => refill(group, put_methods(group.stream(), methods)).into(),
        _ => token.into(),
    };
    code.into_iter().map(fill).collect::<TokenStream>()
}

/// What `#[macro_export(local_inner_macros)]` does to a rule.
pub fn qualify_calls(code: TokenStream) -> TokenStream {
    let tokens = Tokens::from(code);
    let qualify = |(index, token): (usize, &TokenTree)| {
        let is_bare = !tokens.is_colons(index.wrapping_sub(2))
            && !tokens.is_punct(index.wrapping_sub(1), '$');
        let is_call = tokens
            .word(index)
            .is_some_and(|word| !tokens::is_among(&word, "if while"))
            && tokens.is_invocation(index + 1);
        match tokens.group(index) {
            Some(group) => refill(group, qualify_calls(group.stream())).into(),
            None if is_bare && is_call => quote!($crate::#token),
            None => token.clone().into(),
        }
    };
    tokens
        .0
        .iter()
        .enumerate()
        .map(qualify)
        .collect::<TokenStream>()
}
