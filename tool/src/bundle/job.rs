//! What every step needs to know.

use super::crates::{CrateId, Crates};
use super::judges::Judge;
use crate::engine::build::Built;
use crate::engine::build::rustc::Rustc;
use crate::engine::layout::Source;
use crate::engine::process;
use anyhow::Result;
use std::collections::BTreeSet;
use std::thread;

/// The bundling of one solution for one judge.
#[derive(Debug)]
pub struct Job {
    pub solution: Source,
    pub judge: &'static Judge,
    pub rustc: Rustc,
    pub crates: Crates,
    /// The conditions that hold under the judge's flags: on this machine, and on the judge's.
    pub cfgs_here: BTreeSet<String>,
    pub cfgs_there: BTreeSet<String>,
}

/// What is known of the conditions in a crate's code.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    /// Those that Cargo set for the crate.
    pub own: &'a [String],
    pub here: &'a BTreeSet<String>,
    pub there: &'a BTreeSet<String>,
}

impl Job {
    pub fn new(solution: &Source, built: &Built, judge: &'static Judge) -> Result<Self> {
        let rustc = Rustc::of(&solution.package)?;
        let cfgs = |target: &str| -> Result<BTreeSet<String>> {
            let mut command = rustc.bare(&rustc.program);
            command
                .args(["--print=cfg", "--target", target])
                .args(&judge.flags);
            let listing = process::output_of("rustc --print=cfg", command)?;
            Ok(listing.lines().map(str::to_owned).collect())
        };
        let (crates, [here, there]) = thread::scope(|scope| {
            let both = scope.spawn(|| [rustc.host.as_str(), judge.target()].map(cfgs));
            let crates = Crates::below(solution, built, judge, &rustc);
            (crates, both.join().expect("running rustc does not panic"))
        });
        Ok(Self {
            solution: solution.clone(),
            judge,
            crates: crates?,
            cfgs_here: here?,
            cfgs_there: there?,
            rustc,
        })
    }

    pub fn conditions(&self, id: CrateId) -> Conditions<'_> {
        Conditions {
            own: &self.crates[id].cfgs,
            here: &self.cfgs_here,
            there: &self.cfgs_there,
        }
    }
}

impl Conditions<'_> {
    /// Whether a condition such as `unix` holds, unless this machine and the judge differ in it.
    pub fn holds(self, condition: &str) -> Option<bool> {
        if condition == "true" || self.own.iter().any(|own| own == condition) {
            return Some(true);
        }
        let holds_there = self.there.contains(condition);
        (self.here.contains(condition) == holds_there).then_some(holds_there)
    }
}
