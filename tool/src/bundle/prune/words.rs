//! The words that a piece of code writes, and what each could mean where it stands.

use crate::bundle::tokens::{Tokens, is_among};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    /// Anything that a module can hold.
    Item,
    /// A function or a constant of a type or a trait.
    Member,
    Macro,
    /// A crate, unless the module has something else of that name.
    Head,
    Crate,
}

#[derive(Default)]
pub struct Words {
    pub all: BTreeSet<(Usage, String)>,
    /// Those in its own `use` declarations, which need their items even if nothing uses them.
    pub imported: BTreeSet<String>,
    pub has_glob: bool,
    /// Some of it is compiled only under a condition that is left to the judge.
    pub has_cfg: bool,
}

/// Where code stands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Within {
    Item,
    Block,
    /// A macro can put any word of its arguments anywhere.
    Macro,
    /// And one that is called in a module may take the name of a crate.
    ItemMacro,
}

impl Words {
    pub fn of(code: TokenStream, within: Within) -> Self {
        let mut words = Self::default();
        words.read(code.into(), within, false);
        words
    }

    pub fn has(&self, usage: Usage, word: &str) -> bool {
        self.all.contains(&(usage, word.to_owned()))
    }

    fn read(&mut self, tokens: Tokens, within: Within, inherited_use: bool) {
        let mut in_use = inherited_use;
        for (index, token) in tokens.0.iter().enumerate() {
            let back = |steps| index.wrapping_sub(steps);
            match token {
                TokenTree::Group(group) => {
                    let is_arguments = tokens.is_punct(back(1), '!')
                        && tokens
                            .word(back(2))
                            .is_some_and(|word| !is_among(&word, "if while"));
                    self.has_cfg |= tokens.attribute(back(1)).is_some_and(|attribute| {
                        attribute.is_word(0, "cfg") || attribute.is_word(0, "cfg_attr")
                    });
                    let inner = match within {
                        Within::Macro | Within::ItemMacro => within,
                        _ if is_arguments || tokens.is_word(back(3), "macro_rules") => {
                            Within::Macro
                        }
                        _ => Within::Block,
                    };
                    self.read(group.stream().into(), inner, in_use);
                }
                TokenTree::Literal(literal) if within >= Within::Macro => {
                    self.read_captures(&literal.to_string())
                }
                TokenTree::Literal(_) => {}
                TokenTree::Punct(punct) => {
                    self.has_glob |= in_use && punct.as_char() == '*';
                    in_use &= punct.as_char() != ';';
                }
                TokenTree::Ident(_)
                    if tokens.is_punct(back(1), '$') || tokens.is_punct(back(1), '\'') => {}
                TokenTree::Ident(ident) => {
                    let word = crate::bundle::tokens::name(ident);
                    if in_use {
                        self.imported.insert(word.clone());
                    }
                    in_use |= word == "use" && !tokens.is_punct(index + 1, '<');
                    self.all.extend(
                        usages(&tokens, index, within, in_use).map(|usage| (usage, word.clone())),
                    );
                }
            }
        }
    }

    /// A format string may capture a constant.
    fn read_captures(&mut self, literal: &str) {
        let fields = literal
            .split('{')
            .skip(1)
            .filter_map(|rest| rest.split_once('}'));
        let words =
            fields.flat_map(|(field, _)| field.split(|c: char| !c.is_alphanumeric() && c != '_'));
        self.all
            .extend(words.map(|word| (Usage::Item, word.to_owned())));
    }
}

fn usages(
    tokens: &Tokens,
    index: usize,
    within: Within,
    in_use: bool,
) -> impl Iterator<Item = Usage> {
    let back = |steps| index.wrapping_sub(steps);
    let (in_macro, in_path, goes_on) = (
        within >= Within::Macro,
        tokens.is_colons(back(2)),
        tokens.is_colons(index + 1),
    );
    // In a rule, what a variable stands for may end in a dot.
    let follows_variable = tokens.is_punct(back(2), '$')
        || tokens.is_punct(back(3), '$') && tokens.group(back(2)).is_some();
    let in_macro = in_macro || follows_variable;
    let after_dot = tokens.is_punct(back(1), '.') && !tokens.is_pair(back(2), '.', '.');
    let is_call = goes_on || tokens.group_in(index + 1, Delimiter::Parenthesis).is_some();
    let is_declared = tokens.is_word(back(1), "fn")
        || (tokens.is_word(back(1), "const") && tokens.is_punct(index + 1, ':') && !goes_on);
    let is_extern = tokens.is_word(back(2), "extern") && tokens.is_word(back(1), "crate");
    [
        (Usage::Item, in_macro || !(after_dot || is_declared)),
        // To override a method, an impl in a block needs the trait to have it.
        (
            Usage::Member,
            in_macro
                || in_path
                || (after_dot && is_call)
                || (is_declared && within == Within::Block),
        ),
        (Usage::Macro, in_macro || tokens.is_invocation(index + 1)),
        (
            Usage::Head,
            !in_path && !after_dot && (goes_on || in_use || within == Within::ItemMacro),
        ),
        (
            Usage::Crate,
            is_extern || (in_path && tokens.starts_absolute(back(2))),
        ),
    ]
    .into_iter()
    .filter_map(|(usage, applies)| applies.then_some(usage))
}
