//! What some code may define and implement, read from its tokens. This also serves for a
//! macro's rules, which is how a call is understood without being expanded.

use super::header::Header;
use crate::bundle::crates::CrateId;
use crate::bundle::tokens::{self, Cursor, Tokens};
use std::collections::BTreeSet;

/// The attributes that leave an item unused unless something names it.
const PASSIVE: [&str; 17] = [
    "cfg",
    "cold",
    "collapse_debuginfo",
    "default",
    "derive",
    "diagnostic",
    "doc",
    "inline",
    "link",
    "macro_export",
    "macro_use",
    "non_exhaustive",
    "path",
    "repr",
    "target_feature",
    "test",
    "track_caller",
];

const TYPE_KEYWORDS: [&str; 4] = ["enum", "struct", "trait", "union"];
const OTHER_KEYWORDS: [&str; 6] = ["const", "fn", "macro_rules", "mod", "static", "type"];

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// What it defines for its module.
    pub names: BTreeSet<String>,
    /// The macro variables that give such names, and those that name a type at any depth.
    pub variables: BTreeSet<String>,
    pub type_variables: BTreeSet<String>,
    /// What it defines at any depth: the types and traits, and the rest.
    pub types: BTreeSet<String>,
    pub values: BTreeSet<String>,
    pub impls: Vec<Header>,
    /// The words that it hands to macros, and the names of those.
    pub arguments: BTreeSet<String>,
    /// Those of them in calls that stand where an item would.
    pub item_arguments: BTreeSet<String>,
    pub has_trait: bool,
    pub has_import: bool,
    /// An attribute, such as `#[global_allocator]`, may give it effect without a name.
    pub is_active: bool,
}

impl Outline {
    /// `in_module` says that what the code defines is seen by the module that it is in.
    pub fn read(&mut self, code: &Tokens, krate: CrateId, in_module: bool) {
        let mut next_item = code.first();
        for at in code.cursors() {
            let in_module = in_module && at.place >= next_item.place;
            if let Some(attribute) = (at - 1).attribute() {
                self.is_active |= in_module && !is_passive(&attribute);
            } else if let Some(group) = at.group() {
                if (at - 1).is_punct("!") {
                    let mut words = tokens::identifiers(group.stream());
                    words.extend((at - 2).word());
                    if in_module {
                        self.item_arguments.extend(words.clone());
                    }
                    self.arguments.extend(words);
                }
                self.read(&at.inside(), krate, in_module);
            } else if !at.is_variable()
                && !at.is_lifetime()
                && self.read_item(at, krate, in_module)
                && in_module
            {
                next_item = at.item_end() + 1;
            }
        }
    }

    /// Returns whether an item's keyword is here.
    fn read_item(&mut self, at: Cursor, krate: CrateId, in_module: bool) -> bool {
        if at.is_word("impl") {
            return self.read_impl(at, krate, in_module);
        }
        if at.is_word("use") || (at.is_word("crate") && (at - 1).is_word("extern")) {
            self.has_import |= in_module;
            return true;
        }
        let is_type = at.is_among(&TYPE_KEYWORDS);
        let is_qualifier = at.is_word("const") && (at + 1).is_among(&["fn", "unsafe"]);
        if is_qualifier || !(is_type || at.is_among(&OTHER_KEYWORDS)) {
            return false;
        }
        let place = (at + 1).seek(|next| !next.is_among(&["mut", "ref"]) && !next.is_punct("!"));
        let name = place.word().filter(|name| name != "_");
        let variable = place
            .word()
            .is_none()
            .then(|| (place + 1).word().unwrap_or_default());
        if is_type {
            self.types.extend(name.clone());
            self.type_variables.extend(variable.clone());
        } else {
            self.values.extend(name.clone());
        }
        if in_module {
            self.has_trait |= at.is_word("trait");
            self.names.extend(name);
            self.variables.extend(variable);
        }
        true
    }

    /// Returns whether it is an impl, and not the `impl Trait` of a signature.
    fn read_impl(&mut self, at: Cursor, krate: CrateId, in_module: bool) -> bool {
        let before = at - 1;
        if (before.is_punct(":>&<,=") && !in_module)
            || before.is_word("mut")
            || before.is_lifetime()
        {
            return false;
        }
        let header = Header::at(at, krate);
        if at.item_end().is_braces() || !header.is_inherent {
            self.impls.push(header);
        }
        true
    }

    pub fn absorb(&mut self, other: Self) {
        self.names.extend(other.names);
        self.variables.extend(other.variables);
        self.types.extend(other.types);
        self.values.extend(other.values);
        self.impls.extend(other.impls);
        self.arguments.extend(other.arguments);
        self.item_arguments.extend(other.item_arguments);
        self.has_trait |= other.has_trait;
        self.has_import |= other.has_import;
        self.is_active |= other.is_active;
    }

    /// The methods that a trait which it defines may have.
    pub fn methods(&self) -> impl Iterator<Item = &String> {
        self.values
            .iter()
            .chain(&self.arguments)
            .filter(|_| self.has_trait)
    }
}

pub fn is_passive(attribute: &Tokens) -> bool {
    let name = attribute.first();
    if name.is_word("cfg_attr") {
        return (name + 1)
            .inside()
            .split_commas()
            .iter()
            .skip(1)
            .all(is_passive);
    }
    // A macro passes on what it was given, and that is read where it is written.
    name.word().is_none() || name.is_among(&PASSIVE)
}
