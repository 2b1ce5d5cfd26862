//! Small questions about tokens. Macro bodies are not syntax trees, so most of the bundler
//! works at this level.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// Keywords after which `::` starts a path and does not go on with one.
const BEFORE_PATH: &str =
    "as break const dyn else for if impl in let match mut return use where while";

/// Tokens that can be looked at on either side of an index, also past the ends.
pub struct Tokens(pub Vec<TokenTree>);

impl From<TokenStream> for Tokens {
    fn from(stream: TokenStream) -> Self {
        Self(stream.into_iter().collect())
    }
}

impl Tokens {
    /// The identifier at `index`, without any `r#`.
    pub fn word(&self, index: usize) -> Option<String> {
        match self.0.get(index)? {
            TokenTree::Ident(ident) => Some(name(ident)),
            _ => None,
        }
    }

    pub fn is_word(&self, index: usize, word: &str) -> bool {
        matches!(self.0.get(index), Some(TokenTree::Ident(ident)) if ident == word)
    }

    pub fn is_punct(&self, index: usize, symbol: char) -> bool {
        matches!(self.0.get(index), Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
    }

    /// Whether the two characters of one operator, such as `::`, start at `index`.
    pub fn is_pair(&self, index: usize, first: char, second: char) -> bool {
        let joint = matches!(self.0.get(index), Some(TokenTree::Punct(punct)) if punct.spacing() == Spacing::Joint);
        joint && self.is_punct(index, first) && self.is_punct(index.wrapping_add(1), second)
    }

    pub fn is_colons(&self, index: usize) -> bool {
        self.is_pair(index, ':', ':')
    }

    /// Whether `::` at `index` starts an absolute path.
    pub fn starts_absolute(&self, index: usize) -> bool {
        let before = index.wrapping_sub(1);
        let arrow = ['-', '=']
            .iter()
            .any(|&shaft| self.is_pair(index.wrapping_sub(2), shaft, '>'));
        let goes_on = self
            .word(before)
            .is_some_and(|word| !is_among(&word, BEFORE_PATH));
        self.is_colons(index) && !goes_on && (arrow || !self.is_punct(before, '>'))
    }

    pub fn group(&self, index: usize) -> Option<&Group> {
        match self.0.get(index)? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    /// Where the item that goes on at `index` has its braces or its `;`.
    pub fn item_end(&self, index: usize) -> usize {
        let is_end =
            |&at: &usize| self.is_punct(at, ';') || self.group_in(at, Delimiter::Brace).is_some();
        (index..self.0.len()).find(is_end).unwrap_or(self.0.len())
    }

    /// The content of the attribute whose `#` is at `index`.
    pub fn attribute(&self, index: usize) -> Option<Self> {
        let brackets = self.group_in(index.wrapping_add(1), Delimiter::Bracket)?;
        self.is_punct(index, '#').then(|| brackets.stream().into())
    }

    /// Whether `crate` at `index` means the crate that the code ends up in, unlike `$crate`.
    pub fn is_bare_crate(&self, index: usize) -> bool {
        let before = index.wrapping_sub(1);
        self.is_word(index, "crate")
            && !self.is_punct(before, '$')
            && !self.is_word(before, "extern")
    }

    pub fn group_in(&self, index: usize, delimiter: Delimiter) -> Option<&Group> {
        self.group(index)
            .filter(|group| group.delimiter() == delimiter)
    }

    /// Whether the braces of `mod name` or `mod $name` are at `index`.
    pub fn is_module_body(&self, index: usize) -> bool {
        let dollar = usize::from(self.is_punct(index.wrapping_sub(2), '$'));
        self.group_in(index, Delimiter::Brace).is_some()
            && self.is_word(index.wrapping_sub(2 + dollar), "mod")
    }

    /// Whether `!` and a macro's arguments start at `index`.
    pub fn is_invocation(&self, index: usize) -> bool {
        self.is_punct(index, '!') && self.group(index + 1).is_some()
    }

    /// The tokens between commas.
    pub fn split_commas(&self) -> Vec<TokenStream> {
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
        let parts = self.0.split(is_comma).filter(|part| !part.is_empty());
        parts.map(|part| part.iter().cloned().collect()).collect()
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

/// `group` with other content.
pub fn refill(group: &Group, content: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), content);
    refilled.set_span(group.span());
    refilled.into()
}

/// Calls `visit` at every token, at any depth.
pub fn walk(stream: TokenStream, visit: &mut impl FnMut(&Tokens, usize)) {
    let tokens = Tokens::from(stream);
    for index in 0..tokens.0.len() {
        visit(&tokens, index);
        if let Some(group) = tokens.group(index) {
            walk(group.stream(), visit);
        }
    }
}

/// Every identifier in some code.
pub fn identifiers(stream: TokenStream) -> Vec<String> {
    let mut words = vec![];
    walk(stream, &mut |tokens, index| {
        words.extend(tokens.word(index))
    });
    words
}

/// Whether `word` is among the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}
