//! Prints tokens with only the white space that keeps them apart. Names stay as they are.

use crate::bundle::tokens::{Cursor, Tokens};
use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use std::collections::HashSet;

/// A line ends at the first needed space past this column, where it costs nothing.
const LINE: usize = 150;

/// The pairs of characters that would be read as one token, or as the start of a comment.
const GLUED: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=",
    "&=", "|=", "<<", ">>", "..", ".=", "//", "/*", "##",
];

/// How much of the code's form matters.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
enum Fidelity {
    Meaning,
    /// A macro can tell `>>` from `> >`, and counts commas.
    Tokens,
    /// `stringify!` can tell `a+b` from `a + b`.
    Spaces,
}

#[derive(Debug)]
pub struct Printer<'a> {
    text: String,
    line_start: usize,
    /// The macros that may turn their arguments into text.
    quoting: &'a HashSet<String>,
}

impl<'a> Printer<'a> {
    pub fn item(code: TokenStream, quoting: &'a HashSet<String>) -> String {
        Self::text_of(code, quoting, Fidelity::Meaning)
    }

    pub fn rule(code: TokenStream, quoting: &'a HashSet<String>) -> String {
        Self::text_of(code, quoting, Fidelity::Tokens)
    }

    fn text_of(code: TokenStream, quoting: &'a HashSet<String>, fidelity: Fidelity) -> String {
        let mut printer = Self {
            text: String::new(),
            line_start: 0,
            quoting,
        };
        printer.print(&code.into(), Delimiter::Brace, fidelity);
        printer.text
    }

    fn print(&mut self, tokens: &Tokens, within: Delimiter, fidelity: Fidelity) {
        let mut in_where_clause = false;
        for at in tokens.cursors() {
            if fidelity == Fidelity::Spaces && !(at - 1).is_outside() {
                self.keep_gap((at - 1).span(), at.span());
            }
            if let Some(group) = at.group() {
                in_where_clause &= !at.is_braces();
                self.print_group(group, fidelity.max(self.fidelity_inside(at)));
                continue;
            }
            in_where_clause |= at.is_word("where");
            let is_free = fidelity == Fidelity::Meaning;
            // A comma makes a tuple of one element.
            let ends_list = (at + 1).is_outside() && within != Delimiter::Parenthesis;
            // Braces that a comma or `>` follows are a const argument, and not the body.
            let ends_clause = in_where_clause && (at + 1).is_braces() && !(at + 2).is_punct(",>");
            if is_free && at.is_punct(",") && (ends_list || ends_clause) {
                continue;
            }
            let closes_generics = is_free && (at - 1).is_punct(">") && at.is_punct(">");
            if !closes_generics && self.needs_space(at) {
                self.space();
            }
            self.text.extend(at.token().map(TokenTree::to_string));
        }
    }

    fn fidelity_inside(&self, group: Cursor) -> Fidelity {
        if !group.is_macro_content() {
            return Fidelity::Meaning;
        }
        let is_quoted = (group - 2)
            .word()
            .is_some_and(|name| self.quoting.contains(&name));
        if is_quoted {
            Fidelity::Spaces
        } else {
            Fidelity::Tokens
        }
    }

    fn print_group(&mut self, group: &Group, fidelity: Fidelity) {
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
            Delimiter::Brace => ['{', '}'],
            Delimiter::Bracket => ['[', ']'],
        };
        let inside = Tokens::from(group.stream());
        let last = inside
            .cursors()
            .last()
            .filter(|_| fidelity == Fidelity::Spaces);
        self.text.push(open);
        if last.is_some() {
            self.keep_gap(group.span_open(), inside.first().span());
        }
        self.print(&inside, group.delimiter(), fidelity);
        if let Some(last) = last {
            self.keep_gap(last.span(), group.span_close());
        }
        self.text.push(close);
    }

    fn keep_gap(&mut self, before: Span, after: Span) {
        if before.byte_range().end < after.byte_range().start {
            self.space();
        }
    }

    fn space(&mut self) {
        if self.text.ends_with([' ', '\n']) {
            return;
        }
        if self.text.len() - self.line_start > LINE {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else {
            self.text.push(' ');
        }
    }

    fn needs_space(&self, at: Cursor) -> bool {
        match ((at - 1).token(), at.token()) {
            (None | Some(TokenTree::Group(_)), _) => false,
            (Some(TokenTree::Punct(last)), Some(TokenTree::Punct(next))) => {
                let pair = String::from_iter([last.as_char(), next.as_char()]);
                last.spacing() == Spacing::Alone && GLUED.contains(&&*pair)
            }
            // `#"` is reserved.
            (Some(TokenTree::Punct(last)), _) => last.as_char() == '#',
            // So are `name#` and `name'`, and `1. ..` is not `1...`.
            (_, Some(TokenTree::Punct(_))) => at.is_punct("#'") || self.text.ends_with('.'),
            _ => true,
        }
    }
}
