//! The words that a piece of code writes, and what each could mean where it stands.

use crate::bundle::read::cfg;
use crate::bundle::tokens::{Cursor, Tokens};
use proc_macro2::{Delimiter, TokenTree};
use std::collections::BTreeSet;

/// The methods that macros from outside the bundle call, though the bundle never writes them.
const CALLED_BY_MACROS: [(&str, &str); 6] = [
    ("write", "write_fmt"),
    ("writeln", "write_fmt"),
    ("izip", "zip"),
    ("izip", "map"),
    ("iproduct", "map"),
    ("chain", "chain"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[derive(Debug, Default)]
pub struct Words {
    pub all: BTreeSet<(Usage, String)>,
    /// Those in its own `use` declarations.
    pub imported: BTreeSet<String>,
    pub has_glob: bool,
    /// Some of it is compiled on the judge and not here, or the other way round.
    pub has_open_cfg: bool,
}

/// Where code stands.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Within {
    Item,
    Block,
    /// A macro can put any word of its arguments anywhere.
    Macro,
    /// And one that is called in a module may take the name of a crate.
    ItemMacro,
}

impl Words {
    pub fn of(code: &Tokens, within: Within) -> Self {
        let mut words = Self::default();
        words.read(code, within, false);
        words
    }

    pub fn has(&self, usage: Usage, word: &str) -> bool {
        self.all.contains(&(usage, word.to_owned()))
    }

    pub fn used_as(&self, usage: Usage) -> impl Iterator<Item = &String> {
        self.all
            .iter()
            .filter(move |(own, _)| *own == usage)
            .map(|(_, word)| word)
    }

    fn read(&mut self, tokens: &Tokens, within: Within, mut in_use: bool) {
        for at in tokens.cursors() {
            match at.token() {
                Some(TokenTree::Group(_)) => {
                    let inside = at.inside();
                    self.has_open_cfg |= (at - 1).is_punct("#!") && cfg::is_open(&inside);
                    let least = if at.is_macro_content() {
                        Within::Macro
                    } else {
                        Within::Block
                    };
                    self.read(&inside, if within > least { within } else { least }, in_use);
                }
                Some(TokenTree::Literal(literal)) if within >= Within::Macro => {
                    self.read_captures(&literal.to_string())
                }
                Some(TokenTree::Ident(_)) if !at.is_variable() && !at.is_lifetime() => {
                    self.read_word(at, within, in_use);
                    in_use |= at.is_word("use") && !(at + 1).is_punct("<");
                }
                _ => {
                    self.has_glob |= in_use && at.is_punct("*");
                    in_use &= !at.is_punct(";");
                }
            }
        }
    }

    fn read_word(&mut self, at: Cursor, within: Within, in_use: bool) {
        let word = at.word().unwrap_or_default();
        // In a rule, what a variable stands for may end in a dot.
        let follows_variable =
            (at - 1).is_variable() || ((at - 2).is_variable() && (at - 2).group().is_some());
        let is_anything = within >= Within::Macro || follows_variable;
        let follows_dot = (at - 1).is_punct(".") && !(at - 2).is_operator("..");
        let is_method =
            follows_dot && (at.precedes_colons() || (at + 1).is_group(Delimiter::Parenthesis));
        let is_constant =
            (at - 1).is_word("const") && (at + 1).is_punct(":") && !at.precedes_colons();
        let is_declared = (at - 1).is_word("fn") || is_constant;
        // To override a method, an impl in a block needs the trait to have it.
        let may_override = is_declared && within == Within::Block;
        let may_lead_path = at.precedes_colons() || in_use || within == Within::ItemMacro;
        let is_extern = (at - 2).is_word("extern") && (at - 1).is_word("crate");
        let is_macro = is_anything || at.is_macro_call();
        let usages = [
            (Usage::Item, is_anything || !(follows_dot || is_declared)),
            (
                Usage::Member,
                is_anything || at.follows_colons() || is_method || may_override,
            ),
            (Usage::Macro, is_macro),
            (
                Usage::Head,
                may_lead_path && !at.follows_colons() && !follows_dot,
            ),
            (Usage::Crate, is_extern || at.is_absolute_head()),
        ];
        for (usage, _) in usages.into_iter().filter(|&(_, applies)| applies) {
            self.all.insert((usage, word.clone()));
        }
        for (_, method) in CALLED_BY_MACROS
            .into_iter()
            .filter(|&(name, _)| name == word && (is_macro || in_use))
        {
            self.all.insert((Usage::Member, method.to_owned()));
        }
        if in_use {
            self.imported.insert(word);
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
