//! Reads a rule of `macro_rules!`, as far as that is simple.

use crate::bundle::tokens::{Cursor, Tokens};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashMap;

/// The words that a call gives to each variable.
pub type Bindings = HashMap<String, Vec<String>>;

/// The words that a call must spell out to match: not `$name`, its `:kind` or a lifetime, and
/// nothing in a group, which may be optional.
pub fn literals(matcher: &Tokens) -> Vec<String> {
    let is_kind = |at: Cursor| (at - 1).is_punct(":") && (at - 2).is_variable();
    let literals = matcher
        .cursors()
        .filter(|&at| !at.is_variable() && !is_kind(at) && !at.is_lifetime());
    literals.filter_map(Cursor::word).collect()
}

/// What the arguments bind if they match: a whole list, or the names that they start with.
pub fn bindings(matcher: &Tokens, arguments: &Tokens) -> Bindings {
    if let Some(variable) = list_variable(matcher) {
        return Bindings::from_iter(list(arguments).map(|words| (variable, words)));
    }
    let mut bindings = Bindings::new();
    let mut pattern = matcher.first();
    let mut given = arguments.first();
    while let Some(word) = given.word().filter(|_| pattern.is_punct("$")) {
        let next = given + 1;
        let is_type = (pattern + 3).is_word("ty") && (next.is_outside() || next.is_punct(",;<="));
        if !is_type && !(pattern + 3).is_word("ident") {
            break;
        }
        bindings.extend((pattern + 1).word().map(|variable| (variable, vec![word])));
        if !(next.is_punct(",") && (pattern + 4).is_punct(",")) {
            break;
        }
        pattern = pattern + 5;
        given = given + 2;
    }
    bindings
}

/// The `x` of a matcher that is nothing but a list, as `$($x:ident),*` is.
fn list_variable(matcher: &Tokens) -> Option<String> {
    let repetition = matcher.first() + 1;
    let element = repetition.inside();
    let variable = element.first() + 1;
    let is_sign =
        |at: Cursor| at.word().is_none() && at.inside().cursors().all(|at| at.is_punct(",;"));
    let is_alone = (repetition + 1)
        .onwards()
        .chain((variable + 3).onwards())
        .all(is_sign);
    variable
        .word()
        .filter(|_| repetition.is_variable() && variable.is_variable() && is_alone)
}

fn list(arguments: &Tokens) -> Option<Vec<String>> {
    arguments
        .cursors()
        .filter(|at| !at.is_punct(",;"))
        .map(Cursor::word)
        .collect()
}

/// What a rule that only repeats something for each word of a list makes of these arguments.
pub fn expand_list(rule: &Tokens, arguments: &Tokens) -> Option<TokenStream> {
    let variable = list_variable(&rule.first().inside())?;
    let body = (rule.first() + 3).inside();
    let repetition = body.first() + 1;
    let is_whole = repetition.is_variable() && (repetition + 2).is_outside();
    list(arguments).filter(|_| is_whole)?;
    let words = arguments.cursors().filter(|at| at.word().is_some());
    Some(
        words
            .map(|word| substitute(&repetition.inside(), &variable, word))
            .collect(),
    )
}

fn substitute(code: &Tokens, variable: &str, value: Cursor) -> TokenStream {
    let is_it = |at: Cursor| at.is_variable() && at.is_word(variable);
    let token = |at: Cursor| match is_it(at) {
        true => value.token().cloned(),
        false => at.map_inside(|inner| substitute(&inner.into(), variable, value)),
    };
    code.cursors()
        .filter(|&at| !is_it(at + 1))
        .filter_map(token)
        .collect()
}

/// What `#[macro_export(local_inner_macros)]` does to a rule.
pub fn qualify_calls(code: TokenStream) -> TokenStream {
    let qualify = |at: Cursor| {
        let token = at.map_inside(qualify_calls);
        let is_bare_call = at.is_macro_call() && !at.follows_colons() && !at.is_variable();
        if is_bare_call {
            quote!($crate::#token)
        } else {
            quote!(#token)
        }
    };
    Tokens::from(code).cursors().map(qualify).collect()
}
