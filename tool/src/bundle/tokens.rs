//! Looks around in tokens. A macro's rules and arguments are no syntax trees, so most of the
//! bundler works at this level.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use std::ops::{Add, Range, Sub};

/// Keywords after which `::` starts a path and does not go on with one.
const BEFORE_PATH: [&str; 15] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "mut",
    "return", "use", "where",
];

/// The tokens between two brackets.
#[derive(Debug, Default)]
pub struct Tokens(Vec<TokenTree>);

/// A place among tokens. It may be past either end, where every question is answered with no.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    tokens: &'a [TokenTree],
    pub place: isize,
}

impl From<TokenStream> for Tokens {
    fn from(stream: TokenStream) -> Self {
        Self(stream.into_iter().collect())
    }
}

impl Tokens {
    pub fn first(&self) -> Cursor<'_> {
        Cursor {
            tokens: &self.0,
            place: 0,
        }
    }

    pub fn cursors(&self) -> impl Iterator<Item = Cursor<'_>> {
        self.first().onwards()
    }

    pub fn stream(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }

    /// The parts between commas.
    pub fn split_commas(&self) -> Vec<Self> {
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
        let parts = self.0.split(is_comma).filter(|part| !part.is_empty());
        parts.map(|part| Self(part.to_vec())).collect()
    }
}

impl Add<isize> for Cursor<'_> {
    type Output = Self;

    fn add(self, steps: isize) -> Self {
        Self {
            place: self.place + steps,
            ..self
        }
    }
}

impl Sub<isize> for Cursor<'_> {
    type Output = Self;

    fn sub(self, steps: isize) -> Self {
        self + -steps
    }
}

impl<'a> Cursor<'a> {
    pub fn token(self) -> Option<&'a TokenTree> {
        self.tokens.get(usize::try_from(self.place).ok()?)
    }

    pub fn is_outside(self) -> bool {
        self.token().is_none()
    }

    pub fn span(self) -> Span {
        self.token().map_or_else(Span::call_site, TokenTree::span)
    }

    /// Where this token is in its text.
    pub fn bytes(self) -> Range<usize> {
        self.span().byte_range()
    }

    /// This place and all after it.
    pub fn onwards(self) -> impl Iterator<Item = Self> {
        (0..self.tokens.len() as isize - self.place).map(move |steps| self + steps)
    }

    /// The places from this one up to `end`, without it.
    pub fn until(self, end: Self) -> impl Iterator<Item = Self> {
        self.onwards().take_while(move |at| at.place < end.place)
    }

    pub fn code_until(self, end: Self) -> TokenStream {
        self.until(end).filter_map(Self::token).cloned().collect()
    }

    /// The first place from here on that passes `test`, or else the end.
    pub fn seek(self, test: impl Fn(Self) -> bool) -> Self {
        let end = Self {
            place: self.tokens.len() as isize,
            ..self
        };
        self.onwards().find(|&at| test(at)).unwrap_or(end)
    }

    /// The identifier here, without any `r#`.
    pub fn word(self) -> Option<String> {
        match self.token()? {
            TokenTree::Ident(ident) => Some(name(ident)),
            _ => None,
        }
    }

    /// The text of the string literal here.
    pub fn string(self) -> Option<String> {
        let literal: syn::LitStr = syn::parse2(self.token()?.clone().into()).ok()?;
        Some(literal.value())
    }

    pub fn is_word(self, word: &str) -> bool {
        matches!(self.token(), Some(TokenTree::Ident(ident)) if ident == word)
    }

    pub fn is_among(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is_word(word))
    }

    /// Whether the token is one of the characters of `symbols`.
    pub fn is_punct(self, symbols: &str) -> bool {
        matches!(self.token(), Some(TokenTree::Punct(punct)) if symbols.contains(punct.as_char()))
    }

    /// Whether an operator of two characters, such as `::`, starts here.
    pub fn is_operator(self, operator: &str) -> bool {
        let is_joint = match self.token() {
            Some(TokenTree::Punct(punct)) => punct.spacing() == Spacing::Joint,
            _ => false,
        };
        is_joint && self.is_punct(&operator[..1]) && (self + 1).is_punct(&operator[1..])
    }

    pub fn follows_colons(self) -> bool {
        (self - 2).is_operator("::")
    }

    pub fn precedes_colons(self) -> bool {
        (self + 1).is_operator("::")
    }

    /// Whether this is `name` in a path that starts with `::name`.
    pub fn is_absolute_head(self) -> bool {
        let before = self - 3;
        let is_arrow = (before - 1).is_operator("->") || (before - 1).is_operator("=>");
        let ends_generics = before.is_punct(">") && !is_arrow;
        let is_segment = before.word().is_some() && !before.is_among(&BEFORE_PATH);
        self.follows_colons() && !ends_generics && !is_segment
    }

    /// Whether this is the name in `$name`.
    pub fn is_variable(self) -> bool {
        (self - 1).is_punct("$")
    }

    /// Whether this is the name in `'name`.
    pub fn is_lifetime(self) -> bool {
        (self - 1).is_punct("'")
    }

    pub fn group(self) -> Option<&'a Group> {
        match self.token()? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    pub fn is_group(self, delimiter: Delimiter) -> bool {
        self.group()
            .is_some_and(|group| group.delimiter() == delimiter)
    }

    pub fn is_braces(self) -> bool {
        self.is_group(Delimiter::Brace)
    }

    /// The content of the group here. Any other token has none.
    pub fn inside(self) -> Tokens {
        self.group().map(Group::stream).unwrap_or_default().into()
    }

    /// This token, with new content if it is a group.
    pub fn map_inside(self, change: impl FnOnce(TokenStream) -> TokenStream) -> Option<TokenTree> {
        let Some(group) = self.group() else {
            return self.token().cloned();
        };
        let mut changed = Group::new(group.delimiter(), change(group.stream()));
        changed.set_span(group.span());
        Some(changed.into())
    }

    /// The braces or the `;` of the item that goes on here.
    pub fn item_end(self) -> Self {
        self.seek(|at| at.is_punct(";") || at.is_braces())
    }

    /// The content of the outer attribute whose `#` is here.
    pub fn attribute(self) -> Option<Tokens> {
        let is_one = self.is_punct("#") && (self + 1).is_group(Delimiter::Bracket);
        is_one.then(|| (self + 1).inside())
    }

    /// The content of each attribute in the row that starts here.
    pub fn attributes(self) -> impl Iterator<Item = Tokens> {
        self.onwards().step_by(2).map_while(Self::attribute)
    }

    pub fn past_attributes(self) -> Self {
        self + 2 * self.attributes().count() as isize
    }

    /// Whether this is the name in a call of a macro.
    pub fn is_macro_call(self) -> bool {
        let has_bang = (self + 1).is_punct("!") && (self + 2).group().is_some();
        has_bang && self.word().is_some() && !self.is_among(&["if", "while"])
    }

    /// Whether this group holds a macro's arguments or its rules.
    pub fn is_macro_content(self) -> bool {
        (self - 2).is_macro_call() || (self - 3).is_word("macro_rules")
    }

    /// Whether these are the braces of `mod name` or `mod $name`.
    pub fn is_module_body(self) -> bool {
        let keyword = if (self - 1).is_variable() {
            self - 3
        } else {
            self - 2
        };
        self.is_braces() && keyword.is_word("mod")
    }
}

pub fn name(ident: &proc_macro2::Ident) -> String {
    let word = ident.to_string();
    word.strip_prefix("r#").map(str::to_owned).unwrap_or(word)
}

/// Tokens from code that the bundler itself puts together.
pub fn lex(code: &str) -> TokenStream {
    code.parse().expect("the bundler writes whole tokens")
}

/// Calls `visit` at every token, at any depth.
pub fn walk(code: TokenStream, visit: &mut impl FnMut(Cursor)) {
    for at in Tokens::from(code).cursors() {
        visit(at);
        if let Some(group) = at.group() {
            walk(group.stream(), visit);
        }
    }
}

/// All that `find` makes of the tokens, at any depth.
pub fn find_all<T>(code: TokenStream, mut find: impl FnMut(Cursor) -> Option<T>) -> Vec<T> {
    let mut found = vec![];
    walk(code, &mut |at| found.extend(find(at)));
    found
}

pub fn identifiers(code: TokenStream) -> Vec<String> {
    find_all(code, |at| at.word())
}

/// Whether a token at any depth passes `test`.
pub fn any(code: TokenStream, test: impl Fn(Cursor) -> bool) -> bool {
    !find_all(code, |at| test(at).then_some(())).is_empty()
}
