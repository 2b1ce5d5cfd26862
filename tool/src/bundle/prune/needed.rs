//! Decides which units stay.
//!
//! A unit with a name stays if kept code that can see it writes that name, whatever the word may
//! mean there. No `macro_rules!` can make up a word, so what goes cannot have been what any call
//! meant. Only rustc overrules this: what it has found live stays, and a dead method goes.

use super::keep::{Keeper, Kept, Scope};
use super::resolve::{Meaning, Resolver};
use super::tree::{Kind, Life, UnitId, Visibility};
use super::words::Usage;
use crate::bundle::crates::{CrateId, SOLUTION};
use crate::bundle::tokens::{self, Tokens};
use heck::ToSnakeCase;

/// The modules of `std` whose traits are all in the prelude, or have no methods.
const WITHOUT_TRAITS: [&str; 11] = [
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

pub fn keep(resolver: &Resolver) -> Kept {
    let tree = resolver.tree;
    let mut keeper = Keeper::new(resolver);
    tree.ids()
        .filter(|&id| tree[id].krate == SOLUTION || tree[id].life == Life::Live)
        .for_each(|id| keeper.mark(id));
    loop {
        let before = keeper.progress();
        for id in tree.ids() {
            if keeper.kept.units.contains(&id) {
                keeper.expand(id);
            } else if keeper.open.contains(&tree.roots[&tree[id].krate].module)
                && keeper.is_needed(id)
            {
                keeper.mark(id);
            }
        }
        if keeper.progress() == before {
            return keeper.kept;
        }
    }
}

impl Keeper<'_> {
    fn progress(&self) -> [usize; 3] {
        [self.kept.units.len(), self.open.len(), self.expanded.len()]
    }

    fn is_written(&self, scope: Scope, usage: Usage, word: &str) -> bool {
        self.written.contains(&(scope, usage, word))
    }

    /// Whether a unit that is not kept yet has to be, given what is kept so far.
    fn is_needed(&mut self, id: UnitId) -> bool {
        let tree = self.tree;
        let unit = &tree[id];
        let Some(parent) = unit.parent else {
            return false;
        };
        let is_open = self.open.contains(&parent);
        let is_held = self.kept.units.contains(&parent);
        let everywhere = Scope::Crate(unit.krate);
        let scope = if unit.visibility == Visibility::Private {
            Scope::Module(parent)
        } else {
            everywhere
        };
        let name = unit.name.as_deref().unwrap_or_default();
        let is_inherent = tree.impl_of(id).map(|header| header.is_inherent);
        let is_named = match &unit.kind {
            Kind::Module { .. } | Kind::Type | Kind::Alias(_) | Kind::Value => {
                is_open && self.is_written(scope, Usage::Item, name)
            }
            Kind::Trait => {
                is_open
                    && (self.is_written(scope, Usage::Item, name)
                        || self.has_called_method(id, parent))
            }
            Kind::Macro { .. } => {
                let escapes = tree
                    .lineage(parent)
                    .any(|module| tree[module].words.has(Usage::Item, "macro_use"));
                self.is_written(if escapes { everywhere } else { scope }, Usage::Item, name)
            }
            Kind::Rule(literals) => is_held && self.may_match(id, literals),
            Kind::Import(path) => return is_open && self.is_import_needed(id, path, scope),
            Kind::Impl(header) if header.is_inherent => return unit.outline.is_active,
            Kind::Impl(_) => false,
            Kind::OtherMember => is_held || (is_inherent == Some(true) && self.is_implied(parent)),
            Kind::Member if is_held && tree[parent].outline.is_active => true,
            Kind::Member => match is_inherent {
                Some(true) => self.is_called(id, everywhere) && self.is_implied(parent),
                Some(false) => return is_held && self.is_implied(id),
                None => is_held && self.is_called(id, everywhere),
            },
            Kind::Call => self.is_call_needed(id, parent),
        };
        is_named || (unit.outline.is_active && tree.is_module(parent)) || self.is_implied(id)
    }

    fn is_called(&self, member: UnitId, scope: Scope) -> bool {
        let unit = &self.tree[member];
        let name = unit.name.as_deref().unwrap_or_default();
        self.is_written(scope, Usage::Member, name)
            && (unit.life != Life::Dead || self.unfollowed.contains(name))
    }

    fn may_match(&self, rule: UnitId, literals: &[String]) -> bool {
        let everywhere = Scope::Crate(self.tree[rule].krate);
        let body = (Tokens::from(self.tree[rule].tokens.clone()).first() + 3).inside();
        // One that only reports an error is not used by a solution that compiles.
        !body.first().is_word("compile_error")
            && literals
                .iter()
                .all(|word| self.is_written(everywhere, Usage::Macro, word))
    }

    fn is_call_needed(&self, id: UnitId, module: UnitId) -> bool {
        let outline = &self.tree[id].outline;
        // Code with no macro call and no `pub`, such as most `extern` blocks, is its module's alone.
        let has_pub = tokens::any(self.tree[id].tokens.clone(), |at| at.is_word("pub"));
        let scope = if has_pub || !outline.arguments.is_empty() {
            Scope::Crate(self.tree[id].krate)
        } else {
            Scope::Module(module)
        };
        let is_obscure =
            outline.names.is_empty() && outline.impls.is_empty() && !outline.has_import;
        let is_named = outline
            .names
            .iter()
            .any(|name| self.is_written(scope, Usage::Item, name));
        let is_used = || outline.has_import || is_named || self.has_called_method(id, module);
        (is_obscure && !self.tree[id].tokens.is_empty())
            || (self.open.contains(&module) && is_used())
    }

    /// Whether an impl in a unit is of use.
    fn is_implied(&mut self, id: UnitId) -> bool {
        let conditions = self
            .conditions
            .entry(id)
            .or_insert_with(|| self.resolver.conditions(id));
        let some_is_kept =
            |units: &Vec<UnitId>| units.iter().any(|unit| self.kept.units.contains(unit));
        conditions
            .iter()
            .any(|condition| condition.iter().all(some_is_kept))
    }

    /// Whether a trait may be used through its methods alone, where `module` has it in scope.
    fn has_called_method(&self, id: UnitId, module: UnitId) -> bool {
        let tree = self.tree;
        let has_one = |scope: Scope| match tree[id].kind {
            Kind::Trait => tree[id]
                .children
                .iter()
                .any(|&member| match tree[member].kind {
                    Kind::Member => self.is_called(member, scope),
                    // A macro call may declare any method.
                    _ => !tree[member].outline.arguments.is_empty(),
                }),
            _ => tree[id]
                .outline
                .methods()
                .any(|name| self.is_written(scope, Usage::Member, name)),
        };
        has_one(Scope::Module(module)) || has_one(Scope::Globbed(tree[module].krate))
    }

    fn is_import_needed(&mut self, id: UnitId, path: &[String], scope: Scope) -> bool {
        let tree = self.tree;
        let module = tree.module_of(id);
        let meanings = Vec::from_iter(self.resolver.import(id));
        let is_visible =
            self.kept.units.contains(&module) || tree[id].visibility != Visibility::Private;
        let Some(name) = &tree[id].name else {
            return is_visible && self.is_glob_needed(&meanings);
        };
        let last = path.last().unwrap_or(name);
        let acts_unnamed = |meaning: &Meaning| match *meaning {
            Meaning::Unit(target) if tree[target].parent.is_none() => {
                self.has_active_code(tree[target].krate)
            }
            Meaning::Unit(target) => self.has_called_method(target, module),
            // Each trait for file descriptors is named for its one method, as `AsRawFd` is.
            Meaning::Outside
                if last.ends_with("Fd") && path.starts_with(&["std".into(), "os".into()]) =>
            {
                self.is_written(
                    Scope::Crate(tree[id].krate),
                    Usage::Member,
                    &last.to_snake_case(),
                )
            }
            Meaning::Outside | Meaning::Unknown => may_be_trait(path),
            Meaning::Impossible => false,
        };
        self.is_written(scope, Usage::Item, name)
            || (is_visible && meanings.iter().any(acts_unnamed))
    }

    /// A glob goes if nothing is left of its module.
    fn is_glob_needed(&mut self, meanings: &[Meaning]) -> bool {
        match *meanings {
            [Meaning::Unit(source)] if self.tree.is_module(source) => {
                self.open.extend(self.tree.lineage(source));
                self.kept.units.contains(&source)
            }
            _ => meanings != [Meaning::Impossible],
        }
    }

    /// Whether a crate does something merely by being linked, as an allocator does.
    fn has_active_code(&self, krate: CrateId) -> bool {
        self.below[&krate]
            .iter()
            .any(|below| self.resolver.active_crates.contains(below))
    }
}

/// Whether what cannot be looked into may be a trait that is not in the prelude.
fn may_be_trait(path: &[String]) -> bool {
    let is_known = matches!(path, [root, module, ..]
        if ["std", "core", "alloc"].contains(&&**root) && WITHOUT_TRAITS.contains(&&**module));
    !is_known
        && path
            .last()
            .is_some_and(|name| name.starts_with(char::is_uppercase))
}
