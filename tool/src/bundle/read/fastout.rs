//! Writes out `#[fastout]` by hand, for a judge that cannot run proconio's procedural macros.

use crate::bundle::crates::{Crate, Crates, Supply};
use crate::bundle::edits::{self, Edits};
use anyhow::{Result, ensure};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{AttrStyle, Attribute, Block, UseTree};

/// The buffer is flushed when the function returns, and hygiene hides it from the user's code.
const BUFFERED: &str = "
    // What proconio's fastout does: print into a buffer.
    #[allow(unused_mut, unused_variables)]
    let mut __stdout = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused_macros)]
    macro_rules! print { ($($t:tt)*) => {{ use ::std::io::Write as _; ::std::write!(__stdout, $($t)*).unwrap(); }} }
    #[allow(unused_macros)]
    macro_rules! println { ($($t:tt)*) => {{ use ::std::io::Write as _; ::std::writeln!(__stdout, $($t)*).unwrap(); }} }
";

const DERIVE_READABLE: &str = "derive_readable";

#[derive(Debug)]
struct Expander<'a> {
    text: &'a str,
    edits: Edits,
    /// The names under which `fastout` is known.
    names: Vec<String>,
    has_derive_readable: bool,
}

/// Rewrites each `#[fastout]` function, and removes the imports of the procedural macros,
/// unless the judge has them.
pub fn expand(text: String, crates: &Crates) -> Result<String> {
    let is_judges = |krate: &Crate| krate.name == "proconio" && krate.supply == Supply::Judge;
    // A judge offers them only by way of proconio.
    let is_offered = crates.0.iter().any(is_judges) && !text.contains("proconio_derive");
    let is_used = text.contains("fastout") || text.contains(DERIVE_READABLE);
    if is_offered || !is_used {
        return Ok(text);
    }
    let file = edits::parse(&text)?;
    let mut expander = Expander {
        text: &text,
        edits: Edits::default(),
        names: vec!["fastout".into()],
        has_derive_readable: false,
    };
    // Twice, because an alias may be declared below its use. Equal edits count once.
    expander.visit_file(&file);
    expander.visit_file(&file);
    ensure!(
        !expander.has_derive_readable,
        "#[{DERIVE_READABLE}] is a procedural macro, which a judge has only as `proconio::{DERIVE_READABLE}` if at all; read the fields as a tuple, or implement Readable"
    );
    Ok(expander.edits.apply(&text))
}

impl Expander<'_> {
    fn rewrite(&mut self, attributes: &[Attribute], body: &Block) {
        for attribute in attributes {
            let last = attribute.path().segments.last();
            if last.is_some_and(|last| self.names.iter().any(|name| last.ident == name)) {
                self.remove(attribute);
                let inner = attributes
                    .iter()
                    .rfind(|other| matches!(other.style, AttrStyle::Inner(_)));
                self.edits.insert_after(
                    inner.map_or(body.brace_token.span.open(), Spanned::span),
                    BUFFERED,
                );
            }
        }
    }

    /// Whether `tree` imports only procedural macros. If it imports more, they are cut out.
    fn prune(&mut self, tree: &UseTree) -> bool {
        match tree {
            UseTree::Path(path) => self.prune(&path.tree),
            UseTree::Name(leaf) => leaf.ident == "fastout" || leaf.ident == DERIVE_READABLE,
            UseTree::Rename(leaf) if leaf.ident == "fastout" => {
                self.names.push(leaf.rename.to_string());
                true
            }
            UseTree::Group(group) => {
                for pair in group.items.pairs() {
                    if self.prune(pair.value()) {
                        self.remove(&pair);
                    }
                }
                false
            }
            UseTree::Rename(_) | UseTree::Glob(_) => false,
        }
    }

    /// Removes some syntax and the white space after it.
    fn remove(&mut self, syntax: &impl Spanned) {
        let range = syntax.span().byte_range();
        self.edits.replace(
            range.start..self.text.len() - self.text[range.end..].trim_start().len(),
            "",
        );
    }
}

impl Visit<'_> for Expander<'_> {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if self.prune(&item.tree) {
            self.remove(item);
        }
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.rewrite(&item.attrs, &item.block);
        visit::visit_item_fn(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.rewrite(&item.attrs, &item.block);
        visit::visit_impl_item_fn(self, item);
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        self.has_derive_readable |= attribute
            .path()
            .segments
            .last()
            .is_some_and(|last| last.ident == DERIVE_READABLE);
    }
}
