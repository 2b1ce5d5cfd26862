//! Puts the solution and its libraries together.

use super::notice::Notices;
use super::paths::Place;
use super::writer::{Bundle, Writer};
use crate::bundle::crates::{CrateId, SOLUTION, Supply};
use crate::bundle::edits::{self, Edits};
use crate::bundle::prune::Usage;
use crate::bundle::prune::tree::{Extern, Kind, Unit};
use crate::bundle::tokens;
use anyhow::Result;
use syn::spanned::Spanned;

pub const BANNER: &str =
    "library code that this judge lacks, inlined by kyopro with unused items left out.";

/// The libraries were compiled with their lints capped. These are errors by default.
const ALLOW: &str =
    "warnings, arithmetic_overflow, overflowing_literals, static_mut_refs, unconditional_panic";

impl Writer<'_> {
    pub fn write(&self, solution: &str) -> Result<Bundle> {
        let solution = self.solution(solution);
        let libraries = Vec::from_iter(self.kept.libraries(self.tree));
        let libraries_lead = !libraries.is_empty() && self.shadows_a_macro();
        let split = if libraries_lead {
            end_of_inner_attributes(&solution)?
        } else {
            solution.len()
        };

        let mut bundle = Bundle::default();
        bundle.parts.insert("the solution".into(), solution.len());
        bundle.text += &solution[..split];
        if !libraries.is_empty() {
            let subject = if libraries_lead {
                "The solution follows this"
            } else {
                "The rest is"
            };
            bundle.text += &format!("\n// {subject} {BANNER}\n");
        }
        for need in self.needs(self.tree.roots[&SOLUTION].module) {
            bundle.text += &format!("{need}\n");
        }
        // The judge's macros can be brought in only at the bundle's root.
        for &source in libraries
            .iter()
            .flat_map(|id| &self.tree.roots[id].macro_use)
        {
            if let Extern::Crate(source) = source
                && let krate = &self.tree.crates[source]
                && krate.supply == Supply::Judge
            {
                bundle.text += &format!("#[macro_use] extern crate {} as _;\n", krate.name);
            }
        }
        let mut notices = Notices::default();
        for id in libraries {
            self.library(id, &mut notices, &mut bundle)?;
        }
        bundle.text += &solution[split..];
        bundle.inlined.sort();
        Ok(bundle)
    }

    /// Its text, with the paths and the imports that lead to the inlined crates.
    fn solution(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for &id in &self.kept.units {
            if let Unit {
                krate: SOLUTION,
                parent: Some(_),
                kind: Kind::Module { end, .. },
                ..
            } = self.tree[id]
            {
                let lines = self
                    .needs(id)
                    .into_iter()
                    .map(|need| format!("    {need}\n"));
                edits.replace(end..end, String::from_iter(lines));
            }
        }
        self.rewrite(
            &edits.apply(text),
            Place {
                krate: SOLUTION,
                host: SOLUTION,
                to_root: None,
            },
        )
    }

    fn library(&self, id: CrateId, notices: &mut Notices, bundle: &mut Bundle) -> Result<()> {
        let krate = &self.tree.crates[id];
        let is_code = |unit: &Unit| {
            unit.krate == id && !matches!(unit.kind, Kind::Module { .. } | Kind::Import(_))
        };
        let has_code = self.units().any(is_code);
        if has_code {
            let start = bundle.text.len();
            bundle.inlined.push(krate.package.name.clone());
            bundle.text += &notices.comment(krate);
            bundle.weigh("licence notices", start);
        }
        bundle.text += &format!("#[allow({})]\n", if has_code { ALLOW } else { "warnings" });
        if self.marking.is_some() {
            bundle.text += "#[deny(dead_code)]";
        }
        bundle.text += &format!("pub mod {} {{\n", self.home(id));
        self.module(self.tree.roots[&id].module, bundle)?;
        bundle.text += "\n}\n";
        Ok(())
    }

    fn units(&self) -> impl Iterator<Item = &Unit> {
        self.kept.units.iter().map(|&id| &self.tree[id])
    }

    /// Whether a library calls a macro by a name that the solution defines. Such a definition
    /// holds for all the text below it, so then the libraries go first.
    fn shadows_a_macro(&self) -> bool {
        let is_called = |name: String| {
            self.units()
                .filter(|unit| unit.krate != SOLUTION)
                .any(|unit| {
                    let usage = if matches!(unit.kind, Kind::Import(_)) {
                        Usage::Item
                    } else {
                        Usage::Macro
                    };
                    unit.words.has(usage, &name)
                })
        };
        let may_define = |unit: &&Unit| {
            unit.krate == SOLUTION
                && matches!(unit.kind, Kind::Macro { .. } | Kind::Call | Kind::Rule(_))
        };
        let code = self
            .units()
            .filter(may_define)
            .map(|unit| unit.tokens.clone());
        let defined = tokens::find_all(code.collect(), |at| {
            at.is_word("macro_rules").then(|| (at + 2).word())
        });
        defined.into_iter().any(|name| name.is_none_or(is_called))
    }
}

fn end_of_inner_attributes(text: &str) -> Result<usize> {
    let file: syn::File = edits::parse(text)?;
    Ok(file
        .attrs
        .last()
        .map_or(0, |last| last.span().byte_range().end))
}
