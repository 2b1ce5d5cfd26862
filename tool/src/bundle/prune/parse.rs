//! Cuts the solution, and the crates that it names, into a [`Tree`].

use super::outline::{self, Header, Outline};
use super::rule::{self, Method};
use super::tree::{Extern, GLOB, Id, Kind, Path, Root, Tree, Unit, Visibility};
use super::words::{Usage, Within, Words};
use crate::bundle::edits;
use crate::bundle::read::cfg;
use crate::bundle::read::crates::{Crate, CrateId, SOLUTION, Supply};
use crate::bundle::tokens::{Tokens, name, refill};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, HashMap};
use syn::{Attribute, ImplItem, Item, TraitItem, UseTree};

impl<'a> Tree<'a> {
    /// `read` gives the text of a crate.
    pub fn new(crates: &'a [Crate], mut read: impl FnMut(CrateId) -> Result<String>) -> Self {
        let mut tree = Self {
            crates,
            units: vec![],
            roots: BTreeMap::new(),
            macros: HashMap::new(),
        };
        let mut queue = vec![SOLUTION];
        while let Some(krate) = queue.pop() {
            if tree.roots.contains_key(&krate) || crates[krate].supply != Supply::Inlined {
                continue;
            }
            let mut parser = Parser {
                tree: &mut tree,
                krate,
            };
            let module = parser.add_root();
            let parsed = read(krate).and_then(|text| parser.add_text(module, &text));
            parser.root().error = parsed.err().map(|error| format!("{error:#}"));
            let words = tree.units[module.0..]
                .iter()
                .flat_map(|unit| &unit.words.all);
            let heads = words.filter(|(usage, _)| [Usage::Head, Usage::Crate].contains(usage));
            queue.extend(heads.filter_map(|(_, word)| crates[krate].deps.get(word)));
        }
        tree.follow_macros();
        tree
    }

    pub(super) fn bind(&mut self, module: Id, name: &str, id: Id) {
        if let Kind::Module { names, .. } = &mut self[module].kind {
            names.entry(name.to_owned()).or_default().push(id);
        }
    }
}

struct Parser<'t, 'a> {
    tree: &'t mut Tree<'a>,
    krate: CrateId,
}

impl Parser<'_, '_> {
    fn root(&mut self) -> &mut Root {
        self.tree
            .roots
            .get_mut(&self.krate)
            .expect("the root comes first")
    }

    fn add_root(&mut self) -> Id {
        let module = self.add(
            Kind::Module {
                names: HashMap::new(),
                end: 0,
            },
            None,
            None,
            TokenStream::new(),
        );
        let deps = self.tree.crates[self.krate]
            .deps
            .iter()
            .map(|(name, &id)| (name.clone(), Extern::Crate(id)));
        self.tree.roots.insert(
            self.krate,
            Root {
                module,
                externs: deps.collect(),
                macro_use: vec![],
                error: None,
            },
        );
        module
    }

    fn add_text(&mut self, module: Id, text: &str) -> Result<()> {
        let file: syn::File = syn::parse2(cfg::settle(
            edits::parse(text)?,
            &self.tree.crates[self.krate],
        ))?;
        if !is_disabled(&file.attrs) {
            file.items
                .into_iter()
                .for_each(|item| self.add_item(module, item));
        }
        Ok(())
    }

    fn add_item(&mut self, module: Id, item: Item) {
        let tokens = match item {
            Item::Mod(item) => return self.add_module(module, item),
            ref item => item.to_token_stream(),
        };
        if starts_disabled(&tokens) {
            return;
        }
        let (kind, ident) = match item {
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. }) => (Kind::Type, Some(ident)),
            Item::Type(item) => (
                Kind::Alias(outline::path_at(&item.ty.to_token_stream().into(), 0)),
                Some(item.ident),
            ),
            Item::Fn(item) => (Kind::Value, Some(item.sig.ident)),
            Item::Static(item) => (Kind::Value, Some(item.ident)),
            Item::Const(item) if item.ident != "_" => (Kind::Value, Some(item.ident)),
            Item::Trait(item) => return self.add_trait(module, &item, tokens),
            Item::Impl(item) => return self.add_impl(module, &item, tokens),
            Item::ExternCrate(item) => return self.add_extern(module, &item),
            Item::Macro(item) if item.ident.is_some() => return self.add_macro(module, &item),
            Item::Use(syn::ItemUse {
                attrs,
                vis,
                leading_colon,
                tree,
                ..
            }) => {
                return self.add_imports(
                    module,
                    &quote!(#(#attrs)* #vis),
                    leading_colon.map(|_| String::new()).into_iter().collect(),
                    &tree,
                );
            }
            _ => (Kind::Call, None),
        };
        self.add(kind, ident.as_ref().map(name), Some(module), tokens);
    }

    fn add_module(&mut self, parent: Id, item: syn::ItemMod) {
        let (Some((braces, items)), false) = (item.content, is_disabled(&item.attrs)) else {
            return;
        };
        let attributes = item
            .attrs
            .iter()
            .map(|attribute| &attribute.meta)
            .filter(|meta| !meta.path().is_ident("path"));
        let (visibility, ident) = (item.vis, item.ident);
        let kind = Kind::Module {
            names: HashMap::new(),
            end: braces.span.close().byte_range().start,
        };
        let module = self.add(
            kind,
            Some(name(&ident)),
            Some(parent),
            quote!(#(#[#attributes])* #visibility mod #ident),
        );
        items
            .into_iter()
            .for_each(|item| self.add_item(module, item));
    }

    fn add_trait(&mut self, module: Id, item: &syn::ItemTrait, tokens: TokenStream) {
        let id = self.add(
            Kind::Trait,
            Some(name(&item.ident)),
            Some(module),
            without_body(tokens),
        );
        for member in &item.items {
            match member {
                TraitItem::Fn(syn::TraitItemFn {
                    sig: syn::Signature { ident, .. },
                    ..
                })
                | TraitItem::Const(syn::TraitItemConst { ident, .. }) => {
                    self.add_member(id, Kind::Member, Some(ident), member)
                }
                TraitItem::Type(item) => {
                    self.add_member(id, Kind::Fixture, Some(&item.ident), member)
                }
                _ => self.add_member(id, Kind::Fixture, None, member),
            }
        }
    }

    fn add_impl(&mut self, module: Id, item: &syn::ItemImpl, tokens: TokenStream) {
        let header = Tokens::from(without_body(tokens));
        let keyword = (0..)
            .find(|&at| header.is_word(at, "impl"))
            .expect("an impl has its keyword");
        let id = self.add(
            Kind::Impl(Header::at(&header, keyword, self.krate)),
            None,
            Some(module),
            header.0.into_iter().collect(),
        );
        for member in &item.items {
            match member {
                ImplItem::Fn(syn::ImplItemFn {
                    sig: syn::Signature { ident, .. },
                    ..
                })
                | ImplItem::Const(syn::ImplItemConst { ident, .. }) => {
                    self.add_member(id, Kind::Member, Some(ident), member)
                }
                ImplItem::Type(item) => {
                    self.add_member(id, Kind::Fixture, Some(&item.ident), member)
                }
                _ => self.add_member(id, Kind::Fixture, None, member),
            }
        }
    }

    fn add_member(
        &mut self,
        parent: Id,
        kind: Kind,
        ident: Option<&syn::Ident>,
        member: &dyn ToTokens,
    ) {
        let tokens = member.to_token_stream();
        if !starts_disabled(&tokens) {
            self.add(kind, ident.map(name), Some(parent), tokens);
        }
    }

    fn add_macro(&mut self, module: Id, item: &syn::ItemMacro) {
        let (export, attributes): (Vec<_>, Vec<_>) = item
            .attrs
            .iter()
            .partition(|attribute| attribute.path().is_ident("macro_export"));
        let (ident, exported) = (&item.ident, !export.is_empty());
        let id = self.add(
            Kind::Macro { exported },
            ident.as_ref().map(name),
            Some(module),
            quote!(#(#attributes)* macro_rules! #ident),
        );
        let name = self.tree[id].name.clone().unwrap_or_default();
        if exported {
            let root = self.root().module;
            self.tree[id].visibility = Visibility::Public;
            self.tree.bind(root, &name, id);
        }
        self.tree.macros.entry(name).or_default().push(id);
        let has_local_calls = export
            .iter()
            .any(|attribute| attribute.meta.require_list().is_ok());
        // Each rule is a group, the two tokens of `=>`, a group, and a `;` unless it is the last.
        for rule in Vec::from_iter(item.mac.tokens.clone()).chunks(5) {
            let [TokenTree::Group(matcher), _, _, TokenTree::Group(body), ..] = rule else {
                continue;
            };
            let (code, mut methods) = (
                if has_local_calls {
                    rule::qualify_calls(body.stream())
                } else {
                    body.stream()
                },
                vec![],
            );
            let code = rule::take_methods(code, self.krate, None, &mut methods);
            let body = refill(body, code.clone());
            let rule = self.add(
                Kind::Rule(rule::literals(matcher.stream())),
                None,
                Some(id),
                quote!(#matcher => #body),
            );
            self.tree[rule].words = Words::of(code, Within::Block);
            for Method { name, header, code } in methods {
                self.add(Kind::Method(header), Some(name), Some(rule), code);
            }
        }
    }

    fn add_extern(&mut self, module: Id, item: &syn::ItemExternCrate) {
        let (target, alias) = (
            name(&item.ident),
            name(item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias)),
        );
        // `alloc` cannot be named without this declaration, and `std` has all that it has.
        let (found, path) = match self.tree.crates[self.krate].deps.get(&target) {
            Some(&id) => (Extern::Crate(id), vec![String::new(), target]),
            None if target == "self" => (Extern::Crate(self.krate), vec!["crate".into()]),
            None => (Extern::Std, vec![String::new(), "std".into()]),
        };
        let (macro_use, attributes): (Vec<_>, Vec<_>) = item
            .attrs
            .iter()
            .partition(|attribute| attribute.path().is_ident("macro_use"));
        if module == self.root().module && !["std", "core", "_"].contains(&alias.as_str()) {
            self.root().externs.insert(alias.clone(), found);
        }
        self.root()
            .macro_use
            .extend(macro_use.first().map(|_| found));
        let visibility = &item.vis;
        self.add_import(
            module,
            &quote!(#(#attributes)* #visibility),
            path,
            Some(alias),
        );
    }

    fn add_imports(&mut self, module: Id, prefix: &TokenStream, mut path: Path, tree: &UseTree) {
        let (ident, alias) = match tree {
            UseTree::Path(step) => {
                return self.add_imports(
                    module,
                    prefix,
                    [path, vec![name(&step.ident)]].concat(),
                    &step.tree,
                );
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_imports(module, prefix, path.clone(), tree));
            }
            UseTree::Glob(_) => return self.add_import(module, prefix, path, None),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(name(&leaf.rename))),
        };
        if ident != "self" || path.is_empty() {
            path.push(name(ident));
        }
        let alias = alias.or(path.last().cloned());
        // An import cannot mean itself, so `use name;` means the crate.
        if path == alias.as_slice() && self.root().externs.contains_key(&path[0]) {
            path.insert(0, String::new());
        }
        self.add_import(module, prefix, path, alias);
    }

    fn add_import(&mut self, module: Id, prefix: &TokenStream, path: Path, name: Option<String>) {
        let head = match &path[..] {
            [root, head, ..] if root.is_empty() => Some((Usage::Crate, head.clone())),
            _ => path.first().map(|head| (Usage::Head, head.clone())),
        };
        let is_std = head
            .as_ref()
            .is_some_and(|(_, head)| ["std", "core"].contains(&head.as_str()));
        let items: Vec<_> = path
            .iter()
            .filter(|_| !is_std)
            .map(|segment| (Usage::Item, segment.clone()))
            .collect();
        let id = self.add(
            Kind::Import(path),
            name.clone(),
            Some(module),
            prefix.clone(),
        );
        self.tree[id]
            .words
            .all
            .extend(items.into_iter().chain(head));
        if name.is_none() {
            self.tree.bind(module, GLOB, id);
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        name: Option<String>,
        parent: Option<Id>,
        tokens: TokenStream,
    ) -> Id {
        let (id, code) = (Id(self.tree.units.len()), Tokens::from(tokens.clone()));
        let start = (0..)
            .step_by(2)
            .find(|&at| code.attribute(at).is_none())
            .unwrap_or(0);
        let visibility = match code.group(start + 1) {
            _ if !code.is_word(start, "pub") => Visibility::Private,
            Some(_) => Visibility::Restricted,
            None => Visibility::Public,
        };
        let mut outline = Outline::default();
        match kind {
            Kind::Call | Kind::Value | Kind::Member | Kind::Fixture => {
                outline.read(tokens.clone(), self.krate, matches!(kind, Kind::Call))
            }
            _ => {}
        }
        outline.is_active |= !(0..start)
            .step_by(2)
            .filter_map(|at| code.attribute(at))
            .all(|attribute| outline::is_passive(&attribute));
        let words = match kind {
            Kind::Rule(_) => Words::default(),

            Kind::Call if (0..code.0.len()).any(|at| code.is_invocation(at)) => {
                Words::of(tokens.clone(), Within::ItemMacro)
            }
            _ => Words::of(tokens.clone(), Within::Item),
        };
        if let Some(parent) = parent {
            self.tree[parent].children.push(id);
            name.iter()
                .for_each(|name| self.tree.bind(parent, name, id));
        }
        self.tree.units.push(Unit {
            kind,
            name,
            krate: self.krate,
            parent,
            children: vec![],
            visibility,
            tokens,
            words,
            outline,
        });
        id
    }
}

fn is_disabled(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| cfg::disables(&attribute.meta.to_token_stream()))
}

fn starts_disabled(item: &TokenStream) -> bool {
    let tokens = Tokens::from(item.clone());
    let mut attributes = (0..).step_by(2).map_while(|at| tokens.attribute(at));
    attributes.any(|attribute| cfg::disables(&attribute.0.into_iter().collect()))
}

fn without_body(item: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(item);
    tokens.pop();
    tokens.into_iter().collect()
}
