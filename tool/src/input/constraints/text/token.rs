//! The words, numbers and signs of a line.

/// A longer text between quotes is a quotation, and no value.
const MAX_QUOTED: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub class: Class,
    pub text: String,
    /// A space comes before it.
    pub is_spaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    /// Any other character, one of Japanese included.
    Sign,
    /// Its text is what stood between the quotes.
    Quoted,
    /// A copy may have flattened it, and nothing tells. No template takes it.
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

    /// A word such as `OR` or `iN` is a name and no word of the language.
    pub fn is(&self, text: &str) -> bool {
        let has_inner_capital = || self.text.chars().skip(1).any(char::is_uppercase);
        match self.class {
            Class::Word => {
                self.text == text || (self.text.eq_ignore_ascii_case(text) && !has_inner_capital())
            }
            Class::Number | Class::Sign => self.text == text,
            Class::Quoted | Class::Doubtful => false,
        }
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }
}

/// Where the bracket ends that begins at `start`.
pub fn closing(tokens: &[Token], start: usize) -> Option<usize> {
    let mut depth = 0;
    let end = (start..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at].is("(")) - i32::from(tokens[at].is(")"));
        depth <= 0
    });
    end.filter(|&end| end > start)
}

pub fn render(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.is_spaced && !text.is_empty() {
            text.push(' ');
        }
        match token.class {
            Class::Quoted => text += &format!("`{}`", token.text),
            _ => text += &token.text,
        }
    }
    text
}

/// `labels` are the solution's own names, each of which is one word whatever is in it.
pub fn lex(line: &str, labels: &[String]) -> Vec<Token> {
    let mut tokens = vec![];
    let mut rest = line;
    while let Some(first) = rest.trim_start().chars().next() {
        let is_spaced = rest.starts_with(char::is_whitespace);
        rest = rest.trim_start();
        let (class, length) = match (label_length(rest, labels), quoted_length(rest)) {
            (Some(length), _) => (Class::Word, length),
            (_, Some(length))
                if first == '`'
                    || is_spaced
                    || tokens
                        .last()
                        .is_none_or(|last: &Token| last.class == Class::Sign) =>
            {
                (Class::Quoted, length)
            }
            _ if first.is_ascii_alphabetic() => (Class::Word, word_length(rest)),
            _ if first.is_ascii_digit() => (Class::Number, number_length(rest)),
            _ => (Class::Sign, first.len_utf8()),
        };
        let text = if class == Class::Quoted {
            &rest[1..length - 1]
        } else {
            &rest[..length]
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

fn label_length(text: &str, labels: &[String]) -> Option<usize> {
    let begins_text = |label: &&String| {
        let parts = text.split_at_checked(label.len());
        parts.is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(label)
                && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
        })
    };
    let compound = labels
        .iter()
        .filter(|label| label.len() > 1 && !label.chars().all(|c| c.is_ascii_alphabetic()));
    compound.filter(begins_text).map(String::len).max()
}

/// A value is one token of the input, and so has no space in it.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text
        .chars()
        .next()
        .filter(|first| "`'\"".contains(*first))?;
    let (end, _) = text
        .char_indices()
        .skip(2)
        .take(MAX_QUOTED)
        .find(|&(_, c)| c == quote)?;
    (quote == '`' || !text[..end].contains(' ')).then_some(end + 1)
}

/// An apostrophe belongs to the word, as in `doesn't` and `j'`.
fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphabetic() && c != '\'')
        .unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    // `100,200` may be two numbers, but `100,000` is not.
    let mut grouped = end;
    while digits(0) <= 3 {
        let rest = &text[grouped..];
        let gap = rest.len() - rest.strip_prefix(',').unwrap_or(rest.trim_start()).len();
        if digits(grouped + gap) != 3 {
            break;
        }
        grouped += gap + 3;
        if !rest.starts_with(',') || end > digits(0) || text[grouped - 3..].starts_with('0') {
            end = grouped;
        }
    }
    for mark in [".", "e", "e-"] {
        if text[end..].starts_with(mark) && digits(end + mark.len()) > 0 {
            end += mark.len() + digits(end + mark.len());
        }
    }
    end
}
