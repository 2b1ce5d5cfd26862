//! The code of the solution and its libraries, as units that can each be kept or dropped.

use super::outline::{Header, Outline};
use super::words::Words;
use crate::bundle::read::crates::{Crate, CrateId};
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

/// An index into [`Tree::units`]. What holds a unit comes before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub usize);

/// Such as `crate::a::B`. An absolute one starts with an empty segment.
pub type Path = Vec<String>;

pub struct Tree<'a> {
    pub crates: &'a [Crate],
    pub units: Vec<Unit>,
    /// For each crate that was read.
    pub roots: BTreeMap<CrateId, Root>,
    /// Every `macro_rules!`, under each name that it has.
    pub macros: HashMap<String, Vec<Id>>,
}

pub struct Root {
    pub module: Id,
    /// The crates that all its modules can name.
    pub externs: HashMap<String, Extern>,
    /// Those of its `#[macro_use] extern crate`s.
    pub macro_use: Vec<Extern>,
    /// Why it could not be read. This matters only if it turns out to be used.
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    Crate(CrateId),
    Std,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// To its crate, or to a part of it.
    Restricted,
    Public,
}

pub struct Unit {
    pub kind: Kind,
    pub name: Option<String>,
    pub krate: CrateId,
    /// The module, trait, impl or macro that holds it. A crate's root has none.
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    pub visibility: Visibility,
    /// All of it, less any children and their braces. Of an import, only what precedes `use`.
    pub tokens: TokenStream,
    pub words: Words,
    pub outline: Outline,
}

pub enum Kind {
    Module {
        names: HashMap<String, Vec<Id>>,
        /// Where it closes, in its crate's text.
        end: usize,
    },
    /// A struct, an enum or a union.
    Type,
    /// With the path of the type that it stands for.
    Alias(Option<Path>),
    /// A function, a constant or a static.
    Value,
    Trait,
    Impl(Header),
    /// A function or a constant in a trait or an impl.
    Member,
    /// Any other part of a trait or an impl.
    Fixture,
    Macro {
        exported: bool,
    },
    /// With the words that a call must spell out to match it.
    Rule(Vec<String>),
    /// A function in a trait's impl that a rule writes.
    Method(Header),
    /// A macro call, or another item without a name. Its outline says what it is for.
    Call,
    /// One leaf of a `use` declaration. A glob has no name.
    Import(Path),
}

/// The name under which a module has its globs, and the macro calls that may hide an import.
pub const GLOB: &str = "*";

impl Index<Id> for Tree<'_> {
    type Output = Unit;

    fn index(&self, id: Id) -> &Unit {
        &self.units[id.0]
    }
}

impl IndexMut<Id> for Tree<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Unit {
        &mut self.units[id.0]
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

    pub fn is_module(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::Module { .. })
    }

    /// The module in which the paths of a unit are resolved.
    pub fn module_of(&self, id: Id) -> Id {
        self.lineage(id)
            .find(|&id| self.is_module(id))
            .expect("a crate's root is a module")
    }

    /// The units that bind `name` in `module`, or may.
    pub fn named(&self, module: Id, name: &str) -> &[Id] {
        match &self[module].kind {
            Kind::Module { names, .. } => names.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    pub fn macros_named(&self, name: &str) -> &[Id] {
        self.macros.get(name).map_or(&[], Vec::as_slice)
    }
}
