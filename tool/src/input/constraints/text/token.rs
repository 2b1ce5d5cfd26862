//! Cuts a line into words, numbers and signs.
//!
//! Each token remembers whether a space came before it, because a copied formula has no spaces and
//! prose does: the `an` in `1≤an≤9` is aₙ, but the one in `an integer` is a word.

/// The most characters that a quoted value may have. A longer text between quotes is prose.
const MAX_QUOTED: usize = 64;

/// Follows a doubtful token in the text, so that a stored line stays refused until it is retyped.
const DOUBT: &str = "(?)";

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub class: Class,
    pub text: String,
    /// Whether a space comes before the token.
    pub is_spaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    /// Any other single character, such as `≤`. Japanese has no spaces between its words, so each
    /// of its characters is a sign too.
    Sign,
    /// A value in quotes, such as `'#'`. The token's text is what stood between the quotes.
    Quoted,
    /// A number that may have lost an exponent, as the `220` in a copied `ai≤220` may be 2²⁰, or the
    /// colon of a condition that may or may not apply. No template matches such a token, so its
    /// clause is reported instead of being misread.
    Doubtful,
}

impl Token {
    pub fn new(class: Class, text: impl Into<String>) -> Self {
        Self {
            class,
            text: text.into(),
            is_spaced: false,
        }
    }

    /// Whether the token is this word, number or sign. `Or` matches "or", as at the start of a
    /// sentence, but `OR` does not: a capital after the first letter marks a name or a value.
    pub fn is(&self, text: &str) -> bool {
        match self.class {
            Class::Quoted | Class::Doubtful => false,
            _ if self.text == text => true,
            _ => {
                self.text.eq_ignore_ascii_case(text)
                    && !self.text.chars().skip(1).any(char::is_uppercase)
            }
        }
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_word(&self) -> bool {
        self.class == Class::Word
    }

    pub fn is_number(&self) -> bool {
        self.class == Class::Number
    }

    /// How the token changes the depth of round brackets: 1 for `(`, -1 for `)`, and otherwise 0.
    pub fn depth_change(&self) -> i32 {
        i32::from(self.is("(")) - i32::from(self.is(")"))
    }
}

/// A token with the tokens on each side of it, for the heuristics that judge it by its neighbours.
#[derive(Clone, Copy)]
pub struct InContext<'a> {
    pub before: &'a [Token],
    pub token: &'a Token,
    pub after: &'a [Token],
}

impl<'a> InContext<'a> {
    pub fn new(tokens: &'a [Token], at: usize) -> Self {
        Self {
            before: &tokens[..at],
            token: &tokens[at],
            after: &tokens[at + 1..],
        }
    }

    /// Whether the token before this one is among `texts`.
    pub fn follows(&self, texts: &[&str]) -> bool {
        self.before.last().is_some_and(|last| last.is_any(texts))
    }

    /// The next token, if no space comes before it: the `1` of `a1`, but not of `a 1`.
    pub fn glued(&self) -> Option<&Token> {
        self.after.first().filter(|next| !next.is_spaced)
    }

    /// Whether one of `texts` comes next, with no space before it.
    pub fn is_glued_to(&self, texts: &[&str]) -> bool {
        self.glued().is_some_and(|next| next.is_any(texts))
    }
}

/// The index of the `)` that closes a `(` at `start`. Returns `None` if the token at `start` is no
/// opening bracket, or if that bracket is never closed.
pub fn closing(tokens: &[Token], start: usize) -> Option<usize> {
    let mut depth = 0;
    let end = (start..tokens.len()).find(|&at| {
        depth += tokens[at].depth_change();
        depth <= 0
    });
    end.filter(|&end| end > start)
}

/// Writes tokens as text again, with their spaces, and with quoted values in backticks.
pub fn render(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.is_spaced && !text.is_empty() {
            text.push(' ');
        }
        match token.class {
            Class::Quoted => text += &format!("`{}`", token.text),
            Class::Doubtful => text += &format!("{}{DOUBT}", token.text),
            _ => text += &token.text,
        }
    }
    text
}

/// Cuts a line into tokens. `labels` are the names of the solution's fields: each is kept as one
/// word even if it has digits or signs in it, as `edges.0` does.
pub fn lex(line: &str, labels: &[String]) -> Vec<Token> {
    let mut tokens: Vec<Token> = vec![];
    let mut rest = line;
    while let Some(first) = rest.trim_start().chars().next() {
        let is_spaced = rest.starts_with(char::is_whitespace);
        rest = rest.trim_start();
        if let (Some(after), Some(last)) = (rest.strip_prefix(DOUBT), tokens.last_mut()) {
            last.class = Class::Doubtful;
            rest = after;
            continue;
        }
        // Directly after a word or a number, as in `0's and 1's`, an apostrophe opens no quote.
        let stands_apart = is_spaced || tokens.last().is_none_or(|last| last.class == Class::Sign);
        let opens_quote = first == '`' || (stands_apart && "'\"".contains(first));
        let (class, length) = if let Some(length) = label_length(rest, labels) {
            (Class::Word, length)
        } else if opens_quote && let Some(length) = quoted_length(rest, first) {
            (Class::Quoted, length)
        } else if first.is_ascii_alphabetic() {
            (Class::Word, word_length(rest))
        } else if first.is_ascii_digit() {
            let is_bound = tokens
                .last()
                .is_some_and(|last| last.is_any(&["≤", "<", "most", "exceed"]));
            (Class::Number, number_length(rest, is_bound))
        } else {
            (Class::Sign, first.len_utf8())
        };
        let text = match class {
            Class::Quoted => &rest[1..length - 1],
            _ => &rest[..length],
        };
        tokens.push(Token {
            class,
            text: text.to_owned(),
            is_spaced,
        });
        rest = &rest[length..];
    }
    tokens
}

/// The length of the longest label that `text` begins with, among the labels that would otherwise
/// be cut into several tokens, such as `n1` and `edges.0`.
fn label_length(text: &str, labels: &[String]) -> Option<usize> {
    let mut longest = None;
    for label in labels {
        let is_compound = label.len() > 1 && !label.chars().all(|c| c.is_ascii_alphabetic());
        if is_compound
            && let Some((start, rest)) = text.split_at_checked(label.len())
            && start.eq_ignore_ascii_case(label)
            && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
        {
            longest = longest.max(Some(label.len()));
        }
    }
    longest
}

/// The length, with both quotes, of the value that `text` begins with. A value is one token of the
/// input and has no space in it, so `"a b"` is prose. Backticks always enclose a value.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let (end, _) = text
        .char_indices()
        .skip(2)
        .take(MAX_QUOTED)
        .find(|&(_, c)| c == quote)?;
    (quote == '`' || !text[..end].contains(' ')).then_some(end + 1)
}

/// The length of the word that `text` begins with. An apostrophe belongs to its word, as in
/// `doesn't` and `j'`.
fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphabetic() && c != '\'')
        .unwrap_or(text.len())
}

/// The length of the number that `text` begins with, such as `200,000`, `1.5`, `2e5` or `1e-6`.
fn number_length(text: &str, is_bound: bool) -> usize {
    let mut end = integer_length(text, is_bound);
    for mark in [".", "e", "e-"] {
        if let Some(rest) = text[end..].strip_prefix(mark)
            && leading_digits(rest) > 0
        {
            end += mark.len() + leading_digits(rest);
        }
    }
    end
}

/// The length of the integer that `text` begins with, whose digits may be in groups of three.
///
/// `100,200` may be a list of two numbers, so its comma ends the first. `100,000` is one number,
/// since no number begins with 0, and so is `100 200`, since a list would have a comma. No list
/// is an upper bound, so `N ≤ 262,144` has one number too, unless another chain goes on from `144`.
fn integer_length(text: &str, is_bound: bool) -> usize {
    let first_group = leading_digits(text);
    let mut end = first_group;
    let mut rest = &text[end..];
    loop {
        let group = rest.strip_prefix(',').unwrap_or(rest.trim_start());
        if first_group > 3 || leading_digits(group) != 3 {
            return end;
        }
        let is_one_number = end > first_group || group.starts_with('0') || !rest.starts_with(',');
        rest = &group[3..];
        if is_one_number || (is_bound && !rest.trim_start().starts_with(['≤', '<'])) {
            end = text.len() - rest.len();
        }
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
