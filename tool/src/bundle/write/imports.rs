//! Writes a module's `use` declarations: its own, and those that a bundle makes necessary.

use super::writer::Writer;
use crate::bundle::crates::SOLUTION;
use crate::bundle::judges::Edition;
use crate::bundle::prune::tree::{Extern, GLOB, Kind, UnitId, Visibility};
use crate::bundle::prune::{Meaning, Need, Usage};
use std::collections::BTreeMap;

/// Crates that can do without `std` import some of what its prelude has at every edition.
const PRELUDE: [&str; 5] = ["Box", "ExactSizeIterator", "IntoIterator", "String", "Vec"];

/// The module, the name and the method of each trait that edition 2021 added to the prelude.
const PRELUDE_OF_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// What the imports in one declaration share.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Stem {
    /// The attributes and the visibility.
    prefix: String,
    path: String,
}

impl Writer<'_> {
    /// The declarations that give a module the names it had from outside its crate.
    pub(super) fn needs(&self, module: UnitId) -> Vec<String> {
        let declaration = |(name, need): (&String, &Need)| match *need {
            Need::Macro(source) => Some(format!(
                "use {}::{};",
                self.path_of(Extern::Crate(source)),
                raw(name)
            )),
            // The solution's own `extern crate` still names it.
            Need::Crate(Extern::Std) if self.tree[module].krate == SOLUTION => None,
            Need::Crate(found) => self.crate_import(module, name, found),
        };
        let needs = self.kept.needs.get(&module).into_iter().flatten();
        needs
            .filter_map(declaration)
            .chain(self.newer_prelude(module))
            .collect()
    }

    /// The imports of what a library's module had from the prelude of its own edition.
    fn newer_prelude(&self, module: UnitId) -> Vec<String> {
        let tree = self.tree;
        let krate = tree[module].krate;
        if krate == SOLUTION
            || self.edition >= Edition(2021)
            || tree.crates[krate].edition < Edition(2021)
        {
            return vec![];
        }
        let units = self
            .kept
            .units
            .iter()
            .filter(|&&id| tree.module_of(id) == module);
        let is_needed = |&(_, name, method): &(&str, &str, &str)| {
            let is_used = units.clone().any(|&id| {
                tree[id].words.has(Usage::Item, name) || tree[id].words.has(Usage::Member, method)
            });
            is_used && tree.named(module, name).is_empty()
        };
        PRELUDE_OF_2021
            .into_iter()
            .filter(is_needed)
            .map(|(place, name, _)| format!("use ::std::{place}::{name};"))
            .collect()
    }

    fn crate_import(&self, module: UnitId, name: &str, found: Extern) -> Option<String> {
        let path = Some(self.path_of(found)).filter(|path| *path != format!("::{name}"))?;
        let import = format!("use {path} as {};", raw(name));
        // A macro's import may bind this very name, and only a glob gives way to that.
        let may_bind = |&call: &UnitId| self.tree[call].outline.arguments.contains(name);
        if self.tree.macros_named(name).is_empty()
            && self.tree.named(module, GLOB).iter().any(may_bind)
        {
            return Some(format!(
                "mod _{name}_ {{ pub {import} }} pub use self::_{name}_::*;"
            ));
        }
        Some(import)
    }

    /// A module's own imports, with those from one place in one declaration.
    pub(super) fn imports(&self, module: UnitId) -> String {
        let mut groups = BTreeMap::<Stem, Vec<String>>::new();
        for id in self.children(module) {
            if let Kind::Import(path) = &self.tree[id].kind
                && !self.repeats_prelude(id, path)
            {
                let (stem, leaf) = self.split_import(id, path);
                groups.entry(stem).or_default().push(leaf);
            }
        }
        let declaration = |(Stem { prefix, path }, mut leaves): (Stem, Vec<String>)| {
            leaves.dedup();
            let gap = if prefix.ends_with("pub") { " " } else { "" };
            let leaves = match &leaves[..] {
                [leaf] => leaf.clone(),
                _ => format!("{{{}}}", leaves.join(",")),
            };
            prefix + gap + &self.rewrite(&format!("use {path}{leaves};"), self.place_in(module))
        };
        groups.into_iter().map(declaration).collect()
    }

    fn split_import(&self, id: UnitId, path: &[String]) -> (Stem, String) {
        let unit = &self.tree[id];
        let mut segments = Vec::from_iter(path.iter().map(|segment| raw(segment)));
        let leaf = match unit.name.as_deref().map(raw) {
            None => "*".into(),
            Some(name) => match segments.pop() {
                Some(last) if last != name => format!("{last} as {name}"),
                _ => name,
            },
        };
        let mut prefix = self.rewrite(&self.minify(unit.tokens.clone()), self.place_in(id));
        // Without `#[macro_export]`, a macro cannot be more public than this.
        let is_macro = |id: UnitId| matches!(self.tree[id].kind, Kind::Macro { .. });
        let may_be_macro =
            |meaning: Meaning| meaning == Meaning::Unknown || meaning.unit().is_some_and(is_macro);
        if unit.visibility == Visibility::Public
            && unit.name.is_some()
            && self.resolver.import(id).any(may_be_macro)
        {
            prefix += "(crate)";
        }
        let path = String::from_iter(segments.iter().flat_map(|segment| [segment, "::"]));
        // The name of a crate has to stand in a whole path, to be rewritten.
        if path.is_empty() || path == "::" {
            return (
                Stem {
                    prefix,
                    path: path + &leaf,
                },
                String::new(),
            );
        }
        (Stem { prefix, path }, leaf)
    }

    /// Whether an import changes nothing. Beside a glob it may, by hiding that glob's item.
    fn repeats_prelude(&self, id: UnitId, path: &[String]) -> bool {
        let [root, .., last] = path else { return false };
        let unit = &self.tree[id];
        let globs = self.tree.named(self.tree.module_of(id), GLOB);
        ["std", "core", "alloc"].contains(&&**root)
            && PRELUDE.contains(&&**last)
            && unit.name.as_ref() == Some(last)
            && unit.visibility == Visibility::Private
            && globs
                .iter()
                .all(|&glob| self.resolver.import(glob).eq([Meaning::Outside]))
    }
}

/// A name as code, at any edition.
pub fn raw(name: &str) -> String {
    let is_identifier = syn::parse_str::<syn::Ident>(name).is_ok() && name != "gen";
    let is_plain = is_identifier || ["", "_", "crate", "self", "Self", "super"].contains(&name);
    if is_plain {
        name.to_owned()
    } else {
        format!("r#{name}")
    }
}
