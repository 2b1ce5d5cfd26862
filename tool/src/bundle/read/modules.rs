//! Puts the files of a crate's modules in their places, so that the crate is one text.
//!
//! The file of a module that `cfg` turns off is left out, since a submission is public.

use super::cfg;
use crate::bundle::edits::{self, Edits};
use crate::bundle::job::Conditions;
use crate::bundle::tokens::{self, Cursor, Tokens};
use crate::engine::text::shown;
use anyhow::{Context, Result, ensure};
use proc_macro2::TokenStream;
use std::path::{Path, PathBuf};

/// What stands for a module's file that turns itself off.
const DISABLED_FILE: &str = "#![cfg(any())]\n";

/// Where the files of a module's submodules are.
#[derive(Debug)]
struct Place {
    /// For `mod name;`.
    modules: PathBuf,
    /// For `#[path = "…"]`.
    paths: PathBuf,
}

struct Loader<'a> {
    root: &'a Path,
    conditions: Conditions<'a>,
    read: &'a mut dyn FnMut(&Path) -> Result<String>,
}

/// The text of the crate at `root`. `read` gives that of a file.
pub fn load(
    root: &Path,
    conditions: Conditions,
    mut read: impl FnMut(&Path) -> Result<String>,
) -> Result<String> {
    let mut loader = Loader {
        root,
        conditions,
        read: &mut read,
    };
    loader.load(root, &Place::at(root.with_file_name("")))
}

impl Place {
    fn at(dir: PathBuf) -> Self {
        Self {
            modules: dir.clone(),
            paths: dir,
        }
    }
}

impl std::fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Loader")
            .field("root", &self.root)
            .finish_non_exhaustive()
    }
}

impl Loader<'_> {
    fn load(&mut self, file: &Path, place: &Place) -> Result<String> {
        let text = (self.read)(file)?;
        // Most files need not be read as tokens.
        if !text.contains("mod ") && !text.contains("#![cfg") {
            return Ok(text);
        }
        let tokens = Tokens::from(edits::parse::<TokenStream>(&text).with_context(|| shown(file))?);
        let inner_attributes = tokens
            .cursors()
            .step_by(3)
            .take_while(|&at| (at + 1).is_punct("!"));
        let mut settled =
            inner_attributes.flat_map(|at| self.conditions.settle_attribute((at + 2).inside()));
        if settled.any(|attribute| cfg::disables(&attribute)) {
            return Ok(DISABLED_FILE.into());
        }
        let mut edits = Edits::default();
        self.inline(&tokens, file, place, &mut edits)?;
        Ok(edits.apply(&text))
    }

    fn inline(
        &mut self,
        tokens: &Tokens,
        file: &Path,
        place: &Place,
        edits: &mut Edits,
    ) -> Result<()> {
        for at in tokens.cursors() {
            if (at - 2).is_word("mod") && (at.is_braces() || at.is_punct(";")) {
                self.inline_module(at, file, place, edits)?;
            } else if at.group().is_some() {
                self.inline(&at.inside(), file, place, edits)?;
            }
        }
        Ok(())
    }

    /// `end` is the module's braces or its `;`.
    fn inline_module(
        &mut self,
        end: Cursor,
        file: &Path,
        place: &Place,
        edits: &mut Edits,
    ) -> Result<()> {
        let name = (end - 1).word().unwrap_or_default();
        let attributes = self.conditions.settle_all(item_start(end - 2));
        if attributes.iter().any(cfg::disables) {
            // The solution's own file stays as the user sees it.
            if end.is_braces() && file != self.root {
                edits.replace(end.bytes(), "{}");
            }
            return Ok(());
        }
        let given = given_path(&attributes, &name)?.map(|given| place.paths.join(given));
        let dir = place.modules.join(name);
        if end.is_braces() {
            return self.inline(&end.inside(), file, &Place::at(given.unwrap_or(dir)), edits);
        }
        let beside = dir.with_extension("rs");
        let (own_file, own_place) = if given.is_none() && beside.is_file() {
            (
                beside,
                Place {
                    modules: dir,
                    paths: place.modules.clone(),
                },
            )
        } else {
            let own_file = given.unwrap_or(dir.join("mod.rs"));
            (own_file.clone(), Place::at(own_file.with_file_name("")))
        };
        // The crate compiles, so a module with no file is for another machine.
        if own_file.is_file() {
            edits.replace(
                end.bytes(),
                format!(" {{\n{}}}", self.load(&own_file, &own_place)?),
            );
            // A path may tell of the user's folders.
            for at in item_start(end - 2).until(end) {
                if at
                    .attribute()
                    .is_some_and(|attribute| attribute.first().is_word("path"))
                {
                    edits.replace(at.bytes().start..(at + 1).bytes().end, "");
                }
            }
        }
        Ok(())
    }
}

/// The first attribute of the item with this keyword.
fn item_start(keyword: Cursor) -> Cursor {
    let visibility = [keyword - 1, keyword - 2]
        .into_iter()
        .find(|at| at.is_word("pub"));
    let mut start = visibility.unwrap_or(keyword);
    while (start - 2).attribute().is_some() {
        start = start - 2;
    }
    start
}

/// The value of a module's `#[path]`.
fn given_path(attributes: &[Tokens], module: &str) -> Result<Option<String>> {
    let is_open_path = |attribute: &Tokens| {
        cfg::is_open(attribute) && tokens::any(attribute.stream(), |at| at.is_word("path"))
    };
    ensure!(
        !attributes.iter().any(is_open_path),
        "the `cfg_attr` of `mod {module}` chooses another file on the judge than here; declare the module twice, each with its `cfg` and its `path`"
    );
    let path = attributes
        .iter()
        .find(|attribute| attribute.first().is_word("path"));
    Ok(path.and_then(|path| (path.first() + 2).string()))
}
