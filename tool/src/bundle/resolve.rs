//! Follows paths through modules, imports and globs.
//!
//! Where Rust would pick one meaning of a name, this may return several. Keeping too much
//! costs only bytes.

use super::crates::{CrateId, Supply};
use super::tree::{Id, Kind, Tree};
use std::collections::{BTreeSet, HashMap};

/// Imports that lead through more imports than this are not followed to their end.
const MAX_DEPTH: usize = 32;

/// Looked up as a name, it finds the globs that import from outside the bundle.
const OUTSIDE_GLOBS: &str = "*";

/// Something that a path may mean.
#[derive(Clone, PartialEq)]
pub struct Meaning {
    pub target: Target,
    /// The modules and imports on the way to it.
    pub trail: BTreeSet<Id>,
    /// The crates on the way that were named outright: in which module, and by which name.
    pub externs: BTreeSet<(Id, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Unit(Id),
    /// In the standard library, or in a crate that the judge has.
    Outside,
    /// In a crate that cannot be bundled.
    Impossible(CrateId),
}

/// Where a path stands. In a macro's body, `$crate` may be another crate than the module's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context {
    pub module: Id,
    pub krate: CrateId,
}

pub struct Resolver<'t, 'a> {
    pub tree: &'t Tree<'a>,
    /// What the path of each import means.
    imports: HashMap<Id, Vec<Meaning>>,
}

impl From<Target> for Meaning {
    fn from(target: Target) -> Self {
        Self {
            target,
            trail: BTreeSet::new(),
            externs: BTreeSet::new(),
        }
    }
}

impl Meaning {
    pub fn unit(&self) -> Option<Id> {
        if let Target::Unit(id) = self.target {
            Some(id)
        } else {
            None
        }
    }

    /// The same meaning, as reached by way of `earlier`.
    fn after(mut self, earlier: &Self) -> Self {
        self.trail
            .extend(earlier.trail.iter().copied().chain(earlier.unit()));
        self.externs.extend(earlier.externs.iter().cloned());
        self
    }
}

impl Context {
    pub fn of(tree: &Tree, id: Id) -> Self {
        Self {
            module: tree.module_of(id),
            krate: tree[id].krate,
        }
    }
}

/// What a module of `krate` gets when it names a crate.
pub fn extern_target(tree: &Tree, krate: CrateId, name: &str) -> Option<Target> {
    let root = &tree.roots[&krate];
    let name = root.externs.get(name).map_or(name, String::as_str);
    let Some(&dep) = tree.crates[krate].deps.get(name) else {
        let own = (name == "self").then_some(Target::Unit(root.module));
        return own.or(["std", "core"].contains(&name).then_some(Target::Outside));
    };
    match tree.crates[dep].supply {
        Supply::Inlined => tree.roots.get(&dep).map(|root| Target::Unit(root.module)),
        Supply::Judge => Some(Target::Outside),
        Supply::Impossible => Some(Target::Impossible(dep)),
    }
}

impl<'t, 'a> Resolver<'t, 'a> {
    /// Imports depend on one another, in circles too. So each is resolved by way of what
    /// is known of the others, again and again until nothing changes.
    pub fn new(tree: &'t Tree<'a>) -> Self {
        let mut resolver = Self {
            tree,
            imports: HashMap::new(),
        };
        for _ in 0..MAX_DEPTH {
            let mut changed = false;
            for id in tree.ids() {
                let Kind::Import { import, .. } = &tree[id].kind else {
                    continue;
                };
                // Taken out first, so that it is never found by way of itself.
                let before = resolver.imports.remove(&id);
                let meanings = resolver.resolve(Context::of(tree, id), &import.path, true);
                changed |= before.as_ref() != Some(&meanings);
                resolver.imports.insert(id, meanings);
            }
            if !changed {
                break;
            }
        }
        resolver
    }

    /// The meanings of `path`. One that goes on past a type or a trait means that.
    /// A lone name means a module or a crate only in an import.
    pub fn resolve(&self, context: Context, path: &[String], is_import: bool) -> Vec<Meaning> {
        let tree = self.tree;
        let unit = |id: Option<Id>| {
            id.map(|id| Meaning::from(Target::Unit(id)))
                .into_iter()
                .collect()
        };
        let (mut meanings, rest): (Vec<Meaning>, _) = match path {
            [] => return vec![],
            [root, name, rest @ ..] if root.is_empty() => (
                extern_target(tree, context.krate, name)
                    .map(Meaning::from)
                    .into_iter()
                    .collect(),
                rest,
            ),
            [head, rest @ ..] => match head.as_str() {
                "crate" => (unit(Some(tree.roots[&context.krate].module)), rest),
                "self" => (unit(Some(context.module)), rest),
                "super" => (unit(tree[context.module].parent), rest),
                _ => (
                    self.head(context.module, head, !rest.is_empty(), is_import),
                    rest,
                ),
            },
        };
        for (index, segment) in rest.iter().enumerate() {
            let mut deeper = vec![];
            for meaning in meanings {
                match meaning.unit().filter(|&id| tree.is_module(id)) {
                    Some(module) => {
                        let mut found = if segment == "super" {
                            unit(tree[module].parent)
                        } else {
                            self.lookup(module, segment, context.module)
                        };
                        if found.is_empty() {
                            found = self.lookup(module, OUTSIDE_GLOBS, context.module);
                        }
                        let fits =
                            |found: &Meaning| index + 1 == rest.len() || self.is_container(found);
                        deeper.extend(
                            found
                                .into_iter()
                                .filter(fits)
                                .map(|found| found.after(&meaning)),
                        );
                    }
                    None => deeper.push(meaning),
                }
            }
            meanings = deeper;
        }
        meanings
    }

    /// What the path of an import means.
    pub fn import(&self, id: Id) -> &[Meaning] {
        self.imports.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The first segment of a path: something in the module, or else a crate.
    fn head(&self, module: Id, name: &str, goes_on: bool, is_import: bool) -> Vec<Meaning> {
        let mut found = self.lookup(module, name, module);
        if goes_on {
            found.retain(|meaning| self.is_container(meaning));
        } else if !is_import {
            found.retain(|meaning| !meaning.unit().is_some_and(|id| self.tree.is_module(id)));
        } else if found.is_empty() {
            // `use name;` may give a path to a macro that is in textual scope.
            found.extend(
                self.tree
                    .macros_named(module, name)
                    .into_iter()
                    .map(|id| Target::Unit(id).into()),
            );
        }
        if found.is_empty() && (goes_on || is_import) {
            // An import that starts with a capital and is not found here starts in the prelude.
            if is_import && name.starts_with(char::is_uppercase) {
                return vec![Target::Outside.into()];
            }
            let target = extern_target(self.tree, self.tree[module].krate, name);
            found.extend(target.map(|target| Meaning {
                externs: [(module, name.to_owned())].into(),
                ..target.into()
            }));
        }
        found
    }

    /// What `name` means in `module`, to code in `viewer`.
    pub fn lookup(&self, module: Id, name: &str, viewer: Id) -> Vec<Meaning> {
        let mut found = Vec::<Meaning>::new();
        // Namespaces are not told apart, so every way to a target is kept, in one meaning.
        for meaning in self.search(module, name, viewer, &mut BTreeSet::new()) {
            match found
                .iter_mut()
                .find(|other| other.target == meaning.target)
            {
                Some(same) => {
                    same.trail.extend(meaning.trail);
                    same.externs.extend(meaning.externs);
                }
                None => found.push(meaning),
            }
        }
        found
    }

    fn search(
        &self,
        module: Id,
        name: &str,
        viewer: Id,
        searched: &mut BTreeSet<(Id, bool)>,
    ) -> Vec<Meaning> {
        let tree = self.tree;
        let inside = tree.lineage(viewer).any(|id| id == module);
        let (Kind::Module { globs, .. }, true) =
            (&tree[module].kind, searched.insert((module, inside)))
        else {
            return vec![];
        };
        let mut found = vec![];
        for &id in tree
            .named(module, name)
            .iter()
            .chain(globs)
            .filter(|&&id| inside || tree[id].public)
        {
            let here = Meaning::from(Target::Unit(id));
            let Kind::Import { import, .. } = &tree[id].kind else {
                found.push(here);
                continue;
            };
            for meaning in self.import(id) {
                let source = || meaning.clone().after(&here);
                match (&import.name, meaning.unit()) {
                    (Some(_), _) => found.push(source()),
                    (None, Some(from)) => found.extend(
                        self.search(from, name, module, searched)
                            .into_iter()
                            .map(|found| found.after(&source())),
                    ),
                    (None, None) => found.extend((name == OUTSIDE_GLOBS).then(source)),
                }
            }
        }
        found
    }

    /// Whether `::` may follow it.
    fn is_container(&self, meaning: &Meaning) -> bool {
        meaning
            .unit()
            .is_none_or(|id| !matches!(self.tree[id].kind, Kind::Value | Kind::Macro { .. }))
    }
}
