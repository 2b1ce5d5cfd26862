//! What cannot be the same in a bundle, and is refused by name.

use crate::bundle::crates::{Crate, SOLUTION, Supply};
use crate::bundle::prune::tree::{Kind, Tree, Unit};
use crate::bundle::prune::{Kept, Usage};
use crate::bundle::tokens::{self, Cursor, Tokens};
use anyhow::{Result, bail};
use std::collections::HashSet;

/// What is in the arguments of these goes to stderr, which no judge reads.
const FOR_STDERR: [&str; 11] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "eprint",
    "eprintln",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
];

/// Looks through the kept units.
#[derive(Debug)]
struct Inspector {
    quoting: HashSet<String>,
    has_libraries: bool,
    solution_has_moved: bool,
}

/// `solution_has_moved` says that some line of the solution has another number in the bundle.
pub fn check(tree: &Tree, kept: &Kept, solution_has_moved: bool) -> Result<()> {
    let inspector = Inspector {
        quoting: tree.quoting_macros(),
        has_libraries: kept.libraries(tree).next().is_some(),
        solution_has_moved,
    };
    let units = kept.units.iter().map(|&id| &tree[id]);
    for unit in units.clone() {
        let krate = &tree.crates[unit.krate];
        let reason = tree.roots[&unit.krate].error.clone();
        let reason =
            reason.or_else(|| inspector.reason_in(&unit.tokens.clone().into(), unit, krate, false));
        if let Some(reason) = reason {
            bail!("cannot bundle {}: {reason}", krate.package.name);
        }
    }
    let mut named = kept.crates.iter().map(|&id| &tree.crates[id]);
    if let Some(krate) = named.find(|krate| krate.supply == Supply::Impossible) {
        let item = units
            .rev()
            .find_map(|unit| item_from(unit, &krate.name))
            .unwrap_or_default();
        bail!(
            "cannot bundle `{}::{item}`: it is a procedural macro, from {}, which this judge lacks",
            krate.name,
            krate.package.name
        );
    }
    Ok(())
}

/// What a unit takes from the crate of this name.
fn item_from(unit: &Unit, krate: &str) -> Option<String> {
    match &unit.kind {
        Kind::Import(path) if unit.words.has(Usage::Item, krate) => path.last().cloned(),
        _ => tokens::find_all(unit.tokens.clone(), |at| {
            (at + 3).word().filter(|_| at.is_word(krate))
        })
        .pop(),
    }
}

impl Inspector {
    fn reason_in(
        &self,
        code: &Tokens,
        unit: &Unit,
        krate: &Crate,
        is_for_stderr: bool,
    ) -> Option<String> {
        code.cursors().find_map(|at| {
            if at.group().is_none() {
                let name = at.word()?;
                let is_seen = !is_for_stderr;
                return outside_input(at, &name, krate)
                    .or_else(|| is_seen.then(|| self.changed_text(at, &name, unit, krate))?);
            }
            let is_message = ((at - 2).is_among(&FOR_STDERR) && (at - 1).is_punct("!"))
                || (at - 1).is_word("expect");
            self.reason_in(&at.inside(), unit, krate, is_for_stderr || is_message)
        })
    }

    /// Something that tells of the code's own place or spelling, which a bundle changes.
    fn changed_text(&self, at: Cursor, name: &str, unit: &Unit, krate: &Crate) -> Option<String> {
        let is_library = unit.krate != SOLUTION;
        let is_called = at.precedes_colons() || (at + 1).group().is_some();
        let changes = match name {
            "type_name" | "type_name_of_val" => {
                self.has_libraries
                    && is_called
                    && !(at - 1).is_punct(".")
                    && !(at - 1).is_word("fn")
            }
            "caller" => is_library && (at - 3).is_word("Location"),
            _ if !at.is_macro_call() => false,
            "column" | "file" | "module_path" => is_library,
            "line" => is_library || self.solution_has_moved,
            // The paths in the arguments of `stringify!` itself are left as they are.
            "stringify" => false,
            _ => {
                let has_path = || {
                    tokens::any((at + 2).inside().stream(), |at| {
                        at.is_word("crate") && !at.is_variable()
                    })
                };
                is_library && !krate.is_published() && self.quoting.contains(name) && has_path()
            }
        };
        let bang = if at.is_macro_call() { "!" } else { "" };
        changes.then(|| format!("`{name}{bang}` would give other text in a bundle; write that text out, or print it with `eprintln!`"))
    }
}

/// Something that the compiler reads from this machine.
fn outside_input(at: Cursor, name: &str, krate: &Crate) -> Option<String> {
    let is_set_by_build = || {
        (at + 2).inside().first().string().is_some_and(|variable| {
            variable.starts_with("CARGO")
                || variable == "OUT_DIR"
                || krate.variables.contains(&variable)
        })
    };
    let source = match name {
        _ if !at.is_macro_call() => return None,
        "include" | "include_bytes" | "include_str" => "a file",
        "env" => "a variable",
        "option_env" if is_set_by_build() => "a variable",
        _ => return None,
    };
    Some(format!("`{name}!` reads {source} that the judge lacks"))
}
