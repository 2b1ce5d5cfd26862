//! Works out what each macro call may define and implement, once all macros are known.

use super::outline::Outline;
use super::rule;
use super::tree::{GLOB, Id, Kind, Tree};
use super::words::Usage;
use crate::bundle::tokens::{self, Tokens};
use std::collections::HashSet;

const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

impl Tree<'_> {
    pub(super) fn follow_macros(&mut self) {
        self.alias_macros();
        self.ids().for_each(|id| self.outline_calls(id));
    }

    /// Adds the names that `use … as` gives to macros.
    fn alias_macros(&mut self) {
        // An import may rename one that a crate below it has renamed.
        for unit in self.units.iter().rev() {
            if let (Kind::Import(path), Some(alias)) = (&unit.kind, &unit.name)
                && let Some(found) = path
                    .last()
                    .filter(|last| *last != alias)
                    .and_then(|last| self.macros.get(last).cloned())
            {
                self.macros.entry(alias.clone()).or_default().extend(found);
            }
        }
    }

    /// Adds to a unit's outline the rules of every macro that it may call.
    fn outline_calls(&mut self, id: Id) {
        let (mut outline, is_call) = (
            std::mem::take(&mut self[id].outline),
            matches!(self[id].kind, Kind::Call),
        );
        let (mut seen, mut defines_arguments) = (HashSet::new(), !outline.variables.is_empty());
        let call = Tokens::from(self[id].tokens.clone());
        let bang = (0..call.0.len()).find(|&at| call.is_invocation(at));
        let first = bang.and_then(|bang| Tokens::from(call.group(bang + 1)?.stream()).word(0));
        let next = |outline: &Outline, seen: &HashSet<(Id, bool)>| {
            let words = outline
                .item_arguments
                .iter()
                .map(|word| (word, true))
                .chain(outline.arguments.iter().map(|word| (word, false)));
            let mut calls = words.flat_map(|(word, in_module)| {
                self.macros_named(word)
                    .iter()
                    .map(move |&called| (called, in_module))
            });
            calls.find(|call| !seen.contains(call))
        };
        while let Some((called, in_module)) = next(&outline, &seen) {
            seen.extend([(called, in_module), (called, false)]);
            let is_direct =
                bang.and_then(|bang| call.word(bang.wrapping_sub(1))) == self[called].name;
            for &rule in &self[called].children {
                let (methods, rule) = (
                    &self[rule].children,
                    Tokens::from(self[rule].tokens.clone()),
                );
                let [matcher, body] = [0, 3].map(|at| {
                    rule.group(at)
                        .map(|group| group.stream())
                        .unwrap_or_default()
                });
                let is_recursive = tokens::identifiers(body.clone())
                    .iter()
                    .any(|word| Some(word) == self[called].name.as_ref());
                outline.variables.clear();
                let mut methods = methods.iter().map(|&method| self[method].tokens.clone());
                outline.read(
                    rule::put_methods(body, &mut methods),
                    self[called].krate,
                    in_module,
                );
                // Most macros that define something take its name first.
                let matcher = Tokens::from(matcher);
                let leading = matcher.word(1).filter(|_| {
                    is_direct
                        && !is_recursive
                        && matcher.is_punct(0, '$')
                        && matcher.is_word(3, "ident")
                });
                if leading.is_some_and(|leading| outline.variables.remove(&leading)) {
                    outline.names.extend(first.clone());
                }
                defines_arguments |= !outline.variables.is_empty();
            }
        }
        // A macro that hands `f32` to another means the type.
        let is_given = |word: &String| {
            !tokens::is_among(word, PRIMITIVES) || self[id].words.has(Usage::Macro, word)
        };
        outline.arguments.retain(is_given);
        outline.item_arguments.retain(is_given);
        if is_call {
            if defines_arguments {
                outline.names.extend(outline.item_arguments.iter().cloned());
            }
            let module = self.module_of(id);
            let names = outline
                .names
                .iter()
                .map(String::as_str)
                .chain(outline.has_import.then_some(GLOB));
            names.for_each(|name| self.bind(module, name, id));
        }
        self[id].outline = outline;
    }
}
