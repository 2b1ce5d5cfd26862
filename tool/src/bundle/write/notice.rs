//! The label and the licence notice above an inlined crate.
//!
//! A submission is public, and a crate that is not published may be private. So of such a crate
//! nothing is told but its name and what its licence asks for.

use crate::bundle::crates::{About, Crate, Origin};
use crate::engine::layout;
use crate::engine::text::{self, visible};
use std::collections::HashMap;
use std::path::Path;

/// A longer licence, such as Apache-2.0 or CC0, is named and not quoted.
const MAX_LICENCE: usize = 4000;
/// A longer paragraph is referred to, where it comes again.
const MAX_REPEATED: usize = 100;
const WIDTH: usize = 150;

/// For each paragraph so far, the first crate that had it.
#[derive(Debug, Default)]
pub struct Notices(HashMap<String, String>);

impl Notices {
    pub fn comment(&mut self, krate: &Crate) -> String {
        let package = &krate.package;
        let mut paragraphs = vec![label(package)];
        for paragraph in licence(krate).iter().flat_map(|text| text.split("\n\n")) {
            let paragraph = Vec::from_iter(paragraph.split_whitespace()).join(" ");
            let first = self
                .0
                .entry(paragraph.clone())
                .or_insert_with(|| package.name.clone());
            let is_repeated = *first != package.name && paragraph.len() > MAX_REPEATED;
            paragraphs.push(if is_repeated {
                format!("[Terms as for {first}, above.]")
            } else {
                paragraph
            });
        }
        paragraphs.dedup();
        paragraphs
            .iter()
            .map(|paragraph| wrap(&visible(paragraph)))
            .collect()
    }
}

fn label(package: &About) -> String {
    let mut label = format!("{} {}", package.name, package.version);
    if package.origin != Origin::Path {
        label.extend(
            package
                .license
                .iter()
                .map(|licence| format!(" ({licence})")),
        );
    }
    if package.origin == Origin::Registry {
        label.extend(package.repository.iter().map(|url| format!(", {url}")));
    }
    label
}

/// The crate's short licence or else its copyright line, and its NOTICE.
fn licence(krate: &Crate) -> Vec<String> {
    let package = &krate.package;
    // Cargo leaves this file at the top of what it has downloaded, where a repository's licence is.
    let top = package
        .dir
        .ancestors()
        .find(|dir| dir.join(".cargo-ok").exists());
    let Some(top) = top.or(krate.is_published().then_some(&package.dir)) else {
        return vec![];
    };
    let file = |prefixes: &[&str]| {
        short_file(&package.dir, prefixes).or_else(|| short_file(top, prefixes))
    };
    let terms = file(&["LICEN", "COPYING"])
        .or_else(|| copyright_header(&krate.root))
        .or_else(|| credit(package));
    terms.into_iter().chain(file(&["NOTICE"])).collect()
}

/// Where there is a choice, it is the MIT licence.
fn short_file(dir: &Path, prefixes: &[&str]) -> Option<String> {
    let mut files = layout::list(dir).ok()?;
    files.retain(|(name, _)| {
        prefixes
            .iter()
            .any(|prefix| name.to_uppercase().starts_with(prefix))
    });
    files.sort_by_key(|(name, _)| (!name.to_uppercase().contains("MIT"), name.clone()));
    files
        .iter()
        .filter_map(|(_, path)| text::read(path).ok())
        .find(|text| text.len() <= MAX_LICENCE)
}

fn copyright_header(source: &Path) -> Option<String> {
    let source = text::read(source).ok()?;
    let comments = source.lines().map_while(|line| line.strip_prefix("//"));
    let header = Vec::from_iter(
        comments
            .take_while(|rest| !rest.starts_with(['!', '/']))
            .map(str::trim),
    );
    Some(header.join("\n")).filter(|header| header.contains("Copyright"))
}

/// The names of the authors of a licensed crate, without their addresses.
fn credit(package: &About) -> Option<String> {
    let words = |author: &String| {
        Vec::from_iter(author.split(' ').filter(|word| !word.contains(['@', '<']))).join(" ")
    };
    let names = Vec::from_iter(
        package
            .authors
            .iter()
            .map(words)
            .filter(|name| !name.is_empty()),
    );
    (package.license.is_some() && !names.is_empty()).then(|| format!("By {}", names.join(", ")))
}

fn wrap(paragraph: &str) -> String {
    let mut lines: Vec<String> = vec![];
    for word in paragraph.split_whitespace() {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < WIDTH)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("// {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
