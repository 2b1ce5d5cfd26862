//! Gives each crate as one text that means at the bundle's edition what it did at its own.

pub mod cfg;
pub mod crates;
mod downgrade;
mod fastout;
mod lints;
mod modules;

use super::Toolchain;
use super::edits;
use super::judges::Edition;
use crate::common::parallel;
use crate::engine::text::{self, shown};
use anyhow::{Context, Result};
use crates::{CrateId, SOLUTION, Supply};
use downgrade::{Downgrade, Names};
use lints::{Findings, InFile, Lints};
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Range;
use std::path::Path;

pub struct Sources<'a> {
    toolchain: &'a Toolchain,
    pub edition: Edition,
    findings: HashMap<CrateId, Findings>,
    names: Option<Names>,
    pub doubts: BTreeMap<CrateId, Vec<Doubt>>,
}

/// A place whose meaning may not be the same at the bundle's edition.
pub struct Doubt {
    /// Its file and line.
    pub place: String,
    pub lint: String,
    /// The function that it is in, and its own code, both without white space.
    marks: [String; 2],
}

impl<'a> Sources<'a> {
    pub fn new(toolchain: &'a Toolchain, edition: Edition) -> Self {
        let (findings, names, doubts) = Default::default();
        Self {
            toolchain,
            edition,
            findings,
            names,
            doubts,
        }
    }

    fn awaits_lints(&self, id: CrateId) -> bool {
        self.toolchain.crates[id].edition != self.edition && !self.findings.contains_key(&id)
    }

    /// Runs the migration lints on those of `crates` that have not had them, and says whether
    /// there were any. They take seconds, so a crate waits until it is known to be used.
    pub fn lint(&mut self, crates: impl IntoIterator<Item = CrateId>) -> Result<bool> {
        let due: Vec<_> = crates
            .into_iter()
            .filter(|&id| self.awaits_lints(id))
            .collect();
        let run = |index: usize| {
            Ok((
                due[index],
                Lints::new(self.toolchain, due[index], self.edition).run()?,
            ))
        };
        parallel::in_order(
            due.len(),
            run,
            |_| false,
            |(id, findings)| drop(self.findings.insert(id, findings)),
        )?;
        Ok(!due.is_empty())
    }

    pub fn text(&mut self, id: CrateId) -> Result<String> {
        let krate = &self.toolchain.crates[id];
        if self.awaits_lints(id)
            && let Some(findings) = Lints::new(self.toolchain, id, self.edition).cached()
        {
            self.findings.insert(id, findings);
        }
        self.doubts.remove(&id);
        modules::load(&krate.root, &mut |file| {
            self.file(id, file).with_context(|| shown(file))
        })
    }

    fn file(&mut self, id: CrateId, path: &Path) -> Result<String> {
        let (crates, raw) = (&self.toolchain.crates, fs::read_to_string(path)?);
        let found = self
            .findings
            .get(&id)
            .and_then(|Findings(files)| files.get(path));
        let InFile {
            mut fixes,
            mut doubts,
        } = found.cloned().unwrap_or_default();
        if crates[id].edition > self.edition {
            let downgrade = Downgrade::of(&edits::parse(&raw)?, self.names());
            doubts.retain(|(place, _)| {
                !downgrade
                    .kept
                    .iter()
                    .any(|kept| kept.contains(&place.start))
            });
            doubts.extend(downgrade.doubts);
            fixes = downgrade.edits;
        } else if crates[id].edition < self.edition && !crates[id].is_published() {
            let new = self.edition;
            doubts.extend(downgrade::unlinted(
                &raw,
                self.names(),
                crates[id].edition,
                new,
            ));
        }
        let doubts = doubts
            .into_iter()
            .filter_map(|(range, lint)| Doubt::new(path, &raw, range, lint));
        self.doubts.entry(id).or_default().extend(doubts);
        let text = text::decode(fixes.apply(&raw).as_bytes())?;
        if id == SOLUTION || crates[id].deps.contains_key("proconio") {
            fastout::expand(text, crates)
        } else {
            Ok(text)
        }
    }

    fn names(&mut self) -> &Names {
        let own = self
            .toolchain
            .crates
            .iter()
            .filter(|krate| krate.is_own() && krate.supply == Supply::Inlined);
        let texts = own.flat_map(|krate| modules::load(&krate.root, &mut text::read));
        self.names.get_or_insert_with(|| {
            Names::of(
                texts
                    .flat_map(|text| edits::parse::<TokenStream>(&text))
                    .collect(),
            )
        })
    }
}

impl Doubt {
    fn new(file: &Path, text: &str, range: Range<usize>, lint: String) -> Option<Self> {
        let line = 1 + text.get(..range.start)?.matches('\n').count();
        let function = text[..range.start]
            .rsplit_once("fn ")
            .map_or("", |(_, rest)| rest)
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()?;
        let code = text.get(range)?.split(['/', '#', '\n']).next()?;
        Some(Self {
            place: format!("{}:{line}", shown(file)),
            lint,
            marks: [function.to_owned(), code.split_whitespace().collect()],
        })
    }

    /// Whether the place may be in this code.
    pub fn is_in(&self, code: &TokenStream, is_macro: bool) -> bool {
        let code = String::from_iter(code.to_string().split_whitespace());
        code.contains(&self.marks[1]) && (is_macro || code.contains(&self.marks[0]))
    }
}
