//! Questions about a piece of Rust that its syntax alone answers.

use super::symbolic::literal;
use quote::ToTokens;
use std::iter::repeat_n;
use syn::visit::{self, Visit};
use syn::{Expr, ExprBinary, ExprPath, ExprWhile, Pat, PatTuple, Stmt};

/// Collects the expressions that a visit meets, without entering them.
#[derive(Debug, Default)]
struct Children<'e>(Vec<&'e Expr>);

impl<'e> Visit<'e> for Children<'e> {
    fn visit_expr(&mut self, child: &'e Expr) {
        self.0.push(child);
    }
}

/// The expressions that are directly inside one, as `a` and `b + c` are in `[a, b + c]`.
pub fn children(expr: &Expr) -> Vec<&Expr> {
    let mut children = Children::default();
    visit::visit_expr(&mut children, expr);
    children.0
}

/// The operator of a binary expression as it is written, such as `+=`.
pub fn sign(binary: &ExprBinary) -> String {
    binary.op.to_token_stream().to_string()
}

/// Whether a path leads into a primitive type or `std`, as `usize::MAX` does. Its last word
/// then means no item of the solution.
pub fn is_foreign(path: &ExprPath) -> bool {
    let segments = &path.path.segments;
    let first = segments[0].ident.to_string();
    let width = first.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    let is_number = width == "size" || width.parse::<u8>().is_ok();
    path.qself.is_some() || (segments.len() > 1 && (is_number || first == "std" || first == "core"))
}

/// The pattern that each column of a tuple is matched by. With 4 columns, `(a, .., n)` gives
/// `a`, `..`, `..` and `n`.
pub fn column_patterns(tuple: &PatTuple, columns: usize) -> impl Iterator<Item = &Pat> {
    let skipped = (columns + 1).saturating_sub(tuple.elems.len());
    tuple.elems.iter().flat_map(move |pattern| match pattern {
        Pat::Rest(_) => repeat_n(pattern, skipped),
        _ => repeat_n(pattern, 1),
    })
}

/// A loop whose counter moves by one towards its limit, such as `while i < n { i += 1; … }` or
/// `while t > 0 { t -= 1; … }`.
#[derive(Debug)]
pub struct CountedLoop<'e> {
    pub counter: &'e Expr,
    pub limit: &'e Expr,
    pub is_rising: bool,
}

impl<'e> CountedLoop<'e> {
    /// Recognises such a loop if every round takes the step: the step is a statement of the body
    /// itself, and no `continue` comes before it.
    pub fn of(each: &'e ExprWhile) -> Option<Self> {
        let Expr::Binary(test) = &*each.cond else {
            return None;
        };
        let mut before = Children::default();
        for statement in &each.body.stmts {
            if let Stmt::Expr(Expr::Binary(step), _) = statement
                && step.left == test.left
                && let Expr::Lit(size) = &*step.right
                && literal(&size.lit)? == 1.into()
                && !before.0.iter().any(|expr| may_continue(expr, false))
            {
                let is_rising = match (&*sign(test), &*sign(step)) {
                    ("<" | "!=", "+=") => true,
                    (">" | "!=", "-=") => false,
                    _ => return None,
                };
                return Some(Self {
                    counter: &test.left,
                    limit: &test.right,
                    is_rising,
                });
            }
            before.visit_stmt(statement);
        }
        None
    }
}

/// Whether an expression has a `continue` that may belong to the loop around it. In an inner
/// loop, only a `continue 'label` can.
fn may_continue(expr: &Expr, is_in_inner_loop: bool) -> bool {
    if let Expr::Continue(jump) = expr {
        return jump.label.is_some() || !is_in_inner_loop;
    }
    let is_loop = matches!(expr, Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_));
    children(expr)
        .iter()
        .any(|child| may_continue(child, is_in_inner_loop || is_loop))
}
