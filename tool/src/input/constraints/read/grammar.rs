//! Loads `templates.txt`, the table of phrases. Its first lines explain its notation.

use crate::input::constraints::text::{Class, Token, lex};
use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec::IntoIter;

pub const TEMPLATES: &str = include_str!("templates.txt");

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(TEMPLATES));

#[derive(Debug, Default)]
pub struct Grammar {
    pub sections: HashMap<String, Vec<Template>>,
    /// The words of the patterns, in lower case. "is" and "of" are short, and yet are no names.
    pub vocabulary: HashSet<String>,
}

#[derive(Debug)]
pub struct Template {
    pub pattern: Vec<Piece>,
    pub meaning: Vec<Token>,
}

#[derive(Debug)]
pub enum Piece {
    Token(String),
    /// `{section}` takes any phrase of that section, and hands its meaning on.
    Slot(String),
    /// `<a|b>` takes one of its patterns. The meaning of a slot in there is dropped.
    Choice(Vec<Vec<Piece>>),
}

impl Grammar {
    pub fn new(table: &str) -> Self {
        let mut grammar = Self::default();
        let mut section = "";
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let Some((row, _example)) = line.split_once(" // ") else {
                section = line.trim_end_matches(':');
                continue;
            };
            let (pattern, meaning) = row.split_once(" => ").unwrap_or((row, "nothing"));
            let template = Template {
                pattern: grammar.pieces(&mut lex(pattern, &[]).into_iter().peekable()),
                meaning: lex(meaning, &[]),
            };
            let rows = grammar.sections.entry(section.to_owned()).or_default();
            rows.push(template);
        }
        grammar
    }

    /// Reads a pattern up to its end, or up to the end of one option of a choice.
    fn pieces(&mut self, tokens: &mut Peekable<IntoIter<Token>>) -> Vec<Piece> {
        let mut pieces = vec![];
        while let Some(token) = tokens.next_if(|token| !token.is_any(&["|", ">", "]"])) {
            if token.is("{") {
                let name = tokens.take_while(|token| !token.is("}"));
                pieces.push(Piece::Slot(name.map(|token| token.text).collect()));
            } else if token.is_any(&["<", "["]) {
                let mut options = vec![self.pieces(tokens)];
                while tokens.next().is_some_and(|token| token.is("|")) {
                    options.push(self.pieces(tokens));
                }
                if token.is("[") {
                    options.push(vec![]);
                }
                pieces.push(Piece::Choice(options));
            } else {
                if token.class == Class::Word && token.text.len() > 1 {
                    self.vocabulary.insert(token.text.to_lowercase());
                }
                pieces.push(Piece::Token(token.text));
            }
        }
        pieces
    }
}
