//! Keeps a source that nests too deeply from overflowing the stack of whatever walks it.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{Error, Result};

/// The most tokens that may lie between the start of an item and a place in it, not counting the
/// statements and list elements that have ended. No syntax tree is deeper than this count.
const MAX_DEPTH: usize = 2000;

/// A stack that is large enough to parse a source of `MAX_DEPTH` in an unoptimised build. Only the
/// part that is used takes memory.
pub const STACK_BYTES: usize = 512 << 20;

pub const TOO_INTRICATE: &str = "it is too intricate to follow";

/// Refuses a source that is deeper than `MAX_DEPTH`. Brackets are not the only way to nest:
/// `- - - n` and `a + b + c` are as deep as they are long, so every token counts.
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
                // A word after a block begins a new statement or item, as in `if a {} let b`.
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
