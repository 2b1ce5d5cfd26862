//! When an impl or a macro call is needed. Nothing names it, but it is of use only while
//! all the types and traits in its header are kept.

use super::resolve::{Context, Meaning, Resolver};
use super::scan::Path;
use super::tree::{Id, Kind};
use std::collections::BTreeSet;

/// It holds if, in every inner list, some unit is kept.
pub type Condition = Vec<Vec<Id>>;

/// The conditions of a unit, of which any one keeps it.
pub fn conditions(resolver: &Resolver, id: Id) -> Vec<Condition> {
    let tree = resolver.tree;
    let unit = &tree[id];
    match &unit.kind {
        Kind::InherentImpl(paths) => vec![types_in(resolver, id, paths)],
        // Nothing is known about it, so it stays.
        Kind::Block {
            impls,
            defines: false,
        } if impls.is_empty() => vec![vec![]],
        Kind::Block { impls, .. } => {
            let condition = |header| match types_in(resolver, id, header) {
                // A macro's `impl Add for $t`: the type is among the arguments.
                types if types.is_empty() => {
                    let arguments = types_in(resolver, id, &unit.references.paths).concat();
                    Vec::from_iter((!arguments.is_empty()).then_some(arguments))
                }
                types => types,
            };
            impls.iter().map(condition).collect()
        }
        _ => vec![],
    }
}

/// For each of `paths` that leads to a type or a trait in the tree, what it may mean.
fn types_in(resolver: &Resolver, id: Id, paths: &BTreeSet<Path>) -> Condition {
    let tree = resolver.tree;
    let mut condition = vec![];
    for path in paths {
        let meanings = resolver.resolve(Context::of(tree, id), path, false);
        let units: Vec<_> = meanings.iter().map_while(Meaning::unit).collect();
        let is_type = |&unit: &Id| {
            matches!(
                tree[unit].kind,
                Kind::Type | Kind::Trait { .. } | Kind::Block { .. }
            )
        };
        match units[..] {
            [alias] if alias != id && matches!(tree[alias].kind, Kind::Alias) => {
                condition.extend(types_in(resolver, alias, &tree[alias].references.paths));
            }
            [_, ..] if units.len() == meanings.len() && units.iter().all(is_type) => {
                condition.push(units)
            }
            _ => {}
        }
    }
    condition
}
