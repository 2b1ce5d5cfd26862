//! What a run of items defines and implements, read from its tokens. This also serves for
//! a macro's rules, which is how a macro call is judged without being expanded.

use super::scan::{self, Path};
use super::tokens::Tokens;
use proc_macro2::{Delimiter, TokenStream};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Outline {
    pub names: Vec<String>,
    /// A macro's arguments name something that is capitalised by convention, or that is not.
    pub defines_upper: bool,
    pub defines_lower: bool,
    /// For each impl, the paths in its trait and its type.
    pub impls: Vec<BTreeSet<Path>>,
    /// The macros called where an item would stand.
    pub calls: Vec<String>,
}

impl Outline {
    pub fn of(items: TokenStream) -> Self {
        let mut outline = Self::default();
        outline.add_items(items.into());
        outline
    }

    pub fn add_items(&mut self, tokens: Tokens) {
        let is_end = |&at: &usize| {
            tokens.is_punct(at, ';') || tokens.group_in(at, Delimiter::Brace).is_some()
        };
        let mut index = 0;
        while index < tokens.0.len() {
            let end = || {
                (index..tokens.0.len())
                    .find(is_end)
                    .unwrap_or(tokens.0.len())
            };
            match tokens.word(index).as_deref() {
                Some("impl") => {
                    self.impls.push(header_paths(&tokens, index + 1, end()));
                    index = end();
                }
                Some("const") if tokens.is_word(index + 1, "fn") => {}
                Some(
                    keyword @ ("struct" | "enum" | "union" | "trait" | "type" | "const" | "static"
                    | "fn" | "mod"),
                ) => {
                    let at = index
                        + 1
                        + usize::from(
                            tokens.is_word(index + 1, "mut") || tokens.is_word(index + 1, "ref"),
                        );
                    match tokens.word(at) {
                        Some(name) => self.names.push(name),
                        None if ["fn", "mod"].contains(&keyword) => self.defines_lower = true,
                        None => self.defines_upper = true,
                    }
                    index = end();
                }
                Some(name) if tokens.is_invocation(index + 1) => self.calls.push(name.to_owned()),
                // A repetition or a macro's arguments, but not an attribute.
                _ if tokens.is_punct(index.wrapping_sub(1), '#') => {}
                _ => tokens
                    .group(index)
                    .into_iter()
                    .for_each(|group| self.add_items(group.stream().into())),
            }
            index += 1;
        }
    }
}

/// The paths between `impl` and the body, less the generic parameters and their bounds.
fn header_paths(tokens: &Tokens, mut start: usize, end: usize) -> BTreeSet<Path> {
    let mut parameters = vec![];
    let mut depth = 0;
    while start < end && (depth > 0 || (parameters.is_empty() && tokens.is_punct(start, '<'))) {
        if tokens.is_punct(start, '<') {
            depth += 1;
        } else if tokens.is_punct(start, '>') && !tokens.is_pair(start - 1, '-', '>') {
            depth -= 1;
        }
        if depth == 1 && (tokens.is_punct(start, '<') || tokens.is_punct(start, ',')) {
            parameters.push(tokens.word(start + 1).unwrap_or_default());
        }
        start += 1;
    }
    let end = (start..end)
        .find(|&at| tokens.is_word(at, "where"))
        .unwrap_or(end);
    let mut paths = scan::scan(tokens.0[start..end].iter().cloned().collect()).paths;
    paths.retain(|path| path[0].is_empty() || !parameters.contains(&path[0]));
    paths
}
