//! The code of the solution and its libraries, as units that can each be kept or dropped.

use super::crates::{Crate, CrateId};
use super::scan::{Import, Path, References};
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

/// An index into [`Tree::units`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub usize);

pub struct Tree<'a> {
    pub crates: &'a [Crate],
    pub units: Vec<Unit>,
    /// For each crate that was read.
    pub roots: BTreeMap<CrateId, Root>,
}

pub struct Root {
    pub module: Id,
    /// The names that `extern crate` at its root gives to all of its modules.
    pub externs: BTreeMap<String, String>,
    /// The crates of its `#[macro_use] extern crate`s.
    pub macro_use: Vec<String>,
    /// Why it could not be read whole. This matters only if it turns out to be used.
    pub error: Option<String>,
}

pub struct Unit {
    pub kind: Kind,
    pub krate: CrateId,
    /// The module, trait or impl that holds it. A crate's root has none.
    pub parent: Option<Id>,
    /// Whether it can be seen from outside its module.
    pub public: bool,
    /// All of it, less any children. For an import, only its attributes and visibility.
    pub tokens: TokenStream,
    /// Whether it is a trait or an impl, whose children follow in braces.
    pub braced: bool,
    pub references: References,
    pub children: Vec<Id>,
    /// The imports in its blocks. They count as the module's, which can only keep too much.
    pub inner_imports: Vec<Id>,
}

pub enum Kind {
    Module {
        name: String,
        names: BTreeMap<String, Vec<Id>>,
        globs: Vec<Id>,
    },
    /// A struct, an enum or a union.
    Type,
    Alias,
    /// A function, a constant or a static.
    Value,
    Trait {
        name: String,
        methods: Vec<String>,
    },
    /// An impl of no trait, with the paths in its type.
    InherentImpl(BTreeSet<Path>),
    /// A part of a trait or an impl. One that is not optional stays as long as its parent does.
    Member {
        name: Option<String>,
        optional: bool,
    },
    /// A trait's impl, a macro call or anything else that is kept for what it implements or defines.
    Block {
        impls: Vec<BTreeSet<Path>>,
        defines: bool,
    },
    Macro {
        name: String,
        exported: bool,
    },
    Import {
        import: Import,
        inner: bool,
    },
}

impl Index<Id> for Tree<'_> {
    type Output = Unit;

    fn index(&self, id: Id) -> &Unit {
        &self.units[id.0]
    }
}

impl Tree<'_> {
    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.units.len()).map(Id)
    }

    /// `id`, and then everything that holds it.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The module in which the paths of a unit are resolved.
    pub fn module_of(&self, id: Id) -> Id {
        self.lineage(id)
            .find(|&id| self.is_module(id))
            .expect("a crate's root is a module")
    }

    pub fn is_module(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::Module { .. })
    }

    /// The units that bind `name` in `module`, not counting globs.
    pub fn named(&self, module: Id, name: &str) -> &[Id] {
        match &self[module].kind {
            Kind::Module { names, .. } => names.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// The `macro_rules!` that a bare `name!` in `module` may mean. Their scope is textual,
    /// so failing one in the module itself, any of that name in the crate may be meant.
    pub fn macros_named(&self, module: Id, name: &str) -> Vec<Id> {
        let is_it = |&id: &Id| {
            self[id].krate == self[module].krate
                && matches!(&self[id].kind, Kind::Macro { name: own, .. } if own == name)
        };
        let own: Vec<_> = self
            .named(module, name)
            .iter()
            .copied()
            .filter(is_it)
            .collect();
        if own.is_empty() {
            self.ids().filter(is_it).collect()
        } else {
            own
        }
    }
}
