//! Reads, prunes and writes, and falls back on keeping more if the result does not compile.

use super::check::compile::{Age, Submission};
use super::check::remarks;
use super::judges::Edition;
use super::prune::itertools::{self, Trim};
use super::prune::tree::{Id, Kind, Tree};
use super::prune::{self, Dead, Kept, Policy, Resolver};
use super::read::Sources;
use super::read::crates::SOLUTION;
use super::write::{Bundle, Writer};
use super::{Event, Toolchain};
use crate::engine::build::CompileError;
use crate::engine::verdict::{Judgement, Verdict};
use anyhow::{Result, bail};
use std::collections::{BTreeSet, HashSet};
use std::{fs, thread};

const TRIMMED: &str =
    "to fit the limit, itertools' adaptors lost their own, faster `fold` and the like";

pub enum Made<'a> {
    Compiled(Compiled<'a>),
    TooLarge(Bundle),
}

pub struct Compiled<'a> {
    pub bundle: Bundle,
    pub edition: Edition,
    pub submission: Submission<'a>,
    pub age: Age,
}

enum Attempt<'a> {
    Made(Made<'a>),
    Uncompiled(CompileError),
}

struct Maker<'a, 't> {
    toolchain: &'a Toolchain,
    edition: Edition,
    resolver: &'t Resolver<'t>,
    solution: &'t str,
}

pub fn make<'a>(toolchain: &'a Toolchain, report: &mut dyn FnMut(Event)) -> Result<Made<'a>> {
    let Toolchain { crates, judge, .. } = toolchain;
    let mut sources = Sources::new(toolchain, judge.edition_for(crates[SOLUTION].edition));
    // The edition, and the fixes for it, depend on which crates turn out to be used.
    loop {
        sources.lint([SOLUTION])?;
        let solution = sources.text(SOLUTION)?;
        let tree = Tree::new(crates, |id| {
            if id == SOLUTION {
                Ok(solution.clone())
            } else {
                sources.text(id)
            }
        });
        let resolver = Resolver::new(&tree);
        let named = prune::keep(&resolver, &Policy::Named(&Dead::default(), &HashSet::new()));
        let has_code = |&id: &Id| {
            !matches!(tree[id].kind, Kind::Module { .. })
                || tree.roots[&tree[id].krate].error.is_some()
        };
        let used: BTreeSet<_> = named
            .units
            .iter()
            .copied()
            .filter(has_code)
            .map(|id| tree[id].krate)
            .collect();
        let edition = judge.edition_for(
            used.iter()
                .map(|&id| crates[id].edition)
                .fold(sources.edition, Edition::max),
        );
        if edition != sources.edition {
            sources = Sources::new(toolchain, edition);
        } else if !sources.lint(used)? {
            remarks::versions(toolchain, &named.crates)
                .into_iter()
                .chain(remarks::debugging(toolchain))
                .for_each(|remark| report(Event::Warning(remark)));
            let made = Maker {
                toolchain,
                edition,
                resolver: &resolver,
                solution: &solution,
            }
            .smallest(&named, report)?;
            if let Made::Compiled(compiled) = &made {
                remarks::editions(&tree, &sources, &compiled.bundle)
                    .into_iter()
                    .for_each(|remark| report(Event::Warning(remark)));
            }
            return Ok(made);
        }
    }
}

impl<'a> Maker<'a, '_> {
    fn writer<'w>(&'w self, kept: &'w Kept, trim: Option<Trim>) -> Writer<'w> {
        Writer {
            tree: self.resolver.tree,
            resolver: self.resolver,
            kept,
            trim,
            denies_dead_code: false,
        }
    }

    /// `named` is all that the solution names, which is more than it uses.
    fn smallest(&self, named: &Kept, report: &mut dyn FnMut(Event)) -> Result<Made<'a>> {
        let (tree, mut error) = (self.resolver.tree, None);
        let probe = Writer {
            denies_dead_code: true,
            ..self.writer(named, None)
        }
        .write(self.solution)?;
        let dead = if probe.units.is_empty() {
            Some(Dead::default())
        } else {
            Submission::new(self.toolchain, self.edition, &probe.text)?.dead_code(tree, &probe)?
        };
        if let Some(dead) = &dead {
            let kept = prune::keep(self.resolver, &Policy::Named(dead, &HashSet::new()));
            match self.attempt(&kept, None)? {
                Attempt::Made(Made::TooLarge(bundle))
                    if kept.crates.iter().any(|&id| {
                        itertools::applies_to(&tree.crates[id]) && tree.roots.contains_key(&id)
                    }) =>
                {
                    return self.trimmed(dead, bundle, report);
                }
                Attempt::Made(made) => return Ok(made),
                Attempt::Uncompiled(first) => error = Some(first),
            }
        }
        let whole = prune::keep(self.resolver, &Policy::Whole);
        let fallbacks = [
            (named, "all that the solution names"),
            (&whole, "the libraries whole"),
        ];
        for (kept, what) in fallbacks.into_iter().filter(|_| tree.roots.len() > 1) {
            // Size is no reason to stop here: the message has to say what went wrong first.
            let Ok(bundle) = self.writer(kept, None).write(self.solution) else {
                break;
            };
            match self.compile(bundle)? {
                Attempt::Made(made) => {
                    report(Event::Warning(format!(
                        "pruning failed: the bundle compiled only with {what} left in"
                    )));
                    return Ok(match made {
                        Made::Compiled(compiled)
                            if compiled.bundle.text.len() > self.toolchain.judge.max_bytes =>
                        {
                            Made::TooLarge(compiled.bundle)
                        }
                        made => made,
                    });
                }
                Attempt::Uncompiled(later) => error = error.or(Some(later)),
            }
        }
        let what = format!(
            "the bundle for {} (edition {})",
            self.toolchain.judge.name, self.edition
        );
        bail!(
            Judgement::uncompiled(
                Verdict::CompileError,
                &what,
                &error.unwrap_or(CompileError(vec![]))
            )
            .of(&self.toolchain.solution)
        )
    }

    fn trimmed(
        &self,
        dead: &Dead,
        mut too_large: Bundle,
        report: &mut dyn FnMut(Event),
    ) -> Result<Made<'a>> {
        for trim in itertools::TRIMS {
            let kept = prune::keep(
                self.resolver,
                &Policy::Named(dead, &trim.omitted(self.resolver.tree)),
            );
            match self.attempt(&kept, Some(trim))? {
                Attempt::Made(Made::TooLarge(bundle)) => {
                    too_large = bundle;
                    break;
                }
                Attempt::Made(made) => {
                    report(Event::Warning(TRIMMED.into()));
                    return Ok(made);
                }
                Attempt::Uncompiled(_) => {}
            }
        }
        Ok(Made::TooLarge(too_large))
    }

    fn attempt(&self, kept: &Kept, trim: Option<Trim>) -> Result<Attempt<'a>> {
        let mut bundle = self.writer(kept, trim).write(self.solution)?;
        let file = &self.toolchain.crates[SOLUTION].root;
        if bundle.text == crate::engine::text::read(file)? {
            bundle.text = fs::read_to_string(file)?; // With its own line ends, too.
        }
        if bundle.text.len() > self.toolchain.judge.max_bytes {
            return Ok(Attempt::Made(Made::TooLarge(bundle)));
        }
        self.compile(bundle)
    }

    fn compile(&self, bundle: Bundle) -> Result<Attempt<'a>> {
        let submission = Submission::new(self.toolchain, self.edition, &bundle.text)?;
        let (error, age) = thread::scope(|scope| {
            let age = scope.spawn(|| submission.age());
            (
                submission.compile(),
                age.join().expect("running clippy does not panic"),
            )
        });
        Ok(match error? {
            Some(error) => Attempt::Uncompiled(error),
            None => Attempt::Made(Made::Compiled(Compiled {
                bundle,
                edition: self.edition,
                submission,
                age: age?,
            })),
        })
    }
}
