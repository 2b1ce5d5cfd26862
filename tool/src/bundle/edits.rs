//! Changes to source text that leave the rest of it as it was.

use anyhow::{Result, anyhow};
use proc_macro2::Span;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Replacements in a text, by byte range.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert_before(&mut self, span: Span, text: impl Into<String>) {
        let start = span.byte_range().start;
        self.replace(start..start, text);
    }

    pub fn insert_after(&mut self, span: Span, text: impl Into<String>) {
        let end = span.byte_range().end;
        self.replace(end..end, text);
    }

    /// Equal edits count once. Of others that overlap, the first in the text wins.
    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        self.0.dedup();
        let mut edited = String::new();
        let mut done = 0;
        for (range, replacement) in self.0 {
            if let Some(before) = text.get(done..range.start)
                && text.is_char_boundary(range.end)
            {
                edited.extend([before, &replacement]);
                done = range.end;
            }
        }
        edited + &text[done..]
    }
}

/// Parses so that each span's `byte_range` indexes `text`.
pub fn parse<T: syn::parse::Parse>(text: &str) -> Result<T> {
    syn::parse_str(text)
        .map_err(|error| anyhow!("cannot parse line {}: {error}", error.span().start().line))
}
