//! Reads, prunes, writes and compiles.

use super::check::probe::Probe;
use super::check::remarks::{self, Doubts};
use super::check::{Assurance, Submission, platform, refusals, syntax};
use super::crates::{CrateId, SOLUTION};
use super::edits;
use super::job::Job;
use super::judges::{Edition, minor};
use super::prune::bodies::{Liveness, Marking};
use super::prune::tree::Tree;
use super::prune::{self, Kept, Resolver};
use super::read::Sources;
use super::write::{Bundle, Writer};
use crate::engine::build::CompileError;
use crate::engine::text;
use crate::engine::verdict::{Failure, Judgement, Verdict};
use anyhow::{Result, bail, ensure};
use proc_macro2::TokenStream;
use std::collections::BTreeSet;
use std::{fs, thread};

#[derive(Debug)]
pub enum Made<'a> {
    Compiled(Compiled<'a>),
    TooLarge(Bundle),
}

#[derive(Debug)]
pub struct Compiled<'a> {
    pub bundle: Bundle,
    pub submission: Submission<'a>,
    pub assurance: Assurance,
}

/// The code at the bundle's edition, and what is kept of it so far.
#[derive(Debug)]
struct Maker<'a> {
    job: &'a Job,
    sources: Sources<'a>,
    solution: String,
    tree: Tree<'a>,
    kept: Kept,
}

/// The first probe, which the pruned bundle has to agree with.
#[derive(Debug)]
struct Probed {
    marking: Marking,
    liveness: Liveness,
}

pub fn make<'a>(job: &'a Job, warn: &mut dyn FnMut(String)) -> Result<Made<'a>> {
    let mut maker = Maker::read(job)?;
    let probed = maker.empty_dead_bodies()?;
    let resolver = Resolver::new(&maker.tree);
    if probed.is_some() {
        maker.kept = prune::keep(&resolver);
    }
    let bundle = maker.write(&resolver)?;
    maker.remarks()?.into_iter().for_each(warn);
    if bundle.text.len() > job.judge.max_bytes {
        return Ok(Made::TooLarge(bundle));
    }
    maker.compile(bundle, &resolver, probed).map(Made::Compiled)
}

impl<'a> Maker<'a> {
    /// Keeps all that the solution names, which is more than it uses.
    fn read(job: &'a Job) -> Result<Self> {
        let mut sources = Sources::new(job, job.judge.edition_for(job.crates[SOLUTION].edition));
        // The edition, and the fixes for it, depend on which crates turn out to be used.
        loop {
            sources.lint([SOLUTION])?;
            let solution = sources.text(SOLUTION)?;
            let tree = Tree::new(&job.crates, |id| {
                let text = if id == SOLUTION {
                    &solution
                } else {
                    &sources.text(id)?
                };
                Ok(job.conditions(id).settle(edits::parse(text)?))
            });
            let kept = prune::keep(&Resolver::new(&tree));
            let used = crates_with_code(&tree, &kept);
            let newest = used
                .iter()
                .map(|&id| job.crates[id].edition)
                .fold(sources.edition, Edition::max);
            let edition = job.judge.edition_for(newest);
            if edition != sources.edition {
                sources = Sources::new(job, edition);
            } else if !sources.lint(used)? {
                return Ok(Self {
                    job,
                    sources,
                    solution,
                    tree,
                    kept,
                });
            }
        }
    }

    fn probe(&self, resolver: &Resolver, marking: &Marking) -> Result<Probe<'a>> {
        let marked = Writer::new(resolver, &self.kept, self.sources.edition, Some(marking))
            .write(&self.solution)?;
        Probe::new(self.job, self.sources.edition, &marked.text)
    }

    /// Returns nothing if no body is dead. A probe that does not compile shows none to be.
    fn empty_dead_bodies(&mut self) -> Result<Option<Probed>> {
        if self.kept.libraries(&self.tree).next().is_none() {
            return Ok(None);
        }
        let marking = Marking::new(&self.tree, &self.kept);
        let liveness = self
            .probe(&Resolver::new(&self.tree), &marking)?
            .liveness()?;
        let Some(liveness) = liveness.filter(|liveness| !liveness.dead.is_empty()) else {
            return Ok(None);
        };
        self.tree.empty_dead_bodies(&self.kept, &liveness);
        Ok(Some(Probed { marking, liveness }))
    }

    fn write(&self, resolver: &Resolver) -> Result<Bundle> {
        let mut bundle =
            Writer::new(resolver, &self.kept, self.sources.edition, None).write(&self.solution)?;
        let file = &self.job.solution.path;
        let original = text::read(file)?;
        let has_moved = !bundle.text.starts_with(&self.solution)
            || self.solution.lines().count() != original.lines().count();
        refusals::check(&self.tree, &self.kept, has_moved)?;
        // A solution that needs no change keeps even its line ends.
        if bundle.text == original {
            bundle.text = fs::read_to_string(file)?;
        }
        Ok(bundle)
    }

    fn remarks(&self) -> Result<Vec<String>> {
        let doubts = Doubts::new(&self.tree, &self.kept, &self.sources);
        let mut remarks = Vec::from_iter(doubts.editions());
        // rustc has fixes for moving to a later edition, and none for moving to an earlier one.
        if self.sources.edition < Edition(2021) && !remarks.is_empty() {
            let reason = format!(
                "the bundle for {} would not be the same program",
                self.job.judge.name
            );
            let mut judgement = Judgement::new(Verdict::CompileError, reason);
            judgement.compiler = Some(CompileError(
                remarks
                    .iter()
                    .map(|remark| format!("error: {remark}\n"))
                    .collect(),
            ));
            bail!(judgement.of(&self.job.solution.name));
        }
        remarks.extend(remarks::versions(self.job, &self.kept));
        remarks.extend(remarks::features(&self.tree, &self.kept));
        remarks.extend(doubts.debugging());
        Ok(remarks)
    }

    fn compile(
        &self,
        bundle: Bundle,
        resolver: &Resolver,
        probed: Option<Probed>,
    ) -> Result<Compiled<'a>> {
        let Job { judge, .. } = self.job;
        let submission = Submission::new(self.job, self.sources.edition, &bundle.text)?;
        let used = &self.kept.crates;
        let (error, age, pruning) = thread::scope(|scope| {
            let compiling = scope.spawn(|| submission.compile());
            let aging = scope.spawn(|| submission.check_age(used));
            let pruning = probed.map_or(Ok(()), |probed| self.check_pruning(resolver, &probed));
            let message = "running a compiler does not panic";
            (
                compiling.join().expect(message),
                aging.join().expect(message),
                pruning,
            )
        });
        let subject = format!(
            "the bundle for {} (edition {})",
            judge.name, submission.edition
        );
        let code: TokenStream = edits::parse(&bundle.text)?;
        if let Some(error) =
            error?.or_else(|| platform::missing(self.job, code.clone(), &bundle.text))
        {
            bail!(self.uncompiled(&subject, &error));
        }
        let (assurance, error) = age?;
        let by_table = || {
            syntax::too_new(code, &bundle.text, minor(&judge.rustc)?)
                .filter(|_| assurance != Assurance::Exact)
        };
        if let Some(error) = error.or_else(by_table) {
            let subject = format!(
                "with rustc {}, which {} has, the bundle",
                judge.rustc, judge.name
            );
            bail!(self.uncompiled(&subject, &error));
        }
        pruning?;
        Ok(Compiled {
            bundle,
            submission,
            assurance,
        })
    }

    /// A call that has found another function shows as a difference, whatever the input.
    fn check_pruning(&self, resolver: &Resolver, probed: &Probed) -> Result<()> {
        let liveness = self.probe(resolver, &probed.marking)?.liveness()?;
        ensure!(
            liveness.is_some_and(|liveness| liveness.live == probed.liveness.live),
            "cannot bundle {}: pruning would change which functions of its libraries it calls",
            self.job.solution.name
        );
        Ok(())
    }

    fn uncompiled(&self, subject: &str, error: &CompileError) -> Failure {
        Judgement::uncompiled(Verdict::CompileError, subject, error).of(&self.job.solution.name)
    }
}

/// A crate that could not be read counts too, since its lints may mend that.
fn crates_with_code(tree: &Tree, kept: &Kept) -> BTreeSet<CrateId> {
    let has_code = |&&id: &&_| !tree.is_module(id) || tree.roots[&tree[id].krate].error.is_some();
    kept.units
        .iter()
        .filter(has_code)
        .map(|&id| tree[id].krate)
        .collect()
}
