//! Reads the solution, and the crates that it names, into a [`Tree`].

use super::crates::{Crate, CrateId, SOLUTION, Supply};
use super::outline::Outline;
use super::scan::{self, Import};
use super::source::{self, Place};
use super::tokens::name;
use super::tree::{Id, Kind, Root, Tree, Unit};
use super::{cfg, fastout, rules};
use anyhow::{Context, Result, anyhow};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::{ImplItem, Item, TraitItem, Visibility};

/// `solution` is the solution's text, with its modules already inside it.
pub fn load<'a>(crates: &'a [Crate], solution: &str) -> Tree<'a> {
    let mut tree = Tree {
        crates,
        units: vec![],
        roots: BTreeMap::new(),
    };
    let mut queue = vec![SOLUTION];
    while let Some(id) = queue.pop() {
        if tree.roots.contains_key(&id) || crates[id].supply != Supply::Inlined {
            continue;
        }
        let first = tree.units.len();
        let mut loader = Loader {
            tree: &mut tree,
            krate: id,
        };
        let module = loader.add_module(None, &crates[id].name, true, TokenStream::new());
        let root = Root {
            module,
            externs: BTreeMap::new(),
            macro_use: vec![],
            error: None,
        };
        loader.tree.roots.insert(id, root);
        let text = if id == SOLUTION {
            Ok(solution.to_owned())
        } else {
            loader.read(&crates[id].root)
        };
        let loaded =
            text.and_then(|text| loader.add_file(module, &text, &Place::of_root(&crates[id].root)));
        loader.root().error = loaded.err().map(|error| format!("{error:#}"));
        loader.outline_macro_calls(first);

        let words: BTreeSet<_> = tree.units[first..].iter().flat_map(words).collect();
        queue.extend(
            crates[id]
                .deps
                .iter()
                .filter(|(name, _)| words.contains(name))
                .map(|(_, &dep)| dep),
        );
    }
    tree
}

/// The segments of every path in a unit.
fn words(unit: &Unit) -> impl Iterator<Item = &String> {
    let import = if let Kind::Import { import, .. } = &unit.kind {
        Some(&import.path)
    } else {
        None
    };
    unit.references
        .paths
        .iter()
        .chain(&unit.references.macros)
        .chain(import)
        .flatten()
}

struct Loader<'t, 'a> {
    tree: &'t mut Tree<'a>,
    krate: CrateId,
}

impl Loader<'_, '_> {
    fn root(&mut self) -> &mut Root {
        self.tree
            .roots
            .get_mut(&self.krate)
            .expect("the root comes first")
    }

    fn read(&self, path: &std::path::Path) -> Result<String> {
        let text = crate::engine::text::read(path)?;
        if self.tree.crates[self.krate].deps.contains_key("proconio") {
            fastout::expand(text, self.tree.crates)
        } else {
            Ok(text)
        }
    }

    fn add_file(&mut self, module: Id, text: &str, place: &Place) -> Result<()> {
        let tokens = text.parse().map_err(|error| anyhow!("{error}"))?;
        let tokens = cfg::settle(tokens, &self.tree.crates[self.krate]);
        if cfg::is_file_disabled(&tokens) {
            return Ok(());
        }
        let file: syn::File = syn::parse2(tokens)?;
        file.items
            .into_iter()
            .try_for_each(|item| self.add_item(module, item, place))
    }

    fn add_item(&mut self, module: Id, item: Item, place: &Place) -> Result<()> {
        let tokens = item.to_token_stream();
        if cfg::is_disabled(&tokens) {
            return Ok(());
        }
        let (kind, ident, visibility) = match item {
            Item::Mod(item) => return self.add_submodule(module, item, place),
            Item::Struct(item) => (Kind::Type, item.ident, item.vis),
            Item::Enum(item) => (Kind::Type, item.ident, item.vis),
            Item::Union(item) => (Kind::Type, item.ident, item.vis),
            Item::Type(item) => (Kind::Alias, item.ident, item.vis),
            Item::Fn(item) => (Kind::Value, item.sig.ident, item.vis),
            Item::Static(item) => (Kind::Value, item.ident, item.vis),
            Item::Const(item) if item.ident != "_" => (Kind::Value, item.ident, item.vis),
            item => {
                self.add_compound(module, item, tokens);
                return Ok(());
            }
        };
        let id = self.add(kind, module, is_public(&visibility), tokens);
        self.bind(module, &name(&ident), id);
        Ok(())
    }

    /// Adds an item that is not simply one unit under one name.
    fn add_compound(&mut self, module: Id, item: Item, tokens: TokenStream) {
        match item {
            Item::Use(item) => {
                let (attributes, visibility) = (&item.attrs, &item.vis);
                for import in scan::imports(&item) {
                    self.add_import(
                        module,
                        import,
                        Some((quote!(#(#attributes)* #visibility), is_public(visibility))),
                    );
                }
            }
            Item::ExternCrate(item) => self.add_extern(module, &item),
            Item::Trait(item) => self.add_trait(module, &item, tokens),
            Item::Impl(item) => self.add_impl(module, &item, tokens),
            Item::Macro(syn::ItemMacro {
                ident: Some(ident),
                attrs,
                ..
            }) => {
                let exported = attrs
                    .iter()
                    .any(|attribute| attribute.path().is_ident("macro_export"));
                let id = self.add(
                    Kind::Macro {
                        name: name(&ident),
                        exported,
                    },
                    module,
                    exported,
                    tokens,
                );
                let home = if exported { self.root().module } else { module };
                self.bind(home, &name(&ident), id);
            }
            // What it holds is filled in once the crate's macros are all known.
            _ => drop(self.add(
                Kind::Block {
                    impls: vec![],
                    defines: false,
                },
                module,
                true,
                tokens,
            )),
        }
    }

    fn add_module(
        &mut self,
        parent: Option<Id>,
        name: &str,
        public: bool,
        header: TokenStream,
    ) -> Id {
        let kind = Kind::Module {
            name: name.to_owned(),
            names: BTreeMap::new(),
            globs: vec![],
        };
        self.push(kind, parent, public, header)
    }

    fn add_submodule(&mut self, parent: Id, item: syn::ItemMod, place: &Place) -> Result<()> {
        let (ident, visibility) = (&item.ident, &item.vis);
        let outer = |attribute: &&syn::Attribute| matches!(attribute.style, syn::AttrStyle::Outer);
        let attributes = item
            .attrs
            .iter()
            .filter(outer)
            .filter(|attribute| !source::is_path(attribute));
        let header = quote!(#(#attributes)* #visibility mod #ident);
        let module = self.add_module(Some(parent), &name(ident), is_public(visibility), header);
        self.tree.units[parent.0].children.push(module);
        self.bind(parent, &name(ident), module);
        let (file, place) = place.enter(&item);
        match (file, item.content) {
            (Some(file), _) => self
                .add_file(module, &self.read(&file)?, &place)
                .with_context(|| crate::engine::text::shown(&file)),
            (None, content) => content
                .into_iter()
                .flat_map(|(_, items)| items)
                .try_for_each(|item| self.add_item(module, item, &place)),
        }
    }

    fn add_trait(&mut self, module: Id, item: &syn::ItemTrait, tokens: TokenStream) {
        let method = |member: &TraitItem| match member {
            TraitItem::Fn(member) => Some(name(&member.sig.ident)),
            TraitItem::Const(member) => Some(name(&member.ident)),
            _ => None,
        };
        let kind = Kind::Trait {
            name: name(&item.ident),
            methods: item.items.iter().filter_map(method).collect(),
        };
        let id = self.add_header(kind, module, is_public(&item.vis), tokens);
        self.bind(module, &name(&item.ident), id);
        for member in &item.items {
            let optional = matches!(member, TraitItem::Fn(member) if member.default.is_some());
            self.add_member(
                id,
                Kind::Member {
                    name: method(member),
                    optional,
                },
                member.to_token_stream(),
            );
        }
    }

    fn add_impl(&mut self, module: Id, item: &syn::ItemImpl, tokens: TokenStream) {
        let kind = match item.trait_ {
            Some(_) => Kind::Block {
                impls: vec![],
                defines: false,
            },
            None => Kind::InherentImpl(Outline::of(tokens.clone()).impls.remove(0)),
        };
        let id = self.add_header(kind, module, false, tokens);
        for member in &item.items {
            let name = match member {
                ImplItem::Fn(member) => Some(name(&member.sig.ident)),
                ImplItem::Const(member) => Some(name(&member.ident)),
                _ => None,
            };
            let kind = Kind::Member {
                optional: item.trait_.is_none() && name.is_some(),
                name,
            };
            self.add_member(id, kind, member.to_token_stream());
        }
    }

    fn add_member(&mut self, parent: Id, kind: Kind, tokens: TokenStream) {
        if !cfg::is_disabled(&tokens) {
            self.add(kind, parent, false, tokens);
        }
    }

    fn add_extern(&mut self, module: Id, item: &syn::ItemExternCrate) {
        let alias = name(item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias));
        // `alloc` cannot be named without this declaration, and `std` has all that it has.
        let target = if item.ident == "alloc" {
            "std".into()
        } else {
            name(&item.ident)
        };
        if module == self.root().module {
            self.root().externs.insert(alias.clone(), target.clone());
        }
        if item
            .attrs
            .iter()
            .any(|attribute| attribute.path().is_ident("macro_use"))
        {
            self.root().macro_use.push(target.clone());
        }
        let path = if target == "self" {
            vec!["crate".into()]
        } else {
            vec![String::new(), target]
        };
        self.add_import(
            module,
            Import {
                path,
                name: Some(alias),
            },
            Some((item.vis.to_token_stream(), is_public(&item.vis))),
        );
    }

    /// `declared` holds the attributes and visibility of an import at module level.
    fn add_import(
        &mut self,
        module: Id,
        mut import: Import,
        declared: Option<(TokenStream, bool)>,
    ) -> Id {
        let head = import.path.first().map_or("", String::as_str);
        if self.tree.crates[self.krate].edition == "2015"
            && !["", "self", "super", "crate", "std", "core"].contains(&head)
        {
            import.path.insert(0, "crate".into());
        }
        let inner = declared.is_none();
        let (tokens, public) = declared.unwrap_or_default();
        let id = self.push(
            Kind::Import {
                import: import.clone(),
                inner,
            },
            Some(module),
            public,
            tokens,
        );
        self.tree.units[module.0].children.push(id);
        match (&import.name, &mut self.tree.units[module.0].kind) {
            (None, Kind::Module { globs, .. }) => globs.push(id),
            // A trait is looked for under its own name, even where it is imported under another.
            (name, _) => {
                let original = import
                    .path
                    .last()
                    .filter(|last| last.starts_with(char::is_uppercase));
                BTreeSet::from_iter(name.iter().chain(original))
                    .into_iter()
                    .for_each(|name| self.bind(module, name, id));
            }
        }
        id
    }

    fn add(&mut self, kind: Kind, parent: Id, public: bool, tokens: TokenStream) -> Id {
        let mut references = scan::scan(tokens.clone());
        let id = self.push(kind, Some(parent), public, tokens);
        self.tree.units[parent.0].children.push(id);
        let module = self.tree.module_of(parent);
        let inner_imports = references
            .imports
            .drain(..)
            .map(|import| self.add_import(module, import, None))
            .collect();
        (
            self.tree.units[id.0].references,
            self.tree.units[id.0].inner_imports,
        ) = (references, inner_imports);
        id
    }

    /// Adds a trait or an impl less its braces, for its members to be added as its children.
    fn add_header(&mut self, kind: Kind, parent: Id, public: bool, item: TokenStream) -> Id {
        let mut header = Vec::from_iter(item);
        header.pop();
        let id = self.add(kind, parent, public, header.into_iter().collect());
        self.tree.units[id.0].braced = true;
        id
    }

    fn push(&mut self, kind: Kind, parent: Option<Id>, public: bool, tokens: TokenStream) -> Id {
        let (references, children, inner_imports) = Default::default();
        self.tree.units.push(Unit {
            kind,
            krate: self.krate,
            parent,
            public,
            tokens,
            braced: false,
            references,
            children,
            inner_imports,
        });
        Id(self.tree.units.len() - 1)
    }

    fn bind(&mut self, module: Id, name: &str, id: Id) {
        if let Kind::Module { names, .. } = &mut self.tree.units[module.0].kind {
            names.entry(name.to_owned()).or_default().push(id);
        }
    }

    /// Works out what each block from `first` on defines and implements.
    fn outline_macro_calls(&mut self, first: usize) {
        for id in self.tree.ids().skip(first) {
            let Kind::Block { .. } = self.tree[id].kind else {
                continue;
            };
            let module = self.tree.module_of(id);
            let mut outline = Outline::of(self.tree[id].tokens.clone());
            let mut seen = BTreeSet::new();
            while let Some(call) = outline.calls.pop() {
                for definition in self
                    .tree
                    .macros_named(module, &call)
                    .into_iter()
                    .filter(|&id| seen.insert(id))
                {
                    rules::bodies(&self.tree[definition].tokens)
                        .for_each(|body| outline.add_items(body));
                }
            }
            let arguments = self.tree[id]
                .references
                .paths
                .iter()
                .filter(|path| path.len() == 1)
                .flatten();
            let is_defined = |word: &&String| match word.starts_with(char::is_uppercase) {
                true => outline.defines_upper,
                false => outline.defines_lower,
            };
            let mut names: BTreeSet<_> = arguments
                .filter(is_defined)
                .chain(&outline.names)
                .cloned()
                .collect();
            names.remove("_");
            self.tree.units[id.0].kind = Kind::Block {
                impls: outline.impls,
                defines: !names.is_empty(),
            };
            names.iter().for_each(|name| self.bind(module, name, id));
        }
    }
}

fn is_public(visibility: &Visibility) -> bool {
    !matches!(visibility, Visibility::Inherited)
}
