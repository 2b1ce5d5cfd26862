//! The parts of itertools that are left out when a bundle would not fit its judge otherwise.
//!
//! This is the one place where code that may be used is removed. An adaptor's own `fold` and
//! its like only do faster what the trait's would, and a missing impl stops the compiler.

use super::outline::Header;
use super::tree::{Id, Kind, Tree};
use super::words::Usage;
use crate::bundle::read::crates::Crate;
use crate::bundle::tokens::{Tokens, is_among, refill};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashSet;

/// The traits whose impls go, from the most that may go to the least. `Either` stands for all
/// of that type's impls.
pub const TRIMS: [Trim; 5] = [
    Trim("Debug DoubleEndedIterator FusedIterator Either"),
    Trim("Debug FusedIterator Either"),
    Trim("Debug DoubleEndedIterator FusedIterator"),
    Trim("DoubleEndedIterator Either"),
    Trim(""),
];

#[derive(Clone, Copy)]
pub struct Trim(&'static str);

pub fn applies_to(krate: &Crate) -> bool {
    krate.is_published() && is_among(&krate.about.name, "either itertools")
}

impl Trim {
    pub fn omitted(self, tree: &Tree) -> HashSet<Id> {
        let implements = |id: Id, traits: &str| match &tree[id].kind {
            Kind::Impl(header) => header
                .of_trait
                .as_ref()
                .and_then(|path| path.last())
                .is_some_and(|name| is_among(name, traits)),
            _ => false,
        };
        let own_code: Vec<_> = tree
            .units
            .iter()
            .filter(|unit| tree.crates[unit.krate].is_own())
            .collect();
        let is_shortcut = |id: Id| match (&tree[id].kind, &tree[id].name, tree[id].parent) {
            (Kind::Member, Some(name), Some(parent)) => {
                implements(parent, "Iterator DoubleEndedIterator")
                    && !is_among(name, "next next_back size_hint")
                    && !own_code
                        .iter()
                        .any(|unit| unit.words.has(Usage::Member, name))
            }
            _ => false,
        };
        // `Either` derives `Copy`, which needs `Clone`.
        let is_eithers = |id: Id| {
            tree.crates[tree[id].krate].name == "either"
                && matches!(
                    tree[id].kind,
                    Kind::Call
                        | Kind::Impl(Header {
                            is_inherent: false,
                            ..
                        })
                )
                && !implements(id, "Clone")
        };
        let candidates = tree
            .ids()
            .filter(|&id| applies_to(&tree.crates[tree[id].krate]));
        candidates
            .filter(|&id| {
                implements(id, self.0)
                    || is_shortcut(id)
                    || (is_among("Either", self.0) && is_eithers(id))
            })
            .collect()
    }

    /// Code less what is derived of those traits, and less the `#[inline]`s, which matter
    /// little within one crate.
    pub fn strip(self, code: TokenStream) -> TokenStream {
        let tokens = Tokens::from(code);
        let is_inline = |at: usize| {
            tokens
                .attribute(at)
                .is_some_and(|attribute| attribute.0.len() == 1 && attribute.is_word(0, "inline"))
        };
        let kept = (0..tokens.0.len())
            .filter(|&index| !is_inline(index) && !is_inline(index.wrapping_sub(1)));
        let strip = |index: usize| match tokens.group(index) {
            Some(list) if tokens.is_word(index.wrapping_sub(1), "derive") => {
                let mut traits = Tokens::from(list.stream()).split_commas();
                traits.retain(|name| !is_among(&name.to_string(), self.0));
                refill(list, quote!(#(#traits),*))
            }
            Some(group) => refill(group, self.strip(group.stream())),
            None => tokens.0[index].clone(),
        };
        kept.map(strip).collect()
    }
}
