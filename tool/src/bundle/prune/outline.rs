//! What some code may define and implement, read from its tokens. This also serves for a
//! macro's rules, which is how a call is understood without being expanded.

use super::tree::Path;
use crate::bundle::read::crates::CrateId;
use crate::bundle::tokens::{self, Tokens, is_among};
use proc_macro2::{Delimiter, TokenStream};
use std::collections::BTreeSet;

/// The attributes that leave an item unused unless something names it.
const PASSIVE: &str = "automatically_derived cfg cold collapse_debuginfo default derive diagnostic inline \
    macro_export macro_use non_exhaustive path repr target_feature test track_caller";

#[derive(Clone, Default)]
pub struct Outline {
    /// What it defines for its module.
    pub names: BTreeSet<String>,
    /// The macro variables that give such names.
    pub variables: BTreeSet<String>,
    /// What it defines at any depth: the types and traits, and the rest.
    pub types: BTreeSet<String>,
    pub values: BTreeSet<String>,
    pub impls: Vec<Header>,
    /// The words that it hands to macros, and the names of those.
    pub arguments: BTreeSet<String>,
    /// Those of them in calls that stand where an item would.
    pub item_arguments: BTreeSet<String>,
    pub has_trait: bool,
    pub has_import: bool,
    /// An attribute, such as `#[global_allocator]`, may give it effect without a name.
    pub is_active: bool,
}

/// What stands between `impl` and the body.
#[derive(Clone)]
pub struct Header {
    /// The crate that it was written in.
    pub krate: CrateId,
    pub is_inherent: bool,
    /// These two are absent where they are not a plain path.
    pub of_trait: Option<Path>,
    pub of_type: Option<Path>,
    pub paths: Vec<Path>,
    pub has_variable: bool,
}

impl Outline {
    /// `in_module` says that what the code defines is seen by the module that it is in.
    pub fn read(&mut self, code: TokenStream, krate: CrateId, in_module: bool) {
        let (tokens, mut item_end) = (Tokens::from(code), None);
        for index in 0..tokens.0.len() {
            let in_module = in_module && item_end.is_none_or(|end| index > end);
            let before = index.wrapping_sub(1);
            if let Some(attribute) = tokens.attribute(before) {
                self.is_active |= in_module && !is_passive(&attribute);
            } else if let Some(group) = tokens.group(index) {
                if tokens.is_punct(before, '!') {
                    let words = [
                        Vec::from_iter(tokens.word(index.wrapping_sub(2))),
                        tokens::identifiers(group.stream()),
                    ]
                    .concat();
                    self.item_arguments
                        .extend(words.iter().filter(|_| in_module).cloned());
                    self.arguments.extend(words);
                }
                self.read(group.stream(), krate, in_module);
            } else if let Some(keyword) = tokens
                .word(index)
                .filter(|_| !tokens.is_punct(before, '$') && !tokens.is_punct(before, '\''))
                && self.read_item(&keyword, &tokens, index, krate, in_module)
                && in_module
            {
                item_end = Some(tokens.item_end(index));
            }
        }
    }

    /// The methods that a trait which it defines may have.
    pub fn methods(&self) -> impl Iterator<Item = &String> {
        self.values
            .iter()
            .chain(&self.arguments)
            .filter(|_| self.has_trait)
    }

    /// Returns whether the word at `index` begins an item.
    fn read_item(
        &mut self,
        keyword: &str,
        tokens: &Tokens,
        index: usize,
        krate: CrateId,
        in_module: bool,
    ) -> bool {
        let before = index.wrapping_sub(1);
        match keyword {
            // Not the `impl Trait` of a signature.
            "impl"
                if ":>&<,="
                    .chars()
                    .any(|symbol| tokens.is_punct(before, symbol))
                    && !in_module =>
            {
                return false;
            }
            "impl"
                if tokens.is_word(before, "mut")
                    || tokens.is_punct(index.wrapping_sub(2), '\'') =>
            {
                return false;
            }
            "impl" => {
                let has_body = tokens.group(tokens.item_end(index)).is_some();
                self.impls.extend(
                    Some(Header::at(tokens, index, krate))
                        .filter(|header| has_body || !header.is_inherent),
                );
            }
            "use" => self.has_import |= in_module,
            "crate" if tokens.is_word(before, "extern") => self.has_import |= in_module,
            "const"
                if tokens
                    .word(index + 1)
                    .is_some_and(|next| is_among(&next, "fn unsafe")) =>
            {
                return false;
            }
            "struct" | "enum" | "union" | "trait" | "type" | "const" | "static" | "fn" | "mod"
            | "macro_rules" => {
                let skips = tokens.is_word(index + 1, "mut")
                    || tokens.is_word(index + 1, "ref")
                    || tokens.is_punct(index + 1, '!');
                let at = index + 1 + usize::from(skips);
                let name = tokens.word(at).filter(|name| name != "_");
                let all = if is_among(keyword, "struct enum union trait") {
                    &mut self.types
                } else {
                    &mut self.values
                };
                all.extend(name.clone());
                if in_module {
                    self.has_trait |= keyword == "trait";
                    self.names.extend(name);
                    if tokens.word(at).is_none() {
                        self.variables
                            .insert(tokens.word(at + 1).unwrap_or_default());
                    }
                }
            }
            _ => return false,
        }
        true
    }
}

pub fn is_passive(attribute: &Tokens) -> bool {
    match (attribute.word(0).as_deref(), attribute.group(1)) {
        (Some("cfg_attr"), Some(parts)) => Tokens::from(parts.stream())
            .split_commas()
            .into_iter()
            .skip(1)
            .all(|part| is_passive(&part.into())),
        (Some(name), _) => is_among(name, PASSIVE) || name == "doc",
        // A macro passes on what it was given, and that is read where it is written.
        (None, _) => true,
    }
}

impl Header {
    /// The one whose `impl` is at `index`.
    pub fn at(tokens: &Tokens, index: usize, krate: CrateId) -> Self {
        let (mut start, mut end) = (index + 1, tokens.item_end(index));
        let (mut depth, mut parameters, mut keyword) = (0, vec![], None);
        for at in index + 1..end {
            let in_generics = start == index + 1 && tokens.is_punct(start, '<');
            if tokens.is_punct(at, '<') {
                depth += 1;
            } else if tokens.is_punct(at, '>') && !tokens.is_pair(at - 1, '-', '>') {
                depth -= 1;
                start = if in_generics && depth == 0 {
                    at + 1
                } else {
                    start
                };
            } else if in_generics
                && depth == 1
                && "<,*+".chars().any(|symbol| tokens.is_punct(at - 1, symbol))
            {
                parameters.extend(tokens.word(at));
            } else if depth == 0 && tokens.is_word(at, "for") {
                keyword = keyword.or(Some(at));
            } else if depth == 0 && tokens.is_word(at, "where") {
                end = at;
                break;
            }
        }
        let code: TokenStream = tokens.0[start..end].iter().cloned().collect();
        let (mut paths, mut has_variable) = (vec![], false);
        tokens::walk(code, &mut |tokens, at| {
            has_variable |= tokens.is_punct(at, '$') && !tokens.is_word(at + 1, "crate");
            if tokens.word(at).is_some()
                && !tokens.is_colons(at.wrapping_sub(2))
                && (tokens.is_word(at, "crate") || !tokens.is_punct(at.wrapping_sub(1), '$'))
            {
                paths.extend(path_at(tokens, at).filter(|path| !parameters.contains(&path[0])));
            }
        });
        let of_type = path_at(tokens, keyword.map_or(start, |keyword| keyword + 1))
            .filter(|path| !parameters.contains(&path[0]));
        Self {
            krate,
            is_inherent: keyword.is_none(),
            of_trait: keyword.and_then(|_| path_at(tokens, start)),
            of_type,
            paths,
            has_variable,
        }
    }
}

/// The path of the type or the trait that begins at `index`, behind any `&`.
pub fn path_at(tokens: &Tokens, mut index: usize) -> Option<Path> {
    while tokens.is_punct(index, '&')
        || tokens.is_punct(index, '\'')
        || tokens.is_punct(index.wrapping_sub(1), '\'')
        || tokens
            .word(index)
            .is_some_and(|word| is_among(&word, "mut dyn"))
        || (tokens.is_punct(index, '$') && tokens.is_word(index + 1, "crate"))
    {
        index += 1;
    }
    let mut path = vec![tokens.word(index).unwrap_or_default()];
    index += usize::from(!path[0].is_empty());
    while tokens.is_colons(index) && !tokens.is_punct(index + 2, '<') {
        path.push(tokens.word(index + 2)?);
        index += 3;
    }
    let is_plain = path != [""]
        && !tokens.is_punct(index, '!')
        && tokens.group_in(index, Delimiter::Parenthesis).is_none();
    is_plain.then_some(path)
}
