//! An input's way from and to text.

use super::expr::{Int, PLACES, UNIT, decimal};
use super::ids::{FieldId, ROOT, RepeatId};
use super::scope::Scope;
use super::tree::{FieldType, Node, Shape};
use super::value::{Input, Step, Value, walk};
use crate::engine::text::{clip, visible};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::fmt::Write;

/// How the samples are laid out.
#[derive(Clone, Debug, Default)]
pub struct Format {
    /// Whether a line begins at a field: after a row of this repeat or, for the root, in mid-row.
    breaks: HashMap<(FieldId, RepeatId), bool>,
    /// The fewest decimal places that a field was written with.
    places: HashMap<FieldId, usize>,
}

#[derive(Debug)]
struct Parser<'a> {
    scope: Scope<'a>,
    format: &'a mut Format,
    text: &'a str,
    rest: &'a str,
    /// The letters of the word that is being read.
    word: std::str::Chars<'a>,
    /// The repeat whose next row has just begun.
    advanced: Option<RepeatId>,
    tests: Option<RepeatId>,
    /// Where each test case begins in the text.
    test_starts: Vec<usize>,
    /// How many more rows may be read. A row whose branches read nothing takes no text.
    rows_left: Int,
}

impl Format {
    /// Reads `text` to its last token, and learns its layout.
    pub fn parse(&mut self, shape: &Shape, text: &str) -> Result<Input> {
        Ok(self.parse_with_tests(shape, text)?.0)
    }

    /// The same, and where each test case begins.
    pub fn parse_with_tests(&mut self, shape: &Shape, text: &str) -> Result<(Input, Vec<usize>)> {
        let mut parser = Parser {
            scope: Scope::new(shape),
            format: self,
            text,
            rest: text,
            word: "".chars(),
            advanced: None,
            tests: shape.tests(),
            test_starts: vec![],
            rows_left: 4 * text.len() as Int + 100,
        };
        let input = parser.repeat(ROOT)?;
        parser.rest = parser.rest.trim_start();
        if let Some(extra) = parser.rest.split_whitespace().next() {
            let last = &shape[shape.end_of(ROOT).field];
            bail!(
                "after `{}` (line {} of the source), `{}` on line {} is still unread",
                last.name,
                last.line,
                clip(&visible(extra), 20),
                parser.line()
            );
        }
        Ok((input, parser.test_starts))
    }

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
                // An empty array keeps its line, for a program that reads by lines.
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
            (FieldType::Word { .. }, _) => Ok(()),
            (FieldType::Letter, _) => text.write_char(as_char(value)),
            // The narrower type prints several times as fast.
            (FieldType::Integer, Ok(small)) => write!(text, "{small}"),
            (FieldType::Integer, Err(_)) => write!(text, "{value}"),
            (FieldType::Decimal, _) => text.write_str(&decimal(
                value,
                self.places.get(&field).copied().unwrap_or(0),
            )),
        };
    }

    /// As in the samples or, where they do not show it, as is usual.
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

impl Parser<'_> {
    fn line(&self) -> usize {
        1 + self.text[..self.text.len() - self.rest.len()]
            .matches('\n')
            .count()
    }

    fn repeat(&mut self, id: RepeatId) -> Result<Vec<Value>> {
        let shape = self.scope.shape;
        let repeat = &shape[id];
        let first = &shape[repeat.fields.start];
        let count = self
            .scope
            .eval(&repeat.count)
            .filter(|count| (0..=self.rows_left).contains(count));
        let count = count.with_context(|| {
            format!(
                "the length of `{}` (line {} of the source) does not fit it",
                first.name, first.line
            )
        })?;
        self.rows_left -= count;
        self.scope.enter(id, count);
        let mut rows = vec![];
        for index in 1..=count {
            self.scope.rows[id].index = index;
            if self.tests == Some(id) {
                self.test_starts
                    .push(self.text.len() - self.rest.trim_start().len());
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

    fn token(&mut self, id: FieldId) -> Result<Int> {
        let field = &self.scope.shape[id];
        let (gap, start) = self
            .rest
            .split_at(self.rest.len() - self.rest.trim_start().len());
        let (token, rest) = start.split_at(start.find(char::is_whitespace).unwrap_or(start.len()));
        ensure!(
            !token.is_empty(),
            "it ends before `{}` (line {} of the source) is read",
            field.name,
            field.line
        );
        self.rest = rest;
        self.word = token.chars();
        let after = self.advanced.take().unwrap_or(ROOT);
        self.format
            .breaks
            .entry((id, after))
            .or_insert(gap.contains('\n'));
        let value = match field.kind {
            FieldType::Word { .. } => Some(token.chars().count() as Int),
            FieldType::Letter => token
                .parse::<char>()
                .ok()
                .map(|letter| u32::from(letter).into()),
            FieldType::Integer => token
                .parse()
                .ok()
                .or(token.parse::<u128>().ok().map(|_| Int::MAX)),
            FieldType::Decimal => self.decimal(id, token),
        };
        value.with_context(|| {
            format!(
                "`{}` on line {} cannot be `{}` (line {} of the source)",
                clip(&visible(token), 20),
                self.line(),
                field.name,
                field.line
            )
        })
    }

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
