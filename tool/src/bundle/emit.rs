//! Writes the kept units of each library as a module of the bundle.

use super::crates::{CrateId, Supply};
use super::reach::{Need, Reach};
use super::rules::Vocabulary;
use super::scan::{self, Import};
use super::tokens::{Tokens, lex, refill};
use super::tree::{Id, Kind, Tree};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

pub struct Emitter<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub reach: &'t Reach,
    pub vocabulary: Vocabulary,
}

impl Emitter<'_, '_> {
    /// The content of a crate's module: its loose items, and each submodule under its name.
    pub fn library(&self, krate: CrateId) -> Vec<(Option<&str>, TokenStream)> {
        let root = self.tree.roots[&krate].module;
        let mut imports = self.imports(root);
        // An exported macro lands at the bundle's root, so it is renamed there and found here.
        let exported: BTreeSet<_> = self
            .reach
            .live
            .iter()
            .filter_map(|&id| self.exported_name(id, krate))
            .collect();
        imports.extend(exported.iter().map(|name| {
            lex(&format!(
                "pub use crate::{} as {name};",
                self.export(krate, name)
            ))
        }));
        let mut parts: Vec<(_, TokenStream)> = vec![];
        for child in self.live_children(root) {
            match (&self.tree[child].kind, parts.last_mut()) {
                (Kind::Module { name, .. }, _) => {
                    parts.push((Some(name.as_str()), self.unit(child)))
                }
                (_, Some((None, loose))) => loose.extend(self.unit(child)),
                _ => parts.push((None, self.unit(child))),
            }
        }
        parts.push((None, imports));
        parts
    }

    /// The path, in the bundle, of the crate that `krate` calls `name`.
    pub fn extern_path(&self, krate: CrateId, name: &str) -> String {
        let name = self.tree.roots[&krate]
            .externs
            .get(name)
            .map_or(name, String::as_str);
        match self.tree.crates[krate]
            .deps
            .get(name)
            .map(|&dep| (dep, &self.tree.crates[dep]))
        {
            Some((dep, inlined)) if inlined.supply == Supply::Inlined => self.crate_path(dep),
            Some((_, outside)) => format!("::{}", outside.name),
            None if name == "self" => self.crate_path(krate),
            None => format!("::{name}"),
        }
    }

    /// The `use` declarations that give a module the names it had from outside its crate.
    pub fn needs(&self, module: Id) -> Vec<String> {
        let declaration = |need: &Need| match need {
            Need::Macro { krate, name } => {
                Some(format!("use {}::{name};", self.crate_path(*krate)))
            }
            Need::Crate(name) => {
                let path = self.extern_path(self.tree[module].krate, name);
                let imported = self
                    .tree
                    .named(module, name)
                    .iter()
                    .any(|&id| self.imports_crate_itself(id));
                let alias = if path.ends_with(&format!("::{name}")) {
                    String::new()
                } else {
                    format!(" as {name}")
                };
                (!imported && path != format!("::{name}")).then(|| format!("use {path}{alias};"))
            }
        };
        self.reach
            .needs
            .get(&module)
            .into_iter()
            .flatten()
            .filter_map(declaration)
            .collect()
    }

    /// The same for a module inside a function or a macro, which is only tokens and no unit.
    pub fn needs_of_body(&self, krate: CrateId, body: TokenStream) -> String {
        let references = scan::scan(body);
        let imported = references.imports.iter().map(|import| &import.path);
        let paths = imported.chain(&references.paths).chain(&references.macros);
        let heads: BTreeSet<_> = paths
            .filter(|path| path.len() > 1)
            .map(|path| &path[0])
            .collect();
        let declaration = |name: &String| {
            let root = self
                .tree
                .roots
                .get(self.tree.crates[krate].deps.get(name)?)?;
            let is_inlined = self.reach.live.contains(&root.module);
            is_inlined.then(|| format!("use {} as {name};\n", self.extern_path(krate, name)))
        };
        heads.into_iter().filter_map(declaration).collect()
    }

    /// Whether it is `use name;`, `use ::name;` or `extern crate name;` at module level.
    fn imports_crate_itself(&self, id: Id) -> bool {
        let Kind::Import {
            import: Import { path, name },
            inner: false,
        } = &self.tree[id].kind
        else {
            return false;
        };
        self.reach.live.contains(&id)
            && (matches!(&path[..], [root, _] if root.is_empty()) || path[..] == *name.as_slice())
    }

    /// The module at the bundle's root that holds a crate. The crate's own name stays free
    /// for the solution to import.
    pub fn home(&self, krate: CrateId) -> String {
        format!("_{}", self.tree.crates[krate].name)
    }

    fn crate_path(&self, krate: CrateId) -> String {
        format!("crate::{}", self.home(krate))
    }

    fn export(&self, krate: CrateId, name: &str) -> String {
        format!("{}_{name}", self.home(krate))
    }

    fn exported_name(&self, id: Id, krate: CrateId) -> Option<&str> {
        match &self.tree[id].kind {
            Kind::Macro {
                name,
                exported: true,
            } if self.tree[id].krate == krate => Some(name),
            _ => None,
        }
    }

    fn is_exported(&self, krate: CrateId, name: &str) -> bool {
        self.tree
            .named(self.tree.roots[&krate].module, name)
            .iter()
            .any(|&id| self.exported_name(id, krate).is_some())
    }

    fn live_children(&self, id: Id) -> impl Iterator<Item = Id> {
        self.tree[id]
            .children
            .iter()
            .copied()
            .filter(|child| self.reach.live.contains(child))
    }

    fn unit(&self, id: Id) -> TokenStream {
        let unit = &self.tree[id];
        let own = self.relocate(unit.tokens.clone(), unit.krate);
        let children = self.live_children(id).map(|child| self.unit(child));
        match unit.kind {
            Kind::Import { .. } => TokenStream::new(),
            Kind::Macro { .. } => self.vocabulary.trim(&own),
            Kind::Module { .. } => {
                let imports = self.imports(id);
                quote!(#own { #(#children)* #imports })
            }
            _ if unit.braced => quote!(#own { #(#children)* }),
            _ => own,
        }
    }

    /// A module's imports, with those from one place in one declaration. They go at its end,
    /// since a macro can be imported only below its definition.
    fn imports(&self, module: Id) -> TokenStream {
        let krate = self.tree[module].krate;
        let depth = self.tree.lineage(module).count() - 1;
        let to_root = if depth == 0 {
            "self".into()
        } else {
            vec!["super"; depth].join("::")
        };
        let mut groups = BTreeMap::<(String, String), Vec<String>>::new();
        for id in self.live_children(module) {
            let Kind::Import {
                import: Import { path, name },
                inner: false,
            } = &self.tree[id].kind
            else {
                continue;
            };
            let names_crate = |name: &String| {
                self.reach
                    .needs
                    .get(&module)
                    .is_some_and(|needs| needs.contains(&Need::Crate(name.clone())))
            };
            let (head, rest) = match &path[..] {
                [root, name, rest @ ..] if root.is_empty() => (self.extern_path(krate, name), rest),
                [root, .., last]
                    if !self.tree[id].public
                        && is_in_prelude(root, last)
                        && name.as_ref() == Some(last) =>
                {
                    continue;
                }
                [root, rest @ ..] if root == "crate" && !rest.is_empty() => (to_root.clone(), rest),
                [root] if root == "crate" => (self.crate_path(krate), &[][..]),
                [name] if names_crate(name) => (self.extern_path(krate, name), &[][..]),
                [only] if name.is_some() && self.is_exported(krate, only) => {
                    (self.crate_path(krate), &path[..])
                }
                _ => (raw(&path[0]), &path[1..]),
            };
            let whole: Vec<_> = [head]
                .into_iter()
                .chain(rest.iter().map(|segment| raw(segment)))
                .chain(name.is_none().then(|| "*".into()))
                .collect();
            let whole = whole.join("::");
            let (place, leaf) = whole.split_at(whole.rfind("::").map_or(0, |at| at + 2));
            let alias = name
                .as_deref()
                .map(raw)
                .filter(|name| name != leaf)
                .map(|name| format!(" as {name}"));
            let prefix = self
                .relocate(self.tree[id].tokens.clone(), krate)
                .to_string();
            groups
                .entry((prefix, place.to_owned()))
                .or_default()
                .push(format!("{leaf}{}", alias.unwrap_or_default()));
        }
        let declarations = groups
            .into_iter()
            .map(|((prefix, place), leaves)| match &leaves[..] {
                [leaf] => format!("{prefix} use {place}{leaf};"),
                _ => format!("{prefix} use {place}{{{}}};", leaves.join(",")),
            });
        lex(&self
            .needs(module)
            .into_iter()
            .chain(declarations)
            .collect::<String>())
    }

    /// Rewrites the paths that assumed the code was a crate of its own.
    fn relocate(&self, stream: TokenStream, krate: CrateId) -> TokenStream {
        let tokens = Tokens::from(stream);
        let mut moved = TokenStream::new();
        let mut index = 0;
        while let Some(token) = tokens.0.get(index) {
            let back = |steps| index.wrapping_sub(steps);
            let is_bare = !tokens.is_colons(back(2)) && !tokens.is_punct(back(1), '$');
            let (replacement, length) = match tokens.word(index).as_deref() {
                None if tokens.is_punct(index, '$') && tokens.is_word(index + 1, "crate") => {
                    match tokens.word(index + 4).filter(|name| {
                        tokens.is_invocation(index + 5) && self.is_exported(krate, name)
                    }) {
                        Some(name) => (Some(format!("crate::{}", self.export(krate, &name))), 5),
                        None => (Some(self.crate_path(krate)), 2),
                    }
                }
                None if tokens.starts_absolute(index) && tokens.word(index + 2).is_some() => (
                    tokens
                        .word(index + 2)
                        .map(|name| self.extern_path(krate, &name)),
                    3,
                ),
                Some("crate") if tokens.is_colons(index + 1) => (Some(self.crate_path(krate)), 1),
                Some(name)
                    if tokens.is_word(back(2), "macro_rules") && self.is_exported(krate, name) =>
                {
                    (Some(self.export(krate, name)), 1)
                }
                Some(name)
                    if is_bare
                        && tokens.is_invocation(index + 1)
                        && self.is_exported(krate, name) =>
                {
                    (Some(format!("crate::{}", self.export(krate, name))), 1)
                }
                // The bare calls that this option would qualify have been qualified above.
                Some("macro_export") if index == 0 => (Some("macro_export".into()), tokens.0.len()),
                Some("gen") if !tokens.is_punct(back(1), '$') => (Some(raw("gen")), 1),
                _ => (None, 1),
            };
            match (replacement, tokens.group(index)) {
                (Some(code), _) => moved.extend(lex(&code)),
                (None, Some(group)) => {
                    let mut inside = self.relocate(group.stream(), krate);
                    if tokens.is_module_body(index) {
                        inside.extend(lex(&self.needs_of_body(krate, group.stream())));
                    }
                    moved.extend([refill(group, inside)]);
                }
                (None, None) => moved.extend([token.clone()]),
            }
            index += length;
        }
        moved
    }
}

/// Crates that can do without `std` import some of what its prelude has.
fn is_in_prelude(krate: &str, name: &str) -> bool {
    ["std", "core", "alloc"].contains(&krate)
        && [
            "Box",
            "ExactSizeIterator",
            "FromIterator",
            "IntoIterator",
            "String",
            "Vec",
        ]
        .contains(&name)
}

/// A name as code, at any edition.
fn raw(name: &str) -> String {
    let is_plain = syn::parse_str::<syn::Ident>(name).is_ok() && name != "gen";
    let can_be_raw = !["crate", "self", "super", "Self", "_"].contains(&name);
    if !is_plain && can_be_raw {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}
