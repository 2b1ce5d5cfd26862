//! Makes one file of a solution and the parts of its libraries that a judge lacks.
//!
//! ```text
//! crates → load (cfg, scan, outline) → tree → reach (resolve, condition, spare)
//!        → emit (rules), minify, notice, solution → compile
//! ```
//!
//! The libraries are the real ones, from Cargo's copy, so what is submitted is what was tested.

mod cfg;
mod compile;
mod condition;
mod crates;
mod emit;
mod fastout;
mod judges;
mod load;
mod minify;
mod notice;
mod outline;
mod reach;
mod resolve;
mod rules;
mod scan;
mod solution;
mod source;
mod spare;
mod tokens;
mod tree;
pub mod workflow;

pub use compile::{Binary, Rustc};
pub use judges::{SITES, Site};

use crate::engine::build::{Built, CompileError};
use crate::engine::layout::Source;
use crate::engine::text;
use anyhow::Result;
use crates::SOLUTION;
use emit::Emitter;
use reach::Keep;
use resolve::Resolver;
use spare::Spares;
use std::collections::BTreeMap;
use std::fs;

/// The libraries were compiled with their lints capped. These are errors by default.
const ALLOW: &str = "#[allow(warnings, arithmetic_overflow, overflowing_literals, static_mut_refs, unconditional_panic)]";

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    /// Where the user's code ends.
    libraries: usize,
    /// The bytes that each part takes.
    pub parts: BTreeMap<String, usize>,
    /// The packages that were inlined.
    pub inlined: Vec<String>,
    /// What was done out of the ordinary.
    pub note: Option<&'static str>,
}

/// Bundles a solution that `built` holds, and compiles the result.
pub fn bundle(
    solution: &Source,
    built: &Built,
    site: &Site,
    rustc: &Rustc,
) -> Result<Result<(Bundle, Binary), CompileError>> {
    let file = &solution.path;
    let crates = crates::graph(&solution.package, file, built, site, &rustc.host)?;
    let text = fastout::expand(
        source::with_modules(file, &source::Place::of_root(file))?,
        &crates,
    )?;
    let tree = load::load(&crates, &text);
    let resolver = Resolver::new(&tree);

    let compile = |mut bundle: Bundle| -> Result<_> {
        let binary = rustc.compile(&mut bundle.text, bundle.libraries, &crates, site)?;
        Ok(binary.map(|binary| (bundle, binary)))
    };
    let mut bundle = assemble(&resolver, &text, Keep::Reachable)?;
    if bundle.text == text::read(file)? {
        bundle.text = fs::read_to_string(file)?; // With its own line ends, too.
        bundle.libraries = bundle.text.len();
    }
    if bundle.text.len() > site.max_bytes {
        let mut spares = Spares::all();
        loop {
            match compile(assemble(&resolver, &text, Keep::ReachableLess(&spares))?)? {
                Ok(squeezed) => return Ok(Ok(squeezed)),
                Err(error) if spares.restore(&error) => {}
                Err(_) => break,
            }
        }
    }
    let has_libraries = !bundle.inlined.is_empty();
    let pruned = compile(bundle)?;
    // Pruning goes by names, and a macro can make a name that it does not see.
    if pruned.is_err()
        && has_libraries
        && let Ok(whole) = assemble(&resolver, &text, Keep::Everything)
        && let Ok(compiled) = compile(whole)?
    {
        return Ok(Ok(compiled));
    }
    Ok(pruned)
}

fn assemble(resolver: &Resolver, solution: &str, keep: Keep) -> Result<Bundle> {
    let tree = resolver.tree;
    let reach = reach::reach(resolver, keep)?;
    let root = tree.roots[&SOLUTION].module;
    let emitter = Emitter {
        tree,
        reach: &reach,
        vocabulary: rules::Vocabulary::of(tree, &reach.live),
    };
    let note = match keep {
        Keep::Reachable => None,
        Keep::ReachableLess(_) => {
            Some("to fit the limit, itertools' adaptors lost their own, faster `fold` and the like")
        }
        Keep::Everything => {
            Some("it compiled only with the libraries whole, so nothing was left out of them")
        }
    };
    let mut bundle = Bundle {
        note,
        ..Bundle::default()
    };
    bundle.add("the solution", &solution::link(solution, &emitter)?);
    bundle.libraries = bundle.text.len();

    let used = tree
        .roots
        .iter()
        .filter(|(krate, root)| **krate != SOLUTION && reach.live.contains(&root.module));
    let used: Vec<_> = used.map(|(&krate, _)| krate).collect();
    let needs: String = emitter
        .needs(root)
        .into_iter()
        .map(|need| need + "\n")
        .collect();
    if used.is_empty() {
        bundle.text += &needs;
        return Ok(bundle);
    }
    let banner = "// The rest is library code that this judge lacks, inlined by kyopro with unused items left out.";
    bundle.text += &format!("\n{banner}\n{needs}");
    let mut notices = notice::Notices::default();
    for id in used {
        let krate = &tree.crates[id];
        bundle.inlined.push(krate.about.name.clone());
        bundle.add("licence notices", &notices.comment(krate));
        bundle.text += &format!("{ALLOW}\npub mod {} {{\n", emitter.home(id));
        for (module, tokens) in emitter
            .library(id)
            .into_iter()
            .filter(|(_, tokens)| !tokens.is_empty())
        {
            let part = module.map_or_else(
                || krate.name.clone(),
                |module| format!("{}::{module}", krate.name),
            );
            let tokens = if let Keep::ReachableLess(spares) = keep {
                spares.strip(krate, tokens)
            } else {
                tokens
            };
            bundle.add(&part, &(minify::minify(tokens) + "\n"));
        }
        bundle.text += "}\n";
    }
    Ok(bundle)
}

impl Bundle {
    fn add(&mut self, part: &str, code: &str) {
        *self.parts.entry(part.to_owned()).or_default() += code.len();
        self.text += code;
    }
}
