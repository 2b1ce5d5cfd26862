//! When an impl is needed. Nothing names it, but it is of no use without its trait and its type.

use super::header::{Header, Path};
use super::resolve::{Meaning, Resolver};
use super::tree::{Kind, UnitId};

/// It holds if, in every inner list, some unit is kept.
pub type Condition = Vec<Vec<UnitId>>;

impl Resolver<'_> {
    /// One condition for each impl that a unit is, holds or may expand to. A member of a trait's
    /// impl goes with its declaration.
    pub fn conditions(&self, id: UnitId) -> Vec<Condition> {
        let unit = &self.tree[id];
        match (&unit.kind, self.tree.impl_of(id)) {
            (Kind::Impl(header), _) => return vec![self.condition(id, header)],
            (Kind::Member, Some(header)) if !header.is_inherent => {
                return vec![Vec::from_iter(self.declarations(id, header))];
            }
            _ => {}
        }
        // What is about the unit's own types matters only if the unit is used.
        let is_own = |path: &Option<Path>| match path.as_deref() {
            Some([name]) => unit.outline.types.contains(name),
            _ => false,
        };
        // The resolver does not see the imports and aliases of a block.
        let is_local = |path: &Path| {
            unit.words.has_glob
                || unit.words.imported.contains(&path[0])
                || unit.outline.values.contains(&path[0])
        };
        let condition = |header: &Header| match header.paths.iter().any(is_local) {
            true => vec![],
            false => self.condition(id, header),
        };
        let headers = unit.outline.impls.iter();
        headers
            .filter(|header| !is_own(&header.of_trait) && !is_own(&header.of_type))
            .map(condition)
            .collect()
    }

    /// The traits' own declarations of an impl's member, if those traits are all in the tree.
    pub fn declarations(&self, member: UnitId, header: &Header) -> Option<Vec<UnitId>> {
        let tree = self.tree;
        let traits = self.certain(member, header, &header.of_trait)?;
        let declared = traits
            .into_iter()
            .flat_map(|id| tree[id].children.iter().copied());
        let found = Vec::from_iter(declared.filter(|&id| tree[id].name == tree[member].name));
        (!found.is_empty()).then_some(found)
    }

    /// The traits or types of the tree, of which `path` is certain to mean one.
    fn certain(&self, id: UnitId, header: &Header, path: &Option<Path>) -> Option<Vec<UnitId>> {
        let meanings = self.types(self.tree.module_of(id), header.krate, path.as_ref()?);
        let is_type = |&id: &UnitId| matches!(self.tree[id].kind, Kind::Type | Kind::Trait);
        let units: Vec<_> = meanings
            .iter()
            .map(|meaning| meaning.unit().filter(is_type))
            .collect::<Option<_>>()?;
        (!units.is_empty()).then_some(units)
    }

    /// The type's arguments do not count, since `Bag::new()` can find `impl Bag<Quiet>`.
    fn condition(&self, id: UnitId, header: &Header) -> Condition {
        let tree = self.tree;
        let is_own =
            |&about: &UnitId| tree[about].krate == tree[id].krate && !tree.is_module(about);
        let sides = [&header.of_trait, &header.of_type].into_iter();
        let mut condition =
            Condition::from_iter(sides.filter_map(|path| self.certain(id, header, path)));
        if condition.iter().flatten().any(is_own) {
            return condition;
        }
        // By the orphan rule, something else in the header is the crate's own.
        let mut paths = header.paths.clone();
        if header.has_variable {
            paths.extend(
                tree[id]
                    .outline
                    .arguments
                    .iter()
                    .map(|word| vec![word.clone()]),
            );
        }
        let meanings = Vec::from_iter(
            paths
                .iter()
                .flat_map(|path| self.types(tree.module_of(id), header.krate, path)),
        );
        let own = Vec::from_iter(meanings.iter().filter_map(Meaning::unit).filter(is_own));
        if !own.is_empty() && !meanings.contains(&Meaning::Unknown) {
            condition.push(own);
        }
        condition
    }
}
