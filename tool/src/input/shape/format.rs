//! Parses an input's text by its shape, and prints values in the layout of the samples.
//!
//! `input!` ignores line breaks, but a brute force or a checker may read by lines. So parsing a
//! sample also learns where its lines begin, and printing follows that.

use super::expr::{Int, PLACES, UNIT, decimal};
use super::ids::{FieldId, ROOT, RepeatId};
use super::scope::Scope;
use super::tree::{FieldType, Node, Shape};
use super::value::{Input, Step, Value, walk};
use crate::engine::text::{clip, visible};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::fmt::Write;
use std::str::Chars;

/// How the samples are laid out.
#[derive(Clone, Debug, Default)]
pub struct Format {
    /// Whether a line break comes before a field, given the repeat whose next row has just begun
    /// (`ROOT` if none has). In a grid, a cell gets one after a row of the outer repeat, and none
    /// after a row of the inner one.
    breaks: HashMap<(FieldId, RepeatId), bool>,
    /// The fewest decimal places that each field was written with, such as 2 for `0.50`.
    places: HashMap<FieldId, usize>,
}

#[derive(Debug)]
struct InputParser<'a> {
    scope: Scope<'a>,
    format: &'a mut Format,
    text: &'a str,
    /// The part of the text that is still unread.
    rest: &'a str,
    /// The remaining letters of the word that is being read.
    word: Chars<'a>,
    /// The repeat that has begun a new row since the last token, if one has.
    advanced: Option<RepeatId>,
    /// The byte offset in the text at which each test case begins.
    test_starts: Vec<usize>,
    /// How many more rows may be read. The end of the text is no limit, since a row whose branches
    /// read nothing takes none of it, and a count of 10^18 such rows would never end.
    rows_left: Int,
}

impl Format {
    /// Reads `text` to its last token, and learns its layout.
    pub fn parse(&mut self, shape: &Shape, text: &str) -> Result<Input> {
        Ok(self.parse_with_tests(shape, text)?.0)
    }

    /// Parses as [`Self::parse`] does, and also returns the byte offset of each test case.
    pub fn parse_with_tests(&mut self, shape: &Shape, text: &str) -> Result<(Input, Vec<usize>)> {
        let mut parser = InputParser {
            scope: Scope::new(shape),
            format: self,
            text,
            rest: text,
            word: "".chars(),
            advanced: None,
            test_starts: vec![],
            rows_left: 4 * text.len() as Int + 100,
        };
        let input = parser.repeat(ROOT)?;
        parser.rest = parser.rest.trim_start();
        if let Some(extra) = parser.rest.split_whitespace().next() {
            let last = &shape[shape.end_of(ROOT).field];
            bail!("after {last}, {} is still unread", parser.quote(extra));
        }
        Ok((input, parser.test_starts))
    }

    /// Writes an input as text, with line breaks where the samples have them.
    pub fn print(&self, shape: &Shape, input: &Input) -> String {
        let breaks = shape.fields.map(|field| {
            shape
                .repeats
                .map(|after| self.breaks_at(shape, field, after))
        });
        let mut text = String::new();
        let mut advanced = None;
        walk(&mut Scope::new(shape), ROOT, input, &mut |scope, step| {
            match step {
                Step::Next(repeat) if shape[repeat].word.is_none() => advanced = Some(repeat),
                Step::Value(field, letter) if shape.word_of(field).is_some() => {
                    text.push(as_char(letter))
                }
                Step::Value(field, value) => {
                    let begins_line = breaks[field][advanced.take().unwrap_or(ROOT)];
                    if !text.is_empty() {
                        text.push(if begins_line { '\n' } else { ' ' });
                    }
                    self.write(&mut text, field, shape[field].kind, value);
                }
                // An array that would fill one line leaves a blank line when it is empty, so that
                // a program which reads by lines stays in step.
                Step::Leave(repeat) if scope.rows[repeat].count == 0 => {
                    let field = shape[repeat].fields.start;
                    let has_line =
                        breaks[field][advanced.unwrap_or(ROOT)] && !breaks[field][repeat];
                    if has_line && shape[repeat].body == [Node::Field(field)] {
                        text.push('\n');
                    }
                }
                _ => {}
            }
            true
        });
        text + "\n"
    }

    fn write(&self, text: &mut String, field: FieldId, kind: FieldType, value: Int) {
        let _ = match (kind, i64::try_from(value)) {
            // A word's value is its length, which is not written. Its letters follow.
            (FieldType::Word { .. }, _) => Ok(()),
            (FieldType::Letter, _) => text.write_char(as_char(value)),
            // An `i64` prints several times as fast as an `i128`.
            (FieldType::Integer, Ok(small)) => write!(text, "{small}"),
            (FieldType::Integer, Err(_)) => write!(text, "{value}"),
            (FieldType::Decimal, _) => text.write_str(&decimal(
                value,
                self.places.get(&field).copied().unwrap_or(0),
            )),
        };
    }

    /// Whether a line break comes before `field` when the repeat `after` has just begun a row.
    /// Where no sample shows that, the usual layout is taken: an array starts a line, plain
    /// numbers share it, and each tuple gets its own.
    fn breaks_at(&self, shape: &Shape, field: FieldId, after: RepeatId) -> bool {
        let before = shape.tokens().rfind(|&other| other < field);
        let usual = match after {
            ROOT => {
                shape[field].when.is_empty()
                    && before.is_some_and(|before| shape[before].within != shape[field].within)
            }
            repeat => !matches!(shape[repeat].body[..], [Node::Field(_)]),
        };
        self.breaks.get(&(field, after)).copied().unwrap_or(usual)
    }
}

pub fn as_char(letter: Int) -> char {
    char::from_u32(letter as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl InputParser<'_> {
    /// Names a token for an error, with the line that the parser has reached.
    fn quote(&self, token: &str) -> String {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let line = 1 + read.matches('\n').count();
        format!("`{}` on line {line}", clip(&visible(token), 20))
    }

    /// Parses all the rows of a repeat, whose count follows from what has been read so far.
    fn repeat(&mut self, id: RepeatId) -> Result<Vec<Value>> {
        let shape = self.scope.shape;
        let repeat = &shape[id];
        let count = match self.scope.eval(&repeat.count) {
            Some(count @ 0..) if count <= self.rows_left => count,
            _ => bail!(
                "the length of {} does not fit it",
                shape[repeat.fields.start]
            ),
        };
        self.rows_left -= count;
        self.scope.enter(id, count);
        let mut rows = vec![];
        for index in 1..=count {
            self.scope.rows[id].index = index;
            if shape.tests() == Some(id) {
                let start = self.text.len() - self.rest.trim_start().len();
                self.test_starts.push(start);
            }
            if index > 1 && repeat.word.is_none() {
                self.advanced = Some(id);
            }
            for &node in &repeat.body {
                rows.push(match node {
                    _ if !self.scope.meets(shape.conditions(node)) => Value::Absent,
                    Node::Repeat(inner) => Value::Rows(self.repeat(inner)?),
                    Node::Field(field) => {
                        let value = match repeat.word {
                            Some(_) => self.word.next().map_or(0, u32::from).into(),
                            None => self.token(field)?,
                        };
                        self.scope.push(field, value);
                        Value::Int(value)
                    }
                });
            }
        }
        Ok(rows)
    }

    /// Parses the next token as a field's value, and notes whether a line break came before it.
    fn token(&mut self, id: FieldId) -> Result<Int> {
        let field = &self.scope.shape[id];
        let start = self.rest.trim_start();
        let gap = &self.rest[..self.rest.len() - start.len()];
        let (token, rest) = start.split_at(start.find(char::is_whitespace).unwrap_or(start.len()));
        ensure!(!token.is_empty(), "it ends before {field} is read");
        self.rest = rest;
        self.word = token.chars();
        let after = self.advanced.take().unwrap_or(ROOT);
        self.format
            .breaks
            .entry((id, after))
            .or_insert(gap.contains('\n'));
        let value = match field.kind {
            FieldType::Word { .. } => Some(token.chars().count() as Int),
            FieldType::Letter => token.parse().ok().map(|letter: char| letter as Int),
            // A `u128` that is too large for `Int` saturates.
            FieldType::Integer => match token.parse::<u128>() {
                Ok(value) => Some(value.try_into().unwrap_or(Int::MAX)),
                Err(_) => token.parse().ok(),
            },
            FieldType::Decimal => self.decimal(id, token),
        };
        value.with_context(|| {
            format!(
                "{} is not of the type that is read into {field}",
                self.quote(token)
            )
        })
    }

    /// Parses a decimal, and notes how many places it has. `0.1` is read exactly; only a form such
    /// as `1e-3` goes through a float.
    fn decimal(&mut self, id: FieldId, token: &str) -> Option<Int> {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
        let places = self.format.places.entry(id).or_insert(fraction.len());
        *places = fraction.len().min(*places);
        let exact = format!("{whole}{fraction:0<0$.0$}", PLACES as usize)
            .parse()
            .ok();
        exact.or_else(|| Some((token.parse::<f64>().ok()? * UNIT as f64) as Int))
    }
}
