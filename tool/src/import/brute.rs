//! The start of a brute force: the solution's items, and the `input!` calls that lead its reading.

use crate::input::INPUT_MACROS;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use std::path::Path;
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemFn, ItemMod, Stmt};

const HEADER: &str = "// The slowest solution that is plainly right: `kyopro stress` compares against it.\n#![allow(unused)]\n";

/// The solution that a skeleton is made from.
#[derive(Debug)]
pub struct Original<'a> {
    pub text: &'a str,
    /// Its folder: as this process sees it, and as the skeleton's own folder does.
    pub dir: &'a Path,
    pub way_to_dir: &'a Path,
    /// A solution that the user has not begun has no algorithm to leave out.
    pub is_unedited: bool,
}

impl Original<'_> {
    /// There is none for a solution that does not parse, or has no `input!`.
    pub fn skeleton(&self) -> Option<String> {
        let file: syn::File = syn::parse_str(self.text).ok()?;
        let readers = HashSet::from_iter(file.items.iter().filter_map(|item| match item {
            Item::Fn(function) if function.block.stmts.iter().any(is_input) => {
                Some(function.sig.ident.to_string())
            }
            _ => None,
        }));
        words(&file)
            .iter()
            .find(|word| INPUT_MACROS.contains(&word.as_str()))?;

        let mut skeleton = HEADER.to_owned();
        for attribute in file
            .attrs
            .iter()
            .filter(|attribute| !attribute.path().is_ident("doc"))
        {
            skeleton += &format!("{}\n", self.code(attribute));
        }
        let mut follows_import = false;
        for item in &file.items {
            let code = match item {
                Item::Fn(ItemFn { attrs, .. }) | Item::Mod(ItemMod { attrs, .. })
                    if attrs.iter().any(is_for_tests) =>
                {
                    continue;
                }
                Item::Fn(function) => self.function(function, &readers),
                Item::Mod(module) if module.content.is_none() => self.module(module),
                _ => self.code(item).to_owned(),
            };
            let is_import = matches!(item, Item::Use(_));
            let gap = if is_import && follows_import {
                ""
            } else {
                "\n"
            };
            skeleton += &format!("{gap}{code}\n");
            follows_import = is_import;
        }
        Some(skeleton)
    }

    fn code(&self, syntax: &impl Spanned) -> &str {
        &self.text[syntax.span().byte_range()]
    }

    /// One that reads keeps only its reading, unless it goes on to call another that does.
    fn function(&self, function: &ItemFn, readers: &HashSet<String>) -> String {
        let statements = &function.block.stmts;
        if self.is_unedited
            || !readers.contains(&function.sig.ident.to_string())
            || !words(&function.block).is_disjoint(readers)
        {
            return self.code(function).to_owned();
        }
        let is_declaration = |statement: &&Stmt| {
            matches!(statement, Stmt::Local(_) | Stmt::Item(_)) || is_input(statement)
        };
        let leading = statements.iter().take_while(is_declaration).count();
        // From the last statement back, since a variable is needed only by what follows it.
        let mut needed = HashSet::new();
        let mut kept = vec![];
        for (place, statement) in statements.iter().enumerate().rev() {
            let is_kept = match statement {
                Stmt::Item(_) => true,
                _ if place >= leading => false,
                Stmt::Local(local) => words(&local.pat)
                    .iter()
                    .any(|word| word != "mut" && needed.contains(word)),
                _ => true,
            };
            if is_kept {
                needed.extend(words(statement));
                kept.insert(0, format!("    {}\n", self.code(statement)));
            }
        }
        let start = function.span().byte_range().start;
        let head = &self.text[start..function.block.span().byte_range().start];
        format!("{head}{{\n{}    todo!()\n}}", kept.concat())
    }

    /// A declaration that finds the same file from the skeleton's folder.
    fn module(&self, module: &ItemMod) -> String {
        let is_path = |attribute: &&Attribute| attribute.path().is_ident("path");
        let given = module.attrs.iter().find(is_path).and_then(|attribute| {
            let value = &attribute.meta.require_name_value().ok()?.value;
            Some(
                syn::parse2::<syn::LitStr>(value.to_token_stream())
                    .ok()?
                    .value(),
            )
        });
        let name = &module.ident;
        let beside = Some(format!("{name}.rs")).filter(|file| self.dir.join(file).is_file());
        let file = given.or(beside).unwrap_or(format!("{name}/mod.rs"));
        let path = self
            .way_to_dir
            .join(file)
            .to_string_lossy()
            .replace('\\', "/");
        let others = module.attrs.iter().filter(|attribute| !is_path(attribute));
        let others =
            String::from_iter(others.map(|attribute| format!("{}\n", self.code(attribute))));
        format!("{others}#[path = {path:?}]\nmod {name};")
    }
}

fn is_input(statement: &Stmt) -> bool {
    let name = match statement {
        Stmt::Macro(call) => call.mac.path.segments.last(),
        _ => None,
    };
    name.is_some_and(|name| INPUT_MACROS.iter().any(|input| name.ident == input))
}

fn is_for_tests(attribute: &Attribute) -> bool {
    ["test", "cfg (test)"].contains(&attribute.meta.to_token_stream().to_string().as_str())
}

fn words(code: &impl ToTokens) -> HashSet<String> {
    let mut words = HashSet::new();
    let mut waiting: Vec<TokenStream> = vec![code.to_token_stream()];
    while let Some(tokens) = waiting.pop() {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => words.extend([word.to_string()]),
                TokenTree::Group(group) => waiting.push(group.stream()),
                _ => {}
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::{HEADER, Original};

    fn skeleton(text: &str) -> Option<String> {
        let original = Original {
            text,
            dir: "nowhere".as_ref(),
            way_to_dir: "../bin".as_ref(),
            is_unedited: false,
        };
        Some(
            original
                .skeleton()?
                .strip_prefix(HEADER)?
                .trim_start()
                .to_owned(),
        )
    }

    #[test]
    fn the_items_and_the_leading_reading_stay() {
        for (solution, brute) in [
            (
                "//! Mine.\nuse a::b;\nuse proconio::input;\nfn main() {\n    input! { n: usize }\n    let m = n - 1;\n    let mut wrong = vec![];\n    input! { e: [u8; m] }\n    wrong.push(1);\n    input! { late: u8 }\n}\n#[test] fn t() {}\nfn fast() {}",
                "use a::b;\nuse proconio::input;\n\nfn main() {\n    input! { n: usize }\n    let m = n - 1;\n    input! { e: [u8; m] }\n    todo!()\n}\n\nfn fast() {}\n",
            ),
            (
                "fn main() { input! { t: u8 } for _ in 0..t { solve(); } }\nfn solve() -> u8 { input! { p: P } struct P; f(p) }",
                "fn main() { input! { t: u8 } for _ in 0..t { solve(); } }\n\nfn solve() -> u8 {\n    input! { p: P }\n    struct P;\n    todo!()\n}\n",
            ),
            (
                "#[macro_use] mod io;\nfn main() { input! {} }",
                "#[macro_use]\n#[path = \"../bin/io/mod.rs\"]\nmod io;\n\nfn main() {\n    input! {}\n    todo!()\n}\n",
            ),
        ] {
            assert_eq!(skeleton(solution).unwrap(), brute);
        }
        assert_eq!(skeleton("fn main() { stdin(); }"), None);
        assert_eq!(skeleton("fn main() { input! {"), None);
    }
}
