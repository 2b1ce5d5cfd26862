//! The label and the licence notice above an inlined crate.

use crate::bundle::read::crates::Crate;
use crate::engine::layout;
use crate::engine::text::{self, visible};
use std::collections::HashMap;

/// A longer licence, such as Apache-2.0 or CC0, is named and not quoted.
const MAX_LICENCE: usize = 4000;

const WIDTH: usize = 150;

/// Writes notices. A paragraph that an earlier crate had is referred to, not repeated.
#[derive(Default)]
pub struct Notices {
    /// Each paragraph so far, and the crate that had it.
    written: HashMap<String, String>,
}

impl Notices {
    pub fn comment(&mut self, krate: &Crate) -> String {
        let about = &krate.about;
        let mut label = format!("{} {}", about.name, about.version);
        if krate.is_own() {
            label += ", the author's own library";
        } else {
            label.extend(about.license.iter().map(|licence| format!(" ({licence})")));
            label.extend(about.repository.iter().map(|url| format!(", {url}")));
        }
        let mut paragraphs = vec![label];
        let notice = if krate.is_own() {
            String::new()
        } else {
            licence(krate)
        };
        for paragraph in notice.split("\n\n") {
            let paragraph = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
            let first = self
                .written
                .entry(paragraph.clone())
                .or_insert_with(|| about.name.clone());
            let repeated = *first != about.name && paragraph.len() > 100;
            paragraphs.push(if repeated {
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

/// The crate's short licence and its NOTICE; failing those, the comment that heads its source.
fn licence(krate: &Crate) -> String {
    let dir = krate.about.manifest_path.parent().unwrap_or(&krate.root);
    let mut files = layout::list(dir).unwrap_or_default();
    files.sort_by_key(|(name, _)| (!name.to_uppercase().contains("MIT"), name.clone()));
    let starting = |prefixes: &[&str]| {
        let named = files.iter().filter(|(name, _)| {
            prefixes
                .iter()
                .any(|prefix| name.to_uppercase().starts_with(prefix))
        });
        named
            .filter_map(|(_, path)| text::read(path).ok())
            .find(|text| text.len() <= MAX_LICENCE)
    };
    let header = || {
        let source = text::read(&krate.root).ok()?;
        let lines = source.lines().map_while(|line| {
            line.strip_prefix("//")
                .filter(|rest| !rest.starts_with(['!', '/']))
        });
        Some(lines.map(str::trim).collect::<Vec<_>>().join("\n"))
            .filter(|header| header.contains("Copyright"))
    };
    let authors = || {
        (!krate.about.authors.is_empty()).then(|| format!("By {}", krate.about.authors.join(", ")))
    };
    let terms = starting(&["LICEN", "COPYING"])
        .or_else(header)
        .or_else(authors);
    terms
        .into_iter()
        .chain(starting(&["NOTICE"]))
        .collect::<Vec<_>>()
        .join("\n\n")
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
