//! Finds the rules of `macro_rules!` that no call in the bundle can use.
//!
//! A rule that spells out a word, as proconio's do with `with`, matches only if some code
//! has that word. A rule that only reports an error is not used by a solution that compiles.

use super::tokens::{Tokens, refill};
use super::tree::{Id, Kind, Tree};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use std::collections::{BTreeSet, HashSet};

/// The words in the kept code, where a macro has only those of its usable rules.
pub struct Vocabulary(HashSet<String>);

struct Rule {
    matcher: TokenTree,
    body: TokenTree,
}

impl Vocabulary {
    pub fn of(tree: &Tree, live: &BTreeSet<Id>) -> Self {
        let mut vocabulary = Self(HashSet::new());
        let mut waiting = vec![];
        for unit in live.iter().map(|&id| &tree[id]) {
            match unit.kind {
                Kind::Macro { .. } => waiting.extend(rules(&unit.tokens)),
                _ => vocabulary.learn(unit.tokens.clone()),
            }
        }
        while let Some(index) = waiting.iter().position(|rule| vocabulary.can_use(rule)) {
            vocabulary.learn(waiting.swap_remove(index).body.into());
        }
        vocabulary
    }

    /// A macro's definition, with only its usable rules.
    pub fn trim(&self, definition: &TokenStream) -> TokenStream {
        let usable = rules(definition)
            .into_iter()
            .filter(|rule| self.can_use(rule));
        let usable: Vec<_> = usable
            .map(|Rule { matcher, body }| quote!(#matcher => #body))
            .collect();
        let mut tokens = Tokens::from(definition.clone());
        if let Some((index, group)) = tokens.last_group().filter(|_| !usable.is_empty()) {
            tokens.0[index] = refill(group, quote!(#(#usable);*));
        }
        tokens.0.into_iter().collect()
    }

    fn learn(&mut self, code: TokenStream) {
        for token in code {
            match token {
                TokenTree::Ident(ident) => drop(self.0.insert(super::tokens::name(&ident))),
                TokenTree::Group(group) => self.learn(group.stream()),
                _ => {}
            }
        }
    }

    fn can_use(&self, rule: &Rule) -> bool {
        let [matcher, body] = [&rule.matcher, &rule.body].map(inside);
        // Not `$name` or its `:kind`, and nothing in a group, which may be optional.
        let is_literal = |index: usize| {
            !matcher.is_punct(index.wrapping_sub(1), '$')
                && !matcher.is_punct(index.wrapping_sub(3), '$')
        };
        let mut words = (0..matcher.0.len())
            .filter(|&index| is_literal(index))
            .filter_map(|index| matcher.word(index));
        !body.is_word(0, "compile_error") && words.all(|word| self.0.contains(&word))
    }
}

/// What each rule of a whole `macro_rules!` definition expands to.
pub fn bodies(definition: &TokenStream) -> impl Iterator<Item = Tokens> {
    rules(definition).into_iter().map(|rule| inside(&rule.body))
}

fn rules(definition: &TokenStream) -> Vec<Rule> {
    let definition = Tokens::from(definition.clone());
    let tokens = definition
        .last_group()
        .map(|(_, group)| Tokens::from(group.stream()).0)
        .unwrap_or_default();
    // Each is a group, the two tokens of `=>`, a group, and a `;` unless it is the last.
    let rule = |rule: &[TokenTree]| {
        Some(Rule {
            matcher: rule[0].clone(),
            body: rule.get(3)?.clone(),
        })
    };
    tokens.chunks(5).filter_map(rule).collect()
}

fn inside(token: &TokenTree) -> Tokens {
    match token {
        TokenTree::Group(group) => group.stream().into(),
        _ => Tokens(vec![]),
    }
}
