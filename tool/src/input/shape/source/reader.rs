//! Where in a solution the reading stands, and how much more work it may take.

use super::binding::Binding;
use super::items::Items;
use super::nesting;
use crate::input::shape::expr::Expr;
use crate::input::shape::ids::{ROOT, RepeatId};
use crate::input::shape::tree::Shape;
use proc_macro2::Span;
use syn::{Error, Result};

/// Bounds the work on a source whose calls multiply.
const MAX_STEPS: u32 = 200_000;
/// Bounds the stack, where calls, constants or types lead into one another.
const MAX_DEPTH: u32 = 500;
/// A value with more parts is taken as unknown, since each `x += x` doubles them.
const MAX_PARTS: usize = 200;
const MAX_FIELDS: usize = 200;

#[derive(Debug)]
pub struct Reader<'a> {
    pub items: &'a Items<'a>,
    pub shape: Shape,
    pub within: RepeatId,
    pub when: Vec<Expr>,
    pub variables: Vec<(String, Binding)>,
    /// The variables below this were declared outside the current loop or branch.
    pub outer: usize,
    /// The functions and constants that are being followed.
    pub calls: Vec<String>,
    steps: u32,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub fn new(items: &'a Items<'a>) -> Self {
        Self {
            items,
            shape: Shape::default(),
            within: ROOT,
            when: vec![],
            variables: vec![],
            outer: 0,
            calls: vec![],
            steps: 0,
            depth: 0,
        }
    }

    pub fn spend(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.shape.fields.len() > MAX_FIELDS {
            return Err(Error::new(
                Span::call_site(),
                "it is too intricate to follow",
            ));
        }
        Ok(())
    }

    /// Runs one step that may lead to others.
    pub fn descend(&mut self, step: impl FnOnce(&mut Self) -> Result<Binding>) -> Result<Binding> {
        self.spend()?;
        if self.depth == MAX_DEPTH {
            return Err(nesting::too_deep(Span::call_site()));
        }
        self.depth += 1;
        let value = step(self);
        self.depth -= 1;
        Ok(Some(value?)
            .filter(|value| value.parts() <= MAX_PARTS)
            .unwrap_or(Binding::Unknown))
    }
}
