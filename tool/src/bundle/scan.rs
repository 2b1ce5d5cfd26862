//! What a piece of code refers to. Without types, a method is known only by its name.

use super::tokens::{self, Tokens};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;
use syn::{ItemUse, UseTree};

/// A path such as `crate::a::B`. An absolute one starts with an empty segment.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct References {
    pub paths: BTreeSet<Path>,
    pub macros: BTreeSet<Path>,
    pub methods: BTreeSet<String>,
    /// The `use` declarations within its blocks.
    pub imports: Vec<Import>,
    /// It calls a method whose name is a macro's argument.
    pub indirect: bool,
}

/// One leaf of a `use` declaration.
#[derive(Clone)]
pub struct Import {
    pub path: Path,
    /// The name that it binds, which may be `_`. A glob has none.
    pub name: Option<String>,
}

pub fn scan(stream: TokenStream) -> References {
    let mut references = References::default();
    references.visit(stream, false);
    references
}

pub fn imports(item: &ItemUse) -> Vec<Import> {
    let mut leaves = vec![];
    flatten(
        &item.tree,
        item.leading_colon
            .map(|_| String::new())
            .into_iter()
            .collect(),
        &mut leaves,
    );
    leaves
}

fn flatten(tree: &UseTree, mut path: Path, leaves: &mut Vec<Import>) {
    let (ident, alias) = match tree {
        UseTree::Path(step) => {
            path.push(tokens::name(&step.ident));
            return flatten(&step.tree, path, leaves);
        }
        UseTree::Group(group) => {
            return group
                .items
                .iter()
                .for_each(|tree| flatten(tree, path.clone(), leaves));
        }
        UseTree::Glob(_) => return leaves.push(Import { path, name: None }),
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(tokens::name(&leaf.rename))),
    };
    if ident != "self" || path.is_empty() {
        path.push(tokens::name(ident));
    }
    leaves.push(Import {
        name: alias.or(path.last().cloned()),
        path,
    });
}

impl References {
    fn visit(&mut self, stream: TokenStream, nested: bool) {
        let tokens = Tokens::from(stream);
        let mut index = 0;
        while let Some(token) = tokens.0.get(index) {
            index = match token {
                TokenTree::Ident(ident) => {
                    self.visit_word(&tokens, index, tokens::name(ident), nested)
                }
                TokenTree::Group(group) => {
                    self.visit(group.stream(), true);
                    index + 1
                }
                // A format string may capture a constant.
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let fields = text
                        .split('{')
                        .skip(1)
                        .filter_map(|rest| rest.split_once('}'));
                    let words = fields.flat_map(|(field, _)| {
                        field.split(|c: char| !c.is_alphanumeric() && c != '_')
                    });
                    self.paths.extend(
                        words
                            .filter(|word| !word.is_empty())
                            .map(|word| vec![word.to_owned()]),
                    );
                    index + 1
                }
                TokenTree::Punct(_) => index + 1,
            };
        }
    }

    /// Takes in what starts with the word at `index`, and returns the index after it.
    fn visit_word(&mut self, tokens: &Tokens, index: usize, word: String, nested: bool) -> usize {
        let back = |steps| index.wrapping_sub(steps);
        let is_call = tokens.group_in(index + 1, Delimiter::Parenthesis).is_some()
            || tokens.is_colons(index + 1);
        let is_dot =
            |at: usize| tokens.is_punct(at, '.') && !tokens.is_pair(at.wrapping_sub(1), '.', '.');
        let is_binding = tokens.is_punct(index + 1, ':')
            && !tokens.is_colons(index + 1)
            && word.starts_with(char::is_lowercase);
        if tokens.is_punct(back(1), '$') && word != "crate" {
            self.indirect |= (is_dot(back(2)) && is_call) || tokens.is_colons(back(3));
        } else if is_dot(back(1)) {
            self.methods.extend(is_call.then_some(word));
        } else if tokens.is_word(back(1), "fn") {
            // An impl that overrides a method needs the trait to have it.
            self.methods.extend(nested.then_some(word));
        } else if let Some((item, end)) = (word == "use").then(|| use_at(tokens, index)).flatten() {
            self.imports.extend(imports(&item));
            return end;
        } else if !is_binding
            && !tokens.is_punct(back(1), '\'')
            && !tokens.starts_absolute(index + 1)
        {
            return self.visit_path(tokens, index, word);
        }
        index + 1
    }

    fn visit_path(&mut self, tokens: &Tokens, start: usize, word: String) -> usize {
        // `<T>::name` is taken for an absolute path too. It leads nowhere, and so names a method.
        let absolute = tokens.is_colons(start.wrapping_sub(2));
        let mut path: Path = absolute
            .then(String::new)
            .into_iter()
            .chain([word])
            .collect();
        let mut end = start + 1;
        while let Some(segment) = tokens.word(end + 2).filter(|_| tokens.is_colons(end)) {
            path.push(segment);
            end += 3;
        }
        if tokens.is_invocation(end) {
            self.macros.insert(path)
        } else {
            self.paths.insert(path)
        };
        end
    }
}

/// The `use` declaration at `index`, and the index after it.
fn use_at(tokens: &Tokens, index: usize) -> Option<(ItemUse, usize)> {
    let end = (index..tokens.0.len()).find(|&at| tokens.is_punct(at, ';'))? + 1;
    let is_dollar_crate = |at: usize| tokens.is_punct(at, '$') && tokens.is_word(at + 1, "crate");
    let declaration = (index..end)
        .filter(|&at| !is_dollar_crate(at))
        .map(|at| tokens.0[at].clone());
    Some((syn::parse2(declaration.collect()).ok()?, end))
}
