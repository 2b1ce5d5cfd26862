//! Points the solution at the inlined crates, with as few changes to its text as will do.
//!
//! Its paths stay as written. Each module that names a crate gains a `use` at its end.

use super::crates::SOLUTION;
use super::emit::Emitter;
use super::source::{self, Edits};
use super::tokens::{self, Tokens};
use super::tree::Id;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Item, UseTree};

struct Linker<'e> {
    emitter: &'e Emitter<'e, 'e>,
    edits: Edits,
}

/// The edited text. What the root module needs is left for the caller to append.
pub fn link(text: &str, emitter: &Emitter) -> Result<String> {
    let file = source::parse(text)?;
    let mut linker = Linker {
        emitter,
        edits: Edits::default(),
    };
    linker.link_items(emitter.tree.roots[&SOLUTION].module, &file.items);
    linker.link_local_modules(file.to_token_stream(), false);
    linker.link_absolute_paths(file.to_token_stream());
    Ok(linker.edits.apply(text))
}

impl Linker<'_> {
    /// The new path of the crate called `name`, if it has moved.
    fn moved(&self, name: &str) -> Option<String> {
        let is_dependency = self.emitter.tree.crates[SOLUTION].deps.contains_key(name);
        Some(self.emitter.extern_path(SOLUTION, name))
            .filter(|path| is_dependency && *path != format!("::{name}"))
    }

    fn link_items(&mut self, module: Id, items: &[Item]) {
        let tree = self.emitter.tree;
        for item in items {
            match item {
                Item::Mod(syn::ItemMod {
                    ident,
                    content: Some((brace, items)),
                    ..
                }) => {
                    let found = tree
                        .named(module, &tokens::name(ident))
                        .iter()
                        .find(|&&id| tree.is_module(id));
                    let Some(&inner) = found else { continue };
                    self.link_items(inner, items);
                    let end = brace.span.close().byte_range().start;
                    let needs = self
                        .emitter
                        .needs(inner)
                        .into_iter()
                        .map(|need| format!("    {need}\n"));
                    self.edits.replace(end..end, needs.collect::<String>());
                }
                Item::ExternCrate(item) => {
                    let Some(path) = self.moved(&tokens::name(&item.ident)) else {
                        continue;
                    };
                    let (visibility, name) = (
                        &item.vis,
                        item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias),
                    );
                    let declaration =
                        format!("{} use {path} as {name};", visibility.to_token_stream());
                    self.edits
                        .replace(item.span().byte_range(), declaration.trim_start());
                }
                Item::Use(item) => self.link_import(&item.tree, item.leading_colon.is_some()),
                _ => {}
            }
        }
    }

    /// Links the modules inside functions and macros. `is_local` says that `stream` is in one.
    fn link_local_modules(&mut self, stream: TokenStream, is_local: bool) {
        let tokens = Tokens::from(stream);
        for index in 0..tokens.0.len() {
            let Some(group) = tokens.group(index) else {
                continue;
            };
            let is_module = tokens.is_module_body(index);
            self.link_local_modules(group.stream(), is_local || !is_module);
            if is_local && is_module {
                let end = group.span_close().byte_range().start;
                let needs = self.emitter.needs_of_body(SOLUTION, group.stream());
                self.edits.replace(end..end, needs);
            }
        }
    }

    /// `use itertools::{self, …}` binds the crate's name itself, so it needs the whole path.
    fn link_import(&mut self, tree: &UseTree, absolute: bool) {
        let (head, leaf) = match tree {
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.link_import(tree, absolute));
            }
            UseTree::Name(leaf) => (&leaf.ident, Some(&leaf.ident)),
            UseTree::Path(path) => (&path.ident, self_in(&path.tree)),
            _ => return,
        };
        if let (Some(leaf), Some(path)) = (leaf, self.moved(&tokens::name(head))) {
            if !absolute {
                self.edits.replace(head.span().byte_range(), path);
            }
            self.edits.insert_after(leaf.span(), format!(" as {head}"));
        }
    }

    /// `::itertools` can only mean a real crate.
    fn link_absolute_paths(&mut self, stream: TokenStream) {
        let tokens = Tokens::from(stream);
        for (index, token) in tokens.0.iter().enumerate() {
            if let Some(group) = tokens.group(index) {
                self.link_absolute_paths(group.stream());
            } else if let Some(path) = tokens
                .word(index + 2)
                .filter(|_| tokens.starts_absolute(index))
                .and_then(|name| self.moved(&name))
            {
                self.edits.replace(
                    token.span().byte_range().start..tokens.0[index + 2].span().byte_range().end,
                    path,
                );
            }
        }
    }
}

/// The `self` of `{self, …}`.
fn self_in(tree: &UseTree) -> Option<&syn::Ident> {
    match tree {
        UseTree::Group(group) => group.items.iter().find_map(self_in),
        UseTree::Name(leaf) => Some(&leaf.ident).filter(|ident| *ident == "self"),
        _ => None,
    }
}
