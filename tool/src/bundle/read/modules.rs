//! Puts the files of a crate's modules in their places, so that the crate is one text.

use crate::bundle::edits::{self, Edits};
use crate::bundle::tokens::Tokens;
use crate::engine::text::shown;
use anyhow::{Context, Result};
use proc_macro2::{Delimiter, TokenStream};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Gives the text of a file.
pub type Reader<'a> = dyn FnMut(&Path) -> Result<String> + 'a;

/// Where the files of a module's submodules are.
struct Place {
    /// For `mod name;`.
    modules: PathBuf,
    /// For `#[path = "…"]`.
    paths: PathBuf,
}

/// The text of the crate whose root is `file`.
pub fn load(file: &Path, read: &mut Reader) -> Result<String> {
    load_file(file, &Place::at(file.with_file_name("")), read)
}

impl Place {
    fn at(dir: PathBuf) -> Self {
        Self {
            modules: dir.clone(),
            paths: dir,
        }
    }
}

fn load_file(file: &Path, place: &Place, read: &mut Reader) -> Result<String> {
    let (text, mut edits) = (read(file)?, Edits::default());
    let declares_module = |rest: &str| {
        rest.trim_start()
            .trim_start_matches(|c: char| c.is_alphanumeric() || "_#".contains(c))
            .trim_start()
            .starts_with(';')
    };
    // Most files have none, and need not be read as tokens.
    if text.split("mod").skip(1).any(declares_module) {
        inline(
            edits::parse(&text).with_context(|| shown(file))?,
            place,
            read,
            &mut edits,
        )?;
    }
    Ok(edits.apply(&text))
}

fn inline(code: TokenStream, place: &Place, read: &mut Reader, edits: &mut Edits) -> Result<()> {
    let (tokens, mut path) = (Tokens::from(code), None);
    for index in 0..tokens.0.len() {
        path = path_attribute(&tokens, index).or(path);
        let name = tokens
            .word(index.wrapping_sub(1))
            .filter(|_| tokens.is_word(index.wrapping_sub(2), "mod"));
        let Some(name) = name else {
            if let Some(group) = tokens.group(index) {
                inline(group.stream(), place, read, edits)?;
            }
            continue;
        };
        let (given, attribute) = path.take().unzip();
        let (given, dir) = (
            given.map(|given| place.paths.join(given)),
            place.modules.join(name),
        );
        if let Some(body) = tokens.group_in(index, Delimiter::Brace) {
            inline(body.stream(), &Place::at(given.unwrap_or(dir)), read, edits)?;
            continue;
        }
        let (file, inner) = match given {
            None if dir.with_extension("rs").is_file() => (
                dir.with_extension("rs"),
                Place {
                    modules: dir,
                    paths: place.modules.clone(),
                },
            ),
            given => {
                let file = given.unwrap_or(dir.join("mod.rs"));
                (file.clone(), Place::at(file.with_file_name("")))
            }
        };
        // The crate compiles, so a module with no file is one that `cfg` leaves out.
        if file.is_file() && tokens.is_punct(index, ';') {
            edits.replace(
                tokens.0[index].span().byte_range(),
                format!(" {{\n{}}}", load_file(&file, &inner, read)?),
            );
            edits.replace(attribute.unwrap_or_default(), "");
        }
    }
    Ok(())
}

/// The value of the `#[path]` at `index`, and where that attribute is in the text.
fn path_attribute(tokens: &Tokens, index: usize) -> Option<(String, Range<usize>)> {
    let attribute = tokens
        .attribute(index)
        .filter(|attribute| attribute.is_word(0, "path"))?;
    let value: syn::LitStr = syn::parse2(attribute.0.get(2)?.clone().into()).ok()?;
    let [first, last] = [index, index + 1].map(|at| tokens.0[at].span().byte_range());
    Some((value.value(), first.start..last.end))
}
