//! The code of the solution and its libraries, as units that can each be kept or dropped.

use super::header::{Header, Path};
use super::outline::Outline;
use super::words::{Within, Words};
use crate::bundle::crates::{CrateId, Crates};
use crate::bundle::tokens::Tokens;
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

/// The name under which a module has its globs, and the macro calls that may hide an import.
pub const GLOB: &str = "*";

/// What holds a unit comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub usize);

#[derive(Debug)]
pub struct Tree<'a> {
    pub crates: &'a Crates,
    pub units: Vec<Unit>,
    /// For each crate that was read.
    pub roots: BTreeMap<CrateId, Root>,
    /// Every `macro_rules!`, under each name that it has.
    pub macros: HashMap<String, Vec<UnitId>>,
}

#[derive(Debug)]
pub struct Root {
    pub module: UnitId,
    /// The crates that all its modules can name.
    pub externs: HashMap<String, Extern>,
    /// Those of its `#[macro_use] extern crate`s.
    pub macro_use: Vec<Extern>,
    /// Why it could not be read. This matters only if it turns out to be used.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    Crate(CrateId),
    Std,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Private,
    /// To its crate, or to a part of it.
    Restricted,
    Public,
}

#[derive(Debug)]
pub struct Unit {
    pub kind: Kind,
    pub name: Option<String>,
    pub krate: CrateId,
    /// The module, trait, impl or macro that holds it. A crate's root has none.
    pub parent: Option<UnitId>,
    pub children: Vec<UnitId>,
    pub visibility: Visibility,
    /// All of it, less any children and their braces. Of an import, only what precedes `use`.
    pub tokens: TokenStream,
    pub words: Words,
    pub outline: Outline,
    pub life: Life,
    /// rustc has followed all of its code, which therefore refers to nothing dead.
    pub is_followed: bool,
}

/// What rustc has found of a function, or of the impls that a macro call writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Life {
    Unknown,
    Live,
    /// No code that can run refers to it.
    Dead,
}

#[derive(Debug)]
pub enum Kind {
    Module {
        names: HashMap<String, Vec<UnitId>>,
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
    /// An associated type or a macro call in a trait or an impl.
    OtherMember,
    Macro {
        is_exported: bool,
    },
    /// With the words that a call must spell out to match it.
    Rule(Vec<String>),
    /// A macro call, or another item without a name. Its outline says what it is for.
    Call,
    /// One leaf of a `use` declaration. A glob has no name.
    Import(Path),
}

impl Kind {
    /// The words that a unit of this kind writes.
    pub fn words(&self, code: TokenStream) -> Words {
        let tokens = Tokens::from(code);
        match self {
            Self::Rule(_) => Words::of(&(tokens.first() + 3).inside(), Within::Block),
            Self::Call if tokens.cursors().any(|at| at.is_macro_call()) => {
                Words::of(&tokens, Within::ItemMacro)
            }
            _ => Words::of(&tokens, Within::Item),
        }
    }
}

impl Index<UnitId> for Tree<'_> {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.0]
    }
}

impl IndexMut<UnitId> for Tree<'_> {
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.units[id.0]
    }
}

impl Tree<'_> {
    pub fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.units.len()).map(UnitId)
    }

    /// `id`, and then everything that holds it.
    pub fn lineage(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    pub fn is_module(&self, id: UnitId) -> bool {
        matches!(self[id].kind, Kind::Module { .. })
    }

    /// The module in which the paths of a unit are resolved.
    pub fn module_of(&self, id: UnitId) -> UnitId {
        self.lineage(id)
            .find(|&id| self.is_module(id))
            .expect("a crate's root is a module")
    }

    /// The header of the impl that holds a unit.
    pub fn impl_of(&self, id: UnitId) -> Option<&Header> {
        match &self[self[id].parent?].kind {
            Kind::Impl(header) => Some(header),
            _ => None,
        }
    }

    /// The units that bind `name` in `module`, or may.
    pub fn named(&self, module: UnitId, name: &str) -> &[UnitId] {
        match &self[module].kind {
            Kind::Module { names, .. } => names.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    pub fn macros_named(&self, name: &str) -> &[UnitId] {
        self.macros.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn bind(&mut self, module: UnitId, name: &str, id: UnitId) {
        if let Kind::Module { names, .. } = &mut self[module].kind {
            names.entry(name.to_owned()).or_default().push(id);
        }
    }
}
