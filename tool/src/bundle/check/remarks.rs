//! What may go wrong on the judge although the bundle works here.

use crate::bundle::crates::{CrateId, Origin, SOLUTION, Supply};
use crate::bundle::job::Job;
use crate::bundle::judges::Edition;
use crate::bundle::prune::tree::{Kind, Tree, Unit};
use crate::bundle::prune::{Kept, Usage};
use crate::bundle::read::{DEBUG_PRINT, Doubt, Sources};
use std::collections::BTreeSet;

/// Names each crate in use, or below one of the judge's, that the judge has at another version.
pub fn versions(Job { crates, judge, .. }: &Job, kept: &Kept) -> Vec<String> {
    let affected = |&id: &CrateId| match crates[id].supply {
        Supply::Judge => crates.with_dependencies(id),
        _ => [id].into(),
    };
    let remark = |id: CrateId| {
        let krate = &crates[id];
        let name = &krate.package.name;
        let theirs = judge
            .other_version(name, &krate.package.version)
            .filter(|_| krate.is_published())?;
        let mut own_crates = crates
            .0
            .iter()
            .filter(|own| own.package.origin == Origin::Path);
        let result = match krate.supply {
            Supply::Judge => "the judge's will run untested",
            _ if own_crates.any(|own| own.deps.values().any(|&dep| dep == id)) => {
                "yours has to be inlined"
            }
            // A crate that is not the user's may insist on its own version.
            _ => return None,
        };
        Some(format!(
            "{} has {name} {theirs} and you have {}, so {result}; `cargo add -p {} {name}@={theirs}` fixes that",
            judge.name, krate.package.version, crates[SOLUTION].package.name
        ))
    };
    BTreeSet::from_iter(kept.crates.iter().flat_map(affected))
        .into_iter()
        .filter_map(remark)
        .collect()
}

/// Says what has become of the features of the user's libraries, which may guard debugging code.
pub fn features(tree: &Tree, kept: &Kept) -> Vec<String> {
    let remark = |id: CrateId| {
        let package = &tree.crates[id].package;
        let features = Vec::from_iter(
            tree.crates[id]
                .features
                .iter()
                .map(String::as_str)
                .filter(|&name| name != "default"),
        );
        let state = match package.id == tree.crates[SOLUTION].package.id {
            true => "off in the bundle, as they are for the solution on a judge",
            false => "on in the bundle, as they were tested",
        };
        (!tree.crates[id].is_published() && !features.is_empty()).then(|| {
            format!(
                "the features of {} (`{}`) are {state}",
                package.name,
                features.join("`, `")
            )
        })
    };
    kept.libraries(tree).filter_map(remark).collect()
}

/// The doubts whose code is in a bundle, each with the edition that it was written for.
#[derive(Debug)]
pub struct Doubts<'a> {
    found: Vec<(&'a Doubt, Edition)>,
    edition: Edition,
    has_own_dbg: bool,
}

impl<'a> Doubts<'a> {
    pub fn new(tree: &Tree, kept: &Kept, sources: &'a Sources) -> Self {
        let units = kept.units.iter().map(|&id| &tree[id]);
        // When a published crate drops a value, it takes the user's own code to see that.
        let can_see = |unit: &Unit| {
            ["Drop", "RefCell", "Mutex", "RwLock"]
                .iter()
                .any(|word| unit.words.has(Usage::Item, word))
        };
        let sees_drops = units
            .clone()
            .any(|unit| !tree.crates[unit.krate].is_published() && can_see(unit));
        let mut found = vec![];
        for (&id, doubts) in sources
            .doubts
            .iter()
            .filter(|(_, doubts)| !doubts.is_empty())
        {
            let krate = &tree.crates[id];
            let compact = |unit: &Unit| {
                let code = String::from_iter(unit.tokens.to_string().split_whitespace());
                (code, matches!(unit.kind, Kind::Rule(_) | Kind::Call))
            };
            let own_code =
                Vec::from_iter(units.clone().filter(|unit| unit.krate == id).map(compact));
            let counts = |doubt: &&Doubt| {
                let is_kept = own_code
                    .iter()
                    .any(|(code, is_macro)| doubt.is_in(code, *is_macro));
                is_kept && (sees_drops || !krate.is_published() || !doubt.is_about_drops())
            };
            found.extend(
                doubts
                    .iter()
                    .filter(counts)
                    .map(|doubt| (doubt, krate.edition)),
            );
        }
        let has_own_dbg = tree
            .macros_named("dbg")
            .iter()
            .any(|id| kept.units.contains(id));
        Self {
            found,
            edition: sources.edition,
            has_own_dbg,
        }
    }

    /// Names each place whose meaning may have changed with the edition.
    pub fn editions(&self) -> BTreeSet<String> {
        let remark = |&(Doubt { place, kind, .. }, own): &(&Doubt, Edition)| {
            format!(
                "{place} was written for edition {own}, and may do something else at edition {}; see rustc's lint `{kind}`",
                self.edition
            )
        };
        self.found
            .iter()
            .filter(|(doubt, _)| doubt.kind != DEBUG_PRINT)
            .map(remark)
            .collect()
    }

    /// `dbg!` prints in a release build too, and in a loop that is a TLE.
    pub fn debugging(&self) -> Option<String> {
        let prints = self
            .found
            .iter()
            .filter(|(doubt, _)| doubt.kind == DEBUG_PRINT);
        let places = Vec::from_iter(prints.map(|(doubt, _)| doubt.place.as_str()));
        (!self.has_own_dbg && !places.is_empty()).then(|| {
            format!(
                "`dbg!` is left at {}; it prints on the judge too, which costs time",
                places.join(", ")
            )
        })
    }
}
