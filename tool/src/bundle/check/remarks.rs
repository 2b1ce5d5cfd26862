//! What may go wrong on the judge although the bundle works here.

use crate::bundle::Toolchain;
use crate::bundle::edits;
use crate::bundle::read::crates::{self, CrateId, SOLUTION, Supply};
use crate::bundle::{
    prune::Usage,
    prune::tree::{Kind, Tree},
    read::Sources,
    tokens,
    write::Bundle,
};
use crate::engine::text::{self, shown};
use std::collections::BTreeSet;

/// Names each crate in use, or below one of the judge's, that the judge has at another version.
pub fn versions(
    Toolchain { crates, judge, .. }: &Toolchain,
    used: &BTreeSet<CrateId>,
) -> Vec<String> {
    let with_deps = |&id: &CrateId| {
        if crates[id].supply == Supply::Judge {
            crates::below(crates, id)
        } else {
            [id].into()
        }
    };
    let remark = |id: CrateId| {
        let (krate, name) = (&crates[id], &crates[id].about.name);
        let theirs = judge
            .other_version(name, &krate.about.version)
            .filter(|_| krate.is_published())?;
        let is_direct = crates
            .iter()
            .any(|own| own.is_own() && own.deps.values().any(|&dep| dep == id));
        // A crate that is not ours may insist on its own version.
        if krate.supply != Supply::Judge && !is_direct {
            return None;
        }
        let result = if krate.supply == Supply::Judge {
            "the judge's will run untested"
        } else {
            "yours has to be inlined"
        };
        Some(format!(
            "{} has {name} {theirs} and you have {}, so {result}; `cargo add -p {} {name}@={theirs}` fixes that",
            judge.name, krate.about.version, crates[SOLUTION].about.name
        ))
    };
    used.iter()
        .flat_map(with_deps)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(remark)
        .collect()
}

/// `dbg!` prints in a release build too, and in a loop that is a TLE.
pub fn debugging(Toolchain { crates, .. }: &Toolchain) -> Option<String> {
    let (file, mut lines, mut is_own) = (&crates[SOLUTION].root, vec![], false);
    tokens::walk(
        edits::parse(&text::read(file).ok()?).ok()?,
        &mut |tokens, at| {
            is_own |= tokens.is_word(at, "macro_rules") && tokens.is_word(at + 2, "dbg");
            if tokens.is_word(at, "dbg") && tokens.is_invocation(at + 1) {
                lines.push(format!(
                    "{}:{}",
                    shown(file),
                    tokens.0[at].span().start().line
                ));
            }
        },
    );
    (!is_own && !lines.is_empty()).then(|| {
        format!(
            "`dbg!` is left at {}; it prints on the judge too, which costs time",
            lines.join(", ")
        )
    })
}

/// Names each place in the bundle whose meaning may have changed with the edition.
pub fn editions(tree: &Tree, sources: &Sources, bundle: &Bundle) -> BTreeSet<String> {
    let solution = tree.units.iter().filter(|unit| unit.krate == SOLUTION);
    let written = || bundle.units.iter().map(|&(_, id)| &tree[id]);
    let methods = written()
        .filter(|unit| matches!(unit.kind, Kind::Rule(_)))
        .flat_map(|rule| &rule.children);
    let units: Vec<_> = solution
        .chain(written())
        .chain(methods.map(|&id| &tree[id]))
        .collect();
    // When a published crate drops a value, it takes the user's own code to see that.
    let mut own = units
        .iter()
        .filter(|unit| !tree.crates[unit.krate].is_published());
    let sees_drops = own.any(|unit| {
        ["Drop", "RefCell", "Mutex", "RwLock"]
            .iter()
            .any(|word| unit.words.has(Usage::Item, word))
    });
    let mut remarks = BTreeSet::new();
    for (&id, doubts) in sources
        .doubts
        .iter()
        .filter(|(id, _)| sees_drops || !tree.crates[**id].is_published())
    {
        for doubt in doubts.iter().filter(|doubt| {
            id == SOLUTION
                || units.iter().any(|unit| {
                    unit.krate == id
                        && doubt.is_in(
                            &unit.tokens,
                            matches!(unit.kind, Kind::Rule(_) | Kind::Method(_) | Kind::Call),
                        )
                })
        }) {
            let (own, new) = (tree.crates[id].edition, sources.edition);
            remarks.insert(format!("{} was written for edition {own}, and may do something else at edition {new}; see rustc's lint `{}`", doubt.place, doubt.lint));
        }
    }
    remarks
}
