//! What rustc's `dead_code` lint has proved about a bundle.

use super::tree::{Id, Kind, Tree};
use super::words::Usage;
use std::collections::HashSet;

#[derive(Default)]
pub struct Dead<'t> {
    /// No code that can run refers to these.
    units: HashSet<Id>,
    /// These hold something of that kind.
    holders: HashSet<Id>,
    /// The names of the dead types and traits, and of the dead parts of traits.
    types: HashSet<&'t str>,
    members: HashSet<&'t str>,
}

impl<'t> Dead<'t> {
    /// The lint has pointed at `name`, which follows `before` in the text of a unit.
    pub fn add(&mut self, tree: &'t Tree, id: Id, before: &str, name: &str) {
        let unit = &tree[id];
        let Some(name) = unit
            .name
            .as_deref()
            .filter(|own| *own == name.trim_start_matches("r#") && !before.contains('{'))
        else {
            self.holders.insert(id);
            return;
        };
        self.units.insert(id);
        match (&unit.kind, unit.parent.map(|parent| &tree[parent].kind)) {
            (Kind::Type | Kind::Alias(_) | Kind::Trait, _) => self.types.insert(name),
            (_, Some(Kind::Trait)) => self.members.insert(name),
            _ => false,
        };
    }

    pub fn has(&self, tree: &Tree, id: Id) -> bool {
        tree.lineage(id).any(|id| self.units.contains(&id))
    }

    /// Whether the lint took all of a unit for live, and so all that the unit refers to.
    /// It says nothing of impls, of names that begin with `_`, or of what `cfg` leaves out.
    pub fn vouches_for(&self, tree: &Tree, id: Id) -> bool {
        let is_about_dead = |id: Id| {
            matches!(tree[id].kind, Kind::Impl(_))
                && tree[id].words.all.iter().any(|(usage, word)| {
                    *usage == Usage::Item && self.types.contains(word.as_str())
                })
        };
        let is_doubtful = |id: Id| {
            let (unit, is_module) = (&tree[id], tree.is_module(id));
            self.units.contains(&id)
                || unit.words.has_cfg
                || unit.outline.is_active
                || is_about_dead(id)
                || (!is_module && unit.name.as_ref().is_some_and(|name| name.starts_with('_')))
        };
        let is_plain = match (&tree[id].kind, &tree[id].name) {
            (Kind::Call, _) | (Kind::Fixture, None) => false,
            (Kind::Member | Kind::Fixture, Some(name)) => !self.members.contains(name.as_str()),
            _ => true,
        };
        is_plain && !self.holders.contains(&id) && !tree.lineage(id).any(is_doubtful)
    }
}
