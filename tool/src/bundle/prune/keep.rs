//! Decides which units stay.
//!
//! A unit with a name stays if kept code that can see it writes that name, whatever the
//! word may mean there. No `macro_rules!` can make up a word, so what goes cannot have been
//! what any call meant. Only rustc's proof that a unit is dead overrules this.

use super::dead::Dead;
use super::impls::{self, Condition};
use super::resolve::{Meaning, Resolver};
use super::tree::{Extern, Id, Kind, Tree, Visibility};
use super::words::{Usage, Words};
use crate::bundle::read::crates::{self, CrateId, SOLUTION};
use crate::bundle::tokens::{Tokens, is_among};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Default)]
pub struct Kept {
    pub units: BTreeSet<Id>,
    /// The crates that kept code names.
    pub crates: BTreeSet<CrateId>,
    /// For each module, the names that came to it from outside its crate. In a bundle they
    /// have to be imported.
    pub needs: BTreeMap<Id, BTreeMap<String, Need>>,
    /// For each macro, the modules that may call it.
    pub callers: BTreeMap<Id, BTreeMap<Id, Trust>>,
}

#[derive(Clone, Copy)]
pub enum Need {
    Crate(Extern),
    /// A macro that `#[macro_use]` brings from this crate.
    Macro(CrateId),
}

/// Whether rustc has followed the code that writes a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trust {
    Checked,
    Unchecked,
}

/// Who can see a word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// It is written where this module's private names, or for a method its traits, are in scope.
    Module(Id),
    /// It is written in this crate, or in one that depends on it.
    Crate(CrateId),
    /// The same, and beside a glob that cannot be followed, so that any trait may be in scope.
    Globbed(CrateId),
}

struct Keeper<'t> {
    tree: &'t Tree<'t>,
    resolver: &'t Resolver<'t>,
    dead: &'t Dead<'t>,
    kept: Kept,
    /// The modules that kept code can look into.
    open: HashSet<Id>,
    written: HashMap<(Scope, Usage, &'t str), Trust>,
    expanded: HashSet<(Id, Id, Trust)>,
    conditions: HashMap<Id, Vec<Condition>>,
    below: Vec<BTreeSet<CrateId>>,
}

/// How much to keep.
pub enum Policy<'a> {
    /// What is named, less what is dead and what is to be left out regardless.
    Named(&'a Dead<'a>, &'a HashSet<Id>),
    /// All of every crate that is used.
    Whole,
}

pub fn keep(resolver: &Resolver, policy: &Policy) -> Kept {
    let (tree, nothing) = (resolver.tree, Dead::default());
    let dead = if let Policy::Named(dead, _) = policy {
        dead
    } else {
        &nothing
    };
    let below = (0..tree.crates.len())
        .map(|id| crates::below(tree.crates, id))
        .collect();
    let (kept, open, written, expanded, conditions) = Default::default();
    let mut keeper = Keeper {
        tree,
        resolver,
        dead,
        kept,
        open,
        written,
        expanded,
        conditions,
        below,
    };
    tree.ids()
        .filter(|&id| tree[id].krate == SOLUTION)
        .for_each(|id| keeper.mark(id));
    let mut progress = None;
    while progress.replace(keeper.progress()) != Some(keeper.progress()) {
        for id in tree.ids() {
            if keeper.kept.units.contains(&id) {
                keeper.expand(id);
            } else if keeper.open.contains(&tree.roots[&tree[id].krate].module)
                && match policy {
                    Policy::Named(_, omitted) => !omitted.contains(&id) && keeper.is_needed(id),
                    Policy::Whole => !resolver
                        .import(id)
                        .any(|meaning| meaning == Meaning::Impossible),
                }
            {
                keeper.mark(id);
            }
        }
    }
    keeper.kept
}

impl<'t> Keeper<'t> {
    fn progress(&self) -> [usize; 3] {
        [self.kept.units.len(), self.open.len(), self.expanded.len()]
    }

    fn mark(&mut self, id: Id) {
        let tree = self.tree;
        for id in tree.lineage(id) {
            if !self.kept.units.insert(id) {
                break;
            }
            let (unit, module) = (&tree[id], tree.module_of(id));
            self.open.insert(module);
            let is_sure = |meaning: Meaning| {
                !self.resolver.is_guess(meaning)
                    && meaning.unit().is_none_or(|id| !self.dead.has(tree, id))
            };
            let is_checked =
                self.dead.vouches_for(tree, id) && self.resolver.import(id).all(is_sure);
            let trust = if is_checked {
                Trust::Checked
            } else {
                Trust::Unchecked
            };
            match (&unit.kind, &unit.name) {
                // A rule's words count where the macro is called.
                (Kind::Rule(_) | Kind::Method(_), _) => continue,
                (Kind::Member, Some(name)) if self.may_override(id) => {
                    self.write(module, Usage::Member, name, Trust::Unchecked, Some(&[]))
                }
                _ => {}
            }
            self.write_all(module, &unit.words, trust);
            self.call_macros(module, &unit.words, trust);
        }
    }

    /// Whether a member is in the impl of a trait that has to have it for that reason alone.
    fn may_override(&self, id: Id) -> bool {
        let parent = self.tree[id].parent.expect("a member has a parent");
        let Kind::Impl(header) = &self.tree[parent].kind else {
            return false;
        };
        let is_outside = |path: &Vec<String>| {
            self.resolver
                .types(self.tree.module_of(id), header.krate, path)
                == [Meaning::Outside].into()
        };
        !header.is_inherent && !header.of_trait.as_ref().is_some_and(is_outside)
    }

    fn expand(&mut self, id: Id) {
        let tree = self.tree;
        let Some(owner) = tree
            .lineage(id)
            .skip(1)
            .take(2)
            .find(|&id| matches!(tree[id].kind, Kind::Macro { .. }))
        else {
            return;
        };
        for (caller, trust) in self.kept.callers.get(&owner).cloned().unwrap_or_default() {
            if self.expanded.insert((id, caller, trust)) {
                let trust = if tree[id].words.has_cfg || tree[owner].words.has_cfg {
                    Trust::Unchecked
                } else {
                    trust
                };
                self.write_all(caller, &tree[id].words, trust);
                self.write_all(tree.module_of(id), &tree[id].words, trust);
                self.call_macros(caller, &tree[id].words, trust);
            }
        }
    }

    fn call_macros(&mut self, module: Id, words: &Words, trust: Trust) {
        let (tree, krate) = (self.tree, self.tree[module].krate);
        for (_, word) in words.all.iter().filter(|(usage, _)| *usage == Usage::Macro) {
            for &called in tree.macros_named(word) {
                let known = self
                    .kept
                    .callers
                    .entry(called)
                    .or_default()
                    .entry(module)
                    .or_insert(trust);
                *known = trust.max(*known);
                let is_brought = |source: CrateId| {
                    tree.roots.get(&source).is_some_and(|root| {
                        self.resolver
                            .lookup(root.module, word, false)
                            .contains(&Meaning::Unit(called))
                    }) && tree[called].visibility == Visibility::Public
                };
                let is_hidden = || {
                    !self.resolver.lookup(module, word, false).is_empty()
                        || tree
                            .macros_named(word)
                            .iter()
                            .any(|&own| tree[own].krate == krate)
                };
                for &source in &tree.roots[&krate].macro_use {
                    if let Extern::Crate(source) = source
                        && is_brought(source)
                        && !is_hidden()
                    {
                        self.kept
                            .needs
                            .entry(module)
                            .or_default()
                            .insert(word.clone(), Need::Macro(source));
                        self.name_crate(Extern::Crate(source));
                    }
                }
            }
        }
    }

    fn write_all(&mut self, module: Id, words: &'t Words, trust: Trust) {
        let sources = self
            .resolver
            .glob_sources(module)
            .filter(|_| !words.has_glob);
        for (usage, word) in &words.all {
            let trust = if *usage == Usage::Item && words.imported.contains(word) {
                Trust::Unchecked
            } else {
                trust
            };
            self.write(module, *usage, word, trust, sources.as_deref());
        }
    }

    /// `sources` are the modules whose traits are in scope, if that is known.
    fn write(
        &mut self,
        module: Id,
        usage: Usage,
        word: &'t str,
        trust: Trust,
        sources: Option<&[Id]>,
    ) {
        let (tree, krate) = (self.tree, self.tree[module].krate);
        if let Usage::Head | Usage::Crate = usage {
            let Some(&found) = tree.roots[&krate].externs.get(word) else {
                return;
            };
            if usage == Usage::Crate {
                self.name_crate(found);
            } else if self
                .resolver
                .lookup(module, word, true)
                .iter()
                .all(|&meaning| self.resolver.is_guess(meaning))
            {
                self.kept
                    .needs
                    .entry(module)
                    .or_default()
                    .insert(word.to_owned(), Need::Crate(found));
                self.name_crate(found);
            }
            return;
        }
        let below = || self.below[krate].iter().copied();
        let nearby: Vec<_> = match (usage, sources) {
            (Usage::Member, Some(sources)) => sources.iter().copied().map(Scope::Module).collect(),
            (Usage::Member, None) => below().map(Scope::Globbed).collect(),
            _ => tree.lineage(module).map(Scope::Module).collect(),
        };
        for scope in nearby.into_iter().chain(below().map(Scope::Crate)) {
            let known = self.written.entry((scope, usage, word)).or_insert(trust);
            *known = trust.max(*known);
        }
    }

    fn name_crate(&mut self, found: Extern) {
        if let Extern::Crate(id) = found {
            self.kept.crates.insert(id);
        }
        if let Meaning::Unit(root) = self.resolver.of_extern(found) {
            self.mark(root);
        }
    }

    /// Whether `word` is written so that it may mean something that is, or is not, dead.
    fn is_written(&self, scope: Scope, usage: Usage, word: &str, is_dead: bool) -> bool {
        self.written
            .get(&(scope, usage, word))
            .is_some_and(|&trust| !is_dead || trust == Trust::Unchecked)
    }

    /// Whether a unit that is not kept yet has to be, given what is kept so far.
    fn is_needed(&mut self, id: Id) -> bool {
        let (tree, unit) = (self.tree, &self.tree[id]);
        let Some(parent) = unit.parent else {
            return false;
        };
        let (is_open, is_held, is_dead) = (
            self.open.contains(&parent),
            self.kept.units.contains(&parent),
            self.dead.has(tree, id),
        );
        let (everywhere, name) = (
            Scope::Crate(unit.krate),
            unit.name.as_deref().unwrap_or_default(),
        );
        let scope = if unit.visibility == Visibility::Private {
            Scope::Module(parent)
        } else {
            everywhere
        };
        let outline = &unit.outline;
        let is_named = match &unit.kind {
            Kind::Module { .. } | Kind::Type | Kind::Alias(_) | Kind::Value => {
                is_open && self.is_written(scope, Usage::Item, name, is_dead)
            }
            Kind::Trait => {
                is_open
                    && (self.is_written(scope, Usage::Item, name, is_dead)
                        || self.is_called(id, parent))
            }
            Kind::Macro { .. } => self.is_written(everywhere, Usage::Item, name, false),
            // One that only reports an error is not used by a solution that compiles.
            Kind::Rule(literals) => {
                let body = Tokens::from(unit.tokens.clone())
                    .group(3)
                    .map(|body| Tokens::from(body.stream()));
                is_held
                    && literals
                        .iter()
                        .all(|word| self.is_written(everywhere, Usage::Macro, word, false))
                    && !body.is_some_and(|body| body.is_word(0, "compile_error"))
            }
            Kind::Import(path) => return is_open && self.is_import_needed(id, path, scope),
            Kind::Impl(header) if header.is_inherent => return outline.is_active,
            Kind::Impl(_) => false,
            Kind::Method(_) => return is_held && self.is_implied(id),
            Kind::Fixture => {
                is_held
                    || (matches!(&tree[parent].kind, Kind::Impl(header) if header.is_inherent)
                        && self.is_implied(parent))
            }
            Kind::Member if is_held && tree[parent].outline.is_active => true,
            Kind::Member => {
                let is_called = self.is_written(everywhere, Usage::Member, name, is_dead);
                match &tree[parent].kind {
                    Kind::Impl(header) if header.is_inherent => {
                        is_called && self.is_implied(parent)
                    }
                    Kind::Impl(_) => return is_held && self.is_implied(id),
                    _ => is_held && is_called,
                }
            }
            Kind::Call => {
                let is_obscure =
                    outline.names.is_empty() && outline.impls.is_empty() && !outline.has_import;
                let is_named = outline
                    .names
                    .iter()
                    .any(|name| self.is_written(everywhere, Usage::Item, name, false));
                is_obscure
                    || (is_open && (outline.has_import || is_named || self.is_called(id, parent)))
            }
        };
        is_named || (outline.is_active && tree.is_module(parent)) || self.is_implied(id)
    }

    /// Whether an impl in a unit is of use.
    fn is_implied(&mut self, id: Id) -> bool {
        let conditions = self
            .conditions
            .entry(id)
            .or_insert_with(|| impls::conditions(self.resolver, id));
        let some_is_kept =
            |units: &Vec<Id>| units.iter().any(|unit| self.kept.units.contains(unit));
        conditions
            .iter()
            .any(|condition| condition.iter().all(some_is_kept))
    }

    /// Whether a trait may be used through its methods alone, where `module` has it in scope.
    fn is_called(&self, id: Id, module: Id) -> bool {
        let (tree, scopes) = (
            self.tree,
            [
                Scope::Module(module),
                Scope::Globbed(self.tree[module].krate),
            ],
        );
        match tree[id].kind {
            Kind::Trait => tree[id]
                .children
                .iter()
                .any(|&member| match &tree[member].name {
                    Some(name) => scopes.iter().any(|&scope| {
                        self.is_written(scope, Usage::Member, name, self.dead.has(tree, member))
                    }),
                    None => !self.dead.has(tree, id) || self.kept.units.contains(&id),
                }),
            _ => tree[id].outline.methods().any(|name| {
                scopes
                    .iter()
                    .any(|&scope| self.is_written(scope, Usage::Member, name, false))
            }),
        }
    }

    fn is_import_needed(&mut self, id: Id, path: &[String], scope: Scope) -> bool {
        let (tree, module) = (self.tree, self.tree.module_of(id));
        let meanings: Vec<_> = self.resolver.import(id).collect();
        let is_visible =
            self.kept.units.contains(&module) || tree[id].visibility != Visibility::Private;
        let Some(name) = &tree[id].name else {
            // A glob goes if nothing is left of its module.
            let [Meaning::Unit(source)] = meanings[..] else {
                return is_visible && meanings != [Meaning::Impossible];
            };
            if is_visible && tree.is_module(source) {
                self.open.extend(tree.lineage(source));
            }
            return is_visible && (self.kept.units.contains(&source) || !tree.is_module(source));
        };
        let is_dead = meanings
            .iter()
            .all(|meaning| meaning.unit().is_some_and(|id| self.dead.has(tree, id)));
        let acts_unnamed = |meaning: &Meaning| match *meaning {
            Meaning::Unit(target) if tree[target].parent.is_none() => {
                name == "_"
                    || path.len() == 2
                        && path[0].is_empty()
                        && tree.crates[tree[target].krate].is_own()
            }
            Meaning::Unit(target) => self.is_called(target, module),
            Meaning::Outside | Meaning::Unknown => may_be_trait(path),
            Meaning::Impossible => false,
        };
        self.is_written(scope, Usage::Item, name, is_dead)
            || (is_visible && meanings.iter().any(acts_unnamed))
    }
}

/// Whether what cannot be looked into may be a trait that is not in the prelude.
fn may_be_trait(path: &[String]) -> bool {
    const WITHOUT_SUCH: &str = "boxed cell cmp collections marker mem ptr rc string sync vec";
    let standard = matches!(path, [root, module, ..] if is_among(root, "std core alloc") && is_among(module, WITHOUT_SUCH));
    !standard
        && path
            .last()
            .is_some_and(|name| name.starts_with(char::is_uppercase))
}
