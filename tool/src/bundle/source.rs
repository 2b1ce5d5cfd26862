//! Source files as text: where modules are, and edits that leave the rest as it was.

use crate::engine::text;
use anyhow::{Context, Result};
use proc_macro2::Span;
use std::ops::Range;
use std::path::{Path, PathBuf};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Item, ItemMod, Lit};

/// Where the files of a module's submodules are.
pub struct Place {
    /// For `mod name;`.
    modules: PathBuf,
    /// For `#[path = "…"]`.
    paths: PathBuf,
}

/// Replacements in a text, by byte range.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Place {
    pub fn of_root(file: &Path) -> Self {
        let dir = file.parent().unwrap_or(file);
        Self {
            modules: dir.to_owned(),
            paths: dir.to_owned(),
        }
    }

    /// The file of a submodule, unless it is inline, and the place of its own submodules.
    pub fn enter(&self, module: &ItemMod) -> (Option<PathBuf>, Self) {
        let path = module
            .attrs
            .iter()
            .filter(|attribute| is_path(attribute))
            .find_map(
                |attribute| match &attribute.meta.require_name_value().ok()?.value {
                    Expr::Lit(ExprLit {
                        lit: Lit::Str(path),
                        ..
                    }) => Some(self.paths.join(path.value())),
                    _ => None,
                },
            );
        let dir = self.modules.join(super::tokens::name(&module.ident));
        match (module.content.is_some(), path) {
            (true, path) => {
                let dir = path.unwrap_or(dir);
                (
                    None,
                    Self {
                        modules: dir.clone(),
                        paths: dir,
                    },
                )
            }
            (false, None) if dir.with_extension("rs").is_file() => (
                Some(dir.with_extension("rs")),
                Self {
                    modules: dir,
                    paths: self.modules.clone(),
                },
            ),
            (false, path) => {
                let file = path.unwrap_or(dir.join("mod.rs"));
                (Some(file.clone()), Self::of_root(&file))
            }
        }
    }
}

pub fn is_path(attribute: &Attribute) -> bool {
    attribute.path().is_ident("path")
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert_after(&mut self, span: Span, text: impl Into<String>) {
        let end = span.byte_range().end;
        self.replace(end..end, text);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of edits that overlap, the first in the text wins.
    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        self.0.dedup();
        let (mut edited, mut done) = (String::new(), 0);
        for (range, replacement) in self.0 {
            if range.start >= done {
                edited.extend([&text[done..range.start], &replacement]);
                done = range.end;
            }
        }
        edited + &text[done..]
    }
}

/// Parses a file so that each span's `byte_range` indexes `text`.
pub fn parse(text: &str) -> Result<syn::File> {
    syn::parse_str(text).map_err(|error| {
        anyhow::anyhow!("cannot parse line {}: {error}", error.span().start().line)
    })
}

/// The text of a file, with the files of its modules put in their places.
pub fn with_modules(file: &Path, place: &Place) -> Result<String> {
    let text = text::read(file)?;
    let mut edits = Edits::default();
    inline_modules(
        &parse(&text).with_context(|| text::shown(file))?.items,
        place,
        &mut edits,
    )?;
    Ok(edits.apply(&text))
}

fn inline_modules(items: &[Item], place: &Place, edits: &mut Edits) -> Result<()> {
    for item in items {
        let Item::Mod(module) = item else { continue };
        match (place.enter(module), &module.content) {
            ((_, place), Some((_, items))) => inline_modules(items, &place, edits)?,
            // The solution compiles, so a module with no file is one that `cfg` leaves out.
            ((Some(file), place), None) if file.is_file() => {
                edits.replace(
                    module.semi.span().byte_range(),
                    format!(" {{\n{}}}", with_modules(&file, &place)?),
                );
                let paths = module.attrs.iter().filter(|attribute| is_path(attribute));
                paths.for_each(|attribute| edits.replace(attribute.span().byte_range(), ""));
            }
            _ => {}
        }
    }
    Ok(())
}
