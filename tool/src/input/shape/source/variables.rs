//! The variables that are in scope at a place in a solution.
//!
//! A variable whose value cannot be followed is still declared, as unknown. Otherwise
//! `let Some(n) = …` would leave an older `n` visible, and an array would get the wrong length.

use super::declaration::last_name;
use super::symbolic::Symbolic;
use super::syntax::column_patterns;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, PatIdent};

#[derive(Debug, Default)]
pub struct Variables {
    /// The variables in the order of their declaration, so a later one shadows an earlier one.
    pub stack: Vec<SourceVariable>,
    /// How many of the variables were declared outside the current loop or branch.
    pub outer: usize,
}

#[derive(Debug, Default)]
pub struct SourceVariable {
    pub name: String,
    pub value: Symbolic,
    /// How many assignments to the variable have been met so far.
    pub assignments: u32,
}

impl Variables {
    /// The place in the stack of the variable that a name means now.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.stack.iter().rposition(|own| own.name == name)
    }

    /// The place in the stack of the variable that an expression is, if it is only a name.
    pub fn find_expr(&self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Path(path) => self.find(&last_name(&path.path)),
            _ => None,
        }
    }

    /// Declares every variable of a pattern, as `let pattern = value` does.
    pub fn bind(&mut self, pattern: &Pat, value: Symbolic) {
        match (pattern, value) {
            (Pat::Ident(name), value) => {
                // This also declares the variables after the `@` of `all @ (a, b)`.
                self.visit_pat_ident(name);
                if let Some(variable) = self.stack.last_mut() {
                    variable.value = value;
                }
            }
            (Pat::Type(typed), value) => self.bind(&typed.pat, value),
            (Pat::Reference(reference), value) => self.bind(&reference.pat, value),
            (Pat::Tuple(tuple), Symbolic::Tuple(values)) => {
                for (column, value) in column_patterns(tuple, values.len()).zip(values) {
                    self.bind(column, value);
                }
            }
            _ => self.visit_pat(pattern),
        }
    }

    /// Follows `target = value`. A variable from outside the current loop or branch becomes
    /// unknown, since the assignment may run any number of times.
    pub fn assign(&mut self, target: &Expr, value: Symbolic) {
        if let Some(index) = self.find_expr(target) {
            let variable = &mut self.stack[index];
            variable.assignments += 1;
            variable.value = if index < self.outer {
                Symbolic::Unknown
            } else {
                value
            };
        } else if let Expr::Tuple(targets) = target {
            for target in &targets.elems {
                self.assign(target, Symbolic::Unknown);
            }
        }
    }
}

/// Visiting a pattern of any kind declares each of its variables as unknown.
impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        visit::visit_pat_ident(self, pattern);
        self.stack.push(SourceVariable {
            name: pattern.ident.to_string(),
            ..SourceVariable::default()
        });
    }
}
