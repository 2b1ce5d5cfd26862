//! Keeps the meaning of edition 2024 code at 2021, for which rustc has no fixes.
//!
//! At 2021 the temporaries of an `if let` live on through its `else`, and those of a block's
//! last expression outlive the block. That shows only where a temporary is a guard, such as
//! what `RefCell::borrow` returns, so only there is the code rewritten.

use crate::bundle::edits::{self, Edits};
use crate::bundle::judges::Edition;
use crate::bundle::tokens::{self, Tokens, is_among};
use proc_macro2::{Delimiter, TokenStream};
use quote::ToTokens;
use std::collections::HashSet;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt};

const STD_GUARDS: &str = "borrow borrow_mut try_borrow try_borrow_mut lock try_lock try_read try_write peek_mut \
    upgrade Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard PeekMut BufWriter";

/// What is known of all the user's code, by name.
#[derive(Default)]
pub struct Names {
    /// The types whose drop can be seen, and the functions that may return one.
    guards: HashSet<String>,
    macros: HashSet<String>,
}

pub struct Downgrade<'a> {
    names: &'a Names,
    pub edits: Edits,
    /// The code whose meaning the edits keep.
    pub kept: Vec<Range<usize>>,
    pub doubts: Vec<(Range<usize>, String)>,
}

impl Names {
    pub fn of(code: TokenStream) -> Self {
        let mut names = Self::default();
        names
            .guards
            .extend(STD_GUARDS.split_whitespace().map(String::from));
        let mut holders = vec![];
        tokens::walk(code, &mut |tokens, index| {
            let (Some(keyword), end) = (tokens.word(index), tokens.item_end(index)) else {
                return;
            };
            let words = |from: usize, to: usize| {
                tokens::identifiers(
                    tokens.0[from..to.min(tokens.0.len())]
                        .iter()
                        .cloned()
                        .collect(),
                )
            };
            match keyword.as_str() {
                "RwLock" => names.guards.extend(["read", "write"].map(String::from)),
                "macro_rules" => names.macros.extend(tokens.word(index + 2)),
                "Drop" if tokens.is_word(index + 1, "for") => {
                    names.guards.extend(tokens.word(index + 2))
                }
                "struct" | "enum" | "type" => holders.extend(
                    tokens
                        .word(index + 1)
                        .map(|name| (name, words(index, end + 1))),
                ),
                "fn" => {
                    let arrow = (index..end).rfind(|&at| tokens.is_pair(at, '-', '>'));
                    holders.extend(
                        tokens
                            .word(index + 1)
                            .zip(arrow.map(|arrow| words(arrow, end))),
                    );
                }
                _ => {}
            }
        });
        while let Some(at) = holders
            .iter()
            .position(|(_, held)| held.iter().any(|word| names.guards.contains(word)))
        {
            names.guards.insert(holders.swap_remove(at).0);
        }
        names
    }

    /// Whether an expression may make a guard, outside its own blocks.
    fn has_guard(&self, code: TokenStream) -> bool {
        let tokens = Tokens::from(code);
        (0..tokens.0.len()).any(|index| match tokens.group(index) {
            Some(group) => group.delimiter() != Delimiter::Brace && self.has_guard(group.stream()),
            None => tokens
                .word(index)
                .is_some_and(|word| self.guards.contains(&word)),
        })
    }
}

impl<'a> Downgrade<'a> {
    pub fn of(file: &syn::File, names: &'a Names) -> Self {
        let mut downgrade = Self {
            names,
            edits: Edits::default(),
            kept: vec![],
            doubts: vec![],
        };
        downgrade.visit_file(file);
        downgrade
    }

    /// A match arm drops its temporaries at every edition.
    fn confine_tail(&mut self, block: &Block) {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last()
            && !matches!(tail, Expr::Reference(_) | Expr::ForLoop(_) | Expr::While(_))
            && self.names.has_guard(tail.to_token_stream())
        {
            self.edits.insert_before(tail.span(), "match () { () => ");
            self.edits
                .replace(block.brace_token.span.close().byte_range(), "} }");
            self.kept.push(tail.span().byte_range());
        }
    }
}

/// The places that rustc's lints pass over on the way up from `own` to `new`: a guard that the
/// code can ask about, and the rules of macros, which only their callers expand.
pub fn unlinted(
    text: &str,
    names: &Names,
    own: Edition,
    new: Edition,
) -> Vec<(Range<usize>, String)> {
    let (crosses, mut places) = (|year| own < Edition(year) && new >= Edition(year), vec![]);
    let Ok(file) = edits::parse::<syn::File>(text) else {
        return places;
    };
    if crosses(2024) {
        let found = Downgrade::of(&file, names);
        let can_ask = ["try_borrow", "try_lock", "try_read", "try_write"]
            .iter()
            .any(|word| text.contains(word));
        places.extend(
            found
                .doubts
                .into_iter()
                .filter(|(place, _)| text[place.clone()].starts_with("if")),
        );
        places.extend(
            found
                .kept
                .into_iter()
                .filter(|place| can_ask && text[place.clone()].starts_with("if"))
                .map(|place| (place, "if_let_rescope".into())),
        );
    }
    tokens::walk(file.to_token_stream(), &mut |tokens, at| {
        if let Some(rules) = tokens
            .group(at + 3)
            .filter(|_| crosses(2021) && tokens.is_word(at, "macro_rules"))
        {
            tokens::walk(rules.stream(), &mut |tokens, at| {
                let may_be_array = tokens
                    .group_in(at.wrapping_sub(2), Delimiter::Bracket)
                    .is_some()
                    || tokens.is_punct(at.wrapping_sub(3), '$');
                places.extend(
                    (may_be_array && tokens.is_word(at, "into_iter"))
                        .then(|| (tokens.0[at].span().byte_range(), "array_into_iter".into())),
                );
            });
        }
    });
    places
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
            Expr::If(syn::ExprIf {
                if_token,
                cond,
                then_branch,
                else_branch: Some((else_token, _)),
                ..
            }) if matches!(&**cond, Expr::Let(test) if self.names.has_guard(test.expr.to_token_stream())) =>
            {
                let place = cond.span().byte_range();
                // A `break` or a `continue` cannot leave a labelled block.
                if tokens::identifiers(expr.to_token_stream())
                    .iter()
                    .any(|word| is_among(word, "break continue"))
                {
                    self.doubts.push((place.clone(), "if_let_rescope".into()));
                } else {
                    let label = format!("'if_let_{}", place.start);
                    self.edits
                        .replace(if_token.span.byte_range(), format!("{{ {label}: {{ if"));
                    self.edits.replace(
                        then_branch.brace_token.span.open().byte_range(),
                        format!("{{ break {label} {{"),
                    );
                    self.edits
                        .replace(else_token.span.byte_range(), format!("; }}; break {label}"));
                    self.edits
                        .insert_after(expr.span(), format!("; }} /* {label} */ }}"));
                }
                self.kept.push(if_token.span.byte_range().start..place.end);
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_own = call
            .path
            .segments
            .last()
            .is_some_and(|last| self.names.macros.contains(&last.ident.to_string()));
        let place = call.span().byte_range();
        match call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated) {
            // At 2021 `$e:expr` does not match these two, so another rule may.
            Ok(arguments)
                if is_own
                    && arguments
                        .iter()
                        .any(|argument| matches!(argument, Expr::Const(_) | Expr::Infer(_))) =>
            {
                self.doubts
                    .push((place, "edition_2024_expr_fragment_specifier".into()));
            }
            Ok(arguments) => arguments
                .iter()
                .for_each(|argument| self.visit_expr(argument)),
            Err(_) => match call.parse_body_with(Block::parse_within) {
                Ok(statements) => statements
                    .iter()
                    .for_each(|statement| self.visit_stmt(statement)),
                Err(_) => tokens::walk(call.tokens.clone(), &mut |tokens, index| {
                    let end = tokens.item_end(index);
                    if tokens.is_word(index, "if")
                        && tokens.is_word(index + 1, "let")
                        && tokens.is_word(end + 1, "else")
                        && self
                            .names
                            .has_guard(tokens.0[index..end].iter().cloned().collect())
                    {
                        self.doubts.push((
                            tokens.0[index].span().byte_range().start
                                ..tokens.0[end].span().byte_range().start,
                            "if_let_rescope".into(),
                        ));
                    }
                }),
            },
        }
    }
}
