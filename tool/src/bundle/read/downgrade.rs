//! Keeps the meaning of edition 2024 code at an older one, for which rustc has no fixes.
//!
//! Before 2024 the temporaries of an `if let` live on through its `else`, and those of a block's
//! last expression outlive the block. That shows only where a temporary is a guard, so only there
//! is the code rewritten.

use super::guards::Guards;
use super::lints::Finding;
use crate::bundle::edits::{self, Edits};
use crate::bundle::judges::Edition;
use crate::bundle::tokens::{self, Cursor};
use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream};
use quote::ToTokens;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprIf, Stmt};

const IF_LET_LINT: &str = "if_let_rescope";

#[derive(Debug)]
pub struct Downgrade<'a> {
    guards: &'a Guards,
    pub edits: Edits,
    /// The code whose meaning the edits keep.
    pub mended: Vec<Range<usize>>,
    pub doubts: Vec<Finding>,
}

impl<'a> Downgrade<'a> {
    pub fn of(file: &syn::File, guards: &'a Guards) -> Self {
        let mut downgrade = Self {
            guards,
            edits: Edits::default(),
            mended: vec![],
            doubts: vec![],
        };
        downgrade.visit_file(file);
        downgrade
    }

    /// A match arm drops its temporaries at every edition.
    fn confine_tail(&mut self, block: &Block) {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last()
            && !matches!(tail, Expr::Reference(_) | Expr::ForLoop(_) | Expr::While(_))
            && self.guards.are_in(tail.to_token_stream())
        {
            self.edits.insert_before(tail.span(), "match () { () => ");
            self.edits
                .replace(block.brace_token.span.close().byte_range(), "} }");
            self.mended.push(tail.span().byte_range());
        }
    }

    /// Moves the `else` of an `if let` into a statement of its own, in a labelled block.
    fn confine_condition(&mut self, branch: &ExprIf) {
        let (Expr::Let(test), Some((else_token, _))) = (&*branch.cond, &branch.else_branch) else {
            return;
        };
        if !self.guards.are_in(test.expr.to_token_stream()) {
            return;
        }
        let keyword = branch.if_token.span.byte_range();
        let condition = test.span().byte_range();
        self.mended.push(keyword.start..condition.end);
        // A `break` or a `continue` cannot leave a labelled block.
        if tokens::any(branch.to_token_stream(), |at| {
            at.is_among(&["break", "continue"])
        }) {
            return self.doubts.push(Finding::new(condition, IF_LET_LINT));
        }
        let label = format!("'if_let_{}", condition.start);
        let opening = branch.then_branch.brace_token.span.open();
        self.edits.replace(keyword, format!("{{ {label}: {{ if"));
        self.edits
            .replace(opening.byte_range(), format!("{{ break {label} {{"));
        self.edits
            .replace(else_token.span.byte_range(), format!("; }}; break {label}"));
        self.edits
            .insert_after(branch.span(), format!("; }} /* {label} */ }}"));
    }

    /// For a macro's arguments that are neither expressions nor statements.
    fn doubt_conditions(&mut self, code: TokenStream) {
        let doubt = |at: Cursor| {
            let block = at.item_end();
            let has_else =
                at.is_word("if") && (at + 1).is_word("let") && (block + 1).is_word("else");
            let has_guard = has_else && self.guards.are_in(at.code_until(block));
            has_guard.then(|| Finding::new(at.bytes().start..block.bytes().start, IF_LET_LINT))
        };
        self.doubts.extend(tokens::find_all(code, doubt));
    }
}

impl Visit<'_> for Downgrade<'_> {
    fn visit_block(&mut self, block: &Block) {
        if block
            .stmts
            .iter()
            .any(|statement| matches!(statement, Stmt::Local(_)))
        {
            self.confine_tail(block);
        }
        visit::visit_block(self, block);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.confine_tail(block),
            Expr::If(branch) => self.confine_condition(branch),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|last| last.ident.to_string());
        let is_own = name.is_some_and(|name| self.guards.macros.contains(&name));
        if let Ok(arguments) =
            call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated)
        {
            // Before 2024 `$e:expr` does not match these two, so another rule may.
            if is_own
                && arguments
                    .iter()
                    .any(|argument| matches!(argument, Expr::Const(_) | Expr::Infer(_)))
            {
                let lint = "edition_2024_expr_fragment_specifier";
                self.doubts
                    .push(Finding::new(call.span().byte_range(), lint));
            }
            arguments
                .iter()
                .for_each(|argument| self.visit_expr(argument));
        } else if let Ok(statements) = call.parse_body_with(Block::parse_within) {
            statements
                .iter()
                .for_each(|statement| self.visit_stmt(statement));
        } else {
            self.doubt_conditions(call.tokens.clone());
        }
    }
}

/// The places that rustc's lints pass over on the way from edition `own` to `new`.
pub fn unlinted(text: &str, guards: &Guards, own: Edition, new: Edition) -> Result<Vec<Finding>> {
    let mut found = vec![];
    if own < Edition(2024) && new >= Edition(2024) && text.contains("if let") {
        found.extend(observable_guards(text, guards)?);
    }
    if (own < Edition(2021)) != (new < Edition(2021)) && text.contains("into_iter") {
        let rules = tokens::find_all(edits::parse(text)?, |at| {
            at.is_word("macro_rules")
                .then(|| (at + 3).inside().stream())
        });
        found.extend(tokens::find_all(
            rules.into_iter().collect(),
            array_iteration,
        ));
    }
    Ok(found)
}

/// The `if let`s whose guard the `else` can ask about.
fn observable_guards(text: &str, guards: &Guards) -> Result<Vec<Finding>> {
    let Downgrade {
        mut doubts, mended, ..
    } = Downgrade::of(&edits::parse(text)?, guards);
    let questions = ["try_borrow", "try_lock", "try_read", "try_write"];
    if questions.iter().any(|question| text.contains(question)) {
        doubts.extend(
            mended
                .into_iter()
                .map(|code| Finding::new(code, IF_LET_LINT)),
        );
    }
    doubts.retain(|doubt| text[doubt.bytes.clone()].starts_with("if"));
    Ok(doubts)
}

/// Only its callers expand a macro's rule, so the lints do not see this in one.
fn array_iteration(at: Cursor) -> Option<Finding> {
    let receiver = at - 2;
    let may_be_array = receiver.is_group(Delimiter::Bracket) || receiver.is_variable();
    (at.is_word("into_iter") && may_be_array).then(|| Finding::new(at.bytes(), "array_into_iter"))
}
