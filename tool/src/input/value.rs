//! An input as values, and its way from and to text.

use super::expr::{Int, PLACES, Scope, UNIT};
use super::shape::{FieldId, Kind, Node, ROOT, RepeatId, Shape};
use crate::engine::text::{clip, visible};
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::fmt::Write;

#[derive(Clone, PartialEq)]
pub enum Value {
    /// It belongs to a branch that was not taken.
    Absent,
    Int(Int),
    /// A repeat's rows, end to end. Each has a value for each node of the repeat's body.
    Rows(Vec<Value>),
}

/// The one row of the root.
pub type Input = Vec<Value>;

/// What [`walk`] meets.
#[derive(Clone, Copy)]
pub enum Step {
    Enter(RepeatId),
    /// A row after the first begins.
    Next(RepeatId),
    Value(FieldId, Int),
    Leave(RepeatId),
}

/// Visits an input in reading order, with the values so far in `scope`, until `visit`
/// returns false.
pub fn walk(
    scope: &mut Scope,
    id: RepeatId,
    rows: &[Value],
    visit: &mut dyn FnMut(&Scope, Step) -> bool,
) -> bool {
    let body = &scope.shape.repeats[id].body;
    scope.enter(id, (rows.len() / body.len()) as Int);
    let mut goes_on = visit(scope, Step::Enter(id));
    for row in rows.chunks(body.len()) {
        scope.rows[id].0 += 1;
        if scope.rows[id].0 > 1 {
            goes_on &= visit(scope, Step::Next(id));
        }
        for (node, value) in body.iter().zip(row) {
            goes_on &= match (*node, value) {
                (Node::Field(field), Value::Int(value)) => {
                    scope.push(field, *value);
                    visit(scope, Step::Value(field, *value))
                }
                (Node::Repeat(inner), Value::Rows(rows)) => walk(scope, inner, rows, visit),
                _ => true,
            };
        }
        if !goes_on {
            return false;
        }
    }
    visit(scope, Step::Leave(id))
}

/// How the samples are laid out.
#[derive(Default)]
pub struct Format {
    /// Whether a line begins at a field: after a row of this repeat, or else in mid-row.
    breaks: HashMap<(FieldId, Option<RepeatId>), bool>,
    /// The fewest decimal places that a field was written with.
    places: HashMap<FieldId, usize>,
}

struct Parser<'a> {
    scope: Scope<'a>,
    format: &'a mut Format,
    text: &'a str,
    rest: &'a str,
    /// The letters of the word that is being read.
    word: std::str::Chars<'a>,
    advanced: Option<RepeatId>,
    /// Where each test case begins in the text.
    tests: Vec<usize>,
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
            tests: vec![],
        };
        let input = parser.repeat(ROOT)?;
        if let Some(extra) = parser.rest.split_whitespace().next() {
            let last = &shape.fields[shape.fields.len() - 1];
            parser.rest = parser.rest.trim_start();
            bail!(
                "after `{}` (line {} of the source), `{}` on line {} is still unread",
                last.name,
                last.line,
                clip(&visible(extra), 20),
                parser.line()
            );
        }
        Ok((input, parser.tests))
    }

    pub fn print(&self, shape: &Shape, input: &Input) -> String {
        let (mut text, mut advanced) = (String::new(), None);
        // For each field, whether a line begins at it in mid-row, and after a row of each repeat.
        let table: Vec<Vec<_>> = (0..shape.fields.len())
            .map(|field| {
                [None]
                    .into_iter()
                    .chain((1..shape.repeats.len()).map(Some))
                    .map(|after| self.breaks_at(shape, field, after))
                    .collect()
            })
            .collect();
        walk(&mut Scope::new(shape), ROOT, input, &mut |scope, step| {
            match step {
                Step::Next(repeat) if !shape.repeats[repeat].is_word => advanced = Some(repeat),
                Step::Value(field, letter) if shape.in_word(field) => text.push(as_char(letter)),
                Step::Value(field, value) => {
                    let breaks = table[field][advanced.take().unwrap_or(ROOT)];
                    if !text.is_empty() {
                        text.push(if breaks { '\n' } else { ' ' });
                    }
                    self.write(&mut text, field, shape.fields[field].kind, value);
                }
                // An empty array keeps its line, for a program that reads by lines.
                Step::Leave(repeat) if scope.rows[repeat].1 == 0 => {
                    let has_line = |field: FieldId| {
                        table[field][advanced.unwrap_or(ROOT)] && !table[field][repeat]
                    };
                    if shape.sole_field(repeat).is_some_and(has_line) {
                        text.push('\n');
                    }
                }
                _ => {}
            }
            true
        });
        text + "\n"
    }

    fn write(&self, text: &mut String, field: FieldId, kind: Kind, value: Int) {
        let _ = match (kind, i64::try_from(value)) {
            (Kind::Length, _) => Ok(()),
            (Kind::Letter, _) => text.write_char(as_char(value)),
            (Kind::Integer, Ok(small)) => write!(text, "{small}"),
            (Kind::Integer, Err(_)) => write!(text, "{value}"),
            (Kind::Decimal, _) => text.write_str(&decimal(
                value,
                self.places.get(&field).copied().unwrap_or(0),
            )),
        };
    }

    /// As in the samples or, where they do not show it, as is usual.
    fn breaks_at(&self, shape: &Shape, field: FieldId, after: Option<RepeatId>) -> bool {
        let within = |field: FieldId| {
            shape
                .nest(field)
                .into_iter()
                .rfind(|&repeat| !shape.repeats[repeat].is_word)
        };
        let usual = || match after {
            Some(repeat) => shape.sole_field(repeat).is_none(),
            None => {
                shape.fields[field].when.is_empty()
                    && within(field) != within(field.saturating_sub(1))
            }
        };
        self.breaks
            .get(&(field, after))
            .copied()
            .unwrap_or_else(usual)
    }
}

pub fn as_char(letter: Int) -> char {
    char::from_u32(letter as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// A decimal with at least `places` places.
pub fn decimal(value: Int, places: usize) -> String {
    let fraction = format!("{:01$}", (value % UNIT).abs(), PLACES as usize);
    let fraction = format!("{:0<places$}", fraction.trim_end_matches('0'));
    let (sign, point) = (
        if value < 0 { "-" } else { "" },
        if fraction.is_empty() { "" } else { "." },
    );
    format!("{sign}{}{point}{fraction}", (value / UNIT).abs())
}

impl Parser<'_> {
    fn line(&self) -> usize {
        1 + self.text[..self.text.len() - self.rest.len()]
            .matches('\n')
            .count()
    }

    fn repeat(&mut self, id: RepeatId) -> Result<Vec<Value>> {
        let shape = self.scope.shape;
        let repeat = &shape.repeats[id];
        let count = self
            .scope
            .eval(&repeat.count)
            .filter(|count| (0..=self.text.len() as Int + 1).contains(count));
        let first = &shape.fields[repeat.fields.start];
        let count = count.with_context(|| {
            format!(
                "the length of `{}` (line {} of the source) does not fit it",
                first.name, first.line
            )
        })?;
        self.scope.enter(id, count);
        let (mut rows, is_tests) = (vec![], id == ROOT + 1 && shape.tests() == Some(id));
        for index in 1..=count {
            self.scope.rows[id].0 = index;
            if is_tests {
                self.tests
                    .push(self.text.len() - self.rest.trim_start().len());
            }
            if index > 1 && !repeat.is_word {
                self.advanced = Some(id);
            }
            for &node in &repeat.body {
                rows.push(match node {
                    _ if !self.scope.meets(shape.conditions(node)) => Value::Absent,
                    Node::Repeat(inner) => Value::Rows(self.repeat(inner)?),
                    Node::Field(field) => {
                        let value = if repeat.is_word {
                            self.word.next().map_or(0, u32::from).into()
                        } else {
                            self.token(field)?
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
        let field = &self.scope.shape.fields[id];
        let (gap, start) = self
            .rest
            .split_at(self.rest.len() - self.rest.trim_start().len());
        let token;
        (token, self.rest) = start.split_at(start.find(char::is_whitespace).unwrap_or(start.len()));
        self.format
            .breaks
            .entry((id, self.advanced.take()))
            .or_insert(gap.contains('\n'));
        self.word = token.chars();
        let value = match field.kind {
            _ if token.is_empty() => bail!(
                "it ends before `{}` (line {} of the source) is read",
                field.name,
                field.line
            ),
            Kind::Length => Some(token.chars().count() as Int),
            Kind::Letter => token
                .parse::<char>()
                .ok()
                .map(|letter| u32::from(letter).into()),
            Kind::Integer => token
                .parse()
                .ok()
                .or(token.parse::<u128>().ok().map(|_| Int::MAX)),
            Kind::Decimal => {
                let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
                let places = self.format.places.entry(id).or_insert(fraction.len());
                *places = fraction.len().min(*places);
                let exact = format!("{whole}{fraction:0<0$.0$}", PLACES as usize)
                    .parse()
                    .ok();
                exact.or(token
                    .parse::<f64>()
                    .ok()
                    .map(|value| (value * UNIT as f64) as Int))
            }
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
}
