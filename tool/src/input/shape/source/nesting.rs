//! Keeps a source that nests too deeply from overflowing the stack of whatever walks it.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{Error, Result};

/// The most tokens that may lie between the start of an item and a place in it, not counting the
/// statements and list elements that have ended. No syntax tree is deeper than this count.
const MAX_DEPTH: usize = 2000;

/// Enough for a tree of that depth in an unoptimised build. Only what is touched takes memory.
pub const STACK_BYTES: usize = 512 << 20;

pub fn check(source: &str) -> Result<()> {
    let mut streams = vec![(source.parse::<TokenStream>()?, 0)];
    while let Some((stream, outer)) = streams.pop() {
        let mut depth = outer;
        let mut follows_block = false;
        for token in stream {
            depth += 1;
            if depth > MAX_DEPTH {
                return Err(too_deep(token.span()));
            }
            match &token {
                TokenTree::Punct(mark) if matches!(mark.as_char(), ';' | ',') => depth = outer,
                TokenTree::Ident(word) if follows_block && word != "else" && word != "as" => {
                    depth = outer
                }
                TokenTree::Group(group) => streams.push((group.stream(), depth)),
                _ => {}
            }
            follows_block =
                matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        }
    }
    Ok(())
}

pub fn too_deep(span: Span) -> Error {
    Error::new(span, "this nests too deeply to follow")
}
