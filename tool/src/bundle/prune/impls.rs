//! When an impl is needed. Nothing names it, but it is of no use without its trait and its type.

use super::outline::Header;
use super::resolve::{Meaning, Resolver};
use super::tree::{Id, Kind, Path};

/// It holds if, in every inner list, some unit is kept.
pub type Condition = Vec<Vec<Id>>;

/// One condition for each impl that a unit is, holds or may expand to. A member of a trait's
/// impl goes with its declaration.
pub fn conditions(resolver: &Resolver, id: Id) -> Vec<Condition> {
    let unit = &resolver.tree[id];
    match (
        &unit.kind,
        unit.parent.map(|parent| &resolver.tree[parent].kind),
    ) {
        (Kind::Impl(header), _) => return vec![condition(resolver, id, header)],
        (Kind::Method(_), _)
        | (
            Kind::Member,
            Some(Kind::Impl(Header {
                is_inherent: false, ..
            })),
        ) => return vec![Vec::from_iter(declarations(resolver, id))],
        _ => {}
    }
    // What is about the unit's own types matters only if the unit is used.
    let is_own = |path: &Option<Path>| matches!(path.as_deref(), Some([name]) if unit.outline.types.contains(name));
    let headers = unit
        .outline
        .impls
        .iter()
        .filter(|header| !is_own(&header.of_trait) && !is_own(&header.of_type));
    // The resolver does not see the imports and aliases of a block.
    let is_local = |name: &String| {
        unit.words.has_glob
            || unit.words.imported.contains(name)
            || unit.outline.values.contains(name)
    };
    let is_resolved = |header: &Header| !header.paths.iter().any(|path| is_local(&path[0]));
    headers
        .map(|header| {
            if is_resolved(header) {
                condition(resolver, id, header)
            } else {
                vec![]
            }
        })
        .collect()
}

/// The traits' own declarations of an impl's member, if those traits are all in the tree.
fn declarations(resolver: &Resolver, member: Id) -> Option<Vec<Id>> {
    let tree = resolver.tree;
    let declared_in = |traits: Vec<Id>| {
        let members = traits
            .into_iter()
            .filter(|&id| matches!(tree[id].kind, Kind::Trait))
            .flat_map(|id| &tree[id].children);
        Some(Vec::from_iter(
            members
                .copied()
                .filter(|&id| tree[id].name == tree[member].name),
        ))
        .filter(|found| !found.is_empty())
    };
    let parent = tree[member].parent?;
    match (&tree[member].kind, &tree[parent].kind) {
        (_, Kind::Impl(header)) => {
            declared_in(certain(resolver, parent, header, &header.of_trait)?)
        }
        (Kind::Method(header), _) => {
            let owner = tree[parent].parent?;
            let calls_it = |&id: &Id| {
                tree[id]
                    .outline
                    .arguments
                    .iter()
                    .any(|word| tree.macros_named(word).contains(&owner))
            };
            let at_call = |call: Id| match header.of_trait {
                Some(_) => declared_in(certain(resolver, call, header, &header.of_trait)?),
                None => {
                    let meanings = tree[call].outline.arguments.iter().flat_map(|word| {
                        resolver.types(
                            tree.module_of(call),
                            tree[call].krate,
                            std::slice::from_ref(word),
                        )
                    });
                    declared_in(meanings.filter_map(|meaning| meaning.unit()).collect())
                }
            };
            Some(
                tree.ids()
                    .filter(calls_it)
                    .map(at_call)
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            )
            .filter(|found| !found.is_empty())
        }
        _ => None,
    }
}

/// The traits or types of the tree, of which `path` is certain to mean one.
fn certain(resolver: &Resolver, id: Id, header: &Header, path: &Option<Path>) -> Option<Vec<Id>> {
    let tree = resolver.tree;
    let meanings = resolver.types(tree.module_of(id), header.krate, path.as_ref()?);
    let is_type = |&id: &Id| matches!(tree[id].kind, Kind::Type | Kind::Trait);
    let units: Option<Vec<_>> = meanings
        .iter()
        .map(|meaning| meaning.unit().filter(is_type))
        .collect();
    units.filter(|units| !units.is_empty())
}

/// The type's arguments do not count, since `Bag::new()` can find `impl Bag<Quiet>`.
fn condition(resolver: &Resolver, id: Id, header: &Header) -> Condition {
    let (tree, unit) = (resolver.tree, &resolver.tree[id]);
    let mut condition: Condition = [&header.of_trait, &header.of_type]
        .into_iter()
        .filter_map(|path| certain(resolver, id, header, path))
        .collect();
    if condition
        .iter()
        .flatten()
        .any(|&about| tree[about].krate == unit.krate)
    {
        return condition;
    }
    // By the orphan rule, something else in the header is the crate's own.
    let arguments = unit
        .outline
        .arguments
        .iter()
        .filter(|_| header.has_variable)
        .map(|word| vec![word.clone()]);
    let paths = header.paths.iter().cloned().chain(arguments);
    let meanings: Vec<_> = paths
        .flat_map(|path| resolver.types(tree.module_of(id), header.krate, &path))
        .collect();
    let is_own_type = |&about: &Id| tree[about].krate == unit.krate && !tree.is_module(about);
    let own: Vec<_> = meanings
        .iter()
        .filter_map(Meaning::unit)
        .filter(is_own_type)
        .collect();
    if !own.is_empty() && !meanings.contains(&Meaning::Unknown) {
        condition.push(own);
    }
    condition
}
