//! Prints tokens with only the white space that keeps them apart. Names stay as they are.

use crate::bundle::tokens::Tokens;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line ends at the first needed space past this column, where it costs nothing.
const LINE: usize = 150;

/// The pairs of characters that would be read as one token, or as the start of a comment.
const GLUED: &str = ":: -> <- => == != <= >= && || += -= *= /= %= ^= &= |= << >> .. .= // /* ##";

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
}

pub fn minify(stream: TokenStream, in_macro: bool) -> String {
    let mut printer = Printer::default();
    printer.print(stream, Delimiter::Brace, in_macro);
    printer.text
}

impl Printer {
    /// A macro can tell `>>` from `> >` and counts commas, so within one every token stays.
    fn print(&mut self, stream: TokenStream, within: Delimiter, in_macro: bool) {
        let tokens = Tokens::from(stream);
        let mut in_where_clause = false;
        for (index, token) in tokens.0.iter().enumerate() {
            let back = |steps| index.wrapping_sub(steps);
            if let TokenTree::Group(group) = token {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
                    Delimiter::Brace => ['{', '}'],
                    Delimiter::Bracket => ['[', ']'],
                };
                in_where_clause &= open != '{';
                let opens_macro =
                    tokens.is_punct(back(1), '!') || tokens.is_word(back(3), "macro_rules");
                self.text.push(open);
                self.print(group.stream(), group.delimiter(), in_macro || opens_macro);
                self.text.push(close);
                continue;
            }
            in_where_clause |= tokens.is_word(index, "where");
            let ends_list = index + 1 == tokens.0.len() && within != Delimiter::Parenthesis;
            // Braces that a comma or `>` follows are a const argument, and not the body.
            let is_argument = tokens.is_punct(index + 2, ',') || tokens.is_punct(index + 2, '>');
            let ends_clause = in_where_clause
                && !is_argument
                && tokens.group_in(index + 1, Delimiter::Brace).is_some();
            if !in_macro && tokens.is_punct(index, ',') && (ends_list || ends_clause) {
                continue;
            }
            let closes_generics =
                !in_macro && tokens.is_punct(back(1), '>') && tokens.is_punct(index, '>');
            if !closes_generics
                && tokens
                    .0
                    .get(back(1))
                    .is_some_and(|last| self.needs_space(last, token))
            {
                let full = self.text.len() - self.line_start > LINE;
                self.text.push(if full { '\n' } else { ' ' });
                self.line_start = if full {
                    self.text.len()
                } else {
                    self.line_start
                };
            }
            self.text += &token.to_string();
        }
    }

    fn needs_space(&self, last: &TokenTree, next: &TokenTree) -> bool {
        match (last, next) {
            (TokenTree::Group(_), _) => false,
            (TokenTree::Punct(last), TokenTree::Punct(next)) => {
                let pair = String::from_iter([last.as_char(), next.as_char()]);
                last.spacing() == Spacing::Alone && GLUED.split(' ').any(|glued| glued == pair)
            }
            // `#"` is reserved.
            (TokenTree::Punct(last), _) => last.as_char() == '#',
            // So are `name#` and `name'`, and `1. ..` is not `1...`.
            (_, TokenTree::Punct(next)) => {
                "#'".contains(next.as_char()) || self.text.ends_with('.')
            }
            _ => true,
        }
    }
}
