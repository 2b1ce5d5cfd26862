//! Follows the paths of imports and of impls' headers, so that those can go with what they
//! are about. Where a macro may have a hand in a path, the answer says so.

use super::tree::{Extern, GLOB, Id, Kind, Tree, Visibility};
use crate::bundle::read::crates::{CrateId, Supply};
use std::collections::{BTreeSet, HashMap};

/// Imports and aliases that lead through more of their kind are not followed to their end.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Unit(Id),
    /// In the standard library, or in a crate that the judge has.
    Outside,
    /// In a crate of procedural macros that the judge lacks.
    Impossible,
    Unknown,
}

/// All that a path may mean, in any namespace.
pub type Meanings = BTreeSet<Meaning>;

pub struct Resolver<'t> {
    pub tree: &'t Tree<'t>,
    imports: HashMap<Id, Meanings>,
}

/// What is looked for in a module.
#[derive(Clone, Copy)]
struct Query<'n> {
    name: &'n str,
    /// Only what `::` can follow. Then a module's own names hide those of its globs.
    types_only: bool,
    viewer: Id,
}

impl<'t> Resolver<'t> {
    /// Imports depend on one another, in circles too. So each is resolved by way of what
    /// is known of the others, again and again until nothing changes.
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let mut resolver = Self {
            tree,
            imports: HashMap::new(),
        };
        for _ in 0..MAX_DEPTH {
            let mut changed = false;
            for id in tree.ids() {
                let Kind::Import(path) = &tree[id].kind else {
                    continue;
                };
                // Taken out first, so that it is never found by way of itself.
                let before = resolver.imports.remove(&id);
                let meanings = resolver.resolve(
                    tree.module_of(id),
                    tree[id].krate,
                    path,
                    tree[id].name.is_none(),
                );
                changed |= before.as_ref() != Some(&meanings);
                resolver.imports.insert(id, meanings);
            }
            if !changed {
                return resolver;
            }
        }
        for meanings in resolver.imports.values_mut() {
            meanings.insert(Meaning::Unknown);
        }
        resolver
    }

    pub fn import(&self, id: Id) -> impl Iterator<Item = Meaning> {
        self.imports.get(&id).into_iter().flatten().copied()
    }

    /// The types and traits that a path in `module` may mean, past any alias. `krate` wrote it.
    pub fn types(&self, module: Id, krate: CrateId, path: &[String]) -> Meanings {
        let mut meanings = self.resolve(module, krate, path, true);
        for _ in 0..MAX_DEPTH {
            let Some(alias) = meanings
                .iter()
                .filter_map(Meaning::unit)
                .find(|&id| matches!(self.tree[id].kind, Kind::Alias(_)))
            else {
                break;
            };
            meanings.remove(&Meaning::Unit(alias));
            meanings.extend(match &self.tree[alias].kind {
                Kind::Alias(Some(path)) => self.resolve(
                    self.tree.module_of(alias),
                    self.tree[alias].krate,
                    path,
                    true,
                ),
                _ => [Meaning::Outside].into(),
            });
        }
        meanings
    }

    /// What `name` means in `module`, by the module's own items and imports.
    pub fn lookup(&self, module: Id, name: &str, types_only: bool) -> Meanings {
        self.search(
            module,
            Query {
                name,
                types_only,
                viewer: module,
            },
            &mut BTreeSet::new(),
        )
    }

    /// A module and those that its globs lead to, unless a macro may have a hand in that.
    pub fn glob_sources(&self, module: Id) -> Option<Vec<Id>> {
        let (mut sources, mut done) = (vec![module], 0);
        while let Some(&next) = sources.get(done) {
            done += 1;
            for &glob in self.tree.named(next, GLOB) {
                for meaning in self.import(glob).chain([Meaning::Unit(glob)]) {
                    if self.is_guess(meaning) {
                        return None;
                    }
                    sources.extend(
                        meaning
                            .unit()
                            .filter(|&id| self.tree.is_module(id) && !sources.contains(&id)),
                    );
                }
            }
        }
        Some(sources)
    }

    pub fn of_extern(&self, found: Extern) -> Meaning {
        let Extern::Crate(id) = found else {
            return Meaning::Outside;
        };
        match self.tree.crates[id].supply {
            Supply::Inlined => self
                .tree
                .roots
                .get(&id)
                .map_or(Meaning::Unknown, |root| Meaning::Unit(root.module)),
            Supply::Judge => Meaning::Outside,
            Supply::Impossible => Meaning::Impossible,
        }
    }

    /// A path that goes on past a type means that type.
    fn resolve(&self, module: Id, krate: CrateId, path: &[String], types_only: bool) -> Meanings {
        let tree = self.tree;
        let as_crate = |name: &String| {
            tree.roots[&tree[module].krate]
                .externs
                .get(name)
                .map_or(Meaning::Outside, |&found| self.of_extern(found))
        };
        let (mut meanings, rest): (Meanings, _) = match path {
            [root, name, rest @ ..] if root.is_empty() => ([as_crate(name)].into(), rest),
            [head, rest @ ..] if head == "crate" => {
                ([Meaning::Unit(tree.roots[&krate].module)].into(), rest)
            }
            [head, rest @ ..] if head != "self" && head != "super" => {
                let mut found = self.lookup(module, head, types_only || !rest.is_empty());
                if found.iter().all(|meaning| self.is_guess(*meaning)) {
                    found.insert(as_crate(head));
                }
                // `use name;` may give a path to a macro that is in textual scope.
                found.extend(
                    tree.macros_named(head)
                        .iter()
                        .filter(|_| rest.is_empty() && !types_only)
                        .map(|&id| Meaning::Unit(id)),
                );
                (found, rest)
            }
            _ => ([Meaning::Unit(module)].into(), path),
        };
        for (index, name) in rest.iter().enumerate() {
            let query = Query {
                name,
                types_only: types_only || index + 1 < rest.len(),
                viewer: module,
            };
            let step = |meaning: Meaning| match meaning.unit().filter(|&id| tree.is_module(id)) {
                Some(inner) if name == "super" => {
                    tree[inner].parent.map(Meaning::Unit).into_iter().collect()
                }
                Some(inner) if name != "self" => {
                    let found = self.search(inner, query, &mut BTreeSet::new());
                    if found.is_empty() {
                        [Meaning::Outside].into()
                    } else {
                        found
                    }
                }
                _ => Meanings::from([meaning]),
            };
            meanings = meanings.into_iter().flat_map(step).collect();
        }
        meanings
    }

    fn search(&self, module: Id, query: Query, searched: &mut BTreeSet<(Id, Id)>) -> Meanings {
        let (tree, mut found) = (self.tree, Meanings::new());
        if !searched.insert((module, query.viewer)) {
            return found;
        }
        let is_visible = |id: &&Id| match tree[**id].visibility {
            Visibility::Private => {
                matches!(tree[**id].kind, Kind::Call)
                    || tree.lineage(query.viewer).any(|around| around == module)
            }
            Visibility::Restricted => tree[query.viewer].krate == tree[module].krate,
            Visibility::Public => true,
        };
        let fits = |meaning: &Meaning| {
            !query.types_only
                || meaning
                    .unit()
                    .is_none_or(|id| !matches!(tree[id].kind, Kind::Value | Kind::Macro { .. }))
        };
        for &id in tree.named(module, query.name).iter().filter(is_visible) {
            match tree[id].kind {
                Kind::Import(_) => found.extend(self.import(id).filter(fits)),
                _ => found.extend(Some(Meaning::Unit(id)).filter(fits)),
            }
        }
        if query.types_only && !found.iter().all(|meaning| self.is_guess(*meaning)) {
            found.retain(|meaning| meaning.unit().is_none() || !self.is_guess(*meaning));
            return found;
        }
        for &glob in tree.named(module, GLOB).iter().filter(is_visible) {
            let is_call = matches!(tree[glob].kind, Kind::Call);
            for source in self.import(glob).chain(is_call.then_some(Meaning::Unknown)) {
                match source {
                    _ if self.is_guess(source) => found.extend([Meaning::Unknown]),
                    Meaning::Unit(source) => found.extend(self.search(
                        source,
                        Query {
                            viewer: module,
                            ..query
                        },
                        searched,
                    )),
                    _ => {}
                }
            }
        }
        found
    }

    /// Whether it rests on what a macro may expand to.
    pub fn is_guess(&self, meaning: Meaning) -> bool {
        meaning == Meaning::Unknown
            || meaning
                .unit()
                .is_some_and(|id| matches!(self.tree[id].kind, Kind::Call))
    }
}

impl Meaning {
    pub fn unit(&self) -> Option<Id> {
        if let Self::Unit(id) = *self {
            Some(id)
        } else {
            None
        }
    }
}
