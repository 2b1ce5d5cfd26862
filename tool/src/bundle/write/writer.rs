//! What every step of writing shares: the pruned tree, each crate's place in the bundle, and the
//! text so far.

use super::minify::Printer;
use crate::bundle::crates::{CrateId, SOLUTION, Supply};
use crate::bundle::judges::Edition;
use crate::bundle::prune::bodies::Marking;
use crate::bundle::prune::tree::{Extern, Tree, UnitId};
use crate::bundle::prune::{Kept, Resolver};
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, HashSet};

/// A line of library code ends at the first item past this column.
const LINE: usize = 120;

#[derive(Debug, Default)]
pub struct Bundle {
    pub text: String,
    /// The bytes that each part takes.
    pub parts: BTreeMap<String, usize>,
    /// The packages that were inlined.
    pub inlined: Vec<String>,
}

#[derive(Debug)]
pub struct Writer<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) resolver: &'a Resolver<'a>,
    pub(super) kept: &'a Kept,
    pub(super) edition: Edition,
    /// With one, the text is a probe's.
    pub(super) marking: Option<&'a Marking>,
    /// The macros that may turn their arguments into text.
    pub(super) quoting: HashSet<String>,
}

impl<'a> Writer<'a> {
    pub fn new(
        resolver: &'a Resolver<'a>,
        kept: &'a Kept,
        edition: Edition,
        marking: Option<&'a Marking>,
    ) -> Self {
        let tree = resolver.tree;
        Self {
            tree,
            resolver,
            kept,
            edition,
            marking,
            quoting: tree.quoting_macros(),
        }
    }

    pub(super) fn children(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        self.tree[id]
            .children
            .iter()
            .copied()
            .filter(|child| self.kept.units.contains(child))
    }

    pub(super) fn minify(&self, code: TokenStream) -> String {
        Printer::item(code, &self.quoting)
    }

    /// The module at the bundle's root that holds a crate. The crate's own name stays free for
    /// the solution to import.
    pub(super) fn home(&self, id: CrateId) -> String {
        let mut home = format!("_{}", self.tree.crates[id].name);
        while !self
            .resolver
            .is_free(self.tree.roots[&SOLUTION].module, &home)
        {
            home.insert(0, '_');
        }
        home
    }

    /// The path of a crate in the bundle.
    pub(super) fn path_of(&self, found: Extern) -> String {
        match found {
            Extern::Std => "::std".into(),
            Extern::Crate(SOLUTION) => "crate".into(),
            Extern::Crate(id) if self.tree.crates[id].supply == Supply::Inlined => {
                format!("crate::{}", self.home(id))
            }
            Extern::Crate(id) => format!("::{}", self.tree.crates[id].name),
        }
    }
}

impl Bundle {
    /// Adds code where a line may break.
    pub(super) fn push_code(&mut self, code: &str) {
        let column = self.text.len() - self.text.rfind('\n').unwrap_or(0);
        if column > LINE && !code.is_empty() {
            self.text.push('\n');
        }
        self.text += code;
    }

    /// Counts the text from `start` on as belonging to `part`.
    pub(super) fn weigh(&mut self, part: &str, start: usize) {
        *self.parts.entry(part.to_owned()).or_default() += self.text.len() - start;
    }
}
