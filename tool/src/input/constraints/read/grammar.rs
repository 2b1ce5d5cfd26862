//! The table of templates.

use super::formula::Cursor;
use super::term::Term;
use crate::input::constraints::text::{Class, Token, lex};
use std::collections::{HashMap, HashSet};

pub const TEMPLATES: &str = include_str!("templates.txt");

/// What the slots of a pattern are called in its meaning, in order.
const SLOTS: [&str; 4] = ["X", "Y", "Z", "W"];

#[derive(Debug, Default)]
pub struct Grammar {
    pub sections: HashMap<String, Vec<Template>>,
    /// The words of the patterns, in lower case. They are no names.
    pub vocabulary: HashSet<String>,
}

#[derive(Debug)]
pub struct Template {
    pub pattern: Vec<Piece>,
    meaning: Term,
}

#[derive(Debug)]
pub enum Piece {
    Token(String),
    Slot(String),
    /// One of these. A slot in here gives the meaning nothing.
    Choice(Vec<Vec<Piece>>),
}

impl Grammar {
    /// It panics on a faulty table, which its tests would show.
    pub fn new(table: &str) -> Self {
        let mut grammar = Self::default();
        let mut section = "";
        for line in table
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let Some((row, _example)) = line.split_once(" // ") else {
                section = line.trim_end_matches(':');
                continue;
            };
            let (pattern, meaning) = row.split_once(" => ").unwrap_or((row, "nothing"));
            let pattern = lex(pattern, &[]);
            let pattern = grammar.pieces(&mut pattern.iter().peekable());
            let meaning = lex(&format!("({meaning})"), &[]);
            let meaning = Cursor::new(&meaning, 0, None)
                .sum()
                .unwrap_or_else(|| panic!("no meaning in {line}"));
            grammar
                .sections
                .entry(section.to_owned())
                .or_default()
                .push(Template { pattern, meaning });
        }
        grammar
    }

    fn pieces<'a>(
        &mut self,
        tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a Token>>,
    ) -> Vec<Piece> {
        let mut pieces = vec![];
        while let Some(token) = tokens.next_if(|token| !token.is_any(&["|", ">", "]"])) {
            pieces.push(if token.is("{") {
                Piece::Slot(
                    tokens
                        .take_while(|token| !token.is("}"))
                        .map(|token| token.text.as_str())
                        .collect(),
                )
            } else if token.is_any(&["<", "["]) {
                let mut choices = vec![self.pieces(tokens)];
                while tokens.next().is_some_and(|token| token.is("|")) {
                    choices.push(self.pieces(tokens));
                }
                choices.extend(token.is("[").then(Vec::new));
                Piece::Choice(choices)
            } else {
                if token.class == Class::Word && token.text.len() > 1 {
                    self.vocabulary.insert(token.text.to_lowercase());
                }
                Piece::Token(token.text.clone())
            });
        }
        pieces
    }
}

impl Template {
    pub fn fill(&self, values: &[Term]) -> Term {
        self.meaning.replace(&|part| {
            let slot = SLOTS
                .iter()
                .position(|slot| part.bare_name() == Some(slot))?;
            Some(values[slot].clone())
        })
    }
}
