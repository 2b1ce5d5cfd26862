//! Follows paths through modules, imports and globs.
//!
//! Where Rust would pick one meaning of a name, this may return several. Keeping too much
//! costs only bytes.

use super::crates::{CrateId, Supply};
use super::scan::Import;
use super::tree::{Id, Kind, Tree};

/// Something that a path may mean.
#[derive(Clone)]
pub struct Meaning {
    pub target: Target,
    /// The modules and imports on the way to it.
    pub trail: Vec<Id>,
    /// The crates on the way that were named outright: in which module, and by which name.
    pub externs: Vec<(Id, String)>,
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
    tree: &'t Tree<'a>,
    /// The imports being followed, and for which name. None may lead back to itself.
    following: Vec<(Id, String)>,
}

impl From<Target> for Meaning {
    fn from(target: Target) -> Self {
        Self {
            target,
            trail: vec![],
            externs: vec![],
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
        Supply::Judge(_) => Some(Target::Outside),
        Supply::Impossible => Some(Target::Impossible(dep)),
    }
}

impl<'t, 'a> Resolver<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>) -> Self {
        Self {
            tree,
            following: vec![],
        }
    }

    /// The meanings of `path`. One that goes on past a type or a trait means that.
    /// A lone name means a module or a crate only in an import.
    pub fn resolve(&mut self, context: Context, path: &[String], is_import: bool) -> Vec<Meaning> {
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
                        let found = if segment == "super" {
                            unit(tree[module].parent)
                        } else {
                            self.lookup(module, segment, context.module)
                        };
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

    pub fn resolve_import(&mut self, id: Id) -> Vec<Meaning> {
        match &self.tree[id].kind {
            Kind::Import {
                import: Import { path, .. },
                ..
            } => self.resolve(Context::of(self.tree, id), path, true),
            _ => vec![],
        }
    }

    /// The first segment of a path: something in the module, or else a crate.
    fn head(&mut self, module: Id, name: &str, goes_on: bool, is_import: bool) -> Vec<Meaning> {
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
                externs: vec![(module, name.to_owned())],
                ..target.into()
            }));
        }
        found
    }

    /// What `name` means in `module`, to code in `viewer`.
    pub fn lookup(&mut self, module: Id, name: &str, viewer: Id) -> Vec<Meaning> {
        let tree = self.tree;
        let Kind::Module { globs, .. } = &tree[module].kind else {
            return vec![];
        };
        let inside = tree.lineage(viewer).any(|id| id == module);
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
            // A glob's own path is never found through that glob, whatever the name.
            let is_followed =
                |(other, own): &(Id, String)| *other == id && (own == name || own.is_empty());
            if self.following.iter().any(is_followed) {
                continue;
            }
            self.following.push((id, String::new()));
            let sources = self.resolve_import(id);
            self.following.pop();
            self.following.push((id, name.to_owned()));
            for source in sources.into_iter().map(|source| source.after(&here)) {
                match (&import.name, source.unit()) {
                    (Some(_), _) => found.push(source),
                    (None, Some(from)) => found.extend(
                        self.lookup(from, name, module)
                            .into_iter()
                            .map(|found| found.after(&source)),
                    ),
                    (None, None) => {}
                }
            }
            self.following.pop();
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
