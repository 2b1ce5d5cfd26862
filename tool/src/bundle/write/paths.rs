//! Rewrites the paths that assumed the code was in a crate of its own. The solution and the
//! libraries both go through here, and all else in their text stays as it is.

use super::Writer;
use crate::bundle::edits::Edits;
use crate::bundle::prune::tree::Extern;
use crate::bundle::read::crates::CrateId;
use crate::bundle::tokens::{self, Tokens, lex};
use proc_macro2::{Delimiter, TokenStream};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The crate that wrote the code.
    pub krate: CrateId,
    /// The crate that it ends up in, which for a macro's rule may be another.
    pub host: CrateId,
    /// A short way to the host's root, such as `super`.
    pub to_root: Option<&'a str>,
}

/// What a run of tokens is.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    /// The items of a module that the tree has.
    Items,
    /// The braces of a `use`, with no path before them.
    Imports,
    Other,
}

struct Rewriter<'a> {
    writer: &'a Writer<'a>,
    edits: Edits,
}

pub fn rewrite(writer: &Writer, text: &str, place: Place) -> String {
    let mut rewriter = Rewriter {
        writer,
        edits: Edits::default(),
    };
    rewriter.visit(lex(text), place, Run::Items);
    rewriter.edits.apply(text)
}

impl Rewriter<'_> {
    /// The new path of the crate that `krate` calls `name`, if it has moved.
    fn moved(&self, krate: CrateId, name: &str) -> Option<String> {
        let path = self
            .writer
            .path_of(*self.writer.tree.roots[&krate].externs.get(name)?);
        (path != format!("::{name}")).then_some(path)
    }

    /// Replaces the tokens from `first` to `last`, keeping them apart from a word before them.
    fn replace(&mut self, tokens: &Tokens, first: usize, last: usize, text: &str) {
        let range = |at: usize| tokens.0[at].span().byte_range();
        let touches = tokens.word(first.wrapping_sub(1)).is_some()
            && range(first - 1).end == range(first).start;
        self.edits.replace(
            range(first).start..range(last).end,
            format!("{}{text}", if touches { " " } else { "" }),
        );
    }

    fn visit(&mut self, code: TokenStream, place: Place, run: Run) {
        let tokens = Tokens::from(code);
        for index in 0..tokens.0.len() {
            let before = index.wrapping_sub(1);
            let starts_import = |at: usize| {
                tokens.is_word(at.wrapping_sub(1), "use")
                    || (run == Run::Imports && (at == 0 || tokens.is_punct(at - 1, ',')))
            };
            if tokens.group(index).is_some() {
                self.visit_group(&tokens, index, place, run, starts_import(index));
            } else if tokens.is_word(index, "crate") && tokens.is_word(before, "extern") {
                self.rewrite_extern(&tokens, before, place.krate);
            } else if tokens.is_word(index, "crate") && tokens.is_punct(before, '$') {
                self.replace(
                    &tokens,
                    index,
                    index,
                    &self.writer.path_of(Extern::Crate(place.krate)),
                );
            } else if tokens.is_word(index, "crate") {
                // Old compilers do not take `use super as name`.
                let to_root = place.to_root.filter(|_| tokens.is_colons(index + 1));
                self.replace(
                    &tokens,
                    index,
                    index,
                    &self.root(Place { to_root, ..place }),
                );
            } else if let Some(name) = tokens.word(index)
                && let Some(path) = self.moved(place.krate, &name)
            {
                let is_absolute = index >= 2 && tokens.starts_absolute(index - 2);
                let start = if is_absolute { index - 2 } else { index };
                // Any other path finds the crate through an import at its module's end.
                let binding = starts_import(start)
                    .then(|| own_binding(&tokens, index))
                    .flatten();
                if is_absolute || binding.is_some() {
                    self.replace(&tokens, start, index, &path);
                }
                binding
                    .into_iter()
                    .for_each(|span| self.edits.insert_after(span, format!(" as {name}")));
            }
        }
    }

    fn root(&self, place: Place) -> String {
        place.to_root.map_or_else(
            || self.writer.path_of(Extern::Crate(place.host)),
            str::to_owned,
        )
    }

    fn visit_group(
        &mut self,
        tokens: &Tokens,
        index: usize,
        place: Place,
        run: Run,
        is_import: bool,
    ) {
        let group = tokens.group(index).expect("the caller has seen it");
        let inside = Tokens::from(group.stream());
        if tokens.is_word(index.wrapping_sub(1), "pub")
            && inside.0.len() == 1
            && inside.is_word(0, "crate")
        {
            // Seen from the solution, it could hide what the solution meant.
            let root = self.root(place);
            let keyword = if tokens::is_among(&root, "crate self super") {
                ""
            } else {
                "in "
            };
            return self.replace(&inside, 0, 0, &format!("{keyword}{root}"));
        }
        // A macro may put its arguments into a module of its own.
        let (is_module, is_arguments) = (
            tokens.is_module_body(index),
            tokens.is_punct(index.wrapping_sub(1), '!')
                || tokens.is_word(index.wrapping_sub(3), "macro_rules"),
        );
        let place = Place {
            to_root: place.to_root.filter(|_| !is_module && !is_arguments),
            ..place
        };
        let inner = match run {
            Run::Items if is_module => Run::Items,
            _ if is_import => Run::Imports,
            _ => Run::Other,
        };
        self.visit(group.stream(), place, inner);
        // The tree does not have a module that is inside a function or a macro.
        if is_module && inner == Run::Other {
            let mut heads = BTreeSet::new();
            tokens::walk(group.stream(), &mut |tokens, at| {
                heads.extend(
                    tokens.word(at).filter(|_| {
                        tokens.is_colons(at + 1) && !tokens.is_colons(at.wrapping_sub(2))
                    }),
                )
            });
            let externs = &self.writer.tree.roots[&place.krate].externs;
            let is_present = |name: &String| match externs.get(name) {
                Some(Extern::Crate(id)) => self.writer.kept.crates.contains(id),
                found => found.is_some(),
            };
            let imports = heads.into_iter().filter(is_present).filter_map(|name| {
                Some(format!(
                    " use {} as {name};",
                    self.moved(place.krate, &name)?
                ))
            });
            self.edits
                .insert_before(group.span_close(), imports.collect::<String>());
        }
    }

    /// `extern crate` is at `index`.
    fn rewrite_extern(&mut self, tokens: &Tokens, index: usize, krate: CrateId) {
        let Some(name) = tokens.word(index + 2).filter(|name| name != "alloc") else {
            return;
        };
        let Some(path) = self
            .moved(krate, &name)
            .filter(|path| path.starts_with("crate"))
        else {
            return;
        };
        let alias = if tokens.is_word(index + 3, "as") {
            String::new()
        } else {
            format!(" as {name}")
        };
        self.replace(tokens, index, index + 2, &format!("use {path}{alias}"));
    }
}

/// Where the import that starts with the crate's name at `index` binds that very name:
/// `use name;` or `use name::{self}`.
fn own_binding(tokens: &Tokens, index: usize) -> Option<proc_macro2::Span> {
    let ends = |tokens: &Tokens, at: usize| {
        at == tokens.0.len() || tokens.is_punct(at, ',') || tokens.is_punct(at, ';')
    };
    if ends(tokens, index + 1) {
        return Some(tokens.0[index].span());
    }
    let leaves = Tokens::from(
        tokens
            .group_in(index + 3, Delimiter::Brace)
            .filter(|_| tokens.is_colons(index + 1))?
            .stream(),
    );
    let at = (0..leaves.0.len()).find(|&at| leaves.is_word(at, "self") && ends(&leaves, at + 1))?;
    Some(leaves.0[at].span())
}
