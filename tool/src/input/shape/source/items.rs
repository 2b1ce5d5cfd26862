//! The items of a source that bear on reading.

use super::declaration::{INPUT_MACROS, Type, VALUE_MACROS, last_name};
use crate::input::shape::expr::Int;
use quote::ToTokens;
use std::collections::HashMap;
use syn::visit::{self, Visit};
use syn::{Block, Signature};

/// By name.
#[derive(Debug, Default)]
pub struct Items<'a> {
    pub functions: HashMap<String, (&'a Signature, &'a Block)>,
    pub constants: HashMap<String, &'a syn::Expr>,
    pub types: HashMap<String, Type>,
    pub literals: Vec<String>,
    pub numbers: Vec<Int>,
}

impl<'a> Visit<'a> for Items<'a> {
    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.functions
            .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        visit::visit_item_fn(self, item);
    }

    /// Methods are known by name alone, so only those that read are worth the risk.
    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        let body = item.block.to_token_stream().to_string();
        let mut macros = INPUT_MACROS.iter().chain(&VALUE_MACROS);
        if macros.any(|name| body.contains(&format!("{name} !"))) {
            self.functions
                .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        }
    }

    fn visit_item_const(&mut self, item: &'a syn::ItemConst) {
        self.constants.insert(item.ident.to_string(), &item.expr);
        self.visit_expr(&item.expr);
    }

    fn visit_item_type(&mut self, item: &'a syn::ItemType) {
        self.types
            .extend(parse_type(&item.ty).map(|kind| (item.ident.to_string(), kind)));
    }

    /// With `derive_readable`, a struct is read as a tuple is.
    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        if item
            .attrs
            .iter()
            .any(|attribute| last_name(attribute.path()) == "derive_readable")
        {
            let parts = item.fields.iter().filter_map(|field| parse_type(&field.ty));
            self.types
                .insert(item.ident.to_string(), Type::Tuple(parts.collect()));
        }
    }

    fn visit_use_rename(&mut self, item: &'a syn::UseRename) {
        self.types
            .insert(item.rename.to_string(), Type::Named(item.ident.to_string()));
    }

    fn visit_lit_int(&mut self, literal: &'a syn::LitInt) {
        self.numbers.extend(literal.base10_parse::<Int>());
    }

    fn visit_lit_str(&mut self, literal: &'a syn::LitStr) {
        self.literals.push(literal.value());
    }
}

fn parse_type(kind: &syn::Type) -> Option<Type> {
    syn::parse::Parser::parse2(Type::parse, kind.to_token_stream()).ok()
}
