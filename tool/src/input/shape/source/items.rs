//! Collects the items of a source that bear on what it reads: functions, constants and types.

use super::declaration::{INPUT_MACROS, ReadType, VALUE_MACROS, last_name};
use crate::input::shape::expr::Int;
use proc_macro2::TokenStream;
use proc_macro2::TokenTree::{Group, Ident, Punct};
use quote::ToTokens;
use std::collections::HashMap;
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{
    Block, ImplItemFn, ItemConst, ItemFn, ItemStruct, ItemType, LitInt, LitStr, Signature,
    UseRename,
};

/// How many aliases are followed from one type. They may lead in a circle, since only the last word
/// of a path is kept: `type Chars = marker::Chars` seems to mean itself.
const MAX_ALIASES: usize = 8;

/// A source's items by name, whatever module or function they are in, and its literals.
#[derive(Debug, Default)]
pub struct Items<'a> {
    pub functions: HashMap<String, (&'a Signature, &'a Block)>,
    pub constants: HashMap<String, &'a syn::Expr>,
    pub types: HashMap<String, ReadType>,
    pub literals: Vec<String>,
    pub numbers: Vec<Int>,
}

impl Items<'_> {
    /// The type that `kind` stands for, if it is an alias such as `type Edge = (u32, u32)`.
    pub fn resolve<'t>(&'t self, mut kind: &'t ReadType) -> &'t ReadType {
        for _ in 0..MAX_ALIASES {
            if let ReadType::Named(name) = kind {
                kind = self.types.get(name).unwrap_or(kind);
            }
        }
        kind
    }
}

impl<'a> Visit<'a> for Items<'a> {
    fn visit_item_fn(&mut self, item: &'a ItemFn) {
        self.functions
            .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        visit::visit_item_fn(self, item);
    }

    /// Keeps a method only if it reads. Calls are matched by name alone, so a solution's own
    /// `fn len` would otherwise be taken for that of every array.
    fn visit_impl_item_fn(&mut self, item: &'a ImplItemFn) {
        if calls_reading_macro(item.block.to_token_stream()) {
            self.functions
                .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        }
    }

    fn visit_item_const(&mut self, item: &'a ItemConst) {
        self.constants.insert(item.ident.to_string(), &item.expr);
        self.visit_expr(&item.expr);
    }

    fn visit_item_type(&mut self, item: &'a ItemType) {
        if let Some(kind) = parse_type(&item.ty) {
            self.types.insert(item.ident.to_string(), kind);
        }
    }

    /// A struct with proconio's `#[derive_readable]` is read as a tuple of its fields.
    fn visit_item_struct(&mut self, item: &'a ItemStruct) {
        if item
            .attrs
            .iter()
            .any(|attribute| last_name(attribute.path()) == "derive_readable")
        {
            let parts = item.fields.iter().filter_map(|field| parse_type(&field.ty));
            self.types
                .insert(item.ident.to_string(), ReadType::Tuple(parts.collect()));
        }
    }

    fn visit_use_rename(&mut self, item: &'a UseRename) {
        self.types.insert(
            item.rename.to_string(),
            ReadType::Named(item.ident.to_string()),
        );
    }

    fn visit_lit_int(&mut self, literal: &'a LitInt) {
        self.numbers.extend(literal.base10_parse::<Int>());
    }

    fn visit_lit_str(&mut self, literal: &'a LitStr) {
        self.literals.push(literal.value());
    }
}

/// Whether some code calls `input!` or one of its kin, at any depth. Neither `my_input!(…)` nor
/// `input != 0` does.
fn calls_reading_macro(code: TokenStream) -> bool {
    let tokens = Vec::from_iter(code);
    (0..tokens.len()).any(|start| match &tokens[start..] {
        [Ident(name), Punct(mark), Group(_), ..] if mark.as_char() == '!' => INPUT_MACROS
            .iter()
            .chain(&VALUE_MACROS)
            .any(|known| name == known),
        [Group(group), ..] => calls_reading_macro(group.stream()),
        _ => false,
    })
}

fn parse_type(kind: &syn::Type) -> Option<ReadType> {
    ReadType::parse.parse2(kind.to_token_stream()).ok()
}
