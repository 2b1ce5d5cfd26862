//! Rewrites the paths that assumed the code was in a crate of its own. The solution and the
//! libraries both go through here, and all else in their text stays as it is.

use super::writer::Writer;
use crate::bundle::crates::CrateId;
use crate::bundle::edits::Edits;
use crate::bundle::prune::tree::{Extern, UnitId};
use crate::bundle::tokens::{self, Cursor, Tokens, lex};
use proc_macro2::{Group, Span};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The crate that wrote the code.
    pub krate: CrateId,
    /// The crate that it ends up in, which for a macro's rule may be another.
    pub host: CrateId,
    /// A short way to the host's root, such as `super`.
    pub to_root: Option<&'static str>,
}

/// What a run of tokens is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Run {
    /// The items of a module that the tree has.
    Items,
    /// The braces of a `use`, with no path before them.
    Imports,
    Other,
}

#[derive(Debug)]
struct Rewriter<'a> {
    writer: &'a Writer<'a>,
    edits: Edits,
}

impl Writer<'_> {
    /// The place of code that `holder` holds.
    pub(super) fn place_in(&self, holder: UnitId) -> Place {
        let krate = self.tree[holder].krate;
        let depth = self.tree.lineage(self.tree.module_of(holder)).count() - 1;
        Place {
            krate,
            host: krate,
            to_root: ["self", "super", "super::super"].get(depth).copied(),
        }
    }

    pub(super) fn rewrite(&self, text: &str, place: Place) -> String {
        let mut rewriter = Rewriter {
            writer: self,
            edits: Edits::default(),
        };
        rewriter.visit(&lex(text).into(), place, Run::Items);
        rewriter.edits.apply(text)
    }
}

impl Run {
    fn starts_import(self, at: Cursor) -> bool {
        let before = at - 1;
        before.is_word("use")
            || (self == Self::Imports && (before.is_outside() || before.is_punct(",")))
    }
}

impl Rewriter<'_> {
    /// The new path of the crate that `krate` calls `name`, if it has moved.
    fn moved(&self, krate: CrateId, name: &str) -> Option<String> {
        let path = self
            .writer
            .path_of(*self.writer.tree.roots[&krate].externs.get(name)?);
        (path != format!("::{name}")).then_some(path)
    }

    fn root(&self, place: Place) -> String {
        place.to_root.map_or_else(
            || self.writer.path_of(Extern::Crate(place.host)),
            str::to_owned,
        )
    }

    /// Replaces the tokens from `first` to `last`, keeping them apart from a word before them.
    fn replace(&mut self, first: Cursor, last: Cursor, text: &str) {
        let before = first - 1;
        let touches = before.word().is_some() && before.bytes().end == first.bytes().start;
        let gap = if touches { " " } else { "" };
        self.edits.replace(
            first.bytes().start..last.bytes().end,
            format!("{gap}{text}"),
        );
    }

    fn visit(&mut self, tokens: &Tokens, place: Place, run: Run) {
        for at in tokens.cursors() {
            if let Some(group) = at.group() {
                self.visit_group(at, group, place, run);
            } else if at.is_word("crate") {
                self.rewrite_crate(at, place);
            } else if let Some(name) = at.word() {
                self.rewrite_name(at, &name, place.krate, run);
            }
        }
    }

    fn rewrite_crate(&mut self, at: Cursor, place: Place) {
        if (at - 1).is_word("extern") {
            self.rewrite_extern(at + 1, place.krate);
        } else if at.is_variable() {
            self.replace(at, at, &self.writer.path_of(Extern::Crate(place.krate)));
        } else {
            // Old compilers do not take `use super as name`.
            let to_root = place.to_root.filter(|_| at.precedes_colons());
            self.replace(at, at, &self.root(Place { to_root, ..place }));
        }
    }

    /// `at` is the name after `extern crate`.
    fn rewrite_extern(&mut self, at: Cursor, krate: CrateId) {
        let name = at.word().unwrap_or_default();
        if let Some(path) = self.moved(krate, &name)
            && path.starts_with("crate")
        {
            let alias = if (at + 1).is_word("as") {
                String::new()
            } else {
                format!(" as {name}")
            };
            self.replace(at - 2, at, &format!("use {path}{alias}"));
        }
    }

    /// A relative path needs no change: it finds the crate through an import at its module's end.
    fn rewrite_name(&mut self, at: Cursor, name: &str, krate: CrateId, run: Run) {
        let Some(path) = self.moved(krate, name) else {
            return;
        };
        let start = if at.is_absolute_head() { at - 2 } else { at };
        let binding = own_binding(at).filter(|_| run.starts_import(start));
        if at.is_absolute_head() || binding.is_some() {
            self.replace(start, at, &path);
        }
        if let Some(span) = binding {
            self.edits.insert_after(span, format!(" as {name}"));
        }
    }

    fn visit_group(&mut self, at: Cursor, group: &Group, place: Place, run: Run) {
        if (at - 2).is_word("stringify") {
            return;
        }
        let inside = at.inside();
        let first = inside.first();
        if (at - 1).is_word("pub") && first.is_word("crate") && (first + 1).is_outside() {
            // Seen from the solution, it could hide what the solution meant.
            let root = self.root(place);
            let keyword = if root.contains("::") { "in " } else { "" };
            return self.replace(first, first, &format!("{keyword}{root}"));
        }
        // A macro may put its arguments into a module of its own.
        let keeps_depth = !at.is_module_body() && !at.is_macro_content();
        let place = Place {
            to_root: place.to_root.filter(|_| keeps_depth),
            ..place
        };
        let inner = match run {
            Run::Items if at.is_module_body() => Run::Items,
            _ if run.starts_import(at) => Run::Imports,
            _ => Run::Other,
        };
        self.visit(&inside, place, inner);
        if at.is_module_body() && inner == Run::Other {
            self.import_crates(group, place.krate);
        }
    }

    /// For a module inside a function or a macro, which the tree does not have.
    fn import_crates(&mut self, module: &Group, krate: CrateId) {
        let head = |at: Cursor| {
            at.word()
                .filter(|_| at.precedes_colons() && !at.follows_colons())
        };
        let heads = BTreeSet::from_iter(tokens::find_all(module.stream(), head));
        let is_present = |name: &String| match self.writer.tree.roots[&krate].externs.get(name) {
            Some(Extern::Crate(id)) => self.writer.kept.crates.contains(id),
            found => found.is_some(),
        };
        let import = |name: String| Some(format!(" use {} as {name};", self.moved(krate, &name)?));
        let imports = String::from_iter(heads.into_iter().filter(is_present).filter_map(import));
        self.edits.insert_before(module.span_close(), imports);
    }
}

/// Where an import that starts with a crate's name binds that very name: `use name;` or
/// `use name::{self}`.
fn own_binding(name: Cursor) -> Option<Span> {
    let ends_import = |at: Cursor| (at + 1).is_outside() || (at + 1).is_punct(",;");
    if ends_import(name) {
        return Some(name.span());
    }
    let leaves = (name + 3).inside();
    let own = leaves
        .cursors()
        .find(|&at| at.is_word("self") && ends_import(at))?;
    name.precedes_colons().then(|| own.span())
}
