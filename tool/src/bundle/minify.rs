//! Prints tokens with only the white space that keeps them apart. Names stay as they are.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line ends at the first needed space past this column, where it costs nothing.
const LINE: usize = 150;

/// The pairs of characters that would be read as one token, or as the start of a comment.
const GLUED: &str = ":: -> <- => == != <= >= && || += -= *= /= %= ^= &= |= << >> .. .= // /* ##";

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
    previous: Option<TokenTree>,
}

pub fn minify(stream: TokenStream) -> String {
    let mut printer = Printer::default();
    printer.print(stream);
    printer.text
}

impl Printer {
    fn print(&mut self, stream: TokenStream) {
        for token in stream {
            if let TokenTree::Group(group) = &token {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
                    Delimiter::Brace => ['{', '}'],
                    Delimiter::Bracket => ['[', ']'],
                };
                self.text.push(open);
                self.previous = None;
                self.print(group.stream());
                self.text.push(close);
                self.previous = None;
                continue;
            }
            let text = token.to_string();
            if self.needs_space(&token, &text) {
                let full = self.text.len() - self.line_start > LINE;
                self.text.push(if full { '\n' } else { ' ' });
                self.line_start = if full {
                    self.text.len()
                } else {
                    self.line_start
                };
            }
            self.text.push_str(&text);
            self.previous = Some(token);
        }
    }

    fn needs_space(&self, next: &TokenTree, text: &str) -> bool {
        match (&self.previous, next) {
            (None, _) => false,
            (Some(TokenTree::Punct(last)), TokenTree::Punct(next)) => {
                let pair = String::from_iter([last.as_char(), next.as_char()]);
                last.spacing() == Spacing::Alone && GLUED.split(' ').any(|glued| glued == pair)
            }
            // `#"` is reserved.
            (Some(TokenTree::Punct(last)), _) => last.as_char() == '#',
            // So are `name#` and `name'`, and `1. ..` is not `1...`.
            (Some(_), TokenTree::Punct(_)) => {
                text == "#" || text == "'" || self.text.ends_with('.')
            }
            (Some(_), _) => true,
        }
    }
}
