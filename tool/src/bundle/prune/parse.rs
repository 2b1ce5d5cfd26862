//! Cuts the solution, and the crates that it names, into a [`Tree`].

use super::header::{self, Header, Path};
use super::outline::{self, Outline};
use super::rule;
use super::tree::{Extern, GLOB, Kind, Life, Root, Tree, Unit, UnitId, Visibility};
use super::words::Usage;
use crate::bundle::crates::{CrateId, Crates, SOLUTION, Supply};
use crate::bundle::read::cfg;
use crate::bundle::tokens::{Tokens, name};
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, HashMap};
use syn::{Attribute, Ident, ImplItem, Item, TraitItem, UseTree};

/// Adds the units of one crate.
#[derive(Debug)]
struct Parser<'t, 'a> {
    tree: &'t mut Tree<'a>,
    krate: CrateId,
}

impl<'a> Tree<'a> {
    /// `read` gives the settled code of a crate.
    pub fn new(crates: &'a Crates, mut read: impl FnMut(CrateId) -> Result<TokenStream>) -> Self {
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
            let parsed = read(krate).and_then(|code| parser.add_file(module, code));
            parser.root().error = parsed.err().map(|error| format!("{error:#}"));
            for Unit { words, .. } in &tree.units[module.0..] {
                let heads = words
                    .used_as(Usage::Head)
                    .chain(words.used_as(Usage::Crate));
                queue.extend(heads.filter_map(|word| crates[krate].deps.get(word)));
            }
        }
        tree.alias_macros();
        tree.ids().for_each(|id| tree.expand_forwarding(id));
        tree.ids().for_each(|id| tree.outline_calls(id));
        tree
    }

    /// Real imports can go one by one, and a call only as a whole.
    fn expand_forwarding(&mut self, call: UnitId) {
        let Some(imports) = self.forwarded(call) else {
            return;
        };
        let module = self.module_of(call);
        let unit = &mut self[call];
        unit.tokens = TokenStream::new();
        unit.words = Default::default();
        unit.outline = Outline::default();
        let mut parser = Parser {
            krate: unit.krate,
            tree: self,
        };
        imports
            .into_iter()
            .for_each(|import| parser.add_item(module, import));
    }
}

impl Parser<'_, '_> {
    fn root(&mut self) -> &mut Root {
        self.tree
            .roots
            .get_mut(&self.krate)
            .expect("the root comes first")
    }

    fn add_root(&mut self) -> UnitId {
        let module = self.add(
            Kind::Module {
                names: HashMap::new(),
                end: 0,
            },
            None,
            None,
            TokenStream::new(),
        );
        let deps = self.tree.crates[self.krate].deps.iter();
        let externs = deps
            .map(|(name, &id)| (name.clone(), Extern::Crate(id)))
            .collect();
        self.tree.roots.insert(
            self.krate,
            Root {
                module,
                externs,
                macro_use: vec![],
                error: None,
            },
        );
        module
    }

    fn add_file(&mut self, module: UnitId, code: TokenStream) -> Result<()> {
        let file: syn::File = syn::parse2(code)?;
        if !is_disabled(&file.attrs) {
            file.items
                .into_iter()
                .for_each(|item| self.add_item(module, item));
        }
        Ok(())
    }

    fn add_item(&mut self, module: UnitId, item: Item) {
        if let Item::Mod(item) = item {
            return self.add_module(module, item);
        }
        let tokens = item.to_token_stream();
        if starts_disabled(&tokens) {
            return;
        }
        let (kind, ident) = match item {
            Item::Struct(item) => (Kind::Type, Some(item.ident)),
            Item::Enum(item) => (Kind::Type, Some(item.ident)),
            Item::Union(item) => (Kind::Type, Some(item.ident)),
            Item::Type(item) => {
                let path = header::path_at(Tokens::from(item.ty.to_token_stream()).first());
                (Kind::Alias(path), Some(item.ident))
            }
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
                let start = Path::from_iter(leading_colon.map(|_| String::new()));
                return self.add_imports(module, &quote!(#(#attrs)* #vis), start, &tree);
            }
            _ => (Kind::Call, None),
        };
        self.add(kind, ident.as_ref().map(name), Some(module), tokens);
    }

    fn add_module(&mut self, parent: UnitId, item: syn::ItemMod) {
        let syn::ItemMod {
            attrs,
            vis,
            ident,
            content,
            ..
        } = item;
        let Some((braces, items)) = content.filter(|_| !is_disabled(&attrs)) else {
            return;
        };
        let metas = attrs
            .iter()
            .map(|attribute| &attribute.meta)
            .filter(|meta| !meta.path().is_ident("path"));
        let kind = Kind::Module {
            names: HashMap::new(),
            end: braces.span.close().byte_range().start,
        };
        let module = self.add(
            kind,
            Some(name(&ident)),
            Some(parent),
            quote!(#(#[#metas])* #vis mod #ident),
        );
        items
            .into_iter()
            .for_each(|item| self.add_item(module, item));
    }

    fn add_trait(&mut self, module: UnitId, item: &syn::ItemTrait, tokens: TokenStream) {
        let id = self.add(
            Kind::Trait,
            Some(name(&item.ident)),
            Some(module),
            without_body(tokens),
        );
        for member in &item.items {
            let (kind, ident) = match member {
                TraitItem::Fn(member) => (Kind::Member, Some(&member.sig.ident)),
                TraitItem::Const(member) => (Kind::Member, Some(&member.ident)),
                _ => (Kind::OtherMember, None),
            };
            self.add_member(id, kind, ident, member.to_token_stream());
        }
    }

    fn add_impl(&mut self, module: UnitId, item: &syn::ItemImpl, tokens: TokenStream) {
        let head = Tokens::from(without_body(tokens));
        let header = Header::at(head.first().seek(|at| at.is_word("impl")), self.krate);
        let id = self.add(Kind::Impl(header), None, Some(module), head.stream());
        for member in &item.items {
            let (kind, ident) = match member {
                ImplItem::Fn(member) => (Kind::Member, Some(&member.sig.ident)),
                ImplItem::Const(member) => (Kind::Member, Some(&member.ident)),
                _ => (Kind::OtherMember, None),
            };
            self.add_member(id, kind, ident, member.to_token_stream());
        }
    }

    fn add_member(
        &mut self,
        parent: UnitId,
        kind: Kind,
        ident: Option<&Ident>,
        tokens: TokenStream,
    ) {
        if !starts_disabled(&tokens) {
            self.add(kind, ident.map(name), Some(parent), tokens);
        }
    }

    fn add_macro(&mut self, module: UnitId, item: &syn::ItemMacro) {
        let (export, attributes) = take_attribute(&item.attrs, "macro_export");
        let ident = &item.ident;
        let own_name = ident.as_ref().map(name).unwrap_or_default();
        let kind = Kind::Macro {
            is_exported: export.is_some(),
        };
        let id = self.add(
            kind,
            Some(own_name.clone()),
            Some(module),
            quote!(#attributes macro_rules! #ident),
        );
        if export.is_some() {
            let root = self.root().module;
            self.tree[id].visibility = Visibility::Public;
            self.tree.bind(root, &own_name, id);
        }
        self.tree.macros.entry(own_name).or_default().push(id);

        let has_local_calls = export.is_some_and(|export| export.meta.require_list().is_ok());
        let rules = Tokens::from(item.mac.tokens.clone());
        for matcher in rules.cursors().filter(|&at| (at + 1).is_operator("=>")) {
            let head = matcher.code_until(matcher + 3);
            let body = (matcher + 3).map_inside(|code| {
                if has_local_calls {
                    rule::qualify_calls(code)
                } else {
                    code
                }
            });
            self.add(
                Kind::Rule(rule::literals(&matcher.inside())),
                None,
                Some(id),
                quote!(#head #body),
            );
        }
    }

    fn add_extern(&mut self, module: UnitId, item: &syn::ItemExternCrate) {
        let target = name(&item.ident);
        let alias = item
            .rename
            .as_ref()
            .map_or(target.clone(), |(_, alias)| name(alias));
        let (found, path) = match self.tree.crates[self.krate].deps.get(&target) {
            Some(&id) => (Extern::Crate(id), vec![String::new(), target]),
            None if target == "self" => (Extern::Crate(self.krate), vec!["crate".into()]),
            // `alloc` cannot be named without this declaration, and `std` has all that it has.
            None => (Extern::Std, vec![String::new(), "std".into()]),
        };
        let (macro_use, attributes) = take_attribute(&item.attrs, "macro_use");
        let root = self.root();
        if module == root.module && !["std", "core", "_"].contains(&alias.as_str()) {
            root.externs.insert(alias.clone(), found);
        }
        root.macro_use.extend(macro_use.map(|_| found));
        let visibility = &item.vis;
        self.add_import(module, &quote!(#attributes #visibility), path, Some(alias));
    }

    fn add_imports(
        &mut self,
        module: UnitId,
        prefix: &TokenStream,
        mut path: Path,
        tree: &UseTree,
    ) {
        let (ident, alias) = match tree {
            UseTree::Path(step) => {
                path.push(name(&step.ident));
                return self.add_imports(module, prefix, path, &step.tree);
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

    fn add_import(
        &mut self,
        module: UnitId,
        prefix: &TokenStream,
        path: Path,
        name: Option<String>,
    ) {
        let mut words = match &path[..] {
            [root, head, ..] if root.is_empty() => vec![(Usage::Crate, head.clone())],
            _ => Vec::from_iter(path.first().map(|head| (Usage::Head, head.clone()))),
        };
        if !words
            .iter()
            .any(|(_, head)| head == "std" || head == "core")
        {
            words.extend(path.iter().map(|segment| (Usage::Item, segment.clone())));
        }
        let is_glob = name.is_none();
        let id = self.add(Kind::Import(path), name, Some(module), prefix.clone());
        self.tree[id].words.all.extend(words);
        if is_glob {
            self.tree.bind(module, GLOB, id);
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        name: Option<String>,
        parent: Option<UnitId>,
        tokens: TokenStream,
    ) -> UnitId {
        let id = UnitId(self.tree.units.len());
        let code = Tokens::from(tokens.clone());
        let start = code.first().past_attributes();
        let visibility = match (start + 1).group() {
            _ if !start.is_word("pub") => Visibility::Private,
            Some(_) => Visibility::Restricted,
            None => Visibility::Public,
        };
        let mut outline = Outline::default();
        if matches!(
            kind,
            Kind::Call | Kind::Value | Kind::Member | Kind::OtherMember
        ) {
            outline.read(&code, self.krate, matches!(kind, Kind::Call));
        }
        outline.is_active |= !code
            .first()
            .attributes()
            .all(|attribute| outline::is_passive(&attribute));
        if let Some(parent) = parent {
            self.tree[parent].children.push(id);
            name.iter()
                .for_each(|name| self.tree.bind(parent, name, id));
        }
        self.tree.units.push(Unit {
            words: kind.words(tokens.clone()),
            kind,
            name,
            krate: self.krate,
            parent,
            children: vec![],
            visibility,
            tokens,
            outline,
            life: Life::Unknown,
            is_followed: false,
        });
        id
    }
}

/// The attribute of this name, and the code of the others.
fn take_attribute<'a>(
    attributes: &'a [Attribute],
    name: &str,
) -> (Option<&'a Attribute>, TokenStream) {
    let is_it = |attribute: &&Attribute| attribute.path().is_ident(name);
    let others = attributes.iter().filter(|attribute| !is_it(attribute));
    (attributes.iter().find(is_it), quote!(#(#others)*))
}

fn is_disabled(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| cfg::disables(&attribute.meta.to_token_stream().into()))
}

fn starts_disabled(item: &TokenStream) -> bool {
    Tokens::from(item.clone())
        .first()
        .attributes()
        .any(|attribute| cfg::disables(&attribute))
}

fn without_body(item: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(item);
    tokens.pop();
    tokens.into_iter().collect()
}
