//! Notes what kept code writes, and who can see each word.

use super::impls::Condition;
use super::resolve::{Meaning, Resolver};
use super::tree::{Extern, Kind, Tree, UnitId, Visibility};
use super::words::{Usage, Words};
use crate::bundle::crates::{CrateId, SOLUTION};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Debug, Default)]
pub struct Kept {
    pub units: BTreeSet<UnitId>,
    /// The crates that kept code names.
    pub crates: BTreeSet<CrateId>,
    /// For each module, the names that came to it from outside its crate. In a bundle they
    /// have to be imported.
    pub needs: BTreeMap<UnitId, BTreeMap<String, Need>>,
    /// For each macro, the modules that may call it.
    pub callers: BTreeMap<UnitId, BTreeSet<UnitId>>,
}

impl Kept {
    /// The crates that get a module in the bundle.
    pub fn libraries(&self, tree: &Tree) -> impl Iterator<Item = CrateId> {
        let kept = tree
            .roots
            .iter()
            .filter(|(_, root)| self.units.contains(&root.module));
        kept.map(|(&id, _)| id).filter(|&id| id != SOLUTION)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Need {
    Crate(Extern),
    /// A macro that `#[macro_use]` brings from this crate.
    Macro(CrateId),
}

/// Who can see a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// It is written where this module's private names, or for a method its traits, are in scope.
    Module(UnitId),
    /// It is written in this crate, or in one that depends on it.
    Crate(CrateId),
    /// The same, and beside a glob that cannot be followed, so that any trait may be in scope.
    Globbed(CrateId),
}

#[derive(Debug)]
pub struct Keeper<'t> {
    pub tree: &'t Tree<'t>,
    pub resolver: &'t Resolver<'t>,
    pub kept: Kept,
    /// The modules that kept code can look into.
    pub open: HashSet<UnitId>,
    pub written: HashSet<(Scope, Usage, &'t str)>,
    /// The members that are named where rustc has not followed, and that stay even if dead.
    pub unfollowed: HashSet<&'t str>,
    /// Each rule, with each module that its words have been written in.
    pub expanded: HashSet<(UnitId, UnitId)>,
    pub conditions: HashMap<UnitId, Vec<Condition>>,
    /// For each crate, itself and those that it depends on.
    pub below: HashMap<CrateId, BTreeSet<CrateId>>,
}

impl<'t> Keeper<'t> {
    pub fn new(resolver: &'t Resolver<'t>) -> Self {
        let crates = resolver.tree.crates;
        Self {
            tree: resolver.tree,
            resolver,
            kept: Kept::default(),
            open: HashSet::new(),
            written: HashSet::new(),
            unfollowed: HashSet::new(),
            expanded: HashSet::new(),
            conditions: HashMap::new(),
            below: crates
                .ids()
                .map(|id| (id, crates.with_dependencies(id)))
                .collect(),
        }
    }

    /// Keeps a unit and all that holds it.
    pub fn mark(&mut self, id: UnitId) {
        let tree = self.tree;
        for id in tree.lineage(id) {
            if !self.kept.units.insert(id) {
                break;
            }
            let unit = &tree[id];
            let module = tree.module_of(id);
            self.open.insert(module);
            if !unit.is_followed {
                self.unfollowed
                    .extend(unit.words.used_as(Usage::Member).map(String::as_str));
            }
            if let Some(name) = unit.name.as_ref().filter(|_| self.may_override(id)) {
                self.write(module, Usage::Member, name, Some(&[]));
                self.unfollowed.insert(name);
            }
            // A rule's words count where the macro is called.
            if !matches!(unit.kind, Kind::Rule(_)) {
                // `mod mmap` is written outside that module, and does not name its `fn mmap`.
                let place = unit.parent.map_or(module, |parent| tree.module_of(parent));
                self.write_all(place, &unit.words);
                self.call_macros(place, &unit.words);
            }
        }
    }

    /// Whether a member is in the impl of a trait that has to have it for that reason alone.
    fn may_override(&self, id: UnitId) -> bool {
        let Some(header) = self.tree.impl_of(id).filter(|header| !header.is_inherent) else {
            return false;
        };
        let meanings = |path: &Vec<String>| {
            self.resolver
                .types(self.tree.module_of(id), header.krate, path)
        };
        header
            .of_trait
            .as_ref()
            .is_none_or(|path| meanings(path) != [Meaning::Outside].into())
    }

    /// Writes a kept rule's words in each module that may call it.
    pub fn expand(&mut self, rule: UnitId) {
        let tree = self.tree;
        let Some(callers) = tree[rule]
            .parent
            .and_then(|owner| self.kept.callers.get(&owner))
        else {
            return;
        };
        for caller in callers.clone() {
            if self.expanded.insert((rule, caller)) {
                self.write_all(caller, &tree[rule].words);
                self.write_all(tree.module_of(rule), &tree[rule].words);
                self.call_macros(caller, &tree[rule].words);
            }
        }
    }

    fn call_macros(&mut self, module: UnitId, words: &Words) {
        for word in words.used_as(Usage::Macro) {
            for &called in self.tree.macros_named(word) {
                self.kept.callers.entry(called).or_default().insert(module);
                if let Some(source) = self.bringer(module, word, called) {
                    self.need(module, word, Need::Macro(source));
                }
            }
        }
    }

    /// The crate whose `#[macro_use]` makes `word` mean `called` in `module`.
    fn bringer(&self, module: UnitId, word: &str, called: UnitId) -> Option<CrateId> {
        let tree = self.tree;
        let krate = tree[module].krate;
        let brings = |&found: &Extern| {
            let Extern::Crate(source) = found else {
                return None;
            };
            let meanings = self
                .resolver
                .lookup(tree.roots.get(&source)?.module, word, false);
            meanings.contains(&Meaning::Unit(called)).then_some(source)
        };
        let source = tree.roots[&krate].macro_use.iter().find_map(brings)?;
        let is_hidden = !self.resolver.lookup(module, word, false).is_empty()
            || tree
                .macros_named(word)
                .iter()
                .any(|&own| tree[own].krate == krate);
        (tree[called].visibility == Visibility::Public && !is_hidden).then_some(source)
    }

    fn write_all(&mut self, module: UnitId, words: &'t Words) {
        let sources = self
            .resolver
            .glob_sources(module)
            .filter(|_| !words.has_glob);
        for (usage, word) in &words.all {
            match usage {
                Usage::Head | Usage::Crate => self.write_crate(module, *usage, word),
                _ => self.write(module, *usage, word, sources.as_deref()),
            }
        }
    }

    /// `sources` are the modules whose traits are in scope, if that is known.
    fn write(&mut self, module: UnitId, usage: Usage, word: &'t str, sources: Option<&[UnitId]>) {
        let below = self.below[&self.tree[module].krate].iter().copied();
        let nearby: Vec<_> = match (usage, sources) {
            (Usage::Member, Some(sources)) => sources.iter().copied().map(Scope::Module).collect(),
            (Usage::Member, None) => below.clone().map(Scope::Globbed).collect(),
            _ => self.tree.lineage(module).map(Scope::Module).collect(),
        };
        let scopes = nearby.into_iter().chain(below.map(Scope::Crate));
        self.written
            .extend(scopes.map(|scope| (scope, usage, word)));
    }

    fn write_crate(&mut self, module: UnitId, usage: Usage, word: &str) {
        let Some(&found) = self.tree.roots[&self.tree[module].krate].externs.get(word) else {
            return;
        };
        if usage == Usage::Crate {
            self.name_crate(found);
        } else if self.resolver.is_free(module, word) {
            self.need(module, word, Need::Crate(found));
        }
    }

    fn need(&mut self, module: UnitId, word: &str, need: Need) {
        self.kept
            .needs
            .entry(module)
            .or_default()
            .insert(word.to_owned(), need);
        self.name_crate(match need {
            Need::Crate(found) => found,
            Need::Macro(source) => Extern::Crate(source),
        });
    }

    fn name_crate(&mut self, found: Extern) {
        if let Extern::Crate(id) = found {
            self.kept.crates.insert(id);
        }
        if let Meaning::Unit(root) = self.resolver.of_extern(found) {
            self.mark(root);
        }
    }
}
