//! Finds the units that the solution can reach.
//!
//! A named item is kept if a kept path leads to it. A method is kept if its type or trait
//! is, and kept code calls a method of that name. A trait's impl is kept whole if all the
//! types and traits in its header are, so what stays behaves as it did.

use super::condition::{Condition, conditions};
use super::crates::{CrateId, SOLUTION};
use super::resolve::{Context, Meaning, Resolver, Target, extern_target};
use super::scan::Path;
use super::spare::Spares;
use super::tree::{Id, Kind, Tree};
use crate::engine::process::interrupt;
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy)]
pub enum Keep<'a> {
    Reachable,
    ReachableLess(&'a Spares),
    /// Every unit of every crate that is used at all.
    Everything,
}

#[derive(Default)]
pub struct Reach {
    pub live: BTreeSet<Id>,
    /// For each module, the crates that it names and the macros that `#[macro_use]` brings
    /// it. In a bundle neither is in scope by itself.
    pub needs: BTreeMap<Id, BTreeSet<Need>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Crate(String),
    Macro { krate: CrateId, name: String },
}

struct Marker<'t, 'a> {
    tree: &'t Tree<'a>,
    resolver: &'t Resolver<'t, 'a>,
    reach: Reach,
    /// Units whose references are still to be followed. A macro comes once for each caller.
    queue: Vec<(Id, Context)>,
    queued: HashSet<(Id, Context)>,
    methods_in_module: HashMap<Id, HashSet<&'t str>>,
    /// Those that a crate calls, or that any crate above it does.
    methods_in_crate: HashMap<CrateId, HashSet<&'t str>>,
    traits_sought: HashSet<(Id, Id)>,
    conditions: HashMap<Id, Vec<Condition>>,
}

pub fn reach(resolver: &Resolver, keep: Keep) -> Result<Reach> {
    let tree = resolver.tree;
    let (reach, queue, queued, methods_in_module, methods_in_crate, traits_sought, conditions) =
        Default::default();
    let mut marker = Marker {
        tree,
        resolver,
        reach,
        queue,
        queued,
        methods_in_module,
        methods_in_crate,
        traits_sought,
        conditions,
    };
    marker.mark(tree.roots[&SOLUTION].module);
    while !marker.queue.is_empty() {
        interrupt::check()?;
        while let Some((id, context)) = marker.queue.pop() {
            marker.follow(id, context)?;
        }
        for id in tree.ids() {
            let krate = tree[id].krate;
            if marker.reach.live.contains(&id)
                || !marker.reach.live.contains(&tree.roots[&krate].module)
            {
                continue;
            }
            let spared = || matches!(keep, Keep::ReachableLess(spares) if spares.omits(tree, id));
            if krate == SOLUTION || (marker.is_due(id, keep) && !spared()) {
                marker.mark(id);
            }
        }
        marker.bring_traits_into_scope()?;
    }
    for (&krate, root) in tree
        .roots
        .iter()
        .filter(|(_, root)| marker.reach.live.contains(&root.module))
    {
        if let Some(error) = &root.error {
            bail!("cannot bundle {}: {error}", tree.crates[krate].about.name);
        }
    }
    Ok(marker.reach)
}

impl<'t> Marker<'t, '_> {
    fn mark(&mut self, id: Id) {
        for id in self.tree.lineage(id) {
            if !self.reach.live.insert(id) {
                break;
            }
            self.enqueue(id, Context::of(self.tree, id));
        }
    }

    fn enqueue(&mut self, id: Id, context: Context) {
        if self.queued.insert((id, context)) {
            self.queue.push((id, context));
        }
    }

    fn accept(&mut self, meaning: Meaning, path: &[String]) -> Result<()> {
        if let Target::Impossible(krate) = meaning.target {
            let package = &self.tree.crates[krate].about.name;
            bail!(
                "cannot bundle `{}`: it is a procedural macro, from {package}, which this judge lacks",
                path.join("::")
            );
        }
        meaning
            .trail
            .iter()
            .copied()
            .chain(meaning.unit())
            .for_each(|id| self.mark(id));
        for (module, name) in meaning.externs {
            self.reach
                .needs
                .entry(module)
                .or_default()
                .insert(Need::Crate(name));
        }
        Ok(())
    }

    /// Keeps what a live unit refers to.
    fn follow(&mut self, id: Id, context: Context) -> Result<()> {
        let tree = self.tree;
        let unit = &tree[id];
        for &inner in &unit.inner_imports {
            self.mark(inner);
            // A macro's imports take effect where it is called.
            if let (Kind::Macro { .. }, Kind::Import { import, .. }) =
                (&unit.kind, &tree[inner].kind)
            {
                for meaning in self.resolver.resolve(context, &import.path, true) {
                    self.accept(meaning, &import.path)?;
                }
            }
        }
        if let Kind::Import { import, .. } = &unit.kind {
            for meaning in self.resolver.import(id).to_vec() {
                self.accept(meaning, &import.path)?;
            }
        }
        // To override a method, an impl needs the trait to have it.
        if let Kind::Member {
            name: Some(name), ..
        } = &unit.kind
        {
            self.call(context, name);
        }
        let mut indirect = unit.references.indirect;
        for path in &unit.references.macros {
            if let Some(name @ ("include" | "include_bytes" | "include_str")) =
                path.last().map(String::as_str)
            {
                bail!(
                    "cannot bundle {}: `{name}!` reads a file that the judge lacks",
                    tree.crates[unit.krate].about.name
                );
            }
            for meaning in self.find_macro(context, path) {
                if let Some(called) = meaning.unit() {
                    indirect |= tree[called].references.indirect;
                    // The names in its body are looked up where it is called.
                    self.enqueue(
                        called,
                        Context {
                            module: context.module,
                            krate: tree[called].krate,
                        },
                    );
                }
                self.accept(meaning, path)?;
            }
        }
        for path in &unit.references.paths {
            let meanings = self.resolver.resolve(context, path, false);
            let in_module = |meaning: &Meaning| {
                meaning
                    .unit()
                    .is_some_and(|id| matches!(tree[id].kind, Kind::Value))
            };
            if indirect || (path.len() > 1 && !meanings.iter().any(in_module)) {
                self.call(context, &path[path.len() - 1]);
            }
            for meaning in meanings {
                self.accept(meaning, path)?;
            }
        }
        unit.references
            .methods
            .iter()
            .for_each(|method| self.call(context, method));
        Ok(())
    }

    fn find_macro(&mut self, context: Context, path: &Path) -> Vec<Meaning> {
        let tree = self.tree;
        let is_macro = |meaning: &Meaning| {
            meaning
                .unit()
                .is_none_or(|id| matches!(tree[id].kind, Kind::Macro { .. }))
        };
        let mut found = self.resolver.resolve(context, path, false);
        found.retain(is_macro);
        let [name] = &path[..] else { return found };
        found.extend(
            tree.macros_named(context.module, name)
                .into_iter()
                .map(|id| Target::Unit(id).into()),
        );
        let krate = tree[context.module].krate;
        for source in &tree.roots[&krate].macro_use {
            if let (true, Some(Target::Unit(root))) =
                (found.is_empty(), extern_target(tree, krate, source))
            {
                found.extend(
                    self.resolver
                        .lookup(root, name, context.module)
                        .into_iter()
                        .filter(is_macro),
                );
                if !found.is_empty() {
                    let need = Need::Macro {
                        krate: tree[root].krate,
                        name: name.clone(),
                    };
                    self.reach
                        .needs
                        .entry(context.module)
                        .or_default()
                        .insert(need);
                }
            }
        }
        found
    }

    /// Notes a call of some method named `method`.
    fn call(&mut self, context: Context, method: &'t str) {
        self.methods_in_module
            .entry(context.module)
            .or_default()
            .insert(method);
        let mut crates = vec![self.tree[context.module].krate];
        while let Some(krate) = crates.pop() {
            if self
                .methods_in_crate
                .entry(krate)
                .or_default()
                .insert(method)
            {
                crates.extend(self.tree.crates[krate].deps.values());
            }
        }
    }

    /// A trait may be used through its methods alone, without ever being named.
    fn bring_traits_into_scope(&mut self) -> Result<()> {
        let tree = self.tree;
        for id in tree.ids() {
            let Kind::Trait { name, methods } = &tree[id].kind else {
                continue;
            };
            let calls = self.methods_in_module.iter();
            let callers = calls.filter(|(_, called)| {
                methods
                    .iter()
                    .any(|method| called.contains(method.as_str()))
            });
            let callers: Vec<_> = callers
                .map(|(&module, _)| module)
                .filter(|&module| self.traits_sought.insert((module, id)))
                .collect();
            for module in callers {
                for meaning in self.resolver.lookup(module, name, module) {
                    if meaning.target == Target::Unit(id) {
                        self.accept(meaning, &[])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a unit that nothing names is to be kept, given what is kept so far.
    fn is_due(&mut self, id: Id, keep: Keep) -> bool {
        let unit = &self.tree[id];
        let Some(parent) = unit.parent else {
            return false;
        };
        let parent_is_live = self.reach.live.contains(&parent);
        match &unit.kind {
            Kind::Import { inner: true, .. } => false,
            Kind::Import { import, .. } if parent_is_live => {
                let meanings = self.resolver.import(id);
                let all = |test: fn(Target) -> bool| {
                    !meanings.is_empty() && meanings.iter().all(|meaning| test(meaning.target))
                };
                // What is outside cannot be looked into: any of it may be a trait in use.
                let may_be_trait =
                    all(|target| target == Target::Outside) && may_be_trait(&import.path);
                let wanted =
                    matches!(keep, Keep::Everything) || import.name.is_none() || may_be_trait;
                wanted && all(|target| !matches!(target, Target::Impossible(_)))
            }
            Kind::Import { .. } => false,
            _ if matches!(keep, Keep::Everything) => true,
            Kind::Member { name, optional } => {
                let called = name.as_deref().zip(self.methods_in_crate.get(&unit.krate));
                let wanted =
                    !optional || called.is_some_and(|(name, called)| called.contains(name));
                let is_inherent = matches!(self.tree[parent].kind, Kind::InherentImpl(_));
                wanted && (parent_is_live || (is_inherent && self.condition_holds(parent)))
            }
            Kind::Block { .. } => self.condition_holds(id),
            _ => false,
        }
    }

    fn condition_holds(&mut self, id: Id) -> bool {
        let conditions = self
            .conditions
            .entry(id)
            .or_insert_with(|| conditions(self.resolver, id));
        let some_is_live =
            |units: &Vec<Id>| units.iter().any(|unit| self.reach.live.contains(unit));
        conditions
            .iter()
            .any(|condition| condition.iter().all(some_is_live))
    }
}

/// Whether an outside item may be a trait that is not in the prelude, going by its path.
fn may_be_trait(path: &[String]) -> bool {
    const WITHOUT_SUCH: [&str; 11] = [
        "boxed",
        "cell",
        "cmp",
        "collections",
        "marker",
        "mem",
        "ptr",
        "rc",
        "string",
        "sync",
        "vec",
    ];
    let standard = matches!(path, [root, module, ..] if ["std", "core", "alloc"].contains(&root.as_str()) && WITHOUT_SUCH.contains(&module.as_str()));
    !standard
        && path
            .last()
            .is_some_and(|name| name.starts_with(char::is_uppercase))
}
