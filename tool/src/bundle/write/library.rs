//! Writes the kept units of a library.

use super::minify::minify;
use super::paths::{self, Place};
use super::{Bundle, Writer};
use crate::bundle::prune::tree::{GLOB, Id, Kind, Visibility};
use crate::bundle::prune::{Meaning, itertools, rule};
use crate::bundle::read::crates::CrateId;
use crate::bundle::tokens::{self, Tokens, is_among};
use anyhow::{Result, ensure};
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, BTreeSet};

/// Crates that can do without `std` import some of what its prelude has.
const PRELUDE: &str = "Box ExactSizeIterator FromIterator IntoIterator String Vec";

impl Writer<'_> {
    fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        self.tree[id]
            .children
            .iter()
            .copied()
            .filter(|child| self.kept.units.contains(child))
    }

    /// Writes what is between a module's braces. Imports go last, since a macro can be
    /// imported only below its definition.
    pub(super) fn module(&self, module: Id, bundle: &mut Bundle) -> Result<()> {
        let (tree, is_root) = (self.tree, self.tree[module].parent.is_none());
        let krate = &tree.crates[tree[module].krate].name;
        for child in self
            .children(module)
            .filter(|&child| !matches!(tree[child].kind, Kind::Import(_)))
        {
            let start = bundle.text.len();
            self.unit(child, bundle)?;
            if is_root {
                let part = tree[child].name.as_ref().filter(|_| tree.is_module(child));
                bundle.weigh(
                    &part.map_or(krate.clone(), |name| format!("{krate}::{name}")),
                    start,
                );
            }
        }
        bundle.push_code(
            &(self.needs(module).concat() + &self.imports(module) + &self.exports(module)),
        );
        Ok(())
    }

    fn unit(&self, id: Id, bundle: &mut Bundle) -> Result<()> {
        let unit = &self.tree[id];
        let code = match self
            .trim
            .filter(|_| itertools::applies_to(&self.tree.crates[unit.krate]))
        {
            Some(trim) => trim.strip(unit.tokens.clone()),
            None => unit.tokens.clone(),
        };
        let text = match unit.kind {
            Kind::Rule(_) => {
                let mut methods = unit.children.iter().map(|method| {
                    if self.kept.units.contains(method) {
                        self.tree[*method].tokens.clone()
                    } else {
                        TokenStream::new()
                    }
                });
                let code = rule::put_methods(code, &mut methods);
                paths::rewrite(
                    self,
                    &minify(code.clone(), true),
                    Place {
                        krate: unit.krate,
                        host: self.host(id, code)?,
                        to_root: None,
                    },
                )
            }
            _ => self.rewrite(id, &minify(code, false)),
        };
        let start = bundle.push_code(&text);
        bundle.units.push((start..bundle.text.len(), id));
        match unit.kind {
            Kind::Module { .. } => {
                bundle.text.push('{');
                self.module(id, bundle)?;
                bundle.text.push('}');
            }
            Kind::Trait | Kind::Impl(_) | Kind::Macro { .. } => {
                bundle.text.push('{');
                self.children(id)
                    .try_for_each(|child| self.unit(child, bundle))?;
                if matches!(unit.kind, Kind::Macro { .. }) && self.children(id).next().is_none() {
                    bundle.text += "()=>{}";
                }
                bundle.text.push('}');
            }
            Kind::Rule(_) => bundle.text.push(';'),
            _ => {}
        }
        // A module of its own takes the macro by textual scope, and nothing else of its name.
        if let (Kind::Macro { exported: true }, Some(name)) = (&unit.kind, &unit.name) {
            bundle.text += &format!(
                "{}pub mod _{}{{pub(crate)use {};}}",
                self.conditions(id),
                self.export_number(id),
                raw(name)
            );
        }
        Ok(())
    }

    /// Rewrites the paths of some code that stands where the unit `id` does.
    fn rewrite(&self, id: Id, text: &str) -> String {
        let (unit, module) = (
            &self.tree[id],
            self.tree.module_of(self.tree[id].parent.unwrap_or(id)),
        );
        let to_root = ["self", "super", "super::super"]
            .get(self.tree.lineage(module).count() - 1)
            .copied();
        paths::rewrite(
            self,
            text,
            Place {
                krate: unit.krate,
                host: unit.krate,
                to_root,
            },
        )
    }

    /// The crate that `crate::` means in a rule: the one that calls the macro.
    fn host(&self, rule: Id, code: TokenStream) -> Result<CrateId> {
        let (tree, own) = (self.tree, self.tree[rule].krate);
        let owner = tree[rule].parent.expect("a rule has its macro");
        let callers = self
            .kept
            .callers
            .get(&owner)
            .filter(|_| tree[owner].visibility == Visibility::Public);
        let callers: BTreeSet<_> = callers
            .into_iter()
            .flatten()
            .map(|(&module, _)| tree[module].krate)
            .collect();
        let Some(&host) = callers.first() else {
            return Ok(own);
        };
        let mut names = vec![];
        tokens::walk(code, &mut |tokens, at| {
            names.extend(
                tokens
                    .word(at + 3)
                    .filter(|_| tokens.is_bare_crate(at) && tokens.is_colons(at + 1)),
            )
        });
        for name in names {
            let meaning = |krate: CrateId| {
                self.resolver
                    .lookup(tree.roots[&krate].module, &name, false)
            };
            for &other in &callers {
                ensure!(
                    meaning(other) == meaning(host),
                    "cannot bundle `{}!`: its `crate::{name}` means one thing in {} and another in {}; write `$crate`, or pass it as an argument",
                    tree[owner].name.as_deref().unwrap_or_default(),
                    crate::engine::text::shown(&tree.crates[host].root),
                    crate::engine::text::shown(&tree.crates[other].root),
                );
            }
        }
        Ok(host)
    }

    /// The `#[cfg]`s that a unit is under.
    fn conditions(&self, id: Id) -> String {
        let own = |id: Id| {
            let tokens = Tokens::from(self.tree[id].tokens.clone());
            let attributes = (0..tokens.0.len())
                .filter_map(|at| tokens.attribute(at))
                .filter(|attribute| attribute.is_word(0, "cfg"));
            attributes
                .map(|attribute| format!("#[{}]", minify(attribute.0.into_iter().collect(), false)))
                .collect::<String>()
        };
        self.tree.lineage(id).map(own).collect()
    }

    fn exported(&self) -> impl Iterator<Item = Id> {
        self.kept
            .units
            .iter()
            .copied()
            .filter(|&id| matches!(self.tree[id].kind, Kind::Macro { exported: true }))
    }

    fn export_number(&self, id: Id) -> usize {
        self.exported().take_while(|&other| other != id).count()
    }

    /// `#[macro_export]` would put a macro among the solution's names. So each module hands
    /// those below it up to its crate's root.
    fn exports(&self, module: Id) -> String {
        let export = |id: Id| {
            let child = self
                .tree
                .lineage(id)
                .find(|&child| self.tree[child].parent == Some(module))?;
            let way = if child == id {
                String::new()
            } else {
                format!("{}::", raw(self.tree[child].name.as_ref()?))
            };
            let path = format!("self::{way}_{}", self.export_number(id));
            Some(
                self.conditions(id)
                    + &match self.tree[module].parent {
                        None => format!(
                            "pub(crate)use {path}::{};",
                            raw(self.tree[id].name.as_ref()?)
                        ),
                        Some(_) if child != id => format!("pub use {path};"),
                        Some(_) => return None,
                    },
            )
        };
        self.exported().filter_map(export).collect()
    }

    /// Whether an import changes nothing. Beside a glob it may, by hiding that glob's item.
    fn repeats_prelude(&self, id: Id, path: &[String]) -> bool {
        let (unit, [root, .., last]) = (&self.tree[id], path) else {
            return false;
        };
        let mut globs = self.tree.named(self.tree.module_of(id), GLOB).iter();
        is_among(root, "std core alloc")
            && is_among(last, PRELUDE)
            && unit.name.as_ref() == Some(last)
            && unit.visibility == Visibility::Private
            && globs.all(|&glob| self.resolver.import(glob).eq([Meaning::Outside]))
    }

    /// A module's imports, with those from one place in one declaration.
    fn imports(&self, module: Id) -> String {
        let mut groups = BTreeMap::<(String, String), Vec<String>>::new();
        for id in self.children(module) {
            let (unit, Kind::Import(path)) = (&self.tree[id], &self.tree[id].kind) else {
                continue;
            };
            if self.repeats_prelude(id, path) {
                continue;
            }
            let mut segments: Vec<_> = path
                .iter()
                .map(|segment| raw(segment))
                .chain(unit.name.is_none().then(|| "*".into()))
                .collect();
            let leaf = segments.pop().unwrap_or_default();
            let alias = unit
                .name
                .as_deref()
                .map(raw)
                .filter(|name| *name != leaf)
                .map(|name| format!(" as {name}"));
            let mut prefix = self.rewrite(id, &minify(unit.tokens.clone(), false));
            // Without `#[macro_export]`, a macro cannot be more public than this.
            let may_be_macro = |meaning: Meaning| {
                meaning == Meaning::Unknown
                    || meaning
                        .unit()
                        .is_some_and(|id| matches!(self.tree[id].kind, Kind::Macro { .. }))
            };
            if unit.visibility == Visibility::Public
                && unit.name.is_some()
                && self.resolver.import(id).any(may_be_macro)
            {
                prefix += "(crate)";
            }
            let place: String = segments
                .iter()
                .flat_map(|segment| [segment, "::"])
                .collect();
            let leaf = leaf + &alias.unwrap_or_default();
            // The name of a crate has to stand in a whole path, to be rewritten.
            let (place, leaf) = if place.is_empty() || place == "::" {
                (place + &leaf, String::new())
            } else {
                (place, leaf)
            };
            groups.entry((prefix, place)).or_default().push(leaf);
        }
        let declaration = |((prefix, place), mut leaves): ((String, String), Vec<String>)| {
            let first = self
                .children(module)
                .next()
                .expect("the module has an import");
            let gap = if prefix.ends_with("pub") { " " } else { "" };
            leaves.dedup();
            match &leaves[..] {
                [leaf] => format!(
                    "{prefix}{gap}{}",
                    self.rewrite(first, &format!("use {place}{leaf};"))
                ),
                _ => format!(
                    "{prefix}{gap}{}",
                    self.rewrite(first, &format!("use {place}{{{}}};", leaves.join(",")))
                ),
            }
        };
        groups.into_iter().map(declaration).collect()
    }
}

/// A name as code, at any edition.
pub fn raw(name: &str) -> String {
    let is_plain = syn::parse_str::<syn::Ident>(name).is_ok() && name != "gen";
    if is_plain || name.is_empty() || is_among(name, "crate self super Self _") {
        name.to_owned()
    } else {
        format!("r#{name}")
    }
}
