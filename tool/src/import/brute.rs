//! The start of a brute force: a solution with all but its reading taken out.

use crate::input::{INPUT_MACROS, VALUE_MACROS};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Item, Stmt};

const HEADER: &str =
    "// The slowest solution that is plainly right: `kyopro stress` compares against it.\n\n";

type Words = BTreeSet<String>;

/// Keeps the statements that read, and the declarations that those use.
struct Pruner {
    /// The macros and functions that read.
    readers: Words,
    needed: Words,
    edits: Vec<(Range<usize>, &'static str)>,
}

fn words(code: &impl ToTokens) -> Words {
    fn gather(tokens: TokenStream, words: &mut Words) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => drop(words.insert(word.to_string())),
                TokenTree::Group(group) => gather(group.stream(), words),
                _ => {}
            }
        }
    }
    let mut words = Words::new();
    gather(code.to_token_stream(), &mut words);
    words
}

/// There is none for a solution that does not parse, or has no `input!`.
pub fn skeleton(solution: &str) -> Option<String> {
    let file: syn::File = syn::parse_str(solution).ok()?;
    let functions = || {
        file.items.iter().filter_map(|item| {
            if let Item::Fn(function) = item {
                Some(function)
            } else {
                None
            }
        })
    };
    let macros = Words::from_iter(
        INPUT_MACROS
            .into_iter()
            .chain(VALUE_MACROS)
            .map(String::from),
    );
    let mut pruner = Pruner {
        readers: macros.clone(),
        needed: Words::new(),
        edits: vec![],
    };
    while let Some(reader) = functions().find(|function| {
        !pruner.readers.contains(&function.sig.ident.to_string()) && pruner.reads(&function.block)
    }) {
        pruner.readers.insert(reader.sig.ident.to_string());
    }
    pruner.readers.get("main")?;

    for function in functions()
        .filter(|function| pruner.readers.contains(&function.sig.ident.to_string()))
        .collect::<Vec<_>>()
    {
        pruner.needed.extend(words(&function.sig));
        pruner.visit_block(&function.block);
        let calls_reader = words(&function.block)
            .iter()
            .any(|word| pruner.readers.contains(word) && !macros.contains(word));
        let ends_in_value = matches!(function.block.stmts.last(), Some(last @ Stmt::Expr(_, None)) if pruner.reads(last) && !matches!(function.sig.output, syn::ReturnType::Default));
        if (!calls_reader || !matches!(function.sig.output, syn::ReturnType::Default))
            && !ends_in_value
        {
            let end = function.block.stmts.last()?.span().byte_range().end;
            pruner.edits.push((end..end, "\n    todo!()"));
        }
    }
    let mut start = file
        .attrs
        .iter()
        .rfind(|attribute| !attribute.path().is_ident("doc"))
        .map_or(0, |attribute| attribute.span().byte_range().end);
    let first = file
        .attrs
        .iter()
        .find(|attribute| !attribute.path().is_ident("doc"))
        .map(Spanned::span)
        .or(file.items.first().map(Spanned::span))?;
    start = start.max(first.byte_range().start);
    for item in &file.items {
        let name = match item {
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Const(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            _ => None,
        };
        let end = item.span().byte_range().end;
        let is_kept = matches!(
            item,
            Item::Use(_) | Item::ExternCrate(_) | Item::Const(_) | Item::Type(_)
        ) || name.is_some_and(|name| pruner.needed.contains(&name.to_string()));
        if !is_kept {
            pruner.edits.push((start..end, ""));
        }
        start = end;
    }

    pruner
        .edits
        .sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut done) = (HEADER.to_owned(), first.byte_range().start);
    for (range, replacement) in pruner.edits {
        text.extend([&solution[done..range.start.max(done)], replacement]);
        done = done.max(range.end);
    }
    Some(text + &solution[done..start] + "\n")
}

impl Pruner {
    fn reads(&self, code: &impl ToTokens) -> bool {
        !words(code).is_disjoint(&self.readers)
    }
}

impl Visit<'_> for Pruner {
    /// From the last statement back, since a declaration is needed only by what follows it.
    fn visit_block(&mut self, block: &Block) {
        for (index, statement) in block.stmts.iter().enumerate().rev() {
            let declares_needed = matches!(statement, Stmt::Local(local) if words(&local.pat).iter().any(|word| word != "mut" && self.needed.contains(word)));
            let steers =
                matches!(statement, Stmt::Expr(syn::Expr::Continue(_), _)) && self.reads(block);
            if self.reads(statement) {
                visit::visit_stmt(self, statement);
            } else if declares_needed {
                self.needed.extend(words(statement));
            } else if !steers {
                let before = index
                    .checked_sub(1)
                    .map_or(block.brace_token.span.open(), |before| {
                        block.stmts[before].span()
                    });
                self.edits.push((
                    before.byte_range().end..statement.span().byte_range().end,
                    "",
                ));
            }
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.needed.extend(words(call));
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.needed.extend(words(path));
    }

    /// Its counter has to go on counting.
    fn visit_expr_while(&mut self, each: &syn::ExprWhile) {
        self.needed.extend(words(each));
    }
}

#[cfg(test)]
mod tests {
    use super::{HEADER, skeleton};

    #[test]
    fn only_the_imports_and_the_reading_stay() {
        for (solution, brute) in [
            (
                "//! Mine.\nuse a::b;\nuse proconio::input;\n\nfn main() {\n    input! { n: usize }\n    let m = n - 1;\n    let wrong = fast(n);\n    input! {\n        e: [(u8, u8); m],\n    }\n    println!(\"{wrong}\");\n}\n\nfn fast(n: usize) {}\n",
                "use a::b;\nuse proconio::input;\n\nfn main() {\n    input! { n: usize }\n    let m = n - 1;\n    input! {\n        e: [(u8, u8); m],\n    }\n    todo!()\n}\n",
            ),
            (
                "fn main() {\n    input! { t: u8 }\n    for _ in 0..t {\n        solve();\n    }\n}\nstruct Tree;\nfn solve() {\n    input! { q: u8 }\n    let mut tree = Tree;\n    for _ in 0..q {\n        input! { x: u8 }\n        tree.add(x);\n    }\n}",
                "fn main() {\n    input! { t: u8 }\n    for _ in 0..t {\n        solve();\n    }\n}\nfn solve() {\n    input! { q: u8 }\n    for _ in 0..q {\n        input! { x: u8 }\n    }\n    todo!()\n}\n",
            ),
        ] {
            assert_eq!(skeleton(solution).unwrap(), format!("{HEADER}{brute}"));
        }
        assert_eq!(skeleton("fn main() { stdin(); }"), None);
        assert_eq!(skeleton("fn main() { input! {"), None);
    }
}
