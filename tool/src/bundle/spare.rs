//! What itertools can spare when a bundle would not fit its judge.
//!
//! Names alone cannot show that these parts are unused. But each is either a mere shortcut
//! or something whose absence the compiler reports, and then it is put back.

use super::crates::Crate;
use super::tokens::{Tokens, refill};
use super::tree::{Id, Kind, Tree};
use crate::engine::build::CompileError;
use proc_macro2::{Delimiter, TokenStream};
use quote::quote;

/// The impls of these traits, the impls for `Either`, and `Itertools::get`, which every
/// slice's `get` seems to call. Each is the word by which an error asks for it.
const ALL: [&str; 5] = [
    "Debug",
    "DoubleEndedIterator",
    "FusedIterator",
    "Either",
    "get",
];

/// An iterator's other methods only do faster what the trait's own would do.
const ESSENTIAL: [&str; 3] = ["next", "next_back", "size_hint"];

pub struct Spares(Vec<&'static str>);

impl Spares {
    pub fn all() -> Self {
        Self(ALL.to_vec())
    }

    /// Takes back those that `error` asks for, and returns whether there were any.
    pub fn restore(&mut self, error: &CompileError) -> bool {
        let text = anstream::adapter::strip_str(&error.0.concat()).to_string();
        // The quoted source is dense enough to hold any word by chance.
        let prose = text
            .lines()
            .filter(|line| !line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        let words: Vec<_> = prose
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
            .collect();
        let before = self.0.len();
        self.0.retain(|spare| !words.contains(spare));
        self.0.len() < before
    }

    /// Whether a unit is to be left out although it seems to be reachable.
    pub fn omits(&self, tree: &Tree, id: Id) -> bool {
        let names = |id: Id, word: &str| match &tree[id].kind {
            Kind::Block {
                impls,
                defines: false,
            } => impls
                .iter()
                .flatten()
                .flatten()
                .any(|segment| segment == word),
            _ => false,
        };
        if !applies_to(&tree.crates[tree[id].krate]) {
            return false;
        }
        let (
            Kind::Member {
                name: Some(name), ..
            },
            Some(parent),
        ) = (&tree[id].kind, tree[id].parent)
        else {
            // `Either` derives `Copy`, which needs `Clone`.
            return !names(id, "Clone") && self.0.iter().any(|spare| names(id, spare));
        };
        if matches!(tree[parent].kind, Kind::Trait { .. }) {
            return self.0.contains(&name.as_str());
        }
        let mut own_units = tree
            .units
            .iter()
            .filter(|unit| tree.crates[unit.krate].is_own());
        (names(parent, "Iterator") || names(parent, "DoubleEndedIterator"))
            && !ESSENTIAL.contains(&name.as_str())
            && !own_units.any(|unit| unit.references.methods.contains(name))
    }

    /// A crate's code less what is derived of the spare traits, and less the `#[inline]`s,
    /// which matter little within one crate.
    pub fn strip(&self, krate: &Crate, code: TokenStream) -> TokenStream {
        if !applies_to(krate) {
            return code;
        }
        let tokens = Tokens::from(code);
        let is_inline = |at| {
            tokens
                .group_in(at, Delimiter::Bracket)
                .is_some_and(|group| group.stream().to_string() == "inline")
        };
        let kept = (0..tokens.0.len()).filter(|&index| !is_inline(index) && !is_inline(index + 1));
        let strip = |index: usize| match tokens.group(index) {
            Some(list) if tokens.is_word(index.wrapping_sub(1), "derive") => {
                let mut traits = Tokens::from(list.stream()).split_commas();
                traits.retain(|name| !self.0.contains(&name.to_string().as_str()));
                refill(list, quote!(#(#traits),*))
            }
            Some(group) => refill(group, self.strip(krate, group.stream())),
            None => tokens.0[index].clone(),
        };
        kept.map(strip).collect()
    }
}

fn applies_to(krate: &Crate) -> bool {
    ["either", "itertools"].contains(&krate.about.name.as_str())
}
