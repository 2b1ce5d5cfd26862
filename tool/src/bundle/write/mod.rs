//! Writes the one file: the solution as it is, and each library as a module.

mod library;
mod minify;
mod notice;
mod paths;

use super::edits::{self, Edits};
use super::prune::itertools::Trim;
use super::prune::tree::{Extern, GLOB, Id, Kind, Tree};
use super::prune::{Kept, Need, Resolver, Usage};
use super::read::crates::{CrateId, SOLUTION, Supply};
use super::tokens;
use anyhow::{Result, bail};
use notice::Notices;
use paths::Place;
use std::collections::BTreeMap;
use std::ops::Range;
use syn::spanned::Spanned;

pub const BANNER: &str =
    "library code that this judge lacks, inlined by kyopro with unused items left out.";
/// The libraries were compiled with their lints capped. These are errors by default.
const ALLOW: &str =
    "warnings, arithmetic_overflow, overflowing_literals, static_mut_refs, unconditional_panic";
/// A line of library code ends at the first item past this column.
const LINE: usize = 120;

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    /// The bytes that each part takes.
    pub parts: BTreeMap<String, usize>,
    /// The packages that were inlined.
    pub inlined: Vec<String>,
    /// Where each of the libraries' units is in the text.
    pub units: Vec<(Range<usize>, Id)>,
}

pub struct Writer<'a> {
    pub tree: &'a Tree<'a>,
    pub resolver: &'a Resolver<'a>,
    pub kept: &'a Kept,
    pub trim: Option<Trim>,
    /// The text is only for rustc to find the libraries' dead code in.
    pub denies_dead_code: bool,
}

impl Writer<'_> {
    pub fn write(&self, solution: &str) -> Result<Bundle> {
        self.refuse_the_impossible()?;
        let (tree, mut edits) = (self.tree, Edits::default());
        for (id, unit) in tree
            .ids()
            .zip(&tree.units)
            .filter(|(_, unit)| unit.krate == SOLUTION && unit.parent.is_some())
        {
            if let Kind::Module { end, .. } = unit.kind {
                edits.replace(
                    end..end,
                    self.needs(id)
                        .iter()
                        .map(|need| format!("    {need}\n"))
                        .collect::<String>(),
                );
            }
        }
        let solution = paths::rewrite(
            self,
            &edits.apply(solution),
            Place {
                krate: SOLUTION,
                host: SOLUTION,
                to_root: None,
            },
        );
        let mut needs: String = self
            .needs(tree.roots[&SOLUTION].module)
            .iter()
            .map(|need| format!("{need}\n"))
            .collect();
        let libraries: Vec<_> = tree
            .roots
            .iter()
            .filter(|(id, root)| **id != SOLUTION && self.kept.units.contains(&root.module))
            .map(|(&id, _)| id)
            .collect();
        // The judge's macros can be brought in only at the bundle's root.
        for &source in libraries.iter().flat_map(|id| &tree.roots[id].macro_use) {
            if let Extern::Crate(source) = source
                && tree.crates[source].supply == Supply::Judge
            {
                needs += &format!(
                    "#[macro_use] extern crate {} as _;\n",
                    tree.crates[source].name
                );
            }
        }
        let split = if self.shadows_a_macro(&solution) {
            first_item(&solution)?
        } else {
            solution.len()
        };
        let mut bundle = Bundle {
            text: solution[..split].to_owned(),
            ..Bundle::default()
        };
        bundle.parts.insert("the solution".into(), solution.len());
        if !libraries.is_empty() {
            bundle.text += &format!(
                "\n// {} {BANNER}\n",
                if split == solution.len() {
                    "The rest is"
                } else {
                    "The solution follows this"
                }
            );
        }
        bundle.text += &needs;
        let mut notices = Notices::default();
        // To the lint, what is public at the root is live.
        let [before, after] = if self.denies_dead_code {
            ["mod _probe {", "}"]
        } else {
            ["", ""]
        };
        bundle.text += before;
        libraries
            .into_iter()
            .try_for_each(|id| self.library(id, &mut notices, &mut bundle))?;
        bundle.text += after;
        bundle.text += &solution[split..];
        Ok(bundle)
    }

    fn library(&self, id: CrateId, notices: &mut Notices, bundle: &mut Bundle) -> Result<()> {
        let (tree, krate, root) = (self.tree, &self.tree.crates[id], &self.tree.roots[&id]);
        let start = bundle.text.len();
        let mut units = self
            .kept
            .units
            .iter()
            .filter(|&&unit| tree[unit].krate == id && !tree.is_module(unit))
            .peekable();
        let is_empty = units.peek().is_none();
        if units.any(|&unit| !matches!(tree[unit].kind, Kind::Import(_))) {
            bundle.inlined.push(krate.about.name.clone());
            bundle.text += &notices.comment(krate);
            bundle.weigh("licence notices", start);
        }
        bundle.text += &format!("#[allow({})]\n", if is_empty { "warnings" } else { ALLOW });
        if self.denies_dead_code {
            bundle.text += "#[deny(dead_code)]";
        }
        bundle.text += &format!("pub mod {} {{\n", self.home(id));
        self.module(root.module, bundle)?;
        bundle.text += "\n}\n";
        Ok(())
    }

    fn refuse_the_impossible(&self) -> Result<()> {
        let tree = self.tree;
        for unit in self.kept.units.iter().map(|&id| &tree[id]) {
            let package = &tree.crates[unit.krate].about.name;
            if let Some(error) = &tree.roots[&unit.krate].error {
                bail!("cannot bundle {package}: {error}");
            }
            let mut called = None;
            if ["include", "include_bytes", "include_str"]
                .iter()
                .any(|name| unit.words.has(Usage::Macro, name))
            {
                tokens::walk(unit.tokens.clone(), &mut |tokens, at| {
                    called = tokens
                        .word(at)
                        .filter(|word| {
                            tokens::is_among(word, "include include_bytes include_str")
                                && tokens.is_invocation(at + 1)
                        })
                        .or(called.take())
                });
            }
            if let Some(name) = called {
                bail!("cannot bundle {package}: `{name}!` reads a file that the judge lacks");
            }
        }
        let Some(krate) = self
            .kept
            .crates
            .iter()
            .map(|&id| &tree.crates[id])
            .find(|krate| krate.supply == Supply::Impossible)
        else {
            return Ok(());
        };
        let mut item = None;
        for unit in self.kept.units.iter().map(|&id| &tree[id]) {
            if let Kind::Import(path) = &unit.kind
                && path.contains(&krate.name)
            {
                item = path.last().cloned();
            }
            tokens::walk(unit.tokens.clone(), &mut |tokens, at| {
                item = tokens
                    .word(at + 3)
                    .filter(|_| tokens.is_word(at, &krate.name))
                    .or(item.take())
            });
        }
        bail!(
            "cannot bundle `{}::{}`: it is a procedural macro, from {}, which this judge lacks",
            krate.name,
            item.unwrap_or_default(),
            krate.about.name
        )
    }

    /// Whether a library calls a macro by a name that the solution defines. Such a definition
    /// holds for all the text below it, so then the libraries go first.
    fn shadows_a_macro(&self, solution: &str) -> bool {
        let libraries = || {
            self.kept
                .units
                .iter()
                .map(|&id| &self.tree[id])
                .filter(|unit| unit.krate != SOLUTION)
        };
        let is_called = |name: String| {
            libraries().any(|unit| {
                unit.words.has(Usage::Macro, &name)
                    || (matches!(unit.kind, Kind::Import(_)) && unit.words.has(Usage::Item, &name))
            })
        };
        let mut shadows = false;
        let outer = self.tree.units.iter().filter(|unit| {
            unit.krate == SOLUTION
                && matches!(unit.kind, Kind::Macro { .. } | Kind::Call | Kind::Rule(_))
        });
        for unit in outer.filter(|_| solution.contains("macro_rules")) {
            tokens::walk(unit.tokens.clone(), &mut |tokens, at| {
                shadows |=
                    tokens.is_word(at, "macro_rules") && tokens.word(at + 2).is_none_or(is_called)
            });
        }
        shadows && libraries().next().is_some()
    }

    /// The module at the bundle's root that holds a crate. The crate's own name stays free for
    /// the solution to import.
    fn home(&self, id: CrateId) -> String {
        let (mut home, root) = (
            format!("_{}", self.tree.crates[id].name),
            self.tree.roots[&SOLUTION].module,
        );
        while !self
            .resolver
            .lookup(root, &home, true)
            .iter()
            .all(|&meaning| self.resolver.is_guess(meaning))
        {
            home.insert(0, '_');
        }
        home
    }

    /// The path of a crate in the bundle.
    fn path_of(&self, found: Extern) -> String {
        match found {
            Extern::Std => "::std".into(),
            Extern::Crate(SOLUTION) => "crate".into(),
            Extern::Crate(id) if self.tree.crates[id].supply == Supply::Inlined => {
                format!(
                    "crate::{}{}",
                    if self.denies_dead_code {
                        "_probe::"
                    } else {
                        ""
                    },
                    self.home(id)
                )
            }
            Extern::Crate(id) => format!("::{}", self.tree.crates[id].name),
        }
    }

    /// The `use` declarations that give a module the names it had from outside its crate.
    fn needs(&self, module: Id) -> Vec<String> {
        let declaration = |(name, need): (&String, &Need)| match *need {
            Need::Macro(source) => Some(format!(
                "use {}::{};",
                self.path_of(Extern::Crate(source)),
                library::raw(name)
            )),
            // The solution's own `extern crate` still names it.
            Need::Crate(Extern::Std) if self.tree[module].krate == SOLUTION => None,
            Need::Crate(found) => {
                let path = self.path_of(found);
                let import = format!("use {path} as {};", library::raw(name));
                // A macro's import may bind this very name, and only a glob gives way to that.
                let may_clash = self.tree.macros_named(name).is_empty()
                    && self.tree.named(module, GLOB).iter().any(|&id| {
                        matches!(self.tree[id].kind, Kind::Call)
                            && self.tree[id].outline.arguments.contains(name)
                    });
                (path != format!("::{name}")).then(|| {
                    if may_clash {
                        format!("mod _{name}_ {{ pub {import} }} pub use self::_{name}_::*;")
                    } else {
                        import
                    }
                })
            }
        };
        self.kept
            .needs
            .get(&module)
            .into_iter()
            .flatten()
            .filter_map(declaration)
            .collect()
    }
}

/// Where a file's inner attributes end.
fn first_item(text: &str) -> Result<usize> {
    let file: syn::File = edits::parse(text)?;
    Ok(file
        .attrs
        .last()
        .map_or(0, |last| last.span().byte_range().end))
}

impl Bundle {
    /// Adds code where a line may break, and returns where that code starts.
    fn push_code(&mut self, code: &str) -> usize {
        if self.text.len() - self.text.rfind('\n').unwrap_or(0) > LINE && !code.is_empty() {
            self.text.push('\n');
        }
        self.text += code;
        self.text.len() - code.len()
    }

    /// Counts the text from `start` on as belonging to `part`.
    fn weigh(&mut self, part: &str, start: usize) {
        *self.parts.entry(part.to_owned()).or_default() += self.text.len() - start;
    }
}
