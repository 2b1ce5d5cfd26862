//! The texts of the crates, as they are needed.

use super::downgrade::{self, Downgrade};
use super::guards::Guards;
use super::lints::{Finding, Findings, InFile, Lints};
use super::{fastout, modules};
use crate::bundle::crates::{CrateId, Origin, SOLUTION, Supply};
use crate::bundle::edits;
use crate::bundle::job::Job;
use crate::bundle::judges::Edition;
use crate::bundle::tokens;
use crate::common::parallel;
use crate::engine::text::{self, shown};
use anyhow::{Context, Result};
use proc_macro2::TokenStream;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

/// The kind of doubt that a call of `dbg!` gets.
pub const DEBUG_PRINT: &str = "dbg";

#[derive(Debug)]
pub struct Sources<'a> {
    job: &'a Job,
    pub edition: Edition,
    findings: HashMap<CrateId, Findings>,
    guards: OnceCell<Guards>,
    pub doubts: BTreeMap<CrateId, Vec<Doubt>>,
}

/// A place that may not do on the judge what its author meant.
#[derive(Debug)]
pub struct Doubt {
    /// Its file and line.
    pub place: String,
    /// The name of rustc's lint for it, or [`DEBUG_PRINT`].
    pub kind: String,
    /// The function that it is in.
    function: String,
    /// Its first line, without white space.
    code: String,
}

impl<'a> Sources<'a> {
    pub fn new(job: &'a Job, edition: Edition) -> Self {
        Self {
            job,
            edition,
            findings: HashMap::new(),
            guards: OnceCell::new(),
            doubts: BTreeMap::new(),
        }
    }

    fn awaits_lints(&self, id: CrateId) -> bool {
        self.job.crates[id].edition != self.edition && !self.findings.contains_key(&id)
    }

    /// Runs the migration lints on those of `crates` that have not had them, and says whether
    /// there were any. They take seconds, so a crate waits until it is known to be used.
    pub fn lint(&mut self, crates: impl IntoIterator<Item = CrateId>) -> Result<bool> {
        let due = Vec::from_iter(crates.into_iter().filter(|&id| self.awaits_lints(id)));
        let run = |index: usize| {
            Ok((
                due[index],
                Lints::new(self.job, due[index], self.edition).run()?,
            ))
        };
        parallel::in_order(
            due.len(),
            run,
            |_| false,
            |found| self.findings.extend([found]),
        )?;
        Ok(!due.is_empty())
    }

    pub fn text(&mut self, id: CrateId) -> Result<String> {
        let job = self.job;
        if self.awaits_lints(id)
            && let Some(findings) = Lints::new(job, id, self.edition).cached()
        {
            self.findings.insert(id, findings);
        }
        self.doubts.remove(&id);
        modules::load(&job.crates[id].root, job.conditions(id), |file| {
            self.file(id, file).with_context(|| shown(file))
        })
    }

    fn file(&mut self, id: CrateId, path: &Path) -> Result<String> {
        let krate = &self.job.crates[id];
        let original = fs::read_to_string(path)?;
        let found = self
            .findings
            .get(&id)
            .and_then(|Findings(files)| files.get(path));
        let InFile {
            mut fixes,
            mut doubts,
        } = found.cloned().unwrap_or_default();
        if krate.edition > self.edition && krate.edition >= Edition(2024) {
            let downgrade = Downgrade::of(&edits::parse(&original)?, self.guards());
            let is_mended = |doubt: &Finding| {
                downgrade
                    .mended
                    .iter()
                    .any(|code| code.contains(&doubt.bytes.start))
            };
            doubts.retain(|doubt| !is_mended(doubt));
            doubts.extend(downgrade.doubts);
            fixes = downgrade.edits;
        }
        if !krate.is_published() {
            if krate.edition != self.edition {
                doubts.extend(downgrade::unlinted(
                    &original,
                    self.guards(),
                    krate.edition,
                    self.edition,
                )?);
            }
            doubts.extend(debug_prints(&original)?);
        }
        let doubts = doubts
            .into_iter()
            .filter_map(|finding| Doubt::new(path, &original, finding));
        self.doubts.entry(id).or_default().extend(doubts);

        let text = text::decode(fixes.apply(&original).as_bytes())?;
        if id == SOLUTION || krate.deps.contains_key("proconio") {
            return fastout::expand(text, &self.job.crates);
        }
        Ok(text)
    }

    /// Those of all the user's code.
    fn guards(&self) -> &Guards {
        let Job { crates, .. } = self.job;
        let is_own = |&id: &CrateId| {
            crates[id].package.origin == Origin::Path && crates[id].supply == Supply::Inlined
        };
        let load = |id| modules::load(&crates[id].root, self.job.conditions(id), text::read);
        let texts = crates.ids().filter(is_own).flat_map(load);
        self.guards.get_or_init(|| {
            Guards::of(
                texts
                    .flat_map(|text| edits::parse::<TokenStream>(&text))
                    .collect(),
            )
        })
    }
}

fn debug_prints(text: &str) -> Result<Vec<Finding>> {
    if !text.contains("dbg!") {
        return Ok(vec![]);
    }
    Ok(tokens::find_all(edits::parse(text)?, |at| {
        let is_one = at.is_word("dbg") && at.is_macro_call();
        is_one.then(|| Finding::new(at.bytes().start..(at + 2).bytes().end, DEBUG_PRINT))
    }))
}

impl Doubt {
    fn new(file: &Path, text: &str, finding: Finding) -> Option<Self> {
        let before = text.get(..finding.bytes.start)?;
        let line = 1 + before.matches('\n').count();
        let signature = before.rsplit_once("fn ").map_or("", |(_, rest)| rest);
        let function = signature
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()?;
        // Comments and attributes are not in the bundle.
        let code = text.get(finding.bytes)?.split(['/', '#', '\n']).next()?;
        Some(Self {
            place: format!("{}:{line}", shown(file)),
            kind: finding.lint,
            function: function.to_owned(),
            code: code.split_whitespace().collect(),
        })
    }

    pub fn is_about_drops(&self) -> bool {
        ["drop_order", "if_let_rescope", "closure_captures"]
            .iter()
            .any(|end| self.kind.ends_with(end))
    }

    /// Whether the place may be in this code, which has no white space.
    pub fn is_in(&self, code: &str, is_macro: bool) -> bool {
        code.contains(&self.code) && (is_macro || code.contains(&self.function))
    }
}
