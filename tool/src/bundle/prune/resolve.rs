//! Follows the paths of imports and of impls' headers, so that those can go with what they
//! are about. Where a macro may have a hand in a path, the answer says so.

use super::tree::{Extern, GLOB, Kind, Tree, UnitId, Visibility};
use crate::bundle::crates::{CrateId, Supply};
use std::collections::{BTreeSet, HashMap};

/// Imports and aliases that lead through more of their kind are not followed to their end.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Unit(UnitId),
    /// In the standard library, or in a crate that the judge has.
    Outside,
    /// In a crate of procedural macros that the judge lacks.
    Impossible,
    Unknown,
}

/// All that a path may mean, in any namespace.
pub type Meanings = BTreeSet<Meaning>;

#[derive(Debug)]
pub struct Resolver<'t> {
    pub tree: &'t Tree<'t>,
    /// The crates that have code which acts without being named.
    pub active_crates: BTreeSet<CrateId>,
    imports: HashMap<UnitId, Meanings>,
}

/// What is looked for in a module.
#[derive(Clone, Copy, Debug)]
struct Query<'n> {
    name: &'n str,
    /// Only what `::` can follow. Then a module's own names hide those of its globs.
    types_only: bool,
    viewer: UnitId,
}

impl<'t> Resolver<'t> {
    /// Imports depend on one another, in circles too. So each is resolved by way of what
    /// is known of the others, again and again until nothing changes.
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let active = tree.units.iter().filter(|unit| unit.outline.is_active);
        let mut resolver = Self {
            tree,
            active_crates: active.map(|unit| unit.krate).collect(),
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

    pub fn import(&self, id: UnitId) -> impl Iterator<Item = Meaning> {
        self.imports.get(&id).into_iter().flatten().copied()
    }

    /// The types and traits that a path in `module` may mean, past any alias. `krate` wrote it.
    pub fn types(&self, module: UnitId, krate: CrateId, path: &[String]) -> Meanings {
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
    pub fn lookup(&self, module: UnitId, name: &str, types_only: bool) -> Meanings {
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

    /// Whether `module` has no type or module of this name, as far as can be seen.
    pub fn is_free(&self, module: UnitId, name: &str) -> bool {
        self.lookup(module, name, true)
            .into_iter()
            .all(|meaning| self.is_guess(meaning))
    }

    /// A module and those that its globs lead to, unless a macro may have a hand in that.
    pub fn glob_sources(&self, module: UnitId) -> Option<Vec<UnitId>> {
        let mut sources = vec![module];
        let mut done = 0;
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
    fn resolve(
        &self,
        module: UnitId,
        krate: CrateId,
        path: &[String],
        types_only: bool,
    ) -> Meanings {
        let (mut meanings, rest) = match path {
            [root, name, rest @ ..] if root.is_empty() => {
                ([self.crate_named(module, name)].into(), rest)
            }
            [head, rest @ ..] if head == "crate" => {
                ([Meaning::Unit(self.tree.roots[&krate].module)].into(), rest)
            }
            [head, rest @ ..] if head != "self" && head != "super" => (
                self.head(module, head, types_only || !rest.is_empty()),
                rest,
            ),
            _ => ([Meaning::Unit(module)].into(), path),
        };
        for (index, name) in rest.iter().enumerate() {
            let types_only = types_only || index + 1 < rest.len();
            let query = Query {
                name,
                types_only,
                viewer: module,
            };
            meanings = meanings
                .into_iter()
                .flat_map(|meaning| self.step(meaning, query))
                .collect();
        }
        meanings
    }

    fn crate_named(&self, module: UnitId, name: &str) -> Meaning {
        let externs = &self.tree.roots[&self.tree[module].krate].externs;
        externs
            .get(name)
            .map_or(Meaning::Outside, |&found| self.of_extern(found))
    }

    /// What the first name of a relative path may mean.
    fn head(&self, module: UnitId, name: &str, types_only: bool) -> Meanings {
        let mut found = self.lookup(module, name, types_only);
        if found.iter().all(|meaning| self.is_guess(*meaning)) {
            found.insert(self.crate_named(module, name));
        }
        // `use name;` may give a path to a macro that is in textual scope.
        if !types_only {
            found.extend(
                self.tree
                    .macros_named(name)
                    .iter()
                    .copied()
                    .map(Meaning::Unit),
            );
        }
        found
    }

    /// What a path that means `from` means with one more name.
    fn step(&self, from: Meaning, query: Query) -> Meanings {
        let module = from.unit().filter(|&id| self.tree.is_module(id));
        match (module, query.name) {
            (None, _) | (_, "self") => [from].into(),
            (Some(module), "super") => self.tree[module]
                .parent
                .map(Meaning::Unit)
                .into_iter()
                .collect(),
            (Some(module), _) => {
                let found = self.search(module, query, &mut BTreeSet::new());
                if found.is_empty() {
                    [Meaning::Outside].into()
                } else {
                    found
                }
            }
        }
    }

    fn search(
        &self,
        module: UnitId,
        query: Query,
        searched: &mut BTreeSet<(UnitId, UnitId)>,
    ) -> Meanings {
        let tree = self.tree;
        let mut found = Meanings::new();
        if !searched.insert((module, query.viewer)) {
            return found;
        }
        let is_visible = |id: &&UnitId| match tree[**id].visibility {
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
    pub fn unit(&self) -> Option<UnitId> {
        if let Self::Unit(id) = *self {
            Some(id)
        } else {
            None
        }
    }
}
